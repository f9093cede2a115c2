//! The typed arrays.

use super::array::{TYPED, derives, iterates, shared};
use super::property::*;
use crate::intrinsics::Intrinsic::{self, *};
use crate::layout::ElementKind;

/// The name of the constructor for each [`ElementKind`].
pub const NAMES: [&str; ElementKind::ALL.len()] = {
    let mut names = [""; ElementKind::ALL.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = Intrinsic::typed_array(ElementKind::ALL[index]).global_name().unwrap();
        index += 1;
    }
    names
};

const fn bytes_per_element(kind: ElementKind) -> Property {
    number("BYTES_PER_ELEMENT", kind.size() as f64)
}

const fn concrete(kind: ElementKind) -> [Property; 2] {
    let function = constructor(NAMES[kind as usize], 3, "typed_array::construct");
    [iterates(function).variant(kind as u8), bytes_per_element(kind)]
}

macro_rules! kinds {
    ($($kind:ident)*) => {
        &[$(
            (Intrinsic::typed_array(ElementKind::$kind), &concrete(ElementKind::$kind)),
            (Intrinsic::typed_array_prototype(ElementKind::$kind), &[bytes_per_element(ElementKind::$kind)]),
        )*]
    };
}

pub const KINDS: Table =
    kinds!(Uint8Clamped Uint8 Int8 Uint16 Int16 Uint32 Int32 BigUint64 BigInt64 Float32 Float64 Float16);

pub const TABLE: Table = &[
    (
        TypedArray,
        &[
            constructor("TypedArray", 0, "typed_array::construct_abstract").leaf(),
            iterates(method("from", 1, "typed_array::from")),
            leaf("of", 0, "typed_array::of"),
            species(),
        ],
    ),
    (TypedArrayPrototype, &shared(TYPED)),
    (
        TypedArrayPrototype,
        &[
            getter("buffer", "typed_array::buffer").leaf().makes(&[ArrayBufferPrototype]),
            getter("byteLength", "typed_array::byte_length").leaf(),
            getter("byteOffset", "typed_array::byte_offset").leaf(),
            getter("length", "typed_array::length").leaf(),
            getter("@@toStringTag", "typed_array::to_string_tag").leaf(),
            leaf("fill", 1, "typed_array::methods::fill"),
            leaf("reverse", 0, "typed_array::methods::reverse"),
            leaf("set", 1, "typed_array::methods::set"),
            derives("slice", 2, "typed_array::methods::slice"),
            leaf("sort", 1, "typed_array::methods::sort"),
            derives("subarray", 2, "typed_array::methods::subarray").makes(&[ArrayBufferPrototype]),
            leaf("toReversed", 0, "typed_array::methods::to_reversed"),
            leaf("toSorted", 1, "typed_array::methods::to_sorted"),
            alias("toString", ArrayPrototype, "toString"),
            leaf("with", 2, "typed_array::methods::with"),
        ],
    ),
];
