//! Regular expression literals and JSON modules.

use crate::builtins::{json, regexp};
use crate::{JsString, Value, Vm};

pub extern "C" fn parse_json(vm: Vm, text: Value) -> Value {
    Value::from_result(json::parse_text(vm, JsString::at(text.payload())))
}

pub extern "C" fn new_reg_exp(vm: Vm, pattern: Value, flags: Value) -> Value {
    Value::from_result(regexp::literal(vm, JsString::at(pattern.payload()), JsString::at(flags.payload())))
}
