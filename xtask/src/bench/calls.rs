//! The time of one call from Rust, and what the engine adds to a stripped binary.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::engines::release_binary;
use super::table;
use crate::shell::{Run, cargo, command, executable, workshop};

const ROUNDS: usize = 3;

pub fn compare() -> Result<()> {
    let programs = [
        ("Rust, not inlined", release_binary("porf-benches", "add_rust")?),
        ("build.rs", release_binary("porf-benches", "add_build")?),
        ("porf_js!", release_binary("porf-benches", "add_macro")?),
        ("rquickjs", quickjs()?),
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

fn quickjs() -> Result<PathBuf> {
    let target = workshop("quickjs")?;
    cargo("build --release --locked --manifest-path benches/quickjs/Cargo.toml --target-dir").arg(&target).run()?;
    Ok(executable(&target.join("release"), "add_quickjs"))
}

fn stripped_size(program: &Path) -> Result<i64> {
    let stripped = workshop("calls")?.join("stripped");
    command("strip", "-o").arg(&stripped).arg(program).run()?;
    Ok(fs::metadata(stripped)?.len().try_into()?)
}
