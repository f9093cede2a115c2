//! Code in strings.

use crate::builtins::eval;
use crate::{JsString, Mark, Value, Vm};

pub extern "C" fn offer_code(vm: Vm, kind: Value, parameters: Value, text: Value, thunk: Value) -> Value {
    let string = |value: Value| value.as_string().unwrap_or(JsString::EMPTY);
    Value::from_result(
        vm.to_int32(kind).and_then(|kind| eval::offer(vm, kind, string(parameters), string(text), thunk)),
    )
}

pub extern "C" fn is_eval(vm: Vm, callee: Value) -> Value {
    callee.as_object().is_some_and(|callee| callee.is_marked_as(vm, Mark::Eval)).into()
}

pub extern "C" fn eval_unknown(vm: Vm, value: Value) -> Value {
    Value::from_result(if value.is_string() { Err(eval::not_compiled(vm)) } else { Ok(value) })
}
