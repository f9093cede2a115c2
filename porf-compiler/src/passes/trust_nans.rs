//! Removes the canonicalisation of floats that cannot be a NaN with a payload.
//!
//! Only a typed array can bring one in, and arithmetic passes it on.

use crate::ir::{Cfg, FloatOp, Function, Rep, Typed};

pub fn run(function: &mut Function) {
    const CANONICAL: Option<Typed> = Some(Typed::FloatOp(FloatOp::Canonical));
    let loaded = function
        .instructions
        .iter()
        .map(|instruction| matches!(instruction.typed(), Some(Typed::LoadTyped(_))) && instruction.rep == Rep::Float);
    let passes_on = |instruction: &crate::ir::Instruction| {
        matches!(instruction.typed(), Some(Typed::FloatOp(_) | Typed::Math(_))) && instruction.typed() != CANONICAL
    };
    let impure = super::spread(function, &Cfg::new(function), loaded.collect(), passes_on);
    let mut replacements = function.identity();
    for (replacement, instruction) in replacements.iter_mut().zip(&function.instructions) {
        if instruction.typed() == CANONICAL && !impure[instruction.operands[0].index()] {
            *replacement = instruction.operands[0];
        }
    }
    function.replace_uses(&mut replacements);
}
