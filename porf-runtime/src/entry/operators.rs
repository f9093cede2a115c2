//! The operators, for operands of any type.

use core::cmp::Ordering;

use crate::number::{self, wrap_to_int32};
use crate::{Hint, JsString, Operator, Result, Value, Vm};

#[inline(always)]
fn on_numbers(operator: Operator, left: f64, right: f64) -> Value {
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

/// Converts operands that are not both numbers. If they then are, `again` does the rest.
#[inline(never)]
fn on_others(
    vm: Vm,
    left: Value,
    right: Value,
    operator: Operator,
    again: extern "C" fn(Vm, Value, Value) -> Value,
) -> Result {
    let (left, right) = (vm.to_numeric(left)?, vm.to_numeric(right)?);
    match (left.as_bigint(), right.as_bigint()) {
        (None, None) => Ok(again(vm, left, right)),
        (Some(left), Some(right)) => vm.bigint_hooks()?.operate(vm, operator, left, right).map(Value::from),
        _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
    }
}

macro_rules! arithmetic {
    ($($name:ident = $operator:ident,)*) => {$(
        pub extern "C" fn $name(vm: Vm, left: Value, right: Value) -> Value {
            match (left.as_number(), right.as_number()) {
                (Some(left), Some(right)) => on_numbers(Operator::$operator, left, right),
                _ => Value::from_result(on_others(vm, left, right, Operator::$operator, $name)),
            }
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
    match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => on_numbers(Operator::Add, left, right),
        _ => Value::from_result(add_others(vm, left, right)),
    }
}

#[inline(never)]
fn add_others(vm: Vm, left: Value, right: Value) -> Result {
    let (left, right) = (vm.to_primitive(left, Hint::Default)?, vm.to_primitive(right, Hint::Default)?);
    if left.is_string() || right.is_string() {
        return vm.concat(vm.to_string(left)?, vm.to_string(right)?).map(Value::from);
    }
    on_others(vm, left, right, Operator::Add, add)
}

macro_rules! relations {
    ($($name:ident = $test:ident,)*) => {$(
        pub extern "C" fn $name(vm: Vm, left: Value, right: Value) -> Value {
            let order = match (left.as_number(), right.as_number()) {
                (Some(left), Some(right)) => Ok(left.partial_cmp(&right)),
                _ => vm.compare(left, right),
            };
            Value::from_result(order.map(|order| order.is_some_and(Ordering::$test)))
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
    Value::from_result(vm.loose_equals(left, right))
}

pub extern "C" fn strict_equals(vm: Vm, left: Value, right: Value) -> Value {
    Value::from_result(vm.strict_equals(left, right))
}

pub extern "C" fn instance_of(vm: Vm, left: Value, right: Value) -> Value {
    Value::from_result(vm.instance_of(left, right))
}

pub extern "C" fn has_in(vm: Vm, left: Value, right: Value) -> Value {
    let object = vm.require_object(right, "The right-hand side of 'in'");
    Value::from_result(object.and_then(|object| vm.has_property(object, vm.to_key(left)?)))
}

/// Each unary operator is a binary one with a constant: `number`, or the BigInt 1 or -1.
#[inline(always)]
fn unary(vm: Vm, operand: Value, operator: Operator, constant: f64) -> Value {
    match operand.as_number().map_or_else(|| unary_on_others(vm, operand, operator, constant < 0.0), |_| Ok(operand)) {
        Ok(value) => value.as_number().map_or(value, |number| on_numbers(operator, number, constant)),
        Err(_) => Value::EXCEPTION,
    }
}

/// Gives the result for a BigInt, and otherwise the operand as a number.
#[inline(never)]
fn unary_on_others(vm: Vm, operand: Value, operator: Operator, negative: bool) -> Result {
    let numeric = vm.to_numeric(operand)?;
    let Some(bigint) = numeric.as_bigint() else { return Ok(numeric) };
    vm.bigint_hooks()?.operate(vm, operator, bigint, vm.bigint_from(negative, 1)?).map(Value::from)
}

pub extern "C" fn negate(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, Operator::Multiply, -1.0)
}

pub extern "C" fn bit_not(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, Operator::BitXor, -1.0)
}

pub extern "C" fn increment(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, Operator::Add, 1.0)
}

pub extern "C" fn decrement(vm: Vm, operand: Value) -> Value {
    unary(vm, operand, Operator::Subtract, 1.0)
}

pub extern "C" fn to_number(vm: Vm, operand: Value) -> Value {
    Value::from_result(vm.to_number(operand))
}

pub extern "C" fn to_numeric(vm: Vm, operand: Value) -> Value {
    Value::from_result(vm.to_numeric(operand))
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

pub extern "C" fn concatenate(vm: Vm, left: u32, right: u32) -> Value {
    Value::from_result(vm.concat(JsString::at(left), JsString::at(right)))
}

pub extern "C" fn flatten(vm: Vm, string: u32) -> u32 {
    let string = JsString::at(string);
    vm.view(string).map_or(0, |_| string.data(vm))
}

pub extern "C" fn string_from_code_unit(vm: Vm, unit: u32) -> Value {
    Value::from_result(vm.code_unit_string(unit as u16))
}
