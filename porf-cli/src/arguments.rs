//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::prelude::*;
use porf_build::steps::{InlineWasm, Lines, Options, Standalone};

const COMMANDS: &str = "`run`, `native`, `c`, `wasm`, `train`, `profile` or `explain`";

pub enum Command {
    Help,
    Version,
    Compile(Box<Job>),
}

pub struct Job {
    pub input: PathBuf,
    pub product: Product,
    pub options: Options,
    pub settings: Settings,
}

/// What the steps after the compiler are told.
#[derive(Debug)]
pub struct Settings {
    pub profile: Option<PathBuf>,
    pub compiler: Option<String>,
    /// From 0 to 3.
    pub level: u32,
    pub target: Option<String>,
    pub memcpy: bool,
    pub debug: bool,
    pub stack_size: u32,
    pub collect_always: bool,
    pub trust_hints: bool,
    pub guard_pages: bool,
}

/// One without a path goes to the standard output.
pub enum Product {
    /// With the program's arguments.
    Run(Vec<OsString>),
    /// With the program's arguments, and where to write the stacks.
    Profile(Vec<OsString>, Option<PathBuf>),
    /// With the program's arguments, and where to write the profile.
    Training(Vec<OsString>, PathBuf),
    Explanation,
    Executable(PathBuf),
    C(Option<PathBuf>),
    Wasm(PathBuf),
    Stage(Stage, Option<PathBuf>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Ir,
    Wasm,
    Wat,
    C,
}

pub fn parse() -> Result<Command, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let (mut words, mut options, mut stage) = (Vec::new(), Options::default(), None);
    let (mut packages, mut is_secure, mut stacks, mut level) = (Vec::new(), false, None, None);
    let mut settings = Settings {
        profile: None,
        compiler: None,
        level: 3,
        target: None,
        memcpy: false,
        debug: false,
        stack_size: Standalone::DEFAULT_STACK_SIZE,
        collect_always: false,
        trust_hints: false,
        guard_pages: false,
    };
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(Command::Help),
            Short('V') | Long("version") => return Ok(Command::Version),
            Long("define") => options.defines.push(parser.value()?.parse_with(parse_define)?),
            Long("allow-inline-wasm") => packages.push(parser.value()?.string()?),
            Long("profile") => settings.profile = Some(parser.value()?.into()),
            Long("secure") => is_secure = true,
            Long("compiler") => settings.compiler = Some(parser.value()?.string()?),
            Long("cO") => level = Some(parser.value()?.parse_with(parse_level)?),
            Short('c') => level = Some(parser.value()?.parse_with(|it| parse_level(it.trim_start_matches("O=")))?),
            Long("target") => settings.target = Some(parser.value()?.string()?),
            Long("2cMemcpy") => settings.memcpy = true,
            Short('g') => settings.debug = true,
            Long("stack-size") => settings.stack_size = parser.value()?.parse_with(parse_stack_size)?,
            Long("trust-hints") => settings.trust_hints = true,
            Long("guard-pages") => settings.guard_pages = true,
            Long("stacks") => stacks = Some(parser.value()?.into()),
            Long("emit") => stage = Some(parser.value()?.parse_with(parse_stage)?),
            Long("no-optimise") => options.optimise = false,
            Long("skip-pass") => options.skip_passes.push(parser.value()?.string()?),
            Long("verify") => options.verify = true,
            Long("collect-always") => settings.collect_always = true,
            Value(word) => words.push(word),
            _ => return Err(argument.unexpected()),
        }
    }
    options.inline_wasm = if is_secure { InlineWasm::Forbidden } else { InlineWasm::Allowed { packages } };
    options.print_ir = stage == Some(Stage::Ir);

    let mut words = words.into_iter();
    let command = words.next().ok_or(format!("expected {COMMANDS}"))?.string()?;
    let input = words.next();
    let mut output = || words.next().map(PathBuf::from);
    let product = match (command.as_str(), stage) {
        ("run" | "native", Some(stage)) => Ok(Product::Stage(stage, output())),
        ("run", None) => Ok(Product::Run(words.by_ref().collect())),
        ("native", None) => output().map(Product::Executable).ok_or("expected OUT, the executable to write"),
        ("c", None) => Ok(Product::C(output())),
        ("wasm", None) => output().map(Product::Wasm).ok_or("expected OUT, the module to write"),
        ("profile", None) if cfg!(all(target_os = "linux", target_env = "gnu")) => {
            Ok(Product::Profile(words.by_ref().collect(), stacks.take()))
        }
        ("profile", None) => Err("`profile` works only on Linux with glibc; use `native -g` and the system's profiler"),
        ("train", None) => output()
            .map(|output| Product::Training(words.by_ref().collect(), output))
            .ok_or("expected OUT, the profile to write"),
        ("explain", None) => Ok(Product::Explanation),
        ("c" | "wasm" | "train" | "profile" | "explain", Some(_)) => Err("`--emit` goes with `run` or `native`"),
        _ => return Err(format!("there is no command `{command}`; expected {COMMANDS}").into()),
    };
    let (input, product) = (input.ok_or("expected the FILE to compile")?.into(), product?);
    if settings.target.is_some() && !matches!(product, Product::Executable(_)) {
        return Err("`--target` goes with `native`; the output of `c` and `wasm` suits every target".into());
    }
    options.train = matches!(product, Product::Training(..));
    let is_profile = matches!(product, Product::Profile(..));
    if stacks.is_some() {
        return Err("`--stacks` goes with `profile`".into());
    } else if options.train && (settings.profile.is_some() || settings.compiler.as_deref() == Some("zig")) {
        return Err("`train` takes neither `--profile` nor `--compiler zig`".into());
    } else if is_profile && matches!(settings.compiler.as_deref(), Some("zig" | "tcc")) {
        return Err("`profile` needs gcc or clang".into());
    }
    options.explain = matches!(product, Product::Explanation);
    options.lines = if is_profile {
        Lines::Sites
    } else if settings.debug {
        Lines::Files
    } else {
        Lines::None
    };
    // A breakpoint is sure to be reached only in code that is not optimised.
    let is_for_debugger = options.lines == Lines::Files && level.is_none();
    options.optimise &= !is_for_debugger;
    settings.level = level.unwrap_or(if is_for_debugger { 0 } else { 3 });
    settings.debug |= is_profile;
    match words.next() {
        Some(extra) => Err(lexopt::Error::UnexpectedArgument(extra)),
        None => Ok(Command::Compile(Box::new(Job { input, product, options, settings }))),
    }
}

fn parse_define(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

/// `Ofast` is `O3`, since the rest of what it turns on would change results.
fn parse_level(text: &str) -> Result<u32, &'static str> {
    let level = ["O0", "O1", "O2", "O3", "Ofast"].iter().position(|name| *name == text);
    level.map(|level| level.min(3) as u32).ok_or("expected `Ofast`, `O3`, `O2`, `O1` or `O0`")
}

fn parse_stack_size(text: &str) -> Result<u32, &'static str> {
    let kilobytes = text.parse::<u32>().ok().filter(|size| (64..=32 << 10).contains(size));
    kilobytes.map(|size| size << 10).ok_or("expected a number of kilobytes from 64 to 32768")
}

fn parse_stage(text: &str) -> Result<Stage, &'static str> {
    match text {
        "ir" => Ok(Stage::Ir),
        "wasm" => Ok(Stage::Wasm),
        "wat" => Ok(Stage::Wat),
        "c" => Ok(Stage::C),
        _ => Err("expected `ir`, `wasm`, `wat` or `c`"),
    }
}
