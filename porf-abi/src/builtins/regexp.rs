//! `RegExp`, and the methods of strings that make one.

use super::property::*;
use crate::intrinsics::Intrinsic::{RegExp, RegExpPrototype, RegExpStringIteratorPrototype, StringPrototype};

const FLAG_NAMES: &[&str] =
    &["hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"];

const fn flag(index: usize) -> Property {
    getter(FLAG_NAMES[index], "regexp::accessors::has_flag").variant(1 << index).leaf()
}

/// `part` is the character after the `$` in the short name.
const fn last_match(name: &'static str, part: u8) -> Property {
    getter(name, "regexp::accessors::last_match").variant(part).leaf()
}

const fn from_string(name: &'static str, variant: u8, looks_up: &'static [&'static str]) -> Property {
    let method = method(name, 1, "regexp::matching::from_string");
    method.variant(variant).leaf().looks_up(looks_up).makes(&[RegExpPrototype])
}

const PROTOCOL: &[&str] = &["exec", "flags"];

pub const TABLE: Table = &[
    (
        RegExp,
        &[
            constructor("RegExp", 2, "regexp::construct"),
            method("escape", 1, "regexp::escape::escape").leaf(),
            species(),
            last_match("input", b'_'),
            setter("input", "regexp::accessors::set_input").leaf(),
            last_match("$_", b'_'),
            setter("$_", "regexp::accessors::set_input").leaf(),
            last_match("lastMatch", b'&'),
            last_match("$&", b'&'),
            last_match("lastParen", b'+'),
            last_match("$+", b'+'),
            last_match("leftContext", b'`'),
            last_match("$`", b'`'),
            last_match("rightContext", b'\''),
            last_match("$'", b'\''),
            last_match("$1", b'1'),
            last_match("$2", b'2'),
            last_match("$3", b'3'),
            last_match("$4", b'4'),
            last_match("$5", b'5'),
            last_match("$6", b'6'),
            last_match("$7", b'7'),
            last_match("$8", b'8'),
            last_match("$9", b'9'),
        ],
    ),
    (
        RegExpPrototype,
        &[
            method("exec", 1, "regexp::exec::exec").leaf(),
            flag(4),
            getter("flags", "regexp::accessors::flags").leaf().looks_up(FLAG_NAMES),
            flag(1),
            flag(0),
            flag(2),
            flag(3),
            getter("source", "regexp::accessors::source").leaf(),
            flag(7),
            flag(5),
            method("compile", 2, "regexp::compile").leaf(),
            method("toString", 0, "regexp::accessors::to_string").leaf().looks_up(&["source", "flags"]),
            method("test", 1, "regexp::exec::test").leaf().looks_up(&["exec"]),
            flag(6),
            method("@@match", 1, "regexp::matching::match_").leaf().looks_up(PROTOCOL),
            method("@@matchAll", 1, "regexp::matching::match_all").makes(&[RegExp]),
            method("@@replace", 2, "regexp::replace::replace").leaf().looks_up(PROTOCOL),
            method("@@search", 1, "regexp::matching::search").leaf().looks_up(&["exec"]),
            method("@@split", 2, "regexp::split::split").makes(&[RegExp]),
        ],
    ),
    (
        RegExpStringIteratorPrototype,
        &[super::iterator::next(RegExpStringIteratorPrototype), tag("RegExp String Iterator")],
    ),
    (
        StringPrototype,
        &[
            from_string("match", 0, &["@@match"]),
            from_string("matchAll", 1, &["@@matchAll", "@@match", "flags"]),
            from_string("search", 2, &["@@search"]),
        ],
    ),
];
