//! `Map` and `Set`, and the weak collections. The variant of a native says which of two it is called for.

pub mod registry;
pub mod set_methods;
mod table;
pub mod weak;
pub mod weak_ref;

use porf_abi::builtins::array::{ENTRIES, KEYS};
use porf_abi::builtins::collections::{COMPUTED, SET};

use self::table::canonical;
pub use self::table::{Cursor, Table};
use crate::{Call, Class, Intrinsic, NativeIterator, Object, Prototype, Result, Value, Vm, atom};

fn is_set(vm: Vm, call: &Call) -> bool {
    call.variant(vm) & SET != 0
}

#[inline]
fn receiver(vm: Vm, call: &Call) -> Result<Table> {
    vm.this_of_class(call.this, if is_set(vm, call) { Class::Set } else { Class::Map }).map(Table)
}

impl Table {
    /// An empty `Map` or `Set`.
    pub fn new(vm: Vm, class: Class, prototype: impl Into<Prototype>) -> Result<Self> {
        let table = Self(vm.new_instance(class, prototype.into(), &[Value::UNDEFINED])?);
        table.clear(vm).map(|()| table)
    }

    /// The table of a `Map` or `Set` whose methods and iterator are all as they were at the start.
    fn usual(vm: Vm, value: Value, class: Class) -> Option<Self> {
        use Intrinsic::*;
        let [prototype, iterator] = if class == Class::Set {
            [SetPrototype, SetIteratorPrototype]
        } else {
            [MapPrototype, MapIteratorPrototype]
        };
        let object = value.of_class(vm, class).filter(|object| object.is_bare(vm, prototype))?;
        vm.are_pristine(&[prototype, iterator, IteratorPrototype, ObjectPrototype]).then_some(Self(object))
    }
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let set = is_set(vm, call);
    let (name, class, usual) =
        if set { ("Set", Class::Set, Intrinsic::SetPrototype) } else { ("Map", Class::Map, Intrinsic::MapPrototype) };
    call.require_new(vm, name)?;
    let (table, items) = (Table::new(vm, class, vm.prototype_for(call, usual)?)?, call.arg(0));
    if items.is_nullish() {
        return Ok(table.0.into());
    }
    match (Table::usual(vm, table.0.into(), class), Table::usual(vm, items, class)) {
        (Some(_), Some(source)) => table.copy_from(vm, source)?,
        (Some(_), None) if set => vm.for_each(items, &mut |item| table.add(vm, item))?,
        (Some(_), None) => {
            vm.for_each(items, &mut |item| entry(vm, item).and_then(|[key, value]| table.set(vm, key, value)))?
        }
        (None, _) => add_all(vm, table.0, items, set)?,
    }
    Ok(table.0.into())
}

/// Calls the collection's `add` or `set` method for each item of an iterable.
fn add_all(vm: Vm, collection: Object, items: Value, set: bool) -> Result<()> {
    let adder = vm.require_callable(vm.get(collection, if set { atom::add } else { atom::set })?)?;
    vm.for_each(items, &mut |item| {
        if set { vm.call(adder, collection, &[item]) } else { vm.call(adder, collection, &entry(vm, item)?) }.map(drop)
    })
}

fn entry(vm: Vm, item: Value) -> Result<[Value; 2]> {
    let pair = vm.require_object(item, "An entry")?;
    Ok([vm.get_index(pair, 0)?, vm.get_index(pair, 1)?])
}

pub fn group_by(vm: Vm, call: &Call) -> Result {
    let (items, function) = (vm.require_coercible(call.arg(0))?, vm.require_callable(call.arg(1))?);
    let (groups, mut count) = (Table::new(vm, Class::Map, Intrinsic::MapPrototype)?, 0u64);
    vm.for_each(items, &mut |item| {
        let key = vm.call_back(function, Value::UNDEFINED, [item, count.into()])?;
        count += 1;
        match groups.get(vm, key)? {
            Some(group) => vm.as_list(group).push(vm, item),
            None => groups.set(vm, key, vm.array_from(&[item])?.into()),
        }
    })?;
    Ok(groups.0.into())
}

