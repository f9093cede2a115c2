//! Chooses the contexts that may have variants, when the budget does not reach to all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::ir::{BinaryOp, Op};
use crate::predict::types::UNKNOWN;
use crate::predict::{Builtin, ContextId, Object};

/// In units of [`Plan::cost`].
const LARGE_PROGRAM: usize = 26_000;
const LARGE_PROGRAM_BUDGET: usize = 32_000;
/// With a profile, none of it goes to code that hardly runs.
const OBSERVED_BUDGET: usize = 48_000;
/// C compilers take about twice as long over each instruction of a function of this cost.
const SLOW_COST: usize = 5_000;
/// How many times a loop is taken to go round, and unknown code to call a function that it has.
const REPEATS: f64 = 6.0;
/// Chains of calls in loops would otherwise outweigh all that is known of a function itself.
const MAX_CALLS: f64 = 1000.0;
/// The most variants of one function.
const MAX_VARIANTS: usize = 2;
const MAX_TIGHT_BLOCKS: usize = 24;
/// A context with less than this share of a profile's operations stays generic.
const NEGLIGIBLE: f64 = 1.0 / 10_000.0;

impl Plan<'_, '_> {
    /// Finds whether the program is large, and if so what to specialise.
    pub(super) fn choose(&mut self) {
        let calls = self.estimate_calls();
        let has_loops = |id| !self.prediction.facts(self.prediction.context(id).function).cfg.loops.is_empty();
        let wanted = calls.iter().filter(|&(&id, &calls)| calls > 1.0 || has_loops(id));
        self.is_large = wanted.map(|(&id, _)| self.cost(id)).sum::<usize>() > LARGE_PROGRAM;
        if self.is_large {
            let merits = if self.observed_work > 0.0 {
                self.observed_merits()
            } else {
                calls.iter().map(|(&id, calls)| (id, calls.sqrt() * self.gain(id))).collect()
            };
            self.chosen = self.most_rewarding(merits);
        }
    }

    /// The work that a profile has counted in each context, for each instruction that must be compiled. A context that
    /// has no counts of its own goes by those of its calls.
    fn observed_merits(&self) -> Vec<(ContextId, f64)> {
        let prediction = self.prediction;
        let mut calls: FxHashMap<ContextId, f64> = FxHashMap::default();
        for caller in prediction.contexts().map(|id| prediction.context(id)) {
            for (&(site, _), &callee) in &caller.callees {
                let count = prediction.site(caller.function, site).map_or(0.0, |site| site.count);
                let most = calls.entry(callee).or_default();
                *most = most.max(count / caller.called_at(site).count() as f64);
            }
        }
        let work = |id: ContextId| {
            let (context, calls) = (prediction.context(id), calls.get(&id).copied().unwrap_or(0.0));
            match prediction.observed(context.function) {
                Some(observed) if context.is_narrow => observed.work * (calls / observed.calls).min(1.0),
                Some(observed) => observed.work,
                None => calls * prediction.facts(context.function).size as f64,
            }
        };
        let counted =
            prediction.contexts().map(|id| (id, work(id))).filter(|&(_, work)| work >= NEGLIGIBLE * self.observed_work);
        counted.map(|(id, work)| (id, work / (self.cost(id) as f64 + 1.0))).collect()
    }

    /// The contexts that gain most for their size, as many as the budget allows.
    fn most_rewarding(&self, mut ranked: Vec<(ContextId, f64)>) -> FxHashSet<ContextId> {
        let is_loop = |id| self.prediction.program.is_loop(self.prediction.context(id).function);
        ranked.retain(|&(id, _)| self.can_specialise(id) && !is_loop(id));
        ranked.sort_by_key(|&(id, merit)| (std::cmp::Reverse(merit.to_bits()), id));
        let budget = if self.observed_work > 0.0 { OBSERVED_BUDGET } else { LARGE_PROGRAM_BUDGET };
        let (mut chosen, mut left, mut counts) = (FxHashSet::default(), budget, FxHashMap::<_, usize>::default());
        for (id, _) in ranked {
            let function = self.prediction.context(id).function;
            let (cost, count) = (self.cost(id), counts.entry(function).or_default());
            if cost <= left && (*count < MAX_VARIANTS || self.prediction.exported.contains(&id)) {
                (left, *count) = (left - cost, *count + 1);
                chosen.insert(id);
            }
        }
        chosen
    }

