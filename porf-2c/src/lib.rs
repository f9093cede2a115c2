//! Translates WebAssembly modules into readable C.
//!
//! ```
//! let wasm = wat::parse_str(
//!     r#"(module
//!          (@custom "2c.hints" "trusted\nhosted")
//!          (func $add (export "add") (param $a f64) (param $b f64) (result f64)
//!            (f64.add (local.get $a) (local.get $b))))"#,
//! )?;
//! let output = porf_2c::translate(&wasm, &porf_2c::Options::default())?;
//! assert!(output.units[0].source.contains("return a + b;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod code;
mod error;
mod function;
mod helpers;
mod hints;
mod hosted;
mod instance;
mod instantiate;
mod literal;
mod module;
mod names;
mod units;

pub use error::Error;
pub use names::export_symbol;

/// The name of the custom section that carries hints.
pub const HINTS_SECTION: &str = "2c.hints";

/// Flags that gcc and clang need: no fused multiply-add, which rounds differently, and a `sqrt` that is one instruction.
pub const REQUIRED_FLAGS: &[&str] = &["-ffp-contract=off", "-fno-math-errno"];

/// A C file to link once into a program whose modules are compiled with `-DWASM_GUARD_PAGES`, which replaces most
/// bounds checks by inaccessible pages and a signal handler.
pub const GUARD_PAGES_SOURCE: &str =
    concat!(include_str!("c/types.h"), include_str!("c/instance.h"), include_str!("c/guard_pages.c"));

/// How to translate a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Starts every symbol that a linker sees. It must be a C identifier that starts with a letter.
    pub prefix: String,
    /// Loads and stores go through `memcpy` rather than through pointer casts.
    pub memcpy: bool,
    /// Believes the module's hints, of which a false one is undefined behaviour. Otherwise they are ignored.
    pub hints: bool,
    /// Splits the C into units of about this many bytes. `None` gives one unit.
    pub unit_size: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Options { prefix: "module".to_owned(), memcpy: false, hints: true, unit_size: None }
    }
}

/// A translated module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The C files to compile and link.
    pub units: Vec<Unit>,
    /// Declares the exports for C callers. The units do not include it.
    pub header: String,
}

/// One self-contained C file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// A file name without an extension, unique in its [`Output`].
    pub name: String,
    /// The C.
    pub source: String,
    /// Nothing here is worth much optimisation.
    pub cold: bool,
}

/// Validates a binary module and translates it.
pub fn translate(wasm: &[u8], options: &Options) -> Result<Output, Error> {
    let module = module::Module::read(wasm, options.hints)?;
    let helpers = helpers::Helpers::new(options.memcpy);
    names::check_prefix(&options.prefix, &module, &helpers)?;
    let names = names::Names::new(&module, &options.prefix, &helpers);
    let context = Context { module: &module, hints: &module.hints, options, helpers: &helpers, names: &names };
    let interface = if module.hints.hosted { hosted::interface(context)? } else { instance::interface(context)? };
    units::assemble(context, interface)
}

/// Everything known about the module before any C is written.
#[derive(Clone, Copy)]
struct Context<'a> {
    module: &'a module::Module<'a>,
    hints: &'a hints::Hints,
    options: &'a Options,
    helpers: &'a helpers::Helpers,
    names: &'a names::Names<'a>,
}
