//! The `porf` command.

mod arguments;
mod machine;

use std::io::{self, Write};
use std::path::Path;
use std::process::{self, ExitCode};
use std::{env, fs};

use arguments::{Command, Job, Product, Stage};
use porf_build::steps::{Executable, Files, Program, Scratch};

/// An error displays as a whole message, with its `error:`.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let result = match arguments::parse() {
        Ok(Command::Help) => print(include_bytes!("help.txt")),
        Ok(Command::Version) => print(concat!("porf ", env!("CARGO_PKG_VERSION"), "\n").as_bytes()),
        Ok(Command::Compile(job)) => compile(job),
        Err(error) => {
            eprintln!("error: {error}\nRun `porf --help` for the usage.");
            return ExitCode::from(2);
        }
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compile(job: Job) -> Result<()> {
    let mut files = Files::new();
    let program = Program::compile(&[files.entry(&job.input)?], &mut files, &job.options)?;
    program.compiled.warnings.iter().for_each(|warning| eprintln!("{warning}\n"));
    let executable = Executable { program: &program, collect_always: job.collect_always };

    match job.product {
        Product::Run => run(&machine::link(&executable)?),
        Product::Executable(mut output) => {
            if cfg!(windows) && output.extension().is_none() {
                output.set_extension(env::consts::EXE_EXTENSION);
            }
            let linked = machine::link(&executable)?;
            replace(&output, &files, |new| fs::copy(linked, new).map(drop))
        }
        Product::Stage(stage, output) => {
            let bytes = match stage {
                Stage::Ir => program.compiled.ir.into_bytes(),
                Stage::Wasm => program.compiled.wasm,
                Stage::C => {
                    let units = executable.units()?.into_iter();
                    units.map(|unit| format!("/* {}.c */\n{}\n", unit.name, unit.source)).collect::<String>().into()
                }
            };
            match output {
                Some(output) => replace(&output, &files, |new| fs::write(new, bytes)),
                None => print(&bytes),
            }
        }
    }
}

/// Does not return if the program starts.
fn run(program: &Path) -> Result<()> {
    let mut command = process::Command::new(program);
    #[cfg(unix)]
    let cause = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let Err(cause) =
        command.status().map(|status| -> std::convert::Infallible { process::exit(status.code().unwrap_or(1)) });
    Err(format!("error: cannot run `{}`: {cause}", program.display()).into())
}

/// Makes `output` in one step, so that a failure leaves the old file as it was.
fn replace(output: &Path, sources: &Files, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| format!("error: cannot write `{}`: {cause}", output.display());
    let real = output.canonicalize().unwrap_or_else(|_| output.into());
    if sources.paths().any(|source| source == real) {
        return Err(failed(&"it is one of the program's source files").into());
    }
    // A device such as `/dev/null` must stay one.
    if output.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(write(output).map_err(|cause| failed(&cause))?);
    }
    let scratch = Scratch::inside(real.parent().unwrap_or(&real))?;
    let new = scratch.path().join("output");
    Ok(write(&new).and_then(|()| fs::rename(new, real)).map_err(|cause| failed(&cause))?)
}

fn print(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("error: cannot write to the standard output: {cause}").into())
        }
        _ => Ok(()),
    }
}
