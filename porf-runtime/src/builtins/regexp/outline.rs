//! What `regress` does not tell about a pattern: its groups, how deeply it recurses, and how a match can start.
//!
//! It only finds where the pieces of the text end. What they mean is left to `regress`, and so is the syntax: on a
//! pattern that is not valid the result is merely useless.

use alloc::vec::Vec;
use core::ops::Range;

use super::flags::Flags;
use crate::View;

#[derive(Default)]
pub(super) struct Outline {
    /// Without the whole match.
    pub groups: usize,
    /// Where each group's name is written, and its number.
    pub names: Vec<(Range<usize>, usize)>,
    /// How deeply groups and classes nest.
    pub depth: usize,
    /// The most alternatives that lie on a way into the pattern, since `regress` nests them.
    pub alternatives: usize,
    /// The highest number after a backslash.
    pub highest_reference: usize,
    /// `\b` or `\B` has a quantifier, which `regress` wrongly allows.
    pub repeats_boundary: bool,
    /// It may name a character beyond Latin-1. On ASCII input `regress` fails to match such a one zero times.
    pub mentions_wide: bool,
    /// A match can start only at the start of the subject.
    pub anchored: bool,
    /// Atoms of one character each, one of which every match starts with.
    pub first_atoms: Option<Vec<Range<usize>>>,
}

/// The state of the whole pattern, or of a group that is open.
#[derive(Clone, Copy)]
struct Level {
    /// Whether nothing may have been matched when the group began, at this point, and at the end of any alternative.
    began_first: bool,
    first: bool,
    ended_first: bool,
    /// It is a lookaround or within one, so what it matches is not part of the match.
    looks: bool,
    /// Whether this alternative has no term yet, whether it starts with `^`, and whether all before it do.
    empty: bool,
    anchored: bool,
    all_anchored: bool,
    alternatives: usize,
}

impl Level {
    fn new(first: bool, looks: bool, alternatives: usize) -> Self {
        let (ended_first, empty, anchored, all_anchored) = (false, true, false, true);
        Self { began_first: first, first, ended_first, looks, empty, anchored, all_anchored, alternatives }
    }

    fn next_alternative(self) -> Self {
        let (ended_first, all_anchored) = (self.ended_first || self.first, self.all_anchored && self.anchored);
        Self { ended_first, all_anchored, ..Self::new(self.began_first, self.looks, self.alternatives + 1) }
    }

    fn add_term(&mut self, may_be_empty: bool, anchored: bool) {
        self.first &= may_be_empty;
        self.anchored |= core::mem::take(&mut self.empty) && anchored;
    }
}

struct Scanner<'a> {
    source: View<'a>,
    flags: Flags,
    at: usize,
    outline: Outline,
}

impl Outline {
    pub fn new(source: View, flags: Flags) -> Self {
        let escapes = |letter: u8| source.units().zip(source.units().skip(1)).any(|pair| pair == (0x5c, letter.into()));
        let mentions_wide = !source.fits_narrow() || [b'u', b'p', b'P'].into_iter().any(escapes);
        let outline = Self { mentions_wide, first_atoms: Some(Vec::new()), ..Self::default() };
        let mut scanner = Scanner { source, flags, at: 0, outline };
        let whole = scanner.scan().next_alternative();
        let Self { first_atoms, .. } = scanner.outline;
        Self {
            anchored: whole.all_anchored,
            first_atoms: first_atoms.filter(|_| !whole.ended_first),
            ..scanner.outline
        }
    }
}

