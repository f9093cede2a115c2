//! `Number`, `Math` and `BigInt`.

use super::property::*;

pub const TABLE: Table = &[];
