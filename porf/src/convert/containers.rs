//! The codecs of types that hold others.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use porf_abi::layout::ElementKind;
use porf_runtime::{Intrinsic, Object, Value as Raw};

use super::{Decode, Encode, Source};
use crate::access::Core;
use crate::argument::{Element, link_bigints};
use crate::error::{Error, ErrorKind, Result};

/// `T | undefined`. It reads `null` as `None` too.
impl<C: Decode> Decode for Option<C> {
    type Output = Option<C::Output>;

    #[inline]
    fn decode(source: Source<'_>) -> Result<Self::Output> {
        if source.is_nullish() { Ok(None) } else { C::decode(source).map(Some) }
    }
}

impl<C, T: Encode<C>> Encode<Option<C>> for Option<T> {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        self.as_ref().map_or(Ok(Raw::UNDEFINED), |value| value.encode(core))
    }

    #[inline]
    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

/// `T | null`.
pub struct Nullable<C>(PhantomData<C>);

impl<C: Decode> Decode for Nullable<C> {
    type Output = Option<C::Output>;

    #[inline]
    fn decode(source: Source<'_>) -> Result<Self::Output> {
        Option::<C>::decode(source)
    }
}

impl<C, T: Encode<C>> Encode<Nullable<C>> for Option<T> {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        self.as_ref().map_or(Ok(Raw::NULL), |value| value.encode(core))
    }
}

impl<C: Decode> Decode for Box<C> {
    type Output = Box<C::Output>;

    fn decode(source: Source<'_>) -> Result<Self::Output> {
        let value = C::decode(source)?;
        source.check_allocator(size_of_val(&value)).map(|()| Box::new(value))
    }
}

impl<C, T: Encode<C>> Encode<Box<C>> for Box<T> {
    fn encode(&self, core: &Core) -> Result<Raw> {
        T::encode(self, core)
    }
}

pub(crate) fn with_capacity<T>(core: &Core, length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    core.count_copy(length.saturating_mul(size_of::<T>()))?;
    items.try_reserve_exact(length).map_err(|error| Error::new(ErrorKind::Unavailable, error.to_string()))?;
    Ok(items)
}

#[inline]
fn item<C: Decode>(core: &Core, array: Object, index: usize) -> Result<C::Output> {
    let item = core.catch(core.vm.get_index(array, index as u64))?;
    C::decode(Source::Js(core, item)).map_err(|error| error.at_index(index))
}

/// `T[]`.
impl<C: Decode> Decode for Vec<C> {
    type Output = Vec<C::Output>;

    fn decode(source: Source<'_>) -> Result<Self::Output> {
        let (core, array, length) = source.array("Vec")?;
        let mut items = with_capacity(core, length)?;
        for index in 0..length {
            items.push(item::<C>(core, array, index)?);
        }
        Ok(items)
    }
}

#[inline]
fn new_array(core: &Core, length: usize, item: impl Fn(usize) -> Result<Raw>) -> Result<Raw> {
    let vm = core.vm;
    let array = core.catch(vm.check_stack().and_then(|()| vm.new_array(length)))?;
    core.catch(array.resize(vm, length))?;
    for index in 0..length {
        let item = item(index).map_err(|error| error.at_index(index))?;
        array.items_mut(vm)[index] = item;
    }
    Ok(array.into())
}

impl<C, T: Encode<C>> Encode<Vec<C>> for [T] {
    fn encode(&self, core: &Core) -> Result<Raw> {
        new_array(core, self.len(), |index| self[index].encode(core))
    }
}

impl<C, T: Encode<C>> Encode<Vec<C>> for Vec<T> {
    fn encode(&self, core: &Core) -> Result<Raw> {
        Encode::<Vec<C>>::encode(self.as_slice(), core)
    }
}

macro_rules! tuple {
    ($($codec:ident $index:tt)*) => {
        impl<$($codec: Decode),*> Decode for ($($codec,)*) {
            type Output = ($($codec::Output,)*);

            fn decode(source: Source<'_>) -> Result<Self::Output> {
                let ((core, array, length), expected) = (source.array("tuple")?, [$($index),*].len());
                if length != expected {
                    let message = format!("an array of {length} cannot be converted to a tuple of {expected}");
                    return Err(Error::new(ErrorKind::Conversion, message));
                }
                Ok(($(item::<$codec>(core, array, $index)?,)*))
            }
        }

        impl<$($codec: Decode<Output: Encode<$codec>>),*> Encode<($($codec,)*)> for ($($codec::Output,)*) {
            fn encode(&self, core: &Core) -> Result<Raw> {
                let items = [$(self.$index.encode(core).map_err(|error| error.at_index($index))?),*];
                core.catch(core.vm.array_from(&items)).map(Raw::from)
            }
        }
    };
}

for_each_tuple!(tuple);

/// A typed array, which is copied.
pub struct Typed<T, const IS_CLAMPED: bool = false>(PhantomData<T>);

impl<T: Element, const IS_CLAMPED: bool> Typed<T, IS_CLAMPED> {
    const KIND: ElementKind = if IS_CLAMPED && size_of::<T>() == 1 { ElementKind::Uint8Clamped } else { T::KIND };
}

impl<T: Element, const IS_CLAMPED: bool> Decode for Typed<T, IS_CLAMPED> {
    type Output = Vec<T>;

