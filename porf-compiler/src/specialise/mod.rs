//! Makes *variants*: versions of hot functions that assume what was predicted, and check it.
//!
//! This file chooses which contexts get one. A check that fails hands the rest of the call to the generic function.

mod builder;
mod builtins;
mod calls;
mod elements;
mod flow;
mod instructions;
mod iteration;
mod natives;
mod observed;
mod operands;
mod operators;
mod priority;
mod properties;
mod stretches;
mod unroll;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use self::builder::Builder;
use crate::ir::{
    BlockId, FunctionId, Input, KnownShape, Liveness, Op, Range, Rep, ShapeId, Shapes, Typed, Variant, VariantId,
};
use crate::predict::types::UNDEFINED;
use crate::predict::{Cell, Context, ContextId, Object, Prediction, Type};
use crate::profile::{Outlines, Profile};

/// Specialised code is what C compilers spend their time on, so a program gets about this much of it, counted in
/// instructions and the values that their frame states save.
const PROGRAM_BUDGET: usize = 60_000;
/// About how much of that a generic instruction becomes.
const GROWTH: usize = 4;
/// Larger functions stay generic.
pub const MAX_FUNCTION_SIZE: usize = 6_000;

/// What the builders of all variants share.
pub struct Plan<'a, 'p> {
    prediction: &'a Prediction<'p>,
    shapes: &'a mut Shapes,
    liveness: FxHashMap<FunctionId, Liveness>,
    ids: FxHashMap<ContextId, VariantId>,
    unbuilt: VecDeque<ContextId>,
    /// The contexts that generic code is known to call, and whether it does so often.
    considered: FxHashSet<(ContextId, bool)>,
    spent: usize,
    /// Whether there is more to specialise than a C compiler should be given.
    is_large: bool,
    /// In a large program, the contexts that may have variants.
    chosen: FxHashSet<ContextId>,
    /// Per shape of the profile.
    seen_shapes: Vec<Option<ShapeId>>,
    /// How many operations the profile has counted, or 0.
    observed_work: f64,
}

pub fn specialise(
    prediction: &Prediction,
    profile: Option<(&Profile, &Outlines)>,
    shapes: &mut Shapes,
) -> Vec<Variant> {
    let seen_shapes = profile.map_or_else(Vec::new, |profile| observed::lay_out(prediction, profile, shapes));
    let (liveness, ids, unbuilt, considered) = Default::default();
    let mut plan = Plan {
        prediction,
        shapes,
        liveness,
        ids,
        unbuilt,
        considered,
        spent: 0,
        chosen: FxHashSet::default(),
        is_large: false,
        seen_shapes,
        observed_work: prediction.observed_work(),
    };
    plan.choose();
    prediction.entries.iter().for_each(|&entry| plan.consider(entry, false));
    prediction.exported.iter().for_each(|&export| plan.consider(export, true));
    prediction.escaped.iter().for_each(|&callback| plan.consider(callback, true));
    // They come last, since they are not called by their numbers.
    let mut stretches = Vec::new();
    for (id, stretch) in plan.stretches() {
        let input = Input { source: Op::Phi, rep: Rep::Boxed, range: Range::SAFE, test: None };
        let (of, inputs) = (prediction.context(id).function, vec![input; stretch.live.len()]);
        let function = Builder::build(&mut plan, id, Rep::Boxed, |builder| builder.walk_stretch(&stretch));
        stretches.push(Variant { of, stretch: Some(stretch), constructs: false, inputs, result: Rep::Boxed, function });
    }
    let mut variants = Vec::new();
    while let Some(id) = plan.unbuilt.pop_front() {
        let (inputs, result) = (plan.inputs(id), plan.result(id));
        let function = Builder::build(&mut plan, id, result, |builder| builder.walk_whole(&inputs));
        let &Context { function: of, constructs, .. } = prediction.context(id);
        let size = function.placed().count() + function.states.iter().map(|state| state.values.len()).sum::<usize>();
        plan.spent = plan.spent + size - GROWTH * prediction.facts(of).size;
        variants.push(Variant { of, stretch: None, constructs, inputs, result, function });
    }
    variants.extend(stretches);
    variants
}

impl Plan<'_, '_> {
    /// Gives a context that generic code calls a variant if that is worth it, or else looks at what it calls.
    fn consider(&mut self, id: ContextId, hot: bool) {
        if !self.considered.insert((id, hot)) || self.variant(id, hot).is_some() {
            return;
        }
        let context = self.prediction.context(id);
        let (function, cfg) =
            (self.prediction.program.function(context.function), &self.prediction.facts(context.function).cfg);
        let looping = cfg.order.iter().filter(|&&block| cfg.innermost_loop(block).is_some());
        let in_loops: FxHashSet<_> = looping.flat_map(|&block| &function[block].body).collect();
        // Only specialised code calls a loop.
        for (&(site, _), &callee) in context.callees.iter().filter(|((_, to), _)| !self.prediction.program.is_loop(*to))
        {
            self.consider(callee, hot || in_loops.contains(&site) || self.prediction.calls_back(id, site));
        }
    }

