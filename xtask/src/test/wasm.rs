//! The standalone routes, `porf wasm` and `porf c`, which need Rust's wasm32 target.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, command, conda, executable, target, workshop};

const TARGET: &str = "wasm32-unknown-unknown";
/// The oldest Rust for which conda-forge has that target's library.
const CONDA_RUST: &str = "1.96.0";

pub fn check() -> Result<()> {
    let rustc = rustc()?;
    cargo("build --workspace --locked --bin porf --test cases").run()?;
    // The first program builds the runtime, which tests that start together would each do.
    let folder = workshop("wasm")?;
    fs::write(folder.join("empty.js"), "")?;
    let mut first = command(executable(&target().join("debug"), "porf"), "wasm empty.js empty.wasm");
    first.current_dir(folder).env("PORF_CACHE_DIR", target().join("tmp")).env("PORF_WASM_RUSTC", &rustc).run()?;

    let mut test = cargo("test --workspace --locked --test cases -- --ignored --quiet");
    super::with_node(test.env("PORF_WASM_RUSTC", rustc))?.run()
}

/// A Rust compiler that has the target.
fn rustc() -> Result<PathBuf> {
    let libraries = command("rustc", "--print target-libdir --target").arg(TARGET).read()?;
    if PathBuf::from(libraries.trim_end()).exists() || command("rustup", "target add").arg(TARGET).run().is_ok() {
        return Ok("rustc".into());
    }
    let programs = conda("rust", &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{TARGET}={CONDA_RUST}")]);
    Ok(executable(&programs.with_context(|| format!("neither rustup nor micromamba could install {TARGET}"))?, "rustc"))
}
