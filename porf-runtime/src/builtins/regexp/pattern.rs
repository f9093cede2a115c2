//! A source and flags, and what `regress` has compiled of them.
//!
//! On UTF-16 `regress` tries every position to the end of the subject, and it has no sticky mode. So the search here
//! passes over the characters that no match starts with, and a second form of the pattern stays at one position.

use alloc::boxed::Box;
use alloc::vec::Vec;

use porf_abi::memory::STACK_LIMIT;
use regress::{Match, Regex};

use super::flags::Flags;
use super::outline::Outline;
use super::rewrite::rewrite;
use super::subject::Subject;
use crate::{Gc, Intrinsic, JsString, List, Payload, Result, Throw, Tracer, Value, Values, View, Vm};

/// Bounds on the native stack that `regress` takes for each level of nesting, and for each alternative.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 12 << 10 } else { 2 << 10 };
const STACK_PER_ALTERNATIVE: usize = if cfg!(debug_assertions) { 768 } else { 256 };
/// `regress` refuses to nest deeper.
const MAX_DEPTH: usize = 256;

/// An estimate of the memory that each code unit of a pattern compiles to.
const BYTES_PER_UNIT: usize = 256;

/// A pattern finds out what it can start with once it has been tried at about this many positions.
const WARM: usize = 64;

/// Trying one position on its own costs about as much as `regress` passing over this many.
const ATTEMPT_COST: isize = 8;

pub(super) struct Pattern {
    /// Interned.
    pub source: JsString,
    pub flags: Flags,
    /// The packed key and the number of each named group.
    pub names: Option<Values>,
    outline: Outline,
    searching: Option<Regex>,
    /// It ends in `|()`, so it always matches where it starts; if that last group takes part, the pattern has failed.
    staying: Option<Regex>,
    /// The Latin-1 characters that a match may start with.
    starts: Option<Box<[bool; 256]>>,
    heat: usize,
}

impl Payload for Pattern {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(self.source);
        self.names.inspect(|&names| tracer.value(names));
    }
}

/// Adds a pattern's characters. Without a Unicode flag they are code units, except in the name of a group.
fn push_characters(characters: &mut Vec<u32>, source: View, flags: Flags) {
    let (mut at, mut in_name) = (0, false);
    while let Some((code_point, width)) = source.code_point(at) {
        let opens_name = [b"(?<", b"\\k<"].iter().any(|opening| characters.ends_with(&opening.map(u32::from)));
        in_name = (in_name || opens_name) && !matches!(u8::try_from(code_point), Ok(b'>' | b'=' | b'!'));
        let whole = flags.is_unicode() || in_name;
        characters.push(if whole { code_point } else { source.get(at).map_or(0, u32::from) });
        at += if whole { width } else { 1 };
    }
}

impl Pattern {
    /// `checked` says that the syntax is known to be right.
    pub fn create(vm: Vm, source: JsString, flags: Flags, checked: bool) -> Result<Gc<Self>> {
        let units = vm.view(source)?;
        vm.check_room(units.len().saturating_mul(BYTES_PER_UNIT))?;
        let outline = Outline::new(units, flags);
        let mut pattern =
            Self { source, flags, names: None, outline, searching: None, staying: None, starts: None, heat: 0 };
        if pattern.outline.repeats_boundary {
            return Err(pattern.invalid(vm, "Nothing to repeat"));
        } else if !checked {
            let characters = pattern.characters(vm, &[units])?;
            regress::backends::try_parse(characters.iter().copied(), flags.into())
                .map_err(|error| pattern.invalid(vm, &error.text))?;
        }
        let mut names = List::<Value>::new();
        for (written, group) in &pattern.outline.names {
            let name = pattern.decode_name(vm, units.slice(written.clone()))?;
            names.extend(vm, &[vm.string_key(name)?.packed(), (*group).into()])?;
        }
        pattern.names = if names.is_empty() { None } else { Some(vm.values_from(&names)?) };
        let pattern = Gc::new(vm, pattern)?;
        pattern.charge(vm, units.len() * BYTES_PER_UNIT)?;
        Ok(pattern)
    }

    fn decode_name(&self, vm: Vm, written: View) -> Result<JsString> {
        if written.units().all(|unit| unit != b'\\'.into()) {
            return vm.string_from(written);
        }
        let found = self.compile(vm, &[View::Narrow(b"(?<"), written, View::Narrow(b">)")])?.find_ascii("");
        vm.string(found.as_ref().and_then(|found| found.named_groups().next()).map_or("", |(name, _)| name))
    }

    fn invalid(&self, vm: Vm, reason: &str) -> Throw {
        const TEMPLATE: &str = "Invalid regular expression: /{}/: {}";
        let throw = |reason: JsString| vm.error(Intrinsic::SyntaxError, TEMPLATE, &[self.source.into(), reason.into()]);
        vm.string(reason).map_or(Throw, throw)
    }

    /// What to give `regress`, if the native stack has room for its recursion.
    fn characters(&self, vm: Vm, parts: &[View]) -> Result<Vec<u32>> {
        let mut characters = Vec::new();
        let room = ((&raw const characters).addr() as u64).saturating_sub(vm.load(STACK_LIMIT));
        let for_levels = self.outline.depth.min(MAX_DEPTH) * STACK_PER_LEVEL;
        if room < for_levels as u64 + self.outline.alternatives as u64 * STACK_PER_ALTERNATIVE as u64 {
            return Err(vm.range_error("The regular expression is too large for the stack that is left"));
        }
        parts.iter().for_each(|&part| push_characters(&mut characters, part, self.flags));
        Ok(characters)
    }

