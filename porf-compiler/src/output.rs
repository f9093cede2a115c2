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
    /// Whether it was compiled with [`crate::Options::train`].
    pub is_training: bool,
    /// The runtime functions that the module imports.
    pub runtime_functions: Vec<RuntimeFn>,
    /// Whether calls that pass no string or object can run on `porf_runtime::bare`, apart from any instance.
    pub is_arithmetic: bool,
    /// What decides which built-ins the program can reach.
    pub usage: Usage,
    pub warnings: Vec<Diagnostic>,
    /// The text form of the final IR, if it was asked for.
    pub ir: String,
    /// Which functions were specialised and why the others were not, if that was asked for.
    pub explanation: String,
    /// Filled for [`crate::Lines::Sites`].
    pub sites: Vec<Site>,
}

/// In debugging information, a file whose name is this and a number stands for the [`Site`] with that index.
pub const SITE_PREFIX: &str = "porf-site-";

/// What some machine code was compiled from.
#[derive(Clone, Debug)]
pub struct Site {
    /// The function, and then the innermost one that was inlined into it there, if any.
    pub functions: Vec<String>,
    /// The file of the last of those.
    pub file: String,
}

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Every string constant of the program, which includes the names of properties and globals that it uses.
    pub names: Vec<String>,
    pub intrinsics: Vec<porf_abi::intrinsics::Intrinsic>,
    /// Whether the program reads a property by a key that may be a string made at run time.
    pub computed_names: bool,
}
