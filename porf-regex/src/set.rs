//! What one atom of a pattern matches.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::Flags;
use crate::case::{CASELESS, any_case};
use crate::text::{code_point, push_code_point};

/// What `\W` stands for with both `i` and a Unicode flag. Within a class, `regress` would add `s` and `k` to it.
const FOLDED_NON_WORD: &str = "\\x00-\\x2f\\x3a-\\x40\\x5b-\\x5e\\x60\\x7b-\u{17e}\u{180}-\u{2129}\u{212b}-\u{10ffff}";

/// `regress` forgets an empty alternative of `\q{}`, so it is given these noncharacters in its place.
const EMPTY_STRING: [u16; 3] = [0xfdef, 0xfffe, 0xfdd0];

/// An atom that `regress` has compiled, with some text around it.
pub struct Probe(regress::Regex);

impl Probe {
    pub(crate) fn new(before: &str, atom: &[u16], after: &str, flags: Flags) -> Option<Self> {
        let mut characters: Vec<u32> = before.bytes().map(u32::from).collect();
        let (mut at, mut escaped, mut string_start) = (0, false, None);
        let folds_class = flags.has(Flags::IGNORE_CASE) && atom.first() == Some(&b'['.into());
        let (open, close) = if flags.has(Flags::UNICODE_SETS) { ("[", "]") } else { ("", "") };
        while let Some((code_point, width)) = code_point(atom, at) {
            match (u8::try_from(code_point), escaped, string_start) {
                (Ok(b'q'), true, _) if flags.has(Flags::UNICODE_SETS) => string_start = Some(at + 2),
                (Ok(end @ (b'|' | b'}')), false, Some(start)) => {
                    characters.extend(EMPTY_STRING.map(u32::from).into_iter().filter(|_| at == start));
                    // A brace may only end a `\u{}`, so the strings are not taken to end here.
                    string_start = Some(if end == b'|' { at + 1 } else { start });
                }
                _ => {}
            }
            if folds_class && escaped && code_point == b'W'.into() {
                characters.pop();
                characters.extend([open, FOLDED_NON_WORD, close].into_iter().flat_map(str::chars).map(u32::from));
            } else {
                characters.push(if flags.is_unicode() { code_point } else { atom[at].into() });
            }
            escaped = !escaped && code_point == b'\\'.into();
            at += if flags.is_unicode() { width } else { 1 };
        }
        characters.extend(after.bytes().map(u32::from));
        let flags = Flags(flags.0 & !Flags::MULTILINE);
        regress::Regex::from_unicode(characters.iter().copied(), flags).ok().map(Self)
    }

    pub fn find(&self, text: &[u16], start: usize) -> Option<regress::Range> {
        self.0.find_from_utf16(text, start).next().map(|found| found.range)
    }

    /// Calls `found` with the offset from `first` of each of `count` code points that the repeated atom matches. They
    /// are all as wide as each other, and no surrogates among them pair up.
    fn for_each_member(&self, first: u32, count: u32, found: &mut dyn FnMut(usize)) {
        let mut text = Vec::with_capacity(2 * count as usize);
        (first..first + count).for_each(|code_point| push_code_point(&mut text, code_point));
        let (width, mut start) = (text.len() / count as usize, 0);
        while let Some(run) = self.find(&text, start) {
            (run.start / width..run.end / width).for_each(&mut *found);
            start = run.end;
        }
    }
}

/// A class that may hold strings.
pub struct Strings {
    /// It matches the longest member at the start of a text, or at its end in a lookbehind.
    pub longest: Probe,
    /// No member has more code units.
    pub reach: usize,
    pub has_empty: bool,
}

