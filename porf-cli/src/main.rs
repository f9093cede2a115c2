//! The `porf` command.

mod arguments;
mod machine;
mod output;
mod translate;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{self, ExitCode};

use arguments::{Command, Job, Product, Stage};
use machine::Machine;
use output::{deliver, print, replace, with_progress};
use porf_build::steps::{Files, InlineWasm, Program, System};

/// An error displays as a whole message, with its `error:`.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let result = match arguments::parse() {
        Ok(Command::Help) => print(include_bytes!("help.txt")),
        Ok(Command::Version) => print(concat!("porf ", env!("CARGO_PKG_VERSION"), "\n").as_bytes()),
        Ok(Command::Compile(job)) => compile(*job),
        Err(error) => {
            eprintln!("error: {error}\nRun `porf --help` for the usage.");
            return ExitCode::from(2);
        }
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn compile(Job { input, product, options, settings }: Job) -> Result<()> {
    if let (Product::C(output), true) = (&product, input.extension().is_some_and(|found| found == "wasm")) {
        return translate::module(&input, output.as_deref(), &settings);
    }
    let mut files = Files::new();
    files.system = if options.inline_wasm == InlineWasm::Forbidden { System::Process } else { System::Files };
    let entry = files.entry(&input)?;
    let program = with_progress("Compiling the JS", || Program::compile(&[entry], &mut files, &options))?;
    program.compiled.warnings.iter().for_each(|warning| eprintln!("{warning}\n"));
    let (machine, sources) = (Machine { program: &program, settings: &settings }, Vec::from_iter(files.paths()));

    match product {
        Product::Run(arguments) => run(&machine.executable()?, &arguments),
        Product::Executable(mut output) => {
            if machine.is_for_windows() && output.extension().is_none() {
                output.set_extension("exe");
            }
            let linked = machine.executable()?;
            replace(&output, &sources, |new| fs::copy(linked, new).map(drop))
        }
        Product::C(output) => deliver(machine.standalone_c()?.as_bytes(), output.as_deref(), &sources),
        Product::Wasm(output) => deliver(&machine.standalone_wasm()?, Some(&output), &sources),
        Product::Stage(Stage::Ir, output) => deliver(program.compiled.ir.as_bytes(), output.as_deref(), &sources),
        Product::Stage(Stage::Wasm, output) => deliver(&program.compiled.wasm, output.as_deref(), &sources),
        Product::Stage(Stage::C, output) => {
            let units = machine.native().units()?.into_iter();
            let text: String = units.map(|unit| format!("/* {}.c */\n{}\n", unit.name, unit.source)).collect();
            deliver(text.as_bytes(), output.as_deref(), &sources)
        }
    }
}

/// Does not return if the program starts.
fn run(program: &Path, arguments: &[OsString]) -> Result<()> {
    let mut command = process::Command::new(program);
    command.args(arguments);
    #[cfg(unix)]
    let cause = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let Err(cause) =
        command.status().map(|status| -> std::convert::Infallible { process::exit(status.code().unwrap_or(1)) });
    Err(format!("error: cannot run `{}`: {cause}", program.display()).into())
}
