//! Removes the instructions and block parameters that nothing needs.
//!
//! With `sink`, what only frame states need leaves its block too, if it can be made again later. It then runs only
//! when a check fails, which is how boxing and objects that never escape cost nothing.

use super::{fold_generic, simplify_flow};
use crate::ir::{Cfg, Function, Instruction, Op, Shapes, Typed, Value};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    None,
    OnFailure,
    Always,
}

pub fn run(function: &mut Function, shapes: &Shapes, sink: bool) {
    let cfg = Cfg::new(function);
    let needs = find_needs(function, shapes, &cfg, sink);
    for &block in &cfg.order {
        if function[block].body.last().is_some_and(|last| needs[last.index()] != Need::Always) {
            fold_generic::drop_catch(function, block);
        }
        function[block].body.retain(|value| needs[value.index()] == Need::Always);
    }
    for (instruction, _) in function.instructions.iter_mut().zip(&needs).filter(|(_, need)| **need == Need::OnFailure) {
        instruction.state = None;
    }
    simplify_flow::retain_parameters(function, &cfg, |phi| needs[phi.index()] == Need::Always);
}

fn can_be_made_later(instruction: &Instruction) -> bool {
    use Typed::*;
    let allocates = matches!(
        instruction.op,
        Op::NewClosure(_) | Op::Typed(NewObject(_) | NewArray | Original(..) | Intrinsic(_) | FromCodeUnit)
    );
    allocates
        || matches!(
            instruction.op,
            Op::Typed(Box { .. } | IntToFloat | BoolToInt | FloatOp(_) | Compare(_) | Not | ScopeOf)
        )
}

fn find_needs(function: &Function, shapes: &Shapes, cfg: &Cfg, sink: bool) -> Vec<Need> {
    let mut pending: Vec<(Value, Need)> = Vec::new();
    let mut phis = vec![None; function.instructions.len()];
    for &id in &cfg.order {
        let block = &function[id];
        for (index, phi) in block.parameters.iter().enumerate() {
            phis[phi.index()] = Some((id, index));
        }
        let needed = block.body.iter().filter(|&&value| function[value].effects(shapes).needed);
        pending.extend(needed.map(|&value| (value, Need::Always)));
        if !matches!(block.terminator, crate::ir::Terminator::Jump(..)) {
            pending.extend(block.terminator.operands().iter().map(|&value| (value, Need::Always)));
        }
    }
    if !sink {
        // Checks may yet be moved to these states.
        let entries = cfg.loops.iter().filter_map(|found| function.entry_states.get(&found.header).copied());
        let states = entries.flat_map(|entry| std::iter::successors(Some(entry), |&state| function[state].caller));
        pending.extend(states.flat_map(|state| &function[state].values).map(|&saved| (saved, Need::OnFailure)));
    }
    let mut needs = vec![Need::None; function.instructions.len()];
    let mut seen_states = vec![false; function.states.len()];
    while let Some((value, need)) = pending.pop() {
        let instruction = &function[value];
        let need = if sink && can_be_made_later(instruction) { need } else { Need::Always };
        if needs[value.index()] >= need {
            continue;
        }
        needs[value.index()] = need;
        pending.extend(instruction.operands.iter().map(|&operand| (operand, need)));
        if let Some((block, index)) = phis[value.index()] {
            pending.extend(
                cfg.predecessors(block).iter().map(|&from| (function[from].terminator.operands()[index], need)),
            );
        }
        let states =
            std::iter::successors(instruction.state.filter(|_| need == Need::Always), |&state| function[state].caller);
        for state in states.take_while(|state| !std::mem::replace(&mut seen_states[state.index()], true)) {
            pending.extend(function[state].values.iter().map(|&saved| (saved, Need::OnFailure)));
        }
    }
    needs
}
