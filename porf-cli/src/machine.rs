//! This machine's C compiler and cache, and the runtime that was built for it.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;

use porf_build::steps::{Cache, Executable, RuntimeArchive, Toolchain, default_cc};

use crate::Result;

const TARGET: &str = env!("TARGET");
const CACHE_CAPACITY: u64 = 512 << 20;

static RUNTIME: RuntimeArchive =
    RuntimeArchive { bytes: include_bytes!(concat!(env!("OUT_DIR"), "/runtime")), name: env!("RUNTIME_NAME") };

/// Gives the path of the executable in the cache.
pub fn link(executable: &Executable) -> Result<PathBuf> {
    let folder = cache_folder().ok_or("error: there is no home folder to keep a cache in; set `PORF_CACHE_DIR`")?;
    // The cache removes old files, so it must not share a folder with the user's.
    let cache = Cache::open(folder.join("porf-cache"), CACHE_CAPACITY)?;

    let mut cc = default_cc();
    cc.target(TARGET).host(TARGET).out_dir(cache.folder()).cargo_metadata(false).cargo_warnings(false);
    if variable("CC").is_none() && !cfg!(target_env = "msvc") && is_installed("clang") {
        cc.compiler("clang");
    }
    Ok(executable.link(&Toolchain::new(&cc)?, &RUNTIME, &cache)?)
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
