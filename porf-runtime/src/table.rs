//! A hash set of cell addresses that does not keep the cells alive.

use alloc::vec::Vec;

use crate::heap::system::grow;

const MIN_SLOTS: usize = 512;

#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// 0 if the slot is empty.
    address: u32,
}

/// Linear probing, at most half full.
#[derive(Default)]
pub(crate) struct AddressTable {
    slots: Vec<Slot>,
    count: usize,
}

/// Spreads every bit of `value` over the result.
#[inline(always)]
pub(crate) fn mix(value: u64) -> u32 {
    ((value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl AddressTable {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn find(&self, hash: u32, mut matches: impl FnMut(u32) -> bool) -> Option<u32> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots.get(at).filter(|slot| slot.address != 0)?;
            if slot.hash == hash && matches(slot.address) {
                return Some(slot.address);
            }
            at = (at + 1) & mask;
        }
    }

    /// Makes room for `more` entries, or gives false.
    #[inline]
    #[must_use]
    pub fn reserve(&mut self, more: usize) -> bool {
        2 * (self.count + more) <= self.slots.len() || self.resize(self.count + more)
    }

    /// There must be room.
    #[inline(never)]
    pub fn insert(&mut self, hash: u32, address: u32) {
        debug_assert!(2 * self.count < self.slots.len());
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at].address != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = Slot { hash, address };
        self.count += 1;
    }

    /// The address must be there.
    pub fn remove(&mut self, hash: u32, address: u32) {
        let mask = self.slots.len() - 1;
        let mut gap = hash as usize & mask;
        while self.slots[gap].address != address {
            gap = (gap + 1) & mask;
        }
        let mut at = (gap + 1) & mask;
        while self.slots[at].address != 0 {
            // An entry may move back into the gap unless that would put it before its home.
            if at.wrapping_sub(self.slots[at].hash as usize) & mask >= at.wrapping_sub(gap) & mask {
                self.slots[gap] = self.slots[at];
                gap = at;
            }
            at = (at + 1) & mask;
        }
        self.slots[gap] = Slot::default();
        self.count -= 1;
    }

    /// It needs no memory, and if there was room for one more entry, there still is.
    #[inline(never)]
    pub fn retain(&mut self, keep: &mut dyn FnMut(u32) -> bool) {
        // From an empty slot on, each entry can only move back to where the loop has been.
        let start = self.slots.iter().position(|slot| slot.address == 0).unwrap_or(0);
        let size = self.slots.len();
        for at in start..start + size {
            let slot = core::mem::take(&mut self.slots[at & (size - 1)]);
            self.count -= usize::from(slot.address != 0);
            if slot.address != 0 && keep(slot.address) {
                self.insert(slot.hash, slot.address);
            }
        }
        if size > MIN_SLOTS.max(16 * self.count) {
            self.resize(2 * self.count + 1);
        }
    }

    #[inline(never)]
    fn resize(&mut self, entries: usize) -> bool {
        let (size, mut slots) = ((2 * entries).next_power_of_two().max(MIN_SLOTS), Vec::new());
        if !grow(&mut slots, size) {
            return false;
        }
        slots.resize(size, Slot::default());
        let old = core::mem::replace(self, Self { slots, count: 0 });
        old.slots.iter().filter(|slot| slot.address != 0).for_each(|slot| self.insert(slot.hash, slot.address));
        true
    }
}
