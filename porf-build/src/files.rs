//! Finds and reads the files of a program.
//!
//! A module's name is its path from the first entry's folder, so that the output does not depend on where the
//! sources lie.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use porf_abi::system::MODULE_PREFIX;
use porf_compiler::syntax::MAX_SOURCE_SIZE;
use porf_compiler::{Diagnostic, Entry, EntryKind, Loader, Profile, Traits};

use crate::cache::fingerprint;
use crate::error::{Error, Result};
use crate::node::{self, System};
#[cfg(feature = "packages")]
use crate::packages::Finder;
#[cfg(not(feature = "packages"))]
use crate::paths::Finder;

/// The module that stands for those which a package does without, away from Node. No path gives this name.
const EMPTY: &str = "/empty";

/// How a module is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Asker {
    Import,
    Require,
}

/// The entries of a program, and the modules that they have been found to import.
#[derive(Debug, Default)]
pub struct Files {
    root: PathBuf,
    paths: BTreeMap<String, PathBuf>,
    /// The fingerprint of each file that was read.
    texts: Vec<(PathBuf, String)>,
    finder: Finder,
    has_imports: bool,
    pub system: System,
}

impl Files {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file that the program starts from.
    pub fn entry(&mut self, path: &Path) -> Result<Entry> {
        let real = path.canonicalize().map_err(Error::io("read", path))?;
        let text = self.read(&real).map_err(Error::io("read", path))?;
        Ok(Entry { name: self.name(real), text, kind: EntryKind::Detect })
    }

    /// Reads a profile, which then counts among the files of the build.
    pub fn profile(&mut self, path: &Path) -> Result<Profile> {
        let real = path.canonicalize().map_err(Error::io("read", path))?;
        let text = self.read(&real).map_err(Error::io("read", path))?;
        self.name(real);
        Ok(Profile::parse(&path.to_string_lossy(), &text)?)
    }

    /// For an entry that is no file of its own, and imports from the folder of the file `container`.
    pub fn beside(container: &Path) -> Self {
        let real = container.canonicalize().unwrap_or_default();
        Self { root: real.parent().unwrap_or(&real).to_owned(), ..Self::default() }
    }

    /// Every file that was read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values().map(PathBuf::as_path).chain(self.finder.consulted()).collect::<BTreeSet<_>>().into_iter()
    }

    /// The files that were looked for and not found.
    pub fn missing(&self) -> impl Iterator<Item = &Path> {
        self.finder.missing()
    }

    /// Whether every source still has the text that it was read with.
    pub fn are_unchanged(&self) -> bool {
        self.texts.iter().all(|(path, known)| fs::read_to_string(path).is_ok_and(|text| fingerprint(text) == *known))
    }

    fn read(&mut self, path: &Path) -> std::io::Result<String> {
        if fs::metadata(path)?.len() > MAX_SOURCE_SIZE as u64 {
            return Err(std::io::Error::other(format!("a program may have {} MB of source", MAX_SOURCE_SIZE >> 20)));
        }
        fs::read_to_string(path).inspect(|text| self.texts.push((path.into(), fingerprint(text))))
    }

    /// Whether the compiler has asked for an import, which it does only for an entry that parses.
    pub fn has_imports(&self) -> bool {
        self.has_imports
    }

    /// Replaces a module's name in a message by a path that works from the current folder.
    pub(crate) fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(location) = &mut diagnostic.location
            && let Some(path) = self.paths.get(&location.file)
        {
            location.file = shown(path);
        }
        diagnostic
    }

    fn name(&mut self, real: PathBuf) -> String {
        if self.root.as_os_str().is_empty() {
            self.root = real.parent().unwrap_or(&real).to_owned();
        }
        let name = relative(&self.root, &real);
        self.paths.insert(name.clone(), real);
        name
    }

    fn find(&mut self, specifier: &str, importer: &str, asker: Asker) -> std::result::Result<String, String> {
        self.has_imports = true;
        let folder = self.paths.get(importer).and_then(|path| path.parent()).unwrap_or(&self.root);
        let built_in = node::find(specifier, importer);
        if let Some(name) = built_in.as_ref().filter(|_| importer.starts_with(MODULE_PREFIX)) {
            return Ok(name.clone());
        }
        match self.finder.find(folder, specifier, asker) {
            Ok(found) => Ok(found.map_or(EMPTY.into(), |real| self.name(real))),
            Err(cause) => built_in.ok_or(cause),
        }
    }
}

impl Loader for Files {
    fn resolve(&mut self, specifier: &str, importer: &str) -> std::result::Result<String, String> {
        self.find(specifier, importer, Asker::Import)
    }

    fn resolve_require(&mut self, specifier: &str, importer: &str) -> std::result::Result<String, String> {
        self.find(specifier, importer, Asker::Require)
    }

    fn load(&mut self, name: &str) -> std::result::Result<String, String> {
        let Some(path) = self.paths.get(name) else {
            return node::load(name, self.system).unwrap_or(Ok(String::new()));
        };
        self.read(&path.clone()).map_err(|cause| format!("cannot read `{name}`: {cause}"))
    }

    fn traits(&mut self, name: &str) -> Traits {
        self.paths.get(name).map_or(Traits { is_module: false, has_effects: true }, |path| self.finder.traits(path))
    }

    /// A package that finds them might take porf for Node, and use much more of it.
    fn has_node_globals(&self, name: &str) -> bool {
        self.system != System::None && self.paths.contains_key(name) && self.package(name).is_none()
    }

    /// A package may try for `fs` and do without it.
    fn is_forbidden(&self, name: &str, importer: &str) -> bool {
        self.system == System::Process && name.starts_with(MODULE_PREFIX) && self.package(importer).is_none()
    }

    fn path(&self, name: &str) -> String {
        self.paths.get(name).map_or(name.into(), |path| path.display().to_string())
    }

    fn package(&self, name: &str) -> Option<String> {
        let parts: Vec<_> = self.paths.get(name)?.iter().map(|part| part.to_string_lossy()).collect();
        let inside = &parts[parts.iter().rposition(|part| part == "node_modules")? + 1..];
        Some(inside.get(..1 + usize::from(inside.first()?.starts_with('@'))).unwrap_or(inside).join("/"))
    }
}

/// The way from a folder to a path, with `/` on every platform.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn shown(path: &Path) -> String {
    let current = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    path.strip_prefix(current).unwrap_or(path).display().to_string()
}
