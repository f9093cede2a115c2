//! Reading and writing properties and elements.

use porf_abi::layout::{array, shape};

use crate::object::flag;
use crate::{Class, Intrinsic, JsString, Key, Object, Result, TypedArray, Value, Vm, atom, attribute};

fn name(key: u32) -> Key {
    Key::name(JsString::at(key))
}

pub extern "C" fn get_property(vm: Vm, target: Value, key: u32, cache: u32) -> Value {
    let key = name(key);
    Value::from_result(match target.as_object() {
        Some(object) if key == atom::length => {
            length_of(vm, object).map_or_else(|| vm.get_named(object, key, target, cache), Ok)
        }
        Some(object) => vm.get_named(object, key, target, cache),
        None => vm.get_from_primitive(target, key),
    })
}

#[inline]
fn length_of(vm: Vm, object: Object) -> Option<Value> {
    match object.class(vm) {
        Class::Array => Some(object.array_length(vm).into()),
        Class::TypedArray => {
            let kind = TypedArray(object).kind(vm);
            let usual = object.shape_id(vm).address() == shape::typed_array(kind)
                && vm.are_pristine(&[Intrinsic::typed_array_prototype(kind), Intrinsic::TypedArrayPrototype]);
            usual.then(|| TypedArray(object).len(vm).into())
        }
        _ => None,
    }
}

#[inline(always)]
fn assign(vm: Vm, target: Value, key: Key, value: Value, cache: u32, strict: bool) -> Result<()> {
    match target.as_object() {
        Some(object) if vm.set_named(object, key, value, cache)? || !strict => Ok(()),
        Some(_) => Err(vm.cannot_assign(key)),
        None => vm.put(target, key, value, strict),
    }
}

pub extern "C" fn set_property(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    Value::from_result(assign(vm, target, name(key), value, cache, false))
}

pub extern "C" fn set_property_strict(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    Value::from_result(assign(vm, target, name(key), value, cache, true))
}

pub extern "C" fn define_field(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    Value::from_result(vm.to_object(target).and_then(|object| vm.define_at_site(object, name(key), value, cache)))
}

pub extern "C" fn peek_property(vm: Vm, object: u32, key: u32, cache: u32) -> Value {
    vm.peek_at_site(Object::at(object), name(key), cache).ok().flatten().unwrap_or(Value::HOLE)
}

/// The key as an index below 2^31, if it is such a number.
#[inline(always)]
fn small_index(key: Value) -> Option<u32> {
    let int = key
        .as_int()
        .or_else(|| key.as_number().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32));
    int.and_then(|int| u32::try_from(int).ok())
}

pub extern "C" fn get_element(vm: Vm, target: Value, key: Value) -> Value {
    if let (Some(object), Some(index)) = (target.as_object(), small_index(key)) {
        if object.is(vm, Class::TypedArray) {
            return Value::from_result(
                TypedArray(object).get(vm, index as usize).map(|value| value.unwrap_or(Value::UNDEFINED)),
            );
        }
        let element = object.element_address(vm, index).and_then(|address| vm.load::<Value>(address).present());
        match element {
            Some(value) if !object.shape(vm).has(flag::EXOTIC) => return value,
            None if vm.as_dense(object).is_some() => return Value::UNDEFINED,
            _ => {}
        }
    }
    Value::from_result(get_any_element(vm, target, key))
}

#[inline(never)]
fn get_any_element(vm: Vm, target: Value, key: Value) -> Result {
    if target.is_nullish() {
        return Err(vm.type_error_with("Cannot read properties of {} (reading '{}')", &[target, key]));
    }
    let key = vm.to_key(key)?;
    match target.as_object() {
        Some(object) if key.as_index().is_none() => vm.get_keyed(object, key),
        _ => vm.get(target, key),
    }
}

#[inline(always)]
fn assign_element(vm: Vm, target: Value, key: Value, value: Value, strict: bool) -> Result<()> {
    if let (Some(object), Some(index)) = (target.as_object(), small_index(key)) {
        if object.is(vm, Class::TypedArray) {
            // Sloppy code would otherwise lose its writes to a read-only slice without a word.
            let array = TypedArray(object);
            return if array.set(vm, index as usize, value)? { Ok(()) } else { array.require_writable(vm) };
        }
        if let Some(address) = object.element_address(vm, index) {
            let shape = object.shape(vm);
            if !vm.load::<Value>(address).is_hole() {
                if shape.element_attributes & attribute::WRITABLE != 0 && !shape.has(flag::EXOTIC) {
                    vm.write(object.address(), address, value);
                    return Ok(());
                }
            } else if vm.as_dense(object).is_some() {
                vm.write(object.address(), address, value);
                vm.store(object.address() + array::LENGTH, object.array_length(vm).max(index + 1));
                return Ok(());
            }
        }
    }
    assign_any_element(vm, target, key, value, strict)
}

#[inline(never)]
fn assign_any_element(vm: Vm, target: Value, key: Value, value: Value, strict: bool) -> Result<()> {
    if target.is_nullish() {
        return Err(vm.type_error_with("Cannot set properties of {} (setting '{}')", &[target, key]));
    }
    let key = vm.to_key(key)?;
    match vm.as_dense(target) {
        Some(array) if key.as_index() == Some(array.len(vm) as u32) => array.push(vm, value),
        _ => vm.put(target, key, value, strict),
    }
}

pub extern "C" fn set_element(vm: Vm, target: Value, key: Value, value: Value) -> Value {
    Value::from_result(assign_element(vm, target, key, value, false))
}

pub extern "C" fn set_element_strict(vm: Vm, target: Value, key: Value, value: Value) -> Value {
    Value::from_result(assign_element(vm, target, key, value, true))
}

pub extern "C" fn load_intrinsic(vm: Vm, intrinsic: u32) -> Value {
    Value::from_result(vm.intrinsic(Intrinsic::ALL[intrinsic as usize]))
}

pub extern "C" fn load_original(vm: Vm, intrinsic: u32, key: u32) -> Value {
    Value::from_result(vm.original_property(Intrinsic::ALL[intrinsic as usize], Key::at(vm, key)))
}
