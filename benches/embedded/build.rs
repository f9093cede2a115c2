//! Offers each file in `js/` by both routes: compiled here, and pasted into a `porf_js!` in `NAME.inline.rs`.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=js");
    for entry in fs::read_dir("js")? {
        let path = entry?.path();
        let name = path.file_stem().and_then(|stem| stem.to_str()).ok_or("a kernel's name must be UTF-8")?;
        porf_build::Build::new().file(&path).try_compile(name)?;

        let inline = format!("porf::porf_js! {{ mod {name} {{ r###\"{}\"### }} }}", fs::read_to_string(&path)?);
        fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.inline.rs")), inline)?;
    }
    if env::var_os("CARGO_FEATURE_WIDE").is_some() {
        porf_build::Build::new()
            .define("TIMED_FROM_RUST", "true")
            .file("../wide/harness/calls.mjs")
            .try_compile("wide")?;
    }
    Ok(porf_build::Build::new().files(["crossings/host.d.ts", "crossings/crossings.js"]).try_compile("crossings")?)
}
