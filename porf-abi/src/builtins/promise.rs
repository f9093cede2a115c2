//! `Promise`, generators, async functions and disposable stacks.

use super::property::*;

pub const TABLE: Table = &[];
