//! Shorthands for instructions and for small pieces of control flow.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use swc_atoms::{Atom, Wtf8Atom};
use swc_common::Span;

use super::Lowerer;
use crate::diagnostic::Diagnostic;
use crate::ir::{BinaryOp, BlockId, Constant, LocalId, Op, StringId, UnaryOp, Value};

impl Lowerer<'_> {
    /// Sets the source position of what is emitted next.
    pub(super) fn at(&mut self, span: Span) {
        self.code.span = span.into();
    }

    /// Reports syntax that cannot be compiled, and gives a value to go on with.
    pub(super) fn unsupported(&mut self, span: Span, what: &str) -> Value {
        self.errors.push(Diagnostic::error(self.sources, span, format!("{what} cannot be compiled")));
        self.undefined()
    }

    pub(super) fn intern(&mut self, text: &Atom) -> StringId {
        if let Some(&id) = self.interned.get(text) {
            return id;
        }
        let id = self.program.strings.intern(text);
        self.interned.insert(text.clone(), id);
        id
    }

    pub(super) fn intern_literal(&mut self, text: &Wtf8Atom) -> StringId {
        self.program.strings.intern_units(&text.to_ill_formed_utf16().collect::<Vec<_>>())
    }

    pub(super) fn undefined(&mut self) -> Value {
        self.code.constant(Constant::Undefined)
    }

    pub(super) fn hole(&mut self) -> Value {
        self.code.constant(Constant::Hole)
    }

    pub(super) fn boolean(&mut self, value: bool) -> Value {
        self.code.constant(Constant::Boolean(value))
    }

    pub(super) fn number(&mut self, value: impl Into<f64>) -> Value {
        self.code.constant(Constant::number(value.into()))
    }

    /// A flag for a runtime function.
    pub(super) fn flag(&mut self, value: bool) -> Value {
        self.number(i32::from(value))
    }

    pub(super) fn string(&mut self, id: StringId) -> Value {
        self.code.constant(Constant::String(id))
    }

    pub(super) fn text(&mut self, text: &str) -> Value {
        let id = self.program.strings.intern(text);
        self.string(id)
    }

    pub(super) fn atom(&mut self, text: &Atom) -> Value {
        let id = self.intern(text);
        self.string(id)
    }

    pub(super) fn is_strict(&self) -> bool {
        self.analysis[self.scope].strict
    }

    pub(super) fn strict_flag(&mut self) -> Value {
        self.flag(self.is_strict())
    }

    pub(super) fn runtime(&mut self, function: RuntimeFn, arguments: &[Value]) -> Value {
        self.code.emit(Op::Runtime(function), arguments)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        self.code.emit(Op::Unary(op), &[operand])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.code.emit(Op::Binary(op), &[left, right])
    }

    pub(super) fn equals_int(&mut self, value: Value, int: i32) -> Value {
        let int = self.number(int);
        self.binary(BinaryOp::StrictEquals, value, int)
    }

    pub(super) fn get_named(&mut self, object: Value, key: &str) -> Value {
        let key = self.program.strings.intern(key);
        self.code.emit(Op::GetProperty(key), &[object])
    }

    /// Calls a function that the program has not named.
    pub(super) fn invoke(&mut self, callee: Value, this: Value, arguments: &[Value]) -> Value {
        self.code.emit(Op::Call(None), &[&[callee, this], arguments].concat())
    }

    /// An array of any number of values.
    pub(super) fn list(&mut self, values: &[Value]) -> Value {
        let (first, rest) = values.split_at(values.len().min(porf_abi::call::MAX_ARGUMENTS as usize));
        let list = self.code.emit(Op::NewArray, first);
        for &value in rest {
            self.runtime(RuntimeFn::AppendElement, &[list, value]);
        }
        list
    }

    /// Throws a new error. Its result stands for the value of the code that failed.
    pub(super) fn throw_error(&mut self, constructor: Intrinsic, message: &str) -> Value {
        let arguments = [self.number(constructor as u8), self.text(message)];
        self.runtime(RuntimeFn::ThrowError, &arguments);
        self.code.unreachable();
        self.undefined()
    }

    pub(super) fn temporary(&mut self, value: Value) -> LocalId {
        let local = self.code.new_local(None);
        self.code.write(local, value);
        local
    }

    /// Goes on in `block`, which the current block falls into.
    pub(super) fn fall_into(&mut self, block: BlockId) {
        self.code.jump(block);
        self.code.switch_to(block);
    }

    /// Leaves for `target` if the condition is truthy.
    pub(super) fn jump_if(&mut self, condition: Value, target: BlockId) {
        let next = self.code.new_block();
        self.code.branch(condition, target, next);
        self.code.switch_to(next);
    }

    pub(super) fn jump_unless(&mut self, condition: Value, target: BlockId) {
        let next = self.code.new_block();
        self.code.branch(condition, next, target);
        self.code.switch_to(next);
    }

    pub(super) fn when<T>(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> T) {
        let end = self.code.new_block();
        self.jump_unless(condition, end);
        then(self);
        self.fall_into(end);
    }

    pub(super) fn unless<T>(&mut self, condition: Value, otherwise: impl FnOnce(&mut Self) -> T) {
        let end = self.code.new_block();
        self.jump_if(condition, end);
        otherwise(self);
        self.fall_into(end);
    }

    /// The value of `condition ? then : otherwise`.
    pub(super) fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let other = self.code.new_block();
        self.jump_unless(condition, other);
        let value = then(self);
        self.merge(value, other, otherwise)
    }

    /// Joins the current block, which has computed `value`, with one that is to compute its own.
    pub(super) fn merge(&mut self, value: Value, other: BlockId, otherwise: impl FnOnce(&mut Self) -> Value) -> Value {
        let (result, end) = (self.temporary(value), self.code.new_block());
        self.code.jump(end);
        self.code.switch_to(other);
        let value = otherwise(self);
        self.code.write(result, value);
        self.fall_into(end);
        self.code.read(result)
    }

    /// Runs `body`, and `handler` with what it throws.
    pub(super) fn catching(&mut self, body: impl FnOnce(&mut Self), handler: impl FnOnce(&mut Self, Value)) {
        let (landing, end) = (self.code.new_block(), self.code.new_block());
        let outer = self.code.handler.replace(landing);
        body(self);
        self.code.handler = outer;
        self.code.jump(end);
        self.code.switch_to(landing);
        let error = self.code.emit(Op::Caught, &[]);
        handler(self, error);
        self.fall_into(end);
    }
}
