//! Builds a short counted loop once for each iteration, so that its counter is a constant in each.
//!
//! What depends on the counter alone is then invariant in the loops around it: the taps of a filter, the offsets of a
//! cell's neighbours.

use super::builder::Builder;
use super::operands::Operand;
use crate::ir::{BinaryOp, BlockId, Op, Terminator, Typed, UnaryOp, Value};
use crate::predict::types::INT;

const MAX_ITERATIONS: i64 = 8;
/// In generic instructions, over all iterations.
const MAX_UNROLLED_SIZE: usize = 320;

impl Builder<'_, '_, '_> {
    /// Whether the loop at `header`, whose parameters start as `first`, is to be unrolled. Its one way out must be its
    /// test, so that whatever is used after it comes from the last iteration.
    pub fn should_unroll(&self, header: BlockId, first: &[Operand]) -> bool {
        let (generic, cfg) = (self.generic(), &self.facts().cfg);
        let Some((id, found)) = cfg.innermost_loop(header).map(|id| (id, &cfg.loops[id])) else { return false };
        let leaves =
            |block: &&BlockId| generic[**block].terminator.successors().into_iter().any(|next| !cfg.in_loop(next, id));
        let size: usize = found.blocks.iter().map(|&block| generic[block].body.len()).sum();
        let innermost = found.blocks.iter().all(|&block| cfg.innermost_loop(block) == Some(id));
        let (&[latch], &[&test]) = (&found.latches[..], &found.blocks.iter().filter(leaves).collect::<Vec<_>>()[..])
        else {
            return false;
        };
        let iterations = self.iterations(header, test, latch, first).filter(|_| innermost && self.in_loop_at(header));
        iterations.is_some_and(|count| count <= MAX_ITERATIONS && size * count as usize <= MAX_UNROLLED_SIZE)
    }

    /// Whether the loop itself runs over and over.
    fn in_loop_at(&self, header: BlockId) -> bool {
        self.frames[self.frame].hot || self.facts().cfg.loops_around(header).count() > 1
    }

    fn iterations(&self, header: BlockId, test: BlockId, latch: BlockId, first: &[Operand]) -> Option<i64> {
        let generic = self.generic();
        let Terminator::Branch { condition, then, .. } = generic[test].terminator else { return None };
        let Op::Binary(comparison @ (BinaryOp::LessThan | BinaryOp::LessOrEqual)) = generic[condition].op else {
            return None;
        };
        let (next, limit) = (generic[condition].operands[0], generic[condition].operands[1]);
        let index = generic[latch]
            .terminator
            .operands()
            .iter()
            .position(|&argument| argument == next)
            .filter(|_| then == latch)?;
        let counts = generic[next].op == Op::Unary(UnaryOp::Increment)
            && generic[next].operands == [generic[header].parameters[index]];
        let Some(Typed::Int(start)) =
            self.function[first[index].value].typed().filter(|_| counts && self.expected(next).is(INT))
        else {
            return None;
        };
        Some((self.fixed_int(limit)? - start + i64::from(comparison == BinaryOp::LessOrEqual)).max(1))
    }

    /// The integer that a value has been since before the loop.
    fn fixed_int(&self, value: Value) -> Option<i64> {
        if self.generic()[value].op.is_constant() {
            return Some(self.expected(value)).filter(|constant| constant.is(INT))?.range.constant();
        }
        match self.function[self.frames[self.frame].values[value.index()]?.value].typed()? {
            Typed::Int(int) => Some(int),
            _ => None,
        }
    }
}
