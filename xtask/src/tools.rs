//! Installs the programs that tests need, unless they are there.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{Run, command, conda, executable, workshop};

const ZIG_VERSION: &str = "0.17.1";
const WASM: &str = "wasm32-unknown-unknown";
/// The oldest Rust for which conda-forge has that target's library.
const CONDA_RUST: &str = "1.96.0";

pub fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| executable(&folder, program).exists())
}

/// Installs a Debian package, unless its program is on `PATH`.
pub fn debian(program: &str, packages: &str) -> Result<()> {
    if is_installed(program) {
        return Ok(());
    }
    let install = format!("install --yes --quiet=2 --no-install-recommends {packages}");
    let apt = |words| command("apt-get", words).env("DEBIAN_FRONTEND", "noninteractive").read();
    let advice = || format!("this step needs `{program}`; on Debian, run `sudo apt-get install {packages}`");
    apt("update --quiet=2").and_then(|_| apt(&install)).map(drop).with_context(advice)
}

/// Installs a package from PyPI, once, and gives the folder that it lies in.
pub fn pypi(name: &str, version: &str) -> Result<PathBuf> {
    let folder = workshop(&format!("{name}-{version}"))?;
    if !folder.join(name).exists() {
        let mut pip = command("python3", &format!("-m pip install --quiet {name}=={version} --target"));
        pip.arg(&folder).run().with_context(|| format!("installing {name} needs Python and pip"))?;
    }
    Ok(folder)
}

/// The folder of `zig`, from its makers' package.
pub fn zig() -> Result<PathBuf> {
    Ok(pypi("ziglang", ZIG_VERSION)?.join("ziglang"))
}

/// A Rust compiler that has the target wasm32.
pub fn wasm_rustc() -> Result<PathBuf> {
    let libraries = command("rustc", "--print target-libdir --target").arg(WASM).read()?;
    if PathBuf::from(libraries.trim_end()).exists() || command("rustup", "target add").arg(WASM).run().is_ok() {
        return Ok("rustc".into());
    }
    let programs = conda("rust", &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{WASM}={CONDA_RUST}")]);
    Ok(executable(&programs.with_context(|| format!("neither rustup nor micromamba could install {WASM}"))?, "rustc"))
}

/// `PATH` with these folders first.
pub fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(folders.into_iter().chain(env::split_paths(&path)))?)
}
