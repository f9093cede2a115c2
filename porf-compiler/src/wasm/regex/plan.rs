//! Decides the shape of a matcher: its loops, the places that are jumped to, and the choices that must be saved.

use std::collections::BTreeSet;

use porf_abi::matcher;
use porf_regex::{Instruction, Next, Program, UNBOUNDED};

use super::Width;
use super::classes::MAX_WIDE_SPANS;

/// A count times a width must not overflow.
const MAX_COUNT: u32 = 1 << 24;

/// A place in the code, at an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub usize, pub Stage);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Before,
    /// Just outside the loop that starts here, on the way to a point in it.
    Entering,
    /// Where a run looks for a length after which the match may go on.
    Within,
}

/// How a `Split` is made.
pub struct Choice {
    /// The end of the instructions after it that are tried before anything is saved. If they fail, they jump to the
    /// second way.
    pub tried: Option<usize>,
    /// Whether the second way may still be needed once the first has been taken.
    pub saves: bool,
}

pub struct Plan<'a> {
    program: &'a Program,
    /// For each instruction that heads a loop, the last that jumps back to it.
    pub loop_ends: Vec<Option<usize>>,
    /// For each instruction, whether an earlier one jumps to it.
    pub is_target: Vec<bool>,
    /// Where failure can lead, in order. A frame has the position of one in this list, counting from 1.
    pub resumed: Vec<Point>,
}

impl<'a> Plan<'a> {
    /// `None` if the pattern is for the interpreter.
    pub fn new(program: &'a Program, width: Width) -> Option<Self> {
        let is_known = |set: &porf_regex::Set| set.wide_spans().is_some_and(|spans| spans.len() <= MAX_WIDE_SPANS);
        let suits = width == Width::Narrow || (!program.unicode && program.sets.iter().all(is_known));
        if !suits || program.register_count > matcher::MAX_REGISTERS || !program.code.iter().all(is_supported) {
            return None;
        }
        let count = program.code.len();
        let mut plan =
            Self { program, loop_ends: vec![None; count], is_target: vec![false; count], resumed: Vec::new() };
        for (at, &instruction) in program.code.iter().enumerate() {
            let targets = match instruction {
                Instruction::Split(first, second) if first as usize == at + 1 => vec![second],
                Instruction::Split(first, second) => vec![first, second],
                Instruction::Jump(target) | Instruction::Again { head: target, .. } => vec![target],
                Instruction::Look { wanted: false, exit } => vec![exit],
                Instruction::Count { min, exit, .. } => {
                    if min > 0 {
                        vec![at as u32 + 2, exit]
                    } else {
                        vec![exit]
                    }
                }
                _ => Vec::new(),
            };
            for target in targets.into_iter().map(|target| target as usize) {
                if target > at { plan.is_target[target] = true } else { plan.loop_ends[target] = Some(at) }
            }
        }
        let resumed = program.code.iter().enumerate().filter_map(|(at, &instruction)| match instruction {
            Instruction::Split(first, second) if plan.choice(at, first as usize, second as usize).saves => {
                Some(Point(second as usize, Stage::Before))
            }
            Instruction::Look { wanted: false, exit } if !plan.is_plain_look(at, exit as usize) => {
                Some(Point(exit as usize, Stage::Before))
            }
            Instruction::Run { yields: true, .. } | Instruction::LazyRun { .. } => Some(Point(at, Stage::Within)),
            _ => None,
        });
        plan.resumed = resumed.collect::<BTreeSet<_>>().into_iter().collect();
        Some(plan)
    }

    /// The end of the segment from `start` on: instructions that leave no choice, and that nothing jumps between.
    pub fn segment_end(&self, start: usize) -> usize {
        let goes_on = |at: usize| is_plain(self.program.code[at]) && (at == start || !self.is_joined(at));
        (start..).find(|&at| !goes_on(at)).expect("the code ends in `Accept`")
    }

    fn is_joined(&self, at: usize) -> bool {
        self.is_target[at] || self.loop_ends[at].is_some()
    }

    /// Whether the body of a lookaround is one segment.
    pub fn is_plain_look(&self, at: usize, exit: usize) -> bool {
        self.segment_end(at + 1) == exit - 1
    }

    pub fn choice(&self, at: usize, first: usize, second: usize) -> Choice {
        let Program { code, next, accepts, sets, .. } = self.program;
        // A segment must not reach beyond the end of a loop.
        let end =
            if first == at + 1 && second > at && !self.is_joined(first) { self.segment_end(first) } else { first };
        // What must have come next if the segment has matched.
        let opening = code[first..end].iter().find_map(|&instruction| match instruction {
            Instruction::Unit(unit) => Some(Some(Next::of(&[usize::from(unit).min(Next::WIDE)]))),
            Instruction::Set(set) | Instruction::Run { set, min: 1.., .. } => {
                Some(Some(Next::of_set(&sets[set as usize])))
            }
            Instruction::Run { .. } | Instruction::SetBehind(_) => Some(None),
            _ => None,
        });
        let (tried, known) = match opening.flatten() {
            Some(opening) => (Some(end), opening),
            None if end > first && accepts[end] => (Some(end), Next::ANYTHING),
            None => (None, next[first]),
        };
        Choice { tried, saves: !accepts[tried.unwrap_or(first)] && known.and(next[second]) != Next::NOTHING }
    }
}

fn is_supported(instruction: &Instruction) -> bool {
    match *instruction {
        Instruction::Run { min, max, .. } | Instruction::LazyRun { min, max, .. } => {
            min <= MAX_COUNT && (max <= MAX_COUNT || max == UNBOUNDED)
        }
        Instruction::Strings { .. } | Instruction::Reference { behind: true, .. } => false,
        _ => true,
    }
}

pub fn is_plain(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(instruction, Unit(_) | Set(_) | SetBehind(_) | Run { yields: false, .. } | Assert(_))
        || !instruction.written().is_empty()
}
