//! `Uint8Array` to and from base64 and hex.

use porf_abi::builtins::binary::HEX;

use crate::builtins::typed_array::elements::{bytes, bytes_mut, scratch};
use crate::builtins::typed_array::validate;
use crate::{Call, ElementKind, Intrinsic, Result, TypedArray, Value, View, Vm};

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BASE64_URL: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Hex,
    Base64 { url: bool, last_chunk: LastChunk },
}

/// How far decoding has got, in code units and in bytes.
#[derive(Default)]
pub(crate) struct Progress {
    pub read: usize,
    pub written: usize,
}

fn receiver(vm: Vm, this: Value) -> Result<TypedArray> {
    let array = this.as_typed_array(vm).filter(|array| array.kind(vm) == ElementKind::Uint8);
    array.ok_or_else(|| vm.incompatible_receiver(this))
}

fn option(vm: Vm, options: Value, name: &str) -> Result {
    options.defined().map_or(Ok(options), |options| vm.get(vm.require_object(options, "The options")?, vm.key(name)?))
}

/// Which of these strings an option is; the first, if it is not given.
fn choice(vm: Vm, options: Value, name: &str, choices: &[&str]) -> Result<usize> {
    let Some(value) = option(vm, options, name)?.defined() else { return Ok(0) };
    let text = value.as_string().map(|string| vm.view(string)).transpose()?;
    match choices.iter().position(|choice| text.is_some_and(|text| text.is(choice))) {
        Some(position) => Ok(position),
        None => Err(vm.type_error_with("Invalid {} option: {}", &[vm.string(name)?.into(), value])),
    }
}

fn is_url_alphabet(vm: Vm, options: Value) -> Result<bool> {
    Ok(choice(vm, options, "alphabet", &["base64", "base64url"])? == 1)
}

pub fn to_base64(vm: Vm, call: &Call) -> Result {
    let array = receiver(vm, call.this)?;
    let url = is_url_alphabet(vm, call.arg(0))?;
    let padded = !vm.to_boolean(option(vm, call.arg(0), "omitPadding")?);
    let length = validate(vm, call.this)?.len(vm) as u64;
    let length = if padded { length.div_ceil(3) * 4 } else { (length * 4).div_ceil(3) };
    let (string, text) = vm.new_narrow(length as usize)?;
    encode_base64(bytes(vm, array), text, url);
    Ok(string.into())
}

/// `text` has room for the digits, and for the padding if that is wanted.
pub(crate) fn encode_base64(bytes: &[u8], text: &mut [u8], url: bool) {
    let alphabet = if url { BASE64_URL } else { BASE64 };
    let digits = |[a, b, c]: [u8; 3]| {
        [18, 12, 6, 0].map(|shift| alphabet[u32::from_be_bytes([0, a, b, c]) as usize >> shift & 63])
    };
    let (groups, rest) = bytes.as_chunks::<3>();
    let (whole, end) = text.split_at_mut(4 * groups.len());
    whole.as_chunks_mut().0.iter_mut().zip(groups).for_each(|(quad, &group)| *quad = digits(group));
    let last = digits(core::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
    for (index, (unit, digit)) in end.iter_mut().zip(last).enumerate() {
        *unit = if index <= rest.len() { digit } else { b'=' };
    }
}

pub fn to_hex(vm: Vm, call: &Call) -> Result {
    let array = validate(vm, receiver(vm, call.this)?.into())?;
    let (string, text) = vm.new_narrow(2 * array.len(vm))?;
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    text.as_chunks_mut()
        .0
        .iter_mut()
        .zip(bytes(vm, array))
        .for_each(|(pair, byte)| *pair = [digit(byte >> 4), digit(byte & 15)]);
    Ok(string.into())
}

/// The text that is to be decoded, and its format.
fn input<'a>(vm: Vm, call: &Call) -> Result<(View<'a>, Format)> {
    let text = call.arg(0).as_string().ok_or_else(|| vm.type_error_with("{} is not a string", &[call.arg(0)]))?;
    if call.variant(vm) == HEX {
        return Ok((vm.view(text)?, Format::Hex));
    }
    let url = is_url_alphabet(vm, call.arg(1))?;
    let handling = choice(vm, call.arg(1), "lastChunkHandling", &["loose", "strict", "stop-before-partial"])?;
    let last_chunk = [LastChunk::Loose, LastChunk::Strict, LastChunk::StopBeforePartial][handling];
    Ok((vm.view(text)?, Format::Base64 { url, last_chunk }))
}

/// `fromBase64` and `fromHex`.
pub fn from(vm: Vm, call: &Call) -> Result {
    let (text, format) = input(vm, call)?;
    // There is room to spare, so that decoding never stops for lack of it.
    let mut output = scratch(vm, text.len() + 3)?;
    output.resize(text.len() + 3, 0);
    let Progress { written, .. } = format.decode(text, &mut output).ok_or_else(|| format.error(vm))?;
    let array = vm.new_typed_array(ElementKind::Uint8, Intrinsic::Uint8ArrayPrototype.into(), written as u64)?;
    bytes_mut(vm, array)?.copy_from_slice(&output[..written]);
    Ok(array.into())
}

