//! Finds the tests that are in scope, and reads what each asks of the runner.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::options::Options;
use crate::report;

const FOLDERS: [&str; 3] = ["annexB", "built-ins", "language"];
/// Out of scope, as are the features that `features.txt` lists as proposed.
const UNSUPPORTED_FEATURES: [&str; 4] = ["Temporal", "cross-realm", "IsHTMLDDA", "tail-call-optimization"];

pub struct Suite {
    root: PathBuf,
    _unpacked: Option<TempDir>,
}

pub struct Test {
    /// From the suite's `test` folder, with forward slashes.
    pub path: String,
    pub size: usize,
    /// It passes if it passes in each.
    pub modes: &'static [Mode],
    /// The files of `harness` to run first, in order.
    pub harness: Vec<String>,
    pub is_async: bool,
    pub negative: Option<Negative>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Sloppy,
    Strict,
    Module,
}

/// The error that a test must end in.
pub struct Negative {
    pub phase: Phase,
    pub error: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Parse,
    Resolution,
    Runtime,
}

impl Suite {
    pub fn open(path: &Path) -> Result<Self> {
        let unpacked = path.is_file().then(|| unpack(path)).transpose()?;
        let top = unpacked.as_ref().map_or(path, TempDir::path);
        let inside = fs::read_dir(top).with_context(|| format!("cannot read {}", top.display()))?;
        let mut candidates = std::iter::once(top.to_owned()).chain(inside.flatten().map(|entry| entry.path()));
        let root = candidates.find(|folder| folder.join("harness/assert.js").is_file());
        Ok(Suite { root: root.with_context(|| format!("{} is not test262", path.display()))?, _unpacked: unpacked })
    }

    /// Reads a file by its path from the root.
    pub fn read(&self, path: &str) -> Result<String> {
        fs::read_to_string(self.root.join(path)).with_context(|| format!("cannot read {path}"))
    }

    /// The selected tests, sorted by path.
    pub fn tests(&self, options: &Options) -> Result<Vec<Test>> {
        let features = self.read("features.txt")?;
        let (proposed, _) = features.split_once("## Standard language features").context("unknown features.txt")?;
        let proposed = proposed.lines().filter_map(|line| line.split('#').next()?.split_whitespace().next());
        let excluded: Vec<_> = proposed.chain(UNSUPPORTED_FEATURES).collect();

        let mut paths = Vec::new();
        for folder in FOLDERS {
            self.list(folder.to_owned(), &mut paths)?;
        }
        paths.retain(|path| path.ends_with(".js") && !path.contains("_FIXTURE") && options.selects(path));
        if options.failing {
            let known = report::known_failures()?;
            paths.retain(|path| known.contains(path));
        }
        paths.sort();

        let mut tests = Vec::new();
        for path in paths {
            let text = self.read(&format!("test/{path}"))?;
            let metadata = Metadata::find(&text).with_context(|| format!("{path} has no metadata"))?;
            let is_excluded = metadata.list("features").iter().any(|feature| excluded.contains(feature));
            if !is_excluded && !text.contains("$262.agent") {
                tests.push(Test::new(path, text.len(), &metadata));
            }
        }
        Ok(sample(tests, options.sample))
    }

    fn list(&self, folder: String, paths: &mut Vec<String>) -> Result<()> {
        for entry in fs::read_dir(self.root.join("test").join(&folder)).with_context(|| format!("no test/{folder}"))? {
            let entry = entry?;
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() { self.list(path, paths)? } else { paths.push(path) }
        }
        Ok(())
    }
}

fn unpack(archive: &Path) -> Result<TempDir> {
    let folder = TempDir::new()?;
    let status = Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(folder.path()).status();
    ensure!(status.context("cannot run tar")?.success(), "tar cannot unpack {}", archive.display());
    Ok(folder)
}

fn sample<T>(items: Vec<T>, size: Option<usize>) -> Vec<T> {
    let total = items.len();
    let size = size.unwrap_or(total).min(total);
    items.into_iter().enumerate().filter(|(index, _)| index * size % total < size).map(|(_, item)| item).collect()
}

impl Test {
    fn new(path: String, size: usize, metadata: &Metadata) -> Self {
        let flags = metadata.list("flags");
        let has = |flag| flags.contains(&flag);
        let modes: &[Mode] = match () {
            () if has("module") => &[Mode::Module],
            () if has("onlyStrict") => &[Mode::Strict],
            () if has("noStrict") || has("raw") => &[Mode::Sloppy],
            () => &[Mode::Sloppy, Mode::Strict],
        };
        let mut harness = if has("raw") { Vec::new() } else { vec!["assert.js", "sta.js"] };
        for file in has("async").then_some("doneprintHandle.js").into_iter().chain(metadata.list("includes")) {
            if !harness.contains(&file) {
                harness.push(file);
            }
        }
        let harness = harness.into_iter().map(String::from).collect();
        Test { path, size, modes, harness, is_async: has("async"), negative: metadata.negative() }
    }

    pub fn fails_in(&self, phase: Phase) -> bool {
        self.negative.as_ref().is_some_and(|negative| negative.phase == phase)
    }
}

/// The YAML at the top of a test, of which the runner needs only flat lists and one flat map.
struct Metadata<'a>(Vec<&'a str>);

impl<'a> Metadata<'a> {
    fn find(text: &'a str) -> Option<Self> {
        let (yaml, _) = text.split_once("/*---")?.1.split_once("---*/")?;
        Some(Metadata(yaml.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect()))
    }

    /// What follows `key:` on its line, and the indented lines below.
    fn lines(&self, key: &str) -> Vec<&'a str> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let margin = self.0.first().map_or(0, |line| indent(line));
        let value = |line: &&'a str| line.get(margin..)?.strip_prefix(key)?.strip_prefix(':');
        let mut lines = self.0.iter();
        let Some(first) = lines.find_map(value) else { return Vec::new() };
        let below = lines.take_while(|line| indent(line) > margin || line.trim_start().starts_with('-'));
        std::iter::once(first).chain(below.copied()).map(str::trim).collect()
    }

    fn list(&self, key: &str) -> Vec<&'a str> {
        let items = self.lines(key).into_iter().flat_map(|line| line.trim_start_matches("- ").split(['[', ',', ']']));
        items.map(str::trim).filter(|item| !item.is_empty()).collect()
    }

    fn negative(&self) -> Option<Negative> {
        let lines = self.lines("negative");
        let field = |name| lines.iter().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let phase = match field("phase:")? {
            "parse" => Phase::Parse,
            "resolution" => Phase::Resolution,
            _ => Phase::Runtime,
        };
        Some(Negative { phase, error: field("type:")?.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_forms_of_list() {
        let text = "/*---\r\ninfo: |\r\n  flags: [raw]\r\nflags: [async,\r\n  noStrict]\r\nincludes:\r\n  - a.js\r\n\
                    negative:\r\n  phase: runtime\r\n  type: TypeError\r\n---*/";
        let test = Test::new(String::new(), 0, &Metadata::find(text).unwrap());
        assert_eq!(test.harness, ["assert.js", "sta.js", "doneprintHandle.js", "a.js"]);
        assert!(test.modes == [Mode::Sloppy] && test.fails_in(Phase::Runtime));
        assert_eq!(test.negative.unwrap().error, "TypeError");
    }

    #[test]
    fn a_sample_has_its_size_and_is_spread() {
        assert_eq!(sample((0..10).collect(), Some(3)), [0, 4, 7]);
        assert_eq!(sample((0..3).collect(), Some(9)), [0, 1, 2]);
    }
}
