//! Times whole processes, and checks what each of them prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};

use super::engines::Engine;
use super::table;
use crate::shell::Run;

const ROUNDS: usize = 5;
/// In seconds. A program that takes this long is run once.
const SLOW: f64 = 4.0;

pub struct Program {
    pub name: String,
    pub path: PathBuf,
}

/// The programs in a folder that have one of `names`, or all of them.
pub fn find(folder: &Path, names: &[&str]) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().and_then(|name| name.to_str());
        let name = name.filter(|_| path.extension().is_some_and(|it| it == "js" || it == "mjs"));
        if let Some(name) = name.filter(|name| names.is_empty() || names.contains(name)) {
            programs.push(Program { name: name.into(), path: path.clone() });
        }
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(programs)
}

/// Prints every engine's times, and then ours relative to each peer. An engine that fails on a program leaves a gap.
pub fn compare(set: &str, programs: &[Program], peers: &[Engine], ours: &[Engine]) -> Result<()> {
    if programs.is_empty() {
        return Ok(());
    }
    let engines = [peers, ours].concat();
    let tools: Vec<_> = engines.iter().map(|engine| engine.install()).collect();
    let mut failures = 0;
    let mut times = Vec::new();
    for program in programs {
        eprintln!("timing {}", program.name);
        let commands = engines.iter().zip(&tools).map(|(engine, tool)| match tool {
            Ok(tool) => engine.prepare(tool, program),
            Err(error) => Err(anyhow!("{error:#}")),
        });
        let results = take_turns(commands.collect(), &fs::read_to_string(program.path.with_extension("out"))?);
        let row = engines.iter().zip(results).map(|(engine, result)| {
            result.unwrap_or_else(|error| {
                eprintln!("{} failed on {}: {error:#}", engine.name(), program.name);
                failures += 1;
                f64::NAN
            })
        });
        times.push(row.collect::<Vec<_>>());
    }

    let columns: Vec<_> = engines.iter().enumerate().map(|(index, engine)| (engine.name(), index)).collect();
    let title = format!("{set}: milliseconds, whole process, best of {ROUNDS}");
    print(&title, programs, &columns, 0, |row, &engine| times[row][engine] * 1000.0);
    for (peer, engine) in peers.iter().enumerate() {
        let title = format!("{set}: time relative to {}", engine.name());
        print(&title, programs, &columns[peer + 1..], 2, |row, &engine| times[row][engine] / times[row][peer]);
    }
    ensure!(failures == 0, "{failures} of the {set} runs failed");
    Ok(())
}

/// The best time of each command, in seconds.
fn take_turns(commands: Vec<Result<Command>>, expected: &str) -> Vec<Result<f64>> {
    let mut runs: Vec<_> = commands.into_iter().map(|command| Ok((command?, f64::INFINITY))).collect();
    for round in 0..ROUNDS {
        for run in &mut runs {
            if let Ok((command, best)) = run
                && (round == 0 || *best < SLOW)
            {
                match time(command, expected) {
                    Ok(seconds) => *best = best.min(seconds),
                    Err(error) => *run = Err(error),
                }
            }
        }
    }
    runs.into_iter().map(|run| run.map(|(_, best)| best)).collect()
}

fn time(command: &mut Command, expected: &str) -> Result<f64> {
    let start = Instant::now();
    let output = command.read()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.lines().eq(expected.lines()), "it printed\n{output}instead of\n{expected}");
    Ok(seconds)
}

fn print<C>(title: &str, programs: &[Program], columns: &[(String, C)], digits: usize, get: impl Fn(usize, &C) -> f64) {
    let row = |name: &str, value: &dyn Fn(&C) -> f64| {
        let cell = |value: f64| if value.is_nan() { "failed".into() } else { format!("{value:.digits$}") };
        [name.to_owned()].into_iter().chain(columns.iter().map(|(_, column)| cell(value(column)))).collect()
    };
    let count = programs.len();
    let mean = |column: &C| ((0..count).map(|index| get(index, column).ln()).sum::<f64>() / count as f64).exp();

    let mut rows = vec![["program".into()].into_iter().chain(columns.iter().map(|(name, _)| name.clone())).collect()];
    rows.extend(programs.iter().enumerate().map(|(index, program)| row(&program.name, &|column| get(index, column))));
    rows.push(row("geometric mean", &mean));
    table::print(title, &rows);
}
