//! From serde to JS.
//!
//! A `Serialize` may move its serializer anywhere, where the collector would not see it. So all values wait in one
//! list, and a serializer only points at that.

use porf_abi::layout::ElementKind;
use porf_runtime::{List, Value as Raw};
use serde::ser::{self, Error as _, Serialize};

use crate::access::Core;
use crate::argument::Pass;
use crate::convert::{Source, new_big_integer, typed_array};
use crate::error::{Error, Result};

pub fn write(core: &Core, value: &impl Serialize) -> Result<Raw> {
    // That is enough for a struct of seven fields.
    Writer { core, pending: core.catch(List::with_capacity(core.vm, 14))? }.one(value)
}

struct Writer<'a> {
    core: &'a Core,
    /// The items, or keys and values, of the arrays and objects that are open.
    pending: List,
}

impl<'a> Writer<'a> {
    /// Adds just one value to those that are pending, and gives it.
    #[inline]
    fn one(&mut self, value: &(impl Serialize + ?Sized)) -> Result<Raw> {
        let before = self.pending.len();
        value.serialize(&mut *self)?;
        match self.pending.get(before..) {
            Some(&[value]) => Ok(value),
            _ => Err(Error::custom("a `Serialize` implementation has not written one value")),
        }
    }

    #[inline]
    fn push(&mut self, value: Raw) -> Result<()> {
        self.core.catch(self.pending.push(self.core.vm, value))
    }

    #[inline]
    fn push_key(&mut self, name: &'static str) -> Result<()> {
        self.push(self.core.catch(self.core.vm.static_key(name))?.packed())
    }

    /// `variant` is that of the enum which holds what is opened.
    fn open<'w>(&'w mut self, variant: Option<&'static str>) -> Result<Open<'w, 'a>> {
        self.core.catch(self.core.vm.check_stack())?;
        Ok(Open { start: self.pending.len(), writer: self, variant, key: None })
    }
}

pub struct Open<'w, 'a> {
    writer: &'w mut Writer<'a>,
    start: usize,
    variant: Option<&'static str>,
    /// Where a map's key lies that awaits its value.
    key: Option<usize>,
}

impl Open<'_, '_> {
    /// Writes a value, and leaves nothing behind if that fails.
    #[inline]
    fn one(&mut self, value: &(impl Serialize + ?Sized), length: usize) -> Result<Raw> {
        self.writer.one(value).inspect_err(|_| self.writer.pending.truncate(length))
    }

    fn locate(&self, error: Error) -> Error {
        self.variant.into_iter().fold(error, Error::inside)
    }

    #[inline]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let length = self.writer.pending.len();
        self.one(value, length).map(drop).map_err(|error| self.locate(error.at_index(length - self.start)))
    }

    #[inline]
    fn field(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let length = self.writer.pending.len();
        self.writer.push_key(name)?;
        if self.one(value, length).map_err(|error| self.locate(error.inside(name)))?.is_undefined() {
            self.writer.pending.truncate(length);
        }
        Ok(())
    }

    fn close(self, is_array: bool) -> Result<()> {
        let (core, pending) = (self.writer.core, &self.writer.pending[self.start..]);
        let made = if is_array { core.vm.array_from(pending) } else { core.vm.new_record(pending.as_chunks().0) };
        let mut made = core.catch(made)?;
        if let Some(variant) = self.variant {
            let key = core.catch(core.vm.static_key(variant))?;
            made = core.catch(core.vm.new_record(&[[key.packed(), made.into()]]))?;
        }
        self.writer.pending.truncate(self.start);
        self.writer.push(made.into())
    }
}

macro_rules! passed {
    ($($method:ident $type:ty,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<()> {
            self.push(value.keep(self.core)?)
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'w, 'a>;
    type SerializeTuple = Open<'w, 'a>;
    type SerializeTupleStruct = Open<'w, 'a>;
    type SerializeTupleVariant = Open<'w, 'a>;
    type SerializeMap = Open<'w, 'a>;
    type SerializeStruct = Open<'w, 'a>;
    type SerializeStructVariant = Open<'w, 'a>;

    passed! {
        serialize_bool bool, serialize_f32 f32, serialize_f64 f64, serialize_str &str, serialize_i128 i128,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
    }

    fn serialize_u128(self, value: u128) -> Result<()> {
        self.push(new_big_integer(self.core, false, value)?)
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<()> {
        self.push(typed_array(self.core, ElementKind::Uint8, bytes)?)
    }

    fn serialize_none(self) -> Result<()> {
        self.push(Raw::UNDEFINED)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<()> {
        self.push(Raw::NULL)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<()> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, _: u32, variant: &'static str, value: &T) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        let mut open = self.open(None)?;
        open.writer.push_key(variant)?;
        open.one(value, open.start).map_err(|error| error.inside(variant))?;
        open.close(false)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, variant: &'static str, _: usize) -> Result<Open<'w, 'a>> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'w, 'a>> {
        self.open(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Open<'w, 'a>> {
        self.open(None)
    }

    fn serialize_struct_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Open<'w, 'a>> {
        self.open(Some(name))
    }
}

macro_rules! compounds {
    ($($trait:ident: $method:ident($($name:ident)?) => $add:ident, $is_array:literal;)*) => {$(
        impl ser::$trait for Open<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.$add($($name,)? value)
            }

            fn end(self) -> Result<()> {
                self.close($is_array)
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element() => item, true;
    SerializeTuple: serialize_element() => item, true;
    SerializeTupleStruct: serialize_field() => item, true;
    SerializeTupleVariant: serialize_field() => item, true;
    SerializeStruct: serialize_field(name) => field, false;
    SerializeStructVariant: serialize_field(name) => field, false;
}

impl ser::SerializeMap for Open<'_, '_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key.take().inspect(|&unpaired| self.writer.pending.truncate(unpaired));
        let (core, place) = (self.writer.core, self.writer.pending.len());
        let key = self.one(key, place)?;
        self.writer.pending.truncate(place);
        if !key.is_string() && !key.is_number() {
            return Err(Error::custom("the key of a map must be a string or a number"));
        }
        self.writer.push(core.catch(core.vm.to_key(key))?.packed()).map(|()| self.key = Some(place))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let place = self.key.take().ok_or_else(|| Error::custom("a map's value has no key"))?;
        let key = Source::Js(self.writer.core, porf_runtime::Key::unpack(self.writer.pending[place]).into());
        self.one(value, place).map(drop).map_err(|error| error.inside(&key.display().unwrap_or_default()))
    }

    fn end(self) -> Result<()> {
        self.close(false)
    }
}
