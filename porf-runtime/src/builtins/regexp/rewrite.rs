//! Rewrites the parts of a valid pattern that `regress` would match wrongly or slowly.
//!
//! - A lazy loop over one character first runs as far as it can, often to the end of the subject, each time it is
//!   entered. It becomes a loop over blocks and a short loop, which try the same lengths in the same order.
//! - A class that ignores case is closed under Unicode folding whatever the flags, so one with `ſ` or the Kelvin sign
//!   gains `s` or `k`. Those two are cut out of `\W`, and without a Unicode flag out of ranges too.

use alloc::vec::Vec;

use super::flags::Flags;

/// The characters that fold into ASCII.
const FOLDING: [u32; 2] = [0x17f, 0x212a];

const BACKSLASH: u32 = b'\\' as u32;

struct Rewriter<'a> {
    rest: &'a [u32],
    output: Vec<u32>,
    flags: Flags,
}

pub(super) fn rewrite(pattern: &[u32], flags: Flags) -> Vec<u32> {
    let mut rewriter = Rewriter { rest: pattern, output: Vec::with_capacity(pattern.len()), flags };
    // How many groups have been opened within a lookbehind, which would try the two loops in the other order.
    let mut behind = 0usize;
    loop {
        let start = rewriter.output.len();
        let is_set = match rewriter.copy().map(|character| character.min(128) as u8) {
            None => return rewriter.output,
            Some(b'(') => {
                behind += usize::from(behind > 0 || rewriter.is_at("?<=") || rewriter.is_at("?<!"));
                false
            }
            Some(b')') => {
                behind = behind.saturating_sub(1);
                false
            }
            Some(b'[') => rewriter.class(),
            Some(b'\\') => rewriter.copy().is_some_and(is_class_escape),
            Some(other) => other == b'.',
        };
        if is_set && behind == 0 {
            rewriter.lazy_loop(start);
        }
    }
}

fn is_class_escape(letter: u32) -> bool {
    b"dDsSwW".iter().any(|&known| letter == known.into())
}

impl Rewriter<'_> {
    fn copy(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied().inspect(|&character| self.output.push(character))
    }

    fn is_at(&self, text: &str) -> bool {
        self.rest.iter().copied().take(text.len()).eq(text.bytes().map(u32::from))
    }

    fn write(&mut self, text: &str) {
        self.output.extend(text.bytes().map(u32::from));
    }

    /// The atom has been written from `start` on.
    fn lazy_loop(&mut self, start: usize) {
        let Some((_, last)) = [("*?", "{0,15}?"), ("+?", "{1,16}?")].into_iter().find(|(lazy, _)| self.is_at(lazy))
        else {
            return;
        };
        let atom = self.output.split_off(start);
        self.rest = &self.rest[2..];
        self.write("(?:");
        self.output.extend(&atom);
        self.write("{16})*?");
        self.output.extend(&atom);
        self.write(last);
    }

    /// Copies the rest of a class, and says whether it is sure to match one character.
    fn class(&mut self) -> bool {
        let (sets, mut open) = (self.flags.has(Flags::UNICODE_SETS), 1);
        if self.is_at("^") {
            self.copy();
        }
        while open > 0 && !self.rest.is_empty() {
            open += i32::from(sets && self.is_at("[")) - i32::from(self.is_at("]"));
            let low = self.member();
            if open > 0 && !self.flags.is_unicode() && self.is_at("-") && !self.is_at("-]") {
                self.copy();
                let start = self.output.len();
                if let (Some(low), Some(high)) = (low, self.member()) {
                    self.cut_range(low, high, start);
                }
            }
        }
        !sets
    }

    /// Copies a member of a class, and gives its value unless it is a set. Any value in Latin-1 may stand for another.
    fn member(&mut self) -> Option<u32> {
        if self.flags.has(Flags::IGNORE_CASE) && self.is_at("\\W") {
            self.rest = &self.rest[2..];
            // The `\s` at either end keeps a dash beside it from making a range.
            let (sets, top) =
                (self.flags.has(Flags::UNICODE_SETS), if self.flags.is_unicode() { 0x10ffff } else { 0xffff });
            self.write(if sets { "[" } else { "\\s" });
            self.write("\\x00-\\x2f\\x3a-\\x40\\x5b-\\x5e\\x60\\x7b-");
            let start = self.output.len();
            self.output.push(top);
            self.cut_range(0, top, start);
            self.write(if sets { "]" } else { "\\s" });
            return None;
        }
        let first = self.copy()?;
        if first != BACKSLASH {
            return Some(first);
        }
        let (letter, rest) = (self.copy().filter(|&letter| !is_class_escape(letter))?, self.rest);
        let hex = |digits: &[u32]| {
            digits.iter().try_fold(0, |sum, &digit| Some(16 * sum + char::from_u32(digit)?.to_digit(16)?))
        };
        let count =
            [(b'x', 2), (b'u', 4)].into_iter().find(|&(known, _)| letter == known.into()).map(|(_, count)| count);
        let Some((count, value)) = count.and_then(|count| Some((count, hex(rest.get(..count)?)?))) else {
            return Some(letter);
        };
        (0..count).for_each(|_| _ = self.copy());
        Some(value)
    }

    /// The upper end of the range has been written from `start` on.
    fn cut_range(&mut self, low: u32, high: u32, start: usize) {
        let cuts = FOLDING.into_iter().filter(|&cut| self.flags.has(Flags::IGNORE_CASE) && low < cut && cut < high);
        let pieces: Vec<u32> = cuts.flat_map(|cut| [cut - 1, cut + 1, b'-'.into()]).collect();
        let upper_end = self.output.split_off(start);
        self.output.extend(pieces.into_iter().chain(upper_end));
    }
}
