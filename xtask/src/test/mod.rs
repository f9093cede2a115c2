//! Everything that CI checks.

mod conformance;
mod manual;
mod outside;
mod packages;
mod stress;
mod systems;
mod wasm;

use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, command, conda, executable, npm, root, target, workshop};

type Step = (&'static str, fn() -> Result<()>);

const STEPS: &[Step] = &[
    ("format", format),
    ("tests", tests),
    ("examples", examples),
    ("packages", packages::check),
    ("test262", conformance::check),
    ("generated", generated),
    ("stress", stress::check_sample),
    ("lints", lints),
    ("wasm", wasm::check),
    ("systems", systems::check),
    ("outside", outside::check),
];

/// These take minutes each, and run only when they are named.
const LONG_STEPS: &[Step] =
    &[("cross", systems::check_crates), ("manual", manual::check), ("stress-all", stress::check_all)];

/// Runs the steps with these names, or all but the long ones. A failure does not hide those of later steps.
pub fn run(names: &[&str]) -> Result<()> {
    let known = Vec::from_iter(STEPS.iter().chain(LONG_STEPS).map(|&(name, _)| name));
    for name in names {
        ensure!(known.contains(name), "there is no step `{name}`; the steps are {}", known.join(", "));
    }
    let mut summary = String::new();
    let mut passed = true;
    let usual = STEPS.iter().filter(|(name, _)| names.is_empty() || names.contains(name));
    for (name, step) in usual.chain(LONG_STEPS.iter().filter(|(name, _)| names.contains(name))) {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let result = step();
        passed &= result.is_ok();
        let verdict = result.map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into());
        summary += &format!("{name:<11}{:>5} s  {verdict}\n", start.elapsed().as_secs());
    }
    eprint!("\n{summary}");
    ensure!(passed, "not every step passed");
    Ok(())
}

fn format() -> Result<()> {
    cargo("fmt --all --check").run()
}

fn tests() -> Result<()> {
    // With tcc, 2c's suite takes a fifth of the time. It runs without it too.
    if let Err(error) = crate::tools::debian("tcc", "tcc") {
        eprintln!("going on without tcc: {error:#}");
    }
    with_node(&mut cargo("test --workspace --locked --no-fail-fast -- --quiet"))?.run()
}

/// V8 is the judge of what a random Wasm module should do, and runs the standalone ones.
fn with_node(test: &mut std::process::Command) -> Result<&mut std::process::Command> {
    if command("node", "--version").read().is_err() {
        let programs = conda("node", &["nodejs"]).context("some tests need Node: install it, or micromamba")?;
        let path = env::var_os("PATH").unwrap_or_default();
        test.env("PATH", env::join_paths(env::split_paths(&path).chain([programs]))?);
    }
    Ok(test)
}

/// Each example must print its `output.txt`.
fn examples() -> Result<()> {
    // This selection shares its dependencies' features, and so their builds, with the tests.
    cargo("build --workspace --locked --bins --tests").run()?;
    for entry in fs::read_dir(root().join("examples"))? {
        let folder = entry?.path();
        // The step `packages` runs those that need `npm install`.
        if folder.join("package.json").exists() {
            continue;
        }
        let name = folder.file_name().and_then(|name| name.to_str()).context("an example's name must be UTF-8")?;
        let found = command(executable(&target().join("debug"), name), "").current_dir(workshop("examples")?).read()?;
        ensure!(found == fs::read_to_string(folder.join("output.txt"))?, "the example `{name}` printed:\n{found}");
    }
    Ok(())
}

/// Compares porf with Node on generated programs.
fn generated() -> Result<()> {
    const PROGRAMS: &str = "50";
    cargo("build --workspace --locked --test syntax --bin porf").run()?;
    let (folder, porf) = (workshop("generated")?, executable(&target().join("debug"), "porf"));
    for (script, count) in [("run.mjs", PROGRAMS), ("regexps.mjs", "6")] {
        let mut node = command("node", "");
        node.arg(root().join("tests/differential").join(script)).arg(&porf).args(["0", count]);
        with_node(&mut node)?.current_dir(&folder).run()?;
    }
    Ok(())
}

fn lints() -> Result<()> {
    for project in ["porf-build/src/node", "porf-compiler/src/loops"] {
        npm("exec --yes --package typescript@7.1.2 -- tsc --project").arg(project).run()?;
    }
    cargo("clippy --workspace --locked --all-targets -- -D warnings").run()?;
    // A program cannot have both this feature and the standard library.
    cargo("clippy --package porf-host --features standalone -- -D warnings").run()
}
