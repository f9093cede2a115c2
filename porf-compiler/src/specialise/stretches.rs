//! Specialises the loops of generators and async functions, which as a whole must stay generic to be suspended.
//!
//! The generic code enters such a variant whenever it jumps to the loop's header. The variant hands back where the loop
//! ends or suspends, as it does where a check fails.

use porf_abi::functions::RuntimeFn;
use porf_abi::value::HOLE;

use super::builder::Builder;
use super::{GROWTH, MAX_FUNCTION_SIZE, PROGRAM_BUDGET, Plan};
use crate::ir::{BlockId, Constant, Op, Point, Rep, Stretch, Typed, Value};
use crate::predict::ContextId;
use crate::predict::types::UNKNOWN;

/// Each is a parameter, and is stored at every way out.
const MAX_LIVE_VALUES: usize = 48;

impl Plan<'_, '_> {
    /// The outermost loops that can go round without suspending, each with the context that knows most about it.
    pub(super) fn stretches(&mut self) -> Vec<(ContextId, Stretch)> {
        let prediction = self.prediction;
        let mut contexts: Vec<_> = prediction.contexts().filter(|&id| self.may_stretch(id)).collect();
        let unknowns = |id| prediction.context(id).types.iter().filter(|it| it.has(UNKNOWN)).count();
        contexts.sort_by_cached_key(|&id| (prediction.context(id).function, unknowns(id)));
        contexts.dedup_by_key(|id| prediction.context(*id).function);
        let mut stretches = Vec::new();
        for id in contexts {
            let of = prediction.context(id).function;
            let (function, cfg) = (prediction.program.function(of), &prediction.facts(of).cfg);
            let suspends = |block: BlockId| function[block].body.iter().any(|&value| function[value].op == Op::Suspend);
            let mut is_covered = vec![false; cfg.loops.len()];
            for (index, found) in cfg.loops.iter().enumerate() {
                is_covered[index] = found.parent.is_some_and(|parent| is_covered[parent]);
                let always = |block| found.latches.iter().all(|&latch| cfg.dominates(block, latch));
                if is_covered[index] || found.blocks.iter().any(|&block| suspends(block) && always(block)) {
                    continue;
                }
                let live =
                    self.liveness(of).at(function, Point { block: found.header, index: 0, awaits_result: false });
                let cost = GROWTH * found.blocks.iter().map(|&block| function[block].body.len()).sum::<usize>();
                let is_affordable = self.spent + cost <= PROGRAM_BUDGET || prediction.observed(of).is_some();
                if live.len() <= MAX_LIVE_VALUES
                    && is_affordable
                    && prediction.context(id).reached[found.header.index()]
                {
                    (is_covered[index], self.spent) = (true, self.spent + cost);
                    stretches.push((id, Stretch { header: found.header, live }));
                }
            }
        }
        stretches
    }

    fn may_stretch(&self, id: ContextId) -> bool {
        let function = self.prediction.context(id).function;
        let facts = self.prediction.facts(function);
        let is_cold = self.is_large && self.observed_work > 0.0 && self.prediction.observed(function).is_none();
        facts.suspends && facts.size <= MAX_FUNCTION_SIZE && !is_cold
    }
}

impl Builder<'_, '_, '_> {
    /// Builds the loop, whose live values are the variant's inputs.
    pub fn walk_stretch(&mut self, Stretch { header, live }: &Stretch) {
        let (generic, cfg) = (self.generic(), &self.facts().cfg);
        for (index, &value) in (0..).zip(live) {
            let input = self.emit(Typed::Input(index), &[], Rep::Boxed);
            let operand = self.operand(input, self.expected(value));
            self.define(value, operand);
        }
        self.set_checkpoint(Point { block: *header, index: 0, awaits_result: false });
        // The state must be taken while the inputs stand for themselves.
        self.state(self.checkpoint);
        for &value in live {
            self.settle_input(value);
        }
        // A parameter that is not live still has a place among the arguments.
        let first = |builder: &mut Self, phi: &Value| {
            if live.contains(phi) { builder.get(*phi) } else { builder.constant(Constant::number(0.0)) }
        };
        let values = generic[*header].parameters.iter().map(|phi| first(self, phi)).collect();
        self.go_to(*header, values);
        self.stretch = cfg.innermost_loop(*header);
        self.walk_from(cfg.position(*header) as usize);
    }

    fn settle_input(&mut self, value: Value) {
        let (generic, operand) = (self.generic(), self.get(value));
        let settled = match generic[value].op {
            // A loop over an array has a hole for the iterator's `next`.
            Op::Runtime(RuntimeFn::IteratorNextMethod) if self.expected(generic[value].operands[0]).is_object() => {
                let is_hole = self.has_tag(operand, (HOLE, HOLE));
                self.check(Typed::Guard, &[is_hole], Rep::Unit);
                self.constant(Constant::Hole)
            }
            _ if operand.expected.rep() == Rep::Object => operand,
            _ => self.settle(operand),
        };
        self.define(value, settled);
    }

    /// Whether a block lies outside the loop that the variant is for.
    pub fn is_past_stretch(&self, block: BlockId) -> bool {
        self.frame == 0 && self.stretch.is_some_and(|id| !self.facts().cfg.in_loop(block, id))
    }
}
