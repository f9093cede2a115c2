//! `Array`, and the variants of the natives that it shares with typed arrays and collections.

use super::property::*;
use crate::intrinsics::Intrinsic::*;

/// It is called as a method of typed arrays.
pub const TYPED: u8 = 128;
/// It starts from the last element.
pub const BACKWARDS: u8 = 1;
/// It gives the index of what it finds.
pub const INDEX: u8 = 2;

// In place of those two: when a visit of each element stops.
pub const EVERY: u8 = 1;
pub const SOME: u8 = 2;

// What an iterator gives.
pub const KEYS: u8 = 0;
pub const VALUES: u8 = 1;
pub const ENTRIES: u8 = 2;

/// A method that makes its result with the receiver's species.
pub(super) const fn derives(name: &'static str, length: u8, path: &'static str) -> Property {
    leaf(name, length, path).looks_up(&["@@species"])
}

/// A function that consumes an iterable.
pub(super) const fn iterates(function: Property) -> Property {
    function.leaf().looks_up(&["@@iterator", "next", "return"]).makes(&[ArrayIteratorPrototype])
}

/// The methods whose natives serve arrays and typed arrays alike.
pub(super) const fn shared(flag: u8) -> [Property; 22] {
    const fn iterator(name: &'static str) -> Property {
        leaf(name, 0, "array::iterate").makes(&[ArrayIteratorPrototype])
    }
    [
        leaf("at", 1, "array::search::at").variant(flag),
        leaf("copyWithin", 2, "array::edit::copy_within").variant(flag),
        iterator("entries").variant(flag | ENTRIES),
        leaf("every", 1, "array::callbacks::each").variant(flag | EVERY),
        derives("filter", 1, "array::callbacks::filter").variant(flag),
        leaf("find", 1, "array::callbacks::find").variant(flag),
        leaf("findIndex", 1, "array::callbacks::find").variant(flag | INDEX),
        leaf("findLast", 1, "array::callbacks::find").variant(flag | BACKWARDS),
        leaf("findLastIndex", 1, "array::callbacks::find").variant(flag | BACKWARDS | INDEX),
        leaf("forEach", 1, "array::callbacks::each").variant(flag),
        leaf("includes", 1, "array::search::search").variant(flag),
        leaf("indexOf", 1, "array::search::search").variant(flag | INDEX),
        leaf("join", 1, "array::join::join").variant(flag),
        iterator("keys").variant(flag | KEYS),
        leaf("lastIndexOf", 1, "array::search::search").variant(flag | BACKWARDS | INDEX),
        derives("map", 1, "array::callbacks::map").variant(flag),
        leaf("reduce", 1, "array::callbacks::reduce").variant(flag),
        leaf("reduceRight", 1, "array::callbacks::reduce").variant(flag | BACKWARDS),
        leaf("some", 1, "array::callbacks::each").variant(flag | SOME),
        leaf("toLocaleString", 0, "array::join::to_locale_string").variant(flag).looks_up(&["toLocaleString"]),
        iterator("values").variant(flag | VALUES),
        alias("@@iterator", if flag == TYPED { TypedArrayPrototype } else { ArrayPrototype }, "values"),
    ]
}

pub const TABLE: Table = &[
    (
        Array,
        &[
            constructor("Array", 1, "array::construct").leaf(),
            iterates(method("from", 1, "array::from")),
            method("fromAsync", 1, "array::from_async::from_async").makes(&[Promise, AsyncFromSyncIteratorPrototype]),
            leaf("isArray", 1, "array::is_array"),
            leaf("of", 0, "array::of"),
            species(),
        ],
    ),
    (ArrayPrototype, &shared(0)),
    (
        ArrayPrototype,
        &[
            leaf("concat", 1, "array::copy::concat").looks_up(&["@@species", "@@isConcatSpreadable"]),
            leaf("fill", 1, "array::edit::fill"),
            derives("flat", 0, "array::callbacks::flat"),
            derives("flatMap", 1, "array::callbacks::flat_map"),
            leaf("pop", 0, "array::edit::pop"),
            leaf("push", 1, "array::edit::push"),
            leaf("reverse", 0, "array::edit::reverse"),
            leaf("shift", 0, "array::edit::shift"),
            derives("slice", 2, "array::copy::slice"),
            leaf("sort", 1, "array::sort::sort"),
            derives("splice", 2, "array::edit::splice"),
            leaf("toReversed", 0, "array::copy::to_reversed"),
            leaf("toSorted", 1, "array::sort::to_sorted"),
            leaf("toSpliced", 2, "array::copy::to_spliced"),
            leaf("toString", 0, "array::join::to_string"),
            leaf("unshift", 1, "array::edit::unshift"),
            leaf("with", 2, "array::copy::with"),
            computed("@@unscopables", "array::unscopables"),
        ],
    ),
];
