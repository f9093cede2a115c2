//! Finds, adds, changes and removes own properties, with none of the checks that the language makes first.

use porf_abi::layout::{object, values};

use super::dictionary::Table;
use super::{Class, Descriptor, attribute, flag};
use crate::{Key, List, Object, Result, Symbol, TypedArray, Value, Values, Vm, atom};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Slot(u32),
    /// The address of a dense element.
    Element(u32),
    /// An array's length, a string's character or a typed array's element.
    Virtual,
}

#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub value: Value,
    pub attributes: u8,
    pub place: Place,
}

impl Found {
    pub fn is_accessor(&self) -> bool {
        self.attributes & attribute::ACCESSOR != 0
    }

    pub fn is_writable(&self) -> bool {
        self.attributes & attribute::WRITABLE != 0
    }

    pub fn getter(&self, vm: Vm) -> Value {
        Values::at(self.value.payload()).get(vm, 0)
    }

    pub fn setter(&self, vm: Vm) -> Value {
        Values::at(self.value.payload()).get(vm, 1)
    }

    pub fn descriptor(&self, vm: Vm) -> Descriptor {
        if self.is_accessor() {
            Descriptor::accessor(Some(self.getter(vm)), Some(self.setter(vm)), self.attributes)
        } else {
            Descriptor::data(self.value, self.attributes)
        }
    }
}

impl Object {
    #[inline]
    pub(crate) fn slot_address(self, vm: Vm, slot: u32) -> u32 {
        let shape = self.shape(vm);
        match slot.checked_sub(shape.capacity) {
            None => self.address() + u32::from(shape.slots) + 8 * slot,
            Some(beyond) => vm.load::<u32>(self.address() + object::OVERFLOW) + values::ITEMS + 8 * beyond,
        }
    }
}

/// A stale pointer on the stack may keep old storage alive, though no barrier has covered what it holds.
pub(super) fn abandon(vm: Vm, storage: Values) {
    vm.store(storage.address() + values::COUNT, 0u32);
}

