//! Removes the checks that earlier passes have decided, which until now kept what depends on them in place.

use crate::ir::{Function, Typed};

pub fn run(function: &mut Function) {
    let mut replacements = function.identity();
    for block in &mut function.blocks {
        block.body.retain(|&value| {
            let instruction = &function.instructions[value.index()];
            let decided = match instruction.typed() {
                Some(Typed::CheckRange(_) | Typed::CheckBounds | Typed::CheckZeroSign | Typed::Pin) => {
                    instruction.state.is_none()
                }
                Some(Typed::Guard) => {
                    function.instructions[instruction.operands[0].index()].typed() == Some(Typed::Bool(true))
                }
                _ => return !instruction.op.is_constant(),
            };
            if decided {
                replacements[value.index()] = instruction.operands[0];
            }
            !decided
        });
    }
    function.replace_uses(&mut replacements);
}
