//! Classes, methods, `super` and private names.

use porf_abi::functions::language::method::{ENUMERABLE, GETTER, NAMED_BY_KEY, SETTER};

use crate::{Descriptor, Intrinsic, JsString, Object, Prototype, Result, Symbol, Value, Vm, atom, attribute};

pub fn create_class(vm: Vm, constructor: Value, heritage: Value) -> Result<Object> {
    let parent = if heritage.is_hole() {
        Intrinsic::ObjectPrototype.into()
    } else if heritage.is_null() {
        Prototype::NULL
    } else if heritage.is_constructor(vm) {
        let parent = vm.get(heritage, atom::prototype)?;
        if !parent.is_object() && !parent.is_null() {
            return Err(vm.type_error_with("Class extends value does not have valid prototype property {}", &[parent]));
        }
        parent.as_object().into()
    } else {
        return Err(vm.type_error_with("Class extends value {} is not a constructor or null", &[heritage]));
    };
    let prototype = vm.new_object_with(parent, 2)?;
    vm.add_property(prototype, atom::constructor, constructor, attribute::HIDDEN)?;
    vm.watch_prototype(prototype.into())?;
    vm.add_property(constructor.known_object(), atom::prototype, prototype.into(), 0)?;
    if heritage.is_object() {
        vm.ordinary_set_prototype_of(constructor.known_object(), heritage.as_object())?;
    }
    Ok(prototype)
}

pub fn define_method(vm: Vm, target: Value, key: Value, function: Value, flags: Value) -> Result<()> {
    let (target, key, flags) = (target.known_object(), vm.to_key(key)?, flags.as_count() as i32);
    let attributes = if flags & ENUMERABLE != 0 { attribute::PLAIN } else { attribute::HIDDEN };
    let (prefix, get, set) = match flags & (GETTER | SETTER) {
        GETTER => ("get ", Some(function), None),
        SETTER => ("set ", None, Some(function)),
        _ => ("", None, None),
    };
    if flags & NAMED_BY_KEY != 0 {
        vm.set_function_name(function.known_object(), key, prefix)?;
    }
    if prefix.is_empty() {
        vm.define_data(target, key, function, attributes)
    } else {
        vm.define(target, key, &Descriptor::accessor(get, set, attributes))
    }
}

pub fn super_of(vm: Vm, object: Value) -> Result<Option<Object>> {
    object.known_object().prototype(vm).object(vm)
}

pub fn get_super(vm: Vm, base: Value, key: Value, this: Value) -> Result {
    vm.get_with(vm.to_object(base)?, vm.to_key(key)?, this)
}

pub fn set_super(vm: Vm, base: Value, key: Value, value: Value, this: Value, strict: Value) -> Result<()> {
    let (base, key) = (vm.to_object(base)?, vm.to_key(key)?);
    if vm.set_with(base, key, value, this)? || !strict.is_set() { Ok(()) } else { Err(vm.cannot_assign(key)) }
}

pub fn new_private_name(vm: Vm, description: Value) -> Result<Symbol> {
    vm.new_private_name(description.as_string().unwrap_or(JsString::EMPTY))
}

#[inline]
fn find(vm: Vm, object: Value, private: Value) -> Option<u32> {
    vm.find_private(object.as_object()?, Symbol::at(private.payload()))
}

pub fn define_private(vm: Vm, object: Value, private: Value, value: Value) -> Result<()> {
    if find(vm, object, private).is_some() {
        return Err(vm.type_error_with("Cannot initialize {} twice on the same object", &[private]));
    }
    vm.add_private(object.known_object(), Symbol::at(private.payload()), value)
}

pub fn get_private(vm: Vm, object: Value, private: Value) -> Result {
    const MISSING: &str = "Cannot read private member {} from an object whose class did not declare it";
    Ok(vm.load(find(vm, object, private).ok_or_else(|| vm.type_error_with(MISSING, &[private]))?))
}

pub fn set_private(vm: Vm, object: Value, private: Value, value: Value) -> Result<()> {
    const MISSING: &str = "Cannot write private member {} to an object whose class did not declare it";
    let address = find(vm, object, private).ok_or_else(|| vm.type_error_with(MISSING, &[private]))?;
    vm.write(object.payload(), address, value);
    Ok(())
}

pub fn has_private(vm: Vm, object: Value, private: Value) -> Result<bool> {
    if !object.is_object() {
        return Err(vm.type_error_with("Cannot use 'in' operator to search for '{}' in {}", &[private, object]));
    }
    Ok(find(vm, object, private).is_some())
}
