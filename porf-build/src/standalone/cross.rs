//! Compiles self-contained C into an executable, for this machine or another.

use std::path::PathBuf;
use std::process::Command;

use porf_compiler::Diagnostic;

use crate::cache::{self, Cache, fingerprint};
use crate::error::{Error, Result};
use crate::toolchain::run;

#[derive(Hash)]
pub struct CrossCompiler {
    program: String,
    arguments: Vec<String>,
    /// What the compiler says of itself, so that an upgrade misses the cache.
    version: Vec<u8>,
}

impl CrossCompiler {
    /// zig and clang are told the target. Any other compiler must be one for it, such as `aarch64-linux-gnu-gcc`.
    pub fn new(program: &str, target: Option<&str>, level: u32, debug: bool) -> Result<Self> {
        let mut arguments = match (program, target) {
            ("zig", None) => vec!["cc".into()],
            ("zig", Some(target)) => vec!["cc".into(), "-target".into(), target.into()],
            ("clang", Some(target)) => vec![format!("--target={target}")],
            ("gcc" | "cc" | "tcc", Some(_)) => {
                return Err(Error::new(format!("`{program}` builds only for this machine; use `--compiler=zig`")));
            }
            _ => Vec::new(),
        };
        let version = Command::new(program).args(&arguments).arg("--version").output().map_err(|cause| {
            Diagnostic::without_location(format!("cannot run the C compiler `{program}`: {cause}"))
                .with_help("zig builds for every target; it is at https://ziglang.org/download/")
        })?;
        arguments.extend([
            format!("-O{level}"),
            "-fno-sanitize=undefined".into(),
            if debug { "-g" } else { "-s" }.into(),
        ]);
        Ok(Self { program: program.into(), arguments, version: version.stdout })
    }

    /// Gives the path of the executable in `cache`.
    pub fn build(&self, source: &str, cache: &Cache) -> Result<PathBuf> {
        // Windows runs only a file with this ending, and no other system minds it.
        cache.get_or_make(&(fingerprint((self, source)) + ".exe"), |scratch| {
            cache.prune();
            let (source, output) = (cache::write(scratch.join("program.c"), source)?, scratch.join("program.exe"));
            let mut command = Command::new(&self.program);
            command.args(&self.arguments).arg(source).arg("-o").arg(&output);
            run(command, "compile the generated C").map(|()| output)
        })
    }
}
