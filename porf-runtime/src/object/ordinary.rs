//! The ordinary internal methods that concern one object, with those of arrays, string wrappers and typed arrays.

use super::properties::{Found, Place};
use super::{Class, Descriptor, Prototype, attribute, flag};
use crate::{Intrinsic, Key, List, Object, Result, TypedArray, Value, Vm, atom};

impl Vm {
    pub fn ordinary_set_prototype_of(self, object: Object, prototype: Option<Object>) -> Result<bool> {
        let (shape, wanted) = (*object.shape(self), Prototype::from(prototype).canonical(self));
        let id = Prototype(shape.intrinsic.into()).as_intrinsic();
        if wanted == shape.prototype || shape.has(flag::NOT_EXTENSIBLE) || id == Some(Intrinsic::ObjectPrototype) {
            return Ok(wanted == shape.prototype);
        }
        // Only what is already a prototype can be further up the chain.
        let mut next = prototype.filter(|&prototype| prototype == object || shape.has(flag::WATCHED));
        while let Some(ancestor) = next {
            if ancestor == object {
                return Ok(false);
            }
            next = ancestor.prototype(self).object(self)?;
        }
        self.reshape(object, wanted, 0, |_| {})?;
        self.note_indexed_property(object);
        self.note_sweeping_change(object);
        Ok(true)
    }

    pub fn ordinary_prevent_extensions(self, object: Object) -> Result<bool> {
        if object.is(self, Class::TypedArray) && !TypedArray(object).is_fixed_length(self) {
            return Ok(false);
        }
        self.materialize(object)?;
        self.reshape(object, object.prototype(self), 0, |layout| layout.flags |= flag::NOT_EXTENSIBLE)?;
        Ok(true)
    }

    pub fn ordinary_get_own_property(self, object: Object, key: Key) -> Result<Option<Descriptor>> {
        Ok(self.find_own(object, key)?.map(|found| found.descriptor(self)))
    }

    /// Whether the object may gain a property with this key.
    pub(super) fn can_add(self, object: Object, key: Key) -> bool {
        let shape = object.shape(self);
        let too_long = || key.as_index().is_some_and(|index| index >= object.array_length(self));
        !(shape.has(flag::NOT_EXTENSIBLE) || (shape.has(flag::FIXED_LENGTH) && too_long()))
    }

    pub fn ordinary_define_own_property(self, object: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        if key == atom::length && object.is(self, Class::Array) {
            return self.define_array_length(object, descriptor);
        }
        if self.is_typed_array_key(object, key)? {
            return self.define_typed_element(TypedArray(object), key, descriptor);
        }
        let found = self.find_own(object, key)?;
        let current = found.map(|found| found.descriptor(self));
        if !descriptor.is_compatible(self, self.can_add(object, key), current.as_ref())? {
            return Ok(false);
        }
        let result = descriptor.applied_to(&current.unwrap_or_default());
        let value = match result.get.zip(result.set) {
            Some((getter, setter)) => self.values_from(&[getter, setter])?.into(),
            None => result.value.unwrap_or(Value::UNDEFINED),
        };
        match found {
            Some(Found { place: Place::Virtual, .. }) => {}
            Some(found) => self.replace(object, key, &found, value, result.attributes())?,
            None => self.add_property(object, key, value, result.attributes())?,
        }
        Ok(true)
    }

    /// The checks that ArraySetLength makes on a value.
    pub(super) fn array_length_from(self, value: Value) -> Result<u32> {
        let length = self.to_uint32(value)?;
        if f64::from(length) == self.to_number(value)? {
            Ok(length)
        } else {
            Err(self.range_error("Invalid array length"))
        }
    }

    /// ArraySetLength.
    fn define_array_length(self, array: Object, descriptor: &Descriptor) -> Result<bool> {
        let length = descriptor.value.map(|value| self.array_length_from(value)).transpose()?;
        let current = self.ordinary_get_own_property(array, atom::length)?;
        if !(Descriptor { value: length.map(Value::from), ..*descriptor }).is_compatible(
            self,
            false,
            current.as_ref(),
        )? {
            return Ok(false);
        }
        let resized = length.map_or(Ok(true), |length| self.resize_array(array, length))?;
        if descriptor.writable == Some(false) {
            self.reshape(array, array.prototype(self), 0, |layout| layout.flags |= flag::FIXED_LENGTH)?;
            self.note_sweeping_change(array);
        }
        Ok(resized)
    }

    /// Whether the object is a typed array and the key is a canonical number, valid as an index or not.
    #[inline]
    pub(super) fn is_typed_array_key(self, object: Object, key: Key) -> Result<bool> {
        if !object.is(self, Class::TypedArray) {
            return Ok(false);
        }
        key.as_name().map_or(Ok(key.as_index().is_some()), |name| self.is_canonical_number(name))
    }

    fn define_typed_element(self, array: TypedArray, key: Key, descriptor: &Descriptor) -> Result<bool> {
        let Some(index) = key.as_index().filter(|&index| (index as usize) < array.len(self)) else { return Ok(false) };
        if descriptor.is_accessor()
            || [descriptor.writable, descriptor.enumerable, descriptor.configurable].contains(&Some(false))
        {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(true), |value| array.set(self, index as usize, value))
    }

    pub fn ordinary_delete(self, object: Object, key: Key) -> Result<bool> {
        match self.find_own(object, key)? {
            Some(found) if found.attributes & attribute::CONFIGURABLE == 0 || found.place == Place::Virtual => {
                Ok(false)
            }
            Some(found) => self.remove(object, key, &found).map(|()| true),
            None => Ok(true),
        }
    }

    pub fn ordinary_own_keys(self, object: Object) -> Result<List<Key>> {
        self.list_keys(object, false)
    }

    /// All own keys in their proper order, or only the enumerable ones that are not symbols.
    pub(super) fn list_keys(self, object: Object, enumerable: bool) -> Result<List<Key>> {
        let slots = self.slot_keys(object, if enumerable { attribute::ENUMERABLE } else { 0 })?;
        let virtual_count = match object.class(self) {
            Class::TypedArray => TypedArray(object).len(self),
            Class::String => object.field(self, 0).as_string().map_or(0, |string| string.len(self)),
            _ => 0,
        };
        let dense = &*object.dense_elements(self);
        let mut keys = List::<Key>::with_capacity(self, virtual_count + slots.len())?;
        let present = (0..).zip(dense).filter(|(_, value)| !value.is_hole()).map(|(index, _)| index);
        (0..virtual_count as u32).chain(present).try_for_each(|index| keys.push(self, Key::index(index)))?;
        if object.shape(self).has(flag::SPARSE) {
            slots.iter().filter(|key| key.as_index().is_some()).try_for_each(|&key| keys.push(self, key))?;
            crate::list::small_sort(keys.permute(), |key| key.as_index());
        }
        if object.is(self, Class::Array) && !enumerable {
            keys.push(self, atom::length)?;
        }
        slots.iter().filter(|key| key.as_name().is_some()).try_for_each(|&key| keys.push(self, key))?;
        let is_symbol = |key: &&Key| !enumerable && key.as_symbol().is_some_and(|symbol| !symbol.is_private(self));
        slots.iter().filter(is_symbol).try_for_each(|&key| keys.push(self, key))?;
        Ok(keys)
    }
}