/// `setFromBase64` and `setFromHex`.
pub fn set_from(vm: Vm, call: &Call) -> Result {
    receiver(vm, call.this)?;
    let (text, format) = input(vm, call)?;
    let progress = format.decode(text, bytes_mut(vm, validate(vm, call.this)?)?).ok_or_else(|| format.error(vm))?;
    let result = vm.new_object()?;
    vm.create_data_property(result, vm.key("read")?, progress.read)?;
    vm.create_data_property(result, vm.key("written")?, progress.written)?;
    Ok(result.into())
}

impl Format {
    /// Decodes until the text ends or the output is full. For bad text it gives `None`, having written what came before.
    pub fn decode(self, text: View, output: &mut [u8]) -> Option<Progress> {
        match self {
            Self::Hex => decode_hex(text, output),
            Self::Base64 { url, last_chunk } => decode_base64(text, output, url, last_chunk),
        }
    }

    fn error(self, vm: Vm) -> crate::Throw {
        vm.syntax_error(if matches!(self, Self::Hex) {
            "The string is not valid hex"
        } else {
            "The string is not valid base64"
        })
    }
}

fn decode_hex(text: View, output: &mut [u8]) -> Option<Progress> {
    let written = text.len().is_multiple_of(2).then_some(output.len().min(text.len() / 2))?;
    let digit = |index: usize| crate::number::digit(text.get(index)?, 16);
    for (index, byte) in output[..written].iter_mut().enumerate() {
        *byte = (digit(2 * index)? << 4 | digit(2 * index + 1)?) as u8;
    }
    Some(Progress { read: 2 * written, written })
}

/// The value of each byte as a digit, or 64.
const fn digit_values(alphabet: &[u8; 64]) -> [u8; 256] {
    let (mut values, mut digit) = ([64; 256], 0);
    while digit < 64 {
        values[alphabet[digit] as usize] = digit as u8;
        digit += 1;
    }
    values
}

/// FromBase64.
fn decode_base64(text: View, output: &mut [u8], url: bool, last_chunk: LastChunk) -> Option<Progress> {
    const PADDING: u16 = b'=' as u16;
    let values = if url { &const { digit_values(BASE64_URL) } } else { &const { digit_values(BASE64) } };
    let mut done = Progress::default();
    if let View::Narrow(units) = text {
        for (quad, group) in units.as_chunks::<4>().0.iter().zip(output.as_chunks_mut::<3>().0) {
            let [a, b, c, d] = quad.map(|unit| values[usize::from(unit)]);
            if (a | b | c | d) >= 64 {
                break;
            }
            *group = [a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d];
            done = Progress { read: done.read + 4, written: done.written + 3 };
        }
    }
    let mut units = (done.read..text.len()).filter_map(|index| Some((index + 1, text.get(index)?)));
    let mut next = || units.find(|&(_, unit)| !matches!(unit, 9 | 10 | 12 | 13 | 32));
    let (mut chunk, mut digits) = (0u32, 0);
    let is_padded = loop {
        if done.written == output.len() {
            return Some(done);
        }
        let (end, unit) = match next() {
            None => break false,
            Some((_, PADDING)) => break true,
            Some(found) => found,
        };
        let value = values.get(usize::from(unit)).filter(|&&value| value < 64)?;
        if digits > output.len() - done.written {
            return Some(done);
        }
        (chunk, digits) = (chunk << 6 | u32::from(*value), digits + 1);
        if digits == 4 {
            output[done.written..done.written + 3].copy_from_slice(&chunk.to_be_bytes()[1..]);
            (done, chunk, digits) = (Progress { read: end, written: done.written + 3 }, 0, 0);
        }
    };
    let is_complete = match (digits, is_padded) {
        (0, false) | (3, true) => true,
        (0 | 1, true) => return None,
        (2, true) => next().map_or(Some(false), |(_, unit)| (unit == PADDING).then_some(true))?,
        _ => false,
    };
    if !is_complete && last_chunk == LastChunk::StopBeforePartial {
        return Some(done);
    }
    let (count, group) = (digits.saturating_sub(1), (chunk << (24 - 6 * digits)).to_be_bytes());
    let is_valid = match last_chunk {
        LastChunk::Strict => is_complete && group[1 + count] == 0,
        _ => is_complete || (!is_padded && digits > 1),
    };
    (is_valid && next().is_none()).then(|| {
        output[done.written..done.written + count].copy_from_slice(&group[1..=count]);
        Progress { read: text.len(), written: done.written + count }
    })
}
