//! A whole program: its functions and what they share.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Function, FunctionId, ScopeId, StringId, Strings, VariableId, WasmBlock};
use crate::interface::{ExportedFunction, Interface};
use crate::source::Span;

#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub strings: Strings,
    pub variables: Vec<Variable>,
    pub scopes: Vec<Scope>,
    /// One function per entry script or module. It takes no arguments, and an instance runs it at most once.
    pub entries: Vec<FunctionId>,
    pub exports: Vec<Export>,
    /// The functions that stand for methods of arrays, by their names; see [`crate::loops`].
    pub loops: BTreeMap<StringId, FunctionId>,
    pub interface: Interface,
    /// The variable that holds each of the interface's imports.
    pub imports: Vec<VariableId>,
    /// By definition: the variable that holds a class, and the keys of a struct that always has the same.
    pub classes: FxHashMap<usize, VariableId>,
    pub records: FxHashMap<usize, Box<[StringId]>>,
    /// Whether a host may set [`porf_abi::memory::HALT`], and whether it may do so from another thread.
    pub is_embedded: bool,
    pub is_interruptible: bool,
    pub wasm_blocks: Vec<WasmBlock>,
    pub patterns: crate::patterns::Patterns,
    /// Whether code that was not analysed with a script may share its globals.
    pub open_world: bool,
}

/// A binding in memory. It starts as a hole.
pub struct Variable {
    pub name: StringId,
    pub home: Home,
    /// Whether the runtime may write it, through an address from [`super::Op::VariableAddress`] or through its scope.
    pub aliased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// There is one per instance, at a fixed address.
    Static,
    /// In a scope object, at this index among its variables.
    Scope(ScopeId, u32),
}

#[derive(Default)]
pub struct Scope {
    pub variable_count: u32,
}

/// A function that the host can call: whatever a static variable holds once the entries have run.
pub struct Export {
    pub function: ExportedFunction,
    pub variable: VariableId,
    pub span: Span,
}

impl Program {
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    /// Whether it is one of [`Self::loops`].
    pub fn is_loop(&self, id: FunctionId) -> bool {
        self.function(id).flags & porf_abi::layout::function_info::HIDDEN != 0
    }

    /// A function's name and place, for people.
    pub fn describe(&self, id: FunctionId, sources: &crate::source::Sources) -> String {
        let function = self.function(id);
        if self.is_loop(id) {
            return format!("Array.{}", self.strings.text(function.name));
        }
        let Some((file, line)) = sources.line(function.span) else { return "(start)".into() };
        let name = self.strings.text(function.name).replace(char::is_control, " ");
        let is_file = self.entries.contains(&id) || function.span.start == function.span.end;
        let name = if !name.is_empty() {
            &name
        } else if is_file {
            "(top level)"
        } else {
            "(anonymous)"
        };
        format!("{name} {}:{line}", sources.name(file))
    }

    pub fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    pub fn add_scope(&mut self) -> ScopeId {
        self.scopes.push(Scope::default());
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// Adds a variable to a scope, or a static one. A scope may grow after code that makes it has been lowered.
    pub fn add_variable(&mut self, name: StringId, scope: Option<ScopeId>) -> VariableId {
        let home = scope.map_or(Home::Static, |id| {
            let count = &mut self.scopes[id.index()].variable_count;
            *count += 1;
            Home::Scope(id, *count - 1)
        });
        self.variables.push(Variable { name, home, aliased: false });
        VariableId(self.variables.len() as u32 - 1)
    }
}