impl Scanner<'_> {
    /// The next code unit, with all that are not ASCII as one.
    fn peek(&self) -> Option<u8> {
        self.source.get(self.at).map(|unit| unit.min(128) as u8)
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.source.slice(self.at..self.source.len().min(self.at + text.len())).is(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn skip_past(&mut self, last: u8) {
        while self.next().is_some_and(|unit| unit != last) {}
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            number = Some(number.unwrap_or(0usize).saturating_mul(10).saturating_add(usize::from(digit - b'0')));
            self.at += 1;
        }
        number
    }

    fn scan(&mut self) -> Level {
        let (mut level, mut outer) = (Level::new(true, false, 0), Vec::<Level>::new());
        while let Some(unit) = self.next() {
            let start = self.at - 1;
            match unit {
                b'|' => level = level.next_alternative(),
                b'^' => level.add_term(true, !self.flags.has(Flags::MULTILINE)),
                b'$' => level.add_term(true, false),
                b'\\' if self.eat("b") || self.eat("B") => {
                    self.quantifier();
                    self.outline.repeats_boundary |= self.at > start + 2;
                    level.add_term(true, false);
                }
                b'(' => {
                    outer.push(level);
                    level = self.open_group(level);
                    self.outline.depth = self.outline.depth.max(outer.len());
                }
                b')' => {
                    let inner = level.next_alternative();
                    level = outer.pop().unwrap_or(level);
                    let optional = self.quantifier() || inner.looks;
                    level.add_term(optional || inner.ended_first, !optional && inner.all_anchored);
                }
                _ => {
                    let is_simple = self.atom(unit, outer.len());
                    match &mut self.outline.first_atoms {
                        _ if !level.first || level.looks => {}
                        Some(atoms) if is_simple => atoms.push(start..self.at),
                        atoms => *atoms = None,
                    }
                    level.add_term(self.quantifier(), false);
                }
            }
            self.outline.alternatives = self.outline.alternatives.max(level.alternatives);
        }
        level
    }

    fn open_group(&mut self, outer: Level) -> Level {
        let looks = ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.eat(opening));
        let mut level = Level::new(outer.first, looks || outer.looks, outer.alternatives);
        if looks || self.eat("?:") {
            return level;
        } else if self.eat("?<") {
            let start = self.at;
            self.skip_past(b'>');
            self.outline.names.push((start..start.max(self.at - 1), self.outline.groups + 1));
        } else if self.eat("?") {
            // Modifiers change what atoms and `^` mean.
            self.outline.first_atoms.take_if(|_| outer.first);
            level.all_anchored = false;
            self.skip_past(b':');
            return level;
        }
        self.outline.groups += 1;
        level
    }

    /// Passes over the rest of an atom, and says whether it is sure to be one character wherever it is written. If not,
    /// it may leave the end of an escape, which then passes for more atoms.
    fn atom(&mut self, first: u8, depth: usize) -> bool {
        let (start, sets) = (self.at, self.flags.has(Flags::UNICODE_SETS));
        match first {
            b'[' => {
                let mut open = 1;
                while open > 0 {
                    self.outline.depth = self.outline.depth.max(depth + open);
                    match self.next() {
                        Some(b'\\') => _ = self.next(),
                        Some(b'[') if sets => open += 1,
                        Some(b']') | None => open -= 1,
                        _ => {}
                    }
                }
                !sets
            }
            b'\\' => {
                if let Some(number) = self.number() {
                    self.outline.highest_reference = self.outline.highest_reference.max(number);
                    return false;
                }
                match self.next() {
                    Some(b'p' | b'P') if self.flags.is_unicode() => {
                        self.skip_past(b'}');
                        !sets
                    }
                    Some(b'u') if self.flags.is_unicode() => false,
                    Some(letter @ (b'x' | b'u')) => {
                        let end = self.at + if letter == b'x' { 2 } else { 4 };
                        while self.at < end && self.peek().is_some_and(|unit| unit.is_ascii_hexdigit()) {
                            self.at += 1;
                        }
                        self.at == end
                    }
                    letter => !matches!(letter, Some(b'c' | b'k')),
                }
            }
            _ => {
                let width = self.source.code_point(start - 1).map_or(1, |(_, width)| width);
                self.at += if self.flags.is_unicode() { width - 1 } else { 0 };
                true
            }
        }
    }

    /// Passes over a quantifier, if one comes next, and says whether it allows none of its atom.
    fn quantifier(&mut self) -> bool {
        let start = self.at;
        let least = match self.next() {
            Some(b'*' | b'?') => Some(0),
            Some(b'+') => Some(1),
            Some(b'{') => self.number().filter(|_| {
                _ = self.eat(",") && self.number().is_some();
                self.eat("}")
            }),
            _ => None,
        };
        match least {
            Some(_) => _ = self.eat("?"),
            None => self.at = start,
        }
        least == Some(0)
    }
}
