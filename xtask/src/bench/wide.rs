//! Times each family of built-ins and each language feature at several sizes. The programs time themselves.

use anyhow::{Context, Result, bail, ensure};

use super::engines::Engine;
use super::programs::Program;
use super::table;
use crate::shell::Run;

const ENGINES: [Engine; 4] = [Engine::Node, Engine::QuickJs, Engine::Native, Engine::WideCalls];
const NODE: usize = 0;
const QUICKJS: usize = 1;
const NATIVE: usize = 2;
const CALLS: usize = 3;
const ROUNDS: usize = 2;

/// A case at one size.
struct Timing {
    name: String,
    size: f64,
    result: String,
    nanoseconds: [f64; ENGINES.len()],
}

pub fn compare(families: &[Program]) -> Result<()> {
    if families.is_empty() {
        return Ok(());
    }
    let tools = ENGINES.map(Engine::install).into_iter().collect::<Result<Vec<_>>>()?;
    let mut timings = Vec::new();
    for family in families {
        eprintln!("timing {}", family.name);
        let commands = ENGINES.iter().zip(&tools).map(|(engine, tool)| engine.prepare(tool, family));
        let (mut commands, mut found) = (commands.collect::<Result<Vec<_>>>()?, Vec::new());
        for engine in (0..ENGINES.len()).cycle().take(ROUNDS * ENGINES.len()) {
            let recorded = record(&mut found, &family.name, engine, &commands[engine].read()?);
            recorded.with_context(|| format!("{} failed on {}", ENGINES[engine].name(), family.name))?;
        }
        timings.append(&mut found);
    }
    print(&timings);
    Ok(())
}

/// The first output says which cases there are, and what they give.
fn record(timings: &mut Vec<Timing>, family: &str, engine: usize, output: &str) -> Result<()> {
    let is_first = timings.is_empty();
    for (index, line) in output.lines().enumerate() {
        let [name, size, result, time] = line.split('\t').collect::<Vec<_>>()[..] else { bail!("it printed `{line}`") };
        if is_first {
            let (name, nanoseconds) = (format!("{family}: {name}"), [f64::INFINITY; ENGINES.len()]);
            timings.push(Timing { name, size: size.parse()?, result: result.into(), nanoseconds });
        }
        let timing = timings.get_mut(index).context("it has too many cases")?;
        ensure!(timing.result == result, "`{name}` of {size} gave {result} instead of {}", timing.result);
        timing.nanoseconds[engine] = timing.nanoseconds[engine].min(time.parse()?);
    }
    ensure!(output.lines().count() == timings.len(), "it has too few cases");
    Ok(())
}

fn print(timings: &[Timing]) {
    let ratio = |timing: &Timing, ours: usize, peer: usize| timing.nanoseconds[ours] / timing.nanoseconds[peer];
    let worst = |sizes: &[Timing], ours, peer| sizes.iter().map(|it| ratio(it, ours, peer)).fold(0.0, f64::max);
    let mut cases: Vec<_> = timings.chunk_by(|a, b| a.name == b.name).collect();
    cases.sort_by(|a, b| worst(b, NATIVE, QUICKJS).total_cmp(&worst(a, NATIVE, QUICKJS)));

    let sizes = cases[0].iter().map(|timing| format!("QuickJS, {}", timing.size));
    let others = ["QuickJS, from Rust", "Node", "growth", "ns per item"].map(String::from);
    let mut rows = vec![["case".into()].into_iter().chain(sizes).chain(others).collect::<Vec<_>>()];
    for sizes in &cases {
        let [.., medium, large] = sizes else { continue };
        let per_item = |timing: &Timing| timing.nanoseconds[NATIVE] / timing.size;
        let ratios = sizes.iter().map(|timing| ratio(timing, NATIVE, QUICKJS));
        let others = [worst(sizes, CALLS, QUICKJS), worst(sizes, NATIVE, NODE), per_item(large) / per_item(medium)];
        let cells = ratios.chain(others).chain([per_item(large)]).map(|figure| format!("{figure:.2}"));
        rows.push([large.name.clone()].into_iter().chain(cells).collect());
    }
    table::print("wide: our time relative to a peer's, at the worst size where none is given", &rows);

    let mut rows = vec![["Ratio", "geometric mean", "cases slower at some size"].map(String::from).to_vec()];
    for (ours, peer) in [(NATIVE, QUICKJS), (CALLS, QUICKJS), (NATIVE, NODE), (CALLS, NODE)] {
        let mean =
            (timings.iter().map(|timing| ratio(timing, ours, peer).ln()).sum::<f64>() / timings.len() as f64).exp();
        let slower = cases.iter().filter(|sizes| worst(sizes, ours, peer) > 1.0).count();
        let pair = format!("{} / {}", ENGINES[ours].name(), ENGINES[peer].name());
        rows.push(vec![pair, format!("{mean:.2}"), format!("{slower} of {}", cases.len())]);
    }
    table::print("wide: all cases and sizes", &rows);
}
