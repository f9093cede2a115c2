//! Makes one bounds check stand for those of its neighbours, as in `a[i]`, `a[i + 1]`, `a[i + 2]`.
//!
//! Within a block, the first check of `i + k` against a length is widened to the largest `k` that follows.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Function, Instruction, IntOp, Op, Range, Rep, Typed, Value};

pub fn run(function: &mut Function) {
    for block in (0..function.blocks.len() as u32).map(BlockId) {
        // Per base and length, the checks with their offsets.
        let mut groups: FxHashMap<(Value, Value), Vec<(Value, i64)>> = FxHashMap::default();
        let body = std::mem::take(&mut function[block].body);
        for &value in &body {
            if let Some((key, offset)) = split(function, value) {
                groups.entry(key).or_default().push((value, offset));
            }
        }
        for value in body {
            let group = split(function, value).and_then(|(key, _)| Some((key, groups.remove(&key)?)));
            if let Some(((base, length), checks)) = group.filter(|(_, checks)| checks.len() > 1) {
                let offsets = checks.iter().fold(Range::EMPTY, |all, &(_, offset)| all.union(Range::exactly(offset)));
                let may_be_negative = function[base].range.low.saturating_add(offsets.low) < 0;
                for offset in [Some(offsets.high), may_be_negative.then_some(offsets.low)].into_iter().flatten() {
                    check(function, block, value, [base, length], offset);
                }
                checks.into_iter().for_each(|(check, _)| function[check].state = None);
            }
            function[block].body.push(value);
        }
    }
}

/// The base, length and constant offset of a bounds check.
fn split(function: &Function, value: Value) -> Option<((Value, Value), i64)> {
    let check =
        Some(&function[value]).filter(|check| check.typed() == Some(Typed::CheckBounds) && check.state.is_some())?;
    let (index, length) = (&function[check.operands[0]], check.operands[1]);
    let constant = index
        .operands
        .get(1)
        .and_then(|&operand| function[operand].range.constant())
        .filter(|&int| Range::INT32.contains(int));
    Some(match (index.typed(), constant) {
        (Some(Typed::IntOp(IntOp::Add)), Some(offset)) => ((index.operands[0], length), offset),
        (Some(Typed::IntOp(IntOp::Subtract)), Some(offset)) => ((index.operands[0], length), -offset),
        _ => ((check.operands[0], length), 0),
    })
}

/// Adds a check of `base + offset` that fails as `model` does. The sum needs no check of its own.
fn check(function: &mut Function, block: BlockId, model: Value, [base, length]: [Value; 2], offset: i64) {
    let (offset, span) = (function.int(offset), function[model].span);
    let sum = Instruction {
        rep: Rep::Int,
        ..Instruction::new(Op::Typed(Typed::IntOp(IntOp::Add)), vec![base, offset], span)
    };
    let operands = vec![function.append(block, sum), length];
    function.append(block, Instruction { operands, ..function[model].clone() });
}
