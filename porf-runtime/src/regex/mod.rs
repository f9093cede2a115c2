//! Matches regular expressions against code units. It knows nothing of JS objects.
//!
//! `porf-regex` compiles a pattern. The matching is done here, because that of `regress` 0.12 is wrong for a repeated
//! group within another loop, takes quadratic time on lazy loops, cannot stay at one position or read Latin-1, and has
//! no bound on its stack.

mod native;
mod run;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::ops::Range;

pub use porf_regex::{Flags, Syntax};
use porf_regex::{Instruction, Program};

pub use self::native::Native;
use crate::View;

/// Where a match and each of its groups start and end. The whole match is group 0.
#[derive(Clone, Copy)]
pub struct Captures<'a>(pub &'a [[u32; 2]]);

/// In [`Captures`]: the group took no part in the match.
const UNSET: u32 = u32::MAX;

impl Captures<'_> {
    #[inline]
    pub fn get(self, group: usize) -> Option<Range<usize>> {
        let &[start, end] = self.0.get(group)?;
        (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
    }

    #[inline]
    pub fn whole(self) -> Range<usize> {
        self.0.first().map_or(0..0, |&[start, end]| start as usize..end as usize)
    }
}

/// AdvanceStringIndex.
#[inline]
pub fn advance(flags: Flags, subject: View, index: u64) -> u64 {
    let character = (flags.is_unicode() && index < subject.len() as u64).then(|| subject.code_point(index as usize));
    index + character.flatten().map_or(1, |(_, width)| width as u64)
}

/// Matching needs more memory than it may have, or has been halted.
#[derive(Debug)]
pub struct TooLarge;

#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    /// Says whether the matcher may take this many more bytes.
    pub has_room: &'a dyn Fn(usize) -> bool,
    /// Once it is not 0, the matcher gives up.
    pub halt: &'a core::sync::atomic::AtomicU32,
}

pub struct Regex {
    pub program: Program,
    /// The captures of the last match, and then what loops keep.
    registers: Vec<u32>,
    /// Kept between matches to save allocating it.
    stack: Vec<run::Frame>,
}

impl Regex {
    /// See [`Program::new`].
    pub fn new(source: &[u16], flags: Flags) -> Option<Self> {
        let mut program = Program::new(source, flags)?;
        program.sets.iter_mut().for_each(|set| set.has_spare = crate::heap::system::has_spare);
        for at in (0..program.code.len()).rev() {
            if let Instruction::Jump(target) = program.code[at]
                && let same @ (Instruction::Jump(_) | Instruction::Split(..) | Instruction::Accept) =
                    program.code[target as usize]
            {
                program.code[at] = same;
            }
        }
        Some(Self { registers: alloc::vec![UNSET; program.register_count as usize], program, stack: Vec::new() })
    }

    /// Finds the first match from `start` on, which is within the subject; if `sticky`, only one that starts there.
    #[inline(always)]
    pub fn find(
        &mut self,
        subject: View,
        start: usize,
        sticky: bool,
        allowance: Allowance,
    ) -> Result<Option<Captures<'_>>, TooLarge> {
        let found = match subject {
            View::Narrow(units) => run::find(self, units, start, sticky, allowance),
            View::Wide(units) => run::find(self, units, start, sticky, allowance),
        };
        Ok(found?.then(|| Captures(&self.registers.as_chunks().0[..self.program.group_count as usize])))
    }
}
