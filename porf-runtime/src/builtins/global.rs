//! The functions of the global object that read numbers.

use crate::number::{parse_decimal, parse_digits};
use crate::{Call, Result, Value, Vm};

pub fn is_finite(vm: Vm, call: &Call) -> Result {
    Ok(vm.to_number(call.arg(0))?.is_finite().into())
}

pub fn is_nan(vm: Vm, call: &Call) -> Result {
    Ok(vm.to_number(call.arg(0))?.is_nan().into())
}

pub fn parse_float(vm: Vm, call: &Call) -> Result {
    let text = vm.view(vm.to_string(call.arg(0))?)?.trim_start();
    Ok(parse_decimal(text).map_or(Value::NAN, |(number, _)| number.into()))
}

pub fn parse_int(vm: Vm, call: &Call) -> Result {
    let (string, radix) = (vm.to_string(call.arg(0))?, vm.to_uint32(call.arg(1))?);
    let text = vm.view(string)?.trim_start();
    let start = usize::from(matches!(text.get(0), Some(0x2b | 0x2d)));
    let prefixed = text.get(start) == Some(0x30) && matches!(text.get(start + 1), Some(0x58 | 0x78));
    let (radix, start) = match radix {
        0 | 16 if prefixed => (16, start + 2),
        0 => (10, start),
        2..=36 => (radix, start),
        _ => return Ok(Value::NAN),
    };
    let magnitude = match parse_digits(text.slice(start..text.len()), radix) {
        (_, 0) => f64::NAN,
        (rough, count @ 18..) if radix == 10 => {
            parse_decimal(text.slice(start..start + count)).map_or(rough, |exact| exact.0)
        }
        (exact, _) => exact,
    };
    Ok(if text.get(0) == Some(0x2d) { -magnitude } else { magnitude }.into())
}
