//! Which values of a generic function are still needed at a point.

use std::collections::BTreeSet;

use super::{BlockId, Cfg, Function, Point, Value};

pub struct Liveness {
    /// Per block, the values defined elsewhere that are needed from its start on.
    live_in: Vec<Vec<Value>>,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut home = vec![None; function.instructions.len()];
        let mut users: Vec<Vec<BlockId>> = vec![Vec::new(); function.instructions.len()];
        for &id in &cfg.order {
            let block = &function[id];
            for &value in block.parameters.iter().chain(&block.body) {
                home[value.index()] = Some(id);
            }
            let operands = block.body.iter().flat_map(|&value| &function[value].operands);
            for &operand in operands.chain(block.terminator.operands()) {
                if home[operand.index()] != Some(id) && !function[operand].op.is_constant() {
                    users[operand.index()].push(id);
                }
            }
        }
        let mut live_in = vec![Vec::new(); function.blocks.len()];
        for (index, mut pending) in users.into_iter().enumerate() {
            let value = Value(index as u32);
            while let Some(block) = pending.pop() {
                if home[index] != Some(block) && live_in[block.index()].last() != Some(&value) {
                    live_in[block.index()].push(value);
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
        Self { live_in }
    }

    /// The values that must be restored to resume at `point`, in order. Constants are not among them.
    pub fn at(&self, function: &Function, point: Point) -> Vec<Value> {
        let block = &function[point.block];
        let successors = block.terminator.successors();
        let mut live: BTreeSet<Value> =
            successors.iter().flat_map(|next| &self.live_in[next.index()]).copied().collect();
        live.extend(block.terminator.operands());
        let (done, rest) = block.body.split_at(point.index as usize);
        for &value in rest.iter().rev() {
            live.remove(&value);
            live.extend(&function[value].operands);
        }
        if let Some(awaited) = done.last().filter(|_| point.awaits_result) {
            live.remove(awaited);
        }
        live.into_iter().filter(|&value| !function[value].op.is_constant()).collect()
    }
}
