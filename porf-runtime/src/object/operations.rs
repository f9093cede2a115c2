//! The abstract operations on objects that built-ins are written in.

use super::{Class, Descriptor, Prototype, attribute, flag};
use crate::{Intrinsic, Key, List, Object, Result, Throw, Unboxed, Value, Values, Vm, atom, symbol};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Integrity {
    Sealed,
    Frozen,
}

impl Vm {
    /// Get, or GetV of a primitive.
    #[inline]
    pub fn get(self, target: impl Into<Value>, key: Key) -> Result {
        let target = target.into();
        match target.as_object() {
            Some(object) => self.get_with(object, key, target),
            None => self.get_from_primitive(target, key),
        }
    }

    pub(crate) fn get_from_primitive(self, primitive: Value, key: Key) -> Result {
        if let Some(string) = primitive.as_string() {
            match key.as_index() {
                Some(index) if (index as usize) < string.len(self) => {
                    return self.code_unit_string(self.view(string)?.get(index as usize).unwrap_or(0)).map(Value::from);
                }
                _ if key == atom::length => return Ok(string.len(self).into()),
                _ => {}
            }
        }
        match wrapper_of(primitive) {
            Some((_, prototype)) => self.get_with(self.intrinsic(prototype)?, key, primitive),
            None => Err(self.type_error_with("Cannot read properties of {} (reading '{}')", &[primitive, key.into()])),
        }
    }

    /// Get of an integer key up to 2^53.
    #[inline]
    pub fn get_index(self, object: Object, index: u64) -> Result {
        if object.is(self, Class::Array)
            && let Some(address) = u32::try_from(index).ok().and_then(|index| object.element_address(self, index))
            && let Some(value) = self.load::<Value>(address).present()
        {
            return Ok(value);
        }
        self.get(object, self.index_key(index)?)
    }

    /// GetMethod.
    pub fn get_method(self, target: impl Into<Value>, key: Key) -> Result<Option<Object>> {
        let method = self.get(target, key)?;
        if method.is_nullish() { Ok(None) } else { self.require_callable(method).map(Some) }
    }

    /// Set, with a TypeError if it fails.
    #[inline]
    pub fn set(self, object: Object, key: Key, value: impl Into<Value>) -> Result<()> {
        self.put(object.into(), key, value.into(), true)
    }

    /// Set of an integer key up to 2^53, with a TypeError if it fails.
    pub fn set_index(self, object: Object, index: u64, value: Value) -> Result<()> {
        self.set(object, self.index_key(index)?, value)
    }

    /// PutValue on a property of any value.
    pub fn put(self, target: Value, key: Key, value: Value, strict: bool) -> Result<()> {
        let done = match target.as_object() {
            Some(object) if key.as_index().is_none() => self.set_named(object, key, value, 0)?,
            Some(object) => self.set_with(object, key, value, target)?,
            None if target.is_nullish() => {
                return Err(self.type_error_with("Cannot set properties of {} (setting '{}')", &[target, key.into()]));
            }
            None => self.set_with(self.to_object(target)?, key, value, target)?,
        };
        if done || !strict { Ok(()) } else { Err(self.cannot_assign(key)) }
    }

    #[cold]
    pub(crate) fn cannot_assign(self, key: Key) -> Throw {
        self.type_error_with("Cannot assign to property '{}': it is read only, or cannot be added", &[key.into()])
    }

    /// CreateDataPropertyOrThrow.
    #[inline]
    pub fn create_data_property(self, object: Object, key: Key, value: impl Into<Value>) -> Result<()> {
        self.define_data(object, key, value.into(), attribute::PLAIN)
    }

    /// Defines a property like a method: writable and configurable, but not enumerable.
    #[inline]
    pub fn define_hidden(self, object: Object, key: Key, value: impl Into<Value>) -> Result<()> {
        self.define_data(object, key, value.into(), attribute::HIDDEN)
    }

    /// DefinePropertyOrThrow of a data property.
    pub fn define_data(self, object: Object, key: Key, value: Value, attributes: u8) -> Result<()> {
        let shape = object.shape_id(self);
        if key.as_index().is_none()
            && shape.data(self).flags == 0
            && let Some(child) = self.find_transition(shape, key, attributes)
        {
            return self.append_slot(object, child, value);
        }
        let simple = object.exotic(self).is_none() && !object.is(self, Class::TypedArray);
        if simple && self.can_add(object, key) && self.find_own(object, key)?.is_none() {
            return self.add_property(object, key, value, attributes);
        }
        self.define(object, key, &Descriptor::data(value, attributes))
    }

