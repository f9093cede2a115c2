//! Opens scopes and puts declarations in them.

use porf_abi::functions::language::declaration;
use porf_abi::intrinsics::Intrinsic;
use swc_atoms::Atom;
use swc_common::Span;
use swc_ecma_ast::{FnDecl, Ident};

use super::walk::Walker;
use super::{Analysis, Binding, BindingId, BindingKind, Name, Runs, Scope, ScopeIndex, ScopeKind};

/// The properties that the global object starts with, besides those that hold an [`Intrinsic`].
const OTHER_GLOBALS: &[&str] = &[
    "atob",
    "btoa",
    "clearImmediate",
    "clearInterval",
    "clearTimeout",
    "decodeURI",
    "decodeURIComponent",
    "encodeURI",
    "encodeURIComponent",
    "escape",
    "eval",
    "global",
    "isFinite",
    "isNaN",
    "parseFloat",
    "parseInt",
    "queueMicrotask",
    "self",
    "setImmediate",
    "setInterval",
    "setTimeout",
    "structuredClone",
    "unescape",
];

impl Analysis {
    /// Starts a set of globals, for the scripts that are known to run together.
    pub fn add_global(&mut self) -> ScopeIndex {
        self.add_scope(ScopeKind::Global, None, 0)
    }

    /// Adds a scope that is like its parent, except as its kind implies.
    pub(super) fn add_scope(&mut self, kind: ScopeKind, parent: Option<ScopeIndex>, start: u32) -> ScopeIndex {
        use ScopeKind::*;
        let index = ScopeIndex(self.scopes.len());
        let outer = parent.map(|parent| &self[parent]);
        let inherit = |own: bool, field: fn(&Scope) -> ScopeIndex| outer.filter(|_| !own).map_or(index, field);
        let is_owner = matches!(kind, Script | Module | IndirectEval | Function | Arrow);
        let is_receiver = matches!(kind, Script | Module | IndirectEval | Function | Fields | StaticFields);
        self.scopes.push(Scope {
            kind,
            parent,
            owner: inherit(is_owner, |outer| outer.owner),
            host: inherit(!matches!(kind, Parameters | Body), |outer| outer.host),
            var_scope: inherit(matches!(kind, Module | Function | Arrow | Body), |outer| outer.var_scope),
            receiver: inherit(is_receiver, |outer| outer.receiver),
            strict: matches!(kind, Module | Class) || outer.is_some_and(|outer| outer.strict),
            once: !matches!(kind, IndirectEval | Function | Arrow | Fields) && outer.is_none_or(|outer| outer.once),
            bindings: Vec::new(),
            declared: Vec::new(),
            clash: None,
            home: None,
            derived: false,
            closes: false,
            awaits: false,
            cyclic: false,
            maps_arguments: false,
            has_eval: false,
            super_calls: Vec::new(),
            names: Default::default(),
            start,
            runs: Runs::InPlace,
        });
        index
    }

    pub(super) fn add_binding(&mut self, scope: ScopeIndex, name: Name, kind: BindingKind, ready: u32) -> BindingId {
        let id = BindingId(self.bindings.len());
        self.bindings.push(Binding {
            name: name.clone(),
            kind,
            scope,
            owner: self[scope].owner,
            used: false,
            captured: false,
            checked: false,
            in_runtime: false,
            aliased: false,
            assigned: false,
            escapes: false,
            ready,
            first_use: u32::MAX,
        });
        self[scope].names.insert(name, id);
        self[scope].bindings.push(id);
        id
    }

    /// The binding that `scope` has for `name`, which is made if need be.
    pub fn ensure(&mut self, scope: ScopeIndex, name: Name, kind: BindingKind) -> BindingId {
        self.own(scope, &name).unwrap_or_else(|| self.add_binding(scope, name, kind, 0))
    }
}

