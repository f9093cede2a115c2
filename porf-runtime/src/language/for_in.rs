//! The keys of a `for`-`in` loop.

use crate::object::flag;
use crate::{Class, Key, List, Object, Prototype, Result, Value, Values, Vm};

/// The items of a loop's state.
const OBJECT: u32 = 0;
const KEYS: u32 = 1;
const POSITION: u32 = 2;
/// While the object has this shape, it has each of its own keys.
const SHAPE: u32 = 3;
/// How many of the keys are its own.
const OWN: u32 = 4;
/// In a loop that walks the prototype chain as it goes, an object with each key seen so far; otherwise `undefined`.
const SEEN: u32 = 5;

pub fn for_in_start(vm: Vm, value: Value) -> Result {
    if value.is_nullish() {
        return Ok(Value::UNDEFINED);
    }
    let object = vm.to_object(value)?;
    let inherited = match object.prototype(vm).object(vm)? {
        _ if object.exotic(vm).is_some() => None,
        Some(prototype) => chain_keys(vm, prototype)?.map(|keys| keys.items(vm)),
        None => Some(&[][..]),
    };
    let Some(inherited) = inherited else { return start_walk(vm, object).map(Value::from) };
    let (mut keys, shape) = match vm.shared_names(object)? {
        Some(names) => (names, object.shape_token(vm)),
        None => (packed(vm, &vm.enumerable_keys(object)?)?, Value::UNDEFINED),
    };
    let own = keys.count(vm);
    if !inherited.is_empty() {
        let mut all = List::with_capacity(vm, own as usize + inherited.len())?;
        all.extend(vm, keys.items(vm))?;
        for &key in inherited {
            if !vm.has_own_property(object, Key::unpack(key))? {
                all.push(vm, key)?;
            }
        }
        keys = vm.values_from(&all)?;
    }
    Ok(vm.values_from(&[object.into(), keys.into(), Value::int(0), shape, own.into(), Value::UNDEFINED])?.into())
}

pub fn for_in_next(vm: Vm, state: Value) -> Result {
    let Some(state) = state.as_values() else { return Ok(Value::HOLE) };
    if let Some(seen) = state.get(vm, SEEN).as_object() {
        return walk(vm, state, seen)?.map_or(Ok(Value::HOLE), |key| vm.key_value(key));
    }
    let object = state.get(vm, OBJECT).known_object();
    while let Some(key) = take_key(vm, state) {
        let is_own = state.get(vm, POSITION).payload() <= state.get(vm, OWN).payload();
        if is_own && state.get(vm, SHAPE) == object.shape_token(vm) {
            return Ok(key.packed());
        }
        if if is_own { vm.has_own_property(object, key)? } else { vm.has_property(object, key)? } {
            return vm.key_value(key);
        }
    }
    Ok(Value::HOLE)
}

#[inline]
fn take_key(vm: Vm, state: Values) -> Option<Key> {
    let position = state.get(vm, POSITION).payload();
    let key = *state.get(vm, KEYS).known_values().items(vm).get(position as usize)?;
    state.set(vm, POSITION, position + 1);
    Some(Key::unpack(key))
}

fn packed(vm: Vm, keys: &[Key]) -> Result<Values> {
    let packed = vm.new_values(keys.len())?;
    packed.items_mut(vm).iter_mut().zip(keys).for_each(|(item, key)| *item = key.packed());
    Ok(packed)
}

/// The keys that a loop over a prototype would give, if the shapes of its chain decide them.
///
/// They are kept in its shape, with the shapes of the chain. Those are marked as cached, so any change replaces them.
fn chain_keys(vm: Vm, prototype: Object) -> Result<Option<Values>> {
    let known = prototype.shape(vm).enumeration.map_or(&[][..], |known| known.items(vm));
    let (mut next, mut depth, mut is_current) = (Some(prototype), 1, true);
    while let Some(holder) = next {
        let shape = holder.shape(vm);
        let is_indexed = shape.class == Class::TypedArray || holder.elements(vm) != 0;
        if is_indexed || shape.flags & (flag::DICTIONARY | flag::EXOTIC) != flag::DICTIONARY {
            return Ok(None);
        }
        is_current &= known.get(depth) == Some(&holder.shape_token(vm));
        (next, depth) = (shape.prototype.object(vm)?, depth + 1);
    }
    if is_current { Ok(known[0].as_values()) } else { record_chain_keys(vm, prototype).map(Some) }
}

#[cold]
fn record_chain_keys(vm: Vm, prototype: Object) -> Result<Values> {
    let (state, mut keys) = (start_walk(vm, prototype)?, List::new());
    while let Some(key) = walk(vm, state, state.get(vm, SEEN).known_object())? {
        keys.push(vm, key)?;
    }
    let keys = packed(vm, &keys)?;
    let (mut known, mut next) = (List::<Value>::from_slice(vm, &[keys.into()])?, Some(prototype));
    while let Some(holder) = next {
        holder.shape_id(vm).edit(vm, |shape| shape.flags |= flag::CACHED);
        known.push(vm, holder.shape_token(vm))?;
        next = holder.prototype(vm).object(vm)?;
    }
    let known = vm.values_from(&known)?;
    prototype.shape_id(vm).edit(vm, |shape| shape.enumeration = Some(known));
    Ok(keys)
}

/// CreateForInIterator.
fn start_walk(vm: Vm, object: Object) -> Result<Values> {
    let (keys, seen) = (packed(vm, &vm.own_keys(object)?)?, vm.new_object_with(Prototype::NULL, 8)?);
    vm.values_from(&[object.into(), keys.into(), Value::int(0), Value::UNDEFINED, Value::int(0), seen.into()])
}

/// `%ForInIteratorPrototype%.next`. A property that is not enumerable still hides those that it shadows.
fn walk(vm: Vm, state: Values, seen: Object) -> Result<Option<Key>> {
    loop {
        let object = state.get(vm, OBJECT).known_object();
        while let Some(key) = take_key(vm, state) {
            if key.as_symbol().is_none()
                && !vm.has_own_property(seen, key)?
                && let Some(property) = vm.get_own_property(object, key)?
            {
                vm.create_data_property(seen, key, true)?;
                if property.is_enumerable() {
                    return Ok(Some(key));
                }
            }
        }
        let Some(parent) = vm.get_prototype_of(object)? else { return Ok(None) };
        state.set(vm, KEYS, packed(vm, &vm.own_keys(parent)?)?);
        state.set(vm, OBJECT, parent);
        state.set(vm, POSITION, 0);
    }
}
