//! Works out what can come next at each instruction, so that a matcher need not try what cannot succeed.

use alloc::vec::Vec;

use crate::{Assertion, Instruction, Set};

/// A set of what can come next in the subject: each Latin-1 character, any other, or the end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Next([u32; 9]);

impl Next {
    pub const WIDE: usize = 256;
    pub const END: usize = 257;
    pub const COUNT: usize = 258;
    pub const NOTHING: Self = Self([0; 9]);
    pub const ANYTHING: Self = Self([u32::MAX; 9]);

    pub fn of(members: &[usize]) -> Self {
        members.iter().fold(Self::NOTHING, |next, &member| next.with(member, true))
    }

    pub fn of_set(set: &Set) -> Self {
        let mut next = Self::NOTHING.with(Self::WIDE, set.may_be_wide());
        for (index, &members) in set.narrow.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the low bit of each byte in the top byte.
            let bits = u64::from_le_bytes(members.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            next.0[index / 4] |= (bits as u32) << (index % 4 * 8);
        }
        next
    }

    fn with(mut self, member: usize, present: bool) -> Self {
        self.0[member / 32] |= u32::from(present) << (member % 32);
        self
    }

    fn or(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn and(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 32] >> (member % 32) & 1 != 0
    }

    pub fn narrow_words(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().take(8)
    }

    /// Its only Latin-1 character, if it has just one and not the end.
    pub fn single(self) -> Option<u8> {
        let count: u32 = self.0[..8].iter().map(|word| word.count_ones()).sum();
        let word = self.0[..8].iter().position(|&word| word != 0).filter(|_| count == 1 && !self.has(Self::END))?;
        Some(32 * word as u8 + self.0[word].trailing_zeros() as u8)
    }
}

/// Grows the sets until they hold, which takes a round for each level of loops.
pub(crate) fn find_next(code: &[Instruction], sets: &[Next]) -> Vec<Next> {
    use Instruction as I;
    let mut next = alloc::vec![Next::NOTHING; code.len() + 1];
    let mut changed = true;
    while core::mem::take(&mut changed) {
        for (at, &instruction) in code.iter().enumerate().rev() {
            let (following, of) = (next[at + 1], |target: u32| next[target as usize]);
            let found = match instruction {
                I::Unit(unit) => Next::of(&[usize::from(unit).min(Next::WIDE)]),
                I::Run { set, min: 0, .. } | I::LazyRun { set, min: 0, .. } => sets[set as usize].or(following),
                I::Set(set) | I::Run { set, .. } | I::LazyRun { set, .. } => sets[set as usize],
                I::Split(first, second) => of(first).or(of(second)),
                I::Jump(target) | I::Again { head: target, .. } | I::Look { wanted: false, exit: target } => of(target),
                I::Look { wanted: true, exit } => following.and(of(exit)),
                I::Assert(Assertion::End) => following.and(Next::of(&[Next::END])),
                I::Assert(Assertion::LineEnd) => following.and(Next::of(&[10, 13, Next::WIDE, Next::END])),
                I::Save(_) | I::Mark(_) | I::Clear(..) | I::Assert(_) | I::Count { .. } | I::Switch(_) => following,
                I::SetBehind(_) | I::Strings { .. } | I::Reference { .. } | I::Accept => Next::ANYTHING,
            };
            changed |= core::mem::replace(&mut next[at], found) != found;
        }
    }
    next
}

/// For each member of a [`Next`], how far it is from the first of a chain of `Split`s to the first that it could pass.
pub(crate) fn find_skips(code: &[Instruction], next: &[Next], start: usize, count: u32) -> [u16; Next::COUNT] {
    let (mut skips, mut left, mut at) = ([0; Next::COUNT], Next::ANYTHING, start);
    for round in 0..=count {
        let onward = match code[at] {
            Instruction::Split(_, second) if round < count => Some(second as usize),
            _ => None,
        };
        let onward = onward.filter(|&second| second - start <= u16::MAX.into());
        for (index, left) in left.0.iter_mut().enumerate() {
            let mut taken = *left & onward.map_or(u32::MAX, |_| next[at + 1].0[index]);
            *left &= !taken;
            while let Some(skip) = skips.get_mut(32 * index + taken.trailing_zeros() as usize).filter(|_| taken != 0) {
                (*skip, taken) = ((at - start) as u16, taken & (taken - 1));
            }
        }
        at = onward.unwrap_or(at);
    }
    skips
}
