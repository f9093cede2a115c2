//! Runs the C compiler that `cc` picks, once for each unit that is not in the cache.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use porf_2c::{REQUIRED_FLAGS, Unit};

use crate::cache::{self, Cache, fingerprint};
use crate::error::{Error, Result};
use crate::jobs;

const NO_FAST_MATH: &[&str] = &["-fno-fast-math", "-fno-unsafe-math-optimizations"];
/// Only a huge function makes a unit so large, and optimisers take more than linear time over it.
const MAX_OPTIMISED_COLD_BYTES: usize = 768 << 10;

/// Generated code is optimised in every profile, and its warnings are no concern of the user's.
pub fn default_cc() -> cc::Build {
    let mut cc = cc::Build::new();
    cc.opt_level(3).debug(false).warnings(false).extra_warnings(false);
    cc
}

/// A C compiler's command line for one target.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toolchain {
    program: String,
    arguments: Vec<String>,
    environment: Vec<(String, String)>,
    /// What the compiler says of itself, so that an upgrade misses the cache.
    version: String,
    is_msvc: bool,
}

impl Toolchain {
    pub fn new(cc: &cc::Build) -> Result<Self> {
        let tool = cc.try_get_compiler()?;
        let command = tool.to_command();
        let text = |word: &OsStr| {
            let not_text = || Error::new(format!("`{}` in the C compiler's command is not UTF-8", word.display()));
            word.to_str().map(String::from).ok_or_else(not_text)
        };
        let mut toolchain = Self {
            program: text(command.get_program())?,
            arguments: command.get_args().map(text).collect::<Result<_>>()?,
            environment: tool.get_envs().map(|(name, value)| Ok((text(name)?, text(value)?))).collect::<Result<_>>()?,
            version: String::new(),
            is_msvc: tool.is_like_msvc(),
        };
        // `cc` takes tcc for MSVC, because both answer to `-?`. It needs no flags.
        if toolchain.is_named("tcc") {
            (toolchain.is_msvc, toolchain.arguments) = (false, Vec::new());
        }
        if toolchain.is_named("zig") {
            let flags = toolchain.arguments.iter().filter(|flag| *flag != "cc").map(|flag| for_zig(flag));
            // Unoptimised code would otherwise call a library that only zig links.
            toolchain.arguments =
                ["cc".into()].into_iter().chain(flags).chain(["-fno-sanitize=undefined".into()]).collect();
        }
        // `NO_FAST_MATH` makes clang keep floating-point exceptions in order, which JS cannot see. gcc 12 must go on doing
        // so, or else it takes a float that has been an integer for -0.
        let traps = [if tool.is_like_clang() { "-fno-trapping-math" } else { "-ftrapping-math" }];
        // These come after `CFLAGS`, because no flag may change a result.
        let exact =
            if toolchain.is_msvc { vec!["-fp:precise"] } else { [NO_FAST_MATH, &traps, REQUIRED_FLAGS].concat() };
        toolchain.arguments.extend(exact.into_iter().map(String::from));
        // No later flag keeps `-Ofast` from linking code that turns subnormal numbers off.
        toolchain.arguments.iter_mut().filter(|flag| *flag == "-Ofast").for_each(|flag| *flag = "-O3".into());

        let output = toolchain.command(None).arg("--version").output().map_err(|cause| {
            let message = format!("cannot run the C compiler `{}`: {cause}", toolchain.program);
            porf_compiler::Diagnostic::without_location(message)
                .with_help("install clang, gcc or the Visual Studio Build Tools, or set `CC` to a C compiler")
        })?;
        let banner = if toolchain.is_msvc { output.stderr } else { output.stdout };
        toolchain.version = String::from_utf8_lossy(&banner).lines().next().unwrap_or_default().into();
        Ok(toolchain)
    }

    /// Saves the command for `porf_js!`, which cargo tells nothing about the target.
    pub fn save(&self, path: &Path) -> Result<()> {
        let counts = [usize::from(self.is_msvc), self.arguments.len()].map(|count| count.to_string());
        let fields = [&self.program, &self.version].into_iter().chain(&counts).chain(&self.arguments);
        let fields = fields.chain(self.environment.iter().flat_map(|(name, value)| [name, value]));
        cache::write(path.into(), fields.cloned().collect::<Vec<_>>().join("\0")).map(drop)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(Error::io("read", path))?;
        let mut fields = text.split('\0').map(String::from);
        let mut parse = || {
            let (program, version, is_msvc) = (fields.next()?, fields.next()?, fields.next()? == "1");
            let count = fields.next()?.parse().ok()?;
            let arguments = fields.by_ref().take(count).collect();
            let environment = std::iter::from_fn(|| fields.next().zip(fields.next())).collect();
            Some(Self { program, arguments, environment, version, is_msvc })
        };
        parse().ok_or_else(|| Error::new(format!("`{}` is damaged; run `cargo clean -p porf`", path.display())))
    }

    /// Gives each unit's object file.
    pub(crate) fn objects(&self, units: &[Unit], cache: &Cache) -> Result<Vec<PathBuf>> {
        let names: Vec<_> =
            units.iter().map(|unit| fingerprint((self, &unit.name, unit.cold, &unit.source)) + ".o").collect();
        let mut missing: Vec<_> = units.iter().zip(&names).filter(|(_, name)| !cache.contains(name)).collect();
        // The slowest start first, so that the cores finish together.
        missing.sort_by_key(|(unit, _)| (unit.cold, Reverse(unit.source.len())));
        jobs::run_all(&missing, |(unit, name)| cache.get_or_make(name, |to| self.compile(unit, to)).map(drop))?;
        Ok(names.iter().map(|name| cache.folder().join(name)).collect())
    }

