//! The cost of crossing between Rust and JS, and what the engine adds to a stripped binary.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::engines::{quickjs, release_binary};
use super::table;
use crate::shell::{Run, command, workshop};

const ROUNDS: usize = 3;

pub fn compare() -> Result<()> {
    one_call().and_then(|()| crossings())
}

fn one_call() -> Result<()> {
    let programs = [
        ("Rust, not inlined", release_binary("porf-benches", "add_rust")?),
        ("build.rs", release_binary("porf-benches", "add_build")?),
        ("porf_js!", release_binary("porf-benches", "add_macro")?),
        ("rquickjs", quickjs("add_quickjs")?),
    ];
    let mut best = programs.each_ref().map(|_| f64::INFINITY);
    for _ in 0..ROUNDS {
        for ((_, program), best) in programs.iter().zip(&mut best) {
            *best = best.min(command(program, "").read()?.trim().parse()?);
        }
    }

    let [.., peer] = best;
    let baseline = stripped_size(&programs[0].1)?;
    let mut rows = vec![["add(a, b)", "ns per call", "rquickjs takes", "bytes added"].map(String::from).to_vec()];
    for ((name, program), time) in programs.iter().zip(best) {
        let added = stripped_size(program)? - baseline;
        rows.push(vec![name.to_string(), format!("{time:.1}"), format!("{:.1}x", peer / time), added.to_string()]);
    }
    table::print("calls: one call from Rust, and the size of the stripped program beyond the first", &rows);
    Ok(())
}

/// Each program prints lines of a name, a tab and nanoseconds.
fn crossings() -> Result<()> {
    let ours = release_binary("porf-benches", "crossings_porf")?;
    let programs = [(0, ours), (1, quickjs("crossings_quickjs")?), (1, quickjs("serde_quickjs")?)];
    let mut best = Vec::<(String, [f64; 2])>::new();
    for &(column, ref program) in programs.iter().cycle().take(ROUNDS * programs.len()) {
        for (name, time) in command(program, "").read()?.lines().filter_map(|line| line.split_once('\t')) {
            let row = best.iter().position(|row| row.0 == name).unwrap_or_else(|| {
                best.push((name.into(), [f64::NAN; 2]));
                best.len() - 1
            });
            best[row].1[column] = best[row].1[column].min(time.parse()?);
        }
    }

    let shown = |time: f64| match time {
        _ if time < 1e3 => format!("{time:.1} ns"),
        _ if time < 1e6 => format!("{:.1} µs", time / 1e3),
        _ if time.is_finite() => format!("{:.2} ms", time / 1e6),
        _ => String::new(),
    };
    let mut rows = vec![["Work", "porf", "rquickjs", "rquickjs takes"].map(String::from).to_vec()];
    for (name, [ours, peer]) in best {
        let ratio = if peer.is_nan() { String::new() } else { format!("{:.1}x", peer / ours) };
        rows.push(vec![name, shown(ours), shown(peer), ratio]);
    }
    table::print("calls: values and calls that cross between Rust and JS", &rows);
    Ok(())
}

fn stripped_size(program: &Path) -> Result<i64> {
    let stripped = workshop("calls")?.join("stripped");
    command("strip", "-o").arg(&stripped).arg(program).run()?;
    Ok(fs::metadata(stripped)?.len().try_into()?)
}
