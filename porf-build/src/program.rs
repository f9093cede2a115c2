//! A compiled program, on its way from Wasm to C.

use porf_abi::builtins::Native;
use porf_abi::call::{CALL_EXPORT, RUN_EXPORT};
use porf_abi::reach::{Uses, reach};
use porf_compiler::{Compiled, Diagnostic, Entry, Options};

use crate::error::{Error, Result};
use crate::files::Files;

/// In bytes of C: small enough to keep every core busy and to spare most units after an edit.
const UNIT_SIZE: usize = 256 << 10;

pub struct Program {
    pub compiled: Compiled,
    pub(crate) entries: usize,
}

impl Program {
    pub fn compile(entries: &[Entry], files: &mut Files, options: &Options) -> Result<Self> {
        let result = porf_compiler::compile(entries, files, options);
        let locate = |list: Vec<Diagnostic>| list.into_iter().map(|one| files.locate(one)).collect::<Vec<_>>();
        let mut compiled = result.map_err(locate)?;
        compiled.warnings = locate(compiled.warnings);
        Ok(Self { compiled, entries: entries.len() })
    }

    /// The C in units, with symbols that start with `prefix`.
    pub fn to_c(&self, prefix: &str) -> Result<porf_2c::Output> {
        self.to_c_with(prefix, false)
    }

    pub(crate) fn to_c_with(&self, prefix: &str, memcpy: bool) -> Result<porf_2c::Output> {
        let options =
            porf_2c::Options { prefix: prefix.into(), memcpy, unit_size: Some(UNIT_SIZE), ..Default::default() };
        porf_2c::translate(&self.compiled.wasm, &options)
            .map_err(|error| Error::new(format!("a bug in porf: the compiled program has no C form: {error}")))
    }

    /// The built-ins that the program can reach, which are the only ones that it links.
    pub(crate) fn natives(&self) -> Vec<Native> {
        let Compiled { usage, runtime_functions: functions, .. } = &self.compiled;
        let (names, intrinsics, computed_names) = (&usage.names, &usage.intrinsics, usage.computed_names);
        reach(&Uses { names, intrinsics, functions, computed_names }).natives
    }
}

/// The C function through which a program reaches files and the process.
pub fn system_symbol(prefix: &str) -> String {
    format!("{prefix}_system")
}

/// The C functions through which the runtime enters a program: `initialize`, `call` and `run`.
pub fn entry_symbols(prefix: &str) -> [String; 3] {
    let export = |name| porf_2c::export_symbol(prefix, name);
    [format!("{prefix}_initialize"), export(CALL_EXPORT), export(RUN_EXPORT)]
}
