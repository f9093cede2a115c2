//! `Proxy`.

use super::object::to_prototype;
use crate::function::NativeSpec;
use crate::{Call, Descriptor, Exotic, JsString, Key, List, Object, Prototype, Result, Value, Vm, atom, attribute};

pub fn construct(vm: Vm, call: &Call) -> Result {
    call.require_new(vm, "Proxy")?;
    create(vm, call).map(Value::from)
}

pub fn revocable(vm: Vm, call: &Call) -> Result {
    let (proxy, result) = (create(vm, call)?, vm.new_object()?);
    vm.create_data_property(result, atom::proxy, proxy)?;
    vm.create_data_property(result, atom::revoke, vm.new_function(revoke, JsString::EMPTY, 0, &[proxy.into()])?)?;
    Ok(result.into())
}

fn revoke(vm: Vm, call: &Call) -> Result {
    if let Some(proxy) = call.capture(vm, 0).as_object() {
        proxy.set_proxy_parts(vm, Value::NULL, Value::NULL);
        call.set_capture(vm, 0, Value::NULL);
    }
    Ok(Value::UNDEFINED)
}

/// ProxyCreate.
fn create(vm: Vm, call: &Call) -> Result<Object> {
    let target = vm.require_object(call.arg(0), "The target of a proxy")?.value();
    let handler = vm.require_object(call.arg(1), "The handler of a proxy")?;
    let proxy = vm.new_blank_proxy(target.is_callable(vm), &Methods)?;
    proxy.set_proxy_parts(vm, target, handler.into());
    if target.is_callable(vm) {
        vm.set_native(proxy, NativeSpec { run: call_proxy, name: JsString::EMPTY, length: 0, variant: 0 });
        proxy.set_constructor(vm, target.is_constructor(vm));
    }
    Ok(proxy)
}

/// A trap that the handler has.
#[derive(Clone, Copy)]
struct Trap {
    vm: Vm,
    name: Key,
    handler: Object,
    function: Object,
}

/// The proxy's target, and the trap of this name if there is one.
fn find_trap(vm: Vm, proxy: Object, name: Key) -> Result<(Object, Option<Trap>)> {
    let (target, handler) = proxy.proxy_parts(vm).ok_or_else(|| vm.revoked_proxy())?;
    Ok((target, vm.get_method(handler, name)?.map(|function| Trap { vm, name, handler, function })))
}

impl Trap {
    fn call(self, args: &[Value]) -> Result {
        self.vm.call(self.function, self.handler, args)
    }

    fn test(self, args: &[Value]) -> Result<bool> {
        self.call(args).map(|result| self.vm.to_boolean(result))
    }

    fn require(self, invariant: bool) -> Result<()> {
        if invariant {
            return Ok(());
        }
        Err(self.vm.type_error_with("The result of the proxy's '{}' trap contradicts its target", &[self.name.into()]))
    }

    /// The trap says that there is no such property, so the target must be able to lose any that it has.
    fn require_removable(self, target: Object, property: Option<Descriptor>) -> Result<()> {
        property.map_or(Ok(()), |property| self.require(property.is_configurable() && self.vm.is_extensible(target)?))
    }

    /// The target's property, if it cannot be reconfigured.
    fn fixed_property(self, target: Object, key: Key) -> Result<Option<Descriptor>> {
        Ok(self.vm.get_own_property(target, key)?.filter(|property| !property.is_configurable()))
    }

    fn require_value(self, property: &Descriptor, value: Value) -> Result<()> {
        match property.value {
            Some(constant) if !property.is_writable() => self.require(self.vm.same_value(constant, value)?),
            _ => Ok(()),
        }
    }
}

