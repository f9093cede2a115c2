//! The tags, layouts and function signatures that porf's compiler and runtime share.
//!
//! Each fact is stated here once. Nothing in this crate is a stable interface: the crates pin each other exactly.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod atoms;
pub mod builtins;
pub mod call;
pub mod functions;
pub mod intrinsics;
pub mod layout;
pub mod matcher;
pub mod memory;
pub mod profile;
pub mod reach;
pub mod system;
pub mod tags;
pub mod value;

/// Where this package lies, for `porf-cli`, which builds the runtime a second time.
#[doc(hidden)]
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
