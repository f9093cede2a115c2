//! The keys of a `for`-`in` loop.

use crate::{Key, List, Object, Prototype, Result, Value, Values, Vm};

/// The items of a loop's state. The object is the one of the prototype chain whose keys are being given.
const OBJECT: u32 = 0;
const KEYS: u32 = 1;
const POSITION: u32 = 2;
/// While the object has this shape, it has every key.
const SHAPE: u32 = 3;
/// An object that has each key seen so far, or `undefined` if no prototype has anything to add.
const SEEN: u32 = 4;

fn packed(vm: Vm, keys: &List<Key>) -> Result<Values> {
    let packed = vm.new_values(keys.len())?;
    packed.items_mut(vm).iter_mut().zip(keys.iter()).for_each(|(item, key)| *item = key.packed());
    Ok(packed)
}

fn may_inherit_keys(vm: Vm, mut object: Object) -> Result<bool> {
    while let Some(parent) = object.prototype(vm).object(vm)? {
        if parent.may_have_enumerable(vm) {
            return Ok(true);
        }
        object = parent;
    }
    Ok(false)
}

pub fn for_in_start(vm: Vm, value: Value) -> Result {
    if value.is_nullish() {
        return Ok(Value::UNDEFINED);
    }
    let object = vm.to_object(value)?;
    let (keys, shape, seen) = if object.exotic(vm).is_some() || may_inherit_keys(vm, object)? {
        (packed(vm, &vm.own_keys(object)?)?, Value::UNDEFINED, vm.new_object_with(Prototype::NULL, 8)?.into())
    } else if let Some(names) = vm.shared_names(object)? {
        (names, object.shape_token(vm), Value::UNDEFINED)
    } else {
        (packed(vm, &vm.enumerable_keys(object)?)?, Value::UNDEFINED, Value::UNDEFINED)
    };
    Ok(vm.values_from(&[object.into(), keys.into(), Value::int(0), shape, seen])?.into())
}

pub fn for_in_next(vm: Vm, state: Value) -> Result {
    let Some(state) = state.as_values() else { return Ok(Value::HOLE) };
    loop {
        let (object, keys) = (state.get(vm, OBJECT).known_object(), state.get(vm, KEYS).known_values());
        let (position, seen) = (state.get(vm, POSITION).payload(), state.get(vm, SEEN).as_object());
        if position < keys.count(vm) {
            state.set(vm, POSITION, position + 1);
            let key = Key::unpack(keys.get(vm, position));
            if state.get(vm, SHAPE) == object.shape_token(vm) {
                return Ok(key.packed());
            } else if seen.map_or_else(|| vm.has_own_property(object, key), |seen| visit(vm, object, key, seen))? {
                return vm.key_value(key);
            }
        } else if let Some(parent) = seen.map_or(Ok(None), |_| vm.get_prototype_of(object))? {
            let is_last = !parent.may_have_enumerable(vm) && !may_inherit_keys(vm, parent)?;
            if is_last {
                return Ok(Value::HOLE);
            }
            state.set(vm, KEYS, packed(vm, &vm.own_keys(parent)?)?);
            state.set(vm, OBJECT, parent);
            state.set(vm, POSITION, 0);
        } else {
            return Ok(Value::HOLE);
        }
    }
}

/// Says whether to give the key. A property that is not enumerable still hides those that it shadows.
fn visit(vm: Vm, object: Object, key: Key, seen: Object) -> Result<bool> {
    if key.as_symbol().is_some() || vm.has_own_property(seen, key)? {
        return Ok(false);
    }
    let Some(property) = vm.get_own_property(object, key)? else { return Ok(false) };
    vm.create_data_property(seen, key, true)?;
    Ok(property.is_enumerable())
}
