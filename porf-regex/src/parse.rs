//! Reads the structure of a pattern whose syntax is known to be right.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use crate::Flags;
use crate::set::{Probe, Set, Strings};
use crate::text::{code_point, occurrences, push_code_point, starts_with};

/// The name of a group, and its number.
pub type GroupName = (Vec<u16>, u32);

/// Parts of the names of the properties that hold strings.
pub(crate) const STRING_PROPERTIES: [&str; 3] = ["{RGI_", "{Basic_", "_Keycap_"];

/// The `max` of a repetition that has none.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    /// If `folded`, the two characters whose case folds into ASCII are word characters too.
    Boundary {
        wanted: bool,
        folded: bool,
    },
}

pub(crate) struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
    /// The groups inside the body.
    pub groups: Range<u32>,
}

pub(crate) enum Node {
    Unit(u16),
    Set(u32),
    Assertion(Assertion),
    Strings(u32),
    Reference { group: u32, ignores_case: bool },
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Group(u32, Box<Node>),
    Look { behind: bool, wanted: bool, body: Box<Node> },
    Repeat(Box<Repeat>),
}

pub(crate) struct Parsed {
    pub root: Node,
    pub sets: Vec<Set>,
    /// With the whole match.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    pub strings: Vec<Strings>,
    pub fold_alike: Option<Probe>,
    /// It may have a backreference.
    pub refers: bool,
}

pub(crate) fn parse(source: &[u16], flags: Flags) -> Option<Parsed> {
    // What `\1` and `\k` mean depends on groups that may come later.
    let first = Parser::run(source, flags, None)?;
    if first.refers { Parser::run(source, flags, Some(&first)) } else { Some(first) }
}

pub(crate) struct Parser<'a> {
    pub source: &'a [u16],
    pub at: usize,
    pub flags: Flags,
    earlier: Option<&'a Parsed>,
    /// The nearest lookaround is a lookbehind.
    behind: bool,
    /// The text and flags of each set.
    set_sources: Vec<(&'a [u16], Flags)>,
    parsed: Parsed,
}

/// How far back to look for an equal set, so that parsing stays linear.
const SHARED_SETS: usize = 64;

impl<'a> Parser<'a> {
    fn run(source: &'a [u16], flags: Flags, earlier: Option<&'a Parsed>) -> Option<Parsed> {
        let parsed = Parsed {
            root: Node::Unit(0),
            sets: Vec::new(),
            group_count: 1,
            names: Vec::new(),
            strings: Vec::new(),
            fold_alike: None,
            refers: false,
        };
        let mut parser = Self { source, at: 0, flags, earlier, behind: false, set_sources: Vec::new(), parsed };
        parser.parsed.root = parser.disjunction()?;
        Some(parser.parsed)
    }

    /// The next code unit, with all that are not ASCII as one.
    fn peek(&self) -> Option<u8> {
        self.source.get(self.at).map(|&unit| unit.min(128) as u8)
    }

    pub fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.source.get(self.at..).is_some_and(|rest| starts_with(rest, text));
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Reads between `least` and `most` digits, or nothing.
    fn number(&mut self, radix: u32, least: usize, most: usize) -> Option<u32> {
        let (start, mut value) = (self.at, 0u32);
        while let Some(digit) = self.peek().and_then(|next| char::from(next).to_digit(radix))
            && self.at - start < most
        {
            value = value.saturating_mul(radix).saturating_add(digit);
            self.at += 1;
        }
        if self.at - start < least {
            self.at = start;
            return None;
        }
        Some(value)
    }

