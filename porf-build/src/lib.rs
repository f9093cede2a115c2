//! Compiles JavaScript into a Rust program from `build.rs`.
//!
//! ```no_run
//! // in build.rs
//! porf_build::Build::new().file("js/kernels.js").compile("kernels");
//! ```
//!
//! The crate then says `porf::include_js!(kernels);` and calls `kernels::fib(30)`.

mod bindings;
mod build_script;
mod cache;
mod error;
mod executable;
mod files;
mod jobs;
mod node;
#[cfg(feature = "packages")]
mod packages;
#[cfg(not(feature = "packages"))]
mod paths;
mod program;
#[cfg(feature = "standalone")]
mod standalone;
mod toolchain;
mod workshop;

pub use build_script::Build;
pub use cc;
pub use error::{Error, Result};
pub use porf_compiler::Diagnostic;

/// The steps of a build, for porf's own crates. They change without notice.
#[doc(hidden)]
pub mod steps {
    pub use porf_compiler::{Entry, EntryKind, InlineWasm, Lines, Options, Profile, SITE_PREFIX, Site};

    pub use crate::bindings::rust_bindings;
    pub use crate::cache::{Cache, Scratch, fingerprint};
    pub use crate::executable::{Executable, RuntimeArchive};
    pub use crate::files::Files;
    pub use crate::node::System;
    pub use crate::program::Program;
    #[cfg(feature = "standalone")]
    pub use crate::standalone::{CrossCompiler, RuntimeSources, Standalone, WasmRuntime};
    pub use crate::toolchain::{Toolchain, default_cc};
    pub use crate::workshop::Workshop;

    /// What a build says when the crates that run built-ins are compiled without optimisation.
    pub const UNOPTIMISED_ADVICE: &str = "\
        porf's runtime is not optimised, so strings, objects and built-ins are many times slower. Add to Cargo.toml:\n\
        [profile.dev.package]\n\
        porf.opt-level = 3\n\
        porf-runtime.opt-level = 3\n\
        regress.opt-level = 3";
}
