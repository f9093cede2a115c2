//! Finds and reads the files of a program.
//!
//! A module's name is its path from the first entry's folder, so that the output does not depend on where the
//! sources lie.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use porf_compiler::{Diagnostic, Entry, EntryKind, Loader};

use crate::error::{Error, Result};

/// The entries of a program, and the modules that they have been found to import.
#[derive(Debug, Default)]
pub struct Files {
    root: PathBuf,
    paths: BTreeMap<String, PathBuf>,
    has_imports: bool,
}

impl Files {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file that the program starts from.
    pub fn entry(&mut self, path: &Path) -> Result<Entry> {
        let real = path.canonicalize().map_err(Error::io("read", path))?;
        let name = self.name(real);
        let text = self.load(&name).map_err(Error::new)?;
        Ok(Entry { name, text, kind: EntryKind::Detect })
    }

    /// For an entry that is no file of its own, and imports from the folder of the file `container`.
    pub fn beside(container: &Path) -> Self {
        let real = container.canonicalize().unwrap_or_default();
        Self { root: real.parent().unwrap_or(&real).to_owned(), ..Self::default() }
    }

    /// Every file that was read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values().map(PathBuf::as_path)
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
        let shared = self.root.components().zip(real.components()).take_while(|(a, b)| a == b).count();
        let up = self.root.components().skip(shared).map(|_| Component::ParentDir);
        let parts = up.chain(real.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
        let name = parts.collect::<Vec<_>>().join("/");
        self.paths.insert(name.clone(), real);
        name
    }
}

impl Loader for Files {
    fn resolve(&mut self, specifier: &str, importer: &str) -> std::result::Result<String, String> {
        self.has_imports = true;
        if !["./", "../", "/"].iter().any(|start| specifier.starts_with(start)) {
            return Err(format!("`{specifier}` names a package, and only paths such as `./lib.js` can be imported"));
        }
        let folder = self.paths.get(importer).and_then(|path| path.parent()).unwrap_or(&self.root);
        let path: PathBuf = folder.join(specifier).components().collect();
        let real = path.canonicalize().map_err(|cause| format!("cannot read `{}`: {cause}", shown(&path)))?;
        Ok(self.name(real))
    }

    fn load(&mut self, name: &str) -> std::result::Result<String, String> {
        let path = self.paths.get(name).ok_or_else(|| format!("there is no module `{name}`"))?;
        fs::read_to_string(path).map_err(|cause| format!("cannot read `{}`: {cause}", shown(path)))
    }
}

fn shown(path: &Path) -> String {
    let current = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    path.strip_prefix(current).unwrap_or(path).display().to_string()
}
