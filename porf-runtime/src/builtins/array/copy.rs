//! The methods that make a new array out of the elements of others.

use super::edit::splice_range;
use super::{Subject, define_element, is_usual, require_safe_length, set_length, species_create};
use crate::{Call, DenseArray, Intrinsic, Object, Result, Value, Vm, symbol};

pub fn slice(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let (start, end) = subject.range(vm, call.arg(0), call.arg(1))?;
    part(vm, subject, start, end).map(Value::from)
}

/// An array of the subject's species, with its elements from `start` to `end`.
pub(super) fn part(vm: Vm, subject: Subject, start: u64, end: u64) -> Result<Object> {
    if let Some(array) = subject.dense(vm).filter(|_| is_usual(vm, subject.object)) {
        return vm.array_from(&array.items(vm)[start as usize..end as usize]);
    }
    let result = species_create(vm, subject.object, end - start)?;
    copy_elements(vm, subject, start, end - start, result, 0)?;
    set_length(vm, result, end - start).map(|()| result)
}

pub fn concat(vm: Vm, call: &Call) -> Result {
    let first = vm.to_object(call.this)?;
    let parts = || core::iter::once(first.value()).chain(call.args.iter().copied());
    let result = match is_usual(vm, first) {
        true => vm
            .new_array(
                parts().fold(0, |sum, part| vm.as_dense(part).map_or(1, |part| part.len(vm)).saturating_add(sum)),
            )?
            .object(),
        false => species_create(vm, first, 0)?,
    };
    let mut length = 0;
    for part in parts() {
        let spread = if is_spreadable(vm, part)? { Some(Subject::array_like(vm, part)?) } else { None };
        let end = require_safe_length(vm, length + spread.map_or(1, |source| source.length))?;
        match spread {
            Some(source) => copy_elements(vm, source, 0, source.length, result, length)?,
            None => define_element(vm, result, length, part)?,
        }
        length = end;
    }
    set_length(vm, result, length).map(|()| result.into())
}

/// IsConcatSpreadable.
fn is_spreadable(vm: Vm, value: Value) -> Result<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    if is_usual(vm, object) {
        return Ok(true);
    }
    vm.get(object, symbol::isConcatSpreadable)?
        .defined()
        .map_or_else(|| vm.is_array(value), |flag| Ok(vm.to_boolean(flag)))
}

/// Defines in `target`, from `to` on, those of `count` elements that the source has.
fn copy_elements(vm: Vm, source: Subject, from: u64, count: u64, target: Object, to: u64) -> Result<()> {
    if let Some(source) = source.dense(vm).filter(|source| source.object() != target)
        && let Some(target) = vm.as_dense(target).filter(|target| to <= target.len(vm) as u64)
    {
        let (items, to) = (&source.items(vm)[from as usize..(from + count) as usize], to as usize);
        // A missing element leaves the target as it is, length included, and a species may have given any array.
        let items = &items[..items.iter().rposition(|item| !item.is_hole()).map_or(0, |last| last + 1)];
        let (over, past) = items.split_at(items.len().min(target.len(vm) - to));
        for (slot, item) in target.items_mut(vm)[to..].iter_mut().zip(over) {
            *slot = item.present().unwrap_or(*slot);
        }
        return target.extend(vm, past);
    }
    let mut elements = source.elements_in(from..from + count, false);
    while let Some((element, index)) = elements.next(vm)? {
        define_element(vm, target, to + (index - from), element)?;
    }
    Ok(())
}

/// A new array of these items, with `undefined` for each hole.
pub(super) fn without_holes(vm: Vm, items: &[Value]) -> Result<DenseArray> {
    let array = vm.new_array(items.len())?;
    append_without_holes(vm, array, items).map(|()| array)
}

fn append_without_holes(vm: Vm, array: DenseArray, items: &[Value]) -> Result<()> {
    let start = array.len(vm);
    array.extend(vm, items)?;
    array.items_mut(vm)[start..].iter_mut().filter(|item| item.is_hole()).for_each(|item| *item = Value::UNDEFINED);
    Ok(())
}

/// An empty array that will be given this many elements, with the RangeError of ArrayCreate.
pub(super) fn with_room(vm: Vm, length: u64) -> Result<DenseArray> {
    match u32::try_from(length) {
        Ok(length) => vm.new_array(length as usize),
        Err(_) => Err(vm.range_error("Invalid array length")),
    }
}

/// Gets each element from `start` to `end`, and adds it to an array that no program has seen.
pub(super) fn append(vm: Vm, array: DenseArray, source: Subject, start: u64, end: u64) -> Result<()> {
    match source.dense(vm) {
        Some(source) => append_without_holes(vm, array, &source.items(vm)[start as usize..end as usize]),
        None => (start..end).try_for_each(|index| array.push(vm, source.get(vm, index)?)),
    }
}

/// A copy that has `items` in place of `count` elements.
fn replaced(vm: Vm, source: Subject, start: u64, count: u64, items: &[Value]) -> Result {
    let result = with_room(vm, source.length - count + items.len() as u64)?;
    append(vm, result, source, 0, start)?;
    result.extend(vm, items)?;
    append(vm, result, source, start + count, source.length).map(|()| result.into())
}

pub fn to_spliced(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let (start, count) = splice_range(vm, subject, call)?;
    replaced(vm, subject, start, count, call.rest(2))
}

pub fn with(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    match subject.position(vm, call.arg(0))? {
        Some(index) if index < subject.length => replaced(vm, subject, index, 1, &[call.arg(1)]),
        _ => Err(vm.error(Intrinsic::RangeError, "Invalid index: {}", &[call.arg(0)])),
    }
}

pub fn to_reversed(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let result = with_room(vm, subject.length)?;
    (0..subject.length).rev().try_for_each(|index| result.push(vm, subject.get(vm, index)?))?;
    Ok(result.into())
}
