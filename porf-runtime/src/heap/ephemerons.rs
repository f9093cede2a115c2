//! Marks the values that live only as long as their keys, in time linear in their number.

use alloc::vec::Vec;

use super::Tracer;
use super::system::grow;
use crate::Value;
use crate::table::{AddressTable, mix};

/// One whose key was not marked when it was found.
#[derive(Clone, Copy)]
pub(super) struct Ephemeron {
    key: u32,
    value: u32,
    /// One more than the index of another with the same key, or 0.
    next: u32,
}

#[derive(Default)]
pub(super) struct Ephemerons {
    all: Vec<Ephemeron>,
    /// [`Tracer::resolve_ephemerons`], from when there is one, so that a program with no weak table does not link it.
    pub resolve: Option<fn(&mut Tracer)>,
}

impl Tracer {
    /// Keeps `value` alive for as long as `key` is; or, with no memory to note that, through this collection.
    pub fn ephemeron(&mut self, key: Value, value: Value) {
        self.work += 1;
        if value.is_cell() && !self.is_alive(key) && grow(&mut self.ephemerons.all, 1) {
            self.ephemerons.all.push(Ephemeron { key: key.payload(), value: value.payload(), next: 0 });
            self.ephemerons.resolve = Some(Self::resolve_ephemerons);
        } else {
            self.value(value);
        }
    }

    fn resolve_ephemerons(&mut self) {
        // For each key that is awaited, one more than the index of its first ephemeron.
        let mut awaited = AddressTable::default();
        let first = |awaited: &AddressTable, all: &[Ephemeron], key: u32| {
            awaited.find(mix(key.into()), |number| all[number as usize - 1].key == key)
        };
        let mut number = 0;
        while let Some(&Ephemeron { key, value, .. }) = self.ephemerons.all.get(number as usize) {
            number += 1;
            let all = &mut self.ephemerons.all;
            if self.vm.is_marked(key) || !awaited.reserve(1) {
                self.cell(value);
            } else if let Some(first) = first(&awaited, all, key) {
                all[number as usize - 1].next = core::mem::replace(&mut all[first as usize - 1].next, number);
            } else {
                awaited.insert(mix(key.into()), number);
            }
            while let Some(cell) = self.next_cell() {
                self.scan(cell);
                let mut next = first(&awaited, &self.ephemerons.all, cell).unwrap_or(0);
                while let Some(&ephemeron) = self.ephemerons.all.get((next as usize).wrapping_sub(1)) {
                    self.cell(ephemeron.value);
                    next = ephemeron.next;
                }
            }
        }
    }
}
