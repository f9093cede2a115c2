//! `JSON`.

use super::property::*;
use crate::intrinsics::Intrinsic::Json;

pub const TABLE: Table = &[(
    Json,
    &[
        method("parse", 2, "json::parse").leaf(),
        method("stringify", 3, "json::stringify").leaf().looks_up(&["toJSON"]),
        method("rawJSON", 1, "json::raw_json").leaf(),
        method("isRawJSON", 1, "json::is_raw_json").leaf(),
        tag("JSON"),
    ],
)];
