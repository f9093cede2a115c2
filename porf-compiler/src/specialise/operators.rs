//! Specialises unary and binary operators.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::cell;
use porf_abi::value;

use super::builder::Builder;
use super::operands::{Numeric, Operand};
use crate::ir::{BinaryOp, Comparison, Constant, FloatOp, IntOp, Op, Range, Rep, Typed, UnaryOp, Value};
use crate::predict::types::*;
use crate::predict::{Type, as_binary, int_op};

impl Builder<'_, '_, '_> {
    pub fn unary(&mut self, op: UnaryOp, operand: Operand, expected: Type) -> Option<Operand> {
        let result = match op {
            UnaryOp::TypeOf => return None,
            UnaryOp::ToString if operand.expected.has(ABSENT) => return None,
            UnaryOp::ToString => self.as_text(operand)?,
            UnaryOp::Not => {
                let truth = self.truth(operand);
                self.not(truth)
            }
            UnaryOp::IsNullish | UnaryOp::IsUndefined | UnaryOp::IsHole | UnaryOp::IsObject => {
                self.has_tag(operand, op.tested_tags()?)
            }
            _ if self.numeric(operand) == Numeric::No || expected.has(UNKNOWN) => return None,
            // A counter of unknown type is left to the quick path for integers.
            UnaryOp::Increment | UnaryOp::Decrement if self.numeric(operand) == Numeric::Unknown => return None,
            // This is how a program reads a number from a string.
            UnaryOp::ToNumber if self.numeric(operand) == Numeric::Unknown => return None,
            UnaryOp::Negate if self.numeric(operand) != Numeric::Int => {
                let number = self.as_term(operand);
                let float = self.as_float(number);
                self.float_op(FloatOp::Negate, &[float])
            }
            _ => {
                let Some((op, right)) = as_binary(op) else { return Some(self.as_term(operand)) };
                let right = self.constant(Constant::number(right as f64));
                return Some(self.arithmetic(op, operand, right, expected));
            }
        };
        Some(self.plain(result))
    }

    /// Whether it is expected to be a string, or known to be a number.
    fn is_text(&self, operand: Operand) -> bool {
        let is_seen_absent =
            operand.expected.has(ABSENT) && self.prediction.observed(self.context().function).is_some();
        self.is_string(operand) && !is_seen_absent || matches!(self.rep(operand), Rep::Int | Rep::Float)
    }

    fn as_text(&mut self, operand: Operand) -> Option<Value> {
        match self.rep(operand) {
            Rep::Int | Rep::Float => {
                // Both zeros have the same text.
                let float = self.as_float(Operand { exact: None, ..operand });
                Some(self.check(Typed::NumberToString, &[float], Rep::String))
            }
            _ => self.is_text(operand).then(|| self.string(operand)),
        }
    }

    pub fn not(&mut self, truth: Value) -> Value {
        match self.function[truth].typed() {
            Some(Typed::Bool(truth)) => self.bool(!truth),
            _ => self.emit(Typed::Not, &[truth], Rep::Bool),
        }
    }

    pub fn has_tag(&mut self, operand: Operand, (low, high): (u32, u32)) -> Value {
        let tag = match (&self.function[operand.value].op, self.rep(operand)) {
            (Op::Constant(Constant::Undefined), _) => value::UNDEFINED,
            (Op::Constant(Constant::Null), _) => value::NULL,
            (Op::Constant(Constant::Hole), _) => value::HOLE,
            (_, Rep::Int | Rep::Float) => value::INT,
            (_, Rep::Bool) => value::BOOLEAN,
            (_, Rep::Object) => value::OBJECT,
            (_, Rep::String) => value::STRING,
            _ => return self.emit(Typed::HasTag(low, high), &[operand.value], Rep::Bool),
        };
        self.bool((low..=high).contains(&tag))
    }

    pub fn binary(&mut self, value: Value, op: BinaryOp, left: Operand, right: Operand) -> Option<Operand> {
        let expected = self.expected(value);
        let kinds = (self.numeric(left), self.numeric(right));
        let worst = if kinds.0 > kinds.1 { kinds.0 } else { kinds.1 };
        let result = match op {
            BinaryOp::InstanceOf | BinaryOp::In => return None,
            BinaryOp::StrictEquals | BinaryOp::LooseEquals => {
                self.test_of_type(value).or_else(|| self.equals(op, left, right))?
            }
            _ if op.gives_boolean() => {
                // What is compared with a float is taken for a number. Integers have a quick path in any case.
                let numbers = worst <= Numeric::Float
                    || worst == Numeric::Unknown && (kinds.0 == Numeric::Float || kinds.1 == Numeric::Float);
                let (left, right) = if matches!(op, BinaryOp::LessThan | BinaryOp::LessOrEqual) {
                    (left, right)
                } else {
                    (right, left)
                };
                let comparison = if matches!(op, BinaryOp::LessThan | BinaryOp::GreaterThan) {
                    Comparison::Less
                } else {
                    Comparison::LessOrEqual
                };
                if numbers {
                    self.compare_numbers(comparison, left, right)
                } else {
                    self.compare_characters(comparison, left, right)?
                }
            }
            BinaryOp::Add
                if [left, right].iter().any(|&it| self.is_string(it))
                    && [left, right].iter().all(|&it| self.is_text(it)) =>
            {
                let halves = [self.as_text(left)?, self.as_text(right)?];
                self.check(Typed::Concatenate, &halves, Rep::String)
            }
            _ if worst == Numeric::No || expected.has(UNKNOWN) => return None,
            _ => return Some(self.arithmetic(op, left, right, expected)),
        };
        Some(self.plain(result))
    }

    /// `typeof x === "..."`, without making the name.
    fn test_of_type(&mut self, comparison: Value) -> Option<Value> {
        let generic = self.generic();
        let [left, right] = [0, 1].map(|index| &generic[generic[comparison].operands[index]]);
        let (Op::Unary(UnaryOp::TypeOf), &Op::Constant(Constant::String(name))) = (&left.op, &right.op) else {
            return None;
        };
        let operand = self.get(left.operands[0]);
        let tags = match &*self.prediction.program.strings.text(name) {
            "function" => return Some(self.has_kind(operand, cell::KIND_FUNCTION)),
            "object" => return Some(self.is_typeof_object(operand)),
            "number" => (0, value::INT),
            "undefined" => (value::UNDEFINED, value::UNDEFINED),
            "boolean" => (value::BOOLEAN, value::BOOLEAN),
            "string" => (value::STRING, value::STRING),
            "symbol" => (value::SYMBOL, value::SYMBOL),
            "bigint" => (value::BIGINT, value::BIGINT),
            _ => return None,
        };
        Some(self.has_tag(operand, tags))
    }

    pub fn has_kind(&mut self, operand: Operand, kind: u8) -> Value {
        let boxed = self.boxed(operand);
        self.emit(Typed::HasKind(kind), &[boxed], Rep::Bool)
    }

    fn is_typeof_object(&mut self, operand: Operand) -> Value {
        let is_object = self.has_tag(operand, (value::OBJECT, value::OBJECT));
        let is_no_function = |builder: &mut Self| {
            let is_function = builder.has_kind(operand, cell::KIND_FUNCTION);
            let truth = builder.not(is_function);
            builder.plain(truth)
        };
        let is_null = |builder: &mut Self| {
            let truth = builder.has_tag(operand, (value::NULL, value::NULL));
            builder.plain(truth)
        };
        let result = self.either(is_object, is_no_function, is_null);
        self.truth(result)
    }

    fn equals(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Option<Value> {
        let is_number = |operand: Operand| matches!(self.rep(operand), Rep::Int | Rep::Float);
        let is_nullish =
            |operand| self.is_constant(operand, Constant::Null) || self.is_constant(operand, Constant::Undefined);
        // Such a value is strictly equal only to the same bits.
        let has_one_form = |operand| is_nullish(operand) || matches!(self.rep(operand), Rep::Object | Rep::Bool);
        if is_number(left) && is_number(right) {
            Some(self.compare_numbers(Comparison::Equal, left, right))
        } else if self.rep(left) == self.rep(right) && matches!(self.rep(left), Rep::Object | Rep::Bool) {
            Some(self.compare(Comparison::Equal, left.value, right.value))
        } else if op == BinaryOp::LooseEquals && (is_nullish(left) || is_nullish(right)) {
            Some(self.has_tag(if is_nullish(left) { right } else { left }, UnaryOp::IsNullish.tested_tags()?))
        } else if op == BinaryOp::StrictEquals && is_nullish(right) {
            let tag = if self.is_constant(right, Constant::Null) { value::NULL } else { value::UNDEFINED };
            Some(self.has_tag(left, (tag, tag)))
        } else if let Some((boxed, int)) = [(left, right), (right, left)].into_iter().find(|&(boxed, int)| {
            let is_small = self.rep(int) == Rep::Int && self.range(int.value).within(Range::INT32);
            op == BinaryOp::StrictEquals && self.rep(boxed) == Rep::Boxed && is_small
        }) {
            Some(self.emit(Typed::EqualsInt, &[boxed.value, int.value], Rep::Bool))
        } else if op == BinaryOp::StrictEquals && (has_one_form(left) || has_one_form(right)) {
            let (left, right) = (self.boxed(left), self.boxed(right));
            Some(self.compare(Comparison::Equal, left, right))
        } else {
            self.compare_characters(Comparison::Equal, left, right)
        }
    }

    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        let known = (self.function[left].rep == Rep::Int)
            .then(|| comparison.decide(self.range(left), self.range(right)))
            .flatten();
        match known {
            Some(truth) => self.bool(truth),
            None => self.emit(Typed::Compare(comparison), &[left, right], Rep::Bool),
        }
    }

    fn compare_numbers(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Value {
        let (left, right) = (self.as_term(left), self.as_term(right));
        if self.rep(left) == Rep::Int && self.rep(right) == Rep::Int {
            return self.compare(comparison, left.value, right.value);
        }
        let (left, right) = (self.as_float(left), self.as_float(right));
        self.compare(comparison, left, right)
    }

    /// Compares two strings of one code unit each, without making them.
    fn compare_characters(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Option<Value> {
        let mut unit = |operand: Operand| match self.function[operand.value].typed()? {
            Typed::FromCodeUnit => Some(self.function[operand.value].operands[0]),
            Typed::String(string) => match *self.prediction.program.strings.units(string) {
                [unit] => Some(self.function.int(unit.into())),
                _ => None,
            },
            _ => None,
        };
        let (left, right) = (unit(left)?, unit(right)?);
        Some(self.compare(comparison, left, right))
    }

    /// Emits an integer operation, checked only if the ranges do not show that it needs no check.
    pub fn int(&mut self, op: IntOp, operands: &[Value]) -> Value {
        let (left, right) = (self.range(operands[0]), self.range(operands[operands.len() - 1]));
        let range = op.range(left, right);
        if !op.may_fail(left, right) {
            return match range.constant() {
                Some(int) => self.function.int(int),
                None => self.emit_int(Typed::IntOp(op), operands, range),
            };
        }
        let result = self.check(Typed::IntOp(op), operands, Rep::Int);
        self.function[result].range =
            Some(range.intersect(Range::SAFE)).filter(|range| !range.is_empty()).unwrap_or(Range::SAFE);
        result
    }

    pub fn arithmetic(&mut self, op: BinaryOp, left: Operand, right: Operand, expected: Type) -> Operand {
        let (left, right) = (self.as_term(left), self.as_term(right));
        let float_op = match op {
            BinaryOp::Add => FloatOp::Add,
            BinaryOp::Subtract => FloatOp::Subtract,
            BinaryOp::Multiply => FloatOp::Multiply,
            BinaryOp::Divide => FloatOp::Divide,
            BinaryOp::Remainder => FloatOp::Remainder,
            BinaryOp::Exponentiate => return self.power(left, right, expected),
            _ => {
                let operands = [self.as_bits(left), self.as_bits(right)];
                let result = self.int(int_op(op).expect("a bitwise operator"), &operands);
                return self.plain(result);
            }
        };
        let floats = [self.as_float(left), self.as_float(right)];
        let float = self.float_op(float_op, &floats);
        if op == BinaryOp::Divide && expected.is(INT) {
            return self.whole_quotient(left, right);
        }
        let Some(op) = int_op(op).filter(|_| expected.is(INT | NEGATIVE_ZERO)) else { return self.plain(float) };
        let result = if left.expected.has(WIDE) || right.expected.has(WIDE) {
            self.check(Typed::FloatToInt { any_zero: true }, &[float], Rep::Int)
        } else {
            let ints = [self.as_int(left), self.as_int(right)];
            self.int(op, &ints)
        };
        let [signed_left, signed_right] =
            [left, right].map(|operand| operand.exact.is_some() || self.rep(operand) == Rep::Float);
        let (a, b) = (self.range(left.value), self.range(right.value));
        let may_be_negative_zero = match op {
            IntOp::Add => signed_left && signed_right,
            IntOp::Subtract => signed_left,
            IntOp::Multiply => signed_left || signed_right || a.contains(0) && b.low < 0 || b.contains(0) && a.low < 0,
            _ => signed_left || a.low < 0,
        };
        let exact = may_be_negative_zero
            .then(|| if op == IntOp::Remainder { self.with_sign_of(result, floats[0]) } else { float });
        let result = Operand { exact, ..self.operand(result, expected) };
        self.without_negative_zero(result, expected)
    }

    /// Divides by a positive integer, and checks that nothing is left over.
    fn whole_quotient(&mut self, dividend: Operand, divisor: Operand) -> Operand {
        let operands = [
            self.convert(dividend, Rep::Int, Range::SAFE),
            self.convert(divisor, Rep::Int, Range::new(1, Range::SAFE.high)),
        ];
        let (remainder, zero) = (self.int(IntOp::Remainder, &operands), self.function.int(0));
        let whole = self.compare(Comparison::Equal, remainder, zero);
        self.check(Typed::Guard, &[whole], Rep::Unit);
        let quotient = self.int(IntOp::Divide, &operands);
        self.plain(quotient)
    }

    /// An integer as a float, with the sign of another.
    pub fn with_sign_of(&mut self, int: Value, sign: Value) -> Value {
        let float = self.emit(Typed::IntToFloat, &[int], Rep::Float);
        self.float_op(FloatOp::CopySign, &[float, sign])
    }

    pub fn power(&mut self, base: Operand, exponent: Operand, expected: Type) -> Operand {
        let (base, exponent) = (self.as_number(base), self.as_number(exponent));
        let floats = [self.as_float(base), self.as_float(exponent)];
        let result = match self.function[exponent.value].typed() {
            Some(Typed::Int(2)) => self.float_op(FloatOp::Multiply, &[floats[0], floats[0]]),
            _ => self.emit(Typed::Math(RuntimeFn::MathPow), &floats, Rep::Float),
        };
        let result = self.plain(result);
        if !expected.is(INT) {
            return result;
        }
        let int = self.convert(result, Rep::Int, expected.range);
        self.plain(int)
    }
}
