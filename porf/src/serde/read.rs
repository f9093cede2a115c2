//! From JS to serde.
//!
//! A `Deserialize` may move its deserializer anywhere, where the collector would not see it. So whoever makes a
//! [`Reader`] keeps its value alive.

use std::borrow::Cow;
use std::hint::black_box;
use std::marker::PhantomData;

use porf_runtime::builtins::collections::Table;
use porf_runtime::{Class, Key, List, Object, Value as Raw};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};

use crate::Kind;
use crate::access::Core;
use crate::convert::{Decode, Source, Typed, big_integer};
use crate::error::{Error, Result};

pub fn read<T: DeserializeOwned>(source: Source<'_>) -> Result<T> {
    Reader::run(PhantomData, source, false)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: Source<'a>,
    /// The name of a property may stand for a number.
    is_name: bool,
}

impl<'a> Reader<'a> {
    #[inline]
    fn run<'de, S: DeserializeSeed<'de>>(seed: S, source: Source<'a>, is_name: bool) -> Result<S::Value> {
        let result = seed.deserialize(Self { source, is_name });
        black_box(&source);
        result
    }

    /// Itself, or the number that a name is the text of.
    #[inline]
    fn numeric(self) -> Result<Source<'a>> {
        let (Source::Js(core, name), true) = (self.source, self.is_name) else { return Ok(self.source) };
        let number = Source::Js(core, core.catch(core.vm.to_number(name))?.into());
        Ok(if number.display()? == self.source.text()? { number } else { self.source })
    }

    fn sequence<'de, V: Visitor<'de>>(core: &Core, array: Object, length: usize, visitor: V) -> Result<V::Value> {
        let mut items = Items { core, array, length, next: 0 };
        let value = visitor.visit_seq(&mut items)?;
        if items.next < length { Err(Error::invalid_length(length, &"fewer items")) } else { Ok(value) }
    }

    fn object<'de, V: Visitor<'de>>(self, is_struct: bool, visitor: V) -> Result<V::Value> {
        let (core, object) = self.source.object("map")?;
        let (vm, mut listed) = (core.vm, List::new());
        match object.class(vm) {
            class @ (Class::Map | Class::Set) => {
                let count = if class == Class::Map { 2 } else { 1 };
                core.catch(Table(object).for_each(vm, &mut |key, value| listed.extend(vm, &[key, value][..count])))?;
                if class == Class::Set {
                    return Self::sequence(core, core.catch(vm.array_from(&listed))?, listed.len(), visitor);
                }
                visitor.visit_map(&mut Entries { core, pairs: &listed, next: 0, has_names: false })
            }
            _ => {
                self.source.record("map")?;
                let keys = match core.catch(vm.shared_names(object))? {
                    Some(names) => names.items(vm),
                    None => {
                        let keys = core.catch(vm.enumerable_keys(object))?;
                        core.catch(keys.iter().try_for_each(|key| listed.push(vm, key.packed())))?;
                        &listed
                    }
                };
                visitor.visit_map(&mut Properties { core, object, keys, is_struct, next: None })
            }
        }
    }
}

