//! `Symbol`.

use crate::{Call, Class, Prototype, Result, Root, Symbol, Value, Vm, attribute};

pub fn construct(vm: Vm, call: &Call) -> Result {
    if !call.new_target.is_undefined() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    vm.new_symbol(call.arg(0).defined().map(|description| vm.to_string(description)).transpose()?).map(Value::from)
}

pub fn for_key(vm: Vm, call: &Call) -> Result {
    let description = vm.to_string(call.arg(0))?;
    let registry = match vm.root(Root::SymbolRegistry).and_then(Value::as_object) {
        Some(registry) => registry,
        None => vm.new_object_with(Prototype::NULL, 2)?,
    };
    vm.set_root(Root::SymbolRegistry, registry);
    let key = vm.string_key(description)?;
    if let Some(symbol) = vm.get(registry, key)?.defined() {
        return Ok(symbol);
    }
    let symbol = vm.new_symbol(Some(description))?;
    vm.set_flags(symbol.address(), Symbol::REGISTERED);
    vm.add_property(registry, key, symbol.into(), attribute::PLAIN)?;
    Ok(symbol.into())
}

pub fn key_for(vm: Vm, call: &Call) -> Result {
    let symbol = call.arg(0).as_symbol().ok_or_else(|| vm.type_error_with("{} is not a symbol", &[call.arg(0)]))?;
    if symbol.is_registered(vm) { description_of(vm, symbol) } else { Ok(Value::UNDEFINED) }
}

fn description_of(vm: Vm, symbol: Symbol) -> Result {
    Ok(symbol.description(vm)?.map_or(Value::UNDEFINED, Value::from))
}

pub fn description(vm: Vm, call: &Call) -> Result {
    description_of(vm, Symbol::at(value_of(vm, call)?.payload()))
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    Symbol::at(value_of(vm, call)?.payload()).to_string(vm).map(Value::from)
}

pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.this_primitive(call.this, Class::Symbol)
}
