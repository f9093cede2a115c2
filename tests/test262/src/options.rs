//! The command line.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

const USAGE: &str = "\
usage: test262 SUITE [FILTER...] [OPTION...]

  SUITE            a checkout of test262, or an archive of one
  FILTER           run the tests whose path contains any of these
  --skip TEXT      leave out the tests whose path contains this; may be repeated
  --sample N       run N of the tests, evenly spread and the same each time
  --failing        run only the known failures
  --optimised      compile each test alone, as a user's program is compiled
  --collect        collect garbage at every allocation
  --timeout N      seconds of processor time after which a test has hung (default 20)
  --jobs N         processes to run at once (default: one per processor)
  --all            also print the failures that are known
  --bless          record the results in the list of known failures";

#[derive(Default)]
pub struct Options {
    pub suite: PathBuf,
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    pub sample: Option<usize>,
    pub failing: bool,
    pub optimised: bool,
    pub collect: bool,
    pub timeout: u32,
    pub jobs: usize,
    pub all: bool,
    pub bless: bool,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Options { timeout: 20, jobs: std::thread::available_parallelism()?.get(), ..Self::default() };
        while let Some(argument) = arguments.next() {
            let mut number = || {
                let number = arguments.next().and_then(|text| text.parse::<u32>().ok()).filter(|&number| number > 0);
                number.with_context(|| format!("{argument} needs a number above 0"))
            };
            match argument.as_str() {
                "--sample" => options.sample = Some(number()? as usize),
                "--timeout" => options.timeout = number()?,
                "--jobs" => options.jobs = number()? as usize,
                "--skip" => options.skips.push(arguments.next().context("--skip needs a part of a path")?),
                "--failing" => options.failing = true,
                "--optimised" => options.optimised = true,
                "--collect" => options.collect = true,
                "--all" => options.all = true,
                "--bless" => options.bless = true,
                _ if argument.starts_with('-') => bail!("unknown option {argument}\n\n{USAGE}"),
                _ => options.filters.push(argument),
            }
        }
        if options.filters.is_empty() {
            bail!("the path of the suite is missing\n\n{USAGE}");
        }
        options.suite = options.filters.remove(0).into();
        Ok(options)
    }

    pub fn selects(&self, path: &str) -> bool {
        let matches = |parts: &[String]| parts.iter().any(|part| path.contains(part));
        (self.filters.is_empty() || matches(&self.filters)) && !matches(&self.skips)
    }
}
