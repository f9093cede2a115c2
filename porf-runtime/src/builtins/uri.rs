//! Percent-encoding: the URI functions, `escape` and `unescape`.

use super::string::search::find_unit;
use crate::number::digit;
use crate::{Call, Intrinsic, Result, StringBuilder, Throw, Value, View, Vm};

/// The variant of the functions that take a whole URI, and so keep [`RESERVED`] as they find it.
const WHOLE: u8 = 1;
const RESERVED: u128 = ascii_set(b";/?:@&=+$,#");
const ALPHANUMERIC: u128 = ascii_set(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
const PERCENT: u16 = b'%' as u16;

fn malformed(vm: Vm) -> Throw {
    vm.error(Intrinsic::UriError, "URI malformed", &[])
}

const fn ascii_set(members: &[u8]) -> u128 {
    if let [first, rest @ ..] = members { 1 << *first | ascii_set(rest) } else { 0 }
}

fn is_in(set: u128, unit: u32) -> bool {
    set.checked_shr(unit).is_some_and(|shifted| shifted & 1 != 0)
}

fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}

#[inline(always)]
fn push_escape(output: &mut StringBuilder, byte: u8) -> Result<()> {
    let [high, low] = hex(byte);
    [b'%', high, low].into_iter().try_for_each(|unit| output.push(unit))
}

#[inline(always)]
fn hex_at(text: View, at: usize, digits: usize) -> Option<u16> {
    (at..at + digits).try_fold(0, |high, at| Some(high << 4 | digit(text.get(at)?, 16)? as u16))
}

pub fn encode(vm: Vm, call: &Call) -> Result {
    let string = vm.to_string(call.arg(0))?;
    let kept = const { ALPHANUMERIC | ascii_set(b"-_.!~*'()") } | if call.variant(vm) == WHOLE { RESERVED } else { 0 };
    let (text, mut output) = (vm.view(string)?, StringBuilder::new(vm));
    let mut at = text.units().take_while(|&unit| is_in(kept, unit.into())).count();
    if at == text.len() {
        return Ok(string.into());
    }
    output.reserve(text.len() + 2, false)?;
    output.push_view(text.slice(0..at))?;
    while let Some((code_point, width)) = text.code_point(at) {
        if is_in(kept, code_point) {
            output.push(code_point as u8)?;
        } else {
            let character = char::from_u32(code_point).ok_or_else(|| malformed(vm))?;
            character.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| push_escape(&mut output, byte))?;
        }
        at += width;
    }
    output.finish().map(Value::from)
}

/// The character that the escapes from `at` on spell in UTF-8.
fn escaped_character(text: View, at: usize) -> Option<char> {
    let byte_at = |at: usize| hex_at(text, at + 1, 2).filter(|_| text.get(at) == Some(PERCENT)).map(|byte| byte as u8);
    let first = byte_at(at)?;
    let count = first.leading_ones() as usize;
    let continued =
        |high: u32, index| Some(high << 6 | u32::from(byte_at(at + 3 * index).filter(|byte| byte >> 6 == 2)? & 0x3f));
    match count {
        0 => Some(first.into()),
        2..=4 => char::from_u32((1..count).try_fold((first & 0x7f >> count).into(), continued)?)
            .filter(|it| it.len_utf8() == count),
        _ => None,
    }
}

pub fn decode(vm: Vm, call: &Call) -> Result {
    let string = vm.to_string(call.arg(0))?;
    let (text, reserved) = (vm.view(string)?, if call.variant(vm) == WHOLE { RESERVED } else { 0 });
    let Some(mut at) = find_unit(text, PERCENT, 0) else { return Ok(string.into()) };
    let mut output = StringBuilder::new(vm);
    output.push_view(text.slice(0..at))?;
    while let Some(unit) = text.get(at) {
        let escaped =
            (unit == PERCENT).then(|| escaped_character(text, at).ok_or_else(|| malformed(vm))).transpose()?;
        let escaped = escaped.filter(|&character| !is_in(reserved, character.into()));
        output.push_code_point(escaped.map_or(unit.into(), u32::from))?;
        at += escaped.map_or(1, |character| 3 * character.len_utf8());
    }
    output.finish().map(Value::from)
}

pub fn escape(vm: Vm, call: &Call) -> Result {
    let mut output = StringBuilder::new(vm);
    for unit in vm.view(vm.to_string(call.arg(0))?)?.units() {
        match unit {
            _ if is_in(const { ALPHANUMERIC | ascii_set(b"@*_+-./") }, unit.into()) => output.push(unit)?,
            ..256 => push_escape(&mut output, unit as u8)?,
            _ => output.push_view(View::Narrow([*b"%u", hex((unit >> 8) as u8), hex(unit as u8)].as_flattened()))?,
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
