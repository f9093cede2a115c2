//! Builds the runtime as a static library for `porf` to embed, since `cargo install` keeps only the executable.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use porf_host::SOURCES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Names a folder to build in, which unlike `OUT_DIR` stays the same for clippy and for any set of features.
const FOLDER_VARIABLE: &str = "PORF_RUNTIME_BUILD_DIR";

fn main() -> Result<()> {
    // A change to the runtime rebuilds this script, which then runs again.
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-changed={}/src", SOURCES[0].1);
    println!("cargo::rerun-if-env-changed={FOLDER_VARIABLE}");

    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let folder = env::var_os(FOLDER_VARIABLE).map_or(out_dir.join("build"), PathBuf::from).join(env::var("PROFILE")?);
    write_package(&folder)?;
    let archive = build(&folder)?;
    let bytes = fs::read(&archive)?;
    fs::write(out_dir.join("runtime"), &bytes)?;

    let mut hasher = DefaultHasher::new();
    hasher.write(&bytes);
    let extension = archive.extension().unwrap_or_default().display();
    println!("cargo::rustc-env=RUNTIME_NAME=runtime-{:016x}.{extension}", hasher.finish());
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    Ok(())
}

fn write_package(folder: &Path) -> Result<()> {
    let here = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let quoted = |path: &Path| format!("\"{}\"", path.display().to_string().replace('\\', "\\\\").replace('"', "\\\""));
    let [(_, host), others @ ..] = SOURCES.map(|(name, path)| (name, Path::new(path)));

    let mut manifest = include_str!("runtime/manifest.toml").to_owned();
    manifest += &format!("[lib]\ncrate-type = ['staticlib']\npath = {}\n", quoted(&here.join("runtime/lib.rs")));
    manifest += &format!("[dependencies]\nporf-host = {{ path = {}, features = ['standalone'] }}\n", quoted(host));
    // Packaged crates name each other by version alone.
    if host.join("Cargo.toml.orig").exists() {
        manifest += "[patch.crates-io]\n";
        manifest.extend(others.map(|(name, path)| format!("{name}.path = {}\n", quoted(path))));
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;

    // A package has a lock file of its own, and a checkout has the workspace's.
    if let Some(lock) = ["Cargo.lock", "../Cargo.lock"].into_iter().find_map(|path| fs::read(path).ok()) {
        fs::write(folder.join("Cargo.lock"), lock)?;
    }
    Ok(())
}

fn build(folder: &Path) -> Result<PathBuf> {
    let (target, profile) = (env::var("TARGET")?, env::var("PROFILE")?);
    let target_dir = folder.join("target");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["build", "--target", &target, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    cargo.args((profile == "release").then_some("--release"));
    // The outer cargo has locked its own folders.
    cargo.env("CARGO_TARGET_DIR", &target_dir).env("CARGO_BUILD_BUILD_DIR", &target_dir);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags(folder).join("\x1f")).env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the runtime did not build".into());
    }
    let file = if target.ends_with("-msvc") { "porf_standalone.lib" } else { "libporf_standalone.a" };
    Ok(target_dir.join(target).join(profile).join(file))
}

/// The user's flags, and those that keep this machine's paths out of the programs that `porf` makes.
fn rust_flags(folder: &Path) -> Vec<String> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = cargo_home.map(|path| ("cargo", path)).into_iter().chain([("build", folder.into())]);
    let folders = folders.chain(SOURCES.map(|(name, path)| (name, path.into())));
    let remaps = folders.map(|(name, path)| format!("--remap-path-prefix={}={name}", path.display()));
    env::var("CARGO_ENCODED_RUSTFLAGS").into_iter().filter(|flags| !flags.is_empty()).chain(remaps).collect()
}
