//! `Function` and its prototype.

use crate::{Call, Result, Vm};

pub fn return_this(_: Vm, call: &Call) -> Result {
    Ok(call.this)
}
