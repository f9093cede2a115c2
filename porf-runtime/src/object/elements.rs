//! Indexed properties. They are dense, in a run of values with holes, or all sparse, in the object's dictionary.

use core::ops::Range;

use porf_abi::layout::{array, object, values};
use porf_abi::memory;

use super::dictionary::Table;
use super::properties::abandon;
use super::{Class, Layout, attribute, flag};
use crate::{Intrinsic, Key, Object, Result, Value, Values, Vm};

/// In an array: how many items of its storage lie before element 0, so that `shift` moves nothing.
pub(crate) const FRONT: u32 = 24;

/// Elements stay dense while they have at most this many holes, and `MAX_SPREAD` more for each of them.
const MAX_GAP: u32 = 1024;
const MAX_SPREAD: u32 = 16;
/// Storage for many elements may have this many times the room that they need.
const MAX_SLACK: u32 = 8;
/// The most elements that setting a length makes room for.
const MAX_PREALLOCATED: u32 = 1 << 25;
const MAX_DENSE: u32 = 1 << 27;

impl Object {
    /// The object must be an array.
    #[inline(always)]
    pub fn array_length(self, vm: Vm) -> u32 {
        vm.load(self.address() + array::LENGTH)
    }

    #[inline(always)]
    pub(crate) fn elements(self, vm: Vm) -> u32 {
        vm.load(self.address() + object::ELEMENTS)
    }

    #[inline]
    pub(crate) fn element_storage(self, vm: Vm) -> Option<Values> {
        let elements = Some(self.elements(vm)).filter(|&elements| elements != 0)?;
        let front: u32 = if self.is(vm, Class::Array) { vm.load(self.address() + FRONT) } else { 0 };
        Some(Values::at(elements - values::ITEMS - 8 * front))
    }

    #[inline]
    pub(crate) fn element_capacity(self, vm: Vm) -> u32 {
        match self.elements(vm) {
            0 => 0,
            _ if self.is(vm, Class::Array) => vm.load(self.address() + array::CAPACITY),
            elements => Values::at(elements - values::ITEMS).count(vm),
        }
    }

    /// Where a dense element, or the hole in its place, is.
    #[inline]
    pub(crate) fn element_address(self, vm: Vm, index: u32) -> Option<u32> {
        (index < self.element_capacity(vm)).then(|| self.elements(vm) + 8 * index)
    }

    /// The dense elements and holes, up to an array's length.
    pub(crate) fn dense_elements<'a>(self, vm: Vm) -> &'a mut [Value] {
        let capacity = self.element_capacity(vm);
        vm.slice(
            self.elements(vm),
            if self.is(vm, Class::Array) { capacity.min(self.array_length(vm)) } else { capacity },
        )
    }

    fn set_elements(self, vm: Vm, elements: u32, front: u32, capacity: u32) {
        self.element_storage(vm).inspect(|&old| abandon(vm, old));
        vm.store(self.address() + object::ELEMENTS, elements);
        if self.is(vm, Class::Array) {
            vm.store(self.address() + array::CAPACITY, capacity);
            vm.store(self.address() + FRONT, front);
        }
        vm.barrier(self.address());
    }
}

impl Vm {
    /// Moves the dense elements to storage with room for at least `capacity`, and for `front` more before them.
    #[inline(never)]
    pub(crate) fn reallocate_elements(self, object: Object, front: u32, capacity: u32) -> Result<()> {
        let storage = self.new_values((front as usize + capacity as usize) | 1)?;
        let (old, items) = (object.dense_elements(self), storage.items_mut(self));
        let (before, rest) = items.split_at_mut(front as usize);
        let (kept, after) = rest.split_at_mut(old.len());
        before.fill(Value::HOLE);
        kept.copy_from_slice(old);
        after.fill(Value::HOLE);
        object.set_elements(self, storage.item_address(front), front, storage.count(self) - front);
        Ok(())
    }

