//! Buffers, and the ways to reach their bytes other than the elements of a typed array.

pub mod atomics;
pub mod buffer;
pub mod data_view;
pub mod encoding;
pub mod waiting;

use crate::{Buffer, Gc, Result, Vm};

fn require_writable<'a>(vm: Vm, buffer: Gc<Buffer>) -> Result<&'a Buffer> {
    let buffer = Some(buffer.get(vm)).filter(|buffer| !buffer.is_read_only());
    buffer.ok_or_else(|| vm.type_error("Cannot write to a buffer that the host has lent as read-only"))
}
