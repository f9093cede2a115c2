//! Property attributes and descriptors.

use crate::{Object, Result, Value, Vm, atom};

/// The bits of a property's attributes.
pub mod attribute {
    pub use porf_abi::builtins::property::{CONFIGURABLE, ENUMERABLE, WRITABLE};

    /// What assignment makes.
    pub const PLAIN: u8 = WRITABLE | ENUMERABLE | CONFIGURABLE;
    /// What methods have.
    pub const HIDDEN: u8 = WRITABLE | CONFIGURABLE;
    /// The slot holds a pair of values: the getter and the setter.
    pub(crate) const ACCESSOR: u8 = 8;
    /// The slot holds the address of the variable that has the value.
    pub(crate) const ALIAS: u8 = 16;
    /// An intrinsic started with the property.
    pub(crate) const ORIGINAL: u8 = 32;
}

/// A Property Descriptor. One that describes an existing property is complete.
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub get: Option<Value>,
    pub set: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: impl Into<Value>, attributes: u8) -> Self {
        Self {
            value: Some(value.into()),
            writable: Some(attributes & attribute::WRITABLE != 0),
            ..Self::generic(attributes)
        }
    }

    /// A half that is `None` is left as it is.
    pub fn accessor(get: Option<Value>, set: Option<Value>, attributes: u8) -> Self {
        Self { get, set, ..Self::generic(attributes) }
    }

    /// Nothing but a value.
    pub fn of_value(value: Value) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    fn generic(attributes: u8) -> Self {
        let has = |bit| Some(attributes & bit != 0);
        Self { enumerable: has(attribute::ENUMERABLE), configurable: has(attribute::CONFIGURABLE), ..Self::default() }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    pub fn is_writable(&self) -> bool {
        self.writable == Some(true)
    }

    pub fn is_enumerable(&self) -> bool {
        self.enumerable == Some(true)
    }

    pub fn is_configurable(&self) -> bool {
        self.configurable == Some(true)
    }

    pub(crate) fn attributes(&self) -> u8 {
        (u8::from(self.is_writable()) * attribute::WRITABLE)
            | (u8::from(self.is_enumerable()) * attribute::ENUMERABLE)
            | (u8::from(self.is_configurable()) * attribute::CONFIGURABLE)
            | (u8::from(self.is_accessor()) * attribute::ACCESSOR)
    }

    /// CompletePropertyDescriptor.
    pub fn complete(&self) -> Self {
        let or_undefined = |value: Option<Value>| value.unwrap_or(Value::UNDEFINED);
        if self.is_accessor() {
            Self::accessor(Some(or_undefined(self.get)), Some(or_undefined(self.set)), self.attributes())
        } else {
            Self::data(or_undefined(self.value), self.attributes())
        }
    }

    /// What a property is once this has been applied to it.
    pub(crate) fn applied_to(&self, current: &Self) -> Self {
        let (data, accessor) = (!self.is_accessor(), !self.is_data());
        let merged = Self {
            value: self.value.or(current.value).filter(|_| data),
            writable: self.writable.or(current.writable).filter(|_| data),
            get: self.get.or(current.get).filter(|_| accessor),
            set: self.set.or(current.set).filter(|_| accessor),
            enumerable: self.enumerable.or(current.enumerable),
            configurable: self.configurable.or(current.configurable),
        };
        merged.complete()
    }

    /// IsCompatiblePropertyDescriptor.
    pub fn is_compatible(&self, vm: Vm, extensible: bool, current: Option<&Self>) -> Result<bool> {
        let Some(current) = current else { return Ok(extensible) };
        if current.is_configurable() {
            return Ok(true);
        }
        if self.is_configurable() || self.enumerable.is_some_and(|wanted| wanted != current.is_enumerable()) {
            return Ok(false);
        }
        if current.is_accessor() {
            let keeps = |wanted: Option<Value>, present| wanted.is_none() || wanted == present;
            return Ok(!self.is_data() && keeps(self.get, current.get) && keeps(self.set, current.set));
        }
        match (self.value, current.value) {
            _ if self.is_accessor() => Ok(false),
            _ if current.is_writable() => Ok(true),
            _ if self.is_writable() => Ok(false),
            (Some(wanted), Some(present)) => vm.same_value(wanted, present),
            _ => Ok(true),
        }
    }

    /// ToPropertyDescriptor.
    pub fn from_value(vm: Vm, value: Value) -> Result<Self> {
        let object = vm.require_object(value, "Property description")?;
        let field = |key| if vm.has_property(object, key)? { vm.get(object, key).map(Some) } else { Ok(None) };
        let flag = |key| Ok(field(key)?.map(|value| vm.to_boolean(value)));
        let function = |key| match field(key)? {
            Some(value) if !value.is_undefined() => vm.require_callable(value).map(|_| Some(value)),
            absent => Ok(absent),
        };
        let descriptor = Self {
            enumerable: flag(atom::enumerable)?,
            configurable: flag(atom::configurable)?,
            value: field(atom::value)?,
            writable: flag(atom::writable)?,
            get: function(atom::get)?,
            set: function(atom::set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(vm.type_error("A property cannot both have accessors and be writable or have a value"));
        }
        Ok(descriptor)
    }

    /// FromPropertyDescriptor.
    pub fn to_object(&self, vm: Vm) -> Result<Object> {
        let object = vm.new_object()?;
        let fields = [
            (atom::value, self.value),
            (atom::writable, self.writable.map(Value::from)),
            (atom::get, self.get),
            (atom::set, self.set),
            (atom::enumerable, self.enumerable.map(Value::from)),
            (atom::configurable, self.configurable.map(Value::from)),
        ];
        for (key, value) in fields {
            if let Some(value) = value {
                vm.add_property(object, key, value, attribute::PLAIN)?;
            }
        }
        Ok(object)
    }
}
