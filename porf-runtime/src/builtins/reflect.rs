//! `Reflect`.

use super::object::{describe_own, key_array, to_prototype};
use crate::{Call, Descriptor, Key, Object, Result, Value, Vm};

fn target(vm: Vm, call: &Call) -> Result<Object> {
    vm.require_object(call.arg(0), "The target")
}

fn target_and_key(vm: Vm, call: &Call) -> Result<(Object, Key)> {
    Ok((target(vm, call)?, vm.to_key(call.arg(1))?))
}

/// The argument at this position, if there is one, or else the first.
fn or_target(call: &Call, position: usize) -> Value {
    call.args.get(position).copied().unwrap_or(call.arg(0))
}

pub fn apply(vm: Vm, call: &Call) -> Result {
    vm.call(vm.require_callable(call.arg(0))?, call.arg(1), &vm.list_from_array_like(call.arg(2))?)
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let (constructor, new_target) = (vm.require_constructor(call.arg(0))?, vm.require_constructor(or_target(call, 2))?);
    vm.construct_with(constructor.into(), &vm.list_from_array_like(call.arg(1))?, new_target.into()).map(Value::from)
}

pub fn define_property(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    vm.define_own_property(object, key, &Descriptor::from_value(vm, call.arg(2))?).map(Value::from)
}

pub fn delete_property(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    vm.delete(object, key).map(Value::from)
}

pub fn get(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    vm.get_with(object, key, or_target(call, 2))
}

pub fn get_own_property_descriptor(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    describe_own(vm, object, key)
}

pub fn get_prototype_of(vm: Vm, call: &Call) -> Result {
    vm.get_prototype_of(target(vm, call)?).map(Value::from)
}

pub fn has(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    vm.has_property(object, key).map(Value::from)
}

pub fn is_extensible(vm: Vm, call: &Call) -> Result {
    vm.is_extensible(target(vm, call)?).map(Value::from)
}

pub fn own_keys(vm: Vm, call: &Call) -> Result {
    key_array(vm, &vm.own_keys(target(vm, call)?)?, |_| true)
}

pub fn prevent_extensions(vm: Vm, call: &Call) -> Result {
    vm.prevent_extensions(target(vm, call)?).map(Value::from)
}

pub fn set(vm: Vm, call: &Call) -> Result {
    let (object, key) = target_and_key(vm, call)?;
    vm.set_with(object, key, call.arg(2), or_target(call, 3)).map(Value::from)
}

pub fn set_prototype_of(vm: Vm, call: &Call) -> Result {
    vm.set_prototype_of(target(vm, call)?, to_prototype(vm, call.arg(1))?).map(Value::from)
}
