//! Finds what a program mentions, from which the built-ins that it can reach follow.

use crate::Usage;
use crate::ir::{BinaryOp, Cfg, Constant, Function, FunctionId, Op, Program, StringId, Typed, UnaryOp, Variant};
use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;

pub fn find(program: &Program, live: &[FunctionId], variants: &[Variant], strings: &[StringId]) -> Usage {
    let generic = || live.iter().map(|&id| program.function(id));
    let instructions =
        generic().chain(variants.iter().map(|variant| &variant.function)).flat_map(|function| &function.instructions);
    let mut intrinsics: Vec<_> = instructions
        .filter_map(|instruction| match instruction.op {
            Op::Intrinsic(intrinsic) | Op::Typed(Typed::Intrinsic(intrinsic)) => Some(intrinsic),
            _ => None,
        })
        .collect();
    if program.interface.has_host_promises(program.exports.iter().map(|export| &export.function)) {
        intrinsics.push(Intrinsic::PromisePrototype);
    }
    intrinsics.sort_unstable();
    intrinsics.dedup();
    let names = strings.iter().map(|&string| program.strings.text(string)).collect();
    Usage { names, intrinsics, computed_names: generic().any(computes_names) }
}

/// Whether the function reads a property by a key that may be a name which is not written in the program.
fn computes_names(function: &Function) -> bool {
    let passes_on = |op: &Op| matches!(op, Op::Binary(BinaryOp::Add));
    let may_be_name = |op: &Op| match op {
        // The sum of a constant string and anything else is a new name, so strings count as well.
        Op::Constant(constant) => matches!(constant, Constant::String(_)),
        Op::Unary(op) => matches!(op, UnaryOp::ToString | UnaryOp::TypeOf),
        Op::Phi | Op::Binary(_) => false,
        _ => true,
    };
    let marks = function.instructions.iter().map(|instruction| may_be_name(&instruction.op)).collect();
    let marks = crate::passes::spread(function, &Cfg::new(function), marks, |instruction| passes_on(&instruction.op));
    function.placed().map(|value| &function[value]).filter(|instruction| instruction.op == Op::GetElement).any(|read| {
        let mut key = read.operands[1];
        if function[key].op == Op::Runtime(RuntimeFn::ToElementKey) {
            key = function[key].operands[1];
        }
        marks[key.index()] && !function[key].op.is_constant()
    })
}