impl Strings {
    pub(crate) fn new(source: &[u16], flags: Flags, behind: bool) -> Option<Self> {
        /// No member of a property of strings has more code units.
        const LONGEST_EMOJI: usize = 32;
        // Only within a class does `regress` try the longest string first.
        let (before, after) = if behind { ("[", "]$") } else { ("^[", "]") };
        let longest = Probe::new(before, source, after, flags)?;
        let has_empty = longest.find(&EMPTY_STRING, 0) == Some(0..EMPTY_STRING.len());
        Some(Self { longest, reach: source.len().max(LONGEST_EMOJI), has_empty })
    }
}

/// The first and the last of some code points.
pub type Span = [u32; 2];
pub(crate) const LAST: u32 = char::MAX as u32;

/// Sorts spans, and joins those that touch.
pub fn normalise(spans: &mut Vec<Span>) {
    spans.sort_unstable();
    spans.dedup_by(|later, earlier| {
        let touches = later[0] <= earlier[1] + 1;
        earlier[1] = if touches { earlier[1].max(later[1]) } else { earlier[1] };
        touches
    });
}

/// Of normalised spans.
pub fn complement(spans: &[Span]) -> Vec<Span> {
    let (mut gaps, mut next) = (Vec::with_capacity(spans.len() + 1), 0);
    for &[first, last] in spans.iter().chain(&[[LAST + 1; 2]]) {
        gaps.extend((next < first).then(|| [next, first - 1]));
        next = last + 1;
    }
    gaps
}

/// 256 code points that differ only in their low byte.
type Page = [u32; 8];

enum Source {
    Atom(Probe),
    /// The characters of which any case is in another set, or else is not.
    AnyCase(Box<Set>, bool),
}

/// What a set holds beyond Latin-1.
enum Wide {
    All(bool),
    Spans(Vec<Span>),
    /// Each page is filled when it is first needed.
    Paged(Source, Vec<Option<Page>>),
}

pub struct Set {
    pub narrow: [bool; 256],
    wide: Wide,
    /// Says whether it may take this many bytes, to remember what it finds out.
    pub has_spare: fn(usize) -> bool,
}

impl Set {
    fn new(narrow: [bool; 256], wide: Wide) -> Self {
        Self { narrow, wide, has_spare: |_| true }
    }

    pub(crate) fn literal(code_point: u32) -> Self {
        Self::from_spans(&[[code_point; 2]])
    }

    /// They are normalised.
    pub(crate) fn from_spans(spans: &[Span]) -> Self {
        let mut narrow = [false; 256];
        for &[first, last] in spans.iter().take_while(|span| span[0] < 256) {
            narrow[first as usize..=last.min(255) as usize].fill(true);
        }
        let wide = match spans[spans.partition_point(|span| span[1] < 256)..] {
            [] => Wide::All(false),
            [[..=256, LAST]] => Wide::All(true),
            ref spans => Wide::Spans(spans.iter().map(|&[first, last]| [first.max(256), last]).collect()),
        };
        Self::new(narrow, wide)
    }

    /// What it holds beyond Latin-1, unless that is found out only as it is needed.
    pub fn wide_spans(&self) -> Option<&[Span]> {
        match &self.wide {
            Wide::All(member) => Some(if *member { &[[256, LAST]] } else { &[] }),
            Wide::Spans(spans) => Some(spans),
            Wide::Paged(..) => None,
        }
    }

    /// Whether it holds all of the code points beyond Latin-1 that have other cases, or none.
    fn holds_wide_cases(&self) -> Option<bool> {
        let is_caseless =
            |&[first, last]: &Span| last < 256 || CASELESS.iter().any(|it| it[0] <= first && last <= it[1]);
        let spans = self.wide_spans()?;
        if spans.iter().all(is_caseless) {
            Some(false)
        } else {
            complement(spans).iter().all(is_caseless).then_some(true)
        }
    }

