//! `ArrayBuffer` and `SharedArrayBuffer`, which the variant tells apart. Only one thread ever sees either.

use porf_abi::builtins::binary::{FIXED_LENGTH, SHARED};

use super::require_writable;
use crate::builtins::typed_array::require_attached;
use crate::{Buffer, Call, Class, Gc, Intrinsic, Result, Value, Vm, atom};

fn is_shared(vm: Vm, call: &Call) -> bool {
    call.variant(vm) == SHARED
}

/// The buffer of `value`, which must be of the kind that the method is for.
fn buffer_of(vm: Vm, call: &Call, value: Value) -> Result<Gc<Buffer>> {
    let class = if is_shared(vm, call) { Class::SharedArrayBuffer } else { Class::ArrayBuffer };
    Ok(vm.this_of_class(value, class)?.payload(vm, 0))
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let shared = is_shared(vm, call);
    call.require_new(vm, if shared { "SharedArrayBuffer" } else { "ArrayBuffer" })?;
    let length = vm.to_index(call.arg(0))?;
    let max_length = if call.arg(1).is_object() { vm.get(call.arg(1), atom::maxByteLength)?.defined() } else { None };
    let max_length = max_length.map(|max| vm.to_index(max)).transpose()?;
    require_within(vm, length, max_length)?;
    let usual = if shared { Intrinsic::SharedArrayBufferPrototype } else { Intrinsic::ArrayBufferPrototype };
    let prototype = vm.prototype_for(call, usual)?;
    Ok(vm.buffer_object(vm.new_buffer(length, max_length, shared)?, Some(prototype))?.into())
}

fn require_within(vm: Vm, length: u64, max_length: Option<u64>) -> Result<()> {
    if max_length.is_some_and(|max| length > max) {
        Err(vm.range_error("The length exceeds maxByteLength"))
    } else {
        Ok(())
    }
}

pub fn is_view(vm: Vm, call: &Call) -> Result {
    Ok(call
        .arg(0)
        .as_object()
        .is_some_and(|object| matches!(object.class(vm), Class::TypedArray | Class::DataView))
        .into())
}

pub fn byte_length(vm: Vm, call: &Call) -> Result {
    Ok(buffer_of(vm, call, call.this)?.get(vm).byte_length().into())
}

pub fn max_byte_length(vm: Vm, call: &Call) -> Result {
    let buffer = buffer_of(vm, call, call.this)?.get(vm);
    Ok(buffer.max_byte_length().filter(|_| !buffer.is_detached()).unwrap_or(buffer.byte_length()).into())
}

/// `resizable` and `growable`.
pub fn resizable(vm: Vm, call: &Call) -> Result {
    Ok(buffer_of(vm, call, call.this)?.get(vm).max_byte_length().is_some().into())
}

pub fn detached(vm: Vm, call: &Call) -> Result {
    Ok(buffer_of(vm, call, call.this)?.get(vm).is_detached().into())
}

/// `resize` and `grow`.
pub fn resize(vm: Vm, call: &Call) -> Result {
    let buffer = buffer_of(vm, call, call.this)?;
    let max_length = buffer.get(vm).max_byte_length().ok_or_else(|| vm.type_error("The buffer has a fixed length"))?;
    let length = vm.to_index(call.arg(0))?;
    let current = require_attached(vm, buffer)?.byte_length() as u64;
    if is_shared(vm, call) && length < current {
        return Err(vm.range_error("A SharedArrayBuffer cannot shrink"));
    }
    require_within(vm, length, Some(max_length as u64))?;
    vm.resize_buffer(buffer, length as usize).map(Value::from)
}

pub fn slice(vm: Vm, call: &Call) -> Result {
    let source = buffer_of(vm, call, call.this)?;
    let length = require_attached(vm, source)?.byte_length() as u64;
    let start = vm.to_relative_index(call.arg(0), length, 0)?;
    let count = vm.to_relative_index(call.arg(1), length, length)?.saturating_sub(start);
    let usual = if is_shared(vm, call) { Intrinsic::SharedArrayBuffer } else { Intrinsic::ArrayBuffer };
    let result = vm.construct(vm.species_constructor(vm.to_object(call.this)?, usual)?, &[count.into()])?;
    let target = buffer_of(vm, call, result.into())?;
    if target == source || (require_attached(vm, target)?.byte_length() as u64) < count {
        return Err(vm.type_error("The species constructor must make a new buffer that is long enough"));
    }
    let count = require_attached(vm, source)?.byte_length().saturating_sub(start as usize).min(count as usize);
    if count > 0 {
        // SAFETY: both ranges are in bounds, and the target may be written.
        unsafe { require_writable(vm, target)?.data().copy_from(source.get(vm).data().add(start as usize), count) };
    }
    Ok(result.into())
}

/// `transfer` and `transferToFixedLength`.
pub fn transfer(vm: Vm, call: &Call) -> Result {
    let source = buffer_of(vm, call, call.this)?;
    let length = call.arg(0).defined().map_or(Ok(source.get(vm).byte_length() as u64), |length| vm.to_index(length))?;
    let max_length = require_attached(vm, source)?.max_byte_length().filter(|_| call.variant(vm) != FIXED_LENGTH);
    let max_length = max_length.map(|max| max as u64);
    require_within(vm, length, max_length)?;
    Ok(vm.buffer_object(vm.transfer_buffer(source, length, max_length)?, None)?.into())
}
