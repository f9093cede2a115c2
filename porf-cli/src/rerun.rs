//! Lets `porf run` start a program without compiling it, when nothing that it was made from has changed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use porf_build::steps::{Cache, Files, fingerprint};

use crate::Result;
use crate::arguments::Job;

/// A file in the cache. It has the executable's name, the warnings, the state of the inputs, and their paths.
pub struct Record<'a> {
    cache: &'a Cache,
    name: String,
}

/// What a path leads to, which may be nothing.
fn state<'p>(paths: impl Iterator<Item = &'p Path>) -> String {
    fingerprint(Vec::from_iter(paths.map(|path| fingerprint((path.canonicalize().ok(), fs::read(path).ok())))))
}

impl<'a> Record<'a> {
    pub fn of(job: &Job, cache: &'a Cache) -> Self {
        let porf = env::current_exe().and_then(|path| Ok((path.metadata()?.modified()?, path))).ok();
        let is_for_cc = |name: &str| ["CC", "CFLAGS", "PATH", "PORF_"].iter().any(|part| name.contains(part));
        let environment = Vec::from_iter(env::vars_os().filter(|(name, _)| is_for_cc(&name.to_string_lossy())));
        let place = (env::current_dir().ok(), job.input.canonicalize().ok());
        let choices = format!("{:?} {:?}", job.options, job.settings);
        Self { cache, name: fingerprint((porf, environment, place, choices)) + ".run" }
    }

    /// The executable, and the warnings of its build.
    pub fn recall(&self) -> Option<(PathBuf, String)> {
        let text = fs::read_to_string(self.cache.folder().join(&self.name)).ok()?;
        let mut fields = text.split('\0');
        let (executable, warnings, recorded) = (fields.next()?, fields.next()?, fields.next()?);
        let is_current = state(fields.map(Path::new)) == recorded && self.cache.contains(executable);
        is_current.then(|| (self.cache.folder().join(executable), warnings.into()))
    }

    /// What the inputs are now. Take it before the slow steps, during which the user may edit them.
    pub fn inputs(files: &Files) -> Option<String> {
        let paths = Vec::from_iter(files.paths().chain(files.missing()));
        let names: Vec<_> = paths.iter().map(|path| path.to_str()).collect::<Option<_>>()?;
        let state = state(paths.into_iter());
        files.are_unchanged().then(|| format!("{state}\0{}", names.join("\0")))
    }

    pub fn keep(&self, executable: &Path, warnings: &str, inputs: &str) -> Result<()> {
        let text = format!("{}\0{warnings}\0{inputs}", executable.file_name().unwrap_or_default().display());
        crate::output::deliver(text.as_bytes(), Some(&self.cache.folder().join(&self.name)), &[])
    }
}
