//! The backtracker. It tries a way on only if that can start with what comes next, so most choices are never saved.

use alloc::vec::Vec;

use porf_regex::{Assertion, Instruction, Next, Probe, Program, Set, Strings, canonical, push_code_point};

use super::{Allowance, Captures, Regex, TooLarge, UNSET};

/// The most frames that one match may save.
const MAX_FRAMES: usize = 1 << 25;
/// A larger stack is given back after the match.
const KEPT_FRAMES: usize = 256;

/// What to do on failure.
#[derive(Clone, Copy)]
pub(super) enum Frame {
    /// Put the old value back in a register, and go on failing.
    Restore {
        register: u32,
        value: u32,
    },
    Resume {
        at: u32,
        position: u32,
    },
    /// Give back some of a run, but nothing before `limit`, and resume.
    Shorten {
        at: u32,
        position: u32,
        limit: u32,
    },
    /// Take at most `left` more characters for the lazy run before `at`, and resume.
    Lengthen {
        at: u32,
        position: u32,
        left: u32,
    },
}

/// A code unit of a narrow or of a wide subject.
pub(super) trait Unit: Copy + Eq + Into<u32> {
    const WIDE: bool;

    /// The first position from `start` on at which a match may start.
    fn skip(subject: &[Self], start: usize, next: &Next, _first_unit: Option<u8>) -> Option<usize> {
        scan(subject, start, next)
    }
}

impl Unit for u8 {
    const WIDE: bool = false;

    #[inline]
    fn skip(subject: &[u8], start: usize, next: &Next, first_unit: Option<u8>) -> Option<usize> {
        match first_unit {
            Some(unit) if subject.len() - start > 16 => Some(start + memchr::memchr(unit, &subject[start..])?),
            _ => scan(subject, start, next),
        }
    }
}

impl Unit for u16 {
    const WIDE: bool = true;
}

#[inline(always)]
fn scan<U: Unit>(subject: &[U], start: usize, next: &Next) -> Option<usize> {
    let found = subject[start..].iter().position(|&unit| next.has((unit.into() as usize).min(Next::WIDE)));
    found.map(|offset| start + offset).or_else(|| next.has(Next::END).then_some(subject.len()))
}

/// What comes next, as a member of a [`Next`].
#[inline(always)]
fn upcoming<U: Unit>(subject: &[U], position: usize) -> usize {
    subject.get(position).map_or(Next::END, |&unit| (unit.into() as usize).min(Next::WIDE))
}

/// See [`super::Regex::find`].
#[inline(always)]
pub(super) fn find<U: Unit>(
    Regex { program, registers, stack }: &mut Regex,
    subject: &[U],
    start: usize,
    sticky: bool,
    allowance: Allowance,
) -> Result<bool, TooLarge> {
    let start = start - usize::from(Text { units: subject, pairs: program.unicode }.splits_pair(start));
    let stays = sticky || program.anchored;
    if stays && !program.next[0].has(upcoming(subject, start)) {
        return Ok(false);
    }
    let Program {
        ref code,
        ref next,
        ref accepts,
        ref switches,
        ref mut sets,
        ref strings,
        ref fold_alike,
        unicode,
        ..
    } = *program;
    #[rustfmt::skip]
    let mut matcher = Matcher {
        code, next, accepts, switches, sets, strings, fold_alike, unicode, registers, stack, subject, allowance,
    };
    let found = matcher.search(start, stays, program.first_unit, program.leading_run);
    stack.clear();
    if stack.capacity() > KEPT_FRAMES {
        *stack = Vec::new();
    }
    found
}

/// The parts of a program are borrowed apart, so that changing a set is known to leave the others alone.
struct Matcher<'a, U> {
    code: &'a [Instruction],
    next: &'a [Next],
    accepts: &'a [bool],
    switches: &'a [[u16; Next::COUNT]],
    sets: &'a mut [Set],
    strings: &'a [Strings],
    fold_alike: &'a Option<Probe>,
    unicode: bool,
    registers: &'a mut [u32],
    stack: &'a mut Vec<Frame>,
    subject: &'a [U],
    allowance: Allowance<'a>,
}

/// The subject, as characters.
#[derive(Clone, Copy)]
struct Text<'a, U> {
    units: &'a [U],
    pairs: bool,
}

