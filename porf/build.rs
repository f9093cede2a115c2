//! Prepares the folder in which `porf_js!` finds the target's C compiler and leaves its libraries.

use std::env;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=opt_level={}", env::var("OPT_LEVEL")?);
    #[cfg(feature = "macros")]
    prepare_macro()?;
    Ok(())
}

#[cfg(feature = "macros")]
fn prepare_macro() -> Result<()> {
    let out_dir = env::var("OUT_DIR")?;
    let workshop = porf_build::steps::Workshop::new(&out_dir);
    workshop.prepare()?;
    println!("cargo::rustc-link-search=native={}", workshop.libraries().display());

    // `env!` in an exported macro would give the folder of the crate that uses it.
    let wrapper = include_str!("src/with_workshop.rs.in").replace("\"OUT_DIR\"", &format!("{out_dir:?}"));
    Ok(std::fs::write(std::path::Path::new(&out_dir).join("with_workshop.rs"), wrapper)?)
}
