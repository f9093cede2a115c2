//! Translates WebAssembly modules into readable C.
