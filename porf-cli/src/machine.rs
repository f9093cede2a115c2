//! This machine's compilers and cache, and the runtime that `porf` carries.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;

use porf_build::steps::{
    Cache, CrossCompiler, Executable, Program, RuntimeArchive, RuntimeSources, Standalone, Toolchain, WasmRuntime,
    default_cc,
};

use crate::Result;
use crate::arguments::Settings;
use crate::output::with_progress;

const TARGET: &str = env!("TARGET");
const CACHE_CAPACITY: u64 = 512 << 20;

static RUNTIME: RuntimeArchive =
    RuntimeArchive { bytes: include_bytes!(concat!(env!("OUT_DIR"), "/runtime")), name: env!("RUNTIME_NAME") };
static SOURCES: RuntimeSources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// Takes a compiled program the rest of the way.
pub struct Machine<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
}

impl Machine<'_> {
    pub fn is_for_windows(&self) -> bool {
        self.settings.target.as_ref().map_or(cfg!(windows), |target| target.contains("windows"))
    }

    pub fn native(&self) -> Executable<'_> {
        let Settings { collect_always, memcpy, .. } = *self.settings;
        Executable { program: self.program, collect_always, memcpy }
    }

    /// Gives the path of the executable in the cache.
    pub fn executable(&self) -> Result<PathBuf> {
        let (cache, Settings { compiler, level, target, debug, .. }) = (cache()?, self.settings);
        // The runtime that `porf` carries is for this machine's own linker.
        if target.is_some() || compiler.as_deref() == Some("zig") {
            let program = compiler.as_deref().unwrap_or("zig");
            let cross = CrossCompiler::new(program, target.as_deref(), *level, *debug)?;
            let source = self.standalone_c()?;
            return Ok(with_progress("Compiling the C", || cross.build(&source, &cache))?);
        }
        let mut cc = default_cc();
        cc.target(TARGET).host(TARGET).out_dir(cache.folder()).cargo_metadata(false).cargo_warnings(false);
        cc.opt_level(*level).flags(debug.then_some("-g"));
        // Older versions of `addr2line` misread the files of clang's DWARF 5.
        cc.flags((!self.program.compiled.sites.is_empty()).then_some("-gdwarf-4"));
        let prefers_clang = variable("CC").is_none() && !cfg!(target_env = "msvc") && is_installed("clang");
        if let Some(compiler) = compiler.as_deref().or(prefers_clang.then_some("clang")) {
            cc.compiler(compiler);
        }
        let toolchain = Toolchain::new(&cc)?;
        Ok(with_progress("Compiling the C", || self.native().link(&toolchain, &RUNTIME, &cache))?)
    }

    pub fn standalone_c(&self) -> Result<String> {
        self.standalone(|job, runtime| job.c(runtime, self.settings.memcpy))
    }

    pub fn standalone_wasm(&self) -> Result<Vec<u8>> {
        self.standalone(|job, runtime| job.wasm(runtime))
    }

    fn standalone<T>(&self, link: impl FnOnce(&Standalone, &WasmRuntime) -> porf_build::Result<T>) -> Result<T> {
        let (cache, &Settings { collect_always, stack_size, .. }) = (cache()?, self.settings);
        let rustc = variable("PORF_WASM_RUSTC").unwrap_or("rustc".into());
        let runtime = with_progress("Building the runtime for wasm32", || WasmRuntime::new(&SOURCES, &rustc, &cache))?;
        let job = Standalone { program: self.program, collect_always, stack_size };
        Ok(with_progress("Linking", || link(&job, &runtime))?)
    }
}

pub fn cache() -> Result<Cache> {
    let folder = cache_folder().ok_or("error: there is no home folder to keep a cache in; set `PORF_CACHE_DIR`")?;
    // The cache removes old files, so it must not share a folder with the user's.
    Ok(Cache::open(folder.join("porf-cache"), CACHE_CAPACITY)?)
}

fn cache_folder() -> Option<PathBuf> {
    let platform = || {
        if cfg!(windows) {
            variable("LOCALAPPDATA")
        } else if cfg!(target_os = "macos") {
            Some(env::home_dir()?.join("Library/Caches"))
        } else {
            variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))
        }
    };
    variable("PORF_CACHE_DIR").or_else(platform)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(format!("{program}{EXE_SUFFIX}")).is_file())
}
