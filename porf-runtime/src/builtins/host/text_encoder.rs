//! `TextEncoder`.

use crate::builtins::typed_array::elements::bytes_mut;
use crate::{Call, Class, ElementKind, Intrinsic, Result, Value, View, Vm, atom};

pub fn construct(vm: Vm, call: &Call) -> Result {
    let prototype = vm.prototype_from(call.require_new(vm, "TextEncoder")?, Intrinsic::TextEncoderPrototype)?;
    vm.new_instance(Class::TextEncoder, prototype, &[]).map(Value::from)
}

pub fn encoding(vm: Vm, call: &Call) -> Result {
    vm.this_of_class(call.this, Class::TextEncoder)?;
    vm.string("utf-8").map(Value::from)
}

fn characters(text: View) -> impl Iterator<Item = char> {
    char::decode_utf16(text.units()).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Writes as many whole characters as fit, and gives the code units read and the bytes written.
fn fill(text: View, bytes: &mut [u8]) -> (usize, usize) {
    if let View::Narrow(units) = text.slice(0..text.len().min(bytes.len()))
        && units.is_ascii()
    {
        bytes[..units.len()].copy_from_slice(units);
        return (units.len(), units.len());
    }
    let (mut read, mut written) = (0, 0);
    for character in characters(text) {
        let Some(room) = bytes.get_mut(written..written + character.len_utf8()) else { break };
        (read, written) = (read + character.len_utf16(), written + character.encode_utf8(room).len());
    }
    (read, written)
}

pub fn encode(vm: Vm, call: &Call) -> Result {
    vm.this_of_class(call.this, Class::TextEncoder)?;
    let text = vm.view(vm.to_string(call.arg(0).defined().unwrap_or(atom::empty.into()))?)?;
    let length = match text {
        View::Narrow(units) => units.len() + units.iter().filter(|unit| !unit.is_ascii()).count(),
        View::Wide(_) => characters(text).map(char::len_utf8).sum(),
    };
    let array = vm.new_typed_array(ElementKind::Uint8, Intrinsic::Uint8ArrayPrototype.into(), length as u64)?;
    fill(text, bytes_mut(vm, array)?);
    Ok(array.into())
}

pub fn encode_into(vm: Vm, call: &Call) -> Result {
    vm.this_of_class(call.this, Class::TextEncoder)?;
    let text = vm.view(vm.to_string(call.arg(0))?)?;
    let array = call.arg(1).as_typed_array(vm).filter(|array| array.kind(vm) == ElementKind::Uint8);
    let array = array.ok_or_else(|| vm.type_error("The destination must be a Uint8Array"))?;
    let ((read, written), result) = (fill(text, bytes_mut(vm, array)?), vm.new_object()?);
    vm.create_data_property(result, vm.key("read")?, read)?;
    vm.create_data_property(result, vm.key("written")?, written)?;
    Ok(result.into())
}