impl<U: Unit> Text<'_, U> {
    #[inline(always)]
    fn unit(self, position: usize) -> Option<u32> {
        self.units.get(position).map(|&unit| unit.into())
    }

    /// The code point of the surrogate pair at this position, if that counts as a character.
    #[inline(always)]
    fn pair(self, position: usize) -> Option<u32> {
        if !U::WIDE || !self.pairs {
            return None;
        }
        let high = self.unit(position).filter(|unit| unit & 0xfc00 == 0xd800)?;
        let low = self.unit(position + 1).filter(|unit| unit & 0xfc00 == 0xdc00)?;
        Some(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))
    }

    #[inline(always)]
    fn splits_pair(self, position: usize) -> bool {
        self.pair(position.wrapping_sub(1)).is_some()
    }

    /// The position after the next character, if the set has that.
    #[inline(always)]
    fn step(self, position: usize, set: &mut Set) -> Option<usize> {
        match self.pair(position) {
            Some(code_point) => set.contains(code_point).then_some(position + 2),
            None => set.contains(self.unit(position)?).then_some(position + 1),
        }
    }

    /// The start of the character that ends at `position`, which is not 0.
    #[inline(always)]
    fn before(self, position: usize) -> usize {
        position - 1 - usize::from(self.splits_pair(position - 1))
    }

    /// Steps over at most `max` characters of the set. Gives the position after them, and their number.
    #[inline(always)]
    fn run(self, start: usize, set: &mut Set, max: u32) -> (usize, u32) {
        if !U::WIDE || !self.pairs {
            let rest = self.units.get(start..).unwrap_or_default();
            let count =
                rest[..rest.len().min(max as usize)].iter().take_while(|&&unit| set.contains(unit.into())).count();
            return (start + count, count as u32);
        }
        let (mut position, mut count) = (start, 0);
        while count < max
            && let Some(after) = self.step(position, set)
        {
            (position, count) = (after, count + 1);
        }
        (position, count)
    }

    #[inline(always)]
    fn holds(self, assertion: Assertion, position: usize) -> bool {
        let ends_line = |unit: Option<u32>| matches!(unit, None | Some(10 | 13 | 0x2028 | 0x2029));
        let (before, after) = (self.unit(position.wrapping_sub(1)), self.unit(position));
        match assertion {
            Assertion::Start => before.is_none(),
            Assertion::End => after.is_none(),
            Assertion::LineStart => ends_line(before),
            Assertion::LineEnd => ends_line(after),
            Assertion::Boundary { wanted, folded } => {
                let is_word = |unit: Option<u32>| match unit {
                    Some(0x17f | 0x212a) => folded,
                    _ => matches!(unit, Some(0x30..=0x39 | 0x41..=0x5a | 0x5f | 0x61..=0x7a)),
                };
                (is_word(before) != is_word(after)) == wanted
            }
        }
    }
}

#[cold]
fn grow(stack: &mut Vec<Frame>, allowance: Allowance) -> Result<(), TooLarge> {
    let more = stack.len().max(16);
    let allowed = more < KEPT_FRAMES || (more < MAX_FRAMES && (allowance.has_room)(2 * more * size_of::<Frame>()));
    if allowed { stack.try_reserve_exact(more).map_err(|_| TooLarge) } else { Err(TooLarge) }
}

