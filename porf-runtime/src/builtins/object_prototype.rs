//! `Object.prototype`.

use super::object::change_prototype;
use crate::{Call, Class, Descriptor, Key, Object, Result, Value, Vm, atom, attribute, symbol};

/// The variant of the functions that concern a getter, not a setter.
const GETTER: u8 = 0;

pub fn has_own_property(vm: Vm, call: &Call) -> Result {
    let key = vm.to_key(call.arg(0))?;
    vm.has_own_property(vm.to_object(call.this)?, key).map(Value::from)
}

pub fn property_is_enumerable(vm: Vm, call: &Call) -> Result {
    let key = vm.to_key(call.arg(0))?;
    vm.has_enumerable(vm.to_object(call.this)?, key).map(Value::from)
}

pub fn is_prototype_of(vm: Vm, call: &Call) -> Result {
    call.arg(0)
        .as_object()
        .map_or(Ok(false), |object| vm.inherits_from(object, vm.to_object(call.this)?))
        .map(Value::from)
}

pub fn to_locale_string(vm: Vm, call: &Call) -> Result {
    vm.invoke(call.this, atom::toString, &[])
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    if call.this.is_nullish() {
        return vm.string(if call.this.is_null() { "[object Null]" } else { "[object Undefined]" }).map(Value::from);
    }
    let object = vm.to_object(call.this)?;
    let usual = match object.class(vm) {
        _ if vm.is_array(call.this)? => "[object Array]",
        Class::Arguments => "[object Arguments]",
        Class::Function => "[object Function]",
        Class::Error => "[object Error]",
        Class::Boolean => "[object Boolean]",
        Class::Number => "[object Number]",
        Class::String => "[object String]",
        Class::Date => "[object Date]",
        Class::RegExp => "[object RegExp]",
        _ => "[object Object]",
    };
    match vm.get(object, symbol::toStringTag)?.as_string() {
        Some(tag) => vm.concat(vm.concat(vm.string("[object ")?, tag)?, vm.string("]")?),
        None => vm.string(usual),
    }
    .map(Value::from)
}

pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.to_object(call.this).map(Value::from)
}

pub fn get_proto(vm: Vm, call: &Call) -> Result {
    vm.get_prototype_of(vm.to_object(call.this)?).map(Value::from)
}

pub fn set_proto(vm: Vm, call: &Call) -> Result {
    let (target, prototype) = (vm.require_coercible(call.this)?, call.arg(0));
    if prototype.is_object() || prototype.is_null() {
        change_prototype(vm, target, prototype.as_object())?;
    }
    Ok(Value::UNDEFINED)
}

/// `__defineGetter__` and `__defineSetter__`.
pub fn define_accessor(vm: Vm, call: &Call) -> Result {
    let (object, function) = (vm.to_object(call.this)?, Some(vm.require_callable(call.arg(1))?.into()));
    let (get, set) = if call.variant(vm) == GETTER { (function, None) } else { (None, function) };
    vm.define(object, vm.to_key(call.arg(0))?, &Descriptor::accessor(get, set, attribute::PLAIN)).map(Value::from)
}

/// `__lookupGetter__` and `__lookupSetter__`.
pub fn look_up_accessor(vm: Vm, call: &Call) -> Result {
    let found = nearest_property(vm, vm.to_object(call.this)?, vm.to_key(call.arg(0))?)?.unwrap_or_default();
    Ok(if call.variant(vm) == GETTER { found.get } else { found.set }.unwrap_or(Value::UNDEFINED))
}

fn nearest_property(vm: Vm, object: Object, key: Key) -> Result<Option<Descriptor>> {
    let mut next = Some(object);
    while let Some(holder) = next {
        if let Some(descriptor) = vm.get_own_property(holder, key)? {
            return Ok(Some(descriptor));
        }
        next = vm.get_prototype_of(holder)?;
    }
    Ok(None)
}
