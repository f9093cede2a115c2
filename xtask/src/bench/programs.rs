//! Times whole processes, and checks what each of them prints.

use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use wait4::Wait4;

use super::engines::Engine;
use super::{chart, table};

const ROUNDS: usize = 5;
/// In seconds. Programs that are so quick that the rounds take less get more of them.
const LEAST_TIME: f64 = 1.0;
/// In seconds. A program that takes this long is run once.
const SLOW: f64 = 4.0;

pub struct Program {
    pub name: String,
    pub path: PathBuf,
}

/// What a process took.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    /// The peak of its resident memory.
    megabytes: f64,
}

impl Cost {
    const UNKNOWN: Self = Self { seconds: f64::NAN, megabytes: f64::NAN };

    fn least(self, other: Self) -> Self {
        Self { seconds: self.seconds.min(other.seconds), megabytes: self.megabytes.min(other.megabytes) }
    }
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

/// Prints every engine's times and memory, and ours relative to the peers'. An engine that fails leaves a gap.
pub fn compare(set: &str, programs: &[Program], peers: &[Engine], ours: &[Engine]) -> Result<()> {
    if programs.is_empty() {
        return Ok(());
    }
    let engines = [peers, ours].concat();
    let tools: Vec<_> = engines.iter().map(|engine| engine.install()).collect();
    let mut failures = 0;
    let mut costs = Vec::new();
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
                Cost::UNKNOWN
            })
        });
        costs.push(row.collect::<Vec<_>>());
    }

    let columns: Vec<_> = engines.iter().enumerate().map(|(index, engine)| (engine.name(), index)).collect();
    let title = format!("{set}: milliseconds, whole process, best of {ROUNDS} or more");
    print(&title, programs, &columns, 1, |row, &engine| costs[row][engine].seconds * 1000.0);
    for (peer, engine) in peers.iter().enumerate() {
        let title = format!("{set}: time relative to {}", engine.name());
        let ratio = |row: usize, &engine: &usize| costs[row][engine].seconds / costs[row][peer].seconds;
        print(&title, programs, &columns[peer + 1..], 2, ratio);
    }
    print(&format!("{set}: peak memory, MB"), programs, &columns, 1, |row, &engine| costs[row][engine].megabytes);
    if let Some(node) = peers.iter().position(|peer| matches!(peer, Engine::Node)) {
        let title = format!("{set}: peak memory relative to {}", Engine::Node.name());
        let ratio = |row: usize, &engine: &usize| costs[row][engine].megabytes / costs[row][node].megabytes;
        print(&title, programs, &columns[node + 1..], 2, ratio);

        let ratios = programs.iter().zip(&costs).flat_map(|(program, row)| {
            columns.iter().map(|(name, engine)| (&*program.name, &**name, row[*engine].seconds / row[node].seconds))
        });
        chart::keep(set, ratios)?;
    }
    ensure!(failures == 0, "{failures} of the {set} runs failed");
    Ok(())
}

/// The least that each command costs.
fn take_turns(commands: Vec<Result<Command>>, expected: &str) -> Vec<Result<Cost>> {
    let mut runs: Vec<_> = commands.into_iter().map(|command| Ok((command?, Cost::UNKNOWN))).collect();
    let start = Instant::now();
    for round in (0..).take_while(|&round| round < ROUNDS || start.elapsed().as_secs_f64() < LEAST_TIME) {
        for run in &mut runs {
            if let Ok((command, best)) = run
                && (round == 0 || best.seconds < SLOW)
            {
                match measure(command, expected) {
                    Ok(cost) => *best = best.least(cost),
                    Err(error) => *run = Err(error),
                }
            }
        }
    }
    runs.into_iter().map(|run| run.map(|(_, best)| best)).collect()
}

fn measure(command: &mut Command, expected: &str) -> Result<Cost> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let output = read_to_string(child.stdout.take().context("its output is piped")?)?;
    let usage = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(usage.status.success(), "it ended with {}", usage.status);
    ensure!(output.lines().eq(expected.lines()), "it printed\n{output}instead of\n{expected}");
    Ok(Cost { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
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
