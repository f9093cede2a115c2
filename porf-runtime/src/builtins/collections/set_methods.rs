//! The methods that combine a `Set` with anything that is like one.

use super::table::{Cursor, Table};
use crate::{Call, Class, Intrinsic, IteratorRecord, Result, Value, Vm, atom};

/// A Set Record.
#[derive(Clone, Copy)]
enum SetLike {
    /// Calling its methods would do nothing but use its table.
    Usual(Table),
    Other {
        object: Value,
        size: u64,
        has: Value,
        keys: Value,
    },
}

enum Keys {
    Usual(Table, Cursor),
    Other(IteratorRecord),
}

impl SetLike {
    fn new(vm: Vm, object: Value) -> Result<Self> {
        if let Some(table) = Table::usual(vm, object, Class::Set) {
            return Ok(Self::Usual(table));
        }
        let size = vm.to_number(vm.get(vm.require_object(object, "The other set")?, atom::size)?)?;
        if size.is_nan() {
            return Err(vm.type_error("The size of the other set must be a number"));
        } else if size <= -1.0 {
            return Err(vm.range_error("The size of the other set must not be negative"));
        }
        let method = |name| vm.require_callable(vm.get(object, name)?).map(Value::from);
        Ok(Self::Other { object, size: size as u64, has: method(atom::has)?, keys: method(atom::keys)? })
    }

    fn size(self, vm: Vm) -> u64 {
        match self {
            Self::Usual(table) => table.size(vm).into(),
            Self::Other { size, .. } => size,
        }
    }

    fn has(self, vm: Vm, key: Value) -> Result<bool> {
        match self {
            Self::Usual(table) => table.has(vm, key),
            Self::Other { object, has, .. } => Ok(vm.to_boolean(vm.call(has, object, &[key])?)),
        }
    }

    fn keys(self, vm: Vm) -> Result<Keys> {
        Ok(match self {
            Self::Usual(table) => Keys::Usual(table, Cursor::default()),
            Self::Other { object, keys, .. } => {
                Keys::Other(IteratorRecord::from_method(vm, object, vm.require_callable(keys)?)?)
            }
        })
    }

    /// Whether `other` has all of its keys, or none of them.
    fn all(self, vm: Vm, other: Self, wanted: bool) -> Result<bool> {
        let mut keys = self.keys(vm)?;
        while let Some(key) = keys.next(vm)? {
            if other.has(vm, key)? != wanted {
                if let Keys::Other(record) = keys {
                    record.close(vm)?;
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Keys {
    fn next(&mut self, vm: Vm) -> Result<Option<Value>> {
        match self {
            Self::Usual(table, cursor) => Ok(table.next(vm, cursor).map(|entry| entry.key)),
            Self::Other(record) => record.step(vm),
        }
    }

    fn for_each(mut self, vm: Vm, visit: &mut dyn FnMut(Value) -> Result<()>) -> Result<()> {
        while let Some(key) = self.next(vm)? {
            visit(key)?;
        }
        Ok(())
    }
}

fn operands(vm: Vm, call: &Call) -> Result<(Table, SetLike)> {
    Ok((Table(vm.this_of_class(call.this, Class::Set)?), SetLike::new(vm, call.arg(0))?))
}

/// The two, with `this` first unless it is larger.
fn by_size(vm: Vm, call: &Call) -> Result<(SetLike, SetLike)> {
    let (this, other) = operands(vm, call)?;
    Ok(if u64::from(this.size(vm)) <= other.size(vm) {
        (SetLike::Usual(this), other)
    } else {
        (other, SetLike::Usual(this))
    })
}

fn copy(vm: Vm, source: Table) -> Result<Table> {
    let result = Table::new(vm, Class::Set, Intrinsic::SetPrototype)?;
    result.copy_from(vm, source).map(|()| result)
}

pub fn union(vm: Vm, call: &Call) -> Result {
    let (this, other) = operands(vm, call)?;
    let (keys, result) = (other.keys(vm)?, copy(vm, this)?);
    keys.for_each(vm, &mut |key| result.add(vm, key)).map(|()| result.0.into())
}

pub fn intersection(vm: Vm, call: &Call) -> Result {
    let (smaller, larger) = by_size(vm, call)?;
    let result = Table::new(vm, Class::Set, Intrinsic::SetPrototype)?;
    smaller.keys(vm)?.for_each(vm, &mut |key| if larger.has(vm, key)? { result.add(vm, key) } else { Ok(()) })?;
    Ok(result.0.into())
}

pub fn difference(vm: Vm, call: &Call) -> Result {
    let (this, other) = operands(vm, call)?;
    let result = copy(vm, this)?;
    if u64::from(this.size(vm)) <= other.size(vm) {
        result
            .for_each(vm, &mut |key, _| if other.has(vm, key)? { result.delete(vm, key).map(drop) } else { Ok(()) })?;
    } else {
        other.keys(vm)?.for_each(vm, &mut |key| result.delete(vm, key).map(drop))?;
    }
    Ok(result.0.into())
}

pub fn symmetric_difference(vm: Vm, call: &Call) -> Result {
    let (this, other) = operands(vm, call)?;
    let (keys, result) = (other.keys(vm)?, copy(vm, this)?);
    keys.for_each(vm, &mut |key| {
        if this.has(vm, key)? { result.delete(vm, key).map(drop) } else { result.add(vm, key) }
    })?;
    Ok(result.0.into())
}

pub fn is_subset_of(vm: Vm, call: &Call) -> Result {
    let (this, other) = operands(vm, call)?;
    Ok((u64::from(this.size(vm)) <= other.size(vm) && SetLike::Usual(this).all(vm, other, true)?).into())
}

pub fn is_superset_of(vm: Vm, call: &Call) -> Result {
    let (this, other) = operands(vm, call)?;
    Ok((u64::from(this.size(vm)) >= other.size(vm) && other.all(vm, SetLike::Usual(this), true)?).into())
}

pub fn is_disjoint_from(vm: Vm, call: &Call) -> Result {
    let (smaller, larger) = by_size(vm, call)?;
    smaller.all(vm, larger, false).map(Value::from)
}
