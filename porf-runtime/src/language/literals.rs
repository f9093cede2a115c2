//! Literals, spreading, `delete`, and the conversions that they call for.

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

pub fn append_element(vm: Vm, list: Value, value: Value) -> Result<()> {
    vm.as_list(list).push(vm, value)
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
