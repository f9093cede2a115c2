//! Objects: their classes, their internal fields, and how they are made.

mod bulk;
mod cache;
mod descriptor;
pub(crate) mod dictionary;
mod elements;
mod exotic;
mod intrinsics;
mod methods;
mod operations;
mod ordinary;
mod properties;
mod shape;
mod static_shapes;

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::{cell, object};

pub(crate) use self::cache::{Caches, GLOBAL_CACHE_SIZE};
pub use self::descriptor::{Descriptor, attribute};
pub(crate) use self::elements::FRONT;
pub use self::exotic::Exotic;
pub(crate) use self::exotic::Exotics;
pub use self::operations::Integrity;
pub(crate) use self::shape::{Layout, Shape, flag};
use crate::{Gc, Object, Payload, Result, Value, Vm};

/// Which internal slots an object has. It is the kind of its cell.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Class {
    Object = cell::KIND_OBJECT,
    Array = cell::KIND_ARRAY,
    /// Everything callable, proxies included.
    Function = cell::KIND_FUNCTION,
    TypedArray = cell::KIND_TYPED_ARRAY,
    /// One that cannot be called.
    Proxy,
    Arguments,
    Namespace,
    Error,
    // Field 0 of a wrapper is its primitive.
    Boolean,
    Number,
    String,
    Symbol,
    BigInt,
    // Field 0 of a buffer is its `Gc<Buffer>`.
    ArrayBuffer,
    SharedArrayBuffer,
    DataView,
    /// See [`crate::NativeIterator`]. Generators are among them.
    Iterator,
    RegExp,
    Date,
    RawJson,
    Map,
    Set,
    WeakMap,
    WeakSet,
    WeakRef,
    FinalizationRegistry,
    WrappedIterator,
    Promise,
    AsyncGenerator,
    AsyncFromSyncIterator,
    DisposableStack,
    AsyncDisposableStack,
    TextEncoder,
    TextDecoder,
    DomException,
    Timer,
}

/// `null`, an object, or an intrinsic that need not exist yet.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Prototype(u32);

impl Prototype {
    pub const NULL: Self = Self(0);

    pub(crate) fn as_intrinsic(self) -> Option<Intrinsic> {
        Intrinsic::ALL.get(self.0.wrapping_sub(1) as usize).copied()
    }

    /// The object, unless it is `null` or an intrinsic.
    #[inline]
    pub(crate) fn ordinary(self) -> Option<Object> {
        (self.0 >= 256).then(|| Object::at(self.0))
    }

    /// The form in which a shape holds it: an intrinsic is always its number.
    pub(crate) fn canonical(self, vm: Vm) -> Self {
        match self.0 {
            ..256 => self,
            address => {
                Some(Object::at(address).shape(vm).intrinsic).filter(|&id| id != 0).map_or(self, |id| Self(id.into()))
            }
        }
    }

    #[inline]
    pub fn object(self, vm: Vm) -> Result<Option<Object>> {
        match self.as_intrinsic() {
            Some(intrinsic) => vm.intrinsic(intrinsic).map(Some),
            None => Ok((self.0 != 0).then(|| Object::at(self.0))),
        }
    }
}

impl From<Intrinsic> for Prototype {
    fn from(intrinsic: Intrinsic) -> Self {
        Self(intrinsic as u32 + 1)
    }
}

impl From<Object> for Prototype {
    fn from(object: Object) -> Self {
        Self(object.address())
    }
}

impl From<Option<Object>> for Prototype {
    fn from(object: Option<Object>) -> Self {
        object.map_or(Self::NULL, Self::from)
    }
}

/// `null` for `None`.
impl From<Option<Object>> for Value {
    fn from(object: Option<Object>) -> Self {
        object.map_or(Self::NULL, Self::from)
    }
}

impl Object {
    #[inline(always)]
    pub fn class(self, vm: Vm) -> Class {
        vm.load(self.address() + cell::KIND)
    }

    #[inline(always)]
    pub fn is(self, vm: Vm, class: Class) -> bool {
        self.class(vm) == class
    }

    /// An internal slot of an object that [`Vm::new_instance`] made.
    #[inline]
    pub fn field(self, vm: Vm, index: u32) -> Value {
        vm.load(self.address() + object::SLOTS + 8 * index)
    }

    #[inline]
    pub fn set_field(self, vm: Vm, index: u32, value: impl Into<Value>) {
        vm.write(self.address(), self.address() + object::SLOTS + 8 * index, value.into());
    }

    /// A field that holds a `Gc<T>`.
    #[inline]
    pub fn payload<T: Payload>(self, vm: Vm, index: u32) -> Gc<T> {
        Gc::from_value(self.field(vm, index))
    }

    /// The prototype of an object that is no proxy.
    #[inline]
    pub fn prototype(self, vm: Vm) -> Prototype {
        self.shape(vm).prototype
    }

    /// Whether it has no named property of its own, and this intrinsic as its prototype: a test for quick paths.
    #[inline]
    pub fn is_bare(self, vm: Vm, prototype: Intrinsic) -> bool {
        let shape = self.shape(vm);
        shape.count == 0 && shape.prototype == prototype.into() && shape.flags == 0
    }
}

impl Value {
    /// The object, if it has this class.
    #[inline]
    pub fn of_class(self, vm: Vm, class: Class) -> Option<Object> {
        self.as_object().filter(|object| object.is(vm, class))
    }
}

impl Vm {
    /// `{}`
    pub fn new_object(self) -> Result<Object> {
        self.new_object_with(Intrinsic::ObjectPrototype, 4)
    }

    /// OrdinaryObjectCreate, with room in the object itself for about this many properties.
    #[inline]
    pub fn new_object_with(self, prototype: impl Into<Prototype>, properties: usize) -> Result<Object> {
        let capacity = properties.clamp(2, object::MAX_CAPACITY as usize).next_multiple_of(2);
        self.create(Layout::new(Class::Object, 0, capacity as u8), prototype.into(), &[])
    }

    /// An object with internal slots, of which there are at most 28. Its class is not one of the first five.
    #[inline]
    pub fn new_instance(self, class: Class, prototype: impl Into<Prototype>, fields: &[Value]) -> Result<Object> {
        self.create(Layout::with_fields(class, fields.len()), prototype.into(), fields)
    }

    #[inline(never)]
    pub(crate) fn create(self, layout: Layout, prototype: Prototype, fields: &[Value]) -> Result<Object> {
        let shape = self.root_shape(layout, prototype)?;
        let object = self.allocate_object(shape, u32::from(layout.slots) + 8 * u32::from(layout.capacity))?;
        self.slice(object.address() + object::SLOTS, fields.len() as u32).copy_from_slice(fields);
        Ok(object)
    }

    #[inline]
    pub(crate) fn allocate_object(self, shape: Shape, size: u32) -> Result<Object> {
        let address = self.allocate_inline(shape.data(self).class as u8, size)?;
        self.store(address + object::SHAPE, shape);
        Ok(Object::at(address))
    }
}
