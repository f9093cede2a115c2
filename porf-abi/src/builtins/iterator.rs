//! `Iterator`, its helpers, and array iterators.

use super::property::*;
use crate::intrinsics::Intrinsic::{self, *};

/// The `next` method of the built-in iterators that have this prototype.
pub const fn next(prototype: Intrinsic) -> Property {
    method("next", 0, "iterator::next").variant(next_variant(prototype)).leaf()
}

/// A method that steps and closes its receiver.
const fn consumer(name: &'static str, length: u8, path: &'static str) -> Property {
    method(name, length, path).leaf().looks_up(&["next", "return"])
}

const fn adapter(name: &'static str, path: &'static str) -> Property {
    consumer(name, 1, path).makes(&[IteratorHelperPrototype])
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
            consumer("reduce", 1, "iterator::consumers::reduce"),
            consumer("toArray", 0, "iterator::consumers::to_array"),
            consumer("forEach", 1, "iterator::consumers::for_each"),
            consumer("some", 1, "iterator::consumers::some"),
            consumer("every", 1, "iterator::consumers::every"),
            consumer("find", 1, "iterator::consumers::find"),
            consumer("includes", 1, "iterator::consumers::includes"),
            adapter("map", "iterator::adapters::map"),
            adapter("filter", "iterator::adapters::filter"),
            adapter("take", "iterator::adapters::take"),
            adapter("drop", "iterator::adapters::drop"),
            adapter("flatMap", "iterator::adapters::flat_map").looks_up(&["@@iterator", "next", "return"]),
            adapter("chunks", "iterator::adapters::chunks"),
            adapter("windows", "iterator::adapters::windows"),
            method("@@iterator", 0, "function::return_this").leaf(),
            method("@@dispose", 0, "iterator::dispose").leaf().looks_up(&["return"]),
            getter("@@toStringTag", "iterator::get_tag").leaf(),
            setter("@@toStringTag", "iterator::set_tag").leaf(),
        ],
    ),
    (ArrayIteratorPrototype, &[next(ArrayIteratorPrototype), tag("Array Iterator")]),
    (
        IteratorHelperPrototype,
        &[next(IteratorHelperPrototype), consumer("return", 0, "iterator::helper::close"), tag("Iterator Helper")],
    ),
    (
        WrapForValidIteratorPrototype,
        &[consumer("next", 0, "iterator::wrapped_next"), consumer("return", 0, "iterator::wrapped_return")],
    ),
];
