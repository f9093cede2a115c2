//! The essential internal methods of any object.

use super::properties::{Found, Place};
use super::{Class, Descriptor, attribute, flag};
use crate::{Exotic, Key, List, Object, Result, TypedArray, Value, Vm};

/// Where the search of a prototype chain for a key has ended.
pub(super) enum Search {
    Found(Object, Found),
    Exotic(Object, &'static dyn Exotic),
    /// A typed array lacks the element, which hides the rest of the chain.
    NoElement(Object),
    Absent,
}

impl Vm {
    /// Exotic objects may be chained without end.
    #[inline]
    fn methods_of(self, object: Object) -> Result<Option<&'static dyn Exotic>> {
        object.exotic(self).map(|methods| self.check_stack().map(|()| methods)).transpose()
    }

    /// Runs no JS.
    pub(super) fn search(self, object: Object, key: Key) -> Result<Search> {
        let mut next = Some(object);
        while let Some(holder) = next {
            if let Some(methods) = self.methods_of(holder)? {
                return Ok(Search::Exotic(holder, methods));
            } else if let Some(found) = self.find_own_inline(holder, key)? {
                return Ok(Search::Found(holder, found));
            } else if self.is_typed_array_key(holder, key)? {
                return Ok(Search::NoElement(holder));
            }
            next = holder.prototype(self).object(self)?;
        }
        Ok(Search::Absent)
    }

    /// `[[GetPrototypeOf]]`
    pub fn get_prototype_of(self, object: Object) -> Result<Option<Object>> {
        match self.methods_of(object)? {
            Some(methods) => methods.get_prototype_of(self, object),
            None => object.prototype(self).object(self),
        }
    }

    /// `[[SetPrototypeOf]]`
    pub fn set_prototype_of(self, object: Object, prototype: Option<Object>) -> Result<bool> {
        match self.methods_of(object)? {
            Some(methods) => methods.set_prototype_of(self, object, prototype),
            None => self.ordinary_set_prototype_of(object, prototype),
        }
    }

    /// `[[IsExtensible]]`
    pub fn is_extensible(self, object: Object) -> Result<bool> {
        match self.methods_of(object)? {
            Some(methods) => methods.is_extensible(self, object),
            None => Ok(!object.shape(self).has(flag::NOT_EXTENSIBLE)),
        }
    }

    /// `[[PreventExtensions]]`
    pub fn prevent_extensions(self, object: Object) -> Result<bool> {
        match self.methods_of(object)? {
            Some(methods) => methods.prevent_extensions(self, object),
            None => self.ordinary_prevent_extensions(object),
        }
    }

    /// `[[GetOwnProperty]]`
    pub fn get_own_property(self, object: Object, key: Key) -> Result<Option<Descriptor>> {
        match self.methods_of(object)? {
            Some(methods) => methods.get_own_property(self, object, key),
            None => self.ordinary_get_own_property(object, key),
        }
    }

    /// `[[DefineOwnProperty]]`
    pub fn define_own_property(self, object: Object, key: Key, descriptor: &Descriptor) -> Result<bool> {
        match self.methods_of(object)? {
            Some(methods) => methods.define_own_property(self, object, key, descriptor),
            None => self.ordinary_define_own_property(object, key, descriptor),
        }
    }

    /// `[[Delete]]`
    pub fn delete(self, object: Object, key: Key) -> Result<bool> {
        match self.methods_of(object)? {
            Some(methods) => methods.delete(self, object, key),
            None => self.ordinary_delete(object, key),
        }
    }

    /// `[[OwnPropertyKeys]]`
    pub fn own_keys(self, object: Object) -> Result<List<Key>> {
        match self.methods_of(object)? {
            Some(methods) => methods.own_keys(self, object),
            None => self.ordinary_own_keys(object),
        }
    }

