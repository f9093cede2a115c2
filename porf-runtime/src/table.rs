//! A hash set of cell addresses that does not keep the cells alive.

use alloc::vec::Vec;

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

    #[inline(never)]
    pub fn insert(&mut self, hash: u32, address: u32) {
        if 2 * self.count >= self.slots.len() {
            self.rebuild(2 * self.slots.len(), &mut |_| true);
        }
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

    #[inline(never)]
    pub fn retain(&mut self, keep: &mut dyn FnMut(u32) -> bool) {
        self.rebuild((2 * self.count + 1).next_power_of_two(), keep);
    }

    #[inline(never)]
    fn rebuild(&mut self, size: usize, keep: &mut dyn FnMut(u32) -> bool) {
        let old = core::mem::replace(&mut self.slots, alloc::vec![Slot::default(); size.max(512)]);
        self.count = 0;
        for slot in old {
            if slot.address != 0 && keep(slot.address) {
                self.insert(slot.hash, slot.address);
            }
        }
    }
}