    /// Moves the elements of an array that has lost most of them to smaller storage, if there is memory for that.
    #[inline]
    pub(crate) fn trim_elements(self, array: Object) {
        let (front, length) = (self.load::<u32>(array.address() + FRONT), array.array_length(self));
        if (front + array.element_capacity(self)) / MAX_SLACK > length.max(MAX_GAP) {
            _ = self.catch(self.reallocate_elements(array, 0, 2 * length));
        }
    }

    /// Makes room for `needed` dense elements, and for more if they grow one by one.
    #[inline]
    pub(crate) fn reserve_elements(self, object: Object, needed: u32) -> Result<()> {
        if needed <= object.element_capacity(self) {
            return Ok(());
        }
        let used = object.dense_elements(self).len() as u32;
        self.reallocate_elements(object, 0, needed.max(if used < 1 << 16 { 2 * used + 4 } else { used + used / 2 }))
    }

    /// The object has gained an indexed property, or a prototype that may have one.
    pub(super) fn note_indexed_property(self, object: Object) {
        let id = super::Prototype(object.shape(self).intrinsic.into()).as_intrinsic();
        if matches!(id, Some(Intrinsic::ObjectPrototype | Intrinsic::ArrayPrototype | Intrinsic::StringPrototype)) {
            self.store(memory::INDEXED_PROTOTYPES, 1u8);
        }
    }

    pub(super) fn add_element(self, object: Object, index: u32, value: Value, attributes: u8) -> Result<()> {
        let shape = *object.shape(self);
        self.note_indexed_property(object);
        let dense =
            !shape.has(flag::SPARSE) && attributes == shape.element_attributes && self.stays_dense(object, index);
        if dense {
            self.reserve_elements(object, index + 1)?;
            self.write(object.address(), object.elements(self) + 8 * index, value);
        } else {
            self.make_sparse(object)?;
            self.add_entry(object, Key::index(index), value, attributes)?;
        }
        if shape.class == Class::Array && index >= object.array_length(self) {
            self.store(object.address() + array::LENGTH, index + 1);
        }
        let count = object.shape(self).count;
        if !dense && count >= 16 && count.is_power_of_two() { self.make_dense(object) } else { Ok(()) }
    }

    /// Whether dense storage that reaches to `index` would be full enough. Counting costs no more than growing.
    pub(crate) fn stays_dense(self, object: Object, index: u32) -> bool {
        let gap = if object.is(self, Class::Array) { MAX_GAP } else { MAX_GAP / 16 };
        let present = || object.dense_elements(self).iter().filter(|value| !value.is_hole()).count() as u32;
        index < MAX_DENSE
            && (index <= object.element_capacity(self).max(gap) || (index - gap) / MAX_SPREAD <= present())
    }

    pub(super) fn make_sparse(self, object: Object) -> Result<()> {
        if object.shape(self).has(flag::SPARSE) {
            return Ok(());
        }
        let present = || (0..).zip(&*object.dense_elements(self)).filter(|(_, value)| !value.is_hole());
        self.reserve_entries(object, present().count() as u32)?;
        for (index, &value) in present() {
            self.add_entry(object, Key::index(index), value, object.shape(self).element_attributes)?;
        }
        object.set_elements(self, 0, 0, 0);
        object.shape_id(self).edit(self, |shape| shape.flags |= flag::SPARSE);
        Ok(())
    }

    /// The slot, index and attributes of each sparse element.
    fn sparse_elements(self, object: Object) -> impl Iterator<Item = (u32, u32, u8)> {
        let entries = (0..).zip(&*Table::of(object.shape(self)).entries(self));
        entries.filter_map(|(slot, entry)| Some((slot, entry.key()?.as_index()?, entry.attributes)))
    }

