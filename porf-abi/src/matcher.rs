//! Regular expressions that were compiled with the program.
//!
//! [`crate::memory::program::MATCHERS`] leads to a list of records, whose `u32` fields are below. A matcher is an entry
//! of the function table, so it has the type that [`crate::call`] describes, with other meanings:
//!
//! - The low half of `info` is what makes the field with the matcher look like a function's `CODE`, and the high half
//!   is [`TABLES`].
//! - The other parameters are the addresses of the subject's first code unit, of its end and of the place to search
//!   from, and then 1 if a match must start there.
//!
//! It calls nothing and allocates nothing, so it can borrow the memory for arguments.

use crate::memory::{ARGUMENTS, PROGRAM};

/// The address of an interned string, or 0 after the last record.
pub const SOURCE: u32 = 0;
/// Without `d`, `g` and `y`.
pub const FLAGS: u32 = 4;
/// With the whole match.
pub const GROUPS: u32 = 8;
/// The address of the matchers' own data.
pub const TABLES: u32 = 12;
/// The table indices of the matchers for each width of subject, or 0 where there is none.
pub const NARROW: u32 = 16;
pub const WIDE: u32 = 20;
/// How many groups have names.
pub const NAMES: u32 = 24;
/// 1 if a match can start only where the search does.
pub const ANCHORED: u32 = 28;
/// 256 bits: whether a match can start with each Latin-1 character.
pub const FIRST: u32 = 32;
pub const SIZE: u32 = 64;

pub const NO_MATCH: u64 = 0;
/// Each group's start and end are at [`REGISTERS`], as `u32` addresses, or 0 if it took no part.
pub const MATCH: u64 = 1;
/// The interpreter must do it: the stack is full, the program has been halted, or the case of a letter is in question.
pub const GAVE_UP: u64 = 2;

pub const REGISTERS: u32 = ARGUMENTS;
pub const MAX_REGISTERS: u32 = 1024;
pub const STACK: u32 = REGISTERS + 4 * MAX_REGISTERS;
pub const STACK_END: u32 = PROGRAM;
