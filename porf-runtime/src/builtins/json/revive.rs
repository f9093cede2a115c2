//! Passes what `JSON.parse` has read through a reviver, with the source text of each primitive.

use super::parser::parse_sources;
use crate::{Descriptor, JsString, Key, Object, Result, Value, Vm, atom, attribute};

/// The items of a parse record: the value as it was read, and its source text or else an object of its members' records.
const VALUE: u32 = 0;
const DETAIL: u32 = 1;

pub(super) fn revive(vm: Vm, text: JsString, value: Value, reviver: Object) -> Result {
    let record = record(vm, value, parse_sources(vm, text)?)?;
    let root = vm.new_object()?;
    vm.create_data_property(root, atom::empty, value)?;
    internalize(vm, reviver, root, atom::empty, record)
}

/// Calls `visit` with each index of an array, or each enumerable key of any other object.
fn for_each_key(vm: Vm, object: Object, visit: &dyn Fn(Key) -> Result<()>) -> Result<()> {
    vm.check_stack()?;
    if vm.is_array(object.into())? {
        (0..vm.length_of(object)?).try_for_each(|index| visit(vm.index_key(index)?))
    } else {
        vm.enumerable_keys(object)?.iter().try_for_each(|&key| visit(key))
    }
}

/// Turns the tree of sources into one of records, in place.
fn record(vm: Vm, value: Value, sources: Value) -> Result {
    if let Some(members) = sources.as_object() {
        for_each_key(vm, members, &|key| {
            vm.set(members, key, record(vm, vm.get(value, key)?, vm.get(members, key)?)?)
        })?;
    }
    Ok(vm.values_from(&[value, sources])?.into())
}

/// InternalizeJSONProperty.
fn internalize(vm: Vm, reviver: Object, holder: Object, key: Key, record: Value) -> Result {
    let (value, context) = (vm.get(holder, key)?, vm.new_object()?);
    let detail = match record.as_values() {
        Some(record) if vm.same_value(record.get(vm, VALUE), value)? => record.get(vm, DETAIL),
        _ => Value::UNDEFINED,
    };
    if detail.is_string() {
        vm.create_data_property(context, atom::source, detail)?;
    }
    if let Some(object) = value.as_object() {
        for_each_key(vm, object, &|key| {
            let found = detail.as_object().map_or(Ok(None), |records| vm.find_own(records, key))?;
            match internalize(vm, reviver, object, key, found.map_or(Value::UNDEFINED, |found| found.value))?.defined()
            {
                Some(revived) => vm.define_own_property(object, key, &Descriptor::data(revived, attribute::PLAIN)),
                None => vm.delete(object, key),
            }
            .map(drop)
        })?;
    }
    vm.call(reviver, holder, &[vm.key_value(key)?, value, context.into()])
}
