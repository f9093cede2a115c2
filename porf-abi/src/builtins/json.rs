//! `JSON`.

use super::property::*;

pub const TABLE: Table = &[];