impl<'a, U: Unit> Matcher<'a, U> {
    #[inline(always)]
    fn text(&self) -> Text<'a, U> {
        Text { units: self.subject, pairs: self.unicode }
    }

    #[inline(never)]
    fn search(
        &mut self,
        mut start: usize,
        stays: bool,
        first_unit: Option<u8>,
        leading_run: Option<u32>,
    ) -> Result<bool, TooLarge> {
        // A failed attempt puts every register back, but for those that every match sets.
        if let Some(others @ [_, ..]) = self.registers.get_mut(2..) {
            others.fill(UNSET);
        }
        let text = self.text();
        while start <= self.subject.len() {
            if !stays {
                let Some(candidate) = U::skip(self.subject, start, &self.next[0], first_unit) else { break };
                start = candidate + usize::from(text.splits_pair(candidate));
            }
            if let Some(end) = self.attempt(0, start)? {
                self.registers[..2].copy_from_slice(&[start as u32, end as u32]);
                return Ok(true);
            } else if stays {
                break;
            } else if let Some(set) = leading_run {
                start = text.run(start, &mut self.sets[set as usize], u32::MAX).0;
            }
            start += 1;
        }
        Ok(false)
    }

    #[inline(always)]
    fn save(&mut self, frame: Frame) -> Result<(), TooLarge> {
        let stack = &mut *self.stack;
        if stack.len() == stack.capacity() {
            grow(stack, self.allowance)?;
        }
        stack.push(frame);
        Ok(())
    }

    #[inline(always)]
    fn set(&mut self, register: u32, value: u32) -> Result<(), TooLarge> {
        let old = core::mem::replace(&mut self.registers[register as usize], value);
        if old == value { Ok(()) } else { self.save(Frame::Restore { register, value: old }) }
    }

    #[inline(always)]
    fn may_go_on(&self, at: u32, position: usize) -> bool {
        self.next[at as usize].has(upcoming(self.subject, position))
    }

    #[inline(always)]
    fn poll(&self) -> Result<(), TooLarge> {
        if self.allowance.halt.load(core::sync::atomic::Ordering::Relaxed) == 0 { Ok(()) } else { Err(TooLarge) }
    }

    /// Runs from an instruction to its `Accept`, and gives the position there.
    fn attempt(&mut self, mut at: u32, mut position: usize) -> Result<Option<usize>, TooLarge> {
        let (text, floor, code, next) = (self.text(), self.stack.len(), self.code, self.next);
        loop {
            let instruction = &code[at as usize];
            at += 1;
            let reached = match *instruction {
                Instruction::Unit(mut unit) => loop {
                    if text.unit(position) != Some(unit.into()) {
                        break None;
                    }
                    position += 1;
                    let Instruction::Unit(following) = code[at as usize] else { break Some(position) };
                    (unit, at) = (following, at + 1);
                },
                Instruction::Set(set) => text.step(position, &mut self.sets[set as usize]),
                Instruction::SetBehind(_) if position == 0 => None,
                Instruction::SetBehind(set) => {
                    let before = text.before(position);
                    text.step(before, &mut self.sets[set as usize]).and(Some(before))
                }
                Instruction::Run { set, min, max, yields } => {
                    let set = &mut self.sets[set as usize];
                    let (end, count) = text.run(position, set, max);
                    if yields && count > min {
                        let limit = if U::WIDE && text.pairs {
                            text.run(position, set, min).0 as u32
                        } else {
                            position as u32 + min
                        };
                        self.save(Frame::Shorten { at, position: end as u32, limit })?;
                    }
                    (count >= min).then_some(end)
                }
                Instruction::LazyRun { set, min, max } => {
                    let (end, count) = text.run(position, &mut self.sets[set as usize], min);
                    if count == min {
                        self.save(Frame::Lengthen { at, position: end as u32, left: max - min })?;
                    }
                    (count == min).then_some(end)
                }
                Instruction::Split(mut first, mut second) => {
                    let upcoming = upcoming(text.units, position);
                    at = loop {
                        if next[first as usize].has(upcoming) {
                            if next[second as usize].has(upcoming) && !self.accepts[first as usize] {
                                self.save(Frame::Resume { at: second, position: position as u32 })?;
                            }
                            break first;
                        }
                        // The alternatives of a choice are passed over here, which saves dispatching on each.
                        match code[second as usize] {
                            Instruction::Split(one, other) if next[second as usize].has(upcoming) => {
                                (first, second) = (one, other)
                            }
                            _ => break second,
                        }
                    };
                    if next[at as usize].has(upcoming) {
                        continue;
                    }
                    None
                }
                Instruction::Switch(table) => {
                    at += u32::from(self.switches[table as usize][upcoming(self.subject, position)]);
                    continue;
                }
                Instruction::Jump(target) => {
                    at = target;
                    continue;
                }
                Instruction::Save(register) => self.set(register, position as u32).map(|()| Some(position))?,
                Instruction::Mark(register) => {
                    self.registers[register as usize] = position as u32;
                    continue;
                }
                Instruction::Clear(start, end) => {
                    (start..end).try_for_each(|register| self.set(register, UNSET))?;
                    continue;
                }
                Instruction::Assert(assertion) => text.holds(assertion, position).then_some(position),
                Instruction::Strings { class, behind } => {
                    self.offer_strings(class, behind, at, position).map(|()| None)?
                }
                Instruction::Reference { group, behind, ignores_case } => {
                    self.reference(group, behind, ignores_case, position)
                }
                Instruction::Look { wanted, exit } => {
                    let found = self.look(core::mem::replace(&mut at, exit), position)?;
                    (found == wanted).then_some(position)
                }
                Instruction::Count { counter, min, max, exit } => {
                    let count = self.count(counter);
                    at = if count >= max { exit } else { at + u32::from(count < min) };
                    continue;
                }
                Instruction::Again { counter, min, head } => {
                    let (count, began) = (self.count(counter), self.registers[counter as usize + 1]);
                    self.set(counter, count + 1)?;
                    at = head;
                    (count < min || began as usize != position).then_some(position)
                }
                Instruction::Accept => return Ok(Some(position)),
            };
            match reached {
                Some(reached) => position = reached,
                None => match self.poll().map(|()| self.backtrack(floor))? {
                    Some(resumed) => (at, position) = resumed,
                    None => return Ok(None),
                },
            }
        }
    }

    #[inline(always)]
    fn count(&self, counter: u32) -> u32 {
        Some(self.registers[counter as usize]).filter(|&count| count != UNSET).unwrap_or(0)
    }

    /// Gives the instruction and position of the next way to try, among those saved above `floor`.
    #[inline(always)]
    fn backtrack(&mut self, floor: usize) -> Option<(u32, usize)> {
        let text = self.text();
        let Self { code, next, sets, stack, .. } = self;
        while stack.len() > floor {
            match stack.last_mut()? {
                &mut Frame::Restore { register, value } => self.registers[register as usize] = value,
                &mut Frame::Resume { at, position } => {
                    stack.pop();
                    return Some((at, position as usize));
                }
                Frame::Shorten { at, position, limit } => {
                    let (next, mut end) = (&next[*at as usize], *position as usize);
                    while end > *limit as usize {
                        end = text.before(end);
                        if next.has(upcoming(text.units, end)) {
                            *position = end as u32;
                            return Some((*at, end));
                        }
                    }
                }
                Frame::Lengthen { at, position, left } => {
                    let Instruction::LazyRun { set, .. } = code[*at as usize - 1] else { return None };
                    let (next, set, mut end) = (&next[*at as usize], &mut sets[set as usize], *position as usize);
                    while *left > 0
                        && let Some(after) = text.step(end, set)
                    {
                        (end, *left) = (after, *left - 1);
                        if next.has(upcoming(text.units, end)) {
                            *position = end as u32;
                            return Some((*at, end));
                        }
                    }
                }
            }
            stack.pop();
        }
        None
    }

    /// A lookaround is never re-entered, so of what it saves only the old values of registers are kept.
    #[inline(never)]
    fn look(&mut self, at: u32, position: usize) -> Result<bool, TooLarge> {
        if !self.may_go_on(at, position) {
            return Ok(false);
        }
        self.poll()?;
        let first = self.stack.len();
        let found = self.attempt(at, position)?.is_some();
        let stack = &mut *self.stack;
        let mut kept = first;
        for index in first..stack.len() {
            stack[kept] = stack[index];
            kept += usize::from(matches!(stack[index], Frame::Restore { .. }));
        }
        stack.truncate(kept);
        Ok(found)
    }

    #[inline(never)]
    fn reference(&self, group: u32, behind: bool, ignores_case: bool, position: usize) -> Option<usize> {
        let Some(captured) = Captures(self.registers.as_chunks().0).get(group as usize) else { return Some(position) };
        let start = if behind { position.checked_sub(captured.len())? } else { position };
        let (wanted, found) = (self.subject.get(captured.clone())?, self.subject.get(start..start + captured.len())?);
        let reached = if behind { start } else { start + found.len() };
        let agrees = wanted == found || (ignores_case && self.differ_in_case_only(wanted, found));
        (agrees && !self.text().splits_pair(reached)).then_some(reached)
    }

    /// They are of one length, and no character changes its width with its case.
    fn differ_in_case_only(&self, left: &[U], right: &[U]) -> bool {
        let (left, right) = (Text { units: left, ..self.text() }, Text { units: right, ..self.text() });
        let character = |text: Text<U>, at| text.pair(at).or(text.unit(at)).unwrap_or(0);
        (0..left.units.len()).filter(|&at| !left.splits_pair(at)).all(|at| {
            match (character(left, at), character(right, at), self.fold_alike) {
                (left, right, Some(probe)) if left != right && left | right > 127 => {
                    let mut both = Vec::new();
                    [left, right].into_iter().for_each(|code_point| push_code_point(&mut both, code_point));
                    probe.find(&both, 0).is_some()
                }
                (left, right, _) => canonical(left) == canonical(right),
            }
        })
    }

    /// Saves a way on for each member of a class of strings that is here, so that the longest is tried first.
    #[inline(never)]
    fn offer_strings(&mut self, class: u32, behind: bool, at: u32, position: usize) -> Result<(), TooLarge> {
        let (first, reach) = (self.stack.len(), self.strings[class as usize].reach);
        let near = if behind {
            position.saturating_sub(reach)..position
        } else {
            position..self.subject.len().min(position + reach)
        };
        let near: Vec<u16> = self.subject[near].iter().map(|&unit| unit.into() as u16).collect();
        let mut room = Some(near.len());
        while let Some(length) = room
            && let window = if behind { &near[near.len() - length..] } else { &near[..length] }
            && let Some(member) = self.strings[class as usize].longest.find(window, 0)
        {
            let reached = if behind { position - member.len() } else { position + member.len() };
            if !self.text().splits_pair(reached) {
                self.save(Frame::Resume { at, position: reached as u32 })?;
            }
            room = member.len().checked_sub(1);
        }
        if self.strings[class as usize].has_empty {
            self.save(Frame::Resume { at, position: position as u32 })?;
        }
        self.stack[first..].reverse();
        Ok(())
    }
}
