//! Literals, spreading, `delete`, and the conversions that they call for.

use porf_abi::layout::{literal, object, shape};

use crate::object::Shape;
use crate::{Integrity, Intrinsic, IteratorRecord, Key, List, Object, Result, Value, Vm, atom};

pub fn require_object_coercible(vm: Vm, value: Value) -> Result {
    vm.require_coercible(value)
}

pub fn to_object(vm: Vm, value: Value) -> Result<Object> {
    vm.to_object(value)
}

pub fn to_key(vm: Vm, key: Value) -> Result {
    if key.is_object() { vm.key_value(vm.to_key(key)?) } else { Ok(key) }
}

pub fn to_element_key(vm: Vm, object: Value, key: Value) -> Result {
    if object.is_nullish() { Ok(key) } else { to_key(vm, key) }
}

pub fn throw_error(vm: Vm, constructor: Value, message: Value) -> Result {
    let prototype = Intrinsic::ALL[constructor.as_count() as usize + 1];
    Err(vm.throw(vm.new_error(prototype, message.as_string())?))
}

pub fn new_template(vm: Vm, cooked: Value, raw: Value) -> Result {
    vm.set_integrity(raw.known_object(), Integrity::Frozen)?;
    vm.add_property(cooked.known_object(), atom::raw, raw, 0)?;
    vm.set_integrity(cooked.known_object(), Integrity::Frozen)?;
    Ok(cooked)
}

/// Makes the item of a [`literal`] that is at `address`, and moves that past it.
pub fn read_item(vm: Vm, address: &mut u32) -> Result {
    let first: Value = vm.load(*address);
    *address += 8;
    if (first.bits() >> 32) as u32 != literal::START {
        return Ok(first);
    }
    let [count, defined]: [u32; 2] = vm.load(*address);
    *address += 8;
    let made = if first.payload() == shape::ARRAY {
        let array = vm.new_array(count as usize)?;
        (0..count).try_for_each(|_| array.push(vm, read_item(vm, address)?))?;
        array.object()
    } else {
        let made = vm.new_static_object(Shape::at(first.payload()))?;
        for slot in 0..count {
            vm.write(made.address(), made.address() + object::SLOTS + 8 * slot, read_item(vm, address)?);
        }
        made
    };
    for _ in 0..defined {
        define_element(vm, made.into(), read_item(vm, address)?, read_item(vm, address)?)?;
    }
    Ok(made.into())
}

pub fn append_element(vm: Vm, list: Value, value: Value) -> Result<()> {
    vm.as_list(list).push(vm, value)
}

pub fn append_all(vm: Vm, list: Value, more: Value) -> Result<()> {
    vm.as_list(list).extend(vm, vm.as_list(more).items(vm))
}

pub fn append_spread(vm: Vm, list: Value, iterable: Value) -> Result<()> {
    if vm.are_pristine(&[Intrinsic::ArrayIteratorPrototype])
        && let Some(arguments) = vm.intact_arguments(iterable)?
    {
        return vm.as_list(list).extend(vm, &arguments);
    }
    match iterable.as_object().filter(|&object| vm.iterates_plainly(object)) {
        Some(source) => vm.append_plainly(vm.as_list(list), source, 0),
        None => super::iteration::append_rest(vm, vm.as_list(list), IteratorRecord::open(vm, iterable)?),
    }
}

pub fn define_element(vm: Vm, object: Value, key: Value, value: Value) -> Result<()> {
    vm.create_data_property(object.known_object(), vm.to_key(key)?, value)
}

pub fn copy_data_properties(vm: Vm, target: Value, source: Value, excluded: Value) -> Result<()> {
    if source.is_nullish() {
        return Ok(());
    }
    let (target, source) = (target.known_object(), vm.to_object(source)?);
    let mut skipped = List::<Key>::new();
    if excluded.is_object() {
        vm.as_list(excluded).items(vm).iter().try_for_each(|&key| skipped.push(vm, vm.to_key(key)?))?;
    }
    if vm.clone_properties(target, source, &skipped)? {
        return Ok(());
    }
    for &key in vm.own_keys(source)?.iter().filter(|key| !skipped.contains(key)) {
        if vm.has_enumerable(source, key)? {
            vm.create_data_property(target, key, vm.get(source, key)?)?;
        }
    }
    Ok(())
}

pub fn set_literal_prototype(vm: Vm, object: Value, value: Value) -> Result<()> {
    if value.is_object() || value.is_null() {
        vm.ordinary_set_prototype_of(object.known_object(), value.as_object())?;
    }
    Ok(())
}

pub fn set_function_name(vm: Vm, function: Value, key: Value) -> Result<()> {
    vm.set_function_name(function.known_object(), vm.to_key(key)?, "")
}

pub fn delete_property(vm: Vm, object: Value, key: Value, strict: Value) -> Result<bool> {
    let (object, key) = (vm.to_object(object)?, vm.to_key(key)?);
    if strict.is_set() { vm.delete_or_throw(object, key).map(|()| true) } else { vm.delete(object, key) }
}
