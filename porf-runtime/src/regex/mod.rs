//! Matches regular expressions against code units. It knows nothing of JS objects.
//!
//! `regress` checks the syntax and says which characters each class stands for. The matching is done here, because
//! that of `regress` 0.12 is wrong for a repeated group within another loop, takes quadratic time on lazy loops, cannot
//! stay at one position or read Latin-1, and has no bound on its stack.

mod case;
mod compile;
mod flags;
mod parse;
mod run;
mod set;
mod syntax;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::ops::Range;

use self::compile::Program;
pub use self::flags::Flags;
pub use self::syntax::Syntax;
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

/// The name of a group, and its number.
pub type GroupName = (Vec<u16>, u32);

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
    program: Program,
    /// The captures of the last match, and then what loops keep.
    registers: Vec<u32>,
    /// With the whole match.
    pub group_count: usize,
    pub names: Vec<GroupName>,
}

impl Regex {
    /// The source must have passed [`Syntax::check`], and the stack must have [`Syntax::stack_needed`].
    pub fn new(source: View, flags: Flags) -> Option<Self> {
        let units: Vec<u16> = source.units().collect();
        let mut parsed = parse::parse(&units, flags)?;
        let (group_count, names) = (parsed.group_count as usize, core::mem::take(&mut parsed.names));
        let (program, registers) = compile::compile(parsed, flags.is_unicode());
        Some(Self { program, registers: alloc::vec![UNSET; registers as usize], group_count, names })
    }

    /// Roughly how many bytes it owns.
    pub fn size(&self) -> usize {
        self.program.size()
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
            View::Narrow(units) => run::find(&mut self.program, &mut self.registers, units, start, sticky, allowance),
            View::Wide(units) => run::find(&mut self.program, &mut self.registers, units, start, sticky, allowance),
        };
        Ok(found?.then(|| Captures(&self.registers.as_chunks().0[..self.group_count])))
    }
}
