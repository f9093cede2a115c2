//! The methods of `Iterator.prototype` that make another iterator.

use super::helper::{Behaviour, OWN, new_helper, record_at, set_record};
use super::{flattenable, open_checked, open_with_callback};
use crate::{Call, DenseArray, IteratorRecord, MAX_SAFE_INTEGER, NativeIterator, Result, Value, Vm};

/// The fields: the record of the source, the method's argument, a count of calls, and whatever else is needed.
const SOURCE: u32 = OWN;
const ARGUMENT: u32 = OWN + 2;
const COUNTER: u32 = OWN + 3;
const EXTRA: u32 = OWN + 4;

fn adapt(vm: Vm, behaviour: &'static Behaviour, (source, argument): (IteratorRecord, impl Into<Value>)) -> Result {
    new_helper(vm, behaviour, &[source.iterator.into(), source.next, argument.into(), Value::int(0)])
}

/// Gives nothing more once the source has ended.
fn pull(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
    let value = record_at(vm, helper, SOURCE).map_or(Ok(None), |source| source.step(vm))?;
    if value.is_none() {
        set_record(vm, helper, SOURCE, None);
    }
    Ok(value)
}

fn close(vm: Vm, helper: NativeIterator) -> Result<()> {
    record_at(vm, helper, SOURCE).map_or(Ok(()), |source| source.close(vm))
}

fn close_on_error<T>(vm: Vm, helper: NativeIterator, result: Result<T>) -> Result<T> {
    result.map_err(|thrown| record_at(vm, helper, SOURCE).map_or(thrown, |source| source.abort(vm)))
}

fn call_back(vm: Vm, helper: NativeIterator, value: Value) -> Result {
    let counter = helper.get(vm, COUNTER);
    helper.set(vm, COUNTER, counter.as_count() + 1);
    close_on_error(vm, helper, vm.call(helper.get(vm, ARGUMENT), Value::UNDEFINED, &[value, counter]))
}

pub fn map(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        pull(vm, helper)?.map(|value| call_back(vm, helper, value)).transpose()
    }
    adapt(vm, &Behaviour { step, close }, open_with_callback(vm, call)?)
}

pub fn filter(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        while let Some(value) = pull(vm, helper)? {
            if vm.to_boolean(call_back(vm, helper, value)?) {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
    adapt(vm, &Behaviour { step, close }, open_with_callback(vm, call)?)
}

pub fn flat_map(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        loop {
            if let Some(inner) = record_at(vm, helper, EXTRA)
                && let Some(value) = close_on_error(vm, helper, inner.step(vm))?
            {
                return Ok(Some(value));
            }
            let Some(value) = pull(vm, helper)? else { return Ok(None) };
            let inner = flattenable(vm, call_back(vm, helper, value)?);
            set_record(vm, helper, EXTRA, Some(close_on_error(vm, helper, inner)?));
        }
    }
    fn close_both(vm: Vm, helper: NativeIterator) -> Result<()> {
        close_on_error(vm, helper, record_at(vm, helper, EXTRA).map_or(Ok(()), |inner| inner.close(vm)))?;
        close(vm, helper)
    }
    adapt(vm, &Behaviour { step, close: close_both }, open_with_callback(vm, call)?)
}

fn open_with_limit(vm: Vm, call: &Call) -> Result<(IteratorRecord, f64)> {
    open_checked(vm, call, || {
        let limit = vm.to_number(call.arg(0))?;
        if limit > -1.0 && (limit <= MAX_SAFE_INTEGER as f64 || limit.is_infinite()) {
            vm.to_integer(limit.into())
        } else {
            Err(vm.range_error("The limit must be a safe integer that is not negative, or Infinity"))
        }
    })
}

/// Takes one from the limit, unless it has run out.
fn count_down(vm: Vm, helper: NativeIterator) -> bool {
    let limit = helper.get(vm, ARGUMENT).as_number().filter(|&limit| limit > 0.0);
    limit.inspect(|limit| helper.set(vm, ARGUMENT, limit - 1.0)).is_some()
}

pub fn take(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        if count_down(vm, helper) { pull(vm, helper) } else { close(vm, helper).map(|()| None) }
    }
    adapt(vm, &Behaviour { step, close }, open_with_limit(vm, call)?)
}

pub fn drop(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        while count_down(vm, helper) {
            if record_at(vm, helper, SOURCE).map_or(Ok(None), |source| source.step_result(vm))?.is_none() {
                return Ok(None);
            }
        }
        pull(vm, helper)
    }
    adapt(vm, &Behaviour { step, close }, open_with_limit(vm, call)?)
}

fn size(vm: Vm, value: Value) -> Result {
    match value.as_number().filter(|&size| size.is_finite() && libm::trunc(size) == size) {
        Some(size) if (1.0..=u32::MAX.into()).contains(&size) => Ok(value),
        Some(_) => Err(vm.range_error("The size must be from 1 to 2^32 - 1")),
        None => Err(vm.type_error("The size must be an integer")),
    }
}

/// Pulls values until the array has the helper's size, and says whether there were enough.
fn fill(vm: Vm, helper: NativeIterator, array: DenseArray) -> Result<bool> {
    while (array.len(vm) as u64) < helper.get(vm, ARGUMENT).as_count() {
        let Some(value) = pull(vm, helper)? else { return Ok(false) };
        array.push(vm, value)?;
    }
    Ok(true)
}

pub fn chunks(vm: Vm, call: &Call) -> Result {
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        let chunk = vm.new_array(0)?;
        fill(vm, helper, chunk)?;
        Ok((chunk.len(vm) > 0).then(|| chunk.into()))
    }
    adapt(vm, &Behaviour { step, close }, open_checked(vm, call, || size(vm, call.arg(0)))?)
}

pub fn windows(vm: Vm, call: &Call) -> Result {
    /// Whether a window may be too small: only the first, if that was asked for.
    const PARTIAL: u32 = COUNTER;
    fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
        let window = vm.as_list(helper.get(vm, EXTRA));
        if !fill(vm, helper, window)? && (helper.get(vm, PARTIAL) == Value::FALSE || window.len(vm) == 0) {
            return Ok(None);
        }
        helper.set(vm, PARTIAL, false);
        let copy = vm.array_from(window.items(vm))?;
        window.drop_front(vm, 1);
        Ok(Some(copy.into()))
    }
    let (source, (size, partial)) = open_checked(vm, call, || {
        let size = size(vm, call.arg(0))?;
        match call.arg(1).as_string().map(|undersized| vm.view(undersized)).transpose()? {
            None if call.arg(1).is_undefined() => Ok((size, false)),
            Some(text) if text.is("only-full") || text.is("allow-partial") => Ok((size, text.is("allow-partial"))),
            _ => Err(vm.type_error("The second argument must be \"only-full\" or \"allow-partial\"")),
        }
    })?;
    let fields = [source.iterator.into(), source.next, size, partial.into(), vm.new_array(0)?.into()];
    new_helper(vm, &Behaviour { step, close }, &fields)
}