pub fn get(vm: Vm, call: &Call) -> Result {
    Ok(Table(vm.this_of_class(call.this, Class::Map)?).get(vm, call.arg(0))?.unwrap_or(Value::UNDEFINED))
}

pub fn set(vm: Vm, call: &Call) -> Result {
    Table(vm.this_of_class(call.this, Class::Map)?).set(vm, call.arg(0), call.arg(1)).map(|()| call.this)
}

pub fn add(vm: Vm, call: &Call) -> Result {
    Table(vm.this_of_class(call.this, Class::Set)?).add(vm, call.arg(0)).map(|()| call.this)
}

pub fn has(vm: Vm, call: &Call) -> Result {
    receiver(vm, call)?.has(vm, call.arg(0)).map(Value::from)
}

pub fn delete(vm: Vm, call: &Call) -> Result {
    receiver(vm, call)?.delete(vm, call.arg(0)).map(Value::from)
}

pub fn clear(vm: Vm, call: &Call) -> Result {
    receiver(vm, call)?.clear(vm).map(Value::from)
}

pub fn size(vm: Vm, call: &Call) -> Result {
    Ok(receiver(vm, call)?.size(vm).into())
}

/// `getOrInsert` and `getOrInsertComputed`.
pub fn get_or_insert(vm: Vm, call: &Call) -> Result {
    let (table, key) = (receiver(vm, call)?, canonical(call.arg(0)));
    let default = default_value(vm, call)?;
    if let Some(value) = table.get(vm, key)? {
        return Ok(value);
    }
    let value = default(key)?;
    table.set(vm, key, value).map(|()| value)
}

/// Checks the second argument of `getOrInsert` or `getOrInsertComputed`, and gives the way to a key's new value.
fn default_value(vm: Vm, call: &Call) -> Result<impl FnOnce(Value) -> Result> {
    let given = call.arg(1);
    let function = (call.variant(vm) == COMPUTED).then(|| vm.require_callable(given)).transpose()?;
    Ok(move |key| function.map_or(Ok(given), |function| vm.call(function, Value::UNDEFINED, &[key])))
}

pub fn for_each(vm: Vm, call: &Call) -> Result {
    let (table, function) = (receiver(vm, call)?, vm.require_callable(call.arg(0))?);
    table
        .for_each(vm, &mut |key, value| vm.call_back(function, call.arg(1), [value, key, call.this]).map(drop))
        .map(Value::from)
}

// The fields of an iterator. The table is `undefined` once it is done, and the cursor's serial number is plain bits.
const TABLE: u32 = 0;
const GIVES: u32 = 1;
const POSITION: u32 = 2;
const SERIAL: u32 = 3;

/// `keys`, `values` and `entries`.
pub fn iterate(vm: Vm, call: &Call) -> Result {
    let fields = [receiver(vm, call)?.0.into(), (call.variant(vm) & !SET).into(), Value::int(0), Value::from_bits(0)];
    let prototype = if is_set(vm, call) { Intrinsic::SetIteratorPrototype } else { Intrinsic::MapIteratorPrototype };
    vm.new_iterator(prototype, step, &fields).map(Value::from)
}

fn step(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
    let Some(table) = iterator.get(vm, TABLE).as_object().map(Table) else { return Ok(None) };
    let mut cursor = Cursor { position: iterator.get(vm, POSITION).payload(), serial: iterator.get(vm, SERIAL).bits() };
    let Some(entry) = table.next(vm, &mut cursor) else {
        iterator.set(vm, TABLE, Value::UNDEFINED);
        return Ok(None);
    };
    iterator.set(vm, POSITION, Value::from(cursor.position));
    iterator.set(vm, SERIAL, Value::from_bits(cursor.serial));
    Ok(Some(match iterator.get(vm, GIVES).payload() as u8 {
        KEYS => entry.key,
        ENTRIES => vm.array_from(&[entry.key, entry.value])?.into(),
        _ => entry.value,
    }))
}
