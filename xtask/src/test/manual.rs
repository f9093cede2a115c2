//! Follows the README and the manual as a newcomer does: with porf from git, and every command as it is printed.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::outside::copy_folder;
use crate::shell::{Run, cargo, command, root, workshop};
use crate::tools::{debian, path_with, pypi, wasm_rustc, zig};

const WASMTIME_VERSION: &str = "51.0.0";

/// The text of each block of a page that is in this language.
fn blocks(page: &Path, language: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(root().join(page))?;
    let blocks = text.split("```").skip(1).step_by(2);
    Ok(blocks.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into())).collect())
}

/// It uses the last commit, and not the files as they are.
pub fn check() -> Result<()> {
    let folder = env::temp_dir().join(format!("porf-manual-{}", std::process::id()));
    copy_folder(&root().join("tests/manual/desk"), &folder)?;
    let result = a_new_crate_runs(&folder.join("newcomer")).and_then(|()| the_commands_run(&folder));
    fs::remove_dir_all(folder)?;
    result
}

fn a_new_crate_runs(folder: &Path) -> Result<()> {
    copy_folder(&root().join("tests/outside/js"), &folder.join("js"))?;
    fs::create_dir_all(folder.join("src/bin"))?;
    let git = format!("git = 'file://{}'", root().display());
    let manifest = blocks(Path::new("docs/building.md"), "toml")?.concat();
    let manifest = manifest.replace("path = \"../porf/porf\"", &git).replace("path = \"../porf/porf-build\"", &git);
    fs::write(folder.join("Cargo.toml"), format!("[package]\nname = 'newcomer'\nedition = '2024'\n{manifest}"))?;
    let examples = blocks(Path::new("README.md"), "rust")?;
    ensure!(examples.len() == 3, "the README has a new example");
    for (path, text) in ["src/bin/mean.rs", "build.rs", "src/main.rs"].iter().zip(examples) {
        fs::write(folder.join(path), text)?;
    }
    for (program, expected) in [("mean", "4\n"), ("newcomer", "832040\n")] {
        let mut run = cargo("run --bin");
        let printed = run.arg(program).current_dir(folder).env("CARGO_TARGET_DIR", workshop("manual")?).read()?;
        ensure!(printed == expected, "`{program}` printed {printed}");
    }
    Ok(())
}

fn the_commands_run(folder: &Path) -> Result<()> {
    debian("gdb", "gdb")?;
    let mut install = cargo("install porf-cli --git");
    install.arg(format!("file://{}", root().display())).arg("--root").arg(folder).current_dir(folder);
    install.env("CARGO_TARGET_DIR", workshop("manual")?).env_remove("PORF_RUNTIME_BUILD_DIR").run()?;
    fs::copy(root().join("porf-cli/tests/run-wasi.mjs"), folder.join("run-wasi.mjs"))?;
    let (path, rustc) = (path_with([folder.join("bin"), zig()?, folder.into()])?, wasm_rustc()?);
    let wasmtime = pypi("wasmtime", WASMTIME_VERSION)?;
    let shell = |line: &str| {
        eprintln!("$ {line}");
        let mut shell = command("sh", "-c");
        shell.arg(line).current_dir(folder).env("PATH", &path).env("PORF_WASM_RUSTC", &rustc);
        shell.env("PORF_CACHE_DIR", workshop("manual")?).env("PYTHONPATH", &wasmtime).read()
    };
    shell("porf wasm hello.js codec.wasm")?;

    let mut pages = fs::read_dir(root().join("docs"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    pages.retain(|page| page.extension().is_some_and(|it| it == "md"));
    pages.sort();
    for page in [root().join("README.md")].iter().chain(&pages) {
        let typed = blocks(page, "console")?.concat();
        let script = blocks(page, "sh")?.concat();
        let lines = script.lines().chain(typed.lines().filter_map(|line| line.strip_prefix("$ ")));
        // Those of cargo and npm are the other steps.
        for line in lines.filter(|line| !line.starts_with("cargo ") && !line.starts_with("npm ")) {
            let printed = shell(line).with_context(|| format!("in {}", page.display()))?;
            let greets = ["porf run hello", "wasmtime ", "node "].iter().any(|start| line.starts_with(start));
            ensure!(!greets || printed == "Hello, World!\n", "`{line}` printed {printed}");
            ensure!(!line.starts_with("gdb ") || printed.contains("main.js:9"), "`{line}` printed {printed}");
            ensure!(!line.starts_with("porf explain") || typed.contains(&printed), "`{line}` printed {printed}");
        }
    }
    Ok(())
}
