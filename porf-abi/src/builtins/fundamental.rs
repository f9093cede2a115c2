//! `Object`, `Function`, `Reflect`, `Proxy`, `Symbol`, `Boolean`, the errors and the global functions.

use super::property::*;

pub const TABLE: Table = &[];