    fn can_specialise(&self, id: ContextId) -> bool {
        let facts = self.prediction.facts(self.prediction.context(id).function);
        !facts.suspends && facts.size <= MAX_FUNCTION_SIZE
    }

    /// Whether a block is left to the generic code, since it never ran in training and there is a lot to compile.
    fn skips(&self, function: FunctionId, block: BlockId) -> bool {
        self.is_large && self.prediction.is_unvisited(function, block)
    }

    /// The blocks of a function that a variant has.
    fn built_blocks(&self, id: FunctionId) -> Vec<BlockId> {
        let (function, cfg) = (self.prediction.program.function(id), &self.prediction.facts(id).cfg);
        let mut is_built = vec![false; function.blocks.len()];
        for &block in &cfg.order {
            let mut before = cfg.predecessors(block).iter();
            is_built[block.index()] = block == crate::ir::Function::ENTRY
                || before.any(|from| is_built[from.index()]) && !self.skips(id, block);
        }
        cfg.order.iter().copied().filter(|block| is_built[block.index()]).collect()
    }

    fn built_size(&self, id: FunctionId) -> usize {
        match self.prediction.observed(id) {
            Some(_) => {
                self.built_blocks(id).iter().map(|&block| self.prediction.program.function(id)[block].body.len()).sum()
            }
            None => self.prediction.facts(id).size,
        }
    }

    /// The variant for a context, if it is to have one.
    fn variant(&mut self, id: ContextId, hot: bool) -> Option<VariantId> {
        if let Some(&known) = self.ids.get(&id) {
            return Some(known);
        }
        let facts = self.prediction.facts(self.prediction.context(id).function);
        let (program, context) = (self.prediction.program, self.prediction.context(id));
        let has_loop =
            !facts.cfg.loops.is_empty() || context.callees.keys().any(|&(_, callee)| program.is_loop(callee));
        let repeats = hot || self.is_large || has_loop || self.is_recursive(id);
        let fits = if self.is_large {
            self.chosen.contains(&id) || program.is_loop(context.function)
        } else {
            self.spent + GROWTH * facts.size <= PROGRAM_BUDGET
        };
        if !repeats || !fits || !self.can_specialise(id) {
            return None;
        }
        self.spent += GROWTH * facts.size;
        self.unbuilt.push_back(id);
        let variant = VariantId(self.ids.len() as u32);
        self.ids.insert(id, variant);
        Some(variant)
    }

    /// Whether the context calls its own function again within a few calls.
    fn is_recursive(&self, id: ContextId) -> bool {
        const MAX_VISITS: usize = 64;
        let mut reached = vec![id];
        for next in 0..MAX_VISITS {
            let Some(&caller) = reached.get(next) else { break };
            for (&(_, function), &callee) in &self.prediction.context(caller).callees {
                if function == self.prediction.context(id).function {
                    return true;
                }
                if reached.len() < MAX_VISITS && !reached.contains(&callee) {
                    reached.push(callee);
                }
            }
        }
        false
    }

    fn inputs(&self, id: ContextId) -> Vec<Input> {
        let context = self.prediction.context(id);
        let function = self.prediction.program.function(context.function);
        let unused = if context.constructs { Op::This } else { Op::NewTarget };
        let sources = function.inputs().iter().filter(|&&input| function[input].op != unused);
        let input = |&value| {
            let expected = context.type_of(function, value);
            let source = function[value].op.clone();
            let rep = if matches!(source, Op::Arguments(_)) { Rep::Boxed } else { expected.rep() };
            let test = match self.prediction.objects(expected) {
                [Object::TypedArray(kind)] if rep == Rep::Object => {
                    Some(Typed::HasShape(KnownShape::TypedArray(*kind)))
                }
                [Object::Function(function)] if rep == Rep::Object && source != Op::Callee => {
                    Some(Typed::HasCode(*function))
                }
                _ if expected.is(UNDEFINED) => {
                    Some(Typed::HasTag(porf_abi::value::UNDEFINED, porf_abi::value::UNDEFINED))
                }
                _ => None,
            };
            Input {
                source,
                rep,
                range: if rep == Rep::Int { self.cautious(expected).range } else { Range::SAFE },
                test,
            }
        };
        sources.map(input).collect()
    }

    /// The analysis of a large program misses some stores and calls, so a narrow range is not to be relied on.
    fn cautious(&self, expected: Type) -> Type {
        let range = expected.range.union(if expected.range.low < 0 { Range::INT32 } else { Range::LENGTH });
        if self.is_large && !expected.range.is_empty() { Type { range, ..expected } } else { expected }
    }

    fn result(&self, id: ContextId) -> Rep {
        Some(self.prediction.peek(Cell::Result(id)).rep())
            .filter(|rep| matches!(rep, Rep::Int | Rep::Float))
            .unwrap_or(Rep::Boxed)
    }

    fn liveness(&mut self, function: FunctionId) -> &Liveness {
        let prediction = self.prediction;
        self.liveness
            .entry(function)
            .or_insert_with(|| Liveness::new(prediction.program.function(function), &prediction.facts(function).cfg))
    }
}
