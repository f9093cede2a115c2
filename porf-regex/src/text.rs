//! UTF-16 that may have lone surrogates.

use alloc::vec::Vec;

/// The code point at an index, and how many units it takes.
pub(crate) fn code_point(units: &[u16], index: usize) -> Option<(u32, usize)> {
    let first = char::decode_utf16(units.get(index..)?.iter().copied()).next()?;
    Some(first.map_or((units[index].into(), 1), |character| (character.into(), character.len_utf16())))
}

/// It may be a lone surrogate.
pub fn push_code_point(text: &mut Vec<u16>, code_point: u32) {
    match char::from_u32(code_point) {
        Some(character) => text.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        None => text.push(code_point as u16),
    }
}

pub(crate) fn starts_with(units: &[u16], ascii: &str) -> bool {
    units.len() >= ascii.len() && ascii.bytes().zip(units).all(|(byte, &unit)| u16::from(byte) == unit)
}

pub(crate) fn occurrences(units: &[u16], ascii: &str) -> usize {
    (0..units.len()).filter(|&at| starts_with(&units[at..], ascii)).count()
}
