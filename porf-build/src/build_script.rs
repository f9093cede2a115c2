//! The interface for `build.rs`, and what it tells cargo.

use std::env;
use std::path::{Path, PathBuf};

use porf_compiler::{InlineWasm, Lines, Options};

use crate::bindings::{c_header, rust_bindings};
use crate::cache::{self, Cache, fingerprint};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::node::System;
use crate::program::Program;
use crate::steps::UNOPTIMISED_ADVICE;
use crate::toolchain::{Toolchain, default_cc};
use crate::workshop::is_docs_rs;

/// In bytes, for each module.
const CACHE_CAPACITY: u64 = 64 << 20;

/// Compiles JS files into one module of a Rust crate. Use one `Build` for each module.
#[derive(Clone, Debug)]
pub struct Build {
    files: Vec<PathBuf>,
    defines: Vec<(String, String)>,
    inline_wasm: InlineWasm,
    interruptible: bool,
    system: System,
    secure: bool,
    memcpy: bool,
    optimise: bool,
    train: bool,
    profile: Option<PathBuf>,
    lines: Lines,
    symbol_prefix: Option<String>,
    cc: cc::Build,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            defines: Vec::new(),
            inline_wasm: InlineWasm::default(),
            interruptible: false,
            system: System::None,
            secure: false,
            memcpy: false,
            optimise: true,
            train: false,
            profile: None,
            lines: Lines::None,
            symbol_prefix: None,
            cc: default_cc(),
        }
    }
}

