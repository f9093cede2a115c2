//! The methods of `Iterator.prototype` that run an iterator.

use super::{open_checked, open_with_callback, this_iterator};
use crate::language::iteration::append_rest;
use crate::{Call, IteratorRecord, MAX_SAFE_INTEGER, Result, Value, Vm};

/// Gives the first value for which the callback's answer is `wanted`, if that is given, and then closes the iterator.
fn search(vm: Vm, call: &Call, wanted: Option<bool>) -> Result<Option<Value>> {
    let (record, callback) = open_with_callback(vm, call)?;
    let mut counter = 0u64;
    while let Some(value) = record.step(vm)? {
        let answer = record.close_on_error(vm, vm.call(callback, Value::UNDEFINED, &[value, counter.into()]))?;
        if Some(vm.to_boolean(answer)) == wanted {
            return record.close(vm).map(|()| Some(value));
        }
        counter += 1;
    }
    Ok(None)
}

pub fn for_each(vm: Vm, call: &Call) -> Result {
    search(vm, call, None).map(|_| Value::UNDEFINED)
}

pub fn some(vm: Vm, call: &Call) -> Result {
    Ok(search(vm, call, Some(true))?.is_some().into())
}

pub fn every(vm: Vm, call: &Call) -> Result {
    Ok(search(vm, call, Some(false))?.is_none().into())
}

pub fn find(vm: Vm, call: &Call) -> Result {
    Ok(search(vm, call, Some(true))?.unwrap_or(Value::UNDEFINED))
}

pub fn reduce(vm: Vm, call: &Call) -> Result {
    let (record, reducer) = open_with_callback(vm, call)?;
    let (mut total, mut counter) = match call.args.get(1) {
        Some(&initial) => (initial, 0u64),
        None => (record.step(vm)?.ok_or_else(|| vm.type_error("Reduce of a done iterator with no initial value"))?, 1),
    };
    record.for_each(vm, &mut |value| {
        total = vm.call(reducer, Value::UNDEFINED, &[total, value, counter.into()])?;
        counter += 1;
        Ok(())
    })?;
    Ok(total)
}

pub fn to_array(vm: Vm, call: &Call) -> Result {
    let (record, array) = (IteratorRecord::direct(vm, this_iterator(vm, call)?)?, vm.new_array(0)?);
    append_rest(vm, array, record).map(|()| array.into())
}

pub fn includes(vm: Vm, call: &Call) -> Result {
    let (record, mut skipped) = open_checked(vm, call, || {
        match call.arg(1).defined().map_or(Some(0.0), Value::as_number).filter(|&count| libm::trunc(count) == count) {
            Some(count) if (0.0..=MAX_SAFE_INTEGER as f64).contains(&count) || count == f64::INFINITY => Ok(count),
            Some(_) => {
                Err(vm.range_error("The number to skip must be a safe integer that is not negative, or Infinity"))
            }
            None => Err(vm.type_error("The number to skip must be an integer")),
        }
    })?;
    while let Some(value) = record.step(vm)? {
        if skipped > 0.0 {
            skipped -= 1.0;
        } else if vm.same_value_zero(value, call.arg(0))? {
            return record.close(vm).map(|()| Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}
