//! The project's chores, run as `cargo xtask`.

mod bench;
mod shell;
mod test;
mod tools;
mod training;

use std::process::ExitCode;

use anyhow::anyhow;

const USAGE: &str = "usage: cargo xtask test [STEP...]
       cargo xtask bench [numeric|dynamic|packages|startup|hello|wide|calls|routes] [NAME...]
       cargo xtask chart";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let result = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", steps @ ..] => test::run(steps),
        ["bench", selection @ ..] => bench::run(selection),
        ["chart"] => bench::chart::draw(),
        _ => Err(anyhow!(USAGE)),
    };
    result.inspect_err(|error| eprintln!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
