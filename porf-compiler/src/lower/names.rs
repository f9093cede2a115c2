//! Reads, writes and deletes identifiers, and reads `this`.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use swc_ecma_ast::Ident;

use super::Lowerer;
use crate::ir::{Op, UnaryOp, Value};
use crate::scope::{BindingId, BindingKind, Name, Resolution, ScopeKind};

/// An identifier that has been looked up.
pub(super) struct Resolved<'a> {
    pub identifier: &'a Ident,
    meanings: Resolution,
    /// If it has dynamic meanings, the one that applies: a `with` object, the index of a variable, or `undefined`.
    found: Option<Value>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn resolve(&mut self, identifier: &'a Ident) -> Resolved<'a> {
        self.at(identifier.span);
        let meanings = self.analysis.resolve(self.scope, &identifier.sym);
        let found = (!meanings.dynamic.is_empty()).then(|| self.search(identifier, &meanings.dynamic));
        Resolved { identifier, meanings, found }
    }

    fn search(&mut self, identifier: &Ident, dynamic: &[BindingId]) -> Value {
        let (found, end) = (self.code.new_local(None), self.code.new_block());
        for (index, &id) in (0_i32..).zip(dynamic) {
            let value = self.load(id);
            if self.analysis[id].kind == BindingKind::EvalVar {
                let index = self.number(index);
                self.code.write(found, index);
                let is_absent = self.unary(UnaryOp::IsHole, value);
                self.jump_unless(is_absent, end);
            } else {
                self.code.write(found, value);
                let name = self.atom(&identifier.sym);
                let has = self.runtime(RuntimeFn::WithHas, &[value, name]);
                self.jump_if(has, end);
            }
        }
        let undefined = self.undefined();
        self.code.write(found, undefined);
        self.fall_into(end);
        self.code.read(found)
    }

    /// Does one of three things, by what the name turned out to mean.
    fn by_meaning(
        &mut self,
        name: &Resolved<'_>,
        in_object: impl FnOnce(&mut Self, Value, Value) -> Value,
        in_variable: impl Fn(&mut Self, BindingId) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let Some(found) = name.found else { return otherwise(self) };
        let (result, end) = (self.code.new_local(None), self.code.new_block());
        let finish = |this: &mut Self, value| {
            this.code.write(result, value);
            this.code.jump(end);
        };
        let is_variable = |id: BindingId| self.analysis[id].kind == BindingKind::EvalVar;
        let variables: Vec<_> = (0..).zip(&name.meanings.dynamic).filter(|(_, id)| is_variable(**id)).collect();
        if variables.len() < name.meanings.dynamic.len() {
            let is_object = self.unary(UnaryOp::IsObject, found);
            self.when(is_object, |this| {
                let key = this.atom(&name.identifier.sym);
                let value = in_object(this, found, key);
                finish(this, value);
            });
        }
        for (index, &id) in variables {
            let is_this_one = self.equals_int(found, index);
            self.when(is_this_one, |this| {
                let value = in_variable(this, id);
                finish(this, value);
            });
        }
        let value = otherwise(self);
        finish(self, value);
        self.code.switch_to(end);
        self.code.read(result)
    }

    fn needs_check(&self, name: &Resolved<'_>, id: BindingId) -> bool {
        self.analysis.needs_check(self.scope, name.identifier.span.lo.0, id)
    }

    /// `get_global` is the runtime function that reads a free name.
    pub(super) fn read_name(&mut self, name: &Resolved<'_>, get_global: RuntimeFn) -> Value {
        let in_object = |this: &mut Self, object, key| {
            let strict = this.strict_flag();
            this.runtime(RuntimeFn::WithGet, &[object, key, strict])
        };
        self.by_meaning(name, in_object, Self::load, |this| {
            match (name.meanings.binding, name.identifier.sym.as_str()) {
                (Some(id), _) if this.needs_check(name, id) => this.load_checked(id),
                (Some(id), _) => this.load(id),
                (None, "undefined") => this.undefined(),
                (None, "NaN") => this.number(f64::NAN),
                (None, "Infinity") => this.number(f64::INFINITY),
                (None, free) => this.imported(free).unwrap_or_else(|| {
                    let key = this.atom(&name.identifier.sym);
                    this.runtime(get_global, &[key])
                }),
            }
        })
    }

    pub(super) fn write_name(&mut self, name: &Resolved<'_>, value: Value) {
        self.at(name.identifier.span);
        let in_object = |this: &mut Self, object, key| {
            let strict = this.strict_flag();
            this.runtime(RuntimeFn::WithSet, &[object, key, value, strict])
        };
        let in_variable = |this: &mut Self, id| {
            this.store(id, value);
            value
        };
        self.by_meaning(name, in_object, in_variable, |this| {
            let Some(id) = name.meanings.binding else {
                let arguments = [this.atom(&name.identifier.sym), value, this.strict_flag()];
                return this.runtime(RuntimeFn::SetGlobal, &arguments);
            };
            let kind = this.analysis[id].kind;
            if this.needs_check(name, id) && !matches!(kind, BindingKind::Import(_)) {
                this.load_checked(id);
            }
            match kind {
                BindingKind::FunctionName if !this.is_strict() => value,
                BindingKind::Const | BindingKind::FunctionName | BindingKind::Import(_) => {
                    this.throw_error(Intrinsic::TypeError, "Assignment to constant variable.")
                }
                _ => in_variable(this, id),
            }
        });
    }

    /// In strict code, whether a name that no code declares exists before the value to assign is computed.
    pub(super) fn probe_undeclared(&mut self, name: &Resolved<'_>) -> Option<Value> {
        let symbol = &name.identifier.sym;
        let is_free = name.meanings.binding.is_none() && name.found.is_none();
        (is_free && self.is_strict() && self.analysis.lookup(self.scope, &Name::Identifier(symbol.clone())).is_none())
            .then(|| {
                let key = self.atom(symbol);
                self.runtime(RuntimeFn::HasGlobal, &[key])
            })
    }

    pub(super) fn delete_name(&mut self, name: &Resolved<'_>) -> Value {
        let in_object = |this: &mut Self, object, key| {
            let strict = this.strict_flag();
            this.runtime(RuntimeFn::DeleteProperty, &[object, key, strict])
        };
        let in_variable = |this: &mut Self, id| {
            let hole = this.hole();
            this.store(id, hole);
            this.boolean(true)
        };
        self.by_meaning(name, in_object, in_variable, |this| {
            if name.meanings.binding.is_some() {
                return this.boolean(false);
            }
            let key = this.atom(&name.identifier.sym);
            this.runtime(RuntimeFn::DeleteGlobal, &[key])
        })
    }

    /// The `this` of a call of the name.
    pub(super) fn receiver_of_name(&mut self, name: &Resolved<'_>) -> Value {
        self.by_meaning(name, |_, object, _| object, |this, _| this.undefined(), Self::undefined)
    }

    /// Gives a lexical binding or a parameter of the current scope its first value.
    pub(super) fn initialize(&mut self, identifier: &Ident, value: Value) {
        let scope = self.analysis.declaration_scope(self.scope, false);
        match self.analysis.own_identifier(scope, &identifier.sym).filter(|&id| !self.analysis[id].in_runtime) {
            Some(id) => self.store(id, value),
            None => {
                let name = self.atom(&identifier.sym);
                self.runtime(RuntimeFn::InitializeGlobal, &[name, value]);
            }
        }
    }

    pub(super) fn this(&mut self) -> Value {
        let receiver = self.analysis[self.scope].receiver;
        match self.analysis.own(receiver, &Name::This) {
            Some(id) if self.analysis[receiver].derived => self.load_checked(id),
            Some(id) => self.load(id),
            None if self.analysis[receiver].kind == ScopeKind::Module => self.undefined(),
            None => self.code.emit(Op::Intrinsic(Intrinsic::Global), &[]),
        }
    }
}
