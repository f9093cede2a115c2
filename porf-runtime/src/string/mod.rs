//! Strings: flat ones, slices of them, and ropes.

mod builder;
mod hash;
mod intern;
mod rope;
mod view;

use porf_abi::layout::cell;
use porf_abi::layout::string::{DATA, INLINE, INTERNED, LENGTH, MAX_LENGTH, TWO_BYTE};
use porf_abi::memory::{CHARACTER_SIZE, CHARACTERS};

pub use self::builder::StringBuilder;
pub(crate) use self::intern::well_known_symbol_name;
pub use self::view::{View, is_whitespace};
use crate::{JsString, Result, Vm, atom};

/// The cell holds two references in place of code units. A rope has its halves there; anything else has the cell
/// that owns its code units, and 0.
pub(crate) const INDIRECT: u16 = 4;
/// In place of its hash it has the equal interned string, so that using it as a key again takes no search.
pub(crate) const TWINNED: u16 = 32;
pub(crate) const LEFT: u32 = INLINE;
pub(crate) const RIGHT: u32 = INLINE + 4;
const INDIRECT_SIZE: u32 = 32;

/// Shorter strings are copied, not shared.
const MIN_SHARED: usize = 24;
const SHORT: usize = 32;
/// A narrow string up to this length is moved as one word, with no branch on its length.
const WORD: usize = 16;

impl JsString {
    pub const EMPTY: Self = atom::empty.string();

    #[inline]
    pub const fn character(unit: u8) -> Self {
        Self::at(CHARACTERS + CHARACTER_SIZE * unit as u32)
    }

    /// In code units.
    #[inline]
    pub fn len(self, vm: Vm) -> usize {
        vm.load::<u32>(self.address() + LENGTH) as usize
    }

    #[inline]
    pub fn is_empty(self, vm: Vm) -> bool {
        self.len(vm) == 0
    }

    #[inline]
    pub fn is_wide(self, vm: Vm) -> bool {
        vm.flags(self.address()) & TWO_BYTE != 0
    }

    #[inline]
    pub fn is_interned(self, vm: Vm) -> bool {
        vm.flags(self.address()) & INTERNED != 0
    }

    /// 0 in a rope.
    #[inline]
    pub(crate) fn data(self, vm: Vm) -> u32 {
        vm.load(self.address() + DATA)
    }

    /// The string must not be a rope.
    #[inline]
    pub(crate) fn flat_view<'a>(self, vm: Vm) -> View<'a> {
        let (data, length) = (self.data(vm), self.len(vm) as u32);
        if self.is_wide(vm) { View::Wide(vm.slice(data, length)) } else { View::Narrow(vm.slice(data, length)) }
    }

    /// Its text, if it is flat, ASCII and no longer than a few words.
    #[inline]
    pub fn short_ascii<'a>(self, vm: Vm) -> Option<&'a str> {
        let is_plain = self.len(vm) <= SHORT && self.data(vm) != 0 && !self.is_wide(vm);
        let units: &[u8] = is_plain.then(|| vm.slice(self.data(vm), self.len(vm) as u32))?;
        // SAFETY: ASCII is UTF-8.
        is_ascii(units).then(|| unsafe { str::from_utf8_unchecked(units) })
    }

    /// The cell that holds the code units of a string that is not a rope.
    fn owner(self, vm: Vm) -> Self {
        if vm.flags(self.address()) & INDIRECT == 0 { self } else { vm.load(self.address() + LEFT) }
    }

    /// Overwrites code units of a string that is being made. If it is narrow, `source` must fit.
    #[inline(always)]
    fn fill(self, vm: Vm, start: usize, source: View) {
        match source {
            View::Narrow(units) if !self.is_wide(vm) => {
                copy_bytes(vm.slice(self.data(vm) + start as u32, units.len() as u32), units)
            }
            _ => self.fill_wide(vm, start, source),
        }
    }

