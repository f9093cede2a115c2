//! `Boolean`.

use crate::{Call, Class, Intrinsic, Result, Value, Vm};

pub fn construct(vm: Vm, call: &Call) -> Result {
    let boolean = vm.to_boolean(call.arg(0)).into();
    let Some(new_target) = call.new_target.defined() else { return Ok(boolean) };
    vm.new_wrapper(boolean, Some(vm.prototype_from(new_target, Intrinsic::BooleanPrototype)?)).map(Value::from)
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    vm.to_string(value_of(vm, call)?).map(Value::from)
}

pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.this_primitive(call.this, Class::Boolean)
}
