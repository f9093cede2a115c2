//! What porf's runtime needs from the operating system.
//!
//! It has no use for Rust's standard library, so that Rust programs and `porf native` binaries share it. Nothing here
//! is a stable interface.

#![no_std]

#[cfg(target_arch = "wasm32")]
extern crate alloc;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasi.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod pool;
#[cfg(feature = "standalone")]
mod standalone;

use porf_runtime::{Host, Stream};

/// This package and those of porf's that it needs, with their folders, from which `porf-cli` builds them.
pub const SOURCES: [(&str, &str); 4] = [
    ("porf-host", env!("CARGO_MANIFEST_DIR")),
    ("porf-runtime", porf_runtime::SOURCE_FOLDER),
    ("porf-abi", porf_abi::SOURCE_FOLDER),
    ("porf-regex", porf_runtime::REGEX_SOURCE_FOLDER),
];

/// The runtime's table of host calls.
pub const fn host(write: fn(Stream, &[u8])) -> Host {
    Host {
        reserve: pool::reserve,
        commit: os::commit,
        discard: os::discard,
        release: pool::release,
        write,
        now: os::now,
        monotonic: os::monotonic,
        sleep: os::sleep,
        random: os::random,
        time_zone_offset: os::time_zone_offset,
    }
}

/// The part of this thread's stack that JS may use.
#[cfg(not(target_arch = "wasm32"))]
pub fn stack() -> Option<porf_runtime::Stack> {
    /// What the runtime may use between two checks of the depth, even when it is not optimised.
    const STACK_MARGIN: usize = 128 << 10;
    os::stack().map(|range| porf_runtime::Stack { limit: range.start + STACK_MARGIN, base: range.end })
}

/// An address in the caller's frame.
#[inline(always)]
pub fn stack_address() -> usize {
    let marker = core::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr() as usize
}

/// The parts of the line that reports what was thrown. A value that is no error has no name.
pub fn headline<'a>(name: &'a str, message: &'a str) -> [&'a str; 3] {
    [name, if name.is_empty() || message.is_empty() { "" } else { ": " }, message]
}
