//! The methods of typed arrays that work on their bytes.

use super::elements::{self, bytes, bytes_mut};
use super::{construct_species, create_same_type, receiver, set_element, species, species_create, validate, view};
use crate::builtins::array::Subject;
use crate::builtins::array::sort::{comparator, sort_by_function};
use crate::{Call, Intrinsic, List, Object, Result, TypedArray, Value, Vm};

pub fn fill(vm: Vm, call: &Call) -> Result {
    let array = validate(vm, call.this)?;
    let (subject, kind, size) = (Subject::typed(vm, array), array.kind(vm), elements::size(vm, array));
    let bits = vm.element_bits(kind, call.arg(0))?;
    let (start, end) = subject.range(vm, call.arg(1), call.arg(2))?;
    let end = validate(vm, call.this)?.len(vm).min(end as usize);
    elements::fill(kind, bytes_mut(vm, array)?.get_mut(start as usize * size..end * size).unwrap_or_default(), bits);
    Ok(call.this)
}

/// The end of `copyWithin`, once its arguments have been converted, which may have shrunk the array.
pub(crate) fn copy_within(vm: Vm, array: TypedArray, from: usize, to: usize, count: usize) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    let (size, count) =
        (elements::size(vm, array), count.min(validate(vm, array.into())?.len(vm).saturating_sub(from.max(to))));
    if count > 0 {
        bytes_mut(vm, array)?.copy_within(from * size..(from + count) * size, to * size);
    }
    Ok(())
}

pub fn reverse(vm: Vm, call: &Call) -> Result {
    let array = validate(vm, call.this)?;
    elements::reverse(array.kind(vm), bytes_mut(vm, array)?);
    Ok(call.this)
}

pub fn to_reversed(vm: Vm, call: &Call) -> Result {
    let copy = duplicate(vm, validate(vm, call.this)?)?;
    elements::reverse(copy.kind(vm), bytes_mut(vm, copy)?);
    Ok(copy.into())
}

pub fn sort(vm: Vm, call: &Call) -> Result {
    let comparator = comparator(vm, call)?;
    sort_in_place(vm, validate(vm, call.this)?, comparator)
}

pub fn to_sorted(vm: Vm, call: &Call) -> Result {
    let comparator = comparator(vm, call)?;
    sort_in_place(vm, duplicate(vm, validate(vm, call.this)?)?, comparator)
}

fn sort_in_place(vm: Vm, array: TypedArray, comparator: Option<Object>) -> Result {
    let Some(function) = comparator else { return elements::sort(vm, array).map(|()| array.into()) };
    array.require_writable(vm)?;
    let mut items = List::with_capacity(vm, array.len(vm))?;
    while let Some(element) = array.get(vm, items.len())? {
        items.push(vm, element)?;
    }
    sort_by_function(vm, items.permute(), function)?;
    items.iter().enumerate().try_for_each(|(index, &element)| set_element(vm, array, index, element))?;
    Ok(array.into())
}

fn duplicate(vm: Vm, array: TypedArray) -> Result<TypedArray> {
    let copy = create_same_type(vm, array.kind(vm), array.len(vm) as u64)?;
    bytes_mut(vm, copy)?.copy_from_slice(bytes(vm, array));
    Ok(copy)
}

pub fn with(vm: Vm, call: &Call) -> Result {
    let array = validate(vm, call.this)?;
    let (subject, kind) = (Subject::typed(vm, array), array.kind(vm));
    let index = subject.position(vm, call.arg(0))?;
    let value =
        if elements::is_bigint(kind) { vm.to_bigint(call.arg(1))?.value() } else { vm.to_number(call.arg(1))?.into() };
    let Some(index) = index.filter(|&index| index < array.len(vm) as u64) else {
        return Err(vm.range_error("Invalid typed array index"));
    };
    let copy = create_same_type(vm, kind, subject.length)?;
    let kept = bytes(vm, array).len().min(bytes(vm, copy).len());
    bytes_mut(vm, copy)?[..kept].copy_from_slice(&bytes(vm, array)[..kept]);
    (array.len(vm)..copy.len(vm)).try_for_each(|lost| set_element(vm, copy, lost, Value::UNDEFINED))?;
    set_element(vm, copy, index as usize, value).map(|()| copy.into())
}

pub fn set(vm: Vm, call: &Call) -> Result {
    let target = receiver(vm, call.this)?;
    let too_far = || vm.range_error("offset is out of bounds");
    let offset = Some(vm.to_integer(call.arg(1))?).filter(|&offset| offset >= 0.0).ok_or_else(too_far)? as u64;
    let room = (validate(vm, call.this)?.len(vm) as u64).checked_sub(offset);
    let source = match call.arg(0).as_typed_array(vm) {
        Some(source) => Subject::typed(vm, validate(vm, source.into())?),
        None => Subject::array_like(vm, call.arg(0))?,
    };
    if room < Some(source.length) {
        return Err(too_far());
    }
    let offset = offset as usize;
    if let Some(source) = source.typed {
        return elements::copy(vm, source, target, offset).map(Value::from);
    }
    let stored =
        source.dense(vm).map_or(Ok(0), |array| elements::store_numbers(vm, array.items(vm), target, offset))?;
    for index in stored..source.length as usize {
        set_element(vm, target, offset + index, source.get(vm, index as u64)?)?;
    }
    Ok(Value::UNDEFINED)
}

pub fn slice(vm: Vm, call: &Call) -> Result {
    let source = validate(vm, call.this)?;
    let subject = Subject::typed(vm, source);
    let (start, end) = subject.range(vm, call.arg(0), call.arg(1))?;
    let target = species_create(vm, source, end - start)?;
    if start == end {
        return Ok(target.into());
    }
    let count = validate(vm, call.this)?.len(vm).min(end as usize).saturating_sub(start as usize).min(target.len(vm));
    if source.kind(vm) != target.kind(vm) {
        (0..count).try_for_each(|index| set_element(vm, target, index, subject.get(vm, start + index as u64)?))?;
    } else if count > 0 {
        target.require_writable(vm)?;
        let size = elements::size(vm, source);
        let (from, to, length) = (source.data(vm).wrapping_add(start as usize * size), target.data(vm), count * size);
        // The standard copies byte by byte, which repeats a stretch if a species puts the target inside the source.
        let stretch = Some(to.addr().wrapping_sub(from.addr())).filter(|&ahead| ahead > 0).unwrap_or(length);
        for done in (0..length).step_by(stretch) {
            // SAFETY: both ranges are in bounds, and the target may be written.
            unsafe { to.add(done).copy_from(from.add(done), stretch.min(length - done)) };
        }
    }
    Ok(target.into())
}

pub fn subarray(vm: Vm, call: &Call) -> Result {
    let source = receiver(vm, call.this)?;
    let (kind, buffer) = (source.kind(vm), source.buffer(vm)?);
    let (start, end) = Subject::typed(vm, source).range(vm, call.arg(0), call.arg(1))?;
    let offset = Value::from(source.byte_offset(vm) as u64 + start * u64::from(kind.size()));
    let tracks = source.is_length_tracking(vm) && call.arg(1).is_undefined();
    let length = if tracks { Value::UNDEFINED } else { (end - start).into() };
    let Some(species) = species(vm, source)? else {
        return view(vm, kind, Intrinsic::typed_array_prototype(kind).into(), buffer, offset, length).map(Value::from);
    };
    let args = [vm.buffer_object(buffer, None)?.into(), offset, length];
    construct_species(vm, source, species, &args[..3 - usize::from(tracks)]).map(Value::from)
}
