//! Compiles JavaScript to WebAssembly for porf.
