//! `DataView`.

use super::require_writable;
use crate::builtins::typed_array::{out_of_bounds, require_attached};
use crate::{Buffer, Call, Class, ElementKind, Gc, Intrinsic, Object, Prototype, Result, Value, Vm, write_element};

/// Its fields are the buffer, the offset and the length. The last two are plain integers, which look like small
/// doubles to the collector; the length is `undefined` if it tracks that of the buffer.
#[derive(Clone, Copy)]
pub struct DataView(Object);

impl DataView {
    pub fn of(vm: Vm, value: Value) -> Option<Self> {
        value.of_class(vm, Class::DataView).map(Self)
    }

    pub fn new(vm: Vm, prototype: Prototype, buffer: Gc<Buffer>, offset: u64, length: Option<u64>) -> Result<Self> {
        let fields = [buffer.into(), Value::from_bits(offset), length.map_or(Value::UNDEFINED, Value::from_bits)];
        vm.new_instance(Class::DataView, prototype, &fields).map(Self)
    }

    pub fn object(self) -> Object {
        self.0
    }

    pub fn buffer(self, vm: Vm) -> Gc<Buffer> {
        self.0.payload(vm, 0)
    }

    pub fn byte_offset(self, vm: Vm) -> u64 {
        self.0.field(vm, 1).bits()
    }

    /// `None` if it tracks the length of its buffer.
    pub fn fixed_length(self, vm: Vm) -> Option<u64> {
        self.0.field(vm, 2).defined().map(Value::bits)
    }

    /// `None` if it is out of bounds.
    #[inline]
    pub fn byte_length(self, vm: Vm) -> Option<u64> {
        let buffer = Some(self.buffer(vm).get(vm)).filter(|buffer| !buffer.is_detached())?;
        let room = (buffer.byte_length() as u64).checked_sub(self.byte_offset(vm))?;
        Some(self.fixed_length(vm).unwrap_or(room)).filter(|&length| length <= room)
    }

    /// The address of an element, with the errors of GetViewValue.
    #[inline]
    fn element(self, vm: Vm, index: u64, kind: ElementKind) -> Result<*mut u8> {
        if index + u64::from(kind.size()) > self.byte_length(vm).ok_or_else(|| out_of_bounds(vm))? {
            return Err(vm.range_error("Offset is outside the bounds of the DataView"));
        }
        Ok(self.buffer(vm).get(vm).data().wrapping_add((self.byte_offset(vm) + index) as usize))
    }
}

#[inline]
fn receiver(vm: Vm, call: &Call) -> Result<DataView> {
    vm.this_of_class(call.this, Class::DataView).map(DataView)
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    call.require_new(vm, "DataView")?;
    let buffer =
        vm.buffer_of(call.arg(0)).ok_or_else(|| vm.type_error_with("{} is not an ArrayBuffer", &[call.arg(0)]))?;
    let require_room = |end: u64, available: usize| match end <= available as u64 {
        true => Ok(()),
        false => Err(vm.range_error("The DataView would lie outside the bounds of its buffer")),
    };
    let offset = vm.to_index(call.arg(1))?;
    let available = require_attached(vm, buffer)?.byte_length();
    require_room(offset, available)?;
    let length = match call.arg(2).defined() {
        Some(length) => Some(vm.to_index(length)?),
        None => buffer.get(vm).max_byte_length().is_none().then(|| available as u64 - offset),
    };
    let end = offset + length.unwrap_or(0);
    require_room(end, available)?;
    let prototype = vm.prototype_for(call, Intrinsic::DataViewPrototype)?;
    require_room(end, require_attached(vm, buffer)?.byte_length())?;
    Ok(DataView::new(vm, prototype, buffer, offset, length)?.0.into())
}

pub fn buffer(vm: Vm, call: &Call) -> Result {
    Ok(vm.buffer_object(receiver(vm, call)?.buffer(vm), None)?.into())
}

pub fn byte_length(vm: Vm, call: &Call) -> Result {
    receiver(vm, call)?.byte_length(vm).map(Value::from).ok_or_else(|| out_of_bounds(vm))
}

pub fn byte_offset(vm: Vm, call: &Call) -> Result {
    byte_length(vm, call)?;
    Ok(receiver(vm, call)?.byte_offset(vm).into())
}

#[inline]
fn to_index(vm: Vm, value: Value) -> Result<u64> {
    value.as_int().and_then(|index| u64::try_from(index).ok()).map_or_else(|| vm.to_index(value), Ok)
}

/// Converts the low bytes between the machine's order and the one that was asked for.
#[inline]
fn reorder(vm: Vm, bits: u64, kind: ElementKind, little_endian: Value) -> u64 {
    if vm.to_boolean(little_endian) { bits } else { bits.swap_bytes() >> (64 - 8 * kind.size()) }
}

/// The variant is the element kind.
pub fn get(vm: Vm, call: &Call) -> Result {
    let (view, kind) = (receiver(vm, call)?, ElementKind::ALL[usize::from(call.variant(vm))]);
    let element = view.element(vm, to_index(vm, call.arg(0))?, kind)?;
    // SAFETY: the element is in bounds.
    let bits = unsafe { crate::typed_array::read_bits(kind, element) };
    vm.element_value(kind, reorder(vm, bits, kind, call.arg(1)))
}

/// The variant is the element kind.
pub fn set(vm: Vm, call: &Call) -> Result {
    let (view, kind) = (receiver(vm, call)?, ElementKind::ALL[usize::from(call.variant(vm))]);
    let (index, bits) = (to_index(vm, call.arg(0))?, vm.element_bits(kind, call.arg(1))?);
    let element = view.element(vm, index, kind)?;
    require_writable(vm, view.buffer(vm))?;
    // SAFETY: the element is in bounds, and may be written.
    unsafe { write_element(kind, element, reorder(vm, bits, kind, call.arg(2))) };
    Ok(Value::UNDEFINED)
}
