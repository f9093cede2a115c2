//! Runs of values on the heap, and the vector that is built on them.

use core::ops::Deref;
use core::ptr::NonNull;

use porf_abi::layout::{cell, values};

use crate::{Key, Result, Value, Values, Vm};

const MAX_COUNT: usize = 1 << 28;

impl Values {
    #[inline]
    pub fn count(self, vm: Vm) -> u32 {
        vm.load(self.address() + values::COUNT)
    }

    #[inline]
    pub fn item_address(self, index: u32) -> u32 {
        self.address() + values::ITEMS + 8 * index
    }

    #[inline]
    pub fn get(self, vm: Vm, index: u32) -> Value {
        debug_assert!(index < self.count(vm));
        vm.load(self.item_address(index))
    }

    #[inline]
    pub fn set(self, vm: Vm, index: u32, value: impl Into<Value>) {
        debug_assert!(index < self.count(vm));
        vm.write(self.address(), self.item_address(index), value.into());
    }

    #[inline]
    pub fn items<'a>(self, vm: Vm) -> &'a [Value] {
        self.items_mut(vm)
    }

    /// Call [`Vm::barrier`] after storing through this, before anything is allocated.
    #[inline]
    pub fn items_mut<'a>(self, vm: Vm) -> &'a mut [Value] {
        vm.slice(self.item_address(0), self.count(vm))
    }
}

impl Vm {
    /// Each item is the number 0.
    #[inline(never)]
    pub fn new_values(self, count: usize) -> Result<Values> {
        if count > MAX_COUNT {
            return Err(self.out_of_memory());
        }
        let address = self.allocate_inline(cell::KIND_VALUES, values::ITEMS + 8 * count as u32)?;
        self.store(address + values::COUNT, count as u32);
        Ok(Values::at(address))
    }

    /// A record with these items.
    #[inline(never)]
    pub fn values_from(self, items: &[Value]) -> Result<Values> {
        let values = self.new_values(items.len())?;
        values.items_mut(self).copy_from_slice(items);
        Ok(values)
    }
}

/// What a [`List`] can hold.
///
/// # Safety
///
/// It has the layout of a [`Value`].
pub unsafe trait Boxed: Copy {}
// SAFETY: it is one.
unsafe impl Boxed for Value {}
// SAFETY: it is a transparent wrapper.
unsafe impl Boxed for Key {}

/// A vector that the collector sees, as long as the `List` itself is on the native stack.
pub struct List<T: Boxed = Value> {
    items: NonNull<T>,
    length: u32,
    capacity: u32,
    cell: u32,
}

impl<T: Boxed> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Boxed> List<T> {
    pub const fn new() -> Self {
        Self { items: NonNull::dangling(), length: 0, capacity: 0, cell: 0 }
    }

    pub fn with_capacity(vm: Vm, capacity: usize) -> Result<Self> {
        let mut list = Self::new();
        list.reserve(vm, capacity)?;
        Ok(list)
    }

    pub fn from_slice(vm: Vm, items: &[T]) -> Result<Self> {
        let mut list = Self::new();
        list.extend(vm, items)?;
        Ok(list)
    }

    #[inline(never)]
    pub fn reserve(&mut self, vm: Vm, more: usize) -> Result<()> {
        let needed = self.len().saturating_add(more);
        if needed > self.capacity as usize {
            let values = vm.new_values(needed.max(2 * self.len()).max(3) | 1)?;
            let items: &mut [T] = vm.slice(values.item_address(0), values.count(vm));
            items[..self.len()].copy_from_slice(self);
            (self.capacity, self.cell) = (items.len() as u32, values.address());
            self.items = NonNull::from(items).cast();
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, vm: Vm, item: impl Into<T>) -> Result<()> {
        if self.length == self.capacity {
            self.reserve(vm, 1)?;
        }
        self.length += 1;
        self.set(vm, self.len() - 1, item.into());
        Ok(())
    }

    pub fn extend(&mut self, vm: Vm, items: &[T]) -> Result<()> {
        self.reserve(vm, items.len())?;
        let start = self.len();
        self.length += items.len() as u32;
        self.permute()[start..].copy_from_slice(items);
        vm.barrier(self.cell);
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, vm: Vm, index: usize, item: T) {
        self.permute()[index] = item;
        vm.barrier(self.cell);
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.length -= 1;
        Some(last)
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.len().min(length) as u32;
    }

    /// The items, to be moved about. Store new ones with [`Self::set`].
    #[inline]
    pub fn permute(&mut self) -> &mut [T] {
        // SAFETY: `items` points into a cell with room for `capacity` items, which it keeps alive.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_ptr(), self.length as usize) }
    }
}

/// A heapsort, for what is seldom long or out of order. `sort_unstable` adds 9 KB to a program at each use.
pub(crate) fn small_sort<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.is_sorted_by_key(&key) {
        return;
    }
    let length = items.len();
    for step in (0..length + length / 2).rev() {
        let (mut parent, end) = (step.saturating_sub(length), step.min(length));
        if end < length {
            items.swap(0, end);
        }
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < end && key(&items[left]) < key(&items[left + 1]));
            if key(&items[parent]) >= key(&items[child]) {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

impl<T: Boxed> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: as for `permute`.
        unsafe { core::slice::from_raw_parts(self.items.as_ptr(), self.length as usize) }
    }
}

#[test]
fn small_sort_sorts() {
    for length in 0..40 {
        let mut items = alloc::vec::Vec::from_iter((0..length).map(|index| index * 17 % 23));
        let mut expected = items.clone();
        expected.sort_unstable();
        small_sort(&mut items, |&item| item);
        assert_eq!(items, expected);
    }
}