    #[inline(never)]
    fn fill_wide(self, vm: Vm, start: usize, source: View) {
        let (data, start, count) = (self.data(vm), start as u32, source.len() as u32);
        match (self.is_wide(vm), source) {
            (false, View::Narrow(units)) => vm.slice(data + start, count).copy_from_slice(units),
            (true, View::Wide(units)) => vm.slice(data + 2 * start, count).copy_from_slice(units),
            (false, View::Wide(units)) => {
                vm.slice(data + start, count).iter_mut().zip(units).for_each(|(to, &unit)| *to = unit as u8);
            }
            (true, View::Narrow(units)) => {
                vm.slice(data + 2 * start, count).iter_mut().zip(units).for_each(|(to, &unit)| *to = u16::from(unit));
            }
        }
    }
}

/// The standard method reads a short text byte by byte.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    match (bytes.len(), bytes.last_chunk()) {
        (..=SHORT, Some(&last)) => {
            let words = bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
            words.fold(u64::from_ne_bytes(last), |all, word| all | word) & 0x8080_8080_8080_8080 == 0
        }
        _ => bytes.is_ascii(),
    }
}

/// Most strings are so short that calling `memcpy` would take longer than copying.
#[inline(always)]
pub(crate) fn copy_bytes(to: &mut [u8], from: &[u8]) {
    #[inline(always)]
    fn ends<const N: usize>(to: &mut [u8], from: &[u8]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..from.len()].copy_from_slice(&from[last..]);
    }
    match from.len() {
        0 => {}
        length @ 1..4 => (to[0], to[length / 2], to[length - 1]) = (from[0], from[length / 2], from[length - 1]),
        4..8 => ends::<4>(to, from),
        8..16 => ends::<8>(to, from),
        16..=32 => ends::<16>(to, from),
        _ => to.copy_from_slice(from),
    }
}

impl Vm {
    /// Throws a RangeError if no string can be this long.
    #[inline]
    pub fn check_string_length(self, length: usize) -> Result<()> {
        if length > MAX_LENGTH as usize { Err(self.range_error("Invalid string length")) } else { Ok(()) }
    }

    #[inline]
    fn new_flat(self, length: usize, wide: bool) -> Result<JsString> {
        self.check_string_length(length)?;
        let cell = self.allocate_inline(cell::KIND_STRING, INLINE + ((length as u32) << u32::from(wide)))?;
        self.set_flags(cell, if wide { TWO_BYTE } else { 0 });
        self.store(cell + LENGTH, [length as u32, cell + INLINE]);
        Ok(JsString::at(cell))
    }

    /// The narrow code units at an address in the heap, and what follows them, unless that is on another page.
    #[inline(always)]
    fn bytes_at<const N: usize>(self, address: u32) -> Option<[u8; N]> {
        (address % 4096 <= 4096 - N as u32).then(|| self.load(address))
    }

    #[inline(always)]
    fn word_at(self, address: u32) -> Option<u128> {
        self.bytes_at(address).map(u128::from_le_bytes)
    }

    /// The length is from 2 to [`WORD`]. The bytes after the string mean nothing.
    #[inline(always)]
    pub(crate) fn string_of_word(self, length: usize, word: u128) -> Result<JsString> {
        let cell = self.allocate_inline(cell::KIND_STRING, INLINE + WORD as u32)?;
        self.store(cell + LENGTH, [length as u32, cell + INLINE]);
        self.store(cell + INLINE, word.to_le_bytes());
        Ok(JsString::at(cell))
    }

    #[inline]
    fn new_indirect(self, length: usize, wide: bool, data: u32, references: [u32; 2]) -> Result<JsString> {
        let cell = self.allocate_inline(cell::KIND_STRING, INDIRECT_SIZE)?;
        self.set_flags(cell, if wide { INDIRECT | TWO_BYTE } else { INDIRECT });
        self.store(cell + LENGTH, [length as u32, data]);
        self.store(cell + LEFT, references);
        Ok(JsString::at(cell))
    }

