//! Recognises a program that only computes numbers from numbers, and keeps nothing between calls.
//!
//! Given no object or string, such a program never makes one. So it can run on `porf_runtime::bare`, with no heap.

use porf_abi::functions::{MAX_BARE_FUNCTIONS, RuntimeFn};
use rustc_hash::FxHashSet;

use crate::bindings::Bindings;
use crate::ir::{BinaryOp, Constant, Function, FunctionId, Instruction, Op, Program, StringId, Strings};
use crate::ir::{Terminator, UnaryOp, Value};
use crate::predict::{Builtin, math_builtin};

/// Says whether the program is arithmetic. If so nothing can change `Math`, and its uses no longer look it up.
pub fn recognise(program: &mut Program, live: &[FunctionId], bindings: &Bindings) -> bool {
    let bound = |&id: &FunctionId| {
        let mut function = program.function(id).clone();
        bind_math(&mut function, &program.strings);
        is_arithmetic(&function, bindings, bindings.runs_once(id)).then_some(function)
    };
    let has_functions = program.exports.iter().all(|export| bindings.function(export.variable).is_some());
    if !has_functions || live.len() > MAX_BARE_FUNCTIONS as usize {
        return false;
    }
    let Some(functions) = live.iter().map(bound).collect::<Option<Vec<_>>>() else { return false };
    live.iter().zip(functions).for_each(|(id, function)| program.functions[id.index()] = function);
    true
}

fn is_arithmetic(function: &Function, bindings: &Bindings, runs_once: bool) -> bool {
    let is_closure = |value: Value| match function[value].op {
        Op::NewClosure(_) | Op::Callee => true,
        Op::LoadVariable(variable) => bindings.function(variable).is_some(),
        _ => false,
    };
    let is_string = |value: Value| matches!(function[value].op, Op::Constant(Constant::String(_)));
    let are_plain = |values: &[Value]| values.iter().all(|&value| !is_closure(value) && !is_string(value));
    let computes = |Instruction { op, operands, .. }: &Instruction| match *op {
        Op::Binary(BinaryOp::InstanceOf | BinaryOp::In) | Op::Unary(UnaryOp::ToString | UnaryOp::TypeOf) => false,
        Op::Binary(_) | Op::Unary(_) | Op::Math(_) | Op::BindThis | Op::ChooseResult => are_plain(operands),
        Op::Parameter(_) | Op::This | Op::Callee | Op::NewTarget | Op::LoadVariable(_) => operands.is_empty(),
        Op::Call(_) => is_closure(operands[0]) && are_plain(&operands[1..]),
        Op::NewClosure(_) => runs_once && function[operands[0]].op.is_constant(),
        Op::StoreVariable(variable) => runs_once && (bindings.function(variable).is_some() || are_plain(operands)),
        Op::CheckInitialized(_) => true,
        _ => false,
    };
    let ends_plainly = |end: &Terminator| !matches!(end, Terminator::Catch { .. }) && are_plain(end.operands());
    function.placed().all(|value| computes(&function[value]))
        && function.blocks.iter().all(|block| ends_plainly(&block.terminator))
}

/// Replaces `Math.f(x)` and `Math.PI`, and drops the look-ups that nothing else uses.
fn bind_math(function: &mut Function, strings: &Strings) {
    let name = strings.find("Math").map(|name| Op::Constant(Constant::String(name)));
    let is_math = |function: &Function, value: Value| {
        function[value].op == Op::Runtime(RuntimeFn::GetGlobal)
            && Some(&function[function[value].operands[0]].op) == name.as_ref()
    };
    let member = |function: &Function, value: Value| -> Option<(StringId, Builtin)> {
        let Op::GetProperty(key) = function[value].op else { return None };
        Some((key, math_builtin(&strings.text(key))?)).filter(|_| is_math(function, function[value].operands[0]))
    };
    for block in 0..function.blocks.len() {
        let mut body = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].body) {
            let Instruction { op, operands, span, .. } = function[value].clone();
            if let Some((_, Builtin::Constant(number))) = member(function, value) {
                function[value] = Instruction::new(Op::Constant(Constant::number(number)), Vec::new(), span);
                continue;
            }
            if let Op::Call(_) = op
                && let Some((key, _)) = member(function, operands[0]).filter(|it| it.1.takes(operands.len() - 2))
            {
                let convert =
                    |&argument| function.add(Instruction::new(Op::Unary(UnaryOp::ToNumber), vec![argument], span));
                let numbers: Vec<_> = operands[2..].iter().map(convert).collect();
                body.extend(&numbers);
                (function[value].op, function[value].operands) = (Op::Math(key), numbers);
            }
            body.push(value);
        }
        function.blocks[block].body = body;
    }
    for is_lookup in
        [&|function: &Function, value| member(function, value).is_some(), &is_math as &dyn Fn(&Function, Value) -> bool]
    {
        let ends = function.blocks.iter().flat_map(|block| block.terminator.operands());
        let used: FxHashSet<_> = function.placed().flat_map(|value| &function[value].operands).chain(ends).collect();
        let unused: FxHashSet<_> =
            function.placed().filter(|value| is_lookup(function, *value) && !used.contains(value)).collect();
        function.blocks.iter_mut().for_each(|block| block.body.retain(|value| !unused.contains(value)));
    }
}
