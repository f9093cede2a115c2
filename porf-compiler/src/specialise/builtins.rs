//! Inlines calls of the small built-ins.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::memory;

use super::builder::Builder;
use super::operands::{Numeric, Operand};
use crate::ir::{Comparison, Constant, FloatOp, IntOp, KnownShape, Range, Rep, Typed, Value};
use crate::predict::types::{ABSENT, FRACTION, INT, NEGATIVE_ZERO, UNDEFINED};
use crate::predict::{Builtin, Type, typed_array_kind};

impl Builder<'_, '_, '_> {
    pub fn construct_builtin(&mut self, class: Intrinsic, arguments: &[Operand]) -> Option<Operand> {
        let op = if class == Intrinsic::Array {
            Typed::NewArrayOfLength
        } else {
            Typed::NewTypedArray(typed_array_kind(class)?)
        };
        let &[length] = arguments else { return None };
        (self.numeric(length) <= Numeric::Float
            && self.rep(length) != Rep::Bool
            && length.expected.without(ABSENT).is(INT | NEGATIVE_ZERO))
        .then(|| {
            let length = self.as_int(length);
            let length = self.within(length, Range::LENGTH);
            let object = self.check(op, &[length], Rep::Object);
            self.plain(object)
        })
    }

    pub fn call_builtin(
        &mut self,
        site: Value,
        builtin: Builtin,
        receiver: Operand,
        arguments: &[Operand],
    ) -> Option<Operand> {
        let (expected, tested) = (self.expected(site), self.facts().is_tested(site));
        match (builtin, arguments) {
            (Builtin::Push | Builtin::Pop, _) if self.sequence_shapes(receiver)? != [KnownShape::Array] => return None,
            (Builtin::Push, [_, ..]) => return Some(self.push(receiver, arguments)),
            (Builtin::Pop, []) => return Some(self.pop(receiver, tested || expected.has(UNDEFINED))),
            _ if arguments.iter().any(|&argument| self.numeric(argument) == Numeric::No) => return None,
            _ => {}
        }
        let result = match (builtin, arguments) {
            (Builtin::Float(op), &[argument]) => {
                let float = self.as_float(argument);
                self.float_op(op, &[float])
            }
            (Builtin::Math(RuntimeFn::MathPow, _), &[base, exponent]) => {
                return Some(self.power(base, exponent, expected));
            }
            (Builtin::Math(function, count), _) if count == arguments.len() => {
                let floats: Vec<_> = arguments.iter().map(|&argument| self.as_float(argument)).collect();
                self.emit(Typed::Math(function), &floats, Rep::Float)
            }
            (Builtin::Rounding(op), &[argument]) => return Some(self.round(op, argument, expected)),
            (Builtin::Either(IntOp::Abs, _), &[argument]) => {
                let number = self.as_number(argument);
                if self.rep(number) == Rep::Int {
                    self.int(IntOp::Abs, &[number.value])
                } else {
                    self.float_op(FloatOp::Abs, &[number.value])
                }
            }
            (Builtin::Either(int_op, float_op), [_, ..]) if int_op != IntOp::Abs => {
                let numbers: Vec<_> = arguments.iter().map(|&argument| self.as_number(argument)).collect();
                return numbers.into_iter().reduce(|left, right| self.extreme(int_op, float_op, left, right));
            }
            (Builtin::Bits(op, count), _) if count == arguments.len() => {
                let bits: Vec<_> = arguments.iter().map(|&argument| self.as_bits(argument)).collect();
                self.int(op, &bits)
            }
            (Builtin::CharCodeAt | Builtin::CharAt, [] | [_]) if self.is_string(receiver) => {
                let string = self.string(receiver);
                let index = arguments.first().map(|&index| self.as_int(index)).unwrap_or_else(|| self.function.int(0));
                let use_unit = if builtin == Builtin::CharAt { Self::character } else { Self::plain };
                let has_missed = builtin == Builtin::CharCodeAt && expected.has(FRACTION);
                return Some(self.at_character(
                    string,
                    index,
                    has_missed.then(|| Constant::number(f64::NAN)),
                    use_unit,
                ));
            }
            (Builtin::FromCharCode, &[argument]) => {
                let operands = [self.as_bits(argument), self.function.int(Range::CODE_UNIT.high)];
                let unit = self.int(IntOp::And, &operands);
                return Some(self.character(unit));
            }
            (Builtin::IsInteger, &[argument]) if self.rep(argument) == Rep::Int => self.bool(true),
            _ => return None,
        };
        Some(self.plain(result))
    }

    fn round(&mut self, op: FloatOp, argument: Operand, expected: Type) -> Operand {
        let number = self.as_number(argument);
        if self.rep(number) == Rep::Int {
            return number;
        }
        let rounded = if op == FloatOp::Floor && expected.is(INT | NEGATIVE_ZERO) {
            number.value
        } else {
            self.float_op(op, &[number.value])
        };
        if !expected.is(INT | NEGATIVE_ZERO) {
            return self.plain(rounded);
        }
        let int = self.check(Typed::FloorToInt, &[rounded], Rep::Int);
        Operand { exact: Some(self.with_sign_of(int, number.value)), ..self.plain(int) }
    }

    fn extreme(&mut self, int_op: IntOp, float_op: FloatOp, left: Operand, right: Operand) -> Operand {
        let floats = [self.as_float(left), self.as_float(right)];
        let float = self.float_op(float_op, &floats);
        if self.rep(left) != Rep::Int || self.rep(right) != Rep::Int {
            return self.plain(float);
        }
        let int = self.int(int_op, &[left.value, right.value]);
        Operand { exact: left.exact.or(right.exact).map(|_| float), ..self.plain(int) }
    }

    fn push(&mut self, receiver: Operand, values: &[Operand]) -> Operand {
        let held = self.elements_held(receiver.expected);
        let boxed: Vec<_> = values.iter().map(|&value| self.boxed_for(value, held)).collect();
        let array = self.plain_array(receiver);
        self.check_flag(memory::INDEXED_PROTOTYPES);
        let length = self.length(KnownShape::Array, array);
        let mut indices = vec![length];
        for count in 1..=values.len() {
            let count = self.function.int(count as i64);
            indices.push(self.int(IntOp::Add, &[length, count]));
        }
        self.check(Typed::Extend, &[array, indices[values.len() - 1]], Rep::Unit);
        boxed.into_iter().zip(&indices).for_each(|(value, &index)| self.store_element(array, index, value));
        self.plain(indices[values.len()])
    }

    fn pop(&mut self, receiver: Operand, may_be_empty: bool) -> Operand {
        let array = self.plain_array(receiver);
        let operands = [self.length(KnownShape::Array, array), self.function.int(1)];
        let last = self.int(IntOp::Subtract, &operands);
        let take = |builder: &mut Self| {
            let last = builder.check_bounds(last, operands[0]);
            let element = builder.load_element(KnownShape::Array, array, last);
            let element = builder.present(element, Type::UNKNOWN);
            let hole = builder.constant(Constant::Hole);
            builder.store_element(array, last, hole.value);
            builder.emit(Typed::Shorten, &[array, last], Rep::Unit);
            element
        };
        if !may_be_empty {
            return take(self);
        }
        let has_some = self.compare(Comparison::Below, last, operands[0]);
        self.either(has_some, take, Self::undefined)
    }
}