    /// For a sparse array that inherits no elements, `range` may come back without a gap at its start (or its end).
    /// Looking takes a step for each element, so it is done only at one position in that many.
    pub(crate) fn skip_gap(self, object: Object, range: Range<u64>, backwards: bool) -> Range<u64> {
        let shape = object.shape(self);
        let is_sparse = shape.class == Class::Array
            && shape.has(flag::SPARSE)
            && shape.prototype == Intrinsic::ArrayPrototype.into()
            && self.load::<u8>(memory::INDEXED_PROTOTYPES) == 0;
        if !is_sparse || !(range.end - range.start).is_multiple_of(u64::from(shape.count) + 1) {
            return range;
        }
        let present =
            self.sparse_elements(object).map(|element| element.1.into()).filter(|index| range.contains(index));
        if backwards {
            range.start..present.max().map_or(range.start, |last| last + 1)
        } else {
            present.min().unwrap_or(range.end)..range.end
        }
    }

    /// Makes sparse elements dense again if they have filled up, as when an array is written from its end.
    fn make_dense(self, object: Object) -> Result<()> {
        let is_array = object.is(self, Class::Array);
        let (mut count, mut length) = (0, if is_array { object.array_length(self) } else { 0 });
        for (_, index, attributes) in self.sparse_elements(object) {
            if attributes != attribute::PLAIN {
                return Ok(());
            }
            (count, length) = (count + 1, length.max(index + 1));
        }
        if length / 8 > count || length > MAX_DENSE {
            return Ok(());
        }
        let shape = self.own_shape(object, flag::CACHED)?;
        self.reallocate_elements(object, 0, length)?;
        for (slot, index, _) in self.sparse_elements(object) {
            self.store::<Value>(object.elements(self) + 8 * index, self.load(object.slot_address(self, slot)));
            self.remove_entry(object, slot);
        }
        shape.edit(self, |shape| shape.flags &= !flag::SPARSE);
        self.rebuild_table(object, shape.data(self).count - count)?;
        let shape = *object.shape(self);
        if is_array && shape.count == 0 && shape.flags == flag::DICTIONARY {
            object.set_shape(self, self.root_shape(Layout { flags: 0, ..shape.layout() }, shape.prototype)?);
        }
        Ok(())
    }

    /// Sets an array's length, or comes as near as its non-configurable elements allow. Says whether it got there.
    pub(crate) fn resize_array(self, object: Object, wanted: u32) -> Result<bool> {
        let (old, mut length) = (object.array_length(self), wanted);
        if wanted > object.element_capacity(self).max(MAX_PREALLOCATED) {
            self.make_sparse(object)?;
        }
        let shape = *object.shape(self);
        if !shape.has(flag::SPARSE) {
            self.reserve_elements(object, wanted)?;
            let dropped = object.dense_elements(self).get_mut(wanted as usize..).unwrap_or_default();
            if shape.element_attributes & attribute::CONFIGURABLE == 0 {
                length += dropped.iter().rposition(|value| !value.is_hole()).map_or(0, |last| last as u32 + 1);
            } else {
                dropped.fill(Value::HOLE);
            }
        } else if wanted < old {
            length = self.truncate_sparse(object, wanted)?;
        }
        self.store(object.address() + array::LENGTH, length);
        self.trim_elements(object);
        Ok(length == wanted)
    }

    fn truncate_sparse(self, object: Object, wanted: u32) -> Result<u32> {
        let shape = self.own_shape(object, flag::CACHED)?;
        let (old, mut length) = (object.array_length(self), wanted);
        if old - wanted < shape.data(self).count {
            for index in (wanted..old).rev() {
                match shape.find(self, Key::index(index)) {
                    Some((_, attributes)) if attributes & attribute::CONFIGURABLE == 0 => return Ok(index + 1),
                    Some((slot, _)) => self.remove_entry(object, slot),
                    None => {}
                }
            }
        } else {
            for (_, index, attributes) in self.sparse_elements(object) {
                length = if attributes & attribute::CONFIGURABLE == 0 { length.max(index + 1) } else { length };
            }
            self.sparse_elements(object)
                .filter(|element| element.1 >= length)
                .for_each(|(slot, ..)| self.remove_entry(object, slot));
        }
        self.shrink_table(object).map(|()| length)
    }
}
