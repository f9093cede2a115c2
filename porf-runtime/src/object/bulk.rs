//! Copies all of an object's properties, by its shape.

use porf_abi::layout::object;

use super::dictionary::Table;
use super::shape::MAX_PROPERTIES;
use super::{Class, attribute, flag};
use crate::{Key, Object, Result, Value, Vm};

impl Vm {
    /// CopyDataProperties into a new literal, if the source has nothing but plain named properties.
    pub(crate) fn clone_properties(self, target: Object, source: Object, excluded: &[Key]) -> Result<bool> {
        let shape = source.shape_id(self);
        let (count, mut step) = (shape.data(self).count, shape.data(self));
        if step.class != Class::Object || source.elements(self) != 0 {
            return Ok(false);
        } else if step.flags != 0 {
            return Ok(step.flags & !flag::CACHED == flag::DICTIONARY && self.clone_table(target, source, excluded)?);
        }
        let mut keys = [0; 64];
        let Some(keys) = keys.get_mut(..count as usize) else { return Ok(false) };
        while let Some(parent) = step.parent {
            if step.attributes != attribute::PLAIN {
                return Ok(false);
            }
            keys[step.count as usize - 1] = step.key;
            step = parent.data(self);
        }
        // Shapes of one tree have the same capacity, so an empty target can simply take the source's.
        if core::ptr::eq(step, target.shape(self)) && count <= step.capacity && excluded.is_empty() {
            let slots = self.slice::<Value>(source.address() + object::SLOTS, count);
            self.slice(target.address() + object::SLOTS, count).copy_from_slice(slots);
            target.set_shape(self, shape);
            return Ok(true);
        }
        for (slot, key) in (0..).zip(keys.iter().map(|&key| Key::at(self, key))) {
            if !excluded.contains(&key) {
                self.create_data_property(target, key, self.load::<Value>(source.slot_address(self, slot)))?;
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn clone_table(self, target: Object, source: Object, excluded: &[Key]) -> Result<bool> {
        let count = source.shape(self).count;
        let entries = &Table::of(source.shape(self)).entries(self)[..count as usize];
        let present = || (0..).zip(entries).filter_map(|(slot, entry)| Some((slot, entry.key()?, entry.attributes)));
        if !present().all(|(.., attributes)| attributes == attribute::PLAIN) {
            return Ok(false);
        } else if present().count() > MAX_PROPERTIES as usize + excluded.len() {
            self.reserve_entries(target, count)?;
        }
        for (slot, key, _) in present().filter(|(_, key, _)| !excluded.contains(key)) {
            self.create_data_property(target, key, self.load::<Value>(source.slot_address(self, slot)))?;
        }
        Ok(true)
    }
}
