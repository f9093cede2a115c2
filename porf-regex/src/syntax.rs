//! Has `regress` check a pattern.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Flags;
use crate::parse::STRING_PROPERTIES;
use crate::text::{code_point, occurrences, starts_with};

/// Bounds on the native stack that checking or compiling takes for each level of nesting, and that `regress` takes for
/// each alternative.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 12 << 10 } else { 2 << 10 };
const STACK_PER_ALTERNATIVE: usize = if cfg!(debug_assertions) { 768 } else { 256 };
const BYTES_PER_PROPERTY: usize = 24 << 10;
const BYTES_PER_STRING_PROPERTY: usize = 4 << 20;
/// `regress` refuses to nest deeper.
const MAX_DEPTH: usize = 256;

/// A pattern that is valid exactly if another is, in the form that `regress` checks best.
pub struct Syntax {
    characters: Vec<u32>,
    flags: Flags,
    depth: usize,
    alternatives: usize,
}

impl Syntax {
    pub fn new(source: &[u16], flags: Flags) -> Self {
        let mut syntax = Self { characters: Vec::with_capacity(source.len()), flags, depth: 0, alternatives: 0 };
        let has_names =
            (3..source.len()).any(|end| starts_with(&source[end - 3..], "(?<") && !matches!(source[end], 0x21 | 0x3d));
        let (mut groups, mut classes, mut at, mut escaped, mut in_name) = (0usize, 0, 0, false, false);
        while let Some((code_point, width)) = code_point(source, at) {
            // Without a Unicode flag a pattern is made of code units, but a name is still made of code points.
            let whole = flags.is_unicode() || in_name;
            let mut character = if whole { code_point } else { source[at].into() };
            at += if whole { width } else { 1 };
            let ascii = character.min(128) as u8;
            match (ascii, escaped, classes) {
                // `regress` allows a quantifier after these, but not after `^`.
                (b'b' | b'B', true, 0) => character = syntax.characters.pop().map_or(0, |_| b'^'.into()),
                // `regress` reads `\u{}` and escaped pairs as if there were always a Unicode flag.
                (b'u', true, _) if !whole => {
                    let digit = |unit: &u16| char::from_u32((*unit).into())?.to_digit(16);
                    let digits = source.get(at..at + 4);
                    let unit = digits.and_then(|it| it.iter().try_fold(0, |unit, next| Some(16 * unit + digit(next)?)));
                    if !matches!(unit, Some(..0xd800 | 0xe000..)) {
                        syntax.characters.pop();
                        (character, at) = unit.map_or((character, at), |surrogate| (surrogate, at + 4));
                    }
                }
                (_, true, _) => {}
                (b'[', ..) if classes == 0 || flags.has(Flags::UNICODE_SETS) => classes += 1,
                (b']', _, 1..) => classes -= 1,
                (b'(', _, 0) => groups += 1,
                (b')', _, 0) => groups = groups.saturating_sub(1),
                // It recurses along alternatives, which matter only to whether two groups may share a name.
                (b'|', _, 0) if has_names => syntax.alternatives += 1,
                (b'|', _, 0) => character = b'^'.into(),
                _ => {}
            }
            syntax.characters.push(character);
            syntax.depth = syntax.depth.max(groups + classes);
            escaped = !escaped && ascii == b'\\';
            in_name = classes == 0 && (ascii == b'<' || (in_name && ascii != b'>'));
        }
        syntax
    }

    /// A bound on the bytes that `regress` takes for the Unicode properties that a pattern names.
    pub fn property_memory(source: &[u16], flags: Flags) -> usize {
        let count = |names: &[&str], flag| match flags.has(flag) {
            true => names.iter().map(|name| occurrences(source, name)).sum(),
            false => 0,
        };
        let of_characters = count(&["\\p", "\\P"], Flags::UNICODE | Flags::UNICODE_SETS);
        let of_strings = count(&STRING_PROPERTIES, Flags::UNICODE_SETS);
        of_characters
            .saturating_mul(BYTES_PER_PROPERTY)
            .saturating_add(of_strings.saturating_mul(BYTES_PER_STRING_PROPERTY))
    }

    /// In bytes.
    pub fn stack_needed(&self) -> usize {
        self.alternatives
            .saturating_mul(STACK_PER_ALTERNATIVE)
            .saturating_add(self.depth.min(MAX_DEPTH) * STACK_PER_LEVEL)
    }

    /// The error says what is wrong.
    pub fn check(&self) -> Result<(), String> {
        let parsed = regress::backends::try_parse(self.characters.iter().copied(), self.flags.into());
        parsed.map(drop).map_err(|error| error.text)
    }
}