    /// DefinePropertyOrThrow.
    pub fn define(self, object: Object, key: Key, descriptor: &Descriptor) -> Result<()> {
        if self.define_own_property(object, key, descriptor)? {
            return Ok(());
        }
        Err(self
            .type_error_with("Cannot define property '{}': it cannot be added, or cannot be redefined", &[key.into()]))
    }

    /// DeletePropertyOrThrow.
    pub fn delete_or_throw(self, object: Object, key: Key) -> Result<()> {
        if self.delete(object, key)? {
            Ok(())
        } else {
            Err(self.type_error_with("Cannot delete property '{}'", &[key.into()]))
        }
    }

    /// HasOwnProperty.
    pub fn has_own_property(self, object: Object, key: Key) -> Result<bool> {
        match object.exotic(self) {
            Some(_) => Ok(self.get_own_property(object, key)?.is_some()),
            None => Ok(self.find_own(object, key)?.is_some()),
        }
    }

    /// Whether the object has such a property of its own, and it is enumerable.
    pub fn has_enumerable(self, object: Object, key: Key) -> Result<bool> {
        match object.exotic(self) {
            Some(_) => Ok(self.get_own_property(object, key)?.is_some_and(|property| property.is_enumerable())),
            None => Ok(self.find_own(object, key)?.is_some_and(|found| found.attributes & attribute::ENUMERABLE != 0)),
        }
    }

    /// The own enumerable keys that are not symbols.
    pub fn enumerable_keys(self, object: Object) -> Result<List<Key>> {
        if let Some(names) = self.shared_names(object)? {
            return List::from_slice(self, self.slice(names.item_address(0), names.count(self)));
        }
        if object.exotic(self).is_none() {
            return self.list_keys(object, true);
        }
        let mut keys = List::new();
        for &key in self.own_keys(object)?.iter() {
            if key.as_symbol().is_none() && self.has_enumerable(object, key)? {
                keys.push(self, key)?;
            }
        }
        Ok(keys)
    }

    /// The own enumerable names, as strings, if the object's shape alone decides them. They must not be changed, and
    /// stay right while [`Object::shape_token`] is the same.
    pub fn shared_names(self, object: Object) -> Result<Option<Values>> {
        let shape = object.shape_id(self);
        if !object.is(self, Class::Object) || shape.data(self).has(flag::DICTIONARY) || object.elements(self) != 0 {
            return Ok(None);
        }
        if shape.data(self).names.is_none() {
            let keys = self.list_keys(object, true)?;
            let names = self.new_values(keys.len())?;
            names.items_mut(self).iter_mut().zip(keys.iter()).for_each(|(name, key)| *name = key.packed());
            shape.edit(self, |shape| shape.names = Some(names));
        }
        Ok(shape.data(self).names)
    }

    /// LengthOfArrayLike.
    #[inline]
    pub fn length_of(self, object: Object) -> Result<u64> {
        if object.is(self, Class::Array) {
            Ok(object.array_length(self).into())
        } else {
            self.to_length(self.get(object, atom::length)?)
        }
    }

    /// CreateListFromArrayLike.
    pub fn list_from_array_like(self, value: Value) -> Result<List> {
        if let Some(arguments) = self.intact_arguments(value)? {
            return Ok(arguments);
        }
        let object = self.require_object(value, "The list of arguments")?;
        let length = self.length_of(object)?;
        let mut list = List::with_capacity(self, length.try_into().unwrap_or(usize::MAX))?;
        (0..length).try_for_each(|index| list.push(self, self.get_index(object, index)?))?;
        Ok(list)
    }

    /// IsArray.
    pub fn is_array(self, value: Value) -> Result<bool> {
        let Some(mut object) = value.as_object() else { return Ok(false) };
        while object.is_proxy(self) {
            object = object.proxy_parts(self).ok_or_else(|| self.revoked_proxy())?.0;
        }
        Ok(object.is(self, Class::Array))
    }

    pub(crate) fn revoked_proxy(self) -> Throw {
        self.type_error("The proxy has been revoked")
    }

    /// GetPrototypeFromConstructor. If `new_target` is `undefined`, it gives the default.
    pub fn prototype_from(self, new_target: Value, default: Intrinsic) -> Result<Prototype> {
        let Some(mut constructor) = new_target.as_object() else { return Ok(default.into()) };
        if let Some(prototype) = self.get(constructor, atom::prototype)?.as_object() {
            return Ok(prototype.into());
        }
        // GetFunctionRealm can do nothing here but throw.
        while constructor.is_proxy(self) {
            constructor = constructor.proxy_parts(self).ok_or_else(|| self.revoked_proxy())?.0;
        }
        Ok(default.into())
    }

