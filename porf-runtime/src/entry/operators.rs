//! The operators, for operands of any type.
//!
//! Here and in the other entries, a slow path is an `extern "C"` function that gives the final value. The entry can
//! then jump to it, and its quick path needs no stack frame.

use core::cmp::Ordering;

use crate::number::{self, wrap_to_int32};
use crate::{Hint, JsString, Operator, Value, Vm};

type Entry = extern "C" fn(Vm, Value, Value) -> Value;

#[inline(always)]
pub(crate) fn on_numbers(operator: Operator, left: f64, right: f64) -> Value {
    let (int, count) = (wrap_to_int32, || wrap_to_int32(right) as u32);
    match operator {
        Operator::Add => (left + right).into(),
        Operator::Subtract => (left - right).into(),
        Operator::Multiply => (left * right).into(),
        Operator::Divide => (left / right).into(),
        Operator::Remainder => number::remainder(left, right).into(),
        Operator::Exponentiate => number::exponentiate(left, right).into(),
        Operator::BitAnd => (int(left) & int(right)).into(),
        Operator::BitOr => (int(left) | int(right)).into(),
        Operator::BitXor => (int(left) ^ int(right)).into(),
        Operator::ShiftLeft => int(left).wrapping_shl(count()).into(),
        Operator::ShiftRight => int(left).wrapping_shr(count()).into(),
        Operator::ShiftRightUnsigned => (int(left) as u32).wrapping_shr(count()).into(),
    }
}

/// `None` unless both operands and the result are 32-bit integers.
#[inline(always)]
fn on_ints(operator: Operator, left: Value, right: Value) -> Option<Value> {
    let (left, right) = (left.as_int()?, right.as_int()?);
    Some(Value::int(match operator {
        Operator::Add => left.checked_add(right)?,
        Operator::Subtract => left.checked_sub(right)?,
        Operator::Multiply => left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0)?,
        Operator::Remainder if left >= 0 && right > 0 => (left as u32 % right as u32) as i32,
        Operator::BitAnd => left & right,
        Operator::BitOr => left | right,
        Operator::BitXor => left ^ right,
        Operator::ShiftLeft => left.wrapping_shl(right as u32),
        Operator::ShiftRight => left.wrapping_shr(right as u32),
        Operator::ShiftRightUnsigned => return Some((left as u32).wrapping_shr(right as u32).into()),
        Operator::Divide | Operator::Remainder | Operator::Exponentiate => return None,
    }))
}

#[inline(always)]
fn operate(operator: Operator, left: Value, right: Value, otherwise: impl FnOnce() -> Value) -> Value {
    let on_any_numbers = || Some(on_numbers(operator, left.as_number()?, right.as_number()?));
    on_ints(operator, left, right).or_else(on_any_numbers).unwrap_or_else(otherwise)
}

/// Converts operands that are not both numbers. If they then are, `again` does the rest.
#[inline(never)]
extern "C" fn on_others(vm: Vm, left: Value, right: Value, operator: &Operator, again: Entry) -> Value {
    let convert = || {
        let (left, right) = (vm.to_numeric(left)?, vm.to_numeric(right)?);
        match (left.as_bigint(), right.as_bigint()) {
            (None, None) => Ok(again(vm, left, right)),
            (Some(left), Some(right)) => vm.bigint_hooks()?.operate(vm, *operator, left, right).map(Value::from),
            _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    };
    Value::from_result(convert())
}

macro_rules! arithmetic {
    ($($name:ident = $operator:ident,)*) => {$(
        pub extern "C" fn $name(vm: Vm, left: Value, right: Value) -> Value {
            operate(Operator::$operator, left, right, || on_others(vm, left, right, &Operator::$operator, $name))
        }
    )*};
}

arithmetic! {
    subtract = Subtract,
    multiply = Multiply,
    divide = Divide,
    remainder = Remainder,
    exponentiate = Exponentiate,
    bit_and = BitAnd,
    bit_or = BitOr,
    bit_xor = BitXor,
    shift_left = ShiftLeft,
    shift_right = ShiftRight,
    shift_right_unsigned = ShiftRightUnsigned,
}

pub extern "C" fn add(vm: Vm, left: Value, right: Value) -> Value {
    operate(Operator::Add, left, right, || match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) => concatenate(vm, left.address(), right.address()),
        _ => add_others(vm, left, right),
    })
}

#[inline(never)]
extern "C" fn add_others(vm: Vm, left: Value, right: Value) -> Value {
    let convert = || {
        let (left, right) = (vm.to_primitive(left, Hint::Default)?, vm.to_primitive(right, Hint::Default)?);
        if left.is_string() || right.is_string() {
            return vm.concat(vm.to_string(left)?, vm.to_string(right)?).map(Value::from);
        }
        Ok(on_others(vm, left, right, &Operator::Add, add))
    };
    Value::from_result(convert())
}

