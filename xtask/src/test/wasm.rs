//! The standalone routes, `porf wasm` and `porf c`, which need Rust's wasm32 target.

use std::fs;

use anyhow::Result;

use crate::shell::{Run, cargo, command, executable, target, workshop};
use crate::tools::wasm_rustc;

pub fn check() -> Result<()> {
    let rustc = wasm_rustc()?;
    cargo("build --workspace --locked --bin porf --test cases").run()?;
    // The first program builds the runtime, which tests that start together would each do.
    let folder = workshop("wasm")?;
    fs::write(folder.join("empty.js"), "")?;
    let mut first = command(executable(&target().join("debug"), "porf"), "wasm empty.js empty.wasm");
    first.current_dir(folder).env("PORF_CACHE_DIR", target().join("tmp")).env("PORF_WASM_RUSTC", &rustc).run()?;

    let mut test = cargo("test --workspace --locked --test cases -- --ignored --quiet");
    super::with_node(test.env("PORF_WASM_RUSTC", rustc))?.run()
}
