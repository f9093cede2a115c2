//! Prints results, and holds them against the list of known failures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result};

use crate::options::Options;
use crate::suite::Test;

const KNOWN_FAILURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/known-failures.txt");
const MAX_MESSAGE: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    Crash,
    Hang,
}

const VERDICTS: [(Verdict, &str); 4] =
    [(Verdict::Pass, "PASS"), (Verdict::Fail, "FAIL"), (Verdict::Crash, "CRASH"), (Verdict::Hang, "HANG")];

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// One line.
    pub message: String,
}

impl Outcome {
    pub const PASS: Outcome = Outcome { verdict: Verdict::Pass, message: String::new() };
    /// Starts each line on which a worker reports an outcome.
    pub const MARK: &str = "outcome: ";

    pub fn new(verdict: Verdict, message: impl AsRef<str>) -> Self {
        let words: Vec<_> = message.as_ref().split_whitespace().take(MAX_MESSAGE).collect();
        Outcome { verdict, message: words.join(" ").chars().filter(|c| !c.is_control()).take(MAX_MESSAGE).collect() }
    }

    pub fn to_line(&self) -> String {
        format!("{} {}", VERDICTS[self.verdict as usize].1, self.message)
    }

    pub fn from_line(line: &str) -> Option<Self> {
        let (word, message) = line.split_once(' ')?;
        VERDICTS.iter().find(|known| known.1 == word).map(|known| Outcome::new(known.0, message))
    }
}

pub fn known_failures() -> Result<BTreeSet<String>> {
    let text = fs::read_to_string(KNOWN_FAILURES).with_context(|| format!("cannot read {KNOWN_FAILURES}"))?;
    Ok(text.lines().map(String::from).collect())
}

pub struct Report<'a> {
    options: &'a Options,
    known: BTreeSet<String>,
    verdicts: Vec<(&'a str, Verdict)>,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        Ok(Report { options, known: known_failures()?, verdicts: Vec::new() })
    }

    fn is_expected(&self, path: &str, verdict: Verdict) -> bool {
        verdict == Verdict::Pass || verdict == Verdict::Fail && self.known.contains(path)
    }

    pub fn add(&mut self, test: &'a Test, outcome: Outcome) {
        let is_asked_for = self.options.all || self.options.failing;
        if !self.is_expected(&test.path, outcome.verdict) || is_asked_for && outcome.verdict != Verdict::Pass {
            println!("{} {}: {}", VERDICTS[outcome.verdict as usize].1, test.path, outcome.message);
        }
        self.verdicts.push((&test.path, outcome.verdict));
    }

    /// Prints the totals, and says whether the run succeeded.
    pub fn finish(mut self) -> Result<bool> {
        self.print_totals();
        let count = |test: &dyn Fn(&str, Verdict) -> bool| self.verdicts.iter().filter(|it| test(it.0, it.1)).count();
        let new = count(&|path, verdict| verdict == Verdict::Fail && !self.known.contains(path));
        let fixed = count(&|path, verdict| verdict == Verdict::Pass && self.known.contains(path));
        println!("{new} new failures; {fixed} known failures now pass");
        if self.options.bless {
            self.bless()?;
        }
        Ok(self.verdicts.iter().all(|&(path, verdict)| self.is_expected(path, verdict)))
    }

    fn print_totals(&self) {
        // The deepest level of folders that still fits on a screen or two.
        let folders = (2..=4).rev().map(|depth| self.by_folder(depth)).find(|folders| folders.len() <= 60);
        let mut total = [0; 4];
        let print = |name: &str, [pass, fail, crash, hang]: [usize; 4]| {
            let share = 100.0 * pass as f64 / (pass + fail + crash + hang) as f64;
            println!("{pass:>7} {fail:>6} {crash:>6} {hang:>6} {share:>7.2}%  {name}");
        };
        println!("\n   pass   fail  crash   hang");
        for (folder, counts) in folders.unwrap_or_else(|| self.by_folder(2)) {
            print(&folder, counts);
            total = std::array::from_fn(|index| total[index] + counts[index]);
        }
        print("total", total);
    }

    fn by_folder(&self, depth: usize) -> BTreeMap<String, [usize; 4]> {
        let mut folders = BTreeMap::<_, [usize; 4]>::new();
        for (path, verdict) in &self.verdicts {
            let parts: Vec<_> = path.split('/').collect();
            folders.entry(parts[..depth.min(parts.len() - 1)].join("/")).or_default()[*verdict as usize] += 1;
        }
        folders
    }

    /// Changes only the lines of the tests that ran.
    fn bless(&mut self) -> Result<()> {
        self.known = known_failures()?;
        for &(path, verdict) in &self.verdicts {
            if verdict == Verdict::Pass {
                self.known.remove(path);
            } else {
                self.known.insert(path.to_owned());
            }
        }
        Ok(fs::write(KNOWN_FAILURES, self.known.iter().flat_map(|path| [path, "\n"]).collect::<String>())?)
    }
}
