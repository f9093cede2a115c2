//! `Number` and its prototype.

pub(super) mod format;

use crate::{Call, Class, Intrinsic, MAX_SAFE_INTEGER, Result, Value, Vm};

pub fn construct(vm: Vm, call: &Call) -> Result {
    let mut number = call.args.first().map_or(Ok(Value::int(0)), |&value| vm.to_numeric(value))?;
    if let Some(bigint) = number.as_bigint() {
        number = super::bigint::to_number(vm, bigint).into();
    }
    if call.new_target.is_undefined() {
        return Ok(number);
    }
    let prototype = vm.prototype_from(call.new_target, Intrinsic::NumberPrototype)?;
    vm.new_wrapper(number, Some(prototype)).map(Value::from)
}

fn test(call: &Call, holds: fn(f64) -> bool) -> Result {
    Ok(call.arg(0).as_number().is_some_and(holds).into())
}

pub(super) fn is_whole(number: f64) -> bool {
    number.is_finite() && crate::number::integer_part(number) == number
}

pub fn is_finite(_: Vm, call: &Call) -> Result {
    test(call, f64::is_finite)
}

pub fn is_integer(_: Vm, call: &Call) -> Result {
    test(call, is_whole)
}

pub fn is_nan(_: Vm, call: &Call) -> Result {
    test(call, f64::is_nan)
}

pub fn is_safe_integer(_: Vm, call: &Call) -> Result {
    test(call, |number| is_whole(number) && number.abs() <= MAX_SAFE_INTEGER as f64)
}

pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.this_primitive(call.this, Class::Number)
}

fn this_number(vm: Vm, call: &Call) -> Result<f64> {
    vm.to_number(value_of(vm, call)?)
}

/// The argument of `toString`, for a number or a BigInt.
pub(super) fn radix(vm: Vm, value: Value) -> Result<u8> {
    match value.defined().map_or(Ok(10.0), |value| vm.to_integer(value))? {
        radix @ 2.0..=36.0 => Ok(radix as u8),
        _ => Err(vm.range_error("toString() radix must be between 2 and 36")),
    }
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    let (number, radix) = (this_number(vm, call)?, radix(vm, call.arg(0))?);
    if radix == 10 || !number.is_finite() {
        return vm.number_to_string(number).map(Value::from);
    } else if is_whole(number) && number.abs() <= MAX_SAFE_INTEGER as f64 {
        return vm
            .latin1(format::integer_in_radix(number < 0.0, number.abs() as u64, radix, &mut [0; 65]))
            .map(Value::from);
    }
    vm.latin1(format::in_radix(number, radix, &mut [0; format::RADIX_BUFFER])).map(Value::from)
}

pub fn to_locale_string(vm: Vm, call: &Call) -> Result {
    let text = match this_number(vm, call)? {
        f64::INFINITY => vm.string("∞"),
        f64::NEG_INFINITY => vm.string("-∞"),
        number if number.is_nan() => vm.number_to_string(number),
        number => vm.string(&format::locale(number)),
    };
    text.map(Value::from)
}

fn digit_count(vm: Vm, count: f64, least: u8) -> Result<usize> {
    if (f64::from(least)..=100.0).contains(&count) {
        return Ok(count as usize);
    }
    Err(vm.error(Intrinsic::RangeError, "The number of digits must be between {} and 100", &[least.into()]))
}

pub fn to_fixed(vm: Vm, call: &Call) -> Result {
    let (number, places) = (this_number(vm, call)?, digit_count(vm, vm.to_integer(call.arg(0))?, 0)?);
    let text =
        if number.abs() < 1e21 { vm.latin1(&format::fixed(number, places)) } else { vm.number_to_string(number) };
    text.map(Value::from)
}

pub fn to_exponential(vm: Vm, call: &Call) -> Result {
    let (number, places) = (this_number(vm, call)?, vm.to_integer(call.arg(0))?);
    if !number.is_finite() {
        return vm.number_to_string(number).map(Value::from);
    }
    let places = digit_count(vm, places, 0)?;
    vm.latin1(&format::exponential(number, call.arg(0).defined().map(|_| places))).map(Value::from)
}

pub fn to_precision(vm: Vm, call: &Call) -> Result {
    let (number, count) = (this_number(vm, call)?, vm.to_integer(call.arg(0))?);
    if !number.is_finite() || call.arg(0).is_undefined() {
        return vm.number_to_string(number).map(Value::from);
    }
    vm.latin1(&format::precision(number, digit_count(vm, count, 1)?)).map(Value::from)
}
