//! Builds the runtime for wasm32, once, and links it down to what a program uses.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use porf_compiler::Diagnostic;

use super::merge::Placement;
use crate::cache::{self, Cache, fingerprint};
use crate::error::{Error, Result};
use crate::toolchain::run;

const TARGET: &str = "wasm32-unknown-unknown";

/// A cargo package that makes a static library of `porf-host`, with its `standalone` feature.
pub struct RuntimeSources {
    /// Each file's path in the package, and its contents.
    pub files: &'static [(&'static str, &'static [u8])],
    /// A word that changes whenever the files do.
    pub name: &'static str,
    pub is_release: bool,
}

pub struct WasmRuntime<'a> {
    cache: &'a Cache,
    archive: PathBuf,
    linker: PathBuf,
}

fn ask(rustc: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(rustc).args(arguments).output().map_err(|cause| {
        Diagnostic::without_location(format!("cannot run `{}`: {cause}", rustc.display()))
            .with_help(format!("standalone Wasm and C need Rust: install rustup, and run `rustup target add {TARGET}`"))
    })?;
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
}

impl<'a> WasmRuntime<'a> {
    pub fn new(sources: &RuntimeSources, rustc: &Path, cache: &'a Cache) -> Result<Self> {
        if !Path::new(&ask(rustc, &["--print", "target-libdir", "--target", TARGET])?).exists() {
            let missing = Diagnostic::without_location(format!("standalone Wasm and C need Rust's target `{TARGET}`"));
            return Err(missing.with_help(format!("run `rustup target add {TARGET}`")).into());
        }
        let linker = Path::new(&ask(rustc, &["--print", "target-libdir"])?).with_file_name("bin").join("rust-lld");
        let name = format!("runtime-{}.a", fingerprint((sources.name, ask(rustc, &["--version"])?)));
        let archive = cache.get_or_make(&name, |scratch| build(sources, rustc, scratch))?;
        Ok(Self { cache, archive, linker })
    }

    pub(super) fn link(&self, symbols: &[String], placement: &Placement) -> Result<Vec<u8>> {
        let name = fingerprint((self.archive.file_name(), symbols, placement)) + ".wasm";
        let path = self.cache.get_or_make(&name, |scratch| {
            // Windows has no room for them on a command line.
            let exports: String = symbols.iter().map(|symbol| format!("--export={symbol}\n")).collect();
            cache::write(scratch.join("exports"), exports)?;
            let mut link = Command::new(&self.linker);
            link.args(["-flavor", "wasm", "--no-entry", "--gc-sections", "--strip-debug", "--compress-relocations"]);
            link.arg(format!("--global-base={}", placement.first_address));
            link.arg(format!("--table-base={}", placement.first_slot));
            // The linked module has a stack of its own.
            link.args(["-z", "stack-size=16", "@exports", "-o", "runtime.wasm"]).current_dir(scratch);
            link.arg(std::path::absolute(&self.archive).map_err(Error::io("find", &self.archive))?);
            run(link, "link the runtime").map(|()| scratch.join("runtime.wasm"))
        })?;
        self.cache.prune();
        fs::read(&path).map_err(Error::io("read", &path))
    }
}

fn build(sources: &RuntimeSources, rustc: &Path, folder: &Path) -> Result<PathBuf> {
    for (name, contents) in sources.files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(Error::io("create", parent))?;
        cache::write(path, contents)?;
    }
    let folder = std::path::absolute(folder).map_err(Error::io("find", folder))?;
    let cargo_home =
        std::env::var_os("CARGO_HOME").map(PathBuf::from).or(std::env::home_dir().map(|it| it.join(".cargo")));
    let remaps = cargo_home.iter().map(|path| (path, "cargo")).chain([(&folder, "porf")]);
    let flags: Vec<_> = remaps.map(|(path, name)| format!("--remap-path-prefix={}={name}", path.display())).collect();
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--quiet", "--target", TARGET, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    cargo.args(sources.is_release.then_some("--release")).env("RUSTC", rustc).env("CARGO_INCREMENTAL", "0");
    cargo.env("CARGO_TARGET_DIR", folder.join("target")).env("CARGO_BUILD_BUILD_DIR", folder.join("target"));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    run(cargo, "build the runtime for wasm32")?;
    let profile = if sources.is_release { "release" } else { "debug" };
    Ok(folder.join("target").join(TARGET).join(profile).join("libporf_standalone.a"))
}
