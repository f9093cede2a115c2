//! Each file in `tests/ui` must fail to compile, with the messages in the `.stderr` file beside it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let paths = fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let trials = cases.map(|path| Trial::test(path.file_stem().unwrap().display().to_string(), move || check(&path)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

/// Calls rustc itself, because a cargo project of its own would build the whole compiler again.
fn check(path: &Path) -> Result<(), Failed> {
    let libraries = env::current_exe()?.with_file_name("");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--emit=metadata", "--error-format=short", "--out-dir", env!("CARGO_TARGET_TMPDIR")]);
    rustc.arg(format!("-Ldependency={}", libraries.display()));
    rustc.arg(format!("--extern=porf={}", newest_porf(&libraries)?.display()));
    let output = rustc.arg(path.file_name().unwrap()).current_dir("tests/ui").output()?;
    if output.status.success() {
        return Err("it compiled".into());
    }

    let (found, expected) = (String::from_utf8(output.stderr)?, path.with_extension("stderr"));
    if env::var_os("BLESS").is_some() {
        fs::write(&expected, &found)?;
    }
    let expected = fs::read_to_string(expected)?;
    if found == expected { Ok(()) } else { Err(format!("{found}--- expected ---\n{expected}").into()) }
}

/// Cargo has just brought this test's `porf` up to date, so the newest is built from today's sources.
fn newest_porf(libraries: &Path) -> Result<PathBuf, Failed> {
    let is_porf = |name: &str| name.starts_with("libporf-") && name.ends_with(".rlib");
    let entries = fs::read_dir(libraries)?.flatten().filter(|entry| is_porf(&entry.file_name().to_string_lossy()));
    let newest = entries.max_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
    Ok(newest.ok_or("the porf crate has not been built")?.path())
}
