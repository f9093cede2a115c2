//! The `porf` command.

mod arguments;
mod machine;
mod output;
mod profile;
mod rerun;
mod translate;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{self, ExitCode};

use arguments::{Command, Job, Product, Stage};
use machine::Machine;
use output::{deliver, print, replace, with_progress};
use porf_build::steps::{Files, InlineWasm, Program, Scratch, System};
use rerun::Record;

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

fn compile(job: Job) -> Result<()> {
    let cache = matches!(job.product, Product::Run(_)).then(machine::cache).transpose()?;
    let record = cache.as_ref().map(|cache| Record::of(&job, cache));
    let Job { input, product, mut options, settings } = job;
    if let (Product::Run(arguments), Some((executable, warnings))) =
        (&product, record.as_ref().and_then(Record::recall))
    {
        eprint!("{warnings}");
        return run(&executable, arguments);
    }
    if let (Product::C(output), true) = (&product, input.extension().is_some_and(|found| found == "wasm")) {
        return translate::module(&input, output.as_deref(), &settings);
    }
    let mut files = Files::new();
    files.system = if options.inline_wasm == InlineWasm::Forbidden { System::Process } else { System::Files };
    let entry = files.entry(&input)?;
    options.profile = settings.profile.as_deref().map(|path| files.profile(path)).transpose()?;
    let program = with_progress("Compiling the JS", || Program::compile(&[entry], &mut files, &options))?;
    let warnings: String = program.compiled.warnings.iter().map(|warning| format!("{warning}\n\n")).collect();
    eprint!("{warnings}");
    let (machine, sources) = (Machine { program: &program, settings: &settings }, Vec::from_iter(files.paths()));

    match product {
        Product::Run(arguments) => {
            let (inputs, executable) = (Record::inputs(&files), machine.executable()?);
            if let Some((record, inputs)) = record.zip(inputs) {
                record.keep(&executable, &warnings, &inputs)?;
            }
            run(&executable, &arguments)
        }
        Product::Profile(arguments, stacks) => {
            let (samples, status) = profile::record(&machine.executable()?, &arguments, &program.compiled.sites)?;
            eprint!("\n{}", profile::report(&samples));
            if let Some(stacks) = stacks {
                deliver(profile::collapsed_stacks(&samples).as_bytes(), Some(&stacks), &sources)?;
            }
            if status.success() { Ok(()) } else { Err(format!("error: the program ended with {status}").into()) }
        }
        Product::Training(arguments, output) => {
            deliver(&train(&machine.executable()?, &arguments)?, Some(&output), &sources)
        }
        Product::Explanation => print(program.compiled.explanation.as_bytes()),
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
        Product::Stage(Stage::Wat, output) => {
            let text = wasmprinter::print_bytes(&program.compiled.wasm).map_err(|cause| format!("error: {cause}"))?;
            deliver(text.as_bytes(), output.as_deref(), &sources)
        }
        Product::Stage(Stage::C, output) => {
            let units = machine.native().units()?.into_iter();
            let text: String = units.map(|unit| format!("/* {}.c */\n{}\n", unit.name, unit.source)).collect();
            deliver(text.as_bytes(), output.as_deref(), &sources)
        }
    }
}

/// Runs a program that is built for training, and gives its profile.
fn train(program: &Path, arguments: &[OsString]) -> Result<Vec<u8>> {
    let scratch = Scratch::inside(program.parent().unwrap_or(program))?;
    let path = scratch.path().join("profile");
    let failed = |cause| format!("error: cannot train the program: {cause}");
    match process::Command::new(program).args(arguments).env("PORF_TRAINING", &path).status().map_err(failed)? {
        status if status.success() => Ok(fs::read(&path).map_err(failed)?),
        status => Err(format!("error: the program ended with {status}, so no profile was written").into()),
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
