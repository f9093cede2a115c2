//! Runs programs, and knows where things are.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where the tasks keep what they install and build.
pub fn workshop(name: &str) -> Result<PathBuf> {
    let folder = target().join("xtask").join(name);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(env::consts::EXE_EXTENSION)
}

/// A command that runs in the workspace's root. `words` is split at spaces.
pub fn command(program: impl AsRef<OsStr>, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace()).current_dir(root());
    // `cargo xtask` sets these. Build scripts that watch them would run again after every plain `cargo`.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

pub fn cargo(words: &str) -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()), words)
}

pub fn npm(words: &str) -> Command {
    command(if cfg!(windows) { "npm.cmd" } else { "npm" }, words)
}

/// Installs what a folder's lock file lists.
pub fn npm_ci(folder: &Path) -> Result<()> {
    npm("ci --ignore-scripts --no-audit --no-fund --loglevel=error").current_dir(folder).run()
}

/// Installs packages from conda-forge, once, and gives the folder of their programs.
pub fn conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = workshop("conda")?.join(name);
    if !prefix.join("bin").exists() {
        command("micromamba", "create --yes --quiet --channel conda-forge --prefix")
            .arg(&prefix)
            .args(packages)
            .run()?;
    }
    Ok(prefix.join("bin"))
}

pub trait Run {
    /// Runs to a successful end, and gives what was captured of the standard output.
    fn finish(&mut self, stdout: Stdio) -> Result<String>;

    fn run(&mut self) -> Result<()> {
        self.finish(Stdio::inherit()).map(drop)
    }

    fn read(&mut self) -> Result<String> {
        self.finish(Stdio::piped())
    }
}

impl Run for Command {
    fn finish(&mut self, stdout: Stdio) -> Result<String> {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let line = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
        let output = self.stdout(stdout).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start `{line}`"))?;
        ensure!(output.status.success(), "`{line}` failed: {}", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }
}
