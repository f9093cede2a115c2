//! What the compiler gives back.

use porf_abi::functions::RuntimeFn;

use crate::diagnostic::Diagnostic;
use crate::interface::{ExportedFunction, Interface};

/// A compiled program.
pub struct Compiled {
    /// A valid module with the exports of [`porf_abi::call`]. Its `run` export takes the index of an entry.
    pub wasm: Vec<u8>,
    pub exports: Vec<ExportedFunction>,
    pub interface: Interface,
    /// Whether it was compiled with [`crate::Options::interruptible`].
    pub is_interruptible: bool,
    /// The runtime functions that the module imports.
    pub runtime_functions: Vec<RuntimeFn>,
    /// Whether calls that pass no string or object can run on `porf_runtime::bare`, apart from any instance.
    pub is_arithmetic: bool,
    /// What decides which built-ins the program can reach.
    pub usage: Usage,
    pub warnings: Vec<Diagnostic>,
    /// The text form of the final IR, if it was asked for.
    pub ir: String,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Every string constant of the program, which includes the names of properties and globals that it uses.
    pub names: Vec<String>,
    pub intrinsics: Vec<porf_abi::intrinsics::Intrinsic>,
    /// Whether the program reads a property by a key that may be a string made at run time.
    pub computed_names: bool,
}
