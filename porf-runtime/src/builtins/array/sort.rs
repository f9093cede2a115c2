//! `sort` and `toSorted`.

use super::copy::{append, with_room};
use super::edit::put_element;
use super::{Subject, merge_sort};
use crate::{Call, JsString, Object, Result, Value, Vm};

/// How much of a start that all strings have in common is left out of their keys.
const MAX_SKIPPED: usize = 64;

pub fn sort(vm: Vm, call: &Call) -> Result {
    let comparator = comparator(vm, call)?;
    let subject = Subject::array_like(vm, call.this)?;
    let sorted = vm.new_array(subject.dense(vm).map_or(0, |array| array.len(vm)))?;
    let mut elements = subject.elements();
    while let Some((element, _)) = elements.next(vm)? {
        sorted.push(vm, element)?;
    }
    sort_values(vm, sorted.items_mut(vm), comparator)?;
    if let Some(array) = subject.dense(vm) {
        let (elements, holes) = array.items_mut(vm).split_at_mut(sorted.len(vm));
        elements.copy_from_slice(sorted.items(vm));
        holes.fill(Value::HOLE);
    } else {
        (0..).zip(sorted.items(vm)).try_for_each(|(index, &element)| vm.set_index(subject.object, index, element))?;
        let mut rest = sorted.len(vm) as u64..subject.length;
        while let Some(index) = rest.next() {
            put_element(vm, subject.object, index, None)?;
            rest = vm.skip_gap(subject.object, rest, false);
        }
    }
    Ok(subject.object.into())
}

pub fn to_sorted(vm: Vm, call: &Call) -> Result {
    let comparator = comparator(vm, call)?;
    let subject = Subject::array_like(vm, call.this)?;
    let sorted = with_room(vm, subject.length)?;
    append(vm, sorted, subject, 0, subject.length)?;
    sort_values(vm, sorted.items_mut(vm), comparator).map(|()| sorted.into())
}

pub(crate) fn comparator(vm: Vm, call: &Call) -> Result<Option<Object>> {
    call.arg(0).defined().map(|function| vm.require_callable(function)).transpose()
}

/// Sorts by CompareArrayElements.
fn sort_values(vm: Vm, items: &mut [Value], comparator: Option<Object>) -> Result<()> {
    let mut defined = 0;
    for index in 0..items.len() {
        if !items[index].is_undefined() {
            items.swap(defined, index);
            defined += 1;
        }
    }
    let items = &mut items[..defined];
    match comparator {
        _ if defined < 2 => Ok(()),
        Some(function) => sort_by_function(vm, items, function),
        None => sort_as_strings(vm, items),
    }
}

/// The items are in a cell that no program can reach. Moving them needs no write barrier, since a collection during
/// the sort makes them all old.
pub(crate) fn sort_by_function(vm: Vm, items: &mut [Value], function: Object) -> Result<()> {
    // Asking about the later item first is what V8 does, and decides the order of ties if the answer is never 0.
    merge_sort::sort(items, vm.new_values(items.len())?.items_mut(vm), |earlier, later| {
        let order = vm.call_back(function, Value::UNDEFINED, [later, earlier])?;
        order.as_int().map_or_else(|| Ok(vm.to_number(order)? < 0.0), |order| Ok(order < 0))
    })
}

/// Converts each item once, and sorts keys. A key has the first code units that may differ, and then the position.
/// To the collector it is a number.
fn sort_as_strings(vm: Vm, items: &mut [Value]) -> Result<()> {
    let (texts, originals) = (vm.new_values(items.len())?, vm.values_from(items)?);
    let text = |position: u64| JsString::at(texts.get(vm, position as u32).payload()).flat_view(vm);
    let mut shared = MAX_SKIPPED;
    for (index, &item) in (0..).zip(&*items) {
        let string = vm.to_string(item)?;
        texts.set(vm, index, string);
        shared = vm.view(string)?.units().zip(text(0).units()).take(shared).take_while(|(a, b)| a == b).count();
    }
    let position_bits = items.len().ilog2() + 1;
    let (units, positions) = ((62 - position_bits) as usize / 8, (1 << position_bits) - 1);
    for (position, item) in (0..).zip(&mut *items) {
        let (text, mut is_exact) = (text(position), true);
        let prefix = (shared..shared + units).fold(0, |prefix, index| {
            let unit = if is_exact { text.get(index).unwrap_or(0).min(255) } else { 0 };
            is_exact &= unit < 255;
            prefix << 8 | u64::from(unit)
        });
        *item = Value::from_bits(prefix << position_bits | position);
    }
    merge_sort::sort(items, vm.new_values(items.len())?.items_mut(vm), |earlier, later| {
        let (earlier, later) = (earlier.bits(), later.bits());
        if earlier ^ later > positions && !vm.is_halted() {
            return Ok(earlier > later);
        }
        vm.check_stack().map(|()| text(earlier & positions).compare(text(later & positions)).is_gt())
    })?;
    items.iter_mut().for_each(|item| *item = originals.get(vm, (item.bits() & positions) as u32));
    Ok(())
}
