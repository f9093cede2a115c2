//! Turns a regular expression into instructions for a backtracker. porf's runtime interprets them, and its compiler
//! translates them into Wasm.
//!
//! `regress` checks the syntax, and says which characters the rarer classes stand for. Nothing in this crate is a
//! stable interface: the crates pin each other exactly.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod case;
mod class;
mod compile;
mod flags;
mod next;
mod parse;
mod set;
mod syntax;
mod text;

pub use self::case::canonical;
pub use self::compile::{Instruction, Program};
pub use self::flags::Flags;
pub use self::next::Next;
pub use self::parse::{Assertion, GroupName, UNBOUNDED};
pub use self::set::{Probe, Set, Span, Strings, complement, normalise};
pub use self::syntax::Syntax;
pub use self::text::push_code_point;

/// Where this package lies, for `porf-cli`, which builds the runtime a second time.
#[doc(hidden)]
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
