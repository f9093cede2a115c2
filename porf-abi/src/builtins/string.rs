//! `String` and its iterator.

use super::property::*;
use crate::intrinsics::Intrinsic::{String, StringIteratorPrototype, StringPrototype};

const fn leaf(name: &'static str, length: u8, path: &'static str) -> Property {
    method(name, length, path).leaf()
}

const fn html(name: &'static str, length: u8, element: u8) -> Property {
    leaf(name, length, "string::html::wrap").variant(element)
}

const IS_REGEXP: &[&str] = &["@@match"];

/// `match`, `matchAll` and `search` make regular expressions, so they are in the table of those.
pub const TABLE: Table = &[
    (
        String,
        &[
            constructor("String", 1, "string::construct").leaf(),
            leaf("fromCharCode", 1, "string::from_char_code"),
            leaf("fromCodePoint", 1, "string::from_code_point"),
            leaf("raw", 1, "string::raw").looks_up(&["raw"]),
        ],
    ),
    (
        StringPrototype,
        &[
            leaf("at", 1, "string::at"),
            leaf("charAt", 1, "string::char_at"),
            leaf("charCodeAt", 1, "string::char_code_at"),
            leaf("codePointAt", 1, "string::code_point_at"),
            leaf("concat", 1, "string::concat"),
            leaf("endsWith", 1, "string::search::ends_with").looks_up(IS_REGEXP),
            leaf("includes", 1, "string::search::includes").looks_up(IS_REGEXP),
            leaf("indexOf", 1, "string::search::index_of"),
            leaf("isWellFormed", 0, "string::is_well_formed"),
            leaf("lastIndexOf", 1, "string::search::last_index_of"),
            leaf("localeCompare", 1, "string::collate::locale_compare"),
            leaf("normalize", 0, "string::normalize::normalize"),
            leaf("padEnd", 1, "string::pad").variant(1),
            leaf("padStart", 1, "string::pad"),
            leaf("repeat", 1, "string::repeat"),
            leaf("replace", 2, "string::replace::replace").looks_up(&["@@replace"]),
            leaf("replaceAll", 2, "string::replace::replace").variant(1).looks_up(&["@@replace", "@@match", "flags"]),
            leaf("slice", 2, "string::slice"),
            leaf("split", 2, "string::split::split").looks_up(&["@@split"]),
            leaf("startsWith", 1, "string::search::starts_with").looks_up(IS_REGEXP),
            leaf("substr", 2, "string::substr"),
            leaf("substring", 2, "string::substring"),
            leaf("toLocaleLowerCase", 0, "string::case::to_lower"),
            leaf("toLocaleUpperCase", 0, "string::case::to_upper"),
            leaf("toLowerCase", 0, "string::case::to_lower"),
            leaf("toString", 0, "string::value_of"),
            leaf("toUpperCase", 0, "string::case::to_upper"),
            leaf("toWellFormed", 0, "string::to_well_formed"),
            leaf("trim", 0, "string::trim").variant(3),
            leaf("trimEnd", 0, "string::trim").variant(2),
            leaf("trimStart", 0, "string::trim").variant(1),
            leaf("valueOf", 0, "string::value_of"),
            leaf("@@iterator", 0, "string::iterate").makes(&[StringIteratorPrototype]),
            alias("trimLeft", StringPrototype, "trimStart"),
            alias("trimRight", StringPrototype, "trimEnd"),
            html("anchor", 1, 0),
            html("big", 0, 1),
            html("blink", 0, 2),
            html("bold", 0, 3),
            html("fixed", 0, 4),
            html("fontcolor", 1, 5),
            html("fontsize", 1, 6),
            html("italics", 0, 7),
            html("link", 1, 8),
            html("small", 0, 9),
            html("strike", 0, 10),
            html("sub", 0, 11),
            html("sup", 0, 12),
        ],
    ),
    (StringIteratorPrototype, &[super::iterator::next(StringIteratorPrototype), tag("String Iterator")]),
];
