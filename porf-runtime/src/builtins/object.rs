//! `Object`.

use crate::{Call, Descriptor, Integrity, Key, List, Object, Prototype, Result, Value, Values, Vm, attribute};

/// The variants of [`list`].
const KEYS: u8 = 0;
const VALUES: u8 = 1;

pub fn construct(vm: Vm, call: &Call) -> Result {
    match call.new_target.as_object() {
        Some(new_target) if call.new_target != call.callee => vm.create_this(new_target),
        _ if call.arg(0).is_nullish() => vm.new_object(),
        _ => vm.to_object(call.arg(0)),
    }
    .map(Value::from)
}

/// The name of each slot, if those are the object's properties and all are enumerable data.
pub(super) fn slot_names(vm: Vm, object: Object) -> Result<Option<Values>> {
    let shape = object.shape_id(vm);
    let names = vm.shared_names(object)?.filter(|names| names.count(vm) == shape.data(vm).count);
    Ok(names.filter(|_| shape.lineage(vm).all(|step| step.attributes & !attribute::PLAIN == 0)))
}

/// Visits the own properties that are enumerable when their turn comes.
#[inline(always)]
fn for_each_property(
    vm: Vm,
    object: Object,
    symbols: bool,
    mut visit: impl FnMut(Key, Value) -> Result<()>,
) -> Result<()> {
    let (shape, names) = (object.shape_id(vm), slot_names(vm, object)?);
    let listed = if names.is_some() { List::new() } else { vm.own_keys(object)? };
    for slot in 0..names.map_or(listed.len() as u32, |names| names.count(vm)) {
        let key = names.map_or_else(|| listed[slot as usize], |names| Key::unpack(names.get(vm, slot)));
        let value = match names {
            Some(_) if object.shape_id(vm) == shape => vm.load(object.slot_address(vm, slot)),
            _ if (symbols || key.as_symbol().is_none()) && vm.has_enumerable(object, key)? => vm.get(object, key)?,
            _ => continue,
        };
        visit(key, value)?;
    }
    Ok(())
}

pub fn assign(vm: Vm, call: &Call) -> Result {
    let target = vm.to_object(call.arg(0))?;
    for &source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        for_each_property(vm, vm.to_object(source)?, true, |key, value| vm.set(target, key, value))?;
    }
    Ok(target.into())
}

pub(super) fn to_prototype(vm: Vm, value: Value) -> Result<Option<Object>> {
    if value.is_object() || value.is_null() {
        return Ok(value.as_object());
    }
    Err(vm.type_error_with("A prototype must be an object or null, not {}", &[value]))
}

pub fn create(vm: Vm, call: &Call) -> Result {
    let object = vm.new_object_with(to_prototype(vm, call.arg(0))?, 4)?;
    call.arg(1).defined().map_or(Ok(object.into()), |properties| define_all(vm, object, properties))
}

pub fn define_property(vm: Vm, call: &Call) -> Result {
    let object = vm.require_object(call.arg(0), "The target")?;
    vm.define(object, vm.to_key(call.arg(1))?, &Descriptor::from_value(vm, call.arg(2))?)?;
    Ok(object.into())
}

pub fn define_properties(vm: Vm, call: &Call) -> Result {
    define_all(vm, vm.require_object(call.arg(0), "The target")?, call.arg(1))
}

/// ObjectDefineProperties.
fn define_all(vm: Vm, object: Object, properties: Value) -> Result {
    let properties = vm.to_object(properties)?;
    let mut pending = List::<Value>::new();
    for &key in vm.own_keys(properties)?.iter() {
        if vm.has_enumerable(properties, key)? {
            let Descriptor { value, get, set, writable, enumerable, configurable } =
                Descriptor::from_value(vm, vm.get(properties, key)?)?;
            let flag = |flag: Option<bool>| flag.map(Value::from);
            let fields = [Some(key.packed()), value, get, set, flag(writable), flag(enumerable), flag(configurable)];
            pending.extend(vm, &fields.map(|field| field.unwrap_or(Value::HOLE)))?;
        }
    }
    for &[key, value, get, set, writable, enumerable, configurable] in pending.as_chunks().0 {
        let [value, get, set] = [value, get, set].map(Value::present);
        let [writable, enumerable, configurable] = [writable, enumerable, configurable].map(Value::as_boolean);
        vm.define(object, Key::unpack(key), &Descriptor { value, get, set, writable, enumerable, configurable })?;
    }
    Ok(object.into())
}

/// `keys`, `values` and `entries`.
pub fn list(vm: Vm, call: &Call) -> Result {
    let (object, variant) = (vm.to_object(call.arg(0))?, call.variant(vm));
    if variant == KEYS {
        return match vm.shared_names(object)? {
            Some(names) => vm.array_from(names.items(vm)).map(Value::from),
            None => key_array(vm, &vm.enumerable_keys(object)?, |_| true),
        };
    }
    let array = vm.new_array(object.shape(vm).count as usize)?;
    for_each_property(vm, object, false, |key, value| {
        array.push(vm, if variant == VALUES { value } else { vm.array_from(&[vm.key_value(key)?, value])?.into() })
    })?;
    Ok(array.into())
}

