//! Destructuring, and the binding of plain names.

use porf_abi::functions::RuntimeFn;
use swc_ecma_ast::*;

use super::Lowerer;
use super::control::Control;
use super::functions::Naming;
use super::iteration::Iteration;
use super::places::{Key, Place, Uses};
use crate::ir::{self, LocalId, Value};
use crate::scope::tree::Target;

/// What a pattern does to its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binds {
    Assign,
    Initialize,
}

impl Binds {
    pub fn of(kind: VarDeclKind) -> Self {
        if kind == VarDeclKind::Var { Self::Assign } else { Self::Initialize }
    }
}

/// The name that a pattern consists of, which an anonymous function assigned to it takes.
pub(super) fn naming(pattern: &Pat) -> Naming<'_> {
    match pattern {
        Pat::Ident(identifier) => Naming::Identifier(&identifier.sym),
        Pat::Expr(target) => target.as_ident().map_or(Naming::None, |identifier| Naming::Identifier(&identifier.sym)),
        _ => Naming::None,
    }
}

impl<'a> Lowerer<'a> {
    /// Evaluates the pattern if it is a reference, then `source`, then any default, and binds the result.
    pub(super) fn bind(&mut self, pattern: &'a Pat, binds: Binds, source: impl FnOnce(&mut Self) -> Value) {
        let (pattern, default) = match pattern {
            Pat::Assign(assign) => (&*assign.left, Some(&*assign.right)),
            Pat::Rest(rest) => (&*rest.arg, None),
            _ => (pattern, None),
        };
        let value = |this: &mut Self| {
            let value = source(this);
            this.or_default(value, default, naming(pattern))
        };
        match pattern {
            Pat::Ident(identifier) => self.bind_name(identifier, binds, value),
            Pat::Expr(target) => {
                let (place, value) = (self.place(Target::of(target), Uses::Once), value(self));
                self.write(&place, value);
            }
            Pat::Array(array) => {
                let value = value(self);
                self.array_pattern(array, value, binds);
            }
            Pat::Object(object) => {
                let value = value(self);
                self.object_pattern(object, value, binds);
            }
            other => _ = self.unsupported(swc_common::Spanned::span(other), "this pattern"),
        }
    }

    fn bind_name(&mut self, identifier: &'a Ident, binds: Binds, value: impl FnOnce(&mut Self) -> Value) {
        let place = (binds == Binds::Assign).then(|| Place::Name(self.resolve(identifier)));
        let value = value(self);
        match place {
            Some(place) => self.write(&place, value),
            None => self.initialize(identifier, value),
        }
    }

    fn or_default(&mut self, value: Value, default: Option<&'a Expr>, naming: Naming<'_>) -> Value {
        let Some(default) = default else { return value };
        let is_missing = self.unary(ir::UnaryOp::IsUndefined, value);
        self.choose(is_missing, |this| this.named(default, naming), |_| value)
    }

    pub(super) fn object_pattern(&mut self, pattern: &'a ObjectPat, source: Value, binds: Binds) {
        self.at(pattern.span);
        // Where nothing can be seen to happen first, reading the first property is the check.
        let is_plain = |property: &ObjectPatProp| match property {
            ObjectPatProp::KeyValue(property) => !property.key.is_computed(),
            ObjectPatProp::Assign(_) => true,
            ObjectPatProp::Rest(_) => false,
        };
        if binds == Binds::Assign || !pattern.props.first().is_some_and(is_plain) {
            self.runtime(RuntimeFn::RequireObjectCoercible, &[source]);
        }
        let mut taken = Vec::new();
        for property in &pattern.props {
            match property {
                ObjectPatProp::KeyValue(property) => {
                    let key = self.property_key(&property.key);
                    taken.push(key);
                    self.bind(&property.value, binds, |this| this.get(source, key));
                }
                ObjectPatProp::Assign(property) => {
                    let key = Key::Constant(self.intern(&property.key.sym));
                    taken.push(key);
                    self.bind_name(&property.key, binds, |this| {
                        let value = this.get(source, key);
                        this.or_default(value, property.value.as_deref(), Naming::Key(key))
                    });
                }
                ObjectPatProp::Rest(rest) => self.bind(&rest.arg, binds, |this| {
                    let excluded: Vec<_> = taken.iter().map(|&key| this.key_value(key)).collect();
                    let (rest, excluded) =
                        (this.code.emit(ir::Op::NewObject(Box::default()), &[]), this.list(&excluded));
                    this.runtime(RuntimeFn::CopyDataProperties, &[rest, source, excluded]);
                    rest
                }),
            }
        }
    }

    pub(super) fn array_pattern(&mut self, pattern: &'a ArrayPat, source: Value, binds: Binds) {
        self.at(pattern.span);
        let mut iteration = self.open_iterator(source);
        let no = self.boolean(false);
        let done = self.temporary(no);
        iteration.done = Some(done);
        let elements = |this: &mut Self| {
            for element in &pattern.elems {
                match element {
                    None => _ = this.take_element(iteration, done, RuntimeFn::IteratorSkip),
                    Some(rest @ Pat::Rest(_)) => this.bind(rest, binds, |this| this.take_rest(iteration, done)),
                    Some(element) => {
                        this.bind(element, binds, |this| this.take_element(iteration, done, RuntimeFn::IteratorStep))
                    }
                }
            }
        };
        if binds == Binds::Initialize && pattern.elems.iter().flatten().all(Pat::is_ident) {
            // Only the iterator itself can throw, and then it is not closed.
            elements(self);
        } else {
            self.function.controls.push(Control::Iterator { iteration, handler: self.code.handler });
            self.catching(elements, |this, error| this.abort_iterator(iteration, error));
            self.function.controls.pop();
        }
        self.close_iterator(iteration);
    }

    fn take_element(&mut self, iteration: Iteration, done: LocalId, step: RuntimeFn) -> Value {
        let (exhausted, was_done) = (self.code.new_block(), self.code.read(done));
        self.jump_if(was_done, exhausted);
        self.set_flag(done, true);
        let value = self.step_iterator(iteration, step, exhausted);
        self.set_flag(done, false);
        self.merge(value, exhausted, Self::undefined)
    }

    fn take_rest(&mut self, iteration: Iteration, done: LocalId) -> Value {
        let was_done = self.code.read(done);
        self.set_flag(done, true);
        self.choose(was_done, |this| this.list(&[]), |this| this.on_iterator(RuntimeFn::IteratorRest, iteration, None))
    }

    fn set_flag(&mut self, flag: LocalId, value: bool) {
        let value = self.boolean(value);
        self.code.write(flag, value);
    }
}