fn call_proxy(vm: Vm, call: &Call) -> Result {
    let name = if call.new_target.is_undefined() { atom::apply } else { atom::construct };
    let (target, trap) = find_trap(vm, Object::at(call.callee.payload()), name)?;
    match (trap, call.new_target.defined()) {
        (None, None) => vm.call(target, call.this, call.args),
        (None, Some(new_target)) => vm.construct_with(target.into(), call.args, new_target).map(Value::from),
        (Some(trap), None) => trap.call(&[target.into(), call.this, vm.array_from(call.args)?.into()]),
        (Some(trap), Some(new_target)) => {
            let result = trap.call(&[target.into(), vm.array_from(call.args)?.into(), new_target])?;
            vm.require_object(result, "The result of a 'construct' trap").map(Value::from)
        }
    }
}

/// A prototype chain can lead back to a proxy. That must overflow the stack, which a tail call would never do.
fn keeping_frame<T>(result: T) -> T {
    core::hint::black_box(result)
}

struct Methods;

impl Exotic for Methods {
    fn get_prototype_of(&self, vm: Vm, proxy: Object) -> Result<Option<Object>> {
        let (target, trap) = find_trap(vm, proxy, atom::getPrototypeOf)?;
        let Some(trap) = trap else { return vm.get_prototype_of(target) };
        let prototype = to_prototype(vm, trap.call(&[target.into()])?)?;
        trap.require(vm.is_extensible(target)? || vm.get_prototype_of(target)? == prototype)?;
        Ok(prototype)
    }

