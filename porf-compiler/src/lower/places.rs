//! References: what can be read, assigned, updated and deleted.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use swc_common::Span;
use swc_ecma_ast::*;

use super::Lowerer;
use super::expressions::{arithmetic, is_primitive};
use super::functions::Naming;
use super::names::Resolved;
use super::patterns::Binds;
use crate::ir::{self, Op, StringId, Value};
use crate::scope::Name;
use crate::scope::tree::{Target, bare};

/// A property key.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Constant(StringId),
    Computed(Value),
}

/// A reference whose parts have been evaluated.
pub(super) enum Place<'a> {
    Name(Resolved<'a>),
    Property {
        object: Value,
        key: Key,
        span: Span,
    },
    Super {
        base: Value,
        key: Key,
        this: Value,
    },
    Private {
        object: Value,
        name: &'a PrivateName,
    },
    /// Evaluating it has thrown.
    Nowhere,
}

/// Whether a place is used once, or read and then written, so that its key must be converted beforehand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Uses {
    Once,
    Twice,
}

impl<'a> Lowerer<'a> {
    pub(super) fn key_value(&mut self, key: Key) -> Value {
        match key {
            Key::Constant(id) => self.string(id),
            Key::Computed(value) => value,
        }
    }

    /// The key, if instructions can name it.
    pub(super) fn named_key(&self, key: Key) -> Option<StringId> {
        match key {
            Key::Constant(id) if !self.program.strings.may_be_numeric(id) => Some(id),
            _ => None,
        }
    }

    /// Evaluates the key in a literal, a class or a pattern, down to a primitive.
    pub(super) fn property_key(&mut self, name: &'a PropName) -> Key {
        match name {
            PropName::Ident(name) => Key::Constant(self.intern(&name.sym)),
            PropName::Str(text) => Key::Constant(self.intern_literal(&text.value)),
            PropName::BigInt(number) => Key::Constant(self.program.strings.intern(&number.value.to_string())),
            PropName::Num(number) => Key::Computed(self.number(number.value)),
            PropName::Computed(computed) => match self.subscript(&computed.expr) {
                Key::Computed(key) if !is_primitive(&computed.expr) => {
                    Key::Computed(self.runtime(RuntimeFn::ToKey, &[key]))
                }
                key => key,
            },
        }
    }

    fn subscript(&mut self, key: &'a Expr) -> Key {
        match bare(key) {
            Expr::Lit(Lit::Str(text)) => Key::Constant(self.intern_literal(&text.value)),
            _ => Key::Computed(self.expression(key)),
        }
    }

    fn settle_key(&mut self, object: Value, key: Key, source: &Expr, uses: Uses) -> Key {
        match key {
            Key::Computed(key) if uses == Uses::Twice && !is_primitive(source) => {
                Key::Computed(self.runtime(RuntimeFn::ToElementKey, &[object, key]))
            }
            _ => key,
        }
    }

    pub(super) fn get(&mut self, object: Value, key: Key) -> Value {
        if let Some(name) = self.named_key(key) {
            return self.code.emit(Op::GetProperty(name), &[object]);
        }
        let key = self.key_value(key);
        self.code.emit(Op::GetElement, &[object, key])
    }

    pub(super) fn set(&mut self, object: Value, key: Key, value: Value) {
        let strict = self.is_strict();
        if let Some(key) = self.named_key(key) {
            self.code.emit(Op::SetProperty { key, strict }, &[object, value]);
        } else {
            let key = self.key_value(key);
            self.code.emit(Op::SetElement { strict }, &[object, key, value]);
        }
    }

    /// CreateDataPropertyOrThrow.
    pub(super) fn define(&mut self, object: Value, key: Key, value: Value) {
        if let Some(name) = self.named_key(key) {
            self.code.emit(Op::DefineField(name), &[object, value]);
        } else {
            let key = self.key_value(key);
            self.runtime(RuntimeFn::DefineElement, &[object, key, value]);
        }
    }

