//! Links a program with the runtime, built for wasm32, into a WASI module or one self-contained C file.

mod body;
mod calls;
mod cross;
mod frames;
mod inline;
mod liveness;
mod merge;
mod module;
mod read;
mod runtime;
mod write;

use self::calls::Callers;
pub use self::cross::CrossCompiler;
use self::merge::{Landmarks, Placement};
use self::module::{Module, Target};
use self::read::Part;
pub use self::runtime::{RuntimeSources, WasmRuntime};
use crate::error::{Error, Result};
use crate::program::{Program, system_symbol};

const PREFIX: &str = "program";

/// Why two modules that porf made could not be linked, which is a bug.
type Problem = Box<dyn std::error::Error>;

fn unexpected<T>(what: &str) -> std::result::Result<T, Problem> {
    Err(format!("it did not expect {what}").into())
}

fn bug(problem: impl std::fmt::Display) -> Error {
    Error::new(format!("a bug in porf: the program cannot be linked with the runtime: {problem}"))
}

pub struct Standalone<'a> {
    pub program: &'a Program,
    /// Runs the collector at every allocation, to find faults in porf.
    pub collect_always: bool,
    /// How much of a Wasm engine's stack the program may use, in bytes.
    pub stack_size: u32,
}

impl Standalone<'_> {
    /// It fits the default stacks of wasmtime and Node.
    pub const DEFAULT_STACK_SIZE: u32 = 400 << 10;

    pub fn wasm(&self, runtime: &WasmRuntime) -> Result<Vec<u8>> {
        Ok(self.link(runtime, Target::Wasi)?.0.wasm)
    }

    pub fn c(&self, runtime: &WasmRuntime, memcpy: bool) -> Result<String> {
        let (written, pages) = self.link(runtime, Target::C)?;
        let options = porf_2c::Options { prefix: PREFIX.into(), memcpy, ..Default::default() };
        let output = porf_2c::translate(&written.wasm, &options).map_err(bug)?;
        let imports = written.imports.iter().enumerate().map(|(slot, name)| format!(" \\\n  X({slot}, {name})"));
        let macros = [
            ("INITIALIZE", format!("{PREFIX}_initialize")),
            ("START", porf_2c::export_symbol(PREFIX, write::START)),
            ("FIRST_PAGES", pages.to_string()),
            ("IMPORTS(X)", imports.collect()),
        ];
        let macros = macros.map(|(name, value)| format!("#define {name} {value}\n")).concat();
        let files = self.program.system_source(&system_symbol(PREFIX), false).unwrap_or_default();
        Ok([include_str!("../c/exact.h"), &output.units[0].source, &macros, &files, include_str!("../c/system.c")]
            .join("\n"))
    }

    /// Also gives the pages of memory that the module starts with.
    fn link(&self, runtime: &WasmRuntime, target: Target) -> Result<(write::Written, u32)> {
        let (natives, functions) = (self.program.natives(), &self.program.compiled.runtime_functions);
        let symbols = functions.iter().map(|function| function.symbol());
        let needs_wasi_files = target == Target::Wasi && self.program.uses_system();
        let entry_points = [merge::MAIN].into_iter().chain(needs_wasi_files.then_some(merge::SYSTEM)).map(String::from);
        let symbols: Vec<_> = symbols.chain(natives.iter().map(|it| it.symbol())).chain(entry_points).collect();
        let mut module = Module::default();
        let program = Part::read(&self.program.compiled.wasm, &mut module).map_err(bug)?;
        let runtime_wasm = runtime.link(&symbols, &Placement::after(&program, natives.len()))?;
        let runtime = Part::read(&runtime_wasm, &mut module).map_err(bug)?;
        let (mut module, landmarks) = merge::merge(module, [program, runtime], &natives, self, target).map_err(bug)?;

        let Landmarks { collects, checks_stack, never_collect } = landmarks;
        let collecting = Callers::of(&module, &[collects], &never_collect);
        let deep = Callers::of(&module, &[checks_stack], &[]);
        // C compilers inline the others themselves.
        inline::inline(&mut module, |id| target == Target::Wasi || collecting.contains(id));
        frames::add(&mut module, &collecting, &deep, target);
        Ok((write::write(&module, target), module.pages))
    }
}
