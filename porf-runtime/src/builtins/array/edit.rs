//! The methods that change an array in place.

use super::copy::part;
use super::{Subject, require_safe_length, set_length};
use crate::{Call, DenseArray, Object, Result, Value, Vm};

pub fn push(vm: Vm, call: &Call) -> Result {
    if let Some(array) = vm.as_dense(call.this) {
        match *call.args {
            [item] => array.push(vm, item)?,
            _ => array.extend(vm, call.args)?,
        }
        return Ok(array.len(vm).into());
    }
    let subject = Subject::array_like(vm, call.this)?;
    let length = require_safe_length(vm, subject.length + call.args.len() as u64)?;
    (subject.length..).zip(call.args).try_for_each(|(index, &item)| vm.set_index(subject.object, index, item))?;
    set_length(vm, subject.object, length).map(|()| length.into())
}

pub fn pop(vm: Vm, call: &Call) -> Result {
    if let Some(array) = vm.as_dense(call.this) {
        let Some(&last) = array.items(vm).last() else { return Ok(Value::UNDEFINED) };
        array.resize(vm, array.len(vm) - 1)?;
        vm.trim_elements(array.object());
        return Ok(last.present().unwrap_or(Value::UNDEFINED));
    }
    let subject = Subject::array_like(vm, call.this)?;
    let mut last = Value::UNDEFINED;
    if let Some(index) = subject.length.checked_sub(1) {
        last = subject.get(vm, index)?;
        put_element(vm, subject.object, index, None)?;
    }
    set_length(vm, subject.object, subject.length.saturating_sub(1)).map(|()| last)
}

pub fn shift(vm: Vm, call: &Call) -> Result {
    if let Some(array) = vm.as_dense(call.this) {
        let Some(&first) = array.items(vm).first() else { return Ok(Value::UNDEFINED) };
        array.drop_front(vm, 1);
        vm.trim_elements(array.object());
        return Ok(first.present().unwrap_or(Value::UNDEFINED));
    }
    let subject = Subject::array_like(vm, call.this)?;
    let first = if subject.length > 0 { subject.get(vm, 0)? } else { Value::UNDEFINED };
    replace(vm, subject, 0, subject.length.min(1), &[]).map(|()| first)
}

pub fn unshift(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let length = require_safe_length(vm, subject.length + call.args.len() as u64)?;
    replace(vm, subject, 0, 0, call.args).map(|()| length.into())
}

pub fn splice(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let (start, count) = splice_range(vm, subject, call)?;
    let removed = part(vm, subject, start, start + count)?;
    replace(vm, subject, start, count, call.rest(2)).map(|()| removed.into())
}

/// Where `splice` and `toSpliced` start, and how many elements they leave out.
pub(super) fn splice_range(vm: Vm, subject: Subject, call: &Call) -> Result<(u64, u64)> {
    let start = vm.to_relative_index(call.arg(0), subject.length, 0)?;
    let count = match *call.args {
        [] => 0,
        [_] => subject.length - start,
        [_, count, ..] => (vm.to_integer(count)? as u64).min(subject.length - start),
    };
    require_safe_length(vm, subject.length - count + call.rest(2).len() as u64)?;
    Ok((start, count))
}

/// Puts `items` in place of `count` elements, and sets the length.
fn replace(vm: Vm, subject: Subject, start: u64, count: u64, items: &[Value]) -> Result<()> {
    if let Some(array) = subject.dense(vm) {
        return replace_dense(vm, array, start as usize, count as usize, items);
    }
    let (from, to) = (start + count, start + items.len() as u64);
    let length = subject.length - from + to;
    if from != to {
        move_elements(vm, subject, from, to, subject.length - from, to > from)?;
    }
    (length..subject.length).rev().try_for_each(|index| put_element(vm, subject.object, index, None))?;
    (start..).zip(items).try_for_each(|(index, &item)| vm.set_index(subject.object, index, item))?;
    set_length(vm, subject.object, length)
}

/// It moves whichever is shorter: what comes before the change, or what comes after it.
fn replace_dense(vm: Vm, array: DenseArray, start: usize, count: usize, items: &[Value]) -> Result<()> {
    /// Making room at the front of a shorter array costs more than it saves.
    const LONG_TAIL: usize = 32;
    let (length, added) = (array.len(vm), items.len());
    let tail = length - start - count;
    if start + LONG_TAIL > tail {
        array.resize(vm, length.max(start + added + tail))?;
        array.items_mut(vm).copy_within(start + count..length, start + added);
        array.resize(vm, start + added + tail)?;
    } else if added > count {
        array.open_front(vm, added - count)?;
        array.items_mut(vm).copy_within(added - count..added - count + start, 0);
    } else {
        array.items_mut(vm).copy_within(..start, count - added);
        array.drop_front(vm, count - added);
    }
    array.items_mut(vm)[start..start + added].copy_from_slice(items);
    if count > added {
        vm.trim_elements(array.object());
    }
    Ok(())
}

/// Sets an element, or deletes it.
#[inline(never)]
pub(super) fn put_element(vm: Vm, object: Object, index: u64, element: Option<Value>) -> Result<()> {
    let key = vm.index_key(index)?;
    element.map_or_else(|| vm.delete_or_throw(object, key), |element| vm.set(object, key, element))
}

fn move_elements(vm: Vm, subject: Subject, from: u64, to: u64, count: u64, backwards: bool) -> Result<()> {
    (0..count).try_for_each(|step| {
        let offset = if backwards { count - 1 - step } else { step };
        put_element(vm, subject.object, to + offset, subject.find(vm, from + offset)?)
    })
}

pub fn copy_within(vm: Vm, call: &Call) -> Result {
    let subject = Subject::of(vm, call)?;
    let to = vm.to_relative_index(call.arg(0), subject.length, 0)?;
    let (from, end) = subject.range(vm, call.arg(1), call.arg(2))?;
    let count = (end - from).min(subject.length - to);
    if let Some(array) = subject.typed {
        crate::builtins::typed_array::methods::copy_within(vm, array, from as usize, to as usize, count as usize)?;
    } else if let Some(array) = subject.dense(vm) {
        array.items_mut(vm).copy_within(from as usize..(from + count) as usize, to as usize);
    } else {
        move_elements(vm, subject, from, to, count, from < to && to < from + count)?;
    }
    Ok(subject.object.into())
}

pub fn fill(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let (start, end) = subject.range(vm, call.arg(1), call.arg(2))?;
    match subject.dense(vm) {
        Some(array) => array.items_mut(vm)[start as usize..end as usize].fill(call.arg(0)),
        None => (start..end).try_for_each(|index| vm.set_index(subject.object, index, call.arg(0)))?,
    }
    Ok(subject.object.into())
}

pub fn reverse(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    if let Some(array) = subject.dense(vm) {
        array.items_mut(vm).reverse();
        return Ok(array.into());
    }
    for lower in 0..subject.length / 2 {
        let upper = subject.length - 1 - lower;
        let (first, second) = (subject.find(vm, lower)?, subject.find(vm, upper)?);
        if first.is_some() || second.is_some() {
            put_element(vm, subject.object, lower, second)?;
            put_element(vm, subject.object, upper, first)?;
        }
    }
    Ok(subject.object.into())
}