    fn disjunction(&mut self) -> Option<Node> {
        let mut alternatives = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !matches!(self.peek(), None | Some(b'|' | b')')) {
                terms.push(self.term()?);
            }
            alternatives.push(if terms.len() == 1 { terms.pop()? } else { Node::Sequence(terms) });
            if !self.eat("|") {
                return if alternatives.len() == 1 { alternatives.pop() } else { Some(Node::Choice(alternatives)) };
            }
        }
    }

    fn term(&mut self) -> Option<Node> {
        let first_group = self.parsed.group_count;
        let mut body = self.atom()?;
        let start = self.at;
        let Some((min, max)) = self.quantifier() else {
            self.at = start;
            return Some(body);
        };
        if let Node::Unit(unit) = body {
            body = self.add_set(&[], Set::literal(unit.into()));
        }
        let (greedy, groups) = (!self.eat("?"), first_group..self.parsed.group_count);
        Some(Node::Repeat(Box::new(Repeat { body, min, max, greedy, groups })))
    }

    fn quantifier(&mut self) -> Option<(u32, u32)> {
        match self.next()? {
            b'*' => Some((0, UNBOUNDED)),
            b'+' => Some((1, UNBOUNDED)),
            b'?' => Some((0, 1)),
            b'{' => {
                let min = self.number(10, 1, usize::MAX)?;
                let max = if self.eat(",") { self.number(10, 1, usize::MAX).unwrap_or(UNBOUNDED) } else { min };
                self.eat("}").then_some((min, max))
            }
            _ => None,
        }
    }

    fn atom(&mut self) -> Option<Node> {
        let (start, multiline) = (self.at, self.flags.has(Flags::MULTILINE));
        match self.next()? {
            b'^' => Some(Node::Assertion(if multiline { Assertion::LineStart } else { Assertion::Start })),
            b'$' => Some(Node::Assertion(if multiline { Assertion::LineEnd } else { Assertion::End })),
            b'(' => self.group(),
            b'\\' => self.escape(start),
            b'.' => self.class(start),
            b'[' => {
                let mut depth = 1;
                while depth > 0 {
                    match self.next()? {
                        b'\\' => self.at += 1,
                        b'[' if self.flags.has(Flags::UNICODE_SETS) => depth += 1,
                        b']' => depth -= 1,
                        _ => {}
                    }
                }
                self.class(start)
            }
            _ => {
                self.at = start;
                let code_point = self.character()?;
                self.literal(code_point, start)
            }
        }
    }

    /// Reads a code point under a Unicode flag, and otherwise a code unit.
    pub fn character(&mut self) -> Option<u32> {
        let end = if self.flags.is_unicode() { self.source.len() } else { self.at + 1 };
        let (code_point, width) = code_point(self.source.get(..end)?, self.at)?;
        self.at += width;
        Some(code_point)
    }

    fn group(&mut self) -> Option<Node> {
        let outer = (self.flags, self.behind);
        let look = ["?=", "?!", "?<=", "?<!"].iter().position(|opening| self.eat(opening));
        let node = if let Some(look) = look {
            self.behind = look >= 2;
            Node::Look { behind: self.behind, wanted: look % 2 == 0, body: Box::new(self.disjunction()?) }
        } else if self.peek() == Some(b'?') && self.source.get(self.at + 1) != Some(&b'<'.into()) {
            let mut adding = true;
            while let Some(letter) = self.next().filter(|&letter| letter != b':') {
                adding &= letter != b'-';
                let bit = Flags::bit(letter.into()).unwrap_or(0);
                self.flags.0 = if adding { self.flags.0 | bit } else { self.flags.0 & !bit };
            }
            self.disjunction()?
        } else {
            let number = self.parsed.group_count;
            self.parsed.group_count += 1;
            if self.eat("?<") {
                let name = self.name()?;
                self.parsed.names.push((name, number));
            }
            Node::Group(number, Box::new(self.disjunction()?))
        };
        (self.flags, self.behind) = outer;
        self.eat(")").then_some(node)
    }

    /// Reads up to and including `>`.
    fn name(&mut self) -> Option<Vec<u16>> {
        let mut name = Vec::new();
        while !self.eat(">") {
            let code_point = if self.eat("\\u") {
                self.unicode_escape(true)?
            } else {
                self.at += 1;
                (*self.source.get(self.at - 1)?).into()
            };
            push_code_point(&mut name, code_point);
        }
        Some(name)
    }

    /// Reads what follows `\u`.
    fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        if unicode && self.eat("{") {
            return self.number(16, 1, usize::MAX).filter(|_| self.eat("}"));
        }
        let (high, end) = (self.number(16, 4, 4)?, self.at);
        if unicode
            && self.eat("\\u")
            && let Some(low) = self.number(16, 4, 4)
            && let Some((code_point, 2)) = code_point(&[high as u16, low as u16], 0)
        {
            return Some(code_point);
        }
        self.at = end;
        Some(high)
    }

    fn escape(&mut self, start: usize) -> Option<Node> {
        let (letter, unicode) = (self.next()?, self.flags.is_unicode());
        if let Some(reference) = self.reference(letter) {
            if unicode && self.flags.has(Flags::IGNORE_CASE) && self.parsed.fold_alike.is_none() {
                self.parsed.fold_alike = Some(Probe::new("^([^])\\1", &[], "", self.flags)?);
            }
            return Some(reference);
        }
        if self.earlier.is_none() && matches!(letter, b'1'..=b'9' | b'k') {
            // The first pass only counts groups.
            return Some(Node::Unit(0));
        }
        self.at = start + 2;
        let escaped = match letter {
            b'b' | b'B' => {
                let folded = unicode && self.flags.has(Flags::IGNORE_CASE);
                return Some(Node::Assertion(Assertion::Boundary { wanted: letter == b'b', folded }));
            }
            b'd' | b'D' | b's' | b'S' | b'w' | b'W' => return self.class(start),
            b'p' | b'P' if unicode => {
                while self.next()? != b'}' {}
                return self.class(start);
            }
            b'c' if self.peek().is_some_and(|next| next.is_ascii_alphabetic()) => u32::from(self.next()? % 32),
            b'c' => {
                self.at = start + 1;
                return Some(Node::Unit(b'\\'.into()));
            }
            _ => self.escaped_character(letter, start)?,
        };
        self.literal(escaped, start)
    }

    /// Reads the rest of an escape that is at `start`, and means the same inside a class as outside.
    pub fn escaped_character(&mut self, letter: u8, start: usize) -> Option<u32> {
        let escaped = match letter {
            b'0'..=b'7' => {
                self.at = start + 1;
                self.number(8, 1, if letter < b'4' { 3 } else { 2 })
            }
            b'x' => self.number(16, 2, 2),
            b'u' => self.unicode_escape(self.flags.is_unicode()),
            _ => b"tnvfr".iter().position(|&control| control == letter).map(|position| 9 + position as u32),
        };
        escaped.or(self.source.get(start + 1).map(|&unit| unit.into()))
    }

    /// The backreference that starts with `\` and this letter, if it is one.
    fn reference(&mut self, letter: u8) -> Option<Node> {
        if !matches!(letter, b'1'..=b'9' | b'k') {
            return None;
        }
        self.parsed.refers = true;
        let (earlier, ignores_case) = (self.earlier?, self.flags.has(Flags::IGNORE_CASE));
        let to = |group| Node::Reference { group, ignores_case };
        if letter != b'k' {
            self.at -= 1;
            return self.number(10, 1, usize::MAX).filter(|&group| group < earlier.group_count).map(to);
        }
        if earlier.names.is_empty() || !self.eat("<") {
            return None;
        }
        // Of several groups with one name at most one has matched, and a reference to any other is empty.
        let name = self.name()?;
        let groups = earlier.names.iter().filter(|(known, _)| *known == name);
        Some(Node::Sequence(groups.map(|&(_, group)| to(group)).collect()))
    }

    /// The character was written from `start` on.
    fn literal(&mut self, code_point: u32, start: usize) -> Option<Node> {
        let may_have_case = u8::try_from(code_point).map_or(true, |unit| unit.is_ascii_alphabetic() || unit > 127);
        let folds = may_have_case && self.flags.has(Flags::IGNORE_CASE);
        let source = &self.source[start..self.at];
        match u16::try_from(code_point) {
            Ok(unit) if !(folds || self.flags.is_unicode() && (0xd800..0xe000).contains(&unit)) => {
                Some(Node::Unit(unit))
            }
            // Unicode folds other characters into these two, and into no other ASCII letter.
            _ if folds && self.flags.is_unicode() && matches!(code_point | 0x20, 0x6b | 0x73 | 128..) => {
                self.class(start)
            }
            _ => self.known_set(source).or_else(|| {
                let set = Set::literal(code_point);
                Some(self.add_set(source, if folds { set.ignoring_case(true) } else { set }))
            }),
        }
    }

    /// The set that was written from `start` on.
    fn class(&mut self, start: usize) -> Option<Node> {
        let source = &self.source[start..self.at];
        let mentions = |text: &&str| occurrences(source, text) > 0;
        if self.flags.has(Flags::UNICODE_SETS) && STRING_PROPERTIES.iter().chain(&["\\q"]).any(mentions) {
            self.parsed.strings.push(Strings::new(source, self.flags, self.behind)?);
            return Some(Node::Strings(self.parsed.strings.len() as u32 - 1));
        }
        self.known_set(source).or_else(|| {
            let end = core::mem::replace(&mut self.at, start);
            let set = match self.spans().map(|spans| Set::from_spans(&spans)) {
                Some(set) if self.flags.has(Flags::IGNORE_CASE) => set.ignoring_case(!starts_with(source, "[^")),
                Some(set) => set,
                None => Set::from_source(source, self.flags)?,
            };
            self.at = end;
            Some(self.add_set(source, set))
        })
    }

    fn known_set(&self, source: &[u16]) -> Option<Node> {
        let mut recent = self.set_sources.iter().enumerate().rev().take(SHARED_SETS);
        recent.find(|(_, known)| **known == (source, self.flags)).map(|(index, _)| Node::Set(index as u32))
    }

    fn add_set(&mut self, source: &'a [u16], set: Set) -> Node {
        self.set_sources.push((source, self.flags));
        self.parsed.sets.push(set);
        Node::Set(self.parsed.sets.len() as u32 - 1)
    }
}
