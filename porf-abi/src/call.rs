//! How a JS function is called when the caller knows nothing about it.
//!
//! Every entry of a program's function table has the Wasm type `(info, this, a0, a1, a2: i64) -> i64`, which with the
//! instance fills the six argument registers of x86-64. The low half of `info` is the address of the function object,
//! and the high half is the argument count and the flags below. Missing register arguments are `undefined`. Argument
//! `i` from the fourth on is at `memory::ARGUMENTS + 8 * i`, where the callee must read it before it calls or
//! allocates. The result is a boxed value or the exception marker.

pub const REGISTER_ARGUMENTS: u32 = 3;
pub const MAX_ARGUMENTS: u32 = 1 << 17;

/// Selects the argument count from the high half of `info`.
pub const COUNT_MASK: u32 = (1 << 28) - 1;
/// The call is a `new`, and `this` carries `new.target`. The callee makes the object. The caller has checked
/// [`crate::layout::function::CONSTRUCTOR`].
pub const CONSTRUCT: u32 = 1 << 30;
/// Continues a compiled function from the resume point given in place of the count. `this` is the plain address of
/// the saved values, and `a0` is the result of the operation at that point: a value or the exception marker.
pub const RESUME: u32 = 1 << 29;

/// The table index in every function object that the runtime implements: built-ins, bound functions and proxies.
pub const NATIVE_CODE: u32 = 0;

/// The export through which the runtime calls the table. It has the type above and reads the index from the callee.
pub const CALL_EXPORT: &str = "call";
/// The export `(index: i32) -> i64` that runs one entry script or module and gives its completion.
pub const RUN_EXPORT: &str = "run";
/// Starts the name of the export for a JS function, which takes and returns [`crate::tags`] pairs.
pub const FUNCTION_EXPORT_PREFIX: &str = "js_";
