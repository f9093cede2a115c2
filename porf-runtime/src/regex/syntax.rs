//! Has `regress` check a pattern.

use alloc::string::String;
use alloc::vec::Vec;

use super::Flags;
use crate::View;

/// Bounds on the native stack that checking or compiling takes for each level of nesting, and that `regress` takes for
/// each alternative.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 12 << 10 } else { 2 << 10 };
const STACK_PER_ALTERNATIVE: usize = if cfg!(debug_assertions) { 768 } else { 256 };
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
    pub fn new(source: View, flags: Flags) -> Self {
        let mut syntax = Self { characters: Vec::with_capacity(source.len()), flags, depth: 0, alternatives: 0 };
        let has_names = (3..source.len())
            .any(|end| source.slice(end - 3..end).is("(?<") && !matches!(source.get(end), Some(0x21 | 0x3d)));
        let (mut groups, mut classes, mut at, mut escaped, mut in_name) = (0usize, 0, 0, false, false);
        while let Some((code_point, width)) = source.code_point(at) {
            // Without a Unicode flag a pattern is made of code units, but a name is still made of code points.
            let whole = flags.is_unicode() || in_name;
            let mut character = if whole { code_point } else { source.get(at).map_or(0, u32::from) };
            at += if whole { width } else { 1 };
            let ascii = character.min(128) as u8;
            match (ascii, escaped, classes) {
                // `regress` allows a quantifier after these, but not after `^`.
                (b'b' | b'B', true, 0) => character = syntax.characters.pop().map_or(0, |_| b'^'.into()),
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
