//! Turns tests into a shared object: JavaScript to Wasm to C to machine code.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use porf_abi::reach::{Uses, reach};
use porf_compiler::{Compiled, Entry, EntryKind, Loader};

use crate::batch::Run;
use crate::options::Options;
use crate::process;
use crate::report::{Outcome, Verdict};
use crate::suite::{Mode, Suite};

pub const SYMBOL_PREFIX: &str = "test262";
const COMPILE_SECONDS: u32 = 60;
const CACHE_BYTES: u64 = 1 << 30;

/// Exit codes of the process that compiles.
const BUILT: i32 = 0;
const REFUSED: i32 = 1;
const BROKE: i32 = 2;

pub struct Builder<'a> {
    suite: &'a Suite,
    optimised: bool,
    /// The C compiler and its flags.
    cc: Vec<&'static str>,
    cache: PathBuf,
}

pub struct Built {
    pub library: PathBuf,
    /// For each run, the entries that make it up.
    pub entries: Vec<Vec<u32>>,
    /// What a user's build would link. `None` stands for everything.
    pub links: Option<Links>,
}

/// Ids, as in `porf_runtime::Link`.
pub struct Links {
    pub functions: Vec<usize>,
    pub natives: Vec<usize>,
}

pub enum Failure {
    /// The compiler's errors: the file that each names, and its message.
    Refused(Vec<(String, String)>),
    Broke(Outcome),
}

impl<'a> Builder<'a> {
    pub fn new(suite: &'a Suite, options: &Options) -> Result<Self> {
        let cache = std::env::current_exe()?.with_file_name("test262-cache");
        fs::create_dir_all(&cache)?;
        let cc = if !options.optimised && Command::new("tcc").arg("-v").output().is_ok() {
            vec!["tcc"]
        } else {
            [&["cc", "-fPIC", if options.optimised { "-O3" } else { "-O0" }], porf_2c::REQUIRED_FLAGS].concat()
        };
        Ok(Builder { suite, optimised: options.optimised, cc, cache })
    }

    pub fn entry(&self, run: Run) -> Entry {
        let prologue = if run.mode == Mode::Strict { "\"use strict\";\n" } else { "" };
        let text = prologue.to_owned() + &self.read(&format!("test/{}", run.test.path));
        let kind = if run.mode == Mode::Module { EntryKind::Module } else { EntryKind::Script };
        Entry { name: run.file_name(), text, kind }
    }

    fn read(&self, path: &str) -> String {
        self.suite.read(path).unwrap_or_else(|error| panic!("{error:#}"))
    }

    pub fn build(&self, runs: &[Run]) -> Result<Built, Failure> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut indices_of = |run: Run| {
            let index_of = |name: String| {
                let index = entries.iter().position(|entry| entry.name == name).unwrap_or(entries.len());
                if index == entries.len() && name == run.file_name() {
                    entries.push(self.entry(run));
                } else if index == entries.len() {
                    entries.push(Entry { text: self.read(&name), name, kind: EntryKind::Script });
                }
                index as u32
            };
            run.file_names().into_iter().map(index_of).collect()
        };
        let indices = runs.iter().map(|&run| indices_of(run)).collect();

