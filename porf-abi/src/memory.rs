//! The map of an instance's linear memory. Addresses are 32-bit offsets from its base, and 0 means none.
//!
//! Natively, pointers to the [`crate::functions`] that the program imports lie just below the base: the one with
//! slot `n` is at word `-1 - n`. Cells below the heap are immortal and are never marked.

use crate::call::MAX_ARGUMENTS;

/// `u64`: compiled code throws a RangeError when the native stack pointer is below this.
pub const STACK_LIMIT: u32 = 8;
/// Boxed: what is being thrown. A root.
pub const EXCEPTION: u32 = 16;
/// Boxed: a result that did not fit the type that its callee was compiled to return. Read at once, so not a root.
pub const UNEXPECTED_RESULT: u32 = 24;

/// `u8`: set for good once `Array.prototype`, `Object.prototype` or `String.prototype` may have an indexed property
/// (or one whose name starts with `-`) or another prototype. Until then a hole reads as `undefined` and may be
/// written without a look-up.
pub const INDEXED_PROTOTYPES: u32 = 32;

/// Atomic `u32`: while the host keeps it from 0, JS is to stop. Built-ins then throw, and so do the loops and calls of
/// interruptible code, and no handler catches anything.
pub const HALT: u32 = 60;

/// `u32`, in standalone C only: the pointer of the stack that lies in this memory.
pub const STACK_POINTER: u32 = 40;

/// One bump allocator per size class: `u32` cursor, then `u32` limit. Class `n` holds cells of `(n + 1) * GRANULE`
/// bytes. Memory between cursor and limit is zeroed; compiled code takes a cell by advancing the cursor, and fills
/// it before anything else can allocate.
pub const ALLOCATORS: u32 = 64;
pub const SIZE_CLASSES: u32 = 16;
pub const GRANULE: u32 = 16;

/// One `u8` per [`crate::intrinsics::Intrinsic`]: set for good once a property that the object starts with is changed
/// or deleted, it gains one named like any built-in's (other than on the global object), or its prototype changes.
pub const PATCHED: u32 = 256;

/// The runtime's own state and static cells, up to [`BUILTIN_SHAPES`].
pub const RUNTIME: u32 = 512;

/// The shapes of [`crate::layout::shape`] that exist in every program.
pub const BUILTIN_SHAPES: u32 = 0x4000;

/// The interned strings of one Latin-1 character, [`CHARACTER_SIZE`] bytes apart.
pub const CHARACTERS: u32 = 0x5000;
pub const CHARACTER_SIZE: u32 = 24;

/// The interned names that the runtime knows, up to [`ARGUMENTS`].
pub const ATOMS: u32 = 0x7000;

/// Arguments that do not fit in registers; see [`crate::call`].
pub const ARGUMENTS: u32 = 0x1_0000;

/// Where the program's data starts, with the [`program`] header.
pub const PROGRAM: u32 = ARGUMENTS + 8 * MAX_ARGUMENTS;

/// No program's data goes further, so every instance has room for it.
pub const MAX_PROGRAM_END: u32 = 62 << 20;

/// The `u32` fields at [`PROGRAM`]. Each `*_END` is exclusive.
pub mod program {
    use super::PROGRAM;

    /// The program's interned strings: complete flat string cells, each padded to 8 bytes, one after the other. None
    /// repeats a string that the runtime has in [`super::CHARACTERS`] or [`super::ATOMS`].
    pub const STRINGS: u32 = PROGRAM;
    pub const STRINGS_END: u32 = PROGRAM + 4;
    /// Static shapes, parents first; see [`crate::layout::shape`].
    pub const SHAPES: u32 = PROGRAM + 8;
    pub const SHAPES_END: u32 = PROGRAM + 12;
    /// Boxed top-level variables. They are roots, need no write barrier, and the runtime fills them with holes.
    pub const VARIABLES: u32 = PROGRAM + 16;
    pub const VARIABLES_END: u32 = PROGRAM + 20;
    /// Zeroed inline caches; see [`crate::layout::cache`].
    pub const CACHES: u32 = PROGRAM + 24;
    pub const CACHES_END: u32 = PROGRAM + 28;
    /// The heap may start here.
    pub const END: u32 = PROGRAM + 32;
    /// The records of [`crate::matcher`], or 0.
    pub const MATCHERS: u32 = PROGRAM + 36;
    pub const HEADER_END: u32 = PROGRAM + 40;
}