    /// `[[HasProperty]]`
    pub fn has_property(self, object: Object, key: Key) -> Result<bool> {
        match self.search(object, key)? {
            Search::Exotic(holder, methods) => methods.has_property(self, holder, key),
            search => Ok(matches!(search, Search::Found(..))),
        }
    }

    /// `[[Get]]`
    #[inline]
    pub fn get_with(self, object: Object, key: Key, receiver: Value) -> Result {
        if key.as_index().is_some() {
            self.get_indexed(object, key, receiver)
        } else {
            self.get_named(object, key, receiver, 0)
        }
    }

    fn get_indexed(self, object: Object, key: Key, receiver: Value) -> Result {
        self.finish_get(&self.search(object, key)?, key, receiver)
    }

    pub(super) fn finish_get(self, search: &Search, key: Key, receiver: Value) -> Result {
        match *search {
            Search::Found(_, found) if found.is_accessor() => self.call_getter(found.getter(self), receiver),
            Search::Found(_, found) => Ok(found.value),
            Search::Exotic(holder, methods) => methods.get(self, holder, key, receiver),
            Search::NoElement(_) | Search::Absent => Ok(Value::UNDEFINED),
        }
    }

    pub(crate) fn call_getter(self, getter: Value, receiver: Value) -> Result {
        if getter.is_undefined() { Ok(getter) } else { self.call(getter, receiver, &[]) }
    }

    pub(super) fn call_setter(self, setter: Value, receiver: Value, value: Value) -> Result<bool> {
        if setter.is_undefined() { Ok(false) } else { self.call(setter, receiver, &[value]).map(|_| true) }
    }

    /// `[[Set]]`
    pub fn set_with(self, object: Object, key: Key, value: Value, receiver: Value) -> Result<bool> {
        self.finish_set(&self.search(object, key)?, object, key, value, receiver)
    }

    pub(super) fn finish_set(
        self,
        search: &Search,
        object: Object,
        key: Key,
        value: Value,
        receiver: Value,
    ) -> Result<bool> {
        match *search {
            Search::Exotic(holder, methods) => methods.set(self, holder, key, value, receiver),
            Search::NoElement(holder) if receiver == holder.value() => TypedArray(holder).set(self, usize::MAX, value),
            Search::NoElement(_) => Ok(true),
            Search::Found(_, found) if found.is_accessor() => self.call_setter(found.setter(self), receiver, value),
            Search::Found(_, found) if !found.is_writable() => Ok(false),
            Search::Found(holder, found) if receiver == holder.value() => self.set_found(holder, key, &found, value),
            _ if receiver != object.value() => self.set_on_receiver(receiver, key, value),
            _ if self.can_add(object, key) => self.add_property(object, key, value, attribute::PLAIN).map(|()| true),
            _ => Ok(false),
        }
    }

    /// Assigns to a writable data property.
    fn set_found(self, object: Object, key: Key, found: &Found, value: Value) -> Result<bool> {
        if found.place != Place::Virtual {
            self.write_found(object, key, found, value).map(|()| true)
        } else if object.is(self, Class::TypedArray) {
            TypedArray(object).set(self, key.address() as usize, value)
        } else {
            let length = self.array_length_from(value)?;
            if object.shape(self).has(flag::FIXED_LENGTH) {
                Ok(length == object.array_length(self))
            } else {
                self.resize_array(object, length)
            }
        }
    }

    /// The end of OrdinarySet, once a writable data property or none has been found.
    pub(super) fn set_on_receiver(self, receiver: Value, key: Key, value: Value) -> Result<bool> {
        let Some(receiver) = receiver.as_object() else { return Ok(false) };
        match self.get_own_property(receiver, key)? {
            Some(existing) if !existing.is_writable() => Ok(false),
            Some(_) => self.define_own_property(receiver, key, &Descriptor::of_value(value)),
            None => self.define_own_property(receiver, key, &Descriptor::data(value, attribute::PLAIN)),
        }
    }
}
