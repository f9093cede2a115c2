//! The code units of a flat string.

use alloc::string::String;
use core::cmp::Ordering;
use core::ops::Range;

/// Borrowed code units. A view of a JS string keeps them alive. A wide one may well hold only Latin-1.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Narrow(&'a [u8]),
    Wide(&'a [u16]),
}

impl<'a> View<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Narrow(units) => units.len(),
            Self::Wide(units) => units.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Narrow(units) => units.get(index).map(|&unit| unit.into()),
            Self::Wide(units) => units.get(index).copied(),
        }
    }

    /// The range must lie within the view.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Narrow(units) => Self::Narrow(&units[range]),
            Self::Wide(units) => Self::Wide(&units[range]),
        }
    }

    #[inline]
    pub fn units(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.get(index).unwrap_or(0))
    }

    /// CodePointAt: the code point, which may be a lone surrogate, and how many units it takes.
    #[inline]
    pub fn code_point(self, index: usize) -> Option<(u32, usize)> {
        Some(match (self.get(index)?, self.get(index + 1)) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                (0x10000 + (u32::from(high - 0xd800) << 10) + u32::from(low - 0xdc00), 2)
            }
            (unit, _) => (unit.into(), 1),
        })
    }

    #[inline]
    pub fn fits_narrow(self) -> bool {
        match self {
            Self::Narrow(_) => true,
            Self::Wide(units) => units.iter().all(|&unit| unit < 256),
        }
    }

    /// Whether it is this ASCII text.
    pub fn is(self, text: &str) -> bool {
        self == View::Narrow(text.as_bytes())
    }

    #[inline]
    pub fn compare(self, other: View) -> Ordering {
        match (self, other) {
            (View::Narrow([left, ..]), View::Narrow([right, ..])) if left != right => left.cmp(right),
            (View::Narrow(left), View::Narrow(right)) => left.cmp(right),
            (View::Wide(left), View::Wide(right)) => {
                let blocks = left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0);
                let same = 16 * blocks.take_while(|(left, right)| left == right).count();
                left[same..].cmp(&right[same..])
            }
            _ => self.units().cmp(other.units()),
        }
    }

    #[inline(never)]
    pub fn trim_start(self) -> Self {
        self.slice(self.units().take_while(|&unit| is_whitespace(unit)).count()..self.len())
    }

    pub fn trim_end(self) -> Self {
        self.slice(0..self.len() - self.units().rev().take_while(|&unit| is_whitespace(unit)).count())
    }

    pub fn to_array_index(self) -> Option<u32> {
        if self.is_empty() || (self.len() > 1 && self.get(0) == Some(0x30)) {
            return None;
        }
        let digit = |unit: u16| u32::from(unit).checked_sub(0x30).filter(|&digit| digit < 10);
        let index = self.units().try_fold(0u32, |index, unit| index.checked_mul(10)?.checked_add(digit(unit)?));
        index.filter(|&index| index <= crate::MAX_INDEX)
    }

    /// `None` if there is a lone surrogate.
    pub fn to_utf8(self) -> Option<String> {
        let (text, exact) = self.decode();
        exact.then_some(text)
    }

    pub fn to_utf8_lossy(self) -> String {
        self.decode().0
    }

    fn decode(self) -> (String, bool) {
        let units = match self {
            Self::Narrow(units) if units.is_ascii() => {
                // SAFETY: ASCII is UTF-8.
                return (unsafe { String::from_utf8_unchecked(units.to_vec()) }, true);
            }
            Self::Narrow(units) => return (units.iter().map(|&unit| char::from(unit)).collect(), true),
            Self::Wide(units) => units,
        };
        // The halves of a pair count three bytes each, which is a little too much.
        let size = units.iter().map(|&unit| 1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800)).sum();
        let (mut text, mut exact) = (String::with_capacity(size), true);
        for character in char::decode_utf16(units.iter().copied()) {
            exact &= character.is_ok();
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        (text, exact)
    }
}

impl crate::Vm {
    /// Throws unless the allocator has room for the UTF-8 of some text.
    pub fn check_utf8_room(self, text: View) -> crate::Result<()> {
        self.insist(|| crate::heap::system::may_take(text.len().saturating_mul(3)))
    }

    /// A copy of a string of any length, with U+FFFD for a lone surrogate.
    pub fn utf8(self, string: crate::JsString) -> crate::Result<String> {
        let text = self.view(string)?;
        self.check_utf8_room(text).map(|()| text.to_utf8_lossy())
    }
}

impl PartialEq for View<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn same_units(left: View, right: View) -> bool {
            match (left, right) {
                (View::Wide(left), View::Wide(right)) => left == right,
                _ => left.len() == right.len() && left.units().eq(right.units()),
            }
        }
        match (*self, *other) {
            (Self::Narrow(left), Self::Narrow(right)) => left.len() == right.len() && same_bytes(left, right),
            (left, right) => same_units(left, right),
        }
    }
}

/// Most strings are so short that calling `memcmp` would take longer than comparing. They are equally long.
#[inline(never)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        (left.first_chunk::<N>() == right.first_chunk()) & (left.last_chunk::<N>() == right.last_chunk())
    }
    match left.len() {
        1 => left[0] == right[0],
        2..4 => ends::<2>(left, right),
        4..8 => ends::<4>(left, right),
        8..=16 => ends::<8>(left, right),
        _ => left == right,
    }
}

/// WhiteSpace or LineTerminator.
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 9..=13 | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff)
}