    /// [`Vm::prototype_from`] in a built-in constructor, whose own `prototype` is `default` for good.
    #[inline]
    pub fn prototype_for(self, call: &crate::Call, default: Intrinsic) -> Result<Prototype> {
        if call.new_target == call.callee { Ok(default.into()) } else { self.prototype_from(call.new_target, default) }
    }

    /// SpeciesConstructor.
    pub fn species_constructor(self, object: Object, default: Intrinsic) -> Result<Object> {
        let Some(constructor) = self.get(object, atom::constructor)?.defined() else { return self.intrinsic(default) };
        let species = self.get(self.require_object(constructor, "The constructor property")?, symbol::species)?;
        if species.is_nullish() { self.intrinsic(default) } else { self.require_constructor(species) }
    }

    /// SetIntegrityLevel.
    pub fn set_integrity(self, object: Object, level: Integrity) -> Result<bool> {
        let frozen = level == Integrity::Frozen;
        if object.exotic(self).is_none() && !object.is(self, Class::TypedArray) {
            self.materialize(object)?;
            let removed = attribute::CONFIGURABLE | if frozen { attribute::WRITABLE } else { 0 };
            self.reshape(object, object.prototype(self), removed, |layout| {
                let fixed = layout.class == Class::Array && layout.element_attributes & attribute::WRITABLE == 0;
                layout.flags |= flag::NOT_EXTENSIBLE | if fixed { flag::FIXED_LENGTH } else { 0 };
            })?;
            self.note_sweeping_change(object);
            return Ok(true);
        }
        if !self.prevent_extensions(object)? {
            return Ok(false);
        }
        for &key in self.own_keys(object)?.iter() {
            let mut descriptor = Descriptor { configurable: Some(false), ..Descriptor::default() };
            if frozen {
                let Some(current) = self.get_own_property(object, key)? else { continue };
                descriptor.writable = current.writable.map(|_| false);
            }
            self.define(object, key, &descriptor)?;
        }
        Ok(true)
    }

    /// TestIntegrityLevel.
    pub fn has_integrity(self, object: Object, level: Integrity) -> Result<bool> {
        if self.is_extensible(object)? {
            return Ok(false);
        }
        for &key in self.own_keys(object)?.iter() {
            let is_loose = |property: Descriptor| {
                property.is_configurable() || (level == Integrity::Frozen && property.is_writable())
            };
            if self.get_own_property(object, key)?.is_some_and(is_loose) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// ToObject.
    #[inline]
    pub fn to_object(self, value: Value) -> Result<Object> {
        match value.as_object() {
            Some(object) => Ok(object),
            None => self.new_wrapper(value, None),
        }
    }

    /// A Boolean, Number, String, Symbol or BigInt object, with the usual prototype unless one is given.
    pub fn new_wrapper(self, primitive: Value, prototype: Option<Prototype>) -> Result<Object> {
        let (class, usual) = wrapper_of(primitive)
            .ok_or_else(|| self.type_error_with("Cannot convert {} to an object", &[primitive]))?;
        let wrapper = self.new_instance(class, prototype.unwrap_or(usual.into()), &[primitive])?;
        if let Some(string) = primitive.as_string() {
            self.add_property(wrapper, atom::length, string.len(self).into(), 0)?;
        }
        Ok(wrapper)
    }

    /// ThisNumberValue and its relatives: the primitive that `this` is or wraps, for the class of a wrapper.
    pub fn this_primitive(self, this: Value, class: Class) -> Result {
        match wrapper_of(this) {
            Some((own, _)) if own == class => Ok(this),
            _ => Ok(self.this_of_class(this, class)?.field(self, 0)),
        }
    }
}

impl Object {
    /// A value that differs once the object's named properties or prototype do, if [`Vm::shared_names`] knows it.
    pub fn shape_token(self, vm: Vm) -> Value {
        Values::at(self.shape_id(vm).address()).value()
    }
}

fn wrapper_of(primitive: Value) -> Option<(Class, Intrinsic)> {
    Some(match primitive.unbox() {
        Unboxed::Boolean(_) => (Class::Boolean, Intrinsic::BooleanPrototype),
        Unboxed::Number(_) => (Class::Number, Intrinsic::NumberPrototype),
        Unboxed::String(_) => (Class::String, Intrinsic::StringPrototype),
        Unboxed::Symbol(_) => (Class::Symbol, Intrinsic::SymbolPrototype),
        Unboxed::BigInt(_) => (Class::BigInt, Intrinsic::BigIntPrototype),
        _ => return None,
    })
}
