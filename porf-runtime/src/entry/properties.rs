//! Reading and writing properties and elements.
//!
//! The busiest are always inlined, since a stand-alone program reaches each through a C symbol that wraps it.

use porf_abi::layout::{array, shape};

use crate::object::flag;
use crate::{Class, Intrinsic, JsString, Key, Object, Result, TypedArray, Value, Vm, attribute};

fn name(key: u32) -> Key {
    Key::name(JsString::at(key))
}

#[inline(always)]
pub extern "C" fn get_property(vm: Vm, target: Value, key: u32, cache: u32) -> Value {
    cached(vm, target, key, cache).unwrap_or_else(|| get_missed(vm, target, key, cache))
}

#[inline(always)]
fn cached(vm: Vm, target: Value, key: u32, cache: u32) -> Option<Value> {
    match vm.load_at_site(target, cache) {
        None => vm.load_cached(target.as_object().filter(|_| !vm.should_fill(cache))?, name(key)),
        found => found,
    }
}

#[inline(never)]
extern "C" fn get_missed(vm: Vm, target: Value, key: u32, cache: u32) -> Value {
    Value::from_result(match target.as_object() {
        Some(object) => vm.get_named(object, name(key), target, cache),
        None if target.is_string() => vm.get_from_string(target, name(key), cache),
        None => vm.get_from_primitive(target, name(key)),
    })
}

