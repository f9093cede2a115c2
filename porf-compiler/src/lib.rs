//! Compiles JavaScript to WebAssembly for porf.

#![forbid(unsafe_code)]

mod arithmetic;
mod bindings;
mod declared;
pub mod diagnostic;
mod explain;
mod input;
pub mod interface;
pub mod ir;
mod loops;
mod lower;
mod output;
mod passes;
mod patterns;
mod pipeline;
mod predict;
mod profile;
mod scope;
pub mod source;
mod specialise;
pub mod syntax;
mod usage;
mod wasm;

pub use diagnostic::Diagnostic;
pub use input::{Entry, EntryKind, InlineWasm, Lines, Loader, Options, Traits};
pub use output::{Compiled, SITE_PREFIX, Site, Usage};
pub use profile::Profile;

/// The passes recurse over syntax trees and dominator trees, whose depth the parser limits. Only what is used of this
/// is ever touched.
const STACK_SIZE: usize = 1 << 30;

/// Compiles the entries, and the modules that they import, into one program.
pub fn compile(entries: &[Entry], loader: &mut dyn Loader, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("porf".into()).stack_size(STACK_SIZE);
        match thread.spawn_scoped(scope, || pipeline::compile(entries, loader, options)) {
            Ok(thread) => thread.join().unwrap_or_else(|_| Err(pipeline::bug("the compiler stopped".into()))),
            Err(error) => {
                Err(vec![Diagnostic::without_location(format!("cannot start the compiler's thread: {error}"))])
            }
        }
    })
}
