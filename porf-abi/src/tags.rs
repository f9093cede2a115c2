//! The `type` half of the `(value, type)` pair in which values cross an export.
//!
//! For a number `value` is the number; for a boolean, 0 or 1; for `undefined` and `null` (an [`OBJECT`]), 0. For
//! anything on the heap it is a ticket that the runtime checks.

pub const UNDEFINED: i32 = 0;
pub const NUMBER: i32 = 1;
pub const BOOLEAN: i32 = 2;
pub const BIGINT: i32 = 4;
pub const SYMBOL: i32 = 5;
pub const FUNCTION: i32 = 6;
pub const OBJECT: i32 = 7;
pub const STRING: i32 = 67;
pub const ARRAY: i32 = 72;
/// The first typed array tag; add [`crate::layout::ElementKind`] for the others.
pub const TYPED_ARRAY: i32 = 80;
pub const BYTE_STRING: i32 = 195;
/// The call threw; `value` is a ticket for what was thrown.
pub const THROW: i32 = -1;
