//! Finds modules by their paths alone, for builds without the feature `packages`.

use std::path::{Path, PathBuf};

use porf_compiler::Traits;

use crate::files::Asker;

#[derive(Debug, Default)]
pub(crate) struct Finder {
    /// The paths as they were written, which may lead through links.
    written: Vec<PathBuf>,
    missing: Vec<PathBuf>,
}

impl Finder {
    pub fn find(&mut self, folder: &Path, specifier: &str, _: Asker) -> Result<Option<PathBuf>, String> {
        if !["./", "../", "/"].iter().any(|start| specifier.starts_with(start)) {
            return Err("it names a package, and those need the feature `packages` of porf-build".into());
        }
        let path: PathBuf = folder.join(specifier).components().collect();
        let real =
            path.canonicalize().inspect_err(|_| self.missing.push(path.clone())).map_err(|cause| cause.to_string())?;
        self.written.push(path);
        Ok(Some(real))
    }

    pub fn traits(&mut self, path: &Path) -> Traits {
        Traits { is_module: path.extension().is_some_and(|it| it == "mjs" || it == "mts"), has_effects: true }
    }

    pub fn missing(&self) -> impl Iterator<Item = &Path> {
        self.missing.iter().map(PathBuf::as_path)
    }

    pub fn consulted(&self) -> impl Iterator<Item = &Path> {
        self.written.iter().map(PathBuf::as_path)
    }
}
