//! Runs a fixed sample of test262, which is no part of this repository.

use std::env;

use anyhow::Result;

use crate::shell::{Run, cargo, command, executable, target};

pub fn check() -> Result<()> {
    let Some(suite) = env::var_os("TEST262") else {
        eprintln!("NOT RUN: set TEST262 to the path of a checkout of test262, or of an archive of one");
        return Ok(());
    };
    // This selection shares its build with the tests.
    cargo("build --workspace --locked --test verdicts --bin test262").run()?;
    let runner = executable(&target().join("debug"), "test262");
    // The generated tests of regular expressions are too slow for an unoptimised runtime.
    let slow = "--skip property-escapes --skip CharacterClassEscapes --timeout 120";
    for sample in ["--sample 600", "--sample 40 --optimised"] {
        command(&runner, &format!("{sample} {slow}")).arg(&suite).run()?;
    }
    Ok(())
}
