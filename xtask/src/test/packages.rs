//! Runs real npm packages, through the `porf` command and through `build.rs`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, executable, npm_ci, root, target, workshop};
use crate::training::train;

/// These are built with a profile too.
const TRAINED: [&str; 2] = ["decimal", "js-yaml"];

pub fn check() -> Result<()> {
    let (folder, example) = (root().join("tests/packages"), root().join("examples/markdown"));
    for folder in [&folder, &example] {
        npm_ci(folder)?;
    }
    let paths = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let mut drivers: Vec<_> = paths.into_iter().filter(|path| path.extension().is_some_and(|it| it == "mjs")).collect();
    drivers.sort();

    // Naming the workspace and a test gives the dependencies the features that they were built with for the tests.
    let build = "build --workspace --locked --test syntax";
    let built = |name| executable(&target().join("debug"), name);
    cargo(build).args(["--bin", "porf"]).run()?;
    let cache = workshop("packages")?;
    let porf = || {
        // The C is optimised on the route through `build.rs`. To do so twice takes minutes.
        let mut porf = command(built("porf"), "--cO=O0");
        porf.env("PORF_CACHE_DIR", &cache);
        porf
    };
    for driver in &drivers {
        let program = executable(&cache, "driver");
        porf().arg("native").arg(driver).arg(&program).run()?;
        expect(&mut command(program, ""), &driver.with_extension("out"))?;
    }

    for driver in TRAINED.map(|name| folder.join(name).with_extension("mjs")) {
        let (program, profile) = (executable(&cache, "driver"), cache.join("driver.profile"));
        train(porf(), &driver, &profile)?;
        porf().arg("native").arg(&driver).arg(&program).arg("--profile").arg(profile).run()?;
        expect(&mut command(program, ""), &driver.with_extension("out"))?;
    }

    let optimised_runtime = "--config=profile.dev.package.porf-runtime.opt-level=1";
    cargo(&format!("{build} --bin drivers --bin markdown --features installed {optimised_runtime}")).run()?;
    for driver in &drivers {
        expect(command(built("drivers"), "").args(driver.file_name()), &driver.with_extension("out"))?;
    }
    expect(&mut command(built("drivers"), "letters"), &folder.join("js/letters.out"))?;
    expect(&mut command(built("markdown"), ""), &example.join("output.txt"))
}

fn expect(program: &mut Command, output: &Path) -> Result<()> {
    let found = program.read()?;
    ensure!(found == fs::read_to_string(output)?, "{program:?} did not print {}, but:\n{found}", output.display());
    Ok(())
}
