//! Tidies the control flow of any function: takes branches whose way is known, drops what nothing reaches, removes
//! parameters that always get one value, and joins blocks that follow each other.

use crate::ir::{Block, BlockId, Cfg, Constant, Function, Op, Terminator, Typed, UnaryOp, Value};

pub fn run(function: &mut Function) {
    fold_branches(function);
    let cfg = Cfg::new(function);
    for (index, block) in function.blocks.iter_mut().enumerate() {
        if !cfg.is_reachable(BlockId(index as u32)) {
            *block = Block::default();
        }
    }
    remove_trivial_parameters(function, &cfg);
    join_blocks(function, &cfg);
}

/// The truth of a constant, where it does not depend on a string's contents.
pub fn truth(op: &Op) -> Option<bool> {
    match *op {
        Op::Constant(Constant::Undefined | Constant::Null) => Some(false),
        Op::Constant(Constant::Boolean(truth)) | Op::Typed(Typed::Bool(truth)) => Some(truth),
        Op::Constant(Constant::Number(bits)) | Op::Typed(Typed::Float(bits)) => Some(f64::from_bits(bits).abs() > 0.0),
        Op::Typed(Typed::Int(int)) => Some(int != 0),
        _ => None,
    }
}

fn fold_branches(function: &mut Function) {
    for block in (0..function.blocks.len() as u32).map(BlockId) {
        while let Terminator::Branch { condition, then, otherwise } = function[block].terminator {
            let test = &function[condition];
            function[block].terminator = match truth(&test.op) {
                Some(truth) => Terminator::Jump(if truth { then } else { otherwise }, Vec::new()),
                None if matches!(test.op, Op::Unary(UnaryOp::Not) | Op::Typed(Typed::Not)) => {
                    Terminator::Branch { condition: test.operands[0], then: otherwise, otherwise: then }
                }
                None => break,
            };
        }
        if let Terminator::Catch { normal, .. } = function[block].terminator
            && !function[block].body.last().is_some_and(|&last| function[last].op.may_throw())
        {
            function[block].terminator = Terminator::Jump(normal, Vec::new());
        }
    }
}

fn remove_trivial_parameters(function: &mut Function, cfg: &Cfg) {
    let mut replacements = function.identity();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            for (index, &phi) in function[block].parameters.iter().enumerate() {
                if replacements[phi.index()] != phi {
                    continue;
                }
                let arguments = cfg.predecessors(block).iter().map(|&from| function[from].terminator.operands()[index]);
                let mut others =
                    arguments.map(|value| Function::resolve(&mut replacements, value)).filter(|&value| value != phi);
                let same =
                    |a: Value, b: Value| a == b || function[a].op.is_constant() && function[a].op == function[b].op;
                if let Some(only) = others.next().filter(|&first| others.all(|other| same(first, other))) {
                    replacements[phi.index()] = only;
                    changed = true;
                }
            }
        }
    }
    retain_parameters(function, cfg, |phi| replacements[phi.index()] == phi);
    function.replace_uses(&mut replacements);
}

/// Removes the block parameters that are not to be kept, with their arguments.
pub fn retain_parameters(function: &mut Function, cfg: &Cfg, keep: impl Fn(Value) -> bool) {
    for &block in &cfg.order {
        if function[block].parameters.iter().all(|&phi| keep(phi)) {
            continue;
        }
        let kept: Vec<bool> = function[block].parameters.iter().map(|&phi| keep(phi)).collect();
        function[block].parameters.retain(|&phi| keep(phi));
        for &from in cfg.predecessors(block) {
            if let Terminator::Jump(_, arguments) = &mut function[from].terminator {
                let mut kept = kept.iter();
                arguments.retain(|_| kept.next() == Some(&true));
            }
        }
    }
}

fn join_blocks(function: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        while let Terminator::Jump(next, _) = function[block].terminator
            && cfg.predecessors(next).len() == 1
        {
            let next = std::mem::take(&mut function[next]);
            function[block].body.extend(next.body);
            function[block].terminator = next.terminator;
        }
    }
}
