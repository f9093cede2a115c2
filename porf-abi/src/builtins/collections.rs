//! `Map` and `Set`, and the weak collections.

use super::array::{ENTRIES, KEYS, VALUES, iterates};
use super::iterator::next;
use super::property::*;
use crate::intrinsics::Intrinsic::*;

/// A variant: it is called for a `Set` or a `WeakSet`.
pub const SET: u8 = 128;
/// A variant: the value to insert comes from a function.
pub const COMPUTED: u8 = 1;

const fn map_constructor(name: &'static str, path: &'static str) -> Property {
    iterates(constructor(name, 0, path)).looks_up(&["@@iterator", "next", "return", "set"])
}

const fn set_constructor(name: &'static str, path: &'static str) -> Property {
    iterates(constructor(name, 0, path)).looks_up(&["@@iterator", "next", "return", "add"]).variant(SET)
}

const fn iterator(name: &'static str, variant: u8) -> Property {
    let prototype: &[_] = if variant & SET != 0 { &[SetIteratorPrototype] } else { &[MapIteratorPrototype] };
    leaf(name, 0, "collections::iterate").variant(variant).makes(prototype)
}

const fn shared(flag: u8) -> [Property; 6] {
    [
        leaf("clear", 0, "collections::clear").variant(flag),
        leaf("delete", 1, "collections::delete").variant(flag),
        iterator("entries", flag | ENTRIES),
        leaf("forEach", 1, "collections::for_each").variant(flag),
        leaf("has", 1, "collections::has").variant(flag),
        getter("size", "collections::size").leaf().variant(flag),
    ]
}

const fn combines(name: &'static str, path: &'static str) -> Property {
    leaf(name, 1, path).looks_up(&["size", "has", "keys", "next", "return"])
}

pub const TABLE: Table = &[
    (
        Map,
        &[
            map_constructor("Map", "collections::construct"),
            iterates(method("groupBy", 2, "collections::group_by")),
            species(),
        ],
    ),
    (MapPrototype, &shared(0)),
    (
        MapPrototype,
        &[
            leaf("get", 1, "collections::get"),
            leaf("getOrInsert", 2, "collections::get_or_insert"),
            leaf("getOrInsertComputed", 2, "collections::get_or_insert").variant(COMPUTED),
            iterator("keys", KEYS),
            leaf("set", 2, "collections::set"),
            iterator("values", VALUES),
            alias("@@iterator", MapPrototype, "entries"),
            tag("Map"),
        ],
    ),
    (MapIteratorPrototype, &[next(MapIteratorPrototype), tag("Map Iterator")]),
    (Set, &[set_constructor("Set", "collections::construct"), species()]),
    (SetPrototype, &shared(SET)),
    (
        SetPrototype,
        &[
            leaf("add", 1, "collections::add"),
            combines("difference", "collections::set_methods::difference"),
            combines("intersection", "collections::set_methods::intersection"),
            combines("isDisjointFrom", "collections::set_methods::is_disjoint_from"),
            combines("isSubsetOf", "collections::set_methods::is_subset_of"),
            combines("isSupersetOf", "collections::set_methods::is_superset_of"),
            combines("symmetricDifference", "collections::set_methods::symmetric_difference"),
            combines("union", "collections::set_methods::union"),
            iterator("values", SET | VALUES),
            alias("keys", SetPrototype, "values"),
            alias("@@iterator", SetPrototype, "values"),
            tag("Set"),
        ],
    ),
    (SetIteratorPrototype, &[next(SetIteratorPrototype), tag("Set Iterator")]),
    (WeakMap, &[map_constructor("WeakMap", "collections::weak::construct")]),
    (
        WeakMapPrototype,
        &[
            leaf("delete", 1, "collections::weak::delete"),
            leaf("get", 1, "collections::weak::get"),
            leaf("getOrInsert", 2, "collections::weak::get_or_insert"),
            leaf("getOrInsertComputed", 2, "collections::weak::get_or_insert").variant(COMPUTED),
            leaf("has", 1, "collections::weak::has"),
            leaf("set", 2, "collections::weak::insert"),
            tag("WeakMap"),
        ],
    ),
    (WeakSet, &[set_constructor("WeakSet", "collections::weak::construct")]),
    (
        WeakSetPrototype,
        &[
            leaf("add", 1, "collections::weak::insert").variant(SET),
            leaf("delete", 1, "collections::weak::delete").variant(SET),
            leaf("has", 1, "collections::weak::has").variant(SET),
            tag("WeakSet"),
        ],
    ),
    (WeakRef, &[constructor("WeakRef", 1, "collections::weak_ref::construct").leaf()]),
    (WeakRefPrototype, &[leaf("deref", 0, "collections::weak_ref::deref"), tag("WeakRef")]),
    (FinalizationRegistry, &[constructor("FinalizationRegistry", 1, "collections::registry::construct").leaf()]),
    (
        FinalizationRegistryPrototype,
        &[
            leaf("register", 2, "collections::registry::register"),
            leaf("unregister", 1, "collections::registry::unregister"),
            tag("FinalizationRegistry"),
        ],
    ),
];
