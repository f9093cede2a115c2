//! Turns a program's files into generic IR.
//!
//! [`load`] parses everything that the program can run, and has its scopes analysed. The rest walks each tree once, in
//! the order in which the standard evaluates it. It folds nothing: that is for the passes.

mod calls;
mod classes;
mod commonjs;
mod control;
mod coroutines;
mod emit;
mod entries;
mod eval;
mod exports;
mod expressions;
mod functions;
mod inline_wasm;
mod iteration;
mod literals;
mod load;
mod modules;
mod names;
mod namespaces;
mod patterns;
mod places;
mod private;
mod statements;
mod storage;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

use crate::diagnostic::Diagnostic;
use crate::input::{Entry, Loader, Options};
use crate::ir::{Builder, Program, StringId};
use crate::scope::{Analysis, ScopeIndex};
use crate::source::{Sources, Span};

/// Lowers the entries and all that they import or evaluate. Gives the program and its warnings, or its errors.
pub fn lower(
    sources: &mut Sources,
    entries: &[Entry],
    loader: &mut dyn Loader,
    options: &Options,
) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
    let load::Loaded { units, analysis, warnings } = load::load(sources, entries, loader, options)?;
    let mut program = Program {
        open_world: options.open_world,
        is_embedded: options.exports,
        is_interruptible: options.interruptible,
        ..Program::default()
    };
    let storage = storage::Storage::new(&analysis, &units, &mut program);
    let nowhere = ScopeIndex(0);
    let mut lowerer = Lowerer {
        sources,
        analysis: &analysis,
        units: &units,
        permission: inline_wasm::Permission { allowed: &options.inline_wasm, loader },
        code: Builder::new(program.strings.intern(""), 0, 0, Span::default()),
        program,
        storage,
        interned: FxHashMap::default(),
        errors: Vec::new(),
        scope: nowhere,
        function: functions::Activation::new(nowhere),
    };
    lowerer.entries();
    if lowerer.errors.is_empty() { Ok((lowerer.program, warnings)) } else { Err(lowerer.errors) }
}

struct Lowerer<'a> {
    sources: &'a Sources,
    analysis: &'a Analysis,
    units: &'a load::Units,
    permission: inline_wasm::Permission<'a>,
    program: Program,
    storage: storage::Storage,
    interned: FxHashMap<Atom, StringId>,
    errors: Vec<Diagnostic>,
    /// The innermost scope of the code that is being lowered.
    scope: ScopeIndex,
    code: Builder,
    function: functions::Activation<'a>,
}
