//! The tags, layouts and function signatures that porf's compiler and runtime share.
//!
//! Each fact is stated here once. Nothing in this crate is a stable interface: the crates pin each other exactly.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod call;
pub mod functions;
pub mod intrinsics;
pub mod layout;
pub mod memory;
pub mod tags;
pub mod value;