    pub(super) fn place(&mut self, target: Target<'a>, uses: Uses) -> Place<'a> {
        match target {
            Target::Identifier(identifier) => Place::Name(self.resolve(identifier)),
            Target::Member(member) => {
                let object = self.expression(&member.obj);
                self.member(object, member, uses)
            }
            Target::Super(member) => self.super_member(member, uses),
            Target::Value(_) | Target::Invalid => {
                if let Target::Value(value) = target {
                    self.expression(value);
                }
                self.throw_error(Intrinsic::ReferenceError, "Invalid left-hand side in assignment");
                Place::Nowhere
            }
        }
    }

    /// The place of a member expression whose object has been evaluated.
    pub(super) fn member(&mut self, object: Value, member: &'a MemberExpr, uses: Uses) -> Place<'a> {
        match &member.prop {
            MemberProp::Ident(name) => {
                Place::Property { object, key: Key::Constant(self.intern(&name.sym)), span: name.span }
            }
            MemberProp::PrivateName(name) => Place::Private { object, name },
            MemberProp::Computed(computed) => {
                let key = self.subscript(&computed.expr);
                Place::Property { object, key: self.settle_key(object, key, &computed.expr, uses), span: computed.span }
            }
        }
    }

    fn super_member(&mut self, member: &'a SuperPropExpr, uses: Uses) -> Place<'a> {
        let this = self.this();
        let mut key = match &member.prop {
            SuperProp::Ident(name) => Key::Constant(self.intern(&name.sym)),
            SuperProp::Computed(computed) => self.subscript(&computed.expr),
        };
        let Some(home) = self.analysis[self.analysis[self.scope].receiver].home else {
            self.unsupported(member.span, "`super` outside a method");
            return Place::Nowhere;
        };
        let home = self.load_hidden(home.scope, Name::HomeObject { is_static: home.is_static });
        let base = self.runtime(RuntimeFn::SuperOf, &[home]);
        if let SuperProp::Computed(computed) = &member.prop {
            key = self.settle_key(base, key, &computed.expr, uses);
        }
        Place::Super { base, key, this }
    }

    pub(super) fn read(&mut self, place: &Place<'_>) -> Value {
        match *place {
            Place::Name(ref name) => self.read_name(name, RuntimeFn::GetGlobal),
            Place::Property { object, key, span } => {
                self.at(span);
                self.get(object, key)
            }
            Place::Super { base, key, this } => {
                let key = self.key_value(key);
                self.runtime(RuntimeFn::GetSuper, &[base, key, this])
            }
            Place::Private { object, name } => self.get_private(object, name),
            Place::Nowhere => self.undefined(),
        }
    }

    pub(super) fn write(&mut self, place: &Place<'_>, value: Value) {
        match *place {
            Place::Name(ref name) => self.write_name(name, value),
            Place::Property { object, key, span } => {
                self.at(span);
                self.set(object, key, value);
            }
            Place::Super { base, key, this } => {
                let arguments = [base, self.key_value(key), value, this, self.strict_flag()];
                self.runtime(RuntimeFn::SetSuper, &arguments);
            }
            Place::Private { object, name } => self.set_private(object, name, value),
            Place::Nowhere => {}
        }
    }

    /// The `this` of a call of what the place holds.
    pub(super) fn receiver(&mut self, place: &Place<'_>) -> Value {
        match *place {
            Place::Name(ref name) => self.receiver_of_name(name),
            Place::Property { object, .. } | Place::Private { object, .. } | Place::Super { this: object, .. } => {
                object
            }
            Place::Nowhere => self.undefined(),
        }
    }

    pub(super) fn delete(&mut self, operand: &'a Expr) -> Value {
        match Target::of(operand) {
            Target::Value(Expr::OptChain(chain)) => self.delete_chain(chain),
            Target::Value(value) => {
                self.expression(value);
                self.boolean(true)
            }
            target => {
                let place = self.place(target, Uses::Once);
                self.delete_place(&place)
            }
        }
    }

    pub(super) fn delete_place(&mut self, place: &Place<'_>) -> Value {
        match *place {
            Place::Name(ref name) => self.delete_name(name),
            Place::Property { object, key, span } => {
                self.at(span);
                let arguments = [object, self.key_value(key), self.strict_flag()];
                self.runtime(RuntimeFn::DeleteProperty, &arguments)
            }
            _ => self.throw_error(Intrinsic::ReferenceError, "Unsupported reference to 'super'"),
        }
    }

    pub(super) fn assignment(&mut self, assignment: &'a AssignExpr) -> Value {
        let AssignExpr { left, right, op, span } = assignment;
        let target = match left {
            AssignTarget::Simple(target) => target,
            AssignTarget::Pat(pattern) => {
                let value = self.expression(right);
                match pattern {
                    AssignTargetPat::Array(array) => self.array_pattern(array, value, Binds::Assign),
                    AssignTargetPat::Object(object) => self.object_pattern(object, value, Binds::Assign),
                    AssignTargetPat::Invalid(_) => return self.unsupported(*span, "this assignment"),
                }
                return value;
            }
        };
        let naming = target.as_ident().map_or(Naming::None, |identifier| Naming::Identifier(&identifier.sym));
        let place =
            self.place(Target::of_assignment(target), if *op == AssignOp::Assign { Uses::Once } else { Uses::Twice });
        let Some(op) = op.to_update() else { return self.plain_assignment(&place, right, naming) };
        let old = self.read(&place);
        let Some(op) = arithmetic(op) else {
            return self.short_circuit(op, old, |this| {
                let value = this.named(right, naming);
                this.write(&place, value);
                value
            });
        };
        let operand = self.expression(right);
        self.at(*span);
        let value = self.binary(op, old, operand);
        self.write(&place, value);
        value
    }

    fn plain_assignment(&mut self, place: &Place<'_>, right: &'a Expr, naming: Naming<'_>) -> Value {
        let probe = if let Place::Name(name) = place { self.probe_undeclared(name).map(|it| (it, name)) } else { None };
        let value = self.named(right, naming);
        if let Some((existed, name)) = probe {
            let message = format!("{} is not defined", name.identifier.sym);
            self.unless(existed, |this| this.throw_error(Intrinsic::ReferenceError, &message));
        }
        self.write(place, value);
        value
    }

    pub(super) fn update(&mut self, update: &'a UpdateExpr, is_used: bool) -> Value {
        let place = self.place(Target::of(&update.arg), Uses::Twice);
        let mut old = self.read(&place);
        let gives_old = is_used && !update.prefix;
        if gives_old {
            old = self.unary(ir::UnaryOp::ToNumeric, old);
        }
        let op = if update.op == UpdateOp::PlusPlus { ir::UnaryOp::Increment } else { ir::UnaryOp::Decrement };
        let new = self.unary(op, old);
        self.write(&place, new);
        if gives_old { old } else { new }
    }
}
