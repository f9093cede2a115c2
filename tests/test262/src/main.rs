//! Runs test262 against the compiler and the runtime. `docs/conformance.md` is its manual.

mod batch;
mod compile;
mod execute;
mod host;
mod options;
mod process;
mod report;
mod suite;

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::options::Options;
use crate::report::{Outcome, Report, Verdict};
use crate::suite::{Suite, Test};

fn main() -> Result<ExitCode> {
    let options = Options::parse(std::env::args().skip(1))?;
    let suite = Suite::open(&options.suite)?;
    let tests = suite.tests(&options)?;
    ensure!(!tests.is_empty(), "no test in scope matches");
    let builder = compile::Builder::new(&suite, &options)?;
    let mut report = Report::new(&options)?;

    let run_batch = |batch: &&[Test]| {
        for outcome in batch::run(batch, &builder, &options) {
            println!("{}{}", Outcome::MARK, outcome.to_line());
        }
        0
    };
    process::for_each(batch::split(&tests, &options), options.jobs, run_batch, |batch, ended| {
        let mut lines = ended.output.lines().filter_map(|line| line.strip_prefix(Outcome::MARK));
        for test in batch {
            let lost = || Outcome::new(Verdict::Crash, format!("the runner's worker {}", ended.describe()));
            report.add(test, lines.next().and_then(Outcome::from_line).unwrap_or_else(lost));
        }
    });

    builder.prune_cache()?;
    Ok(if report.finish()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