impl Build {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, by its path from the crate's folder. Files run in the order they were added.
    ///
    /// A module offers its exports to Rust, and a file with no `export` offers its top-level functions. The files
    /// that it imports need not be added.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.files.push(path.as_ref().into());
        self
    }

    /// Adds several files, as [`Self::file`] does.
    pub fn files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// Replaces a global name by a JS literal in every file, and leaves out the branches that then cannot run.
    ///
    /// `process.env.NODE_ENV` is `"production"` unless it is defined here.
    ///
    /// ```no_run
    /// porf_build::Build::new().define("process.env.MODE", "'fast'").define("DEBUG", "false");
    /// ```
    pub fn define(&mut self, name: impl Into<String>, literal: impl Into<String>) -> &mut Self {
        self.defines.push((name.into(), literal.into()));
        self
    }

    /// Lets the crate's own files use inline Wasm (`Porffor.wasm`). It needs the feature `inline-wasm`.
    ///
    /// # Safety
    ///
    /// Inline Wasm reads and writes memory with no checks, and the module's functions are safe to call. So whatever
    /// their arguments, each block must keep to the layouts and rules of the manual.
    #[cfg(feature = "inline-wasm")]
    pub unsafe fn allow_inline_wasm(&mut self) -> &mut Self {
        if self.inline_wasm == InlineWasm::NotAllowed {
            self.inline_wasm = InlineWasm::Allowed { packages: Vec::new() };
        }
        self
    }

    /// Lets an npm package use inline Wasm, as well as the crate's own files.
    ///
    /// # Safety
    ///
    /// As for [`Self::allow_inline_wasm`], and for the package's blocks too.
    #[cfg(feature = "inline-wasm")]
    pub unsafe fn allow_inline_wasm_in(&mut self, package: impl Into<String>) -> &mut Self {
        match &mut self.inline_wasm {
            InlineWasm::Allowed { packages } => packages.push(package.into()),
            other => *other = InlineWasm::Allowed { packages: vec![package.into()] },
        }
        self
    }

    /// Makes code that a time limit or another thread can stop. Every loop and call then tests a flag, which keeps the
    /// C compiler from vectorising.
    pub fn interruptible(&mut self, interruptible: bool) -> &mut Self {
        self.interruptible = interruptible;
        self
    }

    /// Gives the JS Node's `fs` and `process`, and with them this program's files, environment and standard streams.
    pub fn allow_system(&mut self) -> &mut Self {
        self.system = System::Files;
        self
    }

    /// Refuses inline Wasm and `fs`, whatever else has been allowed.
    pub fn secure(&mut self, secure: bool) -> &mut Self {
        self.secure = secure;
        self
    }

    /// Has the C load and store with `memcpy` in place of pointer casts. Neither has undefined behaviour.
    pub fn memcpy(&mut self, memcpy: bool) -> &mut Self {
        self.memcpy = memcpy;
        self
    }

    /// With `false`, makes only generic code, which builds sooner and runs slowly.
    pub fn optimise(&mut self, optimise: bool) -> &mut Self {
        self.optimise = optimise;
        self
    }

    /// Chooses the C compiler: `clang`, `gcc`, `zig` or a path. By default it is the one that `cc` picks.
    pub fn compiler(&mut self, compiler: impl AsRef<Path>) -> &mut Self {
        self.cc.compiler(compiler);
        self
    }

    /// Sets the C compiler's optimisation level, from 0 to 3. It is 3 in every profile, and all give the same results.
    pub fn opt_level(&mut self, level: u32) -> &mut Self {
        self.cc.opt_level(level);
        self
    }

    /// Makes slow code that records what it does, for `Instance::training_profile`. It needs no [`Self::profile`].
    ///
    /// ```no_run
    /// porf_build::Build::new().profile("js/app.profile").train(std::env::var_os("CARGO_FEATURE_TRAIN").is_some());
    /// ```
    pub fn train(&mut self, train: bool) -> &mut Self {
        self.train = train;
        self
    }

    /// Optimises for what a training run has recorded in this file. A stale or wrong profile changes only speed.
    pub fn profile(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.profile = Some(path.as_ref().into());
        self
    }

    /// Lets a debugger break on lines of JS and show them in backtraces. The JS is then not optimised, and runs slowly.
    ///
    /// ```no_run
    /// porf_build::Build::new().debug(std::env::var_os("DEBUG_JS").is_some());
    /// ```
    pub fn debug(&mut self, debug: bool) -> &mut Self {
        self.lines = if debug { Lines::Files } else { Lines::None };
        self
    }

    /// Sets how the module's C symbols start, for C code that calls them. No two modules of a program may share one.
    ///
    /// The default is made from the names of the module and the package, and the package's version.
    pub fn symbol_prefix(&mut self, prefix: impl Into<String>) -> &mut Self {
        self.symbol_prefix = Some(prefix.into());
        self
    }

    /// The other settings of the C compiler, such as its flags.
    ///
    /// ```no_run
    /// let mut build = porf_build::Build::new();
    /// build.cc().flag_if_supported("-mavx2");
    /// build.file("js/kernels.js").compile("kernels");
    /// ```
    pub fn cc(&mut self) -> &mut cc::Build {
        &mut self.cc
    }

    /// Builds the module for `porf::include_js!(name)`. On an error, prints it and ends the build script.
    pub fn compile(&self, name: &str) {
        if let Err(error) = self.try_compile(name) {
            eprintln!("{error}\n");
            std::process::exit(1);
        }
    }

    /// Builds the module for `porf::include_js!(name)`, and writes its C header to `OUT_DIR/porf/NAME.h`.
    pub fn try_compile(&self, name: &str) -> Result<()> {
        let prefix = self.prefix(name)?;
        if self.files.is_empty() {
            return Err(Error::new(format!("the module `{name}` has no JS: call `file` before `compile`")));
        }
        let out_dir =
            env::var_os("OUT_DIR").ok_or_else(|| Error::new("`OUT_DIR` is not set: call this in build.rs"))?;
        let folder = Path::new(&out_dir).join("porf");
        let cache = Cache::open(folder.join(name), CACHE_CAPACITY)?;

        let program = self.compile_js()?;
        program.compiled.warnings.iter().for_each(|warning| tell_cargo("warning", &warning.to_string()));
        if is_runtime_unoptimised() {
            static ONCE: std::sync::Once = std::sync::Once::new();
            ONCE.call_once(|| tell_cargo("warning", UNOPTIMISED_ADVICE));
        }

        let mut c = program.to_c_with(&prefix, self.memcpy)?;
        c.units.extend(program.system_unit(&prefix, true));
        let mut cc = self.cc.clone();
        if self.lines == Lines::Files {
            cc.debug(true).opt_level(0);
        }
        let library = (!is_docs_rs()).then(|| Toolchain::new(&cc)?.library(&c.units, &cc, &cache)).transpose()?;
        // Cargo gives this only to a package's library, if it has one. So the bindings ask for the archive too.
        if let Some(library) = &library {
            cc::try_emit_link_directives(&self.cc, cache.folder().join(format!("lib{library}.a")))?;
        }
        cache::write(folder.join(format!("{name}.h")), c_header(&c.header))?;
        cache::write(folder.join(format!("{name}.rs")), rust_bindings(&program, &prefix, library.as_deref()).code)
            .map(drop)
    }

    fn compile_js(&self) -> Result<Program> {
        let mut files = Files::new();
        files.system = if self.secure { self.system.min(System::Process) } else { self.system };
        let entries: Result<Vec<_>> = self.files.iter().map(|path| files.entry(path)).collect();
        let profile = self.profile.as_deref().filter(|_| !self.train);
        let options = Options {
            train: self.train,
            exports: true,
            defines: self.defines.clone(),
            inline_wasm: if self.secure { InlineWasm::Forbidden } else { self.inline_wasm.clone() },
            interruptible: self.interruptible,
            lines: self.lines,
            optimise: self.optimise && self.lines == Lines::None,
            ..Options::default()
        };
        let program = entries.and_then(|entries| {
            let profile = profile.map(|path| files.profile(path)).transpose()?;
            Program::compile(&entries, &mut files, &Options { profile, ..options })
        });
        // A path as it was given may be a link that comes to point elsewhere.
        for path in self.files.iter().map(PathBuf::as_path).chain(profile).chain(files.paths()) {
            tell_cargo("rerun-if-changed", &path.to_string_lossy());
        }
        program
    }

    fn prefix(&self, name: &str) -> Result<String> {
        let is_word = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(env::var_os);
        let prefix = self.symbol_prefix.clone().unwrap_or_else(|| format!("{name}_{}", &fingerprint(package)[..8]));
        if let Some(text) = [name, &prefix].into_iter().find(|text| !is_word(text)) {
            return Err(Error::new(format!("`{text}` must be an ASCII letter and then letters, digits or `_`")));
        }
        Ok(prefix)
    }
}

/// Reads what the build script of `porf` tells those of the crates that depend on it.
fn is_runtime_unoptimised() -> bool {
    let name =
        concat!("DEP_PORF_", env!("CARGO_PKG_VERSION_MAJOR"), "_", env!("CARGO_PKG_VERSION_MINOR"), "_OPT_LEVEL");
    env::var_os(name).is_some_and(|level| level == "0")
}

/// Each line gets the key, so that no text can pass for an instruction of its own.
fn tell_cargo(key: &str, text: &str) {
    text.lines().for_each(|line| println!("cargo::{key}={line}"));
}
