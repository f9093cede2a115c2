//! Global and private names, by way of inline caches.

use porf_abi::layout::cache;

use crate::language::{classes, globals};
use crate::{Intrinsic, Key, Object, Root, Symbol, Value, Vm};

/// The global object, unless a lexical binding may come before its properties.
#[inline(always)]
fn plain_global(vm: Vm) -> Option<Object> {
    let address = vm.state().intrinsics[Intrinsic::Global as usize];
    (address != 0 && vm.root(Root::GlobalLexicals).is_none()).then(|| Object::at(address))
}

pub extern "C" fn load_global(vm: Vm, name: Value, site: u32) -> Value {
    #[inline(never)]
    extern "C" fn missed(vm: Vm, name: Value, site: u32) -> Value {
        let fill = vm.global().and_then(|global| vm.peek_at_site(global, Key::unpack(name), site));
        Value::from_result(fill.and_then(|_| globals::get_global(vm, name)))
    }
    // `undefined` may stand for no property.
    let found = plain_global(vm).and_then(|global| vm.load_at_site(global.into(), site)?.defined());
    found.unwrap_or_else(|| missed(vm, name, site))
}

/// The address of a private field. One in an inline slot goes in the cache, which compiled code may read too.
#[inline(always)]
fn private_field(vm: Vm, target: Value, private: Value, site: u32) -> Option<u32> {
    let object = target.as_object()?;
    let shape = object.shape_id(vm).address();
    if shape == vm.load(site + cache::SHAPE) && private == vm.load(site + cache::PRIVATE_NAME) {
        return Some(object.address() + vm.load::<u32>(site + cache::OFFSET));
    }
    let name = Symbol::at(private.payload());
    let address = vm.find_private(object, name)?;
    if let Some(offset) = vm.cached_offset(object, name.into()) {
        vm.store(site + cache::SHAPE, shape);
        vm.store(site + cache::OFFSET, offset);
        vm.store(site + cache::PRIVATE_NAME, private);
    }
    Some(address)
}

pub extern "C" fn load_private(vm: Vm, object: Value, private: Value, site: u32) -> Value {
    match private_field(vm, object, private, site) {
        Some(address) => vm.load(address),
        None => Value::from_result(classes::get_private(vm, object, private)),
    }
}

pub extern "C" fn store_private(vm: Vm, object: Value, private: Value, value: Value, site: u32) -> Value {
    match private_field(vm, object, private, site) {
        Some(address) => {
            vm.write(object.payload(), address, value);
            Value::UNDEFINED
        }
        None => Value::from_result(classes::set_private(vm, object, private, value)),
    }
}
