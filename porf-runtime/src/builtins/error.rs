//! `Error` and its relatives. The variant of each constructor is the intrinsic of its prototype.

use crate::{Call, Class, Intrinsic, JsString, Key, Object, Result, Value, Vm, atom};

/// Makes the error, with the message and the options that are the arguments from this position on.
fn create(vm: Vm, call: &Call, message: usize, has_options: bool) -> Result<Object> {
    let prototype = vm.prototype_from(call.new_target, Intrinsic::ALL[usize::from(call.variant(vm))])?;
    let error = vm.new_error(prototype, call.arg(message).defined().map(|text| vm.to_string(text)).transpose()?)?;
    if let Some(options) = call.arg(message + 1).as_object().filter(|_| has_options)
        && vm.has_property(options, atom::cause)?
    {
        vm.define_hidden(error, atom::cause, vm.get(options, atom::cause)?)?;
    }
    Ok(error)
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    create(vm, call, 0, true).map(Value::from)
}

pub fn construct_aggregate(vm: Vm, call: &Call) -> Result {
    let error = create(vm, call, 1, true)?;
    vm.define_hidden(error, atom::errors, vm.array_from(&vm.iterable_to_list(call.arg(0))?)?)?;
    Ok(error.into())
}

pub fn construct_suppressed(vm: Vm, call: &Call) -> Result {
    let error = create(vm, call, 2, false)?;
    vm.define_hidden(error, atom::error, call.arg(0))?;
    vm.define_hidden(error, atom::suppressed, call.arg(1))?;
    Ok(error.into())
}

fn has_error_data(vm: Vm, value: Value) -> bool {
    value.as_object().is_some_and(|object| matches!(object.class(vm), Class::Error | Class::DomException))
}

pub fn is_error(vm: Vm, call: &Call) -> Result {
    Ok(has_error_data(vm, call.arg(0)).into())
}

fn headline(vm: Vm, error: Value) -> Result {
    let error = vm.require_object(error, "An error")?;
    let text = |key: Key, default| vm.get(error, key)?.defined().map_or(Ok(default), |value| vm.to_string(value));
    let (name, message) = (text(atom::name, atom::Error.string())?, text(atom::message, JsString::EMPTY)?);
    let start = if name.is_empty(vm) || message.is_empty(vm) { name } else { vm.concat(name, vm.string(": ")?)? };
    vm.concat(start, message).map(Value::from)
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    headline(vm, call.this)
}

pub fn get_stack(vm: Vm, call: &Call) -> Result {
    let Some(error) = call.this.as_object().filter(|_| has_error_data(vm, call.this)) else {
        return Ok(Value::UNDEFINED);
    };
    vm.with_frames(vm.to_string(headline(vm, call.this)?)?, error).map(Value::from)
}

pub fn set_stack(vm: Vm, call: &Call) -> Result {
    if let Some(error) = call.this.as_object().filter(|&this| !vm.is_intrinsic(this, Intrinsic::ErrorPrototype)) {
        vm.define_hidden(error, atom::stack, call.arg(0))?;
    }
    Ok(Value::UNDEFINED)
}

/// V8's function, which libraries call without asking whether it is there.
pub fn capture_stack_trace(vm: Vm, call: &Call) -> Result {
    // An error of our own gets its frames as it travels, which a fixed text would hide.
    if has_error_data(vm, call.arg(0)) {
        return Ok(Value::UNDEFINED);
    }
    let stack = headline(vm, call.arg(0))?;
    vm.define_hidden(vm.to_object(call.arg(0))?, atom::stack, stack).map(Value::from)
}
