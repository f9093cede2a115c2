//! The global environment, and those of `with`.

use porf_abi::functions::language::declaration::{BLOCK_FUNCTION, CONST, FUNCTION, LET, VAR};

use super::pairs;
use crate::{Descriptor, Intrinsic, Key, Object, Prototype, Result, Root, Throw, Value, Values, Vm, attribute, symbol};

/// The items of a lexical binding. The value is a hole until it is initialised.
const VALUE: u32 = 0;
const IS_CONSTANT: u32 = 1;

/// An identifier is interned, and is no array index.
fn key_of(name: Value) -> Key {
    Key::unpack(name)
}

#[inline]
fn lexical(vm: Vm, name: Value) -> Result<Option<Values>> {
    vm.root(Root::GlobalLexicals).map_or(Ok(None), |bindings| Ok(vm.get(bindings, key_of(name))?.as_values()))
}

fn read_lexical(vm: Vm, binding: Values, name: Value) -> Result {
    binding.get(vm, VALUE).present().ok_or_else(|| vm.uninitialized(name))
}

#[cold]
fn not_defined(vm: Vm, name: Value) -> Throw {
    vm.error(Intrinsic::ReferenceError, "{} is not defined", &[name])
}

fn find_global(vm: Vm, name: Value) -> Result<Option<Value>> {
    if let Some(binding) = lexical(vm, name)? {
        return read_lexical(vm, binding, name).map(Some);
    }
    let global = vm.global()?;
    match vm.peek(global, key_of(name))?.and_then(Value::defined) {
        Some(value) => Ok(Some(value)),
        None => get_binding(vm, global, name),
    }
}

fn get_binding(vm: Vm, object: Object, name: Value) -> Result<Option<Value>> {
    if vm.has_property(object, key_of(name))? { vm.get(object, key_of(name)).map(Some) } else { Ok(None) }
}

pub fn get_global(vm: Vm, name: Value) -> Result {
    find_global(vm, name)?.ok_or_else(|| not_defined(vm, name))
}

pub fn get_global_for_typeof(vm: Vm, name: Value) -> Result {
    Ok(find_global(vm, name)?.unwrap_or(Value::UNDEFINED))
}

pub fn has_global(vm: Vm, name: Value) -> Result<bool> {
    Ok(lexical(vm, name)?.is_some() || vm.has_property(vm.global()?, key_of(name))?)
}

pub fn set_global(vm: Vm, name: Value, value: Value, strict: Value) -> Result<()> {
    let Some(binding) = lexical(vm, name)? else {
        let global = vm.global()?;
        let is_done = vm.overwrite(global, key_of(name), value)?;
        return if is_done { Ok(()) } else { with_set(vm, global.into(), name, value, strict) };
    };
    read_lexical(vm, binding, name)?;
    if binding.get(vm, IS_CONSTANT) == Value::TRUE {
        return Err(vm.type_error("Assignment to constant variable."));
    }
    binding.set(vm, VALUE, value);
    Ok(())
}

pub fn delete_global(vm: Vm, name: Value) -> Result<bool> {
    Ok(lexical(vm, name)?.is_none() && vm.delete(vm.global()?, key_of(name))?)
}

pub fn declare_globals(vm: Vm, list: Value, deletable: Value) -> Result<()> {
    let global = vm.global()?;
    let declarations = || pairs(vm, list).iter().map(|&[name, code]| (name, code.as_count() as i32));
    let own = |name| vm.get_own_property(global, key_of(name));
    for (name, code) in declarations().filter(|&(_, code)| code != BLOCK_FUNCTION) {
        let restricted = matches!(code, LET | CONST) && own(name)?.is_some_and(|property| !property.is_configurable());
        if restricted || lexical(vm, name)?.is_some() {
            return Err(vm.error(Intrinsic::SyntaxError, "Identifier '{}' has already been declared", &[name]));
        }
    }
    let extensible = vm.is_extensible(global)?;
    for (name, code) in declarations().filter(|&(_, code)| matches!(code, VAR | FUNCTION)) {
        let usable = |it: Descriptor| code == VAR || it.is_configurable() || (it.is_writable() && it.is_enumerable());
        if !own(name)?.map_or(extensible, usable) {
            return Err(vm.type_error_with("Cannot declare the global '{}'", &[name]));
        }
    }
    let attributes = if deletable.is_set() { attribute::PLAIN } else { attribute::WRITABLE | attribute::ENUMERABLE };
    for (name, code) in declarations() {
        let creates = match code {
            LET | CONST => declare_lexical(vm, name, code == CONST).map(|()| false)?,
            FUNCTION => own(name)?.is_none_or(|property| property.is_configurable()),
            _ => extensible && own(name)?.is_none() && lexical(vm, name)?.is_none(),
        };
        if creates {
            vm.define_data(global, key_of(name), Value::UNDEFINED, attributes)?;
        }
    }
    Ok(())
}

fn declare_lexical(vm: Vm, name: Value, is_constant: bool) -> Result<()> {
    let bindings = match vm.root(Root::GlobalLexicals) {
        Some(bindings) => bindings.known_object(),
        None => vm.new_object_with(Prototype::NULL, 2)?,
    };
    vm.set_root(Root::GlobalLexicals, bindings);
    vm.add_property(bindings, key_of(name), vm.values_from(&[Value::HOLE, is_constant.into()])?.into(), 0)
}

pub fn initialize_global(vm: Vm, name: Value, value: Value) -> Result<()> {
    lexical(vm, name)?.inspect(|binding| binding.set(vm, VALUE, value));
    Ok(())
}

pub fn set_block_function(vm: Vm, name: Value, value: Value) -> Result<()> {
    if lexical(vm, name)?.is_some() { Ok(()) } else { vm.put(vm.global()?.into(), key_of(name), value, false) }
}

pub fn alias_globals(vm: Vm, list: Value) -> Result<()> {
    let global = vm.global()?;
    let alias = |&[name, address]: &[Value; 2]| vm.alias_variable(global, key_of(name), address.as_count() as u32);
    pairs(vm, list).iter().try_for_each(alias)
}

pub fn with_has(vm: Vm, object: Value, name: Value) -> Result<bool> {
    if !vm.has_property(object.known_object(), key_of(name))? {
        return Ok(false);
    }
    let unscopables = vm.get(object, symbol::unscopables)?;
    Ok(!unscopables.is_object() || !vm.to_boolean(vm.get(unscopables, key_of(name))?))
}

pub fn with_get(vm: Vm, object: Value, name: Value, strict: Value) -> Result {
    match get_binding(vm, object.known_object(), name)? {
        None if strict.is_set() => Err(not_defined(vm, name)),
        found => Ok(found.unwrap_or(Value::UNDEFINED)),
    }
}

pub fn with_set(vm: Vm, object: Value, name: Value, value: Value, strict: Value) -> Result<()> {
    let surely_exists = vm.peek(object.known_object(), key_of(name))?.and_then(Value::defined).is_some();
    if !surely_exists && !vm.has_property(object.known_object(), key_of(name))? && strict.is_set() {
        return Err(not_defined(vm, name));
    }
    vm.put(object, key_of(name), value, strict.is_set())
}

pub fn coerce_this(vm: Vm, this: Value) -> Result<Object> {
    if this.is_nullish() { vm.global() } else { vm.to_object(this) }
}
