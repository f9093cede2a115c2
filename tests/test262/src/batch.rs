//! Groups tests into programs, and keeps one that does not compile from sinking the others.

use porf_compiler::source::Sources;
use porf_compiler::syntax::{self, Goal};

use crate::compile::{Builder, Failure};
use crate::execute::Library;
use crate::options::Options;
use crate::report::{Outcome, Verdict};
use crate::suite::{Mode, Phase, Test};

const MAX_TESTS: usize = 200;
const MAX_BYTES: usize = 400_000;

pub fn split<'a>(mut tests: &'a [Test], options: &Options) -> Vec<&'a [Test]> {
    let most = if options.optimised { 1 } else { MAX_TESTS.min(tests.len().div_ceil(options.jobs)) };
    let mut batches = Vec::new();
    while !tests.is_empty() {
        let mut bytes = 0;
        let fits = |test: &&Test| {
            bytes += test.size;
            bytes <= MAX_BYTES
        };
        let (batch, rest) = tests.split_at(tests.iter().take(most).take_while(fits).count().max(1));
        batches.push(batch);
        tests = rest;
    }
    batches
}

/// One test in one of its modes.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub test: &'a Test,
    pub mode: Mode,
    index: usize,
}

pub fn run(tests: &[Test], builder: &Builder, options: &Options) -> Vec<Outcome> {
    let mut batch = Batch { builder, options, outcomes: vec![Outcome::PASS; tests.len()] };
    let mut together = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        for run in test.modes.iter().map(|&mode| Run { test, mode, index }) {
            if test.fails_in(Phase::Parse) {
                let outcome = if batch.parses(run) { Outcome::new(Verdict::Fail, "it parses") } else { Outcome::PASS };
                batch.record(run, outcome);
            } else if options.optimised || test.fails_in(Phase::Resolution) {
                batch.run(&[run]);
            } else {
                together.push(run);
            }
        }
    }
    batch.run(&together);
    batch.outcomes
}

struct Batch<'a> {
    builder: &'a Builder<'a>,
    options: &'a Options,
    outcomes: Vec<Outcome>,
}

impl Batch<'_> {
    fn has_failed(&self, run: &Run) -> bool {
        self.outcomes[run.index].verdict != Verdict::Pass
    }

    fn record(&mut self, run: Run, mut outcome: Outcome) {
        if !self.has_failed(&run) {
            if run.mode == Mode::Strict && run.test.modes.len() > 1 {
                outcome.message.insert_str(0, "(strict) ");
            }
            self.outcomes[run.index] = outcome;
        }
    }

    fn parses(&self, run: Run) -> bool {
        let entry = self.builder.entry(run);
        let mut sources = Sources::new();
        let file = sources.add(entry.name, entry.text);
        syntax::parse(&sources, file, if run.mode == Mode::Module { Goal::Module } else { Goal::Script }).is_ok()
    }

    fn run(&mut self, runs: &[Run]) {
        let runs: Vec<_> = runs.iter().filter(|run| !self.has_failed(run)).copied().collect();
        if runs.is_empty() {
            return;
        }
        match (self.builder.build(&runs), &runs[..]) {
            (Ok(built), _) => {
                let library = Library::load(&built);
                for (&run, entries) in runs.iter().zip(&built.entries) {
                    if !self.has_failed(&run) {
                        self.record(run, library.run(run, entries, self.options));
                    }
                }
            }
            (Err(Failure::Refused(_)), &[run]) if run.test.fails_in(Phase::Resolution) && self.parses(run) => {}
            (Err(Failure::Refused(errors)), &[run]) => self.record(run, refusal(&errors[0].1)),
            (Err(Failure::Broke(outcome)), &[run]) => self.record(run, outcome),
            (Err(failure), _) => {
                if !self.blame(&failure, &runs) {
                    let (first, second) = runs.split_at(runs.len() / 2);
                    self.run(first);
                    return self.run(second);
                }
                self.run(&runs);
            }
        }
    }

    /// Fails the runs in whose files the compiler found errors, and says whether there were any.
    fn blame(&mut self, failure: &Failure, runs: &[Run]) -> bool {
        let Failure::Refused(errors) = failure else { return false };
        for &run in runs {
            let files = run.file_names();
            if let Some((_, message)) = errors.iter().find(|(file, _)| files.contains(file)) {
                self.record(run, refusal(message));
            }
        }
        runs.iter().any(|run| self.has_failed(run))
    }
}

fn refusal(message: &str) -> Outcome {
    Outcome::new(Verdict::Fail, format!("does not compile: {message}"))
}

impl Run<'_> {
    /// A script gets a name of its own, since it may import its own file as a module.
    pub fn file_name(&self) -> String {
        let suffix = match self.mode {
            Mode::Sloppy => "#sloppy",
            Mode::Strict => "#strict",
            Mode::Module => "",
        };
        format!("test/{}{suffix}", self.test.path)
    }

    /// The entries to run, in order.
    pub fn file_names(&self) -> Vec<String> {
        self.test.harness.iter().map(|file| format!("harness/{file}")).chain([self.file_name()]).collect()
    }
}