pub extern "C" fn get_length(vm: Vm, target: Value, key: u32, cache: u32) -> Value {
    let length = match target.as_string() {
        Some(string) => Some(Value::int(string.len(vm) as i32)),
        None => target.as_object().and_then(|object| length_of(vm, object)),
    };
    #[inline(never)]
    extern "C" fn others(vm: Vm, target: Value, key: u32, cache: u32) -> Value {
        get_property(vm, target, key, cache)
    }
    length.unwrap_or_else(|| others(vm, target, key, cache))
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
fn assign(vm: Vm, target: Value, key: u32, value: Value, cache: u32, strict: bool) -> Value {
    match target.as_object().and_then(|object| Some((object, vm.own_at_site(object, cache)?))) {
        Some((object, address)) => {
            vm.write(object.address(), address, value);
            Value::UNDEFINED
        }
        None => assign_missed(vm, target, key, value, cache, strict),
    }
}

#[inline(never)]
extern "C" fn assign_missed(vm: Vm, target: Value, key: u32, value: Value, cache: u32, strict: bool) -> Value {
    let Some(object) = target.as_object() else { return Value::from_result(vm.put(target, name(key), value, strict)) };
    if let Some(shape) = vm.added_at_site(object, cache) {
        return Value::from_result(vm.append_slot(object, shape, value));
    }
    let done = vm.set_named(object, name(key), value, cache);
    Value::from_result(done.and_then(|done| if done || !strict { Ok(()) } else { Err(vm.cannot_assign(name(key))) }))
}

#[inline(always)]
pub extern "C" fn set_property(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    assign(vm, target, key, value, cache, false)
}

#[inline(always)]
pub extern "C" fn set_property_strict(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    assign(vm, target, key, value, cache, true)
}

pub extern "C" fn define_field(vm: Vm, target: Value, key: u32, value: Value, cache: u32) -> Value {
    Value::from_result(vm.to_object(target).and_then(|object| vm.define_at_site(object, name(key), value, cache)))
}

#[inline(always)]
pub extern "C" fn peek_property(vm: Vm, object: u32, key: u32, cache: u32) -> Value {
    #[inline(never)]
    extern "C" fn missed(vm: Vm, object: u32, key: u32, cache: u32) -> Value {
        vm.peek_at_site(Object::at(object), name(key), cache).ok().flatten().unwrap_or(Value::HOLE)
    }
    cached(vm, Object::at(object).into(), key, cache).unwrap_or_else(|| missed(vm, object, key, cache))
}

pub extern "C" fn may_add_property(vm: Vm, object: u32, key: u32, cache: u32) -> u32 {
    vm.catch(vm.may_add_at_site(Object::at(object), name(key), cache)).unwrap_or(false).into()
}

/// The key as an index below 2^31, if it is such a number.
#[inline(always)]
fn small_index(key: Value) -> Option<u32> {
    let int = key
        .as_int()
        .or_else(|| key.as_number().filter(|&number| f64::from(number as i32) == number).map(|number| number as i32));
    int.and_then(|int| u32::try_from(int).ok())
}

/// The key, if it is a symbol or an interned string that cannot be an index.
#[inline(always)]
fn ready_name(vm: Vm, key: Value) -> Option<Key> {
    let Some(string) = key.as_string() else { return key.as_symbol().map(Key::from) };
    // An interned string is flat, and its first byte is a digit if its first code unit is.
    let is_name = string.is_interned(vm) && !vm.load::<u8>(string.data(vm)).is_ascii_digit();
    is_name.then(|| Key::name(string))
}

/// The address of an element that a plain array has.
#[inline(always)]
fn array_element(vm: Vm, object: Object, index: u32) -> Option<u32> {
    let has = object.shape_id(vm).address() == shape::ARRAY && index < object.array_length(vm);
    has.then(|| object.elements(vm) + 8 * index).filter(|&address| !vm.load::<Value>(address).is_hole())
}

#[inline(always)]
pub extern "C" fn get_element(vm: Vm, target: Value, key: Value) -> Value {
    let found = target.as_object().and_then(|object| match key.as_int() {
        Some(index) if object.is(vm, Class::TypedArray) => TypedArray(object).get_number(vm, index as u32),
        Some(index) => array_element(vm, object, index as u32).map(|address| vm.load(address)),
        None => vm.load_cached(object, ready_name(vm, key)?),
    });
    found.unwrap_or_else(|| get_other_element(vm, target, key))
}

#[inline(never)]
extern "C" fn get_other_element(vm: Vm, target: Value, key: Value) -> Value {
    if let (Some(string), Some(index)) = (target.as_string(), key.as_int())
        && string.data(vm) != 0
        && let Some(unit @ ..256) = string.flat_view(vm).get(index as usize)
    {
        return JsString::character(unit as u8).into();
    }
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
    let key = ready_name(vm, key).map_or_else(|| vm.to_key(key), Ok)?;
    match vm.as_dense(target) {
        Some(array) if key.as_index() == Some(array.len(vm) as u32) => array.push(vm, value),
        _ => vm.put(target, key, value, strict),
    }
}

#[inline(always)]
fn store_element(vm: Vm, target: Value, key: Value, value: Value, strict: bool) -> Value {
    #[inline(never)]
    extern "C" fn others(vm: Vm, target: Value, key: Value, value: Value, strict: bool) -> Value {
        Value::from_result(assign_element(vm, target, key, value, strict))
    }
    let stored = target.as_object().and_then(
        #[inline(always)]
        |object| match key.as_int() {
            Some(index) if object.is(vm, Class::TypedArray) => {
                TypedArray(object).set_int(vm, index as u32, value.as_int()?)
            }
            Some(index) => {
                array_element(vm, object, index as u32).map(|address| vm.write(object.address(), address, value))
            }
            None => vm.store_cached(object, ready_name(vm, key)?, value),
        },
    );
    stored.map_or_else(|| others(vm, target, key, value, strict), Value::from)
}

#[inline(always)]
pub extern "C" fn set_element(vm: Vm, target: Value, key: Value, value: Value) -> Value {
    store_element(vm, target, key, value, false)
}

#[inline(always)]
pub extern "C" fn set_element_strict(vm: Vm, target: Value, key: Value, value: Value) -> Value {
    store_element(vm, target, key, value, true)
}

pub extern "C" fn load_intrinsic(vm: Vm, intrinsic: u32) -> Value {
    Value::from_result(vm.intrinsic(Intrinsic::ALL[intrinsic as usize]))
}

pub extern "C" fn load_original(vm: Vm, intrinsic: u32, key: u32) -> Value {
    Value::from_result(vm.original_property(Intrinsic::ALL[intrinsic as usize], Key::at(vm, key)))
}