    fn set_prototype_of(&self, vm: Vm, proxy: Object, prototype: Option<Object>) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::setPrototypeOf)?;
        let Some(trap) = trap else { return vm.set_prototype_of(target, prototype) };
        let done = trap.test(&[target.into(), prototype.into()])?;
        trap.require(!done || vm.is_extensible(target)? || vm.get_prototype_of(target)? == prototype)?;
        Ok(done)
    }

    fn is_extensible(&self, vm: Vm, proxy: Object) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::isExtensible)?;
        let Some(trap) = trap else { return vm.is_extensible(target) };
        let extensible = trap.test(&[target.into()])?;
        trap.require(extensible == vm.is_extensible(target)?)?;
        Ok(extensible)
    }

    fn prevent_extensions(&self, vm: Vm, proxy: Object) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::preventExtensions)?;
        let Some(trap) = trap else { return vm.prevent_extensions(target) };
        let done = trap.test(&[target.into()])?;
        trap.require(!done || !vm.is_extensible(target)?)?;
        Ok(done)
    }

    fn get_own_property(&self, vm: Vm, proxy: Object, key: Key) -> Result<Option<Descriptor>> {
        let (target, trap) = find_trap(vm, proxy, atom::getOwnPropertyDescriptor)?;
        let Some(trap) = trap else { return vm.get_own_property(target, key) };
        let result = trap.call(&[target.into(), vm.key_value(key)?])?;
        trap.require(result.is_object() || result.is_undefined())?;
        let actual = vm.get_own_property(target, key)?;
        if result.is_undefined() {
            return trap.require_removable(target, actual).map(|()| None);
        }
        let extensible = vm.is_extensible(target)?;
        let claimed = Descriptor::from_value(vm, result)?.complete();
        trap.require(claimed.is_compatible(vm, extensible, actual.as_ref())?)?;
        let is_as_fixed =
            |actual: Descriptor| !actual.is_configurable() && (claimed.is_writable() || !actual.is_writable());
        trap.require(claimed.is_configurable() || actual.is_some_and(is_as_fixed))?;
        Ok(Some(claimed))
    }

    fn define_own_property(&self, vm: Vm, proxy: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::defineProperty)?;
        let Some(trap) = trap else { return vm.define_own_property(target, key, descriptor) };
        if !trap.test(&[target.into(), vm.key_value(key)?, descriptor.to_object(vm)?.into()])? {
            return Ok(false);
        }
        let actual = vm.get_own_property(target, key)?;
        trap.require(descriptor.is_compatible(vm, vm.is_extensible(target)?, actual.as_ref())?)?;
        trap.require(match actual.filter(|actual| !actual.is_configurable()) {
            Some(fixed) => !fixed.is_writable() || descriptor.writable != Some(false),
            None => descriptor.configurable != Some(false),
        })?;
        Ok(true)
    }

    fn has_property(&self, vm: Vm, proxy: Object, key: Key) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::has)?;
        let Some(trap) = trap else { return keeping_frame(vm.has_property(target, key)) };
        let present = trap.test(&[target.into(), vm.key_value(key)?])?;
        if !present {
            trap.require_removable(target, vm.get_own_property(target, key)?)?;
        }
        Ok(present)
    }

    fn get(&self, vm: Vm, proxy: Object, key: Key, receiver: Value) -> Result {
        let (target, trap) = find_trap(vm, proxy, atom::get)?;
        let Some(trap) = trap else { return keeping_frame(vm.get_with(target, key, receiver)) };
        let value = trap.call(&[target.into(), vm.key_value(key)?, receiver])?;
        if let Some(fixed) = trap.fixed_property(target, key)? {
            trap.require_value(&fixed, value)?;
            trap.require(fixed.get != Some(Value::UNDEFINED) || value.is_undefined())?;
        }
        Ok(value)
    }

    fn set(&self, vm: Vm, proxy: Object, key: Key, value: Value, receiver: Value) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::set)?;
        let Some(trap) = trap else { return keeping_frame(vm.set_with(target, key, value, receiver)) };
        let done = trap.test(&[target.into(), vm.key_value(key)?, value, receiver])?;
        if done && let Some(fixed) = trap.fixed_property(target, key)? {
            trap.require_value(&fixed, value)?;
            trap.require(fixed.set != Some(Value::UNDEFINED))?;
        }
        Ok(done)
    }

    fn delete(&self, vm: Vm, proxy: Object, key: Key) -> Result<bool> {
        let (target, trap) = find_trap(vm, proxy, atom::deleteProperty)?;
        let Some(trap) = trap else { return vm.delete(target, key) };
        let done = trap.test(&[target.into(), vm.key_value(key)?])?;
        if done {
            trap.require_removable(target, vm.get_own_property(target, key)?)?;
        }
        Ok(done)
    }

    fn own_keys(&self, vm: Vm, proxy: Object) -> Result<List<Key>> {
        let (target, trap) = find_trap(vm, proxy, atom::ownKeys)?;
        let Some(trap) = trap else { return vm.own_keys(target) };
        let keys = key_list(vm, trap.call(&[target.into()])?)?;
        let listed = vm.new_object_with(Prototype::NULL, keys.len())?;
        for &key in keys.iter() {
            if vm.has_own_property(listed, key)? {
                return Err(vm.type_error_with("The proxy's 'ownKeys' trap listed '{}' twice", &[key.into()]));
            }
            vm.add_property(listed, key, Value::TRUE, attribute::PLAIN)?;
        }
        let (extensible, actual) = (vm.is_extensible(target)?, vm.own_keys(target)?);
        let mut complete = extensible || actual.len() == keys.len();
        for &key in actual.iter() {
            let required = trap.fixed_property(target, key)?.is_some() || !extensible;
            complete &= !required || vm.has_own_property(listed, key)?;
        }
        trap.require(complete).map(|()| keys)
    }
}

/// CreateListFromArrayLike, of property keys.
fn key_list(vm: Vm, value: Value) -> Result<List<Key>> {
    let object = vm.require_object(value, "The result of an 'ownKeys' trap")?;
    let mut keys = List::new();
    for index in 0..vm.length_of(object)? {
        let key = vm.get_index(object, index)?;
        if !key.is_string() && !key.is_symbol() {
            return Err(vm.type_error_with("{} is not a valid property name", &[key]));
        }
        keys.push(vm, vm.to_key(key)?)?;
    }
    Ok(keys)
}
