//! The expected results of operators.

use super::types::*;
use crate::ir::{BinaryOp, IntOp, Range, UnaryOp};

/// A constant factor from this size on is taken for part of a hash, whose products are not meant to be exact.
const HASH_FACTOR: i64 = 1 << 21;

/// The type after ToNumber.
pub fn to_number(operand: Type) -> Type {
    let present = operand.without(ABSENT);
    match present {
        _ if operand.is_none() => Type::NONE,
        _ if present.is(NUMBER) => present,
        _ if present.is(INT | BOOLEAN) => Type::int(present.range.union(Range::new(0, 1))),
        _ => Type::NUMBER,
    }
}

pub fn int_op(op: BinaryOp) -> Option<IntOp> {
    Some(match op {
        BinaryOp::Add => IntOp::Add,
        BinaryOp::Subtract => IntOp::Subtract,
        BinaryOp::Multiply => IntOp::Multiply,
        BinaryOp::Remainder => IntOp::Remainder,
        BinaryOp::BitAnd => IntOp::And,
        BinaryOp::BitOr => IntOp::Or,
        BinaryOp::BitXor => IntOp::Xor,
        BinaryOp::ShiftLeft => IntOp::ShiftLeft,
        BinaryOp::ShiftRight => IntOp::ShiftRight,
        BinaryOp::ShiftRightUnsigned => IntOp::ShiftRightUnsigned,
        _ => return None,
    })
}

/// Whether a value may be a BigInt, given that the program has any.
fn may_be_bigint(operand: Type, has_bigints: bool) -> bool {
    has_bigints && operand.has(UNKNOWN)
}

pub fn binary(op: BinaryOp, left: Type, right: Type, has_bigints: bool) -> Type {
    let primitive = |operand: Type| operand.is(NUMBER | BOOLEAN | ABSENT);
    match op {
        _ if left.is_none() || right.is_none() => Type::NONE,
        _ if op.gives_boolean() => Type::BOOLEAN,
        BinaryOp::Add if left.without(ABSENT).is(STRING) || right.without(ABSENT).is(STRING) => Type::STRING,
        BinaryOp::Add if !primitive(left) || !primitive(right) => Type::UNKNOWN,
        _ if may_be_bigint(left, has_bigints) && may_be_bigint(right, has_bigints) => Type::UNKNOWN,
        _ => numeric(op, to_number(left), to_number(right)),
    }
}

pub fn bits_of(operand: Type) -> Range {
    if operand.is(INT | NEGATIVE_ZERO) { operand.range } else { Range::SAFE }
}

fn numeric(op: BinaryOp, left: Type, right: Type) -> Type {
    let both = left.bits | right.bits;
    // Arithmetic on doubles gives doubles, unless they may all have been integers.
    let float = if left.has(INT) && right.has(INT) { Type::NUMBER } else { Type::FLOAT };
    let Some(int_op) = int_op(op) else {
        return match (op, left.range.constant(), right.range.constant()) {
            (BinaryOp::Exponentiate, Some(base), Some(power @ 0..64)) if both == INT => {
                base.checked_pow(power as u32).map_or(Type::FLOAT, |power| Type::of_number(power as f64))
            }
            _ => float,
        };
    };
    if !matches!(int_op, IntOp::Add | IntOp::Subtract | IntOp::Multiply | IntOp::Remainder) {
        return Type::int(int_op.range(bits_of(left), bits_of(right)));
    }
    if both & FRACTION != 0 {
        return float;
    }
    let (a, b) = (left.range, right.range);
    let raw = int_op.range(a, b);
    // A bound that the program has chosen, unlike one that widening has made up, is likely to be reached.
    let nearly_unsafe =
        a.magnitude().max(b.magnitude()) < UNBOUNDED.high && raw.within(Range::SAFE) && !raw.within(UNBOUNDED);
    let is_hash = |factor: Range| factor.constant().is_some_and(|factor| factor.abs() >= HASH_FACTOR);
    let (wide, negative_zero) = match int_op {
        IntOp::Add => (both & WIDE != 0, left.has(NEGATIVE_ZERO) && right.has(NEGATIVE_ZERO)),
        IntOp::Subtract => (both & WIDE != 0, left.has(NEGATIVE_ZERO)),
        IntOp::Multiply => (
            both & WIDE != 0 || !raw.within(Range::SAFE) && (is_hash(a) || is_hash(b)),
            both & NEGATIVE_ZERO != 0 || a.contains(0) && b.low < 0 || b.contains(0) && a.low < 0,
        ),
        _ => (right.has(WIDE), left.has(NEGATIVE_ZERO) || a.low < 0),
    };
    let range = if nearly_unsafe {
        raw
    } else {
        Range::new(raw.low.clamp(UNBOUNDED.low, UNBOUNDED.high), raw.high.clamp(UNBOUNDED.low, UNBOUNDED.high))
    };
    Type::int(range).with(if wide { WIDE } else { 0 }).with(if negative_zero { NEGATIVE_ZERO } else { 0 })
}

/// The operator and constant right operand that a unary operator on numbers is the same as.
pub fn as_binary(op: UnaryOp) -> Option<(BinaryOp, i64)> {
    match op {
        UnaryOp::Negate => Some((BinaryOp::Multiply, -1)),
        UnaryOp::BitNot => Some((BinaryOp::BitXor, -1)),
        UnaryOp::Increment => Some((BinaryOp::Add, 1)),
        UnaryOp::Decrement => Some((BinaryOp::Subtract, 1)),
        _ => None,
    }
}

pub fn unary(op: UnaryOp, operand: Type, has_bigints: bool) -> Type {
    match op {
        _ if operand.is_none() => Type::NONE,
        UnaryOp::ToString | UnaryOp::TypeOf => Type::STRING,
        UnaryOp::Not | UnaryOp::IsNullish | UnaryOp::IsUndefined | UnaryOp::IsHole | UnaryOp::IsObject => Type::BOOLEAN,
        UnaryOp::ToNumber => to_number(operand),
        _ if may_be_bigint(operand, has_bigints) => Type::UNKNOWN,
        _ => match as_binary(op) {
            Some((op, right)) => numeric(op, to_number(operand), Type::int(Range::exactly(right))),
            None => to_number(operand),
        },
    }
}
