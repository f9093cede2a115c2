//! Compiles JavaScript to WebAssembly for porf.

pub mod diagnostic;
pub mod source;
pub mod syntax;
