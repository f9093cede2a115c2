//! The folder that `porf_js!` works in: the `OUT_DIR` of the `porf` crate.
//!
//! Cargo tells a macro nothing about the target and lets it add no search path, so `porf`'s build script records the
//! one and adds the other.

use std::env;
use std::fs;
use std::path::PathBuf;

use porf_compiler::Diagnostic;

use crate::cache::{self, Cache, Scratch};
use crate::error::{Error, Result};
use crate::program::Program;
use crate::toolchain::{Toolchain, default_cc};

/// In bytes, for all the macros of all the crates in a build.
const CACHE_CAPACITY: u64 = 128 << 20;

pub struct Workshop(PathBuf);

impl Workshop {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    pub fn libraries(&self) -> PathBuf {
        self.0.join("libraries")
    }

    /// Records what cargo tells a build script.
    pub fn prepare(&self) -> Result<()> {
        Cache::open(self.libraries(), CACHE_CAPACITY)?;
        let settings = ["TARGET", "HOST", "OPT_LEVEL"].map(|name| env::var(name).unwrap_or_default());
        cache::write(self.0.join("settings"), settings.join(" "))?;
        if is_docs_rs() { Ok(()) } else { Toolchain::new(&default_cc())?.save(&self.0.join("toolchain")) }
    }

    /// Builds a program's library, and gives its name for `#[link]` and whether the runtime is optimised.
    pub fn library(&self, program: &Program, prefix: &str) -> Result<(String, bool)> {
        let cache = Cache::open(self.libraries(), CACHE_CAPACITY)?;
        Scratch::inside(cache.folder()).map_err(|error| {
            let help = "move the JS to a file, and compile it with `porf-build` in build.rs";
            Diagnostic::without_location(&error.diagnostics()[0].message).with_help(help)
        })?;
        let path = self.0.join("settings");
        let settings = fs::read_to_string(&path).map_err(Error::io("read", &path))?;
        let mut settings = settings.split(' ');
        let [target, host, opt_level] = std::array::from_fn(|_| settings.next().unwrap_or_default());

        let mut cc = default_cc();
        cc.target(target).host(host).cargo_metadata(false).cargo_warnings(false);
        let toolchain = Toolchain::load(&self.0.join("toolchain"))?;
        Ok((toolchain.library(&program.to_c(prefix)?.units, &cc, &cache)?, opt_level != "0"))
    }
}

/// docs.rs links nothing, and has no C compiler for most targets. For build scripts only.
pub fn is_docs_rs() -> bool {
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    env::var_os("DOCS_RS").is_some()
}
