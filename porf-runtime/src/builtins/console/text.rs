//! Puts the pieces of console output together. They are JS strings, so they count towards the instance's limits.

use crate::{JsString, Result, StringBuilder, Value, View, Vm};

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Literal(&'a str),
    Text(JsString),
    Count(usize),
    Spaces(usize),
}

impl<'a> From<&'a str> for Part<'a> {
    fn from(text: &'a str) -> Self {
        Part::Literal(text)
    }
}

impl From<JsString> for Part<'_> {
    fn from(text: JsString) -> Self {
        Part::Text(text)
    }
}

impl From<usize> for Part<'_> {
    fn from(count: usize) -> Self {
        Part::Count(count)
    }
}

/// Concatenates strings and counts: `text!(vm, "[", name, "]")`.
macro_rules! text {
    ($vm:expr, $($part:expr),+ $(,)?) => {
        $crate::builtins::console::text::concatenate($vm, &[$($crate::builtins::console::text::Part::from($part)),+])
    };
}
pub(super) use text;

pub fn concatenate(vm: Vm, parts: &[Part]) -> Result<JsString> {
    let mut builder = StringBuilder::new(vm);
    for &part in parts {
        match part {
            Part::Literal(text) => builder.push_str(text)?,
            Part::Text(text) => builder.push_string(text)?,
            Part::Count(count) => builder.push_string(vm.number_to_string(count as f64)?)?,
            Part::Spaces(count) => (0..count).try_for_each(|_| builder.push(b' '))?,
        }
    }
    builder.finish()
}

/// An item of a list that holds only strings.
pub fn item(value: Value) -> JsString {
    value.as_string().unwrap_or(JsString::EMPTY)
}

pub fn join(vm: Vm, items: &[Value], separator: JsString) -> Result<JsString> {
    let mut builder = StringBuilder::new(vm);
    for (index, &value) in items.iter().enumerate() {
        builder.push_string(if index == 0 { JsString::EMPTY } else { separator })?;
        builder.push_string(item(value))?;
    }
    builder.finish()
}

pub fn contains(text: View, ascii: u8) -> bool {
    text.units().any(|unit| unit == ascii.into())
}

/// Starts every line but the first with spaces.
pub fn indent(vm: Vm, text: JsString, spaces: usize) -> Result<JsString> {
    let mut builder = StringBuilder::new(vm);
    for unit in vm.view(text)?.units() {
        builder.push(unit)?;
        (0..if unit == b'\n'.into() { spaces } else { 0 }).try_for_each(|_| builder.push(b' '))?;
    }
    builder.finish()
}

/// The columns that it takes on a terminal, going by blocks of Unicode rather than by a table of characters.
pub fn width(vm: Vm, text: JsString) -> Result<usize> {
    let columns = |unit| match unit {
        0x300..=0x36f | 0x200b..=0x200f | 0x20d0..=0x20ff | 0xfe00..=0xfe0f => 0,
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0xff01..=0xff60 => 2,
        _ => 1,
    };
    Ok(vm.view(text)?.units().map(columns).sum())
}

/// Gives two digits.
pub fn push_hex(builder: &mut StringBuilder, byte: u8, digits: &[u8; 16]) -> Result<()> {
    builder.push_view(View::Narrow(&[byte >> 4, byte & 15].map(|half| digits[usize::from(half)])))
}

pub const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";

/// A string literal, in the first kind of quotes that needs no escape.
pub fn quote(vm: Vm, text: View) -> Result<JsString> {
    let interpolates = text.units().zip(text.units().skip(1)).any(|pair| pair == (b'$'.into(), b'{'.into()));
    let is_free = |mark: &u8| !(contains(text, *mark) || *mark == b'`' && interpolates);
    let mark = b"'\"`".iter().copied().find(is_free).unwrap_or(b'\'');
    let mut builder = StringBuilder::new(vm);
    builder.push(mark)?;
    let mut index = 0;
    while let Some((code_point, length)) = text.code_point(index) {
        index += length;
        match code_point {
            8..=10 | 12 | 13 => builder.push_view(View::Narrow(&[b'\\', b"btn_fr"[code_point as usize - 8]]))?,
            ..0x20 | 0x7f..0xa0 => {
                builder.push_str("\\x")?;
                push_hex(&mut builder, code_point as u8, UPPER_HEX)?;
            }
            0xd800..0xe000 => {
                builder.push_str("\\u")?;
                push_hex(&mut builder, (code_point >> 8) as u8, LOWER_HEX)?;
                push_hex(&mut builder, code_point as u8, LOWER_HEX)?;
            }
            _ if code_point == mark.into() || code_point == b'\\'.into() => {
                builder.push_view(View::Narrow(&[b'\\', code_point as u8]))?;
            }
            _ => builder.push_code_point(code_point)?,
        }
    }
    builder.push(mark)?;
    builder.finish()
}
