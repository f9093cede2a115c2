//! Lets the values of a huge generic function share locals, of which Wasm allows only 50,000.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::ir::{Cfg, Function, Rep, Terminator, Value};

/// A smaller function keeps a local, and so a name, for each value.
const MIN_INSTRUCTIONS: usize = 4_000;

/// Gives boxed values each a slot that is theirs from their definition to their last use. Those that are `saved` can
/// be defined at other places too, so they get none.
pub fn share(function: &Function, cfg: &Cfg, saved: &FxHashSet<Value>) -> Vec<(Value, usize)> {
    if function.instructions.len() < MIN_INSTRUCTIONS {
        return Vec::new();
    }
    let (mut starts, mut ends, mut position) = (vec![0; function.blocks.len()], vec![0; function.blocks.len()], 0);
    for &block in &cfg.order {
        starts[block.index()] = position;
        position += function[block].body.len() + 1;
        ends[block.index()] = position;
        position += 1;
    }
    let end_of = |blocks: &[crate::ir::BlockId]| blocks.iter().map(|block| ends[block.index()]).max().unwrap_or(0);
    let loop_ends: Vec<_> = cfg.loops.iter().map(|found| end_of(&found.blocks)).collect();

    let mut lives = vec![(usize::MAX, 0); function.instructions.len()];
    for &block in &cfg.order {
        let mut touch = |value: Value, position: usize| {
            let (first, last) = &mut lives[value.index()];
            *first = position.min(*first);
            // What comes from before a loop is needed in every iteration.
            let entered = cfg.loops_around(block).filter(|&id| starts[cfg.loops[id].header.index()] > *first);
            *last = entered.map(|id| loop_ends[id]).fold(position.max(*last), usize::max);
        };
        for (position, &value) in (starts[block.index()] + 1..).zip(&function[block].body) {
            function[value].operands.iter().chain([&value]).for_each(|&touched| touch(touched, position));
        }
        let assigned = match function[block].terminator {
            Terminator::Jump(target, _) => &function[target].parameters[..],
            Terminator::Catch { .. } => function[block].body.last_chunk::<1>().map_or(&[][..], |last| last),
            _ => &[],
        };
        let touched = function[block].terminator.operands().iter().chain(assigned);
        touched.for_each(|&value| touch(value, ends[block.index()]));
    }

    let shares = |&value: &Value| {
        let instruction = &function[value];
        lives[value.index()].0 != usize::MAX && instruction.rep == Rep::Boxed && !instruction.op.is_constant()
    };
    let mut values: Vec<_> = function.identity().into_iter().filter(shares).filter(|it| !saved.contains(it)).collect();
    values.sort_by_key(|value| lives[value.index()].0);
    let mut taken = BinaryHeap::new();
    let assign = |value: Value| {
        let (first, last) = lives[value.index()];
        let is_free = taken.peek().is_some_and(|&Reverse((until, _))| until < first);
        let slot = if is_free { taken.pop().map_or(0, |Reverse((_, slot))| slot) } else { taken.len() };
        taken.push(Reverse((last, slot)));
        (value, slot)
    };
    values.into_iter().map(assign).collect()
}