macro_rules! relations {
    ($($name:ident = $test:ident,)*) => {$(
        pub extern "C" fn $name(vm: Vm, left: Value, right: Value) -> Value {
            #[inline(never)]
            extern "C" fn others(vm: Vm, left: Value, right: Value) -> Value {
                let order = match (left.as_string(), right.as_string()) {
                    (Some(left), Some(right)) => vm.compare_strings(left, right).map(Some),
                    _ => vm.compare(left, right),
                };
                Value::from_result(order.map(|order| order.is_some_and(Ordering::$test)))
            }
            if let (Some(left), Some(right)) = (left.as_int(), right.as_int()) {
                return left.cmp(&right).$test().into();
            }
            match (left.as_number(), right.as_number()) {
                (Some(left), Some(right)) => left.partial_cmp(&right).is_some_and(Ordering::$test).into(),
                _ => others(vm, left, right),
            }
        }
    )*};
}

relations! {
    less_than = is_lt,
    less_or_equal = is_le,
    greater_than = is_gt,
    greater_or_equal = is_ge,
}

pub extern "C" fn loose_equals(vm: Vm, left: Value, right: Value) -> Value {
    #[inline(never)]
    extern "C" fn others(vm: Vm, left: Value, right: Value) -> Value {
        Value::from_result(vm.loose_equals(left, right))
    }
    if left.tag() == right.tag() { strict_equals(vm, left, right) } else { others(vm, left, right) }
}

pub extern "C" fn strict_equals(vm: Vm, left: Value, right: Value) -> Value {
    #[inline(never)]
    extern "C" fn by_contents(vm: Vm, left: Value, right: Value) -> Value {
        Value::from_result(vm.cells_equal(left, right))
    }
    vm.equals_at_a_glance(left, right).map_or_else(|| by_contents(vm, left, right), Value::from)
}

pub extern "C" fn instance_of(vm: Vm, left: Value, right: Value) -> Value {
    #[inline(never)]
    extern "C" fn uncached(vm: Vm, left: Value, right: Value) -> Value {
        Value::from_result(vm.instance_of(left, right))
    }
    vm.instance_of_at_a_glance(left, right).map_or_else(|| uncached(vm, left, right), Value::from)
}

pub extern "C" fn has_in(vm: Vm, left: Value, right: Value) -> Value {
    let object = vm.require_object(right, "The right-hand side of 'in'");
    Value::from_result(object.and_then(|object| vm.has_property(object, vm.to_key(left)?)))
}

/// Each unary operator is a binary one with a constant: `number`, or the BigInt 1 or -1.
#[inline(always)]
fn unary(vm: Vm, operand: Value, operator: &'static Operator, constant: i32) -> Value {
    operate(*operator, operand, Value::int(constant), || unary_on_others(vm, operand, operator, constant))
}

#[inline(never)]
extern "C" fn unary_on_others(vm: Vm, operand: Value, operator: &Operator, constant: i32) -> Value {
    Value::from_result(vm.to_numeric(operand).and_then(|numeric| match numeric.as_bigint() {
        Some(bigint) => {
            vm.bigint_hooks()?.operate(vm, *operator, bigint, vm.bigint_from(constant < 0, 1)?).map(Value::from)
        }
        None => Ok(match (*operator, numeric.immediate_number()) {
            (Operator::BitXor, number) => Value::int(!wrap_to_int32(number)),
            (Operator::Multiply, number) => (-number).into(),
            (Operator::Add, number) => (number + 1.0).into(),
            (_, number) => (number - 1.0).into(),
        }),
    }))
}

pub extern "C" fn negate(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, &Operator::Multiply, -1)
}

pub extern "C" fn bit_not(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, &Operator::BitXor, -1)
}

pub extern "C" fn increment(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, &Operator::Add, 1)
}

pub extern "C" fn decrement(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, &Operator::Subtract, 1)
}

pub extern "C" fn to_number(vm: Vm, operand: Value) -> Value {
    if operand.is_number() { operand } else { Value::from_result(vm.to_number(operand)) }
}

pub extern "C" fn to_numeric(vm: Vm, operand: Value) -> Value {
    if operand.is_number() { operand } else { Value::from_result(vm.to_numeric(operand)) }
}

pub extern "C" fn to_string(vm: Vm, operand: Value) -> Value {
    Value::from_result(vm.to_string(operand))
}

pub extern "C" fn type_of(vm: Vm, operand: Value) -> Value {
    vm.type_of(operand).into()
}

pub extern "C" fn truthy(vm: Vm, operand: Value) -> u32 {
    vm.to_boolean(operand).into()
}

#[inline(never)]
pub extern "C" fn concatenate(vm: Vm, left: u32, right: u32) -> Value {
    Value::from_result(vm.concat(JsString::at(left), JsString::at(right)))
}

pub extern "C" fn flatten(vm: Vm, string: u32) -> u32 {
    let string = JsString::at(string);
    vm.view(string).map_or(0, |_| string.data(vm))
}

pub extern "C" fn number_to_string(vm: Vm, number: f64) -> Value {
    Value::from_result(vm.number_to_string(number))
}

pub extern "C" fn string_from_code_unit(vm: Vm, unit: u32) -> Value {
    Value::from_result(vm.code_unit_string(unit as u16))
}