    /// `source` is an atom that matches exactly one character.
    pub(crate) fn from_source(source: &[u16], flags: Flags) -> Option<Self> {
        if flags.has(Flags::IGNORE_CASE) && !flags.is_unicode() {
            // `regress` would fold the case as if there were a Unicode flag.
            let (set, negated) = (Self::from_source(source, Flags(flags.0 & !Flags::IGNORE_CASE))?, [b'[', b'^']);
            return Some(set.ignoring_case(!source.starts_with(&negated.map(u16::from))));
        }
        let (probe, mut members) = (Probe::new("", source, "+", flags)?, [false; 257]);
        probe.for_each_member(0, 257, &mut |offset| members[offset] = true);
        let [narrow @ .., first_wide] = members;
        let names_wide = |pair: &[u16]| pair[0] == b'\\'.into() && b"sSpPu".map(u16::from).contains(&pair[1]);
        let varies = flags.has(Flags::IGNORE_CASE)
            || source.iter().any(|&unit| unit > 255)
            || source.windows(2).any(names_wide)
            || (source == [b'.'.into()] && !flags.has(Flags::DOT_ALL));
        Some(Self::new(
            narrow,
            if varies { Wide::Paged(Source::Atom(probe), Vec::new()) } else { Wide::All(first_wide) },
        ))
    }

    /// The set under `i` without a Unicode flag. A character is `present` in it if any case of it is so in this one.
    pub(crate) fn ignoring_case(mut self, present: bool) -> Self {
        let mut narrow = self.narrow;
        for (upper, lower) in (0x41..=0x5a).chain(0xc0..=0xd6).chain(0xd8..=0xde).map(|upper| (upper, upper + 0x20)) {
            let either = (narrow[upper] == present || narrow[lower] == present) == present;
            (narrow[upper], narrow[lower]) = (either, either);
        }
        // Only these have cases beyond Latin-1.
        let crossing = ['µ' as usize, 'ÿ' as usize];
        if self.holds_wide_cases().is_some_and(|member| crossing.iter().all(|&unit| narrow[unit] == member)) {
            return Self { narrow, ..self };
        }
        crossing.into_iter().for_each(|unit| narrow[unit] = self.has_any_case(unit as u32, present));
        Self::new(narrow, Wide::Paged(Source::AnyCase(Box::new(self), present), Vec::new()))
    }

    fn has_any_case(&mut self, unit: u32, present: bool) -> bool {
        any_case(unit, |other| self.contains(other) == present) == present
    }

    pub fn may_be_wide(&self) -> bool {
        !matches!(self.wide, Wide::All(false))
    }

    #[inline(always)]
    pub fn contains(&mut self, code_point: u32) -> bool {
        match self.narrow.get(code_point as usize) {
            Some(&member) => member,
            None => self.contains_wide(code_point),
        }
    }

    #[inline(never)]
    fn contains_wide(&mut self, code_point: u32) -> bool {
        let (source, pages) = match &mut self.wide {
            Wide::All(member) => return *member,
            Wide::Spans(spans) => {
                let next = spans.get(spans.partition_point(|span| span[1] < code_point));
                return next.is_some_and(|span| span[0] <= code_point);
            }
            Wide::Paged(source, pages) => (source, pages),
        };
        let (number, offset) = (code_point as usize / 256, code_point as usize % 256);
        let has = |page: &Page| page[offset / 32] >> (offset % 32) & 1 != 0;
        if pages.len() <= number {
            if !(self.has_spare)(2 * (number + 1) * size_of::<Option<Page>>()) {
                return has(&source.page(code_point & !255));
            }
            pages.resize(number + 1, None);
        }
        has(pages[number].get_or_insert_with(|| source.page(code_point & !255)))
    }
}

impl Source {
    #[cold]
    fn page(&mut self, first: u32) -> Page {
        let mut page = Page::default();
        let mut add = |offset: usize| page[offset / 32] |= 1 << (offset % 32);
        match self {
            Self::Atom(probe) => probe.for_each_member(first, 256, &mut add),
            Self::AnyCase(set, present) => {
                (0..256).filter(|&offset| set.has_any_case(first + offset as u32, *present)).for_each(add);
            }
        }
        page
    }
}
