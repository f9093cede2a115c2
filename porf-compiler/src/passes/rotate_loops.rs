//! Turns `while (test) body` into `if (test) do body while (test)`.
//!
//! The block before the loop then runs only if the body does, so checks can be hoisted into it without failing for
//! loops that never run. Runs before `promote-locals`, when copying a block needs no repair of SSA.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg, Function, Op, Terminator};

/// The most instructions that are copied for one loop.
const MAX_TEST_SIZE: usize = 24;

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    if cfg.loops.is_empty() {
        return;
    }
    let mut home = vec![None; function.instructions.len()];
    let mut shares_values = vec![false; function.blocks.len()];
    for &id in &cfg.order {
        let block = &function[id];
        block.body.iter().for_each(|value| home[value.index()] = Some(id));
        for &operand in
            block.body.iter().flat_map(|&value| &function[value].operands).chain(block.terminator.operands())
        {
            if let Some(home) = home[operand.index()].filter(|&home| home != id && !function[operand].op.is_constant())
            {
                shares_values[home.index()] = true;
            }
        }
    }
    for (id, found) in cfg.loops.iter().enumerate() {
        let header = &function[found.header];
        let Terminator::Branch { then, otherwise, .. } = header.terminator else { continue };
        let is_edge = |block: BlockId| {
            function[block].body.is_empty() && matches!(function[block].terminator, Terminator::Jump(..))
        };
        if cfg.in_loop(then, id) != cfg.in_loop(otherwise, id)
            && is_edge(then)
            && is_edge(otherwise)
            && header.body.len() <= MAX_TEST_SIZE
            && !shares_values[found.header.index()]
            && header.body.iter().all(|&value| function[value].op != Op::Suspend)
        {
            let copy = copy_test(function, found.header);
            for &latch in &found.latches {
                function[latch].terminator = Terminator::Jump(copy, Vec::new());
            }
        }
    }
}

fn copy_test(function: &mut Function, header: BlockId) -> BlockId {
    let copy = function.add_block();
    let mut copies = FxHashMap::default();
    for value in function[header].body.clone() {
        let mut instruction = function[value].clone();
        instruction.operands.iter_mut().for_each(|operand| *operand = *copies.get(operand).unwrap_or(operand));
        copies.insert(value, function.append(copy, instruction));
    }
    let mut terminator = function[header].terminator.clone();
    if let Terminator::Branch { condition, then, otherwise } = &mut terminator {
        *condition = *copies.get(condition).unwrap_or(condition);
        for edge in [then, otherwise] {
            let new_edge = function.add_block();
            function[new_edge].terminator = function[*edge].terminator.clone();
            *edge = new_edge;
        }
    }
    function[copy].terminator = terminator;
    copy
}