impl Vm {
    #[inline]
    pub(super) fn reserve_slots(self, object: Object, count: u32) -> Result<()> {
        let needed = count.saturating_sub(object.shape(self).capacity);
        let old: Option<Values> = self.load(object.address() + object::OVERFLOW);
        if needed > old.map_or(0, |old| old.count(self)) { self.grow_overflow(object, old, needed) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow_overflow(self, object: Object, old: Option<Values>, needed: u32) -> Result<()> {
        let items = old.map_or(&[][..], |old| old.items(self));
        let overflow = self.new_values((needed as usize).max(2 * items.len()).max(3) | 1)?;
        overflow.items_mut(self)[..items.len()].copy_from_slice(items);
        self.store(object.address() + object::OVERFLOW, overflow);
        self.barrier(object.address());
        old.inspect(|&old| abandon(self, old));
        Ok(())
    }

    /// It knows arrays, strings and typed arrays, but ignores an [`crate::Exotic`].
    #[inline(never)]
    pub(crate) fn find_own(self, object: Object, key: Key) -> Result<Option<Found>> {
        self.find_own_inline(object, key)
    }

    /// Copying a result that was returned through memory takes longer than the search.
    #[inline(always)]
    pub(super) fn find_own_inline(self, object: Object, key: Key) -> Result<Option<Found>> {
        let virtual_property = |value, attributes| Found { value, attributes, place: Place::Virtual };
        let shape = object.shape(self);
        match (key.as_index(), shape.class) {
            (Some(index), Class::TypedArray) => {
                let element = TypedArray(object).get(self, index as usize)?;
                return Ok(element.map(|value| virtual_property(value, attribute::PLAIN)));
            }
            (Some(index), class) => {
                if let Some(address) = object.element_address(self, index)
                    && let Some(value) = self.load::<Value>(address).present()
                {
                    return Ok(Some(Found {
                        value,
                        attributes: shape.element_attributes,
                        place: Place::Element(address),
                    }));
                }
                if class == Class::String
                    && let Some(string) = object.field(self, 0).as_string()
                    && let Some(unit) = self.view(string)?.get(index as usize)
                {
                    return Ok(Some(virtual_property(self.code_unit_string(unit)?.into(), attribute::ENUMERABLE)));
                }
            }
            (None, Class::Array) if key == atom::length => {
                let attributes = if shape.has(flag::FIXED_LENGTH) { 0 } else { attribute::WRITABLE };
                return Ok(Some(virtual_property(object.array_length(self).into(), attributes)));
            }
            (None, Class::Function) if [atom::prototype, atom::name, atom::length].contains(&key) => {
                self.materialize(object)?
            }
            _ => {}
        }
        let Some((slot, attributes)) = object.shape_id(self).find(self, key) else { return Ok(None) };
        let mut value: Value = self.load(object.slot_address(self, slot));
        if attributes & attribute::ALIAS != 0 {
            value = self.load::<Value>(value.payload()).present().unwrap_or(Value::UNDEFINED);
        } else if value.is_hole() {
            value = self.original(value.payload())?;
            self.write(object.address(), object.slot_address(self, slot), value);
        }
        Ok(Some(Found { value, attributes, place: Place::Slot(slot) }))
    }

    /// Adds a property that the object lacks, whether or not it is extensible: the quick way to fill a new object.
    /// `attributes` are those of [`attribute`].
    #[inline(always)]
    pub fn add_property(self, object: Object, key: Key, value: Value, attributes: u8) -> Result<()> {
        match key.as_index() {
            Some(index) => self.add_element(object, index, value, attributes),
            None => self.add_named(object, key, value, attributes),
        }
    }

    #[inline(never)]
    fn add_named(self, object: Object, key: Key, value: Value, attributes: u8) -> Result<()> {
        self.materialize(object)?;
        let shape = object.shape_id(self);
        if !shape.data(self).has(flag::DICTIONARY)
            && let Some(child) = self.transition(shape, key, attributes)?
        {
            return self.append_slot(object, child, value);
        }
        self.add_entry(object, key, value, attributes)?;
        self.note_change(object, key, None, attributes);
        Ok(())
    }

    /// Moves an object to a child of its shape.
    #[inline]
    pub(crate) fn append_slot(self, object: Object, child: super::Shape, value: Value) -> Result<()> {
        let count = child.data(self).count;
        self.reserve_slots(object, count)?;
        self.store(object.slot_address(self, count - 1), value);
        object.set_shape(self, child);
        Ok(())
    }

    /// Assigns to a writable data property of an object that is not exotic, if it has one, with a single search.
    pub(crate) fn overwrite(self, object: Object, key: Key, value: Value) -> Result<bool> {
        match self.find_own_inline(object, key)? {
            Some(found) if found.is_writable() && !found.is_accessor() && found.place != Place::Virtual => {
                self.write_found(object, key, &found, value).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Gives a data property that is not virtual another value.
    pub(super) fn write_found(self, object: Object, key: Key, found: &Found, value: Value) -> Result<()> {
        let address = match found.place {
            Place::Slot(slot) => object.slot_address(self, slot),
            Place::Element(address) => address,
            Place::Virtual => return Ok(()),
        };
        if found.attributes & attribute::ALIAS != 0 {
            self.store(self.load::<Value>(address).payload(), value);
        } else {
            self.write(object.address(), address, value);
        }
        if value != found.value {
            self.note_change(object, key, Some(found.attributes), found.attributes);
        }
        if key == atom::prototype && object.is(self, Class::Function) {
            if self.instance_root(object).is_some_and(|root| root.data(self).owner != 0) {
                self.revoke_claims();
            }
            // Later this would change the shape of an object while compiled code assumes that nothing changes.
            self.watch_prototype(value.as_object().into())?;
        }
        Ok(())
    }

    /// Gives a property that is not virtual another value, or pair of accessors, and other attributes.
    pub(super) fn replace(self, object: Object, key: Key, found: &Found, value: Value, attributes: u8) -> Result<()> {
        let kept = found.attributes & (attribute::ALIAS | attribute::ORIGINAL);
        if attributes == found.attributes & !kept {
            return self.write_found(object, key, found, value);
        }
        if let Place::Element(_) = found.place {
            self.make_sparse(object)?;
        }
        let shape = self.own_shape(object, flag::CACHED)?;
        if let Some((slot, _)) = shape.find(self, key) {
            let kept = if attributes & (attribute::ALIAS | attribute::ACCESSOR) != 0 {
                kept & !attribute::ALIAS
            } else {
                kept
            };
            Table::of(shape.data(self)).entries(self)[slot as usize].attributes = attributes | kept;
            self.note_change(object, key, Some(found.attributes), attributes);
            self.write_found(object, key, &Found { attributes: kept, place: Place::Slot(slot), ..*found }, value)?;
        }
        Ok(())
    }

    pub(super) fn remove(self, object: Object, key: Key, found: &Found) -> Result<()> {
        match (found.place, object.shape(self).parent) {
            (Place::Virtual, _) => {}
            (Place::Element(address), _) => self.store(address, Value::HOLE),
            (Place::Slot(slot), Some(parent)) if slot + 1 == object.shape(self).count => {
                self.store(object.slot_address(self, slot), Value::UNDEFINED);
                object.set_shape(self, parent);
            }
            (Place::Slot(slot), _) => {
                self.own_shape(object, flag::CACHED)?;
                self.remove_entry(object, slot);
                self.note_change(object, key, Some(found.attributes), attribute::PLAIN);
                self.shrink_table(object)?;
            }
        }
        Ok(())
    }

    /// The keys of all slots, private names included, in the order in which they were added.
    pub(super) fn slot_keys(self, object: Object, wanted: u8) -> Result<List<Key>> {
        self.materialize(object)?;
        let shape = *object.shape(self);
        let mut keys = List::with_capacity(self, shape.count as usize)?;
        if shape.has(flag::DICTIONARY) {
            for entry in &Table::of(&shape).entries(self)[..shape.count as usize] {
                if let Some(key) = entry.key().filter(|_| entry.attributes & wanted == wanted) {
                    keys.push(self, key)?;
                }
            }
        } else {
            for step in object.shape_id(self).lineage(self).filter(|step| step.attributes & wanted == wanted) {
                keys.push(self, Key::at(self, step.key))?;
            }
            keys.permute().reverse();
        }
        Ok(keys)
    }

    /// Makes `key` a writable, enumerable, non-configurable property whose value lives in a static variable.
    pub fn alias_variable(self, object: Object, key: Key, variable: u32) -> Result<()> {
        let (address, attributes) =
            (Value::int(variable as i32), attribute::WRITABLE | attribute::ENUMERABLE | attribute::ALIAS);
        if let Some(found) = self.find_own(object, key)? {
            self.remove(object, key, &found)?;
        }
        self.add_property(object, key, address, attributes)
    }

    /// The object must not have it yet.
    pub fn add_private(self, object: Object, name: Symbol, value: Value) -> Result<()> {
        self.add_property(object, name.into(), value, attribute::WRITABLE)
    }

    /// The address of the value of a private field, for [`Vm::load`] and [`Vm::write`].
    #[inline]
    pub fn find_private(self, object: Object, name: Symbol) -> Option<u32> {
        self.find_own_slot(object, name.into())
    }
}