macro_rules! numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.numeric()?.shallow() {
                number if number.r#type == crate::tags::NUMBER => visitor.$visit(<$type>::try_from(number)?),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let shallow = self.source.shallow();
        match (shallow.kind(), self.source) {
            (Kind::Undefined | Kind::Null, _) => visitor.visit_unit(),
            (Kind::Boolean, _) => visitor.visit_bool(shallow.value != 0.0),
            (Kind::Number, _) => match (shallow.value as i64, shallow.value) {
                (integer, number) if (integer as f64).to_bits() != number.to_bits() => visitor.visit_f64(number),
                (integer, number) if integer.unsigned_abs() >> 53 != 0 => visitor.visit_f64(number),
                (integer @ 0.., _) => visitor.visit_u64(integer as u64),
                (integer, _) => visitor.visit_i64(integer),
            },
            (Kind::String, _) => match self.source.text()? {
                Cow::Borrowed(text) => visitor.visit_str(text),
                Cow::Owned(text) => visitor.visit_string(text),
            },
            (Kind::BigInt, Source::Js(core, raw)) => {
                match big_integer(core, porf_runtime::BigInt::at(raw.payload()))? {
                    (false, large) if large > u64::MAX.into() => visitor.visit_u128(large),
                    (false, small) => visitor.visit_u64(small as u64),
                    (true, _) => match i128::decode(self.source)? {
                        large if large < i64::MIN.into() => visitor.visit_i128(large),
                        small => visitor.visit_i64(small as i64),
                    },
                }
            }
            (Kind::Array | Kind::TypedArray, _) => self.deserialize_seq(visitor),
            (Kind::Object, Source::Js(core, raw)) if core.catch(core.vm.is_array(raw))? => {
                self.deserialize_seq(visitor)
            }
            (Kind::Object, _) => self.object(false, visitor),
            (kind, _) => Err(Error::invalid_type(de::Unexpected::Other(&format!("{kind:?}")), &visitor)),
        }
    }

    numbers! {
        deserialize_f32 visit_f32 f32, deserialize_f64 visit_f64 f64,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_i64 visit_i64 i64, deserialize_u64 visit_u64 u64,
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.source.short_ascii() {
            Some(text) => visitor.visit_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.source {
            Source::Js(core, raw) if raw.as_typed_array(core.vm).is_some() || core.catch(core.vm.is_array(raw))? => {
                let (core, array, length) = self.source.array("sequence")?;
                Self::sequence(core, array, length, visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_byte_buf(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match Typed::<u8>::decode(self.source) {
            Ok(bytes) => visitor.visit_byte_buf(bytes),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.source.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.source.kind() == Kind::Object { self.object(true, visitor) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.source.kind() == Kind::String {
            return visitor.visit_enum(de::value::CowStrDeserializer::new(self.source.text()?));
        }
        let (core, object) = self.source.record(name)?;
        let [key] = core.catch(core.vm.enumerable_keys(object))?[..] else {
            return Err(Error::custom(format!("an object needs just one property to be a `{name}`")));
        };
        let pairs = [core.catch(core.vm.key_value(key))?, core.catch(core.vm.get(object, key))?];
        let entries = Entries { core, pairs: &pairs, next: 0, has_names: true };
        visitor.visit_enum(de::value::MapAccessDeserializer::new(entries))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i128 u128 char unit unit_struct tuple tuple_struct map
    }
}

struct Items<'a> {
    core: &'a Core,
    array: Object,
    length: usize,
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Self { core, array, length, next: index } = *self;
        if index == length {
            return Ok(None);
        }
        self.next += 1;
        core.count_copy(size_of::<S::Value>())?;
        let item = Source::Js(core, core.catch(core.vm.get_index(array, index as u64))?);
        Reader::run(seed, item, false).map(Some).map_err(|error| error.at_index(index))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.length - self.next)
    }
}

struct Entries<'a> {
    core: &'a Core,
    /// Keys and values in turn.
    pairs: &'a [Raw],
    next: usize,
    has_names: bool,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(&key) = self.pairs.get(self.next) else { return Ok(None) };
        self.next += 2;
        Reader::run(seed, Source::Js(self.core, key), self.has_names).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        entry_value(self.core, self.pairs[..self.next].last_chunk().copied(), seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some((self.pairs.len() - self.next) / 2)
    }
}

struct Properties<'a> {
    core: &'a Core,
    object: Object,
    /// Packed.
    keys: &'a [Raw],
    /// In a struct, `undefined` counts as no property.
    is_struct: bool,
    /// The name that has just been given, and its value.
    next: Option<[Raw; 2]>,
}

impl Properties<'_> {
    fn advance(&mut self) -> Result<Option<Raw>> {
        let Self { core, object, .. } = *self;
        while let Some(&key) = self.keys.split_off_first() {
            let value = core.catch(core.vm.get(object, Key::unpack(key)))?;
            if !self.is_struct || !value.is_undefined() {
                let name = if key.is_string() { key } else { core.catch(core.vm.key_value(Key::unpack(key)))? };
                return Ok(Some(self.next.insert([name, value])[0]));
            }
        }
        Ok(None)
    }
}

impl<'de> de::MapAccess<'de> for Properties<'_> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.map(|name| Reader::run(seed, Source::Js(self.core, name), true)).transpose()
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        entry_value(self.core, self.next, seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.keys.len())
    }
}

#[inline]
fn entry_value<'de, S: DeserializeSeed<'de>>(core: &Core, entry: Option<[Raw; 2]>, seed: S) -> Result<S::Value> {
    let [key, value] = entry.ok_or_else(|| Error::custom("a value has no key"))?;
    core.count_copy(size_of::<S::Value>())?;
    let name = || Source::Js(core, key).display().unwrap_or_default();
    Reader::run(seed, Source::Js(core, value), false).map_err(|error| error.inside(&name()))
}
