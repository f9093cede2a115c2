//! Regular expression literals, JSON modules, and the output of arithmetic programs.

use crate::builtins::{json, regexp};
use crate::{JsString, Value, Vm};

pub extern "C" fn parse_json(vm: Vm, text: Value) -> Value {
    Value::from_result(json::parse_text(vm, JsString::at(text.payload())))
}

pub extern "C" fn new_reg_exp(vm: Vm, pattern: Value, flags: Value) -> Value {
    Value::from_result(regexp::literal(vm, JsString::at(pattern.payload()), JsString::at(flags.payload())))
}

/// It uses no heap, so [`crate::bare`] programs share it.
pub extern "C" fn print(vm: Vm, a0: Value, a1: Value, a2: Value, a3: Value) -> Value {
    let mut line = alloc::vec::Vec::new();
    for (index, value) in [a0, a1, a2, a3].into_iter().take_while(|value| !value.is_hole()).enumerate() {
        line.extend((index > 0).then_some(b' '));
        match (value.as_string(), value.as_number()) {
            (Some(string), _) => line.extend(string.flat_view(vm).to_utf8_lossy().bytes()),
            (_, Some(number)) if number.to_bits() == (-0f64).to_bits() => line.extend(b"-0"),
            (_, Some(number)) => crate::number::with_number_text(number, |text| line.extend(text)),
            _ => line.extend(match value {
                Value::TRUE => &b"true"[..],
                Value::FALSE => b"false",
                Value::NULL => b"null",
                _ => b"undefined",
            }),
        }
    }
    line.push(b'\n');
    (vm.host().write)(crate::Stream::Output, &line);
    Value::UNDEFINED
}
