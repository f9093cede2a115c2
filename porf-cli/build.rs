//! Gives `porf` the runtime to embed, as a static library and as sources, since
//! `cargo install` keeps only the executable.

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
    fs::write(out_dir.join("sources.rs"), list_sources(&out_dir)?)?;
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
    let library = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("runtime/lib.rs");
    fs::create_dir_all(folder)?;
    fs::write(folder.join("Cargo.toml"), manifest(&library, SOURCES))?;
    if let Some(lock) = lock_file() {
        fs::write(folder.join("Cargo.lock"), fs::read(lock)?)?;
    }
    Ok(())
}

/// Packaged crates name each other by version alone, and inherit nothing from a workspace.
fn is_packaged() -> bool {
    Path::new(SOURCES[0].1).join("Cargo.toml.orig").exists()
}

/// A package has a lock file of its own, and a checkout has the workspace's.
fn lock_file() -> Option<PathBuf> {
    ["Cargo.lock", "../Cargo.lock"].into_iter().find_map(|path| fs::canonicalize(path).ok())
}

fn manifest(library: &Path, [(_, host), others @ ..]: [(&str, &str); 4]) -> String {
    let quoted = |path: &str| format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\""));
    let mut manifest = include_str!("runtime/manifest.toml").to_owned();
    manifest += &format!("[lib]\ncrate-type = ['staticlib']\npath = {}\n", quoted(&library.to_string_lossy()));
    manifest += &format!("[dependencies]\nporf-host = {{ path = {}, features = ['standalone'] }}\n", quoted(host));
    if is_packaged() {
        manifest += "[patch.crates-io]\n";
        manifest.extend(others.map(|(name, path)| format!("{name}.path = {}\n", quoted(path))));
    }
    manifest
}

/// The same package with copies of porf's crates inside it, as a `RuntimeSources`. `porf` builds it for wasm32.
fn list_sources(out_dir: &Path) -> Result<String> {
    let mut root = manifest(Path::new("lib.rs"), SOURCES.map(|(name, _)| (name, name)));
    if !is_packaged() {
        let workspace = fs::read_to_string("../Cargo.toml")?.replace("\n[", "\n\0[");
        root.extend(workspace.split('\0').filter(|table| table.starts_with("[workspace.")));
    }
    fs::write(out_dir.join("manifest.toml"), root)?;
    let mut files = vec![("Cargo.toml".into(), out_dir.join("manifest.toml"))];
    files.push(("lib.rs".into(), fs::canonicalize("runtime/lib.rs")?));
    files.extend(lock_file().map(|path| ("Cargo.lock".into(), path)));
    for (name, folder) in SOURCES {
        for part in ["Cargo.toml", "build.rs", "src"] {
            add_files(format!("{name}/{part}"), Path::new(folder).join(part), &mut files)?;
        }
    }
    files.sort();
    let (mut list, mut hasher) = (String::new(), DefaultHasher::new());
    for (name, path) in files {
        hasher.write(&fs::read(&path)?);
        list += &format!("({name:?}, include_bytes!({path:?})),\n");
    }
    let is_release = env::var("PROFILE")? == "release";
    Ok(format!("RuntimeSources {{ files: &[{list}], name: \"{:016x}\", is_release: {is_release} }}", hasher.finish()))
}

fn add_files(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> Result<()> {
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            add_files(format!("{name}/{}", entry.file_name().display()), entry.path(), files)?;
        }
    } else if path.exists() {
        files.push((name, path));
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
    // One crate then calls another directly. The C compiler's link decides what the program itself protects.
    let direct_calls = "-Crelro-level=partial".to_owned();
    let users = env::var("CARGO_ENCODED_RUSTFLAGS").into_iter().filter(|flags| !flags.is_empty());
    [direct_calls].into_iter().chain(users).chain(remaps).collect()
}
