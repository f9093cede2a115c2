//! The command line.

use std::path::PathBuf;

use lexopt::prelude::*;
use porf_build::steps::{InlineWasm, Options};

pub enum Command {
    Help,
    Version,
    Compile(Job),
}

pub struct Job {
    pub input: PathBuf,
    pub product: Product,
    pub options: Options,
    pub collect_always: bool,
}

pub enum Product {
    Run,
    Executable(PathBuf),
    /// Without a path it goes to the standard output.
    Stage(Stage, Option<PathBuf>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Ir,
    Wasm,
    C,
}

pub fn parse() -> Result<Command, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let (mut words, mut options, mut stage, mut collect_always) = (Vec::new(), Options::default(), None, false);
    let (mut packages, mut is_secure) = (Vec::new(), false);
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(Command::Help),
            Short('V') | Long("version") => return Ok(Command::Version),
            Long("emit") => stage = Some(parser.value()?.parse_with(parse_stage)?),
            Long("define") => options.defines.push(parser.value()?.parse_with(parse_define)?),
            Long("allow-inline-wasm") => packages.push(parser.value()?.string()?),
            Long("secure") => is_secure = true,
            Long("no-optimise") => options.optimise = false,
            Long("skip-pass") => options.skip_passes.push(parser.value()?.string()?),
            Long("verify") => options.verify = true,
            Long("collect-always") => collect_always = true,
            Value(word) => words.push(word),
            _ => return Err(argument.unexpected()),
        }
    }
    options.inline_wasm = if is_secure { InlineWasm::Forbidden } else { InlineWasm::Allowed { packages } };
    options.print_ir = stage == Some(Stage::Ir);

    let mut words = words.into_iter();
    let command = words.next().ok_or("expected `run` or `native`")?.string()?;
    let is_native = match command.as_str() {
        "run" => false,
        "native" => true,
        _ => return Err(format!("there is no command `{command}`; expected `run` or `native`").into()),
    };
    let input = words.next().ok_or("expected the FILE to compile")?.into();
    let product = match stage {
        Some(stage) => Product::Stage(stage, words.next().map(PathBuf::from)),
        None if is_native => Product::Executable(words.next().ok_or("expected OUT, the executable to write")?.into()),
        None => Product::Run,
    };
    match words.next() {
        Some(extra) => Err(lexopt::Error::UnexpectedArgument(extra)),
        None => Ok(Command::Compile(Job { input, product, options, collect_always })),
    }
}

fn parse_define(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

fn parse_stage(text: &str) -> Result<Stage, &'static str> {
    match text {
        "ir" => Ok(Stage::Ir),
        "wasm" => Ok(Stage::Wasm),
        "c" => Ok(Stage::C),
        _ => Err("expected `ir`, `wasm` or `c`"),
    }
}
