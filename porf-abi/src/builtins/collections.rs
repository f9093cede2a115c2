//! `Map`, `Set` and the weak collections.

use super::property::*;

pub const TABLE: Table = &[];
