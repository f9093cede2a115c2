//! The project's chores, run as `cargo xtask`.

mod bench;
mod shell;
mod test;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask test [STEP...]
       cargo xtask bench [numeric|dynamic|calls] [NAME...]";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", steps @ ..] => test::run(steps),
        ["bench", selection @ ..] => bench::run(selection),
        _ => bail!(USAGE),
    }
}