    /// Makes a static library in `cache` for a Rust program to link, and gives its name for `-l`. `cc` supplies the
    /// archiver.
    pub fn library(&self, units: &[Unit], cc: &cc::Build, cache: &Cache) -> Result<String> {
        if self.is_named("tcc") {
            return Err(Error::new("Rust cannot call tcc's code, which returns structs in the wrong registers"));
        }
        let objects = self.objects(units, cache)?;
        let name = format!("porf_{}", fingerprint(file_names(&objects)));
        let file = if self.is_msvc { format!("{name}.lib") } else { format!("lib{name}.a") };
        cache.get_or_make(&file, |scratch| Ok(cc.clone().out_dir(scratch).try_create_archive(&name, &objects)?))?;
        cache.prune();
        Ok(name)
    }

    /// Links a program that keeps only what it can reach. It is stripped unless `CFLAGS` has `-g`.
    pub(crate) fn link(&self, inputs: &[PathBuf], output: &Path) -> Result<()> {
        let strips = !self.arguments.iter().any(|flag| flag == "-g");
        if strips && cfg!(target_os = "linux") {
            let script = cache::write(output.with_extension("ld"), include_str!("c/small.ld"))?;
            let mut command = self.link_command(inputs, output, strips);
            command.arg("-T").arg(script).arg("-Wl,--no-eh-frame-hdr,-z,noseparate-code");
            // gold and mold cannot read the script.
            if run(command, "link the program").is_ok() {
                return Ok(());
            }
        }
        run(self.link_command(inputs, output, strips), "link the program")
    }

    fn link_command(&self, inputs: &[PathBuf], output: &Path, strips: bool) -> Command {
        // tcc's own linker cannot read what rustc writes.
        let mut command = if self.is_named("tcc") { Command::new("cc") } else { self.command(None) };
        command.args(inputs);
        if self.is_msvc {
            command.arg(format!("-Fe{}", output.display())).args(["-link", "-OPT:REF", "-Brepro"]);
        } else if cfg!(target_vendor = "apple") {
            command.arg("-o").arg(output).arg("-Wl,-dead_strip").args(strips.then_some("-Wl,-x,-S"));
        } else {
            command.arg("-o").arg(output).args(["-Wl,--gc-sections,--as-needed", "-lm"]).args(strips.then_some("-s"));
            command.args(if cfg!(windows) { &[][..] } else { &["-Wl,-z,noexecstack", "-pthread"] });
        }
        command
    }

    fn compile(&self, unit: &Unit, scratch: &Path) -> Result<PathBuf> {
        let source = cache::write(scratch.join(format!("{}.c", unit.name)), &unit.source)?;
        let object = source.with_extension("o");
        let level = if unit.source.len() > MAX_OPTIMISED_COLD_BYTES { "-O0" } else { "-O1" };
        let mut command = self.command(unit.cold.then_some(level));
        if self.is_msvc {
            command.arg(format!("-Fo{}", object.display()));
        } else {
            // Debugging information would otherwise name a folder that differs from build to build.
            command.arg(format!("-fdebug-prefix-map={}=.", scratch.display())).arg("-o").arg(&object);
        }
        command.arg("-c").arg(source);
        run(command, "compile the generated C").map(|()| object)
    }

    /// `most` replaces a higher level of optimisation.
    fn command(&self, most: Option<&str>) -> Command {
        let is_optimised = |flag: &str| matches!(flag, "-O1" | "-O2" | "-O3");
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(|flag| most.filter(|_| is_optimised(flag)).unwrap_or(flag)));
        command.envs(self.environment.iter().cloned());
        command
    }

    fn is_named(&self, name: &str) -> bool {
        Path::new(&self.program).file_stem().is_some_and(|found| found == name)
    }
}

/// zig's names of targets have no vendor.
fn for_zig(flag: &str) -> String {
    let spellings = [("-unknown-", "-"), ("-pc-", "-"), ("-apple-", "-"), ("arm64", "aarch64"), ("macosx", "macos")];
    let spellings = spellings.iter().filter(|_| flag.starts_with("--target="));
    spellings.fold(flag.into(), |flag, (llvm, zig)| flag.replace(llvm, zig))
}

/// What identifies files in a cache, wherever that lies.
pub fn file_names(paths: &[PathBuf]) -> Vec<Option<&OsStr>> {
    paths.iter().map(|path| path.file_name()).collect()
}

pub(crate) fn run(mut command: Command, action: &str) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|cause| Error::new(format!("cannot run `{program}` to {action}: {cause}")))?;
    if output.status.success() {
        return Ok(());
    }
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said);
    Err(Error::new(format!("`{program}` could not {action} ({}):\n{}", output.status, said.trim_end())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Scratch;

    #[test]
    fn a_saved_toolchain_loads_the_same() {
        let toolchain = Toolchain {
            program: "C:\\Program Files\\cl.exe".into(),
            arguments: vec!["-DTEXT=two\nlines".into(), String::new()],
            environment: vec![("LIB".into(), "a;b".into()), ("EMPTY".into(), String::new())],
            version: "19".into(),
            is_msvc: true,
        };
        let scratch = Scratch::inside(&std::env::temp_dir()).unwrap();
        let path = scratch.path().join("toolchain");
        toolchain.save(&path).unwrap();
        assert_eq!(Toolchain::load(&path).unwrap(), toolchain);
    }
}
