//! `sort` and `toSorted`.

use super::copy::{append, with_room};
use super::edit::put_element;
use super::{Subject, merge_sort};
use crate::{Call, JsString, Object, Result, Value, Vm};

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

/// Converts each item once, and sorts their positions.
fn sort_as_strings(vm: Vm, items: &mut [Value]) -> Result<()> {
    let (texts, originals) = (vm.new_values(items.len())?, vm.values_from(items)?);
    for (index, item) in (0..).zip(&mut *items) {
        let text = vm.to_string(*item)?;
        vm.view(text)?;
        texts.set(vm, index, text);
        *item = Value::int(index as i32);
    }
    let text = |position: Value| JsString::at(texts.get(vm, position.payload()).payload()).flat_view(vm);
    merge_sort::sort(items, vm.new_values(items.len())?.items_mut(vm), |earlier, later| {
        vm.check_stack().map(|()| text(earlier).compare(text(later)).is_gt())
    })?;
    items.iter_mut().for_each(|item| *item = originals.get(vm, item.payload()));
    Ok(())
}
