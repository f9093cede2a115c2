//! Folds what needs no guess in a generic function: checks for holes that cannot be there, tests of constants, and
//! arithmetic on constant numbers.

use crate::ir::{BinaryOp, BlockId, Cfg, Constant, Function, Op, Terminator, UnaryOp, Value};
use porf_abi::functions::RuntimeFn;

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    let maybe_hole = find_holes(function, &cfg);
    for &block in &cfg.order {
        let mut body = std::mem::take(&mut function[block].body);
        let last = body.last().copied();
        body.retain(|&value| {
            let instruction = &function[value];
            let initialised = instruction.operands.first().is_some_and(|operand| !maybe_hole[operand.index()]);
            let folded = match instruction.op {
                Op::CheckInitialized(_) if initialised => Some(Constant::Undefined),
                Op::Unary(UnaryOp::IsHole) if initialised => Some(Constant::Boolean(false)),
                _ => evaluate(function, value),
            };
            if let Some(constant) = folded {
                function[value].op = Op::Constant(constant);
                function[value].operands.clear();
            }
            folded.is_none()
        });
        if body.last().copied() != last {
            drop_catch(function, block);
        }
        function[block].body = body;
    }
}

/// To be called when a block's last instruction is removed.
pub fn drop_catch(function: &mut Function, block: BlockId) {
    if let Terminator::Catch { normal, .. } = function[block].terminator {
        function[block].terminator = Terminator::Jump(normal, Vec::new());
    }
}

fn find_holes(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let gives_hole = |op: &Op| match op {
        Op::Runtime(RuntimeFn::GetGlobal | RuntimeFn::CoerceThis) => false,
        Op::Constant(Constant::Hole) | Op::LoadVariable(_) | Op::Runtime(_) | Op::Suspend => true,
        _ => false,
    };
    let holes = function.instructions.iter().map(|instruction| gives_hole(&instruction.op)).collect();
    super::spread(function, cfg, holes, |_| false)
}

fn evaluate(function: &Function, value: Value) -> Option<Constant> {
    let instruction = &function[value];
    let constant = |index: usize| match function[*instruction.operands.get(index)?].op {
        Op::Constant(constant) => Some(constant),
        _ => None,
    };
    let number = |index| match constant(index)? {
        Constant::Number(bits) => Some(f64::from_bits(bits)),
        _ => None,
    };
    let is = |expected: &[Constant]| Some(Constant::Boolean(expected.contains(&constant(0)?)));
    let result = match instruction.op {
        Op::Unary(UnaryOp::IsUndefined) => return is(&[Constant::Undefined]),
        Op::Unary(UnaryOp::IsNullish) => return is(&[Constant::Undefined, Constant::Null]),
        Op::Unary(UnaryOp::IsHole) => return is(&[Constant::Hole]),
        Op::Unary(UnaryOp::IsObject) => return is(&[]),
        Op::Unary(UnaryOp::Not) => {
            return super::simplify_flow::truth(&function[instruction.operands[0]].op)
                .map(|truth| Constant::Boolean(!truth));
        }
        Op::Unary(UnaryOp::Negate) => -number(0)?,
        Op::Unary(UnaryOp::Increment) => number(0)? + 1.0,
        Op::Unary(UnaryOp::ToNumber | UnaryOp::ToNumeric) => number(0)?,
        Op::Binary(BinaryOp::Add) => number(0)? + number(1)?,
        Op::Binary(BinaryOp::Subtract) => number(0)? - number(1)?,
        Op::Binary(BinaryOp::Multiply) => number(0)? * number(1)?,
        Op::Binary(BinaryOp::Divide) => number(0)? / number(1)?,
        _ => return None,
    };
    Some(Constant::number(result))
}
