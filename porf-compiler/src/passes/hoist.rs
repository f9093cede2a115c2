//! Moves what is the same in every iteration out of loops, checks included.
//!
//! A check may always move up, since failing early only hands over sooner. It is moved when it would most likely have
//! run anyway, or is expected to pass wherever it is.

use rustc_hash::FxHashSet;

use crate::ir::{Cfg, Function, Heap, Shapes, Value};

pub fn run(function: &mut Function, shapes: &Shapes) {
    let cfg = Cfg::new(function);
    for id in (0..cfg.loops.len()).rev() {
        // Moving out something that may collect can free what depends on addresses.
        while hoist_from(function, shapes, &cfg, id) {}
    }
}

/// The values that are defined inside a loop.
pub fn defined_in(function: &Function, cfg: &Cfg, id: usize) -> FxHashSet<Value> {
    cfg.loops[id]
        .blocks
        .iter()
        .flat_map(|&block| function[block].parameters.iter().chain(&function[block].body))
        .copied()
        .collect()
}

fn hoist_from(function: &mut Function, shapes: &Shapes, cfg: &Cfg, id: usize) -> bool {
    let found = &cfg.loops[id];
    let (Some(preheader), Some(&state)) = (cfg.preheader(id), function.entry_states.get(&found.header)) else {
        return false;
    };
    let mut inside = defined_in(function, cfg, id);
    let effects = || inside.iter().map(|&value| function[value].effects(shapes));
    let unknown = effects().any(|effects| effects.unknown);
    let written: FxHashSet<Heap> = effects().flat_map(|effects| effects.writes).flatten().collect();
    let mut moved_collection = false;
    for &block in &found.blocks {
        let always = found.latches.iter().all(|&latch| cfg.dominates(block, latch));
        let mut body = std::mem::take(&mut function[block].body);
        body.retain(|&value| {
            let (instruction, effects) = (&function[value], function[value].effects(shapes));
            let moves = !effects.unique
                && !instruction.op.may_throw()
                && effects.reads.iter().flatten().all(|heap| !unknown && !written.contains(heap))
                && instruction.operands.iter().all(|operand| !inside.contains(operand))
                && (always || instruction.state.is_none() && !effects.costly || instruction.certain);
            if moves {
                moved_collection |= effects.writes.contains(&Some(Heap::Addresses));
                function[value].state = function[value].state.map(|_| state);
                function[preheader].body.push(value);
                inside.remove(&value);
            }
            !moves
        });
        function[block].body = body;
    }
    moved_collection
}