pub(super) fn key_array(vm: Vm, keys: &[Key], wanted: fn(Key) -> bool) -> Result {
    let array = vm.new_array(keys.iter().filter(|&&key| wanted(key)).count())?;
    keys.iter().filter(|&&key| wanted(key)).try_for_each(|&key| array.push(vm, vm.key_value(key)?))?;
    Ok(array.into())
}

pub fn get_own_property_names(vm: Vm, call: &Call) -> Result {
    key_array(vm, &vm.own_keys(vm.to_object(call.arg(0))?)?, |key| key.as_symbol().is_none())
}

pub fn get_own_property_symbols(vm: Vm, call: &Call) -> Result {
    key_array(vm, &vm.own_keys(vm.to_object(call.arg(0))?)?, |key| key.as_symbol().is_some())
}

pub(super) fn describe_own(vm: Vm, object: Object, key: Key) -> Result {
    vm.get_own_property(object, key)?.map_or(Ok(Value::UNDEFINED), |descriptor| Ok(descriptor.to_object(vm)?.into()))
}

pub fn get_own_property_descriptor(vm: Vm, call: &Call) -> Result {
    describe_own(vm, vm.to_object(call.arg(0))?, vm.to_key(call.arg(1))?)
}

pub fn get_own_property_descriptors(vm: Vm, call: &Call) -> Result {
    let (object, descriptors) = (vm.to_object(call.arg(0))?, vm.new_object()?);
    for &key in vm.own_keys(object)?.iter() {
        if let Some(descriptor) = describe_own(vm, object, key)?.defined() {
            vm.create_data_property(descriptors, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

pub fn from_entries(vm: Vm, call: &Call) -> Result {
    let object = vm.new_object()?;
    vm.for_each(call.arg(0), &mut |entry| {
        let entry = vm.require_object(entry, "An entry")?;
        let (key, value) = (vm.get_index(entry, 0)?, vm.get_index(entry, 1)?);
        vm.create_data_property(object, vm.to_key(key)?, value)
    })?;
    Ok(object.into())
}

pub fn group_by(vm: Vm, call: &Call) -> Result {
    let (items, callback) = (vm.require_coercible(call.arg(0))?, vm.require_callable(call.arg(1))?);
    let (groups, mut index) = (vm.new_object_with(Prototype::NULL, 4)?, 0u64);
    vm.for_each(items, &mut |item| {
        let key = vm.to_key(vm.call(callback, Value::UNDEFINED, &[item, index.into()])?)?;
        index += 1;
        match vm.get(groups, key)?.defined() {
            Some(group) => vm.as_list(group).push(vm, item),
            None => vm.create_data_property(groups, key, vm.array_from(&[item])?),
        }
    })?;
    Ok(groups.into())
}

pub fn get_prototype_of(vm: Vm, call: &Call) -> Result {
    vm.get_prototype_of(vm.to_object(call.arg(0))?).map(Value::from)
}

pub fn set_prototype_of(vm: Vm, call: &Call) -> Result {
    change_prototype(vm, vm.require_coercible(call.arg(0))?, to_prototype(vm, call.arg(1))?)?;
    Ok(call.arg(0))
}

pub(super) fn change_prototype(vm: Vm, target: Value, prototype: Option<Object>) -> Result<()> {
    match target.as_object() {
        Some(object) if !vm.set_prototype_of(object, prototype)? => {
            Err(vm.type_error("Cannot set the prototype: it is fixed, or would be part of a cycle"))
        }
        _ => Ok(()),
    }
}

pub fn has_own(vm: Vm, call: &Call) -> Result {
    vm.has_own_property(vm.to_object(call.arg(0))?, vm.to_key(call.arg(1))?).map(Value::from)
}

pub fn is(vm: Vm, call: &Call) -> Result {
    vm.same_value(call.arg(0), call.arg(1)).map(Value::from)
}

pub fn is_extensible(vm: Vm, call: &Call) -> Result {
    call.arg(0).as_object().map_or(Ok(false), |object| vm.is_extensible(object)).map(Value::from)
}

pub fn prevent_extensions(vm: Vm, call: &Call) -> Result {
    let done = call.arg(0).as_object().map_or(Ok(true), |object| vm.prevent_extensions(object))?;
    if done { Ok(call.arg(0)) } else { Err(vm.type_error("Cannot prevent extensions of this object")) }
}

fn level(vm: Vm, call: &Call) -> Integrity {
    if call.variant(vm) == 0 { Integrity::Sealed } else { Integrity::Frozen }
}

/// `seal` and `freeze`.
pub fn set_integrity(vm: Vm, call: &Call) -> Result {
    let done = call.arg(0).as_object().map_or(Ok(true), |object| vm.set_integrity(object, level(vm, call)))?;
    if done { Ok(call.arg(0)) } else { Err(vm.type_error("Cannot seal or freeze this object")) }
}

/// `isSealed` and `isFrozen`.
pub fn has_integrity(vm: Vm, call: &Call) -> Result {
    call.arg(0).as_object().map_or(Ok(true), |object| vm.has_integrity(object, level(vm, call))).map(Value::from)
}
