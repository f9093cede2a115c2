//! The globals that hosts provide: `console`, timers, text encoding and the like.

use super::property::*;

pub const TABLE: Table = &[];
