//! Runs the cases and the packages with sanitizers on the C, and with the collector running all the time.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, executable, npm_ci, root, target, workshop};

const SANITIZERS: &str = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
/// A program does not free its instance, and the collector would not see locals that were moved off the stack.
const ASAN_OPTIONS: &str = "detect_leaks=0:detect_stack_use_after_return=0";
const SAMPLE: &[&str] = &["buffer", "handover", "inline-wasm.", "typed-array"];

pub fn check_sample() -> Result<()> {
    let mut cases = programs("tests/cases")?;
    cases.retain(|case| {
        case.file_name().is_some_and(|name| SAMPLE.iter().any(|it| name.to_string_lossy().contains(it)))
    });
    // The other tests have collected at every allocation.
    check(&cases, &[("cc", SANITIZERS, "")])
}

pub fn check_all() -> Result<()> {
    npm_ci(&root().join("tests/packages"))?;
    let collect = "--collect-always";
    let ways = [("gcc", SANITIZERS, ""), ("gcc", "", collect), ("clang", "", collect)];
    check(&[programs("tests/cases")?, programs("tests/packages")?].concat(), &ways)
}

fn programs(folder: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(root().join(folder))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| ["js", "mjs", "ts"].iter().any(|it| found == *it)));
    paths.sort();
    Ok(paths)
}

/// Each way is a C compiler, its flags, and porf's.
fn check(programs: &[PathBuf], ways: &[(&str, &str, &str)]) -> Result<()> {
    ensure!(!programs.is_empty(), "there is nothing to run");
    cargo("build --workspace --locked --test syntax --bin porf").run()?;
    let (porf, cache) = (executable(&target().join("debug"), "porf"), workshop("stress")?);
    let mut failures = Vec::new();
    for &(compiler, c_flags, flags) in ways {
        for program in programs {
            let mut run = command(&porf, &format!("run {flags}"));
            run.args(program.file_name()).current_dir(program.parent().unwrap_or(Path::new(".")));
            run.envs([("CC", compiler), ("CFLAGS", c_flags), ("ASAN_OPTIONS", ASAN_OPTIONS)])
                .env("PORF_CACHE_DIR", &cache);
            if run.read().ok() != Some(fs::read_to_string(program.with_extension("out"))?) {
                failures.push(format!("{} with {compiler} {c_flags}{flags}", program.display()));
            }
        }
    }
    ensure!(failures.is_empty(), "these did not print their output:\n{}", failures.join("\n"));
    Ok(())
}
