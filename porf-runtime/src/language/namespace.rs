//! Module namespace objects, and `import.meta`.

use super::pairs;
use crate::{
    Class, Descriptor, Exotic, JsString, Key, List, Object, Prototype, Result, Value, Vm, atom, attribute, symbol,
};

/// The field that holds the list of names and addresses. Each name is also an ordinary property with its address.
const EXPORTS: u32 = 0;

pub fn new_namespace(vm: Vm, list: Value) -> Result<Object> {
    let namespace = vm.new_exotic(Class::Namespace, &Namespace, Prototype::NULL, &[list])?;
    for &[name, address] in pairs(vm, list) {
        vm.add_property(namespace, vm.to_key(name)?, address, attribute::PLAIN)?;
    }
    vm.add_property(namespace, symbol::toStringTag, vm.string("Module")?.into(), 0)?;
    vm.ordinary_prevent_extensions(namespace)?;
    Ok(namespace)
}

pub fn new_import_meta(vm: Vm, name: Value) -> Result<Object> {
    let meta = vm.new_object_with(Prototype::NULL, 2)?;
    let name = name.as_string().unwrap_or(JsString::EMPTY);
    let scheme = if vm.view(name)?.get(0) == Some(b'/'.into()) { "file://" } else { "file:///" };
    vm.create_data_property(meta, atom::url, vm.concat(vm.string(scheme)?, name)?)?;
    Ok(meta)
}

struct Namespace;

impl Exotic for Namespace {
    fn get_own_property(&self, vm: Vm, object: Object, key: Key) -> Result<Option<Descriptor>> {
        match vm.ordinary_get_own_property(object, key)? {
            Some(Descriptor { value: Some(address), .. }) if key.as_symbol().is_none() => {
                let value = vm.load::<Value>(address.as_count() as u32).present();
                let value = value.ok_or_else(|| vm.uninitialized(key.into()))?;
                Ok(Some(Descriptor::data(value, attribute::WRITABLE | attribute::ENUMERABLE)))
            }
            other => Ok(other),
        }
    }

    fn define_own_property(&self, vm: Vm, object: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        let Some(current) = self.get_own_property(vm, object, key)? else { return Ok(false) };
        let same_value = descriptor.value.zip(current.value).map_or(Ok(true), |(new, old)| vm.same_value(new, old))?;
        let same_writable = descriptor.writable.is_none() || descriptor.writable == current.writable;
        Ok(same_value && same_writable && descriptor.is_compatible(vm, false, Some(&current))?)
    }

    fn has_property(&self, vm: Vm, object: Object, key: Key) -> Result<bool> {
        Ok(vm.find_own(object, key)?.is_some())
    }

    fn set(&self, _: Vm, _: Object, _: Key, _: Value, _: Value) -> Result<bool> {
        Ok(false)
    }

    fn delete(&self, vm: Vm, object: Object, key: Key) -> Result<bool> {
        Ok(!self.has_property(vm, object, key)?)
    }

    fn own_keys(&self, vm: Vm, object: Object) -> Result<List<Key>> {
        let mut keys = List::new();
        pairs(vm, object.field(vm, EXPORTS)).iter().try_for_each(|&[name, _]| keys.push(vm, vm.to_key(name)?))?;
        keys.push(vm, symbol::toStringTag)?;
        Ok(keys)
    }
}
