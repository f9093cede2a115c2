//! The table of an object that has too many properties, or changes them too freely, to share its shape.
//!
//! Entry `n` describes slot `n`, so both are in the order of insertion. A hashed index of the entries follows them.

use porf_abi::value as abi;

use super::shape::ShapeData;
use super::{Shape, flag};
use crate::heap::kind;
use crate::table::mix;
use crate::{Key, Object, Result, Tracer, Value, Vm};

const CAPACITY: u32 = 4;
const DELETED: u32 = 8;
const ENTRIES: u32 = 16;
const MAX_CAPACITY: u32 = 1 << 26;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Entry {
    payload: u32,
    /// The low byte of the key's tag; 0 if the entry is unused or deleted.
    tag: u8,
    pub attributes: u8,
}

impl Entry {
    fn new(key: Key, attributes: u8) -> Self {
        Self { payload: key.packed().payload(), tag: key.packed().tag() as u8, attributes }
    }

    pub fn key(self) -> Option<Key> {
        (self.tag != 0).then(|| Key::unpack(Value::new(abi::OBJECT << 8 | u32::from(self.tag), self.payload)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table(u32);

pub(crate) fn trace(vm: Vm, cell: u32, tracer: &mut Tracer) -> usize {
    let entries = Table(cell).entries(vm);
    entries.iter().filter_map(|entry| entry.key()).for_each(|key| tracer.value(key.packed()));
    entries.len()
}

impl Table {
    pub fn of(shape: &ShapeData) -> Self {
        Self(shape.table)
    }

    fn new(vm: Vm, count: u32) -> Result<Self> {
        if count > MAX_CAPACITY {
            return Err(vm.out_of_memory());
        }
        let capacity = count.next_power_of_two().max(4);
        let cell = vm.allocate(kind::DICTIONARY, ENTRIES + 16 * capacity)?;
        vm.store(cell + CAPACITY, capacity);
        Ok(Self(cell))
    }

    fn capacity(self, vm: Vm) -> u32 {
        vm.load(self.0 + CAPACITY)
    }

    pub fn entries<'a>(self, vm: Vm) -> &'a mut [Entry] {
        vm.slice(self.0 + ENTRIES, self.capacity(vm))
    }

    /// The addresses of the buckets in which to look for a key. Each holds one more than a slot, or 0.
    fn probe(self, vm: Vm, key: Key) -> impl Iterator<Item = u32> {
        let capacity = self.capacity(vm);
        let start = mix(u64::from(key.packed().payload()) ^ vm.0.addr() as u64);
        (0..2 * capacity)
            .map(move |step| self.0 + ENTRIES + 8 * capacity + 4 * (start.wrapping_add(step) & (2 * capacity - 1)))
    }

    pub fn find(self, vm: Vm, key: Key) -> Option<(u32, u8)> {
        let wanted = Entry::new(key, 0);
        for bucket in self.probe(vm, key) {
            let slot = vm.load::<u32>(bucket).checked_sub(1)?;
            let entry: Entry = vm.load(self.0 + ENTRIES + 8 * slot);
            if entry.payload == wanted.payload && entry.tag == wanted.tag {
                return Some((slot, entry.attributes));
            }
        }
        None
    }

    /// A deleted entry's bucket is used again, so that adding and deleting one key leaves no trail.
    #[inline(never)]
    fn insert(self, vm: Vm, slot: u32, key: Key, attributes: u8) {
        let entries = self.entries(vm);
        let is_free =
            |&bucket: &u32| vm.load::<u32>(bucket).checked_sub(1).is_none_or(|used| entries[used as usize].tag == 0);
        if let Some(bucket) = self.probe(vm, key).find(is_free) {
            vm.store(bucket, slot + 1);
        }
        entries[slot as usize] = Entry::new(key, attributes);
        vm.barrier(self.0);
    }

    pub fn map_attributes(self, vm: Vm, change: &dyn Fn(Key, u8) -> u8) {
        for entry in self.entries(vm) {
            entry.attributes = entry.key().map_or(0, |key| change(key, entry.attributes));
        }
    }
}

impl Vm {
    /// Makes the object a dictionary, with a shape that has none of the flags `cached` and so may be changed.
    #[inline(never)]
    pub(super) fn own_shape(self, object: Object, cached: u16) -> Result<Shape> {
        let old = *object.shape(self);
        let table = if !old.has(flag::DICTIONARY) {
            let table = Table::new(self, old.count + 1)?;
            for step in object.shape_id(self).lineage(self) {
                table.insert(self, step.count - 1, Key::at(self, step.key), step.attributes);
            }
            table
        } else if old.has(cached) {
            Table::of(&old)
        } else {
            return Ok(object.shape_id(self));
        };
        let shape = self.new_shape(old.layout(), old.prototype)?;
        shape.edit(self, |shape| {
            shape.flags = old.flags & !flag::CACHED | flag::DICTIONARY;
            (shape.table, shape.count, shape.roots) = (table.0, old.count, old.roots);
            (shape.intrinsic, shape.renewals) = (old.intrinsic, old.renewals.saturating_add(1));
            shape.children = if old.has(flag::WATCHED) { old.children } else { 0 };
        });
        object.set_shape(self, shape);
        Ok(shape)
    }

    /// Makes the object a dictionary with room for `more` properties, which can then be added without allocating.
    #[inline(never)]
    pub(super) fn reserve_entries(self, object: Object, more: u32) -> Result<()> {
        if object.shape(self).flags & (flag::DICTIONARY | flag::INHERITED_CACHED) != flag::DICTIONARY {
            self.own_shape(object, flag::INHERITED_CACHED)?;
        }
        let (shape, table) = (object.shape(self), Table::of(object.shape(self)));
        if shape.count + more > table.capacity(self) {
            let live = shape.count - self.load::<u32>(table.0 + DELETED);
            self.rebuild_table(object, live + more.max(live / 2))?;
        }
        self.reserve_slots(object, object.shape(self).count + more)
    }

    /// Closes the gaps that deleted properties have left.
    pub(super) fn rebuild_table(self, object: Object, room: u32) -> Result<()> {
        let old = Table::of(object.shape(self));
        let moves = self.load::<u32>(old.0 + DELETED) != 0;
        let shape = self.own_shape(object, if moves { flag::CACHED } else { 0 })?;
        let table = Table::new(self, room)?;
        let mut count = 0;
        for (slot, entry) in (0..).zip(old.entries(self)) {
            if let Some(key) = entry.key() {
                let value = self.load(object.slot_address(self, slot));
                self.store(object.slot_address(self, slot), Value::UNDEFINED);
                self.store::<Value>(object.slot_address(self, count), value);
                table.insert(self, count, key, entry.attributes);
                count += 1;
            }
        }
        shape.edit(self, |shape| (shape.table, shape.count) = (table.0, count));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn add_entry(self, object: Object, key: Key, value: Value, attributes: u8) -> Result<()> {
        self.reserve_entries(object, 1)?;
        let slot = object.shape(self).count;
        Table::of(object.shape(self)).insert(self, slot, key, attributes);
        object.shape_id(self).edit(self, |shape| shape.count += 1);
        self.write(object.address(), object.slot_address(self, slot), value);
        Ok(())
    }

    /// The object's shape must be its own, and not cached.
    pub(super) fn remove_entry(self, object: Object, slot: u32) {
        let table = Table::of(object.shape(self));
        table.entries(self)[slot as usize] = Entry::default();
        self.store(table.0 + DELETED, self.load::<u32>(table.0 + DELETED) + 1);
        self.store(object.slot_address(self, slot), Value::UNDEFINED);
    }

    /// Keeps the cost of listing the keys in proportion to their number.
    pub(super) fn shrink_table(self, object: Object) -> Result<()> {
        let count = object.shape(self).count;
        let live = count - self.load::<u32>(Table::of(object.shape(self)).0 + DELETED);
        if count > 32 && live < count / 4 { self.rebuild_table(object, 2 * live) } else { Ok(()) }
    }
}
