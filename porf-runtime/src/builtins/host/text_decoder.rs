//! `TextDecoder`, for UTF-8, UTF-16 and windows-1252, which the labels of Latin-1 and ASCII also mean.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::{Call, Class, Gc, Intrinsic, JsString, Payload, Result, StringBuilder, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// In the order of [`Encoding`], each with its name first.
const LABELS: [(Encoding, &str); 4] = [
    (Encoding::Utf8, "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8"),
    (Encoding::Utf16Le, "utf-16le utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2"),
    (Encoding::Utf16Be, "utf-16be unicodefffe"),
    (
        Encoding::Windows1252,
        "windows-1252 latin1 l1 ascii us-ascii ansi_x3.4-1968 iso-8859-1 iso8859-1 iso88591 iso_8859-1 \
         iso_8859-1:1987 iso-ir-100 csisolatin1 cp1252 x-cp1252 cp819 ibm819",
    ),
];

/// The bytes from 0x80 on, where windows-1252 differs from Latin-1.
const WINDOWS_1252: [u16; 32] = [
    0x20ac, 0x81, 0x201a, 0x192, 0x201e, 0x2026, 0x2020, 0x2021, 0x2c6, 0x2030, 0x160, 0x2039, 0x152, 0x8d, 0x17d,
    0x8f, 0x90, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014, 0x2dc, 0x2122, 0x161, 0x203a, 0x153, 0x9d,
    0x17e, 0x178,
];

const BYTE_ORDER_MARK: u16 = 0xfeff;

struct Decoder {
    encoding: Encoding,
    fatal: bool,
    keeps_mark: bool,
    /// Whether this stream has given any text, after which a byte order mark is a character.
    has_begun: bool,
    /// The start of a character that the last chunk cut short.
    pending: Vec<u8>,
}

/// The most bytes of a character that the next chunk may complete.
const MAX_PENDING: usize = 3;

impl Payload for Decoder {}

fn option(vm: Vm, options: Value, name: &str) -> Result<bool> {
    Ok(!options.is_nullish() && vm.to_boolean(vm.get(vm.require_object(options, "The options")?, vm.key(name)?)?))
}

fn encoding_of(vm: Vm, label: Value) -> Result<Encoding> {
    let wanted = vm.utf8(vm.to_string(label)?)?;
    let matches = |known: &str| known.eq_ignore_ascii_case(wanted.trim_ascii());
    let found = LABELS.iter().find(|(_, labels)| labels.split(' ').any(matches)).map(|&(encoding, _)| encoding);
    found.ok_or_else(|| vm.error(Intrinsic::RangeError, "The \"{}\" encoding is not supported", &[label]))
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let prototype = vm.prototype_from(call.require_new(vm, "TextDecoder")?, Intrinsic::TextDecoderPrototype)?;
    let encoding = call.arg(0).defined().map_or(Ok(Encoding::Utf8), |label| encoding_of(vm, label))?;
    let (fatal, keeps_mark) = (option(vm, call.arg(1), "fatal")?, option(vm, call.arg(1), "ignoreBOM")?);
    let decoder = Gc::new(vm, Decoder { encoding, fatal, keeps_mark, has_begun: false, pending: Vec::new() })?;
    vm.new_instance(Class::TextDecoder, prototype, &[decoder.into()]).map(Value::from)
}

fn this_decoder(vm: Vm, call: &Call) -> Result<Gc<Decoder>> {
    Ok(vm.this_of_class(call.this, Class::TextDecoder)?.payload(vm, 0))
}

fn name(vm: Vm, encoding: Encoding) -> Result {
    vm.string(LABELS[encoding as usize].1.split(' ').next().unwrap_or_default()).map(Value::from)
}

pub fn encoding(vm: Vm, call: &Call) -> Result {
    name(vm, this_decoder(vm, call)?.get(vm).encoding)
}

pub fn fatal(vm: Vm, call: &Call) -> Result {
    Ok(this_decoder(vm, call)?.get(vm).fatal.into())
}