impl Walker<'_> {
    /// Runs `inside` in a new scope that lowering can find by `span`.
    pub(super) fn scoped(&mut self, kind: ScopeKind, span: Span, inside: impl FnOnce(&mut Self)) {
        let scope = self.analysis.add_scope(kind, Some(self.scope), span.lo.0);
        self.analysis[scope].once &= !self.in_loop;
        self.analysis.by_span.insert((span.lo.0, span.hi.0, kind), scope);
        self.within(scope, inside);
    }

    pub(super) fn within(&mut self, scope: ScopeIndex, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        inside(self);
        self.scope = outer;
    }

    /// Declares a name that is initialised from the position `ready` on.
    pub(super) fn declare(&mut self, name: &Atom, kind: BindingKind, ready: u32) -> BindingId {
        let scope = self.analysis.declaration_scope(self.scope, false);
        if scope != self.scope {
            let code = if kind == BindingKind::Const { declaration::CONST } else { declaration::LET };
            return self.declare_global(name, kind, code, ready);
        }
        // A function in a block may be declared twice. A repeated parameter has its own binding, and the last is found.
        let repeated = self.analysis.own_identifier(scope, name).filter(|_| kind == BindingKind::BlockFunction);
        repeated.unwrap_or_else(|| self.analysis.add_binding(scope, Name::Identifier(name.clone()), kind, ready))
    }

    fn declare_global(&mut self, name: &Atom, kind: BindingKind, code: i32, ready: u32) -> BindingId {
        let (analysis, unit) = (&mut *self.analysis, self.unit);
        let global = analysis[unit].var_scope;
        analysis[unit].declared.push((name.clone(), code));
        let id = analysis.own_identifier(global, name).unwrap_or_else(|| {
            let id = analysis.add_binding(global, Name::Identifier(name.clone()), kind, ready);
            analysis[id].owner = unit;
            id
        });
        // What depends on the state of the global object, or on which other code has run, is left to the runtime.
        let keeps_value = kind == BindingKind::Var
            && (Intrinsic::from_global_name(name).is_some() || OTHER_GLOBALS.contains(&name.as_str()));
        analysis[id].in_runtime |= analysis.open_world
            || analysis[unit].kind != ScopeKind::Script
            || analysis[id].owner != unit
            || keeps_value
            || matches!(name.as_str(), "undefined" | "NaN" | "Infinity");
        id
    }

    /// Declares a `var`, or a function that acts like one; `code` says which.
    pub(super) fn declare_var(&mut self, name: &Atom, code: i32) -> BindingId {
        let scope = self.analysis[self.scope].var_scope;
        let is_function = code == declaration::FUNCTION;
        let in_eval = self.is_in_sloppy_eval();
        if in_eval && code != declaration::BLOCK_FUNCTION && self.is_shadowed(self.unit, name) {
            self.analysis[self.unit].clash = Some(name.clone());
        }
        let kind = if is_function { BindingKind::Function } else { BindingKind::Var };
        let id = if self.analysis[scope].kind == ScopeKind::Global {
            self.declare_global(name, kind, code, 0)
        } else if in_eval {
            self.analysis[self.unit].declared.push((name.clone(), code));
            self.analysis.ensure(scope, Name::Identifier(name.clone()), BindingKind::EvalVar)
        } else {
            self.analysis.ensure(scope, Name::Identifier(name.clone()), kind)
        };
        let binding = &mut self.analysis[id];
        binding.assigned |= code != declaration::VAR;
        if is_function && !in_eval && binding.kind == BindingKind::Var {
            binding.kind = BindingKind::Function;
        }
        id
    }

    /// Whether a `var` here would be declared outside the `eval` that is being analysed.
    fn is_in_sloppy_eval(&self) -> bool {
        self.analysis[self.unit].kind == ScopeKind::DirectEval && self.analysis[self.scope].var_scope.0 < self.unit.0
    }

    /// Whether a scope around `inner` has a binding that a `var` cannot be hoisted past.
    fn is_shadowed(&self, inner: ScopeIndex, name: &Atom) -> bool {
        let analysis = &*self.analysis;
        let var_scope = analysis[inner].var_scope;
        for scope in analysis.chain(inner).skip(1) {
            let kind = analysis.own_identifier(scope, name).map(|id| analysis[id].kind);
            if scope == var_scope {
                return kind.is_some_and(BindingKind::is_lexical);
            }
            if kind.is_some_and(|kind| kind != BindingKind::CatchParameter) {
                return true;
            }
        }
        false
    }

    /// Declares a function, and says when its code can run.
    pub(super) fn declare_function(&mut self, name: &Ident, may_hoist: bool) -> Runs {
        let scope = &self.analysis[self.scope];
        if matches!(scope.kind, ScopeKind::Block | ScopeKind::Switch) {
            if may_hoist && !scope.strict {
                self.block_functions.push((self.scope, name.clone()));
            }
            return Runs::HeldBy(self.declare(&name.sym, BindingKind::BlockFunction, 0));
        }
        let is_local = scope.var_scope == self.scope || scope.kind == ScopeKind::Script;
        let id = self.declare_var(&name.sym, declaration::FUNCTION);
        if is_local && self.analysis[id].kind == BindingKind::Function { Runs::HeldBy(id) } else { Runs::From(0) }
    }

    pub(super) fn may_hoist(declaration: &FnDecl) -> bool {
        !declaration.function.is_async && !declaration.function.is_generator
    }

    /// Gives each function in a block a `var` too, unless that would clash (Annex B). All else must be declared.
    pub(super) fn hoist_block_functions(&mut self) {
        for (block, name) in std::mem::take(&mut self.block_functions) {
            self.within(block, |this| {
                let analysis = &*this.analysis;
                let var_scope = analysis[block].var_scope;
                let is_parameter = analysis.chain(var_scope).take_while(|&it| analysis[it].host != it).any(|scope| {
                    let kind = analysis.own_identifier(scope, &name.sym).map(|id| analysis[id].kind);
                    matches!(kind, Some(BindingKind::Parameter | BindingKind::Arguments))
                });
                if this.is_shadowed(block, &name.sym) || is_parameter && !this.is_in_sloppy_eval() {
                    return;
                }
                this.declare_var(&name.sym, declaration::BLOCK_FUNCTION);
                this.analysis.hoisted_functions.insert(name.span.lo.0);
                if let Some(id) = this.analysis.own_identifier(block, &name.sym) {
                    this.analysis[id].first_use = name.span.lo.0;
                }
            });
        }
    }
}
