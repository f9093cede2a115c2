//! The runtime must build for wasm32, which has no standard library, no threads and 32-bit addresses.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, command, conda, executable, workshop};

const TARGET: &str = "wasm32-unknown-unknown";
/// The oldest Rust for which conda-forge has that target's library.
const CONDA_RUST: &str = "1.96.0";

pub fn check() -> Result<()> {
    let mut build = cargo("build --locked --package porf-runtime --all-features --target");
    build.arg(TARGET);
    if !is_installed()? && command("rustup", "target add").arg(TARGET).run().is_err() {
        use_conda(&mut build).with_context(|| format!("neither rustup nor micromamba could install {TARGET}"))?;
    }
    build.run()
}

fn is_installed() -> Result<bool> {
    let libraries = command("rustc", "--print target-libdir --target").arg(TARGET).read()?;
    Ok(PathBuf::from(libraries.trim_end()).exists())
}

fn use_conda(build: &mut Command) -> Result<()> {
    let programs = conda("rust", &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{TARGET}={CONDA_RUST}")])?;
    build.env("RUSTC", executable(&programs, "rustc")).arg("--target-dir").arg(workshop("wasm")?);
    Ok(())
}
