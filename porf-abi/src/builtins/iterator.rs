//! `Iterator`, its helpers, and array iterators.

use super::property::*;
use crate::intrinsics::Intrinsic::{self, *};

/// The `next` method of the built-in iterators that have this prototype.
pub const fn next(prototype: Intrinsic) -> Property {
    method("next", 0, "iterator::next").variant(next_variant(prototype)).leaf()
}

pub const TABLE: Table = &[
    (
        Iterator,
        &[
            constructor("Iterator", 0, "iterator::construct").leaf(),
            method("from", 1, "iterator::from"),
            method("concat", 0, "iterator::joint::concat"),
            method("zip", 1, "iterator::joint::zip"),
            method("zipKeyed", 1, "iterator::joint::zip_keyed").reflects(),
        ],
    ),
    (
        IteratorPrototype,
        &[
            getter("constructor", "iterator::get_constructor").leaf().makes(&[Iterator]),
            setter("constructor", "iterator::set_constructor").leaf(),
            method("reduce", 1, "iterator::consumers::reduce"),
            method("toArray", 0, "iterator::consumers::to_array"),
            method("forEach", 1, "iterator::consumers::for_each"),
            method("some", 1, "iterator::consumers::some"),
            method("every", 1, "iterator::consumers::every"),
            method("find", 1, "iterator::consumers::find"),
            method("includes", 1, "iterator::consumers::includes"),
            method("map", 1, "iterator::adapters::map"),
            method("filter", 1, "iterator::adapters::filter"),
            method("take", 1, "iterator::adapters::take"),
            method("drop", 1, "iterator::adapters::drop"),
            method("flatMap", 1, "iterator::adapters::flat_map"),
            method("chunks", 1, "iterator::adapters::chunks"),
            method("windows", 1, "iterator::adapters::windows"),
            method("@@iterator", 0, "function::return_this").leaf(),
            method("@@dispose", 0, "iterator::dispose").leaf().looks_up(&["return"]),
            getter("@@toStringTag", "iterator::get_tag").leaf(),
            setter("@@toStringTag", "iterator::set_tag").leaf(),
        ],
    ),
    (ArrayIteratorPrototype, &[next(ArrayIteratorPrototype), tag("Array Iterator")]),
    (
        IteratorHelperPrototype,
        &[next(IteratorHelperPrototype), method("return", 0, "iterator::helper::close"), tag("Iterator Helper")],
    ),
    (
        WrapForValidIteratorPrototype,
        &[method("next", 0, "iterator::wrapped_next"), method("return", 0, "iterator::wrapped_return")],
    ),
];
