//! The iterator protocol, as `for`-`of`, destructuring and `yield*` use it.

use crate::builtins::async_from_sync;
use crate::{DenseArray, IteratorRecord, Object, Result, Value, Vm, atom, symbol};

fn record(iterator: Value, next: Value) -> IteratorRecord {
    IteratorRecord { iterator: iterator.known_object(), next }
}

pub fn iterator_method(vm: Vm, iterable: Value) -> Result {
    match iterable.as_object() {
        Some(object) if vm.iterates_plainly(object) => Ok(Value::HOLE),
        _ => vm.iterator_method(iterable).map(Value::from),
    }
}

pub fn iterator_open(vm: Vm, iterable: Value, method: Value) -> Result {
    method.as_object().map_or(Ok(iterable), |method| vm.call_iterator_method(iterable, method).map(Value::from))
}

pub fn iterator_next_method(vm: Vm, iterator: Value, method: Value) -> Result {
    if method.is_hole() { Ok(method) } else { vm.get(iterator, atom::next) }
}

#[inline]
pub fn iterator_step(vm: Vm, iterator: Value, next: Value, index: Value) -> Result {
    if let (true, Some(index), Some(array)) = (next.is_hole(), index.as_int(), vm.as_dense(iterator)) {
        return Ok(array
            .items(vm)
            .get(index as usize)
            .map_or(Value::HOLE, |item| item.present().unwrap_or(Value::UNDEFINED)));
    }
    step_slowly(vm, iterator, next, index)
}

#[inline(never)]
fn step_slowly(vm: Vm, iterator: Value, next: Value, index: Value) -> Result {
    let step = if next.is_hole() {
        vm.step_plainly(iterator.known_object(), index.as_count())
    } else {
        record(iterator, next).step(vm)
    };
    Ok(step?.unwrap_or(Value::HOLE))
}

pub fn iterator_skip(vm: Vm, iterator: Value, next: Value, index: Value) -> Result {
    let found = if next.is_hole() {
        vm.step_plainly(iterator.known_object(), index.as_count())?.is_some()
    } else {
        record(iterator, next).step_result(vm)?.is_some()
    };
    Ok(if found { Value::UNDEFINED } else { Value::HOLE })
}

pub fn iterator_rest(vm: Vm, iterator: Value, next: Value, index: Value) -> Result<DenseArray> {
    let rest = vm.new_array(0)?;
    if next.is_hole() {
        vm.append_plainly(rest, iterator.known_object(), index.as_count())?;
    } else {
        append_rest(vm, rest, record(iterator, next))?;
    }
    Ok(rest)
}

pub fn append_rest(vm: Vm, list: DenseArray, record: IteratorRecord) -> Result<()> {
    while let Some(value) = record.step(vm)? {
        list.push(vm, value)?;
    }
    Ok(())
}

pub fn iterator_close(vm: Vm, iterator: Value, next: Value, index: Value) -> Result<()> {
    let iterator = iterator.known_object();
    if next.is_hole() { vm.close_plainly(iterator, index) } else { vm.close_iterator(iterator) }
}

pub fn iterator_abort(vm: Vm, iterator: Value, next: Value, index: Value, error: Value) -> Result {
    _ = iterator_close(vm, iterator, next, index);
    Err(vm.throw(error))
}

pub fn get_iterator(vm: Vm, iterable: Value) -> Result<Object> {
    vm.call_iterator_method(iterable, vm.iterator_method(iterable)?)
}

pub fn get_async_iterator(vm: Vm, iterable: Value) -> Result<Object> {
    match if iterable.is_nullish() { None } else { vm.get_method(iterable, symbol::asyncIterator)? } {
        Some(method) => vm.call_iterator_method(iterable, method),
        None => async_from_sync::create(vm, IteratorRecord::open(vm, iterable)?),
    }
}

pub fn require_iterator_result(vm: Vm, result: Value) -> Result<Object> {
    vm.require_iterator_result(result)
}
