//! Calls, the errors that compiled code throws, and the crossing to and from the host.

use crate::object::Shape;
use crate::{JsString, Object, Throw, Value, Vm};

fn thrown(_: Throw) -> Value {
    Value::EXCEPTION
}

fn shown(callee: Value, description: u32) -> Value {
    if description == 0 { callee } else { JsString::at(description).into() }
}

#[inline(always)]
pub extern "C" fn call_native(vm: Vm, info: u64, this: Value, a0: Value, a1: Value, a2: Value) -> Value {
    Value::from_result(vm.call_native(info, this, &[a0, a1, a2]))
}

pub extern "C" fn throw_not_callable(vm: Vm, callee: Value, description: u32) -> Value {
    thrown(vm.not_callable(shown(callee, description)))
}

pub extern "C" fn throw_not_constructor(vm: Vm, callee: Value, description: u32) -> Value {
    thrown(vm.not_constructor(shown(callee, description)))
}

pub extern "C" fn throw_stack_overflow(vm: Vm) -> Value {
    thrown(vm.stack_overflow())
}

pub extern "C" fn throw_uninitialized(vm: Vm, name: u32) -> Value {
    thrown(vm.uninitialized(JsString::at(name).into()))
}

pub extern "C" fn add_frame(vm: Vm, info: u32, line: u32) {
    vm.add_frame(info, line);
}

pub extern "C" fn collect_arguments(vm: Vm, first: u32, count: u32) -> Value {
    Value::from_result(
        vm.with_rooted_arguments(count, |args| vm.array_from(args.get(first as usize..).unwrap_or_default())),
    )
}

pub extern "C" fn create_this(vm: Vm, new_target: Value) -> Value {
    Value::from_result(vm.create_this(Object::at(new_target.payload())))
}

pub extern "C" fn claim_shape(vm: Vm, new_target: u32, root: u32) -> u32 {
    vm.claim_shape(Object::at(new_target), Shape::at(root)).unwrap_or(false).into()
}

pub extern "C" fn from_host(vm: Vm, value: f64, tag: u32) -> Value {
    vm.redeem(value, tag as i32)
        .unwrap_or_else(|| thrown(vm.type_error("The value is stale, or belongs to another instance")))
}

pub extern "C" fn host_tag(vm: Vm, result: Value) -> u32 {
    vm.host_tag(result) as u32
}

pub extern "C" fn host_value(vm: Vm, result: Value) -> f64 {
    vm.host_value(result)
}
