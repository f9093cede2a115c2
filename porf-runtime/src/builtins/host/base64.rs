//! `atob` and `btoa`.

use super::dom_exception;
use crate::builtins::binary::encoding::{Format, LastChunk, encode_base64};
use crate::{Call, JsString, Result, Value, View, Vm};

fn argument(vm: Vm, call: &Call) -> Result<JsString> {
    vm.to_string(*call.args.first().ok_or_else(|| vm.type_error("The text to convert is missing"))?)
}

pub fn btoa(vm: Vm, call: &Call) -> Result {
    let text = argument(vm, call)?;
    let text = if text.is_wide(vm) { vm.string_from(vm.view(text)?)? } else { text };
    let View::Narrow(bytes) = vm.view(text)? else {
        return Err(dom_exception::throw(vm, "InvalidCharacterError", "Invalid character"));
    };
    let (encoded, digits) = vm.new_narrow(bytes.len().div_ceil(3) * 4)?;
    encode_base64(bytes, digits, false);
    Ok(encoded.into())
}

pub fn atob(vm: Vm, call: &Call) -> Result {
    let text = vm.view(argument(vm, call)?)?;
    // There is room to spare, so that decoding never stops for lack of it.
    let (decoded, bytes) = vm.new_narrow(text.len() / 4 * 3 + 6)?;
    let format = Format::Base64 { url: false, last_chunk: LastChunk::Loose };
    let Some(progress) = format.decode(text, bytes) else {
        return Err(dom_exception::throw(
            vm,
            "InvalidCharacterError",
            "The string to be decoded is not correctly encoded.",
        ));
    };
    vm.substring(decoded, 0, progress.written).map(Value::from)
}
