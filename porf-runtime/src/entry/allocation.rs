//! Making cells.

use porf_abi::layout::{ElementKind, object};

use crate::object::Shape;
use crate::{Intrinsic, Object, Value, Vm};

pub extern "C" fn allocate(vm: Vm, size: u32) -> u32 {
    let overdraft = vm.state().heap.overdraft;
    vm.allocate_slowly(size).unwrap_or_else(|_| {
        // A variant hands over and tries again, which must not use up the room that is kept for a handler.
        vm.state().heap.overdraft = overdraft;
        0
    })
}

pub extern "C" fn remember(vm: Vm, cell: u32) {
    vm.barrier(cell);
}

pub extern "C" fn new_values(vm: Vm, count: u32, first: Value) -> Value {
    Value::from_result(vm.new_values(count as usize).inspect(|values| {
        if let [head, rest @ ..] = values.items_mut(vm) {
            *head = first;
            rest.fill(Value::HOLE);
        }
    }))
}

pub extern "C" fn new_closure(vm: Vm, info: u32, scope: Value) -> Value {
    Value::from_result(vm.new_closure(info, scope.payload()))
}

pub extern "C" fn new_object(vm: Vm, shape: u32, count: u32) -> Value {
    Value::from_result(vm.with_rooted_arguments(count, |values| {
        let object = vm.new_static_object(Shape::at(shape));
        object.inspect(|object| vm.slice(object.address() + object::SLOTS, count).copy_from_slice(values))
    }))
}

pub extern "C" fn new_literal(vm: Vm, mut address: u32) -> Value {
    Value::from_result(crate::language::literals::read_item(vm, &mut address))
}

pub extern "C" fn grow_array(vm: Vm, array: u32, count: u32) -> u32 {
    let array = Object::at(array);
    (vm.stays_dense(array, count - 1) && vm.catch(vm.reserve_elements(array, count)).is_ok()).into()
}

pub extern "C" fn new_array_of_length(vm: Vm, length: u32) -> Value {
    Value::from_result(vm.array_create(length.into(), Intrinsic::ArrayPrototype))
}

pub extern "C" fn new_typed_array(vm: Vm, kind: u32, length: u32) -> Value {
    let kind = ElementKind::ALL[kind as usize];
    Value::from_result(vm.new_typed_array(kind, Intrinsic::typed_array_prototype(kind).into(), length.into()))
}

pub extern "C" fn new_big_int(vm: Vm, digits: Value) -> Value {
    Value::from_result(crate::builtins::bigint::literal(vm, digits))
}
