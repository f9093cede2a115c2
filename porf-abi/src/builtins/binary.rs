//! Buffers, `DataView`, `Atomics`, and `Uint8Array` as text.

use super::property::*;
use crate::intrinsics::Intrinsic::*;
use crate::layout::ElementKind;

// Variants.
pub const SHARED: u8 = 1;
pub const FIXED_LENGTH: u8 = 2;
pub const HEX: u8 = 1;

/// The variants of an atomic access.
pub mod operation {
    pub const LOAD: u8 = 0;
    pub const STORE: u8 = 1;
    pub const EXCHANGE: u8 = 2;
    pub const COMPARE_EXCHANGE: u8 = 3;
    pub const ADD: u8 = 4;
    pub const SUBTRACT: u8 = 5;
    pub const AND: u8 = 6;
    pub const OR: u8 = 7;
    pub const XOR: u8 = 8;
}

const fn atomic(name: &'static str, length: u8, operation: u8) -> Property {
    leaf(name, length, "binary::atomics::access").variant(operation)
}

macro_rules! accessors {
    ($($kind:ident)*) => {
        &[$(
            leaf(concat!("get", stringify!($kind)), 1, "binary::data_view::get").variant(ElementKind::$kind as u8),
            leaf(concat!("set", stringify!($kind)), 2, "binary::data_view::set").variant(ElementKind::$kind as u8),
        )*]
    };
}

const fn buffer_slice() -> Property {
    leaf("slice", 2, "binary::buffer::slice").looks_up(&["@@species"])
}

pub const TABLE: Table = &[
    (
        ArrayBuffer,
        &[
            constructor("ArrayBuffer", 1, "binary::buffer::construct").leaf().looks_up(&["maxByteLength"]),
            leaf("isView", 1, "binary::buffer::is_view"),
            species(),
        ],
    ),
    (
        ArrayBufferPrototype,
        &[
            getter("byteLength", "binary::buffer::byte_length").leaf(),
            getter("detached", "binary::buffer::detached").leaf(),
            getter("maxByteLength", "binary::buffer::max_byte_length").leaf(),
            getter("resizable", "binary::buffer::resizable").leaf(),
            leaf("resize", 1, "binary::buffer::resize"),
            buffer_slice().makes(&[ArrayBuffer]),
            leaf("transfer", 0, "binary::buffer::transfer"),
            leaf("transferToFixedLength", 0, "binary::buffer::transfer").variant(FIXED_LENGTH),
            tag("ArrayBuffer"),
        ],
    ),
    (
        SharedArrayBuffer,
        &[
            constructor("SharedArrayBuffer", 1, "binary::buffer::construct")
                .variant(SHARED)
                .leaf()
                .looks_up(&["maxByteLength"]),
            species(),
        ],
    ),
    (
        SharedArrayBufferPrototype,
        &[
            getter("byteLength", "binary::buffer::byte_length").variant(SHARED).leaf(),
            leaf("grow", 1, "binary::buffer::resize").variant(SHARED),
            getter("growable", "binary::buffer::resizable").variant(SHARED).leaf(),
            getter("maxByteLength", "binary::buffer::max_byte_length").variant(SHARED).leaf(),
            buffer_slice().variant(SHARED).makes(&[SharedArrayBuffer]),
            tag("SharedArrayBuffer"),
        ],
    ),
    (DataView, &[constructor("DataView", 1, "binary::data_view::construct").leaf()]),
    (
        DataViewPrototype,
        &[
            getter("buffer", "binary::data_view::buffer").leaf(),
            getter("byteLength", "binary::data_view::byte_length").leaf(),
            getter("byteOffset", "binary::data_view::byte_offset").leaf(),
            tag("DataView"),
        ],
    ),
    (DataViewPrototype, accessors!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64)),
    (
        Atomics,
        &[
            atomic("add", 3, operation::ADD),
            atomic("and", 3, operation::AND),
            atomic("compareExchange", 4, operation::COMPARE_EXCHANGE),
            atomic("exchange", 3, operation::EXCHANGE),
            leaf("isLockFree", 1, "binary::atomics::is_lock_free"),
            atomic("load", 2, operation::LOAD),
            leaf("notify", 3, "binary::waiting::notify"),
            atomic("or", 3, operation::OR),
            leaf("pause", 0, "binary::atomics::pause"),
            atomic("store", 3, operation::STORE),
            atomic("sub", 3, operation::SUBTRACT),
            leaf("wait", 4, "binary::waiting::wait"),
            method("waitAsync", 4, "binary::waiting::wait_async").makes(&[Promise]),
            atomic("xor", 3, operation::XOR),
            tag("Atomics"),
        ],
    ),
    (
        Uint8Array,
        &[leaf("fromBase64", 1, "binary::encoding::from"), leaf("fromHex", 1, "binary::encoding::from").variant(HEX)],
    ),
    (
        Uint8ArrayPrototype,
        &[
            leaf("setFromBase64", 1, "binary::encoding::set_from"),
            leaf("setFromHex", 1, "binary::encoding::set_from").variant(HEX),
            leaf("toBase64", 0, "binary::encoding::to_base64"),
            leaf("toHex", 0, "binary::encoding::to_hex"),
        ],
    ),
];
