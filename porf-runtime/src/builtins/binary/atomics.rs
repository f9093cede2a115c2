//! `Atomics`, but for waiting. An instance shares no memory with another thread, so plain reads and writes will do.

use porf_abi::builtins::binary::operation::*;

use crate::builtins::typed_array::elements::{is_bigint, is_float};
use crate::builtins::typed_array::validate;
use crate::typed_array::read_bits;
use crate::{Call, ElementKind, Result, TypedArray, Value, Vm, write_element};

/// ValidateAtomicAccess.
pub(super) fn valid_index(vm: Vm, array: TypedArray, index: Value) -> Result<usize> {
    let length = array.len(vm) as u64;
    Some(vm.to_index(index)?)
        .filter(|&index| index < length)
        .map(|index| index as usize)
        .ok_or_else(|| invalid_index(vm))
}

fn invalid_index(vm: Vm) -> crate::Throw {
    vm.range_error("Invalid atomic access index")
}

/// The variant is the operation.
pub fn access(vm: Vm, call: &Call) -> Result {
    let (array, operation) = (validate(vm, call.arg(0))?, call.variant(vm));
    let kind = array.kind(vm);
    if is_float(kind) || kind == ElementKind::Uint8Clamped {
        return Err(vm.type_error("Atomics need an integer typed array that is not clamped"));
    }
    let index = valid_index(vm, array, call.arg(1))?;
    let convert = |value| {
        if is_bigint(kind) { vm.to_bigint(value).map(Value::from) } else { vm.to_integer(value).map(Value::from) }
    };
    let value = if operation == LOAD { Value::UNDEFINED } else { convert(call.arg(2))? };
    let operand = value.defined().map_or(Ok(0), |value| vm.element_bits(kind, value))?;
    let replacement = if operation == COMPARE_EXCHANGE { vm.element_bits(kind, call.arg(3))? } else { operand };
    if index >= validate(vm, array.into())?.len(vm) {
        return Err(invalid_index(vm));
    }
    let element = array.data(vm).wrapping_add(index * kind.size() as usize);
    // SAFETY: the element is in bounds.
    let old = unsafe { read_bits(kind, element) };
    let new = match operation {
        LOAD => return vm.element_value(kind, old),
        ADD => old.wrapping_add(operand),
        SUBTRACT => old.wrapping_sub(operand),
        AND => old & operand,
        OR => old | operand,
        XOR => old ^ operand,
        COMPARE_EXCHANGE if (old ^ operand) << (64 - 8 * kind.size()) != 0 => old,
        _ => replacement,
    };
    array.require_writable(vm)?;
    // SAFETY: the element is in bounds, and may be written.
    unsafe { write_element(kind, element, new) };
    if operation == STORE { Ok(value) } else { vm.element_value(kind, old) }
}

pub fn is_lock_free(vm: Vm, call: &Call) -> Result {
    Ok([1.0, 2.0, 4.0, 8.0].contains(&vm.to_integer(call.arg(0))?).into())
}

pub fn pause(_: Vm, _: &Call) -> Result {
    Ok(Value::UNDEFINED)
}