    fn decode(source: Source<'_>) -> Result<Vec<T>> {
        let (core, object) = source.object("Vec")?;
        let array = object.value().as_typed_array(core.vm).filter(|array| array.kind(core.vm) == Self::KIND);
        let array = array
            .ok_or_else(|| Error::new(ErrorKind::Conversion, format!("the object is not a {:?}Array", Self::KIND)))?;
        if array.is_out_of_bounds(core.vm) {
            return Err(Error::new(ErrorKind::Conversion, "the typed array is detached, or lies outside its buffer"));
        }
        let mut items = with_capacity::<T>(core, array.len(core.vm))?;
        // SAFETY: the array has that many elements of this type, and the vector has room for them.
        unsafe {
            items
                .as_mut_ptr()
                .cast::<u8>()
                .copy_from_nonoverlapping(array.data(core.vm), array.len(core.vm) * size_of::<T>());
            items.set_len(array.len(core.vm));
        }
        Ok(items)
    }
}

/// A copy of `items`, which are of `kind`.
pub(crate) fn typed_array<T: Element>(core: &Core, kind: ElementKind, items: &[T]) -> Result<Raw> {
    link_bigints::<T>(core);
    let prototype = Intrinsic::typed_array_prototype(kind).into();
    let array = core.catch(core.vm.new_typed_array(kind, prototype, items.len() as u64))?;
    // SAFETY: the new array has room for just these.
    unsafe { array.data(core.vm).copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(items)) };
    Ok(array.object().into())
}

impl<T: Element, const IS_CLAMPED: bool> Encode<Typed<T, IS_CLAMPED>> for [T] {
    fn encode(&self, core: &Core) -> Result<Raw> {
        typed_array(core, Typed::<T, IS_CLAMPED>::KIND, self)
    }
}

impl<T: Element, const IS_CLAMPED: bool> Encode<Typed<T, IS_CLAMPED>> for Vec<T> {
    fn encode(&self, core: &Core) -> Result<Raw> {
        Encode::<Typed<T, IS_CLAMPED>>::encode(self.as_slice(), core)
    }
}

/// `Record<string, T>`.
pub struct Record<C>(PhantomData<C>);

impl<C: Decode> Decode for Record<C> {
    type Output = BTreeMap<String, C::Output>;

    fn decode(source: Source<'_>) -> Result<Self::Output> {
        let (core, object) = source.record("BTreeMap")?;
        let keys = core.catch(core.vm.enumerable_keys(object))?;
        let mut entries = BTreeMap::new();
        for &key in keys.iter() {
            let name = String::decode(Source::Js(core, core.catch(core.vm.key_value(key))?))?;
            let value = C::decode(Source::Js(core, core.catch(core.vm.get(object, key))?));
            let value = value.map_err(|error| error.inside(&name))?;
            // The first entry takes a whole node of the tree, and later nodes are half full.
            core.count_copy(if entries.is_empty() { 12 } else { 2 } * size_of::<(String, C::Output)>())?;
            entries.insert(name, value);
        }
        Ok(entries)
    }
}

impl<C, T: Encode<C>> Encode<Record<C>> for BTreeMap<String, T> {
    fn encode(&self, core: &Core) -> Result<Raw> {
        let vm = core.vm;
        let object = core.catch(vm.check_stack().and_then(|()| vm.new_object()))?;
        for (name, value) in self {
            let value = value.encode(core).map_err(|error| error.inside(name))?;
            core.catch(vm.key(name).and_then(|key| vm.create_data_property(object, key, value)))?;
        }
        Ok(object.into())
    }
}

/// An object that is being read as a struct.
pub struct Fields<'a>(&'a Core, Object);

impl<'a> Fields<'a> {
    /// `name` and `size` are the struct's.
    #[inline]
    pub fn new(source: Source<'a>, name: &str, size: usize) -> Result<Self> {
        let (core, object) = source.object(name)?;
        core.count_copy(size).map(|()| Self(core, object))
    }

    /// Reads a field by the codec `C`.
    #[inline]
    pub fn get<C: Decode>(&self, name: &'static str) -> Result<C::Output> {
        C::decode(Source::Js(self.0, self.property(name)?)).map_err(|error| error.inside(name))
    }

    #[inline(never)]
    fn property(&self, name: &'static str) -> Result<Raw> {
        let Self(core, object) = *self;
        core.catch(core.vm.static_key(name).and_then(|key| core.vm.get(object, key)))
    }
}

/// The value of a struct's field, unless that is left out.
#[inline]
pub fn field<C, T: Encode<C>>(core: &Core, name: &str, value: &T) -> Result<Option<Raw>> {
    (!value.is_absent()).then(|| value.encode(core).map_err(|error| error.inside(name))).transpose()
}

/// The object for a struct. `values` gives each field's, or `None` to leave it out.
#[inline]
pub fn new_struct<const N: usize>(
    core: &Core,
    names: &'static [&'static str; N],
    values: impl FnOnce() -> Result<[Option<Raw>; N]>,
) -> Result<Raw> {
    core.catch(core.vm.check_stack())?;
    let (mut members, mut count) = ([[Raw::UNDEFINED; 2]; N], 0);
    for (name, value) in names.iter().zip(values()?) {
        if let Some(value) = value {
            members[count] = [core.catch(core.vm.static_key(name))?.packed(), value];
            count += 1;
        }
    }
    core.catch(core.vm.new_record(&members[..count])).map(Raw::from)
}