    #[cold]
    fn compile(&self, vm: Vm, parts: &[View]) -> Result<Regex> {
        let characters = rewrite(&self.characters(vm, parts)?, self.flags);
        Regex::from_unicode(characters.iter().copied(), self.flags).map_err(|error| self.invalid(vm, &error.text))
    }

    /// With the whole match.
    #[inline]
    pub fn group_count(&self) -> usize {
        self.outline.groups + 1
    }

    #[inline]
    fn may_start(&self, unit: Option<u16>) -> bool {
        let Some(starts) = &self.starts else { return true };
        unit.is_some_and(|unit| starts.get(usize::from(unit)).is_none_or(|&starts| starts))
    }

    /// Asks `regress` which characters the first atoms match.
    #[cold]
    fn find_starts(&mut self, vm: Vm) -> Result<()> {
        let Some(atoms) = self.outline.first_atoms.take() else { return Ok(()) };
        let (source, mut parts) = (vm.view(self.source)?, Vec::from([View::Narrow(b"[]")]));
        for (index, atom) in atoms.into_iter().map(|atom| source.slice(atom)).enumerate() {
            if index > 4 * MAX_DEPTH {
                return Ok(());
            } else if !parts.contains(&atom) {
                parts.extend([View::Narrow(b"|"), atom]);
            }
        }
        self.outline.alternatives = self.outline.alternatives.max(parts.len() / 2);
        let (latin1, mut starts): ([u16; 256], _) = (core::array::from_fn(|unit| unit as u16), Box::new([false; 256]));
        for found in self.compile(vm, &parts)?.find_from_ucs2(&latin1, 0) {
            starts[found.range].fill(true);
        }
        self.starts = Some(starts);
        Ok(())
    }

    /// The first match from `start` on, which is within the subject; if `sticky`, only one that starts there.
    #[inline]
    pub fn find(&mut self, vm: Vm, string: JsString, start: usize, sticky: bool) -> Result<Option<Match>> {
        let units = vm.view(string)?;
        let splits_pair = || start > 0 && units.code_point(start - 1).is_some_and(|(_, width)| width == 2);
        let start = start - usize::from(self.flags.is_unicode() && splits_pair());
        let stays = sticky || self.outline.anchored;
        if stays && !self.may_start(units.get(start)) {
            return Ok(None);
        }
        self.search(vm, string, start, stays)
    }

    fn search(&mut self, vm: Vm, string: JsString, mut start: usize, stays: bool) -> Result<Option<Match>> {
        let units = vm.view(string)?;
        if self.heat < WARM {
            self.heat += if stays { 4 } else { 1 + (units.len() - start) / 8 };
            if self.heat >= WARM {
                self.find_starts(vm)?;
            }
        }
        if stays {
            return self.attempt(vm, &Subject::new(vm, string, self.outline.mentions_wide)?, start);
        }
        let (mut subject, mut credit) = (None, 2 * ATTEMPT_COST);
        loop {
            let Some(skipped) = self.skip(units.slice(start..units.len())) else { return Ok(None) };
            let subject = match &subject {
                Some(subject) => subject,
                None => subject.insert(Subject::new(vm, string, self.outline.mentions_wide)?),
            };
            (start, credit) = (start + skipped, credit + skipped as isize - ATTEMPT_COST);
            if self.starts.is_none() || credit < 0 || !self.can_stay() {
                return self.scan(vm, subject, start);
            } else if let Some(found) = self.attempt(vm, subject, start)? {
                return Ok(Some(found));
            }
            start = self.flags.advance(units, start as u64) as usize;
        }
    }

    /// How far it is to the first character that a match may start with.
    #[inline]
    fn skip(&self, units: View) -> Option<usize> {
        match (&self.starts, units) {
            (None, _) => Some(0),
            (Some(starts), View::Narrow(units)) => units.iter().position(|&unit| starts[usize::from(unit)]),
            (Some(_), View::Wide(units)) => units.iter().position(|&unit| self.may_start(Some(unit))),
        }
    }

    /// One more group would turn an octal escape with its number into a backreference.
    fn can_stay(&self) -> bool {
        self.outline.highest_reference <= self.outline.groups
    }

    fn scan(&mut self, vm: Vm, subject: &Subject, start: usize) -> Result<Option<Match>> {
        let regex = match &self.searching {
            Some(regex) => regex,
            None => self.searching.insert(self.compile(vm, &[vm.view(self.source)?])?),
        };
        Ok(subject.find(regex, start, self.flags.is_unicode()))
    }

    fn attempt(&mut self, vm: Vm, subject: &Subject, start: usize) -> Result<Option<Match>> {
        let regex = match &self.staying {
            Some(regex) => regex,
            None if !self.can_stay() => {
                return Ok(self.scan(vm, subject, start)?.filter(|found| found.start() == start));
            }
            None => self.staying.insert(self.compile(vm, &[vm.view(self.source)?, View::Narrow(b"|()")])?),
        };
        let mut found = subject.find(regex, start, self.flags.is_unicode());
        Ok(found.take_if(|found| found.captures.pop() == Some(None)))
    }
}
