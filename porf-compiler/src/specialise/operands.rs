//! JS values while a variant is built, and the conversions between their representations.

use super::builder::Builder;
use crate::ir::{Constant, FloatOp, FunctionId, Op, Range, Rep, Typed, Value};
use crate::predict::Type;
use crate::predict::types::*;

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    /// For an integer that stands for -0 too: the same number as a float. Most uses cannot tell the zeros apart, and
    /// then the float is never computed.
    pub exact: Option<Value>,
    /// A guess, unlike the other fields.
    pub expected: Type,
    /// Whether it is expected only at this use, so that its checks must not move to where others pass too.
    pub is_narrowed: bool,
    /// The function that it is a closure of.
    pub code: Option<FunctionId>,
}

/// How arithmetic is to treat an operand.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Numeric {
    Int,
    Float,
    /// It may be anything.
    Unknown,
    /// It is expected to be something else at times.
    No,
}

impl Builder<'_, '_, '_> {
    pub fn rep(&self, operand: Operand) -> Rep {
        self.function[operand.value].rep
    }

    pub fn range(&self, value: Value) -> Range {
        self.function[value].range
    }

    pub fn operand(&mut self, value: Value, expected: Type) -> Operand {
        let constant = self.range(value).constant().filter(|_| self.function[value].rep == Rep::Int);
        Operand {
            value: constant.map_or(value, |int| self.function.int(int)),
            exact: None,
            expected,
            is_narrowed: false,
            code: None,
        }
    }

    /// An operand of which no more is expected than its representation says.
    pub fn plain(&mut self, value: Value) -> Operand {
        let expected = match self.function[value].rep {
            Rep::Int => Type::int(self.range(value)),
            Rep::Float => Type::FLOAT,
            Rep::Bool => Type::BOOLEAN,
            Rep::String => Type::STRING,
            _ => Type::UNKNOWN,
        };
        self.operand(value, expected)
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.floating(Op::Typed(Typed::Bool(truth)), &[], Rep::Bool)
    }

    pub fn float(&mut self, number: f64) -> Value {
        self.floating(Op::Typed(Typed::Float(number.to_bits())), &[], Rep::Float)
    }

    pub fn undefined(&mut self) -> Operand {
        self.constant(Constant::Undefined)
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        let value = match constant {
            Constant::Boolean(truth) => self.bool(truth),
            Constant::String(string) => self.floating(Op::Typed(Typed::String(string)), &[], Rep::String),
            Constant::Number(bits) => match exact_int(f64::from_bits(bits)) {
                Some(int) => self.function.int(int),
                None => self.float(f64::from_bits(bits)),
            },
            _ => self.floating(Op::Constant(constant), &[], Rep::Boxed),
        };
        self.operand(value, Type::of_constant(constant))
    }

    pub fn is_constant(&self, operand: Operand, constant: Constant) -> bool {
        self.function[operand.value].op == Op::Constant(constant)
    }

    /// Boxes with instructions that are in no block, in the order in which they must run.
    fn boxing(&mut self, operand: Operand) -> (Value, Vec<Value>) {
        let value = operand.exact.unwrap_or(operand.value);
        let constant = match self.function[value].typed() {
            _ if self.function[value].rep == Rep::Boxed => return (value, Vec::new()),
            Some(Typed::Int(int)) => Constant::number(int as f64),
            Some(Typed::Float(bits)) => Constant::number(f64::from_bits(bits)),
            Some(Typed::Bool(truth)) => Constant::Boolean(truth),
            Some(Typed::String(string)) => Constant::String(string),
            _ => {
                let is_float = self.function[value].rep == Rep::Float;
                let canonical = is_float
                    .then(|| self.floating(Op::Typed(Typed::FloatOp(FloatOp::Canonical)), &[value], Rep::Float));
                let prefer_int = is_float && operand.expected.has(INT | UNKNOWN);
                let boxed =
                    self.floating(Op::Typed(Typed::Box { prefer_int }), &[canonical.unwrap_or(value)], Rep::Boxed);
                return (boxed, canonical.into_iter().chain([boxed]).collect());
            }
        };
        (self.floating(Op::Constant(constant), &[], Rep::Boxed), Vec::new())
    }

    /// Boxes for a frame state.
    pub fn boxed_later(&mut self, operand: Operand) -> Value {
        self.boxing(operand).0
    }

    /// Boxes with no check.
    pub fn boxed(&mut self, operand: Operand) -> Value {
        let (boxed, steps) = self.boxing(operand);
        steps.into_iter().for_each(|step| _ = self.place(step));
        boxed
    }

    /// Boxes in the form that is quickest to load from a place that holds `held`.
    pub fn boxed_for(&mut self, operand: Operand, held: Type) -> Value {
        if held.without(ABSENT).is(NUMBER)
            && held.has(FRACTION | WIDE)
            && matches!(self.rep(operand), Rep::Int | Rep::Float)
        {
            let float = self.as_float(operand);
            let canonical = self.float_op(FloatOp::Canonical, &[float]);
            return self.emit(Typed::Box { prefer_int: false }, &[canonical], Rep::Boxed);
        }
        let operand = self.without_negative_zero(operand, operand.expected);
        self.boxed(operand)
    }

    /// Checks that an integer is not -0, if it is going where that is not expected.
    pub fn without_negative_zero(&mut self, operand: Operand, expected: Type) -> Operand {
        match operand.exact {
            Some(exact) if !expected.has(NEGATIVE_ZERO | FRACTION | UNKNOWN) => {
                self.check(Typed::CheckZeroSign, &[operand.value, exact], Rep::Unit);
                Operand { exact: None, ..operand }
            }
            _ => operand,
        }
    }

    /// The same JS value in another representation, and for an integer within `range`.
    pub fn convert(&mut self, operand: Operand, rep: Rep, range: Range) -> Value {
        let value = match (self.rep(operand), rep) {
            (_, Rep::Boxed) => return self.boxed(operand),
            (Rep::Int, Rep::Int) => self.without_negative_zero(operand, Type::NONE).value,
            (Rep::Int, Rep::Float) => self.as_float(operand),
            (Rep::Float, Rep::Int) => self.check(Typed::FloatToInt { any_zero: false }, &[operand.value], rep),
            (from, _) if from == rep => operand.value,
            _ => {
                let boxed = self.boxed(operand);
                let certain = operand.expected.rep() == rep && !operand.is_narrowed;
                let unboxed = self.check_certain(Typed::Unbox(range), &[boxed], rep, certain);
                self.function[unboxed].range = range;
                unboxed
            }
        };
        if rep == Rep::Int { self.within(value, range) } else { value }
    }

    pub fn within(&mut self, int: Value, range: Range) -> Value {
        if self.range(int).within(range) {
            return int;
        }
        let checked = self.check(Typed::CheckRange(range), &[int], Rep::Int);
        self.function[checked].range =
            Some(self.range(int).intersect(range)).filter(|both| !both.is_empty()).unwrap_or(range);
        checked
    }

    /// Gives a value that came from elsewhere the representation and range that are expected of it.
    pub fn settle(&mut self, operand: Operand) -> Operand {
        let (expected, rep) = (operand.expected, operand.expected.rep());
        let value = match self.function[operand.value].op {
            Op::Typed(Typed::Call { boxed: false, .. }) if rep == Rep::Int && self.rep(operand) == rep => {
                self.within(operand.value, expected.range)
            }
            ref op
                if self.rep(operand) != Rep::Boxed
                    || rep == Rep::Boxed
                    || operand.code.is_some()
                    || op.is_constant() =>
            {
                return operand;
            }
            _ => self.convert(operand, rep, if rep == Rep::Int { expected.range } else { Range::SAFE }),
        };
        self.operand(value, expected)
    }

    pub fn object(&mut self, operand: Operand) -> Value {
        self.convert(operand, Rep::Object, Range::SAFE)
    }

    pub fn string(&mut self, operand: Operand) -> Value {
        self.convert(operand, Rep::String, Range::SAFE)
    }

    pub fn is_string(&self, operand: Operand) -> bool {
        self.rep(operand) == Rep::String
            || self.rep(operand) == Rep::Boxed && operand.expected.without(ABSENT).is(STRING)
    }

    pub fn numeric(&self, operand: Operand) -> Numeric {
        let present = operand.expected.without(ABSENT);
        match self.rep(operand) {
            Rep::Int | Rep::Bool => Numeric::Int,
            Rep::Float | Rep::Boxed if present.is(INT | NEGATIVE_ZERO) && !operand.expected.has(NEGATIVE_ZERO) => {
                Numeric::Int
            }
            Rep::Float => Numeric::Float,
            Rep::Boxed if present.is(NUMBER) => Numeric::Float,
            Rep::Boxed if present.is(NUMBER | UNKNOWN) => Numeric::Unknown,
            _ => Numeric::No,
        }
    }

    /// ToNumber, as an integer or a float.
    pub fn as_number(&mut self, operand: Operand) -> Operand {
        let value = match (self.rep(operand), self.numeric(operand)) {
            (Rep::Bool, _) => self.emit_int(Typed::BoolToInt, &[operand.value], Range::new(0, 1)),
            (Rep::Int | Rep::Float, _) => return operand,
            (_, Numeric::Int) => self.convert(operand, Rep::Int, operand.expected.range),
            _ => self.convert(operand, Rep::Float, Range::SAFE),
        };
        self.operand(value, if operand.expected.has(NUMBER) { operand.expected.without(ABSENT) } else { Type::NUMBER })
    }

    /// The same for an operand of arithmetic, which may be `undefined`, `null` or a boolean if there is reason to think so.
    pub fn as_term(&mut self, operand: Operand) -> Operand {
        let is_input = matches!(self.function[operand.value].typed(), Some(Typed::Input(_)));
        let is_evident = self.prediction.observed(self.context().function).is_some() || is_input && self.plan.is_large;
        let may_be_odd =
            self.numeric(operand) == Numeric::Unknown || is_evident && operand.expected.has(UNDEFINED | NULL);
        if self.rep(operand) != Rep::Boxed || !may_be_odd {
            return self.as_number(operand);
        }
        let float = self.check(Typed::ToFloat, &[operand.value], Rep::Float);
        self.operand(float, Type::NUMBER)
    }

    pub fn as_float(&mut self, operand: Operand) -> Value {
        let number = self.as_number(operand);
        match (number.exact, self.function[number.value].typed()) {
            (Some(exact), _) => exact,
            (_, Some(Typed::Int(int))) => self.float(int as f64),
            _ if self.rep(number) == Rep::Int => self.emit(Typed::IntToFloat, &[number.value], Rep::Float),
            _ => number.value,
        }
    }

    /// Checks that the number is an integer; -0 counts as 0.
    pub fn as_int(&mut self, operand: Operand) -> Value {
        let number = match self.numeric(operand) {
            Numeric::Unknown => return self.convert(operand, Rep::Int, Range::SAFE),
            _ => self.as_number(operand),
        };
        if self.rep(number) == Rep::Int {
            number.value
        } else {
            self.check(Typed::FloatToInt { any_zero: true }, &[number.value], Rep::Int)
        }
    }

    /// An integer whose low 32 bits are ToInt32 of the operand.
    pub fn as_bits(&mut self, operand: Operand) -> Value {
        let number = self.as_number(operand);
        if self.rep(number) == Rep::Int {
            number.value
        } else {
            self.emit_int(Typed::Truncate, &[number.value], Range::INT32)
        }
    }

    pub fn truth(&mut self, operand: Operand) -> Value {
        match (crate::passes::truth(&self.function[operand.value].op), self.rep(operand)) {
            (Some(truth), _) => self.bool(truth),
            (_, Rep::Bool) => operand.value,
            (_, Rep::Object) => self.bool(true),
            _ => self.emit(Typed::Truthy, &[operand.value], Rep::Bool),
        }
    }
}
