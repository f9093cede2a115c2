//! Builds and runs C programs, with warnings as errors.

use std::fs::{self, File};
use std::process::Command;

use porf_2c::{Output, REQUIRED_FLAGS};

/// A C compiler with its flags, such as `gcc -O2`.
#[derive(Clone, Debug)]
pub struct Compiler(pub String);

impl Compiler {
    /// The compilers in `PORF_2C_COMPILERS`, where commas part them and `all` is the whole matrix.
    pub fn requested() -> Option<Vec<Compiler>> {
        let list = std::env::var("PORF_2C_COMPILERS").ok()?;
        let list =
            if list == "all" { "tcc,gcc -O0,gcc -O2,clang -O0,clang -O2,gcc -O2 -DWASM_GUARD_PAGES" } else { &list };
        Some(list.split(',').map(|command| Compiler(command.to_owned())).collect())
    }

    /// Compiles fastest, and takes the portable side of every `#if`.
    pub fn quick() -> Compiler {
        let has_tcc = Command::new("tcc").arg("-v").output().is_ok();
        Compiler(if has_tcc { "tcc" } else { "cc -O0" }.to_owned())
    }

    pub fn optimising() -> Compiler {
        Compiler("cc -O2".to_owned())
    }

    /// For tests that are small enough to build more than once.
    pub fn several() -> Vec<Compiler> {
        Compiler::requested().unwrap_or_else(|| vec![Compiler::quick(), Compiler::optimising()])
    }

    /// The same, and one with guard pages where they work.
    pub fn several_and_guarded() -> Vec<Compiler> {
        let guarded = cfg!(all(unix, target_arch = "x86_64")).then(|| Compiler("cc -O2 -DWASM_GUARD_PAGES".to_owned()));
        Compiler::several().into_iter().chain(guarded).collect()
    }

    /// Links modules with a `main` that can include `modules.h`, and gives what it prints.
    pub fn run(&self, modules: &[&Output], main: &str, input: &str) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        };
        write("modules.h", &modules.iter().map(|module| module.header.as_str()).collect::<String>());
        let units = modules.iter().flat_map(|module| &module.units);
        let mut sources: Vec<_> = units.map(|unit| write(&format!("{}.c", unit.name), &unit.source)).collect();
        if self.0.contains("-DWASM_GUARD_PAGES") {
            sources.push(write("guard_pages.c", porf_2c::GUARD_PAGES_SOURCE));
        }

        let mut words = self.0.split_whitespace();
        let program = folder.path().join("program");
        let mut build = Command::new(words.next().unwrap());
        build.args(words).args(REQUIRED_FLAGS).args(["-Wall", "-Wextra", "-Werror", "-o"]).arg(&program);
        let result = output(build.args(sources).arg(write("main.c", main)).arg("-lm"))
            .and_then(|_| output(Command::new(&program).stdin(File::open(write("input", input)).unwrap())));
        result.map_err(|error| format!("{}: {error}\nThe files are in {}", self.0, folder.keep().display()))
    }
}

pub fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().to_owned();
    let output = command.output().map_err(|error| format!("cannot run {}: {error}", program.display()))?;
    if !output.status.success() {
        let errors: String = String::from_utf8_lossy(&output.stderr).chars().take(2000).collect();
        return Err(format!("{} ended with {}\n{errors}", program.display(), output.status));
    }
    Ok(String::from_utf8(output.stdout).unwrap())
}
