//! Typed arrays, buffers, `DataView` and `Atomics`.

use super::property::*;

pub const TABLE: Table = &[];