pub fn ignore_bom(vm: Vm, call: &Call) -> Result {
    Ok(this_decoder(vm, call)?.get(vm).keeps_mark.into())
}

pub fn decode(vm: Vm, call: &Call) -> Result {
    let (handle, has_more) = (this_decoder(vm, call)?, option(vm, call.arg(1), "stream")?);
    // SAFETY: the call keeps its argument alive, and no JS runs from here on.
    let chunk = call.arg(0).defined().map_or(Ok(&[][..]), |source| unsafe { super::bytes_of(vm, source) })?;
    vm.check_room(chunk.len())?;
    vm.check_allocator(MAX_PENDING)?;
    let decoder = handle.get_mut(vm);
    let (pending, has_begun) = (core::mem::take(&mut decoder.pending), core::mem::take(&mut decoder.has_begun));
    let bytes = if pending.is_empty() { Cow::Borrowed(chunk) } else { Cow::Owned([&pending, chunk].concat()) };
    let (whole, cut) = bytes.split_at(bytes.len() - if has_more { cut_short(decoder.encoding, &bytes) } else { 0 });

    let text = convert(vm, handle.get(vm), whole)?;
    let decoder = handle.get_mut(vm);
    (decoder.pending, decoder.has_begun) = (cut.to_vec(), has_more && (has_begun || !whole.is_empty()));
    let drops_mark = !(has_begun || decoder.keeps_mark) && vm.view(text)?.get(0) == Some(BYTE_ORDER_MARK);
    vm.substring(text, drops_mark.into(), text.len(vm)).map(Value::from)
}

fn code_unit(encoding: Encoding, pair: [u8; 2]) -> u16 {
    if encoding == Encoding::Utf16Be { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
}

/// How many bytes at the end could be the start of a character.
fn cut_short(encoding: Encoding, bytes: &[u8]) -> usize {
    match encoding {
        Encoding::Utf8 => {
            let is_cut = |count: &usize| {
                let error = str::from_utf8(&bytes[bytes.len() - count..]).err();
                error.is_some_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
            };
            (1..=bytes.len().min(3)).find(is_cut).unwrap_or(0)
        }
        Encoding::Utf16Le | Encoding::Utf16Be => {
            let (pairs, odd) = bytes.as_chunks();
            let is_high = pairs.last().is_some_and(|&pair| (0xd800..0xdc00).contains(&code_unit(encoding, pair)));
            odd.len() + if is_high { 2 } else { 0 }
        }
        Encoding::Windows1252 => 0,
    }
}

fn convert(vm: Vm, &Decoder { encoding, fatal, .. }: &Decoder, bytes: &[u8]) -> Result<JsString> {
    let mut text = StringBuilder::new(vm);
    let replace = |text: &mut StringBuilder| match fatal {
        true => Err(vm.type_error_with("The encoded data was not valid for encoding {}", &[name(vm, encoding)?])),
        false => text.push_code_point(char::REPLACEMENT_CHARACTER.into()),
    };
    match encoding {
        Encoding::Utf8 | Encoding::Windows1252 if bytes.is_ascii() => return vm.latin1(bytes),
        Encoding::Utf8 => {
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid())?;
                if !chunk.invalid().is_empty() {
                    replace(&mut text)?;
                }
            }
        }
        Encoding::Utf16Le | Encoding::Utf16Be => {
            let whole = bytes.len() - cut_short(encoding, bytes);
            for character in char::decode_utf16(bytes[..whole].as_chunks().0.iter().map(|&it| code_unit(encoding, it)))
            {
                match character {
                    Ok(character) => text.push_code_point(character.into())?,
                    Err(_) => replace(&mut text)?,
                }
            }
            if whole < bytes.len() {
                replace(&mut text)?;
            }
        }
        Encoding::Windows1252 => {
            for &byte in bytes {
                text.push(WINDOWS_1252.get(usize::from(byte.wrapping_sub(0x80))).copied().unwrap_or(byte.into()))?;
            }
        }
    }
    text.finish()
}
