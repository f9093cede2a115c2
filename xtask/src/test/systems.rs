//! Programs for other systems, and under a debugger.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, cargo, command, conda, executable, root, target, workshop};
use crate::tools::{debian, path_with, wasm_rustc, zig};

/// The newest Rust for which conda-forge has all three libraries. It is also the oldest that porf supports.
const CONDA_RUST: &str = "1.94.0";
const ARM: &str = "aarch64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";
const WINDOWS: &str = "x86_64-pc-windows-msvc";

/// What the `porf` command builds.
pub fn check() -> Result<()> {
    debian("gdb", "gdb")?;
    debian("qemu-aarch64", "qemu-user")?;
    debian("wine", "wine wine64")?;
    cargo("build --workspace --locked --bin porf --test modules").run()?;
    let (folder, tour) = (workshop("systems")?, root().join("tests/systems/tour.js"));
    let (rustc, zig) = (wasm_rustc()?, zig()?);
    let porf = |words: &str, input: &Path, output: &str| {
        let mut porf = command(executable(&target().join("debug"), "porf"), words);
        porf.arg(input).arg(output).current_dir(&folder).env("PATH", path_with([zig.clone()])?);
        porf.env("PORF_CACHE_DIR", target().join("tmp")).env("PORF_WASM_RUSTC", &rustc).run()
    };

    porf("native -g", &tour, "debugged")?;
    let stack = backtrace(&folder.join("debugged"), "tour.js:19")?;
    ensure!(stack.contains("descend_generic (") && stack.contains("tour.js:22"), "gdb printed:\n{stack}");

    // The tests of `build.rs` have a module that is built with `debug(true)`.
    let tests = cargo("test --workspace --locked --test modules --no-run --message-format=json").read()?;
    let built =
        tests.split("\"executable\":\"").filter_map(|rest| rest.split('"').next()).find(|it| it.contains("modules-"));
    let stack = backtrace(Path::new(built.context("cargo named no test")?), "js/system.js:3")?;
    ensure!(stack.contains("variable_generic (") && stack.contains(" modules::"), "gdb printed:\n{stack}");

    porf("native --cO=O0 --target=aarch64-linux", &tour, "arm")?;
    take_tour(command("qemu-aarch64", "arm").current_dir(&folder))?;

    porf("native --cO=O0 --target=x86_64-windows", &tour, "windows")?;
    let wine = |program, words| {
        let mut wine = command(program, words);
        wine.current_dir(&folder).env("WINEPREFIX", folder.join("wine")).env("WINEDEBUG", "-all");
        wine
    };
    let result = take_tour(wine("wine", "windows.exe").env("LC_ALL", "C.UTF-8"));
    wine("wineserver", "--wait").run().and(result)?;

    porf("native --cO=O0 --target=aarch64-macos", &tour, "macos")
}

/// What gdb shows when a program reaches a line.
fn backtrace(program: &Path, line: &str) -> Result<String> {
    let mut gdb = command("gdb", "-nx -batch");
    gdb.args(["-ex", &format!("break {line}"), "-ex", "run", "-ex", "backtrace"]).arg(program);
    gdb.current_dir(workshop("systems")?).read()
}

fn take_tour(program: &mut Command) -> Result<()> {
    let output = program.args(["a b", "é中"]).env("GREETING", "hé").stderr(Stdio::inherit()).output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let expected = fs::read_to_string(root().join("tests/systems/tour.out"))?;
    ensure!(
        printed == expected && output.status.code() == Some(3),
        "{program:?}: {}, after:\n{printed}",
        output.status
    );
    Ok(())
}

/// What `build.rs` and `porf_js!` build.
pub fn check_crates() -> Result<()> {
    debian("qemu-aarch64", "qemu-user")?;
    debian("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")?;
    let packages = [ARM, MACOS, WINDOWS].map(|target| format!("rust-std-{target}={CONDA_RUST}"));
    let rust = format!("rust={CONDA_RUST}");
    let folders: [PathBuf; 2] = [conda("cross-rust", &[&rust, &packages[0], &packages[1], &packages[2]])?, zig()?];
    let cargo = |words: &str, triple: &str| {
        let mut cargo = command(folders[0].join("cargo"), words);
        cargo.args(["--locked", "--package=porf-embedding-tests", "--target", triple]);
        cargo.env("PATH", path_with(folders.clone())?).env("CARGO_TARGET_DIR", workshop("cross")?);
        anyhow::Ok(cargo)
    };

    // `ui` runs this machine's rustc. `memory` starts copies of itself, and would measure qemu.
    let tests = fs::read_dir(root().join("tests/embedding/tests"))?.flatten().map(|entry| entry.path());
    let tests = tests.filter_map(|path| Some(format!("--test={}", path.file_stem()?.to_str()?)));
    let mut arm = cargo("test --lib --no-fail-fast", ARM)?;
    arm.args(tests.filter(|test| test != "--test=ui" && test != "--test=memory"));
    // qemu keeps a record of each page that is reserved, which for a thousand instances is tens of gigabytes.
    arm.args(["--", "--quiet", "--skip=instances_share_nothing"]);
    arm.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    arm.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu").run()?;

    // The tests' own C needs zig's name for the target. zig has MinGW's headers, and not Microsoft's.
    for (triple, name, archiver) in [(MACOS, "aarch64-macos", "zig ar"), (WINDOWS, "x86_64-windows-gnu", "zig lib")] {
        // A library needs no linker, but has all of its C compiled.
        for words in ["build --lib", "check --tests"] {
            let mut cargo = cargo(words, triple)?;
            cargo.env("TARGET_CC", "zig cc").env("TARGET_AR", archiver);
            cargo.env("TARGET_CFLAGS", format!("--target={name}")).run()?;
        }
    }
    Ok(())
}
