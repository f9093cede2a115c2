//! Questions and copies that concern all of an object's properties, answered from its shape.

use porf_abi::layout::object;

use super::dictionary::Table;
use super::{Class, attribute, flag};
use crate::{Object, Result, Value, Vm};

impl Object {
    /// It may say yes of an object that has no enumerable property, but never no of one that has.
    pub(crate) fn may_have_enumerable(self, vm: Vm) -> bool {
        let shape = self.shape(vm);
        let has_elements = match shape.class {
            Class::TypedArray => true,
            Class::String => self.field(vm, 0).as_string().is_some_and(|string| !string.is_empty(vm)),
            _ => self.elements(vm) != 0,
        };
        has_elements
            || shape.flags & (flag::DICTIONARY | flag::EXOTIC) != flag::DICTIONARY
            || Table::of(shape).entries(vm)[..shape.count as usize]
                .iter()
                .any(|entry| entry.attributes & attribute::ENUMERABLE != 0 && entry.key().is_some())
    }
}

impl Vm {
    /// CopyDataProperties into a new literal, if the source has nothing but plain named properties.
    pub(crate) fn clone_properties(self, target: Object, source: Object) -> Result<bool> {
        let (shape, own) = (source.shape_id(self), *target.shape(self));
        let (count, mut step) = (shape.data(self).count, shape.data(self));
        if step.class != Class::Object || step.flags != 0 || source.elements(self) != 0 {
            return Ok(false);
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
        if core::ptr::eq(step, target.shape(self)) && count <= own.capacity {
            let slots = self.slice::<Value>(source.address() + object::SLOTS, count);
            self.slice(target.address() + object::SLOTS, count).copy_from_slice(slots);
            target.set_shape(self, shape);
            return Ok(true);
        }
        for (slot, &key) in (0..).zip(&*keys) {
            let value: Value = self.load(source.slot_address(self, slot));
            self.create_data_property(target, crate::Key::at(self, key), value)?;
        }
        Ok(true)
    }
}