    /// A string of zeroes, and its code units to fill in before it is used.
    pub fn new_narrow<'a>(self, length: usize) -> Result<(JsString, &'a mut [u8])> {
        self.new_flat(length, false).map(|string| (string, self.slice(string.data(self), length as u32)))
    }

    /// A string of zeroes, and its code units to fill in before it is used.
    pub fn new_wide<'a>(self, length: usize) -> Result<(JsString, &'a mut [u16])> {
        self.new_flat(length, true).map(|string| (string, self.slice(string.data(self), length as u32)))
    }

    #[inline(never)]
    pub fn string(self, text: &str) -> Result<JsString> {
        match text.len() {
            _ if !is_ascii(text.as_bytes()) => self.string_beyond_ascii(text),
            ..2 => self.latin1(text.as_bytes()),
            length => {
                self.new_flat(length, false).inspect(|string| string.fill(self, 0, View::Narrow(text.as_bytes())))
            }
        }
    }

    #[inline(never)]
    fn string_beyond_ascii(self, text: &str) -> Result<JsString> {
        // Each first byte of a character makes a code unit, and that of a long one makes two.
        let length = text.bytes().map(|byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum();
        if text.bytes().fold(0, u8::max) >= 0xc4 {
            let (string, units) = self.new_wide(length)?;
            units.iter_mut().zip(text.encode_utf16()).for_each(|(unit, next)| *unit = next);
            return Ok(string);
        }
        let (string, units) = self.new_narrow(length)?;
        units.iter_mut().zip(text.chars()).for_each(|(unit, next)| *unit = next as u8);
        Ok(if let [only] = *units { JsString::character(only) } else { string })
    }

    #[inline(never)]
    pub fn latin1(self, units: &[u8]) -> Result<JsString> {
        self.string_from(View::Narrow(units))
    }

    /// Copies the code units, into a narrow string if they fit.
    #[inline(never)]
    pub fn string_from(self, view: View) -> Result<JsString> {
        match (view.len(), view.get(0)) {
            (0, _) => Ok(JsString::EMPTY),
            (1, Some(unit @ ..256)) => Ok(JsString::character(unit as u8)),
            (length, _) => self.new_flat(length, !view.fits_narrow()).inspect(|string| string.fill(self, 0, view)),
        }
    }

    #[inline]
    pub fn code_unit_string(self, unit: u16) -> Result<JsString> {
        u8::try_from(unit).map(JsString::character).or_else(|_| self.string_from(View::Wide(&[unit])))
    }

    /// The code units; a rope is flattened first.
    #[inline]
    pub fn view<'a>(self, string: JsString) -> Result<View<'a>> {
        if string.data(self) == 0 {
            self.flatten(string)?;
        }
        Ok(string.flat_view(self))
    }

    /// The range must lie within the string. It takes constant time, once the string is flat.
    #[inline(never)]
    pub fn substring(self, string: JsString, start: usize, end: usize) -> Result<JsString> {
        let (length, data) = (end - start, string.data(self));
        if (1..=WORD).contains(&length)
            && data != 0
            && !string.is_wide(self)
            && let Some(word) = self.word_at(data + start as u32)
        {
            return match length {
                1 => Ok(JsString::character(word as u8)),
                _ if length == string.len(self) => Ok(string),
                _ => self.string_of_word(length, word),
            };
        }
        self.other_substring(string, start, end)
    }

    #[inline(never)]
    fn other_substring(self, string: JsString, start: usize, end: usize) -> Result<JsString> {
        if end - start == string.len(self) {
            return Ok(string);
        }
        let part = self.view(string)?.slice(start..end);
        if part.len() < MIN_SHARED {
            return self.string_from(part);
        }
        let wide = string.is_wide(self);
        let data = string.data(self) + ((start as u32) << u32::from(wide));
        self.new_indirect(part.len(), wide, data, [string.owner(self).address(), 0])
    }

    #[inline]
    pub fn strings_equal(self, left: JsString, right: JsString) -> Result<bool> {
        if left == right || self.strings_differ_at_a_glance(left, right) {
            return Ok(left == right);
        }
        Ok(self.view(left)? == self.view(right)?)
    }

    /// Of two different cells.
    #[inline(always)]
    pub(crate) fn strings_differ_at_a_glance(self, left: JsString, right: JsString) -> bool {
        (self.flags(left.address()) & self.flags(right.address()) & INTERNED != 0) | (left.len(self) != right.len(self))
    }

    #[inline]
    pub(crate) fn compare_strings(self, left: JsString, right: JsString) -> Result<core::cmp::Ordering> {
        Ok(self.view(left)?.compare(self.view(right)?))
    }
}
