//! The globals that Node and browsers have in common, apart from `console`.

pub mod base64;
pub mod clone;
pub mod dom_exception;
pub mod text_decoder;
pub mod text_encoder;
pub mod timers;

use super::binary::data_view::DataView;
use super::typed_array::elements::{bytes, bytes_mut};
use crate::{Call, ElementKind, Result, Root, Throw, Value, Vm};

const MAX_RANDOM_BYTES: usize = 65_536;

/// The bytes of a buffer or of any view of one.
///
/// # Safety
///
/// While they are in use, `source` is alive and no JS runs.
unsafe fn bytes_of<'a>(vm: Vm, source: Value) -> Result<&'a [u8]> {
    let (buffer, offset, length) = match (source.as_typed_array(vm), DataView::of(vm, source), vm.buffer_of(source)) {
        (Some(array), ..) => return Ok(bytes(vm, array)),
        (_, Some(view), _) => {
            (view.buffer(vm), view.byte_offset(vm) as usize, view.byte_length(vm).unwrap_or(0) as usize)
        }
        (.., Some(buffer)) => (buffer, 0, buffer.get(vm).byte_length()),
        _ => return Err(vm.type_error_with("{} is neither a buffer nor a view of one", &[source])),
    };
    // SAFETY: the range is empty or within the buffer, and the caller keeps it so.
    Ok(unsafe { core::slice::from_raw_parts(buffer.get(vm).data().wrapping_add(offset), length) })
}

pub fn get_random_values(vm: Vm, call: &Call) -> Result {
    let is_float = |kind| matches!(kind, ElementKind::Float16 | ElementKind::Float32 | ElementKind::Float64);
    let Some(array) = call.arg(0).as_typed_array(vm).filter(|array| !is_float(array.kind(vm))) else {
        return Err(dom_exception::throw(vm, "TypeMismatchError", "The argument must be a typed array of integers"));
    };
    if bytes(vm, array).len() > MAX_RANDOM_BYTES {
        return Err(dom_exception::throw(vm, "QuotaExceededError", "The array is longer than 65,536 bytes"));
    }
    if (vm.host().random)(bytes_mut(vm, array)?) { Ok(array.into()) } else { Err(no_randomness(vm)) }
}

fn no_randomness(vm: Vm) -> Throw {
    dom_exception::throw(vm, "OperationError", "The system gave no random bytes")
}

/// A version 4 UUID.
pub fn random_uuid(vm: Vm, _: &Call) -> Result {
    let (mut text, mut random) = (*b"xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx", [0; 36]);
    if !(vm.host().random)(&mut random) {
        return Err(no_randomness(vm));
    }
    for (digit, bits) in text.iter_mut().zip(random.map(usize::from)) {
        *digit = match *digit {
            b'x' => b"0123456789abcdef"[bits % 16],
            b'y' => b"89ab"[bits % 4],
            fixed => fixed,
        };
    }
    vm.latin1(&text).map(Value::from)
}

/// The clock's reading when the instance first asked for it.
fn origin(vm: Vm) -> f64 {
    vm.root(Root::TimeOrigin).and_then(Value::as_number).unwrap_or_else(|| {
        let now = (vm.host().monotonic)();
        vm.set_root(Root::TimeOrigin, now);
        now
    })
}

pub fn performance_now(vm: Vm, _: &Call) -> Result {
    let origin = origin(vm);
    Ok(((vm.host().monotonic)() - origin).into())
}

pub fn time_origin(vm: Vm, _: &Call) -> Result {
    let origin = origin(vm);
    Ok(((vm.host().now)() - ((vm.host().monotonic)() - origin)).into())
}