    /// An estimate of the time that its variant takes to compile. What needs no check or call is cheapest.
    fn cost(&self, id: ContextId) -> usize {
        let context = self.prediction.context(id);
        let function = self.prediction.program.function(context.function);
        let weight = |value: crate::ir::Value| match function[value].op {
            Op::Binary(_) | Op::Unary(_) if !context.types[value.index()].has(UNKNOWN) => 1,
            Op::GetProperty(_) | Op::SetProperty { .. } | Op::Call(_) | Op::Construct(_) => 8,
            _ => 4,
        };
        let sum: usize = self
            .built_blocks(context.function)
            .iter()
            .flat_map(|&block| &function[block].body)
            .copied()
            .map(weight)
            .sum();
        sum + sum * sum / SLOW_COST
    }

    fn repeats(&self, id: ContextId, block: crate::ir::BlockId) -> f64 {
        let cfg = &self.prediction.facts(self.prediction.context(id).function).cfg;
        REPEATS.powi(cfg.loops_around(block).count().min(3) as i32)
    }

    /// Roughly how often each context is entered, by the likeliest way to it.
    fn estimate_calls(&self) -> FxHashMap<ContextId, f64> {
        let prediction = self.prediction;
        let roots =
            [(&prediction.entries, 1.0), (&prediction.escaped, REPEATS), (&prediction.exported, REPEATS * REPEATS)];
        let mut pending: Vec<_> =
            roots.iter().flat_map(|&(ids, calls)| ids.iter().map(move |&id| (id, calls))).collect();
        let mut calls = FxHashMap::default();
        while let Some((id, count)) = pending.pop() {
            if calls.get(&id).is_some_and(|&known| known >= count) {
                continue;
            }
            calls.insert(id, count);
            let context = prediction.context(id);
            let function = prediction.program.function(context.function);
            for &block in &prediction.facts(context.function).cfg.order {
                let calling = function[block].body.iter().filter(|&&site| function[site].op.may_throw());
                for (site, callee) in calling.flat_map(|&site| context.called_at(site).map(move |it| (site, it.1))) {
                    let each = if prediction.calls_back(id, site) { REPEATS } else { 1.0 };
                    pending.push((callee, (count * each * self.repeats(id, block)).min(MAX_CALLS)));
                }
            }
        }
        calls
    }

    fn calls_inlined_builtin(&self, id: ContextId, call: crate::ir::Value) -> bool {
        let context = self.prediction.context(id);
        let function = self.prediction.program.function(context.function);
        match *self.prediction.objects(context.type_of(function, function[call].operands[0])) {
            [Object::Method(owner, key)] => self.prediction.builtin(owner, key).is_some_and(Builtin::is_inlined),
            _ => false,
        }
    }

    /// How much more often than others a loop is taken to go round. One that calls nothing is the kind that runs over
    /// all of a text or a buffer.
    fn tightness(&self, id: ContextId, block: crate::ir::BlockId) -> f64 {
        let function_id = self.prediction.context(id).function;
        let (function, cfg) = (self.prediction.program.function(function_id), &self.prediction.facts(function_id).cfg);
        let calls = |&value: &crate::ir::Value| {
            matches!(function[value].op, Op::Call(_) | Op::Construct(_)) && !self.calls_inlined_builtin(id, value)
        };
        let is_tight = |found: usize| {
            let blocks = &cfg.loops[found].blocks;
            blocks.len() <= MAX_TIGHT_BLOCKS && !blocks.iter().flat_map(|&inner| &function[inner].body).any(calls)
        };
        if cfg.innermost_loop(block).is_some_and(is_tight) { REPEATS } else { 1.0 }
    }

    /// What one call saves, for each instruction that must be compiled.
    fn gain(&self, id: ContextId) -> f64 {
        let context = self.prediction.context(id);
        let (function, facts) =
            (self.prediction.program.function(context.function), self.prediction.facts(context.function));
        let saving = |&value: &crate::ir::Value| {
            let is_known = |&operand| !context.type_of(function, operand).has(UNKNOWN);
            match function[value].op {
                Op::Binary(BinaryOp::Add) if context.types[value.index()].has(crate::predict::types::STRING) => 0.0,
                Op::Binary(_) | Op::Unary(_) | Op::GetElement | Op::SetElement { .. } => {
                    if function[value].operands.iter().all(is_known) { 1.0 } else { 0.3 }
                }
                Op::GetProperty(_) | Op::SetProperty { .. } => 0.5,
                Op::Call(_) if self.calls_inlined_builtin(id, value) => 4.0,
                _ => 0.0,
            }
        };
        let reached = facts.cfg.order.iter().filter(|block| context.reached[block.index()]);
        let saved = reached.map(|&block| {
            self.repeats(id, block) * self.tightness(id, block) * function[block].body.iter().map(saving).sum::<f64>()
        });
        // Long stretches of arithmetic are unrolled loops.
        saved.sum::<f64>() / (self.cost(id) as f64 + 1.0).powf(0.75)
    }
}
