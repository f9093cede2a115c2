//! `Array` and its iterator.

use super::property::*;

pub const TABLE: Table = &[];
