//! The built-in functions, at the paths that [`porf_abi::builtins`] gives them.

pub mod function;
