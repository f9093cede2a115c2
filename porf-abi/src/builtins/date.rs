//! `Date`.

use self::variant::{UTC, WEEKDAY};
use super::property::*;
use crate::intrinsics::Intrinsic::*;

/// The variant of a getter or setter is its field, from 0 for the year to 6 for the milliseconds, or one of these.
pub mod variant {
    pub const WEEKDAY: u8 = 7;
    /// Added to a field, for UTC in place of local time.
    pub const UTC: u8 = 8;
}

const fn get(name: &'static str, field: u8) -> Property {
    leaf(name, 0, "date::get").variant(field)
}

const fn set(name: &'static str, length: u8, field: u8) -> Property {
    leaf(name, length, "date::set").variant(field)
}

pub const TABLE: Table = &[
    (
        Date,
        &[
            constructor("Date", 7, "date::construct").leaf(),
            leaf("now", 0, "date::now"),
            leaf("parse", 1, "date::parse"),
            leaf("UTC", 7, "date::utc"),
        ],
    ),
    (
        DatePrototype,
        &[
            leaf("toString", 0, "date::to_string"),
            leaf("toDateString", 0, "date::to_date_string"),
            leaf("toTimeString", 0, "date::to_time_string"),
            leaf("toLocaleString", 0, "date::to_locale_string"),
            leaf("toLocaleDateString", 0, "date::to_locale_date_string"),
            leaf("toLocaleTimeString", 0, "date::to_locale_time_string"),
            leaf("getTime", 0, "date::get_time"),
            leaf("getTimezoneOffset", 0, "date::get_timezone_offset"),
            leaf("getYear", 0, "date::get_year"),
            leaf("toISOString", 0, "date::to_iso_string"),
            leaf("toUTCString", 0, "date::to_utc_string"),
            alias("toGMTString", DatePrototype, "toUTCString"),
            leaf("toJSON", 1, "date::to_json").looks_up(&["toISOString"]),
            leaf("valueOf", 0, "date::get_time"),
            leaf("setTime", 1, "date::set_time"),
            leaf("setYear", 1, "date::set_year"),
            get("getDay", WEEKDAY),
            get("getUTCDay", UTC + WEEKDAY),
            get("getFullYear", 0),
            set("setFullYear", 3, 0),
            get("getMonth", 1),
            set("setMonth", 2, 1),
            get("getDate", 2),
            set("setDate", 1, 2),
            get("getHours", 3),
            set("setHours", 4, 3),
            get("getMinutes", 4),
            set("setMinutes", 3, 4),
            get("getSeconds", 5),
            set("setSeconds", 2, 5),
            get("getMilliseconds", 6),
            set("setMilliseconds", 1, 6),
            get("getUTCFullYear", UTC),
            set("setUTCFullYear", 3, UTC),
            get("getUTCMonth", UTC + 1),
            set("setUTCMonth", 2, UTC + 1),
            get("getUTCDate", UTC + 2),
            set("setUTCDate", 1, UTC + 2),
            get("getUTCHours", UTC + 3),
            set("setUTCHours", 4, UTC + 3),
            get("getUTCMinutes", UTC + 4),
            set("setUTCMinutes", 3, UTC + 4),
            get("getUTCSeconds", UTC + 5),
            set("setUTCSeconds", 2, UTC + 5),
            get("getUTCMilliseconds", UTC + 6),
            set("setUTCMilliseconds", 1, UTC + 6),
            leaf("@@toPrimitive", 1, "date::to_primitive").attributes(CONFIGURABLE),
        ],
    ),
];
