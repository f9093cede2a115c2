//! Finds modules as Node does, but prefers the entries of a package that need nothing of Node.

use std::path::{Path, PathBuf};

use oxc_resolver::{ModuleType, Resolution, ResolveContext, ResolveError, ResolveOptions, Resolver, SideEffects};
use porf_compiler::Traits;

use crate::files::Asker;

/// A package chooses among these in its own order. The first three promise neither Node nor a document.
const PORTABLE: [&str; 4] = ["workerd", "edge-light", "worker", "browser"];

#[derive(Debug)]
pub(crate) struct Finder {
    /// By [`Asker`]: for portable entries, and for packages that have only Node's.
    resolvers: [[Resolver; 2]; 2],
    context: ResolveContext,
}

fn options(conditions: &[&str], asker: Asker) -> ResolveOptions {
    let strings = |list: &[&str]| list.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let kind = if asker == Asker::Import { "import" } else { "require" };
    // TypeScript names a file by what it would be compiled to.
    let sources = [
        (".js", &[".js", ".ts", ".tsx"][..]),
        (".jsx", &[".jsx", ".tsx"]),
        (".mjs", &[".mjs", ".mts"]),
        (".cjs", &[".cjs", ".cts"]),
    ];
    ResolveOptions {
        condition_names: strings(&[conditions, &[kind, "module-sync"]].concat()),
        main_fields: strings(&["browser", "main", "module"]),
        alias_fields: vec![strings(&["browser"])],
        extensions: strings(&[".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".cjs"]),
        extension_alias: sources.map(|(written, real)| (written.into(), strings(real))).into(),
        module_type: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}

impl Default for Finder {
    fn default() -> Self {
        // Clones share what has been read.
        let first = Resolver::default();
        let pair =
            |asker| [&PORTABLE[..], &["node"]].map(|conditions| first.clone_with_options(options(conditions, asker)));
        Self { resolvers: [Asker::Import, Asker::Require].map(pair), context: ResolveContext::default() }
    }
}

impl Finder {
    /// The real path of a module, or none if its package says that it is empty away from Node.
    pub fn find(&mut self, folder: &Path, specifier: &str, asker: Asker) -> Result<Option<PathBuf>, String> {
        match self.resolve(folder, specifier, asker) {
            Ok(found) => Ok(Some(found.into_path_buf())),
            Err(ResolveError::Ignored(_)) => Ok(None),
            Err(error) => Err(self.explain(error, folder, specifier)),
        }
    }

    fn resolve(&mut self, folder: &Path, specifier: &str, asker: Asker) -> Result<Resolution, ResolveError> {
        let [portable, node] = &self.resolvers[asker as usize];
        match portable.resolve_with_context(folder, specifier, None, &mut self.context) {
            Err(ResolveError::PackagePathNotExported { .. } | ResolveError::PackageImportNotDefined(..)) => {
                node.resolve_with_context(folder, specifier, None, &mut self.context)
            }
            other => other,
        }
    }

    /// The message may end up in the program, so it has no path of this machine.
    fn explain(&self, error: ResolveError, folder: &Path, specifier: &str) -> String {
        let with_builtins = self.resolvers[0][0]
            .clone_with_options(ResolveOptions { builtin_modules: true, ..ResolveOptions::default() });
        if let Err(ResolveError::Builtin { .. }) = with_builtins.resolve(folder, specifier) {
            return "it is built into Node, and of those porf has only `buffer`, `fs`, `path` and `process`".into();
        }
        match error {
            ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) if specifier.starts_with(['.', '/']) => {
                "there is no such file".into()
            }
            ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) => {
                "no `node_modules` folder above this file has it; has `npm install` been run?".into()
            }
            ResolveError::PackagePathNotExported { subpath, .. } => {
                format!("`{subpath}` is not among the `exports` of its package.json")
            }
            ResolveError::PackageImportNotDefined(..) => "it is not among the `imports` of the package.json".into(),
            ResolveError::Json(error) => {
                format!("`{}` is not valid: {}", crate::files::relative(folder, &error.path), error.message)
            }
            other => folder.ancestors().filter(|it| it.parent().is_some()).fold(other.to_string(), |message, above| {
                message.replace(&*above.to_string_lossy(), &crate::files::relative(folder, above))
            }),
        }
    }

    /// What the nearest package.json says about a file.
    pub fn traits(&mut self, path: &Path) -> Traits {
        let found = self.resolve(path.parent().unwrap_or(path), &path.to_string_lossy(), Asker::Import).ok();
        let has_effects = found.as_ref().and_then(Resolution::package_json).is_none_or(|package| {
            let inside = crate::files::relative(package.directory(), path);
            let matches = |pattern: &str| match pattern.contains('/') {
                true => fast_glob::glob_match(pattern.trim_start_matches("./"), &inside),
                false => fast_glob::glob_match(format!("**/{pattern}"), &inside),
            };
            match package.side_effects() {
                None => true,
                Some(SideEffects::Bool(has_effects)) => has_effects,
                Some(SideEffects::String(pattern)) => matches(pattern),
                Some(SideEffects::Array(patterns)) => patterns.into_iter().any(matches),
            }
        });
        Traits { is_module: found.is_some_and(|it| it.module_type() == Some(ModuleType::Module)), has_effects }
    }

    /// The paths that were tried, and would have counted had they existed.
    pub fn missing(&self) -> impl Iterator<Item = &Path> {
        self.context.missing_dependencies.iter().map(PathBuf::as_path)
    }

    /// The files that decided what was found: each package.json, and paths that may lead through links.
    pub fn consulted(&self) -> impl Iterator<Item = &Path> {
        self.context.file_dependencies.iter().map(PathBuf::as_path)
    }
}