        let ended = process::isolate(COMPILE_SECONDS, || self.build_and_print(&entries));
        let records = ended.output.lines().filter_map(|line| line.split_once('\t'));
        let field = |name| records.clone().find(|record| record.0 == name).map_or("", |record| record.1);
        let ids = |name| field(name).split_whitespace().filter_map(|id| id.parse().ok()).collect();
        let verdict = match ended.status.code() {
            Some(BUILT) => {
                let links = self.optimised.then(|| Links { functions: ids("functions"), natives: ids("natives") });
                return Ok(Built { library: self.cache.join(field("library")), entries: indices, links });
            }
            Some(REFUSED) => return Err(Failure::Refused(records.map(|it| (it.0.into(), it.1.into())).collect())),
            _ if ended.timed_out() => Verdict::Hang,
            _ => Verdict::Crash,
        };
        Err(Failure::Broke(Outcome::new(verdict, format!("the compiler {}", ended.describe()))))
    }

    /// The work of the child process, which answers in lines of a name, a tab and a value.
    fn build_and_print(&self, entries: &[Entry]) -> i32 {
        // The compiler cannot see that these reach the global object.
        let uses_host = |entry: &Entry| ["$262.evalScript", "$262.global"].iter().any(|name| entry.text.contains(name));
        let options = porf_compiler::Options {
            optimise: self.optimised,
            open_world: !self.optimised || entries.iter().any(uses_host),
            verify: self.optimised,
            ..Default::default()
        };
        let compiled = match porf_compiler::compile(entries, &mut Fixtures(self.suite), &options) {
            Ok(compiled) => compiled,
            Err(diagnostics) => {
                for error in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
                    let (file, line) = error.location.as_ref().map_or(("", 0), |place| (&place.file, place.line));
                    println!("{file}\t{} (line {line})", error.message.replace('\n', " "));
                }
                return REFUSED;
            }
        };
        match self.library(&compiled.wasm) {
            Ok(name) => println!("library\t{name}"),
            Err(error) => {
                println!("{error:#}");
                return BROKE;
            }
        }
        if self.optimised {
            print_links(&compiled);
        }
        BUILT
    }

    /// The name in the cache of the shared object for `wasm`, which is built if it is not there.
    fn library(&self, wasm: &[u8]) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        (wasm, &self.cc, env!("TRANSLATOR_STAMP")).hash(&mut hasher);
        let name = format!("{:016x}.so", hasher.finish());
        let path = self.cache.join(&name);
        if File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).is_ok() {
            return Ok(name);
        }

        let options = porf_2c::Options { prefix: SYMBOL_PREFIX.to_owned(), ..Default::default() };
        let output = porf_2c::translate(wasm, &options).map_err(|error| anyhow!("2c: {error}"))?;
        let folder = tempfile::tempdir_in(&self.cache)?;
        let (source, object) = (folder.path().join("tests.c"), folder.path().join("tests.so"));
        fs::write(&source, &output.units[0].source)?;
        self.run_c_compiler(&source, &object)?;
        fs::rename(object, path)?;
        Ok(name)
    }

    fn run_c_compiler(&self, source: &Path, object: &Path) -> Result<()> {
        let mut command = Command::new(self.cc[0]);
        command.args(&self.cc[1..]).args(["-w", "-shared", "-o"]).args([object, source]).arg("-lm");
        let output = command.output().with_context(|| format!("cannot run {}", self.cc[0]))?;
        ensure!(output.status.success(), "{}: {}", self.cc[0], String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    /// Drops what was used longest ago, down to the size limit.
    pub fn prune_cache(&self) -> Result<()> {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(&self.cache)?.flatten().filter_map(describe).collect();
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > CACHE_BYTES {
                // Another run may have got there first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn print_links(compiled: &Compiled) {
    let Compiled { usage, runtime_functions: functions, .. } = compiled;
    let uses =
        Uses { names: &usage.names, intrinsics: &usage.intrinsics, functions, computed_names: usage.computed_names };
    let list = |ids: Vec<usize>| ids.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    println!("functions\t{}", list(functions.iter().map(|&function| function as usize).collect()));
    println!("natives\t{}", list(reach(&uses).natives.iter().map(|native| native.id.into()).collect()));
}

/// Loads the files that tests import, which always lie beside them.
struct Fixtures<'a>(&'a Suite);

impl Loader for Fixtures<'_> {
    fn resolve(&mut self, specifier: &str, importer: &str) -> Result<String, String> {
        let file = specifier.strip_prefix("./").ok_or_else(|| format!("there is no module `{specifier}`"))?;
        let name = format!("{}/{file}", importer.rsplit_once('/').map_or("", |parts| parts.0));
        self.load(&name).map(|_| name)
    }

    fn load(&mut self, name: &str) -> Result<String, String> {
        self.0.read(name).map_err(|error| format!("{error:#}"))
    }
}
