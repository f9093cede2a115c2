//! `Iterator` and its helpers.

use super::property::*;

pub const TABLE: Table = &[];
