//! Bounds a sum by how often its loop can add to it, which intervals alone cannot.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg, Function, IntOp, Op, Range, Typed, Value};

/// How long a chain of additions and merges is followed.
const MAX_STEPS: u32 = 200;

pub struct Growth<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// Per value, the range that holds wherever it is used.
    ranges: &'a [Range],
    /// The block and position of each block parameter.
    homes: FxHashMap<Value, (BlockId, usize)>,
}

impl<'a> Growth<'a> {
    pub fn new(function: &'a Function, cfg: &'a Cfg, ranges: &'a [Range]) -> Self {
        let homes = cfg.order.iter().flat_map(|&block| {
            function[block].parameters.iter().enumerate().map(move |(index, &phi)| (phi, (block, index)))
        });
        Self { function, cfg, ranges, homes: homes.collect() }
    }

    fn range(&self, value: Value) -> Range {
        self.ranges.get(value.index()).copied().unwrap_or(self.function[value].range)
    }

    /// A parameter's arguments from before its block, or those that come back to it.
    fn arguments(&self, phi: Value, backwards: bool) -> impl Iterator<Item = Value> {
        let (block, index) = self.homes[&phi];
        let from = self
            .cfg
            .predecessors(block)
            .iter()
            .filter(move |&&from| (self.cfg.position(from) >= self.cfg.position(block)) == backwards);
        from.map(move |&from| self.function[from].terminator.operands()[index])
    }

    /// The range of a loop's parameter, if each iteration only adds to it.
    pub fn bound(&self, phi: Value) -> Option<Range> {
        let first = self.arguments(phi, false).fold(Range::EMPTY, |all, argument| all.union(self.range(argument)));
        Some(IntOp::Add.range(first, self.drift(phi, &mut { MAX_STEPS })?))
    }

    /// How far a loop's parameter can get from its first value.
    fn drift(&self, phi: Value, steps: &mut u32) -> Option<Range> {
        let step = self.per_iteration(phi, steps)?.union(Range::exactly(0));
        // A counter that always moves one way can do so only as often as its range has room for.
        let counters = self.function[self.homes[&phi].0].parameters.iter().filter(|&&counter| {
            let is_step = |next: Value| self.function[next].operands.first() == Some(&counter);
            self.arguments(counter, true).all(is_step)
                && self.per_iteration(counter, &mut 2).is_some_and(|step| !step.is_empty() && !step.contains(0))
        });
        let repeats =
            counters.map(|&counter| self.range(counter).high.saturating_sub(self.range(counter).low)).min()?;
        Some(IntOp::Multiply.range(step, Range::new(0, repeats.max(0))))
    }

    fn per_iteration(&self, phi: Value, steps: &mut u32) -> Option<Range> {
        self.arguments(phi, true).try_fold(Range::EMPTY, |all, next| Some(all.union(self.offset(next, phi, steps)?)))
    }

    /// The range of `value - base`, if `value` is made from `base` by additions.
    fn offset(&self, value: Value, base: Value, steps: &mut u32) -> Option<Range> {
        if value == base {
            return Some(Range::exactly(0));
        }
        *steps = steps.checked_sub(1)?;
        let instruction = &self.function[value];
        match instruction.op {
            Op::Typed(Typed::IntOp(op @ (IntOp::Add | IntOp::Subtract))) => {
                Some(op.range(self.offset(instruction.operands[0], base, steps)?, self.range(instruction.operands[1])))
            }
            Op::Phi
                if self
                    .homes
                    .get(&value)
                    .is_some_and(|home| self.cfg.position(home.0) > self.cfg.position(self.homes[&base].0)) =>
            {
                let first = self
                    .arguments(value, false)
                    .try_fold(Range::EMPTY, |all, argument| Some(all.union(self.offset(argument, base, steps)?)))?;
                if self.cfg.is_header(self.homes[&value].0) {
                    Some(IntOp::Add.range(first, self.drift(value, steps)?))
                } else {
                    Some(first)
                }
            }
            _ => None,
        }
    }
}
