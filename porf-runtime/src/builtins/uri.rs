//! Percent-encoding: the URI functions, `escape` and `unescape`.

use crate::number::parse_digits;
use crate::{Call, Intrinsic, Result, StringBuilder, Throw, Value, View, Vm};

/// The variant of the functions that take a whole URI, and so keep [`RESERVED`] as they find it.
const WHOLE: u8 = 1;
const RESERVED: &[u8] = b";/?:@&=+$,#";
const PERCENT: u16 = b'%' as u16;

fn malformed(vm: Vm) -> Throw {
    vm.error(Intrinsic::UriError, "URI malformed", &[])
}

fn is_kept(unit: u32, marks: &[u8]) -> bool {
    u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
}

fn push_escape(output: &mut StringBuilder, prefix: &str, value: u16, digits: u32) -> Result<()> {
    output.push_str(prefix)?;
    (0..digits).rev().try_for_each(|place| output.push(b"0123456789ABCDEF"[usize::from(value >> (4 * place) & 15)]))
}

fn hex_at(text: View, at: usize, digits: usize) -> Option<u16> {
    let (value, count) = parse_digits(text.slice(at.min(text.len())..text.len().min(at + digits)), 16);
    (count == digits).then_some(value as u16)
}

pub fn encode(vm: Vm, call: &Call) -> Result {
    let text = vm.view(vm.to_string(call.arg(0))?)?;
    let reserved = if call.variant(vm) == WHOLE { RESERVED } else { &[] };
    let mut output = StringBuilder::new(vm);
    for character in char::decode_utf16(text.units()) {
        let character = character.map_err(|_| malformed(vm))?;
        if is_kept(character.into(), b"-_.!~*'()") || is_kept(character.into(), reserved) {
            output.push(character as u8)?;
        } else {
            character
                .encode_utf8(&mut [0; 4])
                .bytes()
                .try_for_each(|byte| push_escape(&mut output, "%", byte.into(), 2))?;
        }
    }
    output.finish().map(Value::from)
}

/// The character that the escapes from `at` on spell in UTF-8.
fn escaped_character(text: View, at: usize) -> Option<char> {
    let byte_at = |at: usize| hex_at(text, at + 1, 2).filter(|_| text.get(at) == Some(PERCENT)).map(|byte| byte as u8);
    let mut bytes = [0; 4];
    let bytes = bytes.get_mut(..byte_at(at)?.leading_ones().max(1) as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = byte_at(at + 3 * index)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

pub fn decode(vm: Vm, call: &Call) -> Result {
    let text = vm.view(vm.to_string(call.arg(0))?)?;
    let reserved = if call.variant(vm) == WHOLE { RESERVED } else { &[] };
    let (mut output, mut at) = (StringBuilder::new(vm), 0);
    while let Some(unit) = text.get(at) {
        let escaped =
            (unit == PERCENT).then(|| escaped_character(text, at).ok_or_else(|| malformed(vm))).transpose()?;
        let escaped = escaped.filter(|&character| !character.is_ascii() || !reserved.contains(&(character as u8)));
        output.push_code_point(escaped.map_or(unit.into(), u32::from))?;
        at += escaped.map_or(1, |character| 3 * character.len_utf8());
    }
    output.finish().map(Value::from)
}

pub fn escape(vm: Vm, call: &Call) -> Result {
    let mut output = StringBuilder::new(vm);
    for unit in vm.view(vm.to_string(call.arg(0))?)?.units() {
        match unit {
            _ if is_kept(unit.into(), b"@*_+-./") => output.push(unit)?,
            ..256 => push_escape(&mut output, "%", unit, 2)?,
            _ => push_escape(&mut output, "%u", unit, 4)?,
        }
    }
    output.finish().map(Value::from)
}

pub fn unescape(vm: Vm, call: &Call) -> Result {
    let text = vm.view(vm.to_string(call.arg(0))?)?;
    let (mut output, mut at) = (StringBuilder::new(vm), 0);
    while let Some(unit) = text.get(at) {
        let escaped = match text.get(at + 1) {
            _ if unit != PERCENT => None,
            Some(0x75) => hex_at(text, at + 2, 4).map(|unit| (unit, 6)),
            _ => hex_at(text, at + 1, 2).map(|unit| (unit, 3)),
        };
        let (unit, length) = escaped.unwrap_or((unit, 1));
        output.push(unit)?;
        at += length;
    }
    output.finish().map(Value::from)
}
