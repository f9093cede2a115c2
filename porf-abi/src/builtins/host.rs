//! What hosts such as Node and browsers add to the global object.

use super::property::*;
use crate::intrinsics::Intrinsic::{self, *};

/// As in web standards, it is enumerable.
const fn operation(name: &'static str, length: u8, path: &'static str) -> Property {
    leaf(name, length, path).attributes(WRITABLE | ENUMERABLE | CONFIGURABLE)
}

const fn attribute(name: &'static str, path: &'static str) -> Property {
    getter(name, path).leaf().attributes(ENUMERABLE | CONFIGURABLE)
}

const THROWS: &[Intrinsic] = &[DomException];

/// A method of `console`, which shows dates and regular expressions by their own methods.
const fn shows(name: &'static str, path: &'static str) -> Property {
    operation(name, 0, path).looks_up(&["toISOString", "source", "flags"])
}

pub const TABLE: Table = &[
    (
        Global,
        &[
            object("self", Global),
            object("global", Global),
            operation("atob", 1, "host::base64::atob").makes(THROWS),
            operation("btoa", 1, "host::base64::btoa").makes(THROWS),
            // It copies regular expressions with their constructor, and iterates over the buffers to transfer.
            operation("structuredClone", 1, "host::clone::structured_clone")
                .looks_up(&["constructor", "transfer", "@@match", "@@iterator", "next", "return", "source", "flags"])
                .makes(&[DomException, ArrayIteratorPrototype]),
            operation("queueMicrotask", 1, "host::timers::queue_microtask"),
            operation("setTimeout", 1, "host::timers::set_timeout"),
            operation("setInterval", 1, "host::timers::set_interval"),
            operation("setImmediate", 1, "host::timers::set_immediate"),
            operation("clearTimeout", 0, "host::timers::clear"),
            operation("clearInterval", 0, "host::timers::clear"),
            operation("clearImmediate", 0, "host::timers::clear"),
        ],
    ),
    (
        Performance,
        &[
            leaf("now", 0, "host::performance_now"),
            getter("timeOrigin", "host::time_origin").leaf(),
            tag("Performance"),
        ],
    ),
    (
        Crypto,
        &[
            leaf("getRandomValues", 1, "host::get_random_values").makes(THROWS),
            leaf("randomUUID", 0, "host::random_uuid").makes(THROWS),
            tag("Crypto"),
        ],
    ),
    (DomException, &[constructor("DOMException", 0, "host::dom_exception::construct").leaf()]),
    (
        DomExceptionPrototype,
        &[
            attribute("name", "host::dom_exception::name"),
            attribute("message", "host::dom_exception::message"),
            attribute("code", "host::dom_exception::code"),
            tag("DOMException"),
        ],
    ),
    (TextEncoder, &[constructor("TextEncoder", 0, "host::text_encoder::construct").leaf()]),
    (
        TextEncoderPrototype,
        &[
            operation("encode", 0, "host::text_encoder::encode"),
            operation("encodeInto", 2, "host::text_encoder::encode_into"),
            attribute("encoding", "host::text_encoder::encoding"),
            tag("TextEncoder"),
        ],
    ),
    (
        TextDecoder,
        &[constructor("TextDecoder", 0, "host::text_decoder::construct").leaf().looks_up(&["fatal", "ignoreBOM"])],
    ),
    (
        TextDecoderPrototype,
        &[
            operation("decode", 0, "host::text_decoder::decode"),
            attribute("encoding", "host::text_decoder::encoding"),
            attribute("fatal", "host::text_decoder::fatal"),
            attribute("ignoreBOM", "host::text_decoder::ignore_bom"),
            tag("TextDecoder"),
        ],
    ),
    (
        Console,
        &[
            shows("log", "console::log"),
            shows("info", "console::log"),
            shows("debug", "console::log"),
            shows("warn", "console::error"),
            shows("error", "console::error"),
            shows("dir", "console::dir"),
            shows("time", "console::time"),
            shows("timeEnd", "console::time_end"),
            shows("timeLog", "console::time_log"),
            shows("trace", "console::trace"),
            shows("assert", "console::assert"),
            shows("count", "console::count"),
            shows("countReset", "console::count_reset"),
            shows("group", "console::group"),
            shows("groupCollapsed", "console::group"),
            shows("groupEnd", "console::group_end"),
            shows("table", "console::table").reflects(),
            tag("console"),
        ],
    ),
];
