//! The properties that built-in objects start with: one table for each family.
//!
//! The runtime's build script packs the tables, and [`crate::reach`] picks from them what a program must link.

pub mod array;
pub mod binary;
pub mod collections;
pub mod date;
mod fundamental;
mod host;
mod iterator;
mod json;
mod numbers;
mod promise;
pub mod property;
mod regexp;
mod string;
pub mod typed_array;

use alloc::string::String;
use alloc::vec::Vec;

use self::property::{Kind, Property, Table};
use crate::intrinsics::Intrinsic;

const TABLES: &[Table] = &[
    fundamental::TABLE,
    array::TABLE,
    typed_array::TABLE,
    typed_array::KINDS,
    binary::TABLE,
    string::TABLE,
    regexp::TABLE,
    numbers::TABLE,
    json::TABLE,
    date::TABLE,
    collections::TABLE,
    iterator::TABLE,
    promise::TABLE,
    host::TABLE,
];

/// A Rust function that implements one or more built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Native {
    pub id: u16,
    /// Its path below `porf_runtime::builtins`.
    pub path: &'static str,
}

impl Native {
    /// Its C symbol under the runtime's `c-exports` feature.
    pub fn symbol(&self) -> String {
        ["porf_native_", &self.path.replace("::", "__")].concat()
    }
}

/// All natives, in the order of both their ids and their paths.
pub fn natives() -> Vec<Native> {
    let properties = TABLES.iter().copied().flatten().flat_map(|(_, properties)| *properties);
    let mut paths: Vec<_> = properties.filter_map(Property::path).collect();
    paths.sort_unstable();
    paths.dedup();
    (0..).zip(paths).map(|(id, path)| Native { id, path }).collect()
}

/// A property, and the table that lists it.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub property: Property,
    pub table: Table,
}

/// Everything that each intrinsic has, indexed by its discriminant: first its constructor, if it is one, then what the
/// tables leave unsaid, then what they list.
pub fn properties() -> Vec<Vec<Listed>> {
    let mut all = alloc::vec![Vec::new(); Intrinsic::ALL.len()];
    for &table in TABLES {
        for (owner, properties) in table {
            all[*owner as usize].extend(properties.iter().map(|&property| Listed { property, table }));
        }
    }
    let is_constructor = |listed: &Listed| matches!(listed.property.kind, Kind::Constructor(_));
    for &intrinsic in Intrinsic::ALL {
        all[intrinsic as usize].sort_by_key(|listed| !is_constructor(listed));
        if let Some(name) = intrinsic.global_name() {
            imply(&mut all[Intrinsic::Global as usize], 0, property::object(name, intrinsic));
        }
        let Some(constructor) = all[intrinsic as usize].first().copied().filter(is_constructor) else { continue };
        let Property { name, length, .. } = constructor.property;
        let own = &mut all[intrinsic as usize];
        imply(own, 1, property::number("length", length.into()).attributes(property::CONFIGURABLE));
        imply(own, 2, property::text("name", name).attributes(property::CONFIGURABLE));
        if let Some(prototype) = intrinsic.prototype_property() {
            imply(own, 3, property::object("prototype", prototype).attributes(0));
            imply(&mut all[prototype as usize], 0, property::object("constructor", intrinsic));
        }
    }
    all
}

fn imply(list: &mut Vec<Listed>, position: usize, property: Property) {
    if !list.iter().any(|listed| listed.property.name == property.name) {
        list.insert(position, Listed { property, table: &[] });
    }
}

impl Intrinsic {
    /// The `prototype` of a constructor.
    pub const fn prototype_property(self) -> Option<Self> {
        let index = self as usize;
        let paired = (index % 2 == 1 && index < Self::Proxy as usize)
            || matches!(self, Self::TypedArray | Self::GeneratorFunction | Self::AsyncFunction)
            || matches!(self, Self::AsyncGeneratorFunction);
        if paired { Some(Self::ALL[index + 1]) } else { None }
    }

    /// The `[[Prototype]]` that it starts with.
    pub const fn parent(self) -> Option<Self> {
        use Intrinsic::*;
        let constructor = self.prototype_property().is_some();
        Some(match self {
            ObjectPrototype => return None,
            _ if self.is_between(EvalError, SuppressedErrorPrototype) && constructor => Error,
            _ if self.is_between(EvalError, SuppressedErrorPrototype) => ErrorPrototype,
            _ if self.is_between(Uint8ClampedArray, Float16ArrayPrototype) && constructor => TypedArray,
            _ if self.is_between(Uint8ClampedArray, Float16ArrayPrototype) => TypedArrayPrototype,
            _ if self.is_between(ArrayIteratorPrototype, WrapForValidIteratorPrototype) => IteratorPrototype,
            DomExceptionPrototype => ErrorPrototype,
            GeneratorFunction | AsyncFunction | AsyncGeneratorFunction => Function,
            GeneratorFunctionPrototype | AsyncFunctionPrototype | AsyncGeneratorFunctionPrototype => FunctionPrototype,
            GeneratorPrototype => IteratorPrototype,
            AsyncGeneratorPrototype | AsyncFromSyncIteratorPrototype => AsyncIteratorPrototype,
            Proxy => FunctionPrototype,
            _ if constructor => FunctionPrototype,
            _ => ObjectPrototype,
        })
    }

    pub(crate) const fn is_between(self, first: Self, last: Self) -> bool {
        first as u8 <= self as u8 && self as u8 <= last as u8
    }
}
