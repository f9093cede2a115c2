//! `WeakMap` and `WeakSet`.

use hashbrown::HashTable;

use super::{add_all, default_value, is_set};
use crate::{Call, Class, Gc, Intrinsic, Payload, Result, Tracer, Value, Vm};

/// Values that live as long as their keys do. Cells never move, so a key is hashed by its address.
#[derive(Default)]
pub(super) struct WeakTable(HashTable<(Value, Value)>);

fn hash(key: Value) -> u64 {
    // The table takes bits from both ends.
    u64::from(crate::table::mix(key.bits())) * 0x1_0000_0001
}

impl Payload for WeakTable {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().for_each(|&(key, value)| tracer.ephemeron(key, value));
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn sweep(&mut self, _: Vm, tracer: &Tracer) {
        self.0.retain(|&mut (key, _)| tracer.is_alive(key));
    }
}

impl Gc<WeakTable> {
    pub(super) fn find(self, vm: Vm, key: Value) -> Option<Value> {
        self.get(vm).0.find(hash(key), |entry| entry.0 == key).map(|entry| entry.1)
    }

    pub(super) fn insert(self, vm: Vm, key: Value, value: Value) -> Result<()> {
        if let Some(entry) = self.get_mut(vm).0.find_mut(hash(key), |entry| entry.0 == key) {
            entry.1 = value;
            return Ok(());
        }
        let (rehash, length) = (|entry: &(Value, Value)| hash(entry.0), self.get(vm).0.len());
        if length == self.get(vm).0.capacity() {
            self.charge(vm, (2 * length + 4) * (size_of::<(Value, Value)>() + 4))?;
            self.get_mut(vm).0.try_reserve(1, rehash).map_err(|_| vm.out_of_memory())?;
        }
        self.get_mut(vm).0.insert_unique(hash(key), (key, value), rehash);
        Ok(())
    }

    pub(super) fn remove(self, vm: Vm, key: Value) -> Option<Value> {
        Some(self.get_mut(vm).0.find_entry(hash(key), |entry| entry.0 == key).ok()?.remove().0.1)
    }
}

/// Throws a TypeError unless CanBeHeldWeakly.
pub(super) fn require_weak(vm: Vm, value: Value) -> Result {
    if value.is_object() || value.as_symbol().is_some_and(|symbol| !symbol.is_registered(vm)) {
        return Ok(value);
    }
    Err(vm.type_error_with("Only objects and unregistered symbols can be held weakly, not {}", &[value]))
}

fn receiver(vm: Vm, call: &Call) -> Result<Gc<WeakTable>> {
    Ok(vm.this_of_class(call.this, if is_set(vm, call) { Class::WeakSet } else { Class::WeakMap })?.payload(vm, 0))
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let (name, class, usual) = match is_set(vm, call) {
        true => ("WeakSet", Class::WeakSet, Intrinsic::WeakSetPrototype),
        false => ("WeakMap", Class::WeakMap, Intrinsic::WeakMapPrototype),
    };
    call.require_new(vm, name)?;
    let collection =
        vm.new_instance(class, vm.prototype_for(call, usual)?, &[Gc::new(vm, WeakTable::default())?.into()])?;
    if !call.arg(0).is_nullish() {
        add_all(vm, collection, call.arg(0), is_set(vm, call))?;
    }
    Ok(collection.into())
}

pub fn get(vm: Vm, call: &Call) -> Result {
    Ok(receiver(vm, call)?.find(vm, call.arg(0)).unwrap_or(Value::UNDEFINED))
}

pub fn has(vm: Vm, call: &Call) -> Result {
    Ok(receiver(vm, call)?.find(vm, call.arg(0)).is_some().into())
}

/// `set` and `add`.
pub fn insert(vm: Vm, call: &Call) -> Result {
    let value = if is_set(vm, call) { Value::UNDEFINED } else { call.arg(1) };
    receiver(vm, call)?.insert(vm, require_weak(vm, call.arg(0))?, value).map(|()| call.this)
}

pub fn delete(vm: Vm, call: &Call) -> Result {
    Ok(receiver(vm, call)?.remove(vm, call.arg(0)).is_some().into())
}

/// `getOrInsert` and `getOrInsertComputed`.
pub fn get_or_insert(vm: Vm, call: &Call) -> Result {
    let (table, key) = (receiver(vm, call)?, require_weak(vm, call.arg(0))?);
    let default = default_value(vm, call)?;
    if let Some(value) = table.find(vm, key) {
        return Ok(value);
    }
    let value = default(key)?;
    table.insert(vm, key, value).map(|()| value)
}
