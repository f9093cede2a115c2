//! Finds names that are declared twice.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::Ident;

use super::Checker;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// The top of a script, function or static block, where a function declaration is like a `var`.
    Function,
    Module,
    /// A `catch` clause shares one scope with its block.
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Var,
    Lexical,
    Parameter,
    /// A parameter that may share its name with another: of a sloppy function with only plain names.
    RepeatableParameter,
    /// A plain function in a block of sloppy code, which may be repeated (B.3.2.4).
    SloppyFunction,
    /// A `catch` parameter that is a plain name, which a `var` may repeat (B.3.4).
    PlainCatch,
}

pub(super) struct Scope {
    kind: ScopeKind,
    /// A `var` is entered in every scope that it is hoisted through.
    names: FxHashMap<Atom, Binding>,
}

impl Checker<'_> {
    pub(super) fn in_scope(&mut self, kind: ScopeKind, check: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope { kind, names: FxHashMap::default() });
        check(self);
        self.scopes.pop();
    }

    pub(super) fn scope_kind(&self) -> ScopeKind {
        self.scopes.last().map_or(ScopeKind::Function, |scope| scope.kind)
    }

    pub(super) fn is_declared_here(&self, name: &Atom) -> bool {
        self.scopes.last().is_some_and(|scope| scope.names.contains_key(name))
    }

    pub(super) fn declare(&mut self, name: &Ident, binding: Binding) {
        use Binding::*;
        for scope in self.scopes.iter_mut().rev() {
            match (scope.names.get(&name.sym), binding) {
                (None, _) => drop(scope.names.insert(name.sym.clone(), binding)),
                (Some(PlainCatch), Var) => {}
                (Some(Var | Parameter | RepeatableParameter), Var)
                | (Some(RepeatableParameter), RepeatableParameter)
                | (Some(SloppyFunction), SloppyFunction) => return,
                _ => return self.error(name, format!("`{}` is already declared", name.sym)),
            }
            if binding != Var || scope.kind != ScopeKind::Block {
                return;
            }
        }
    }
}
