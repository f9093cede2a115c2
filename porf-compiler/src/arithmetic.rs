//! Recognises a program that only computes numbers from numbers, and keeps nothing between calls. One that
//! stands alone may also print them.
//!
//! Given no object or string, such a program never makes one. So it can run on `porf_runtime::bare`, with no heap.

use porf_abi::functions::{MAX_BARE_FUNCTIONS, RuntimeFn};
use rustc_hash::FxHashSet;

use crate::bindings::Bindings;
use crate::ir::{BinaryOp, Constant, Function, FunctionId, Instruction, Op, Program, StringId, Strings};
use crate::ir::{Terminator, UnaryOp, Value};
use crate::predict::{Builtin, math_builtin};

/// Says whether the program is arithmetic. If so nothing can change `Math` or `console`, and their uses no longer look
/// them up.
pub fn recognise(program: &mut Program, live: &[FunctionId], bindings: &Bindings, may_print: bool) -> bool {
    let bound = |&id: &FunctionId| {
        let mut function = program.function(id).clone();
        bind_math(&mut function, &program.strings);
        if may_print {
            bind_log(&mut function, &program.strings);
        }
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
        Op::Runtime(RuntimeFn::Print) => !operands.iter().any(|&value| is_closure(value)),
        Op::CheckInitialized(_) => true,
        _ => false,
    };
    let ends_plainly = |end: &Terminator| !matches!(end, Terminator::Catch { .. }) && are_plain(end.operands());
    function.placed().all(|value| computes(&function[value]))
        && function.blocks.iter().all(|block| ends_plainly(&block.terminator))
}

fn is_global(function: &Function, value: Value, name: Option<StringId>) -> bool {
    function[value].op == Op::Runtime(RuntimeFn::GetGlobal)
        && name.is_some_and(|name| function[function[value].operands[0]].op == Op::Constant(Constant::String(name)))
}

/// The key, if the value is a property of the global with this name.
fn key_of_global(function: &Function, value: Value, name: Option<StringId>) -> Option<StringId> {
    let Op::GetProperty(key) = function[value].op else { return None };
    is_global(function, function[value].operands[0], name).then_some(key)
}

/// Drops the look-ups of a global, and of those members that are bound, which nothing uses any more.
fn drop_lookups(function: &mut Function, name: Option<StringId>, is_bound: impl Fn(&Function, Value) -> bool) {
    let is_object = |function: &Function, value| is_global(function, value, name);
    for is_lookup in [&is_bound, &is_object as &dyn Fn(&Function, Value) -> bool] {
        let ends = function.blocks.iter().flat_map(|block| block.terminator.operands());
        let used: FxHashSet<_> = function.placed().flat_map(|value| &function[value].operands).chain(ends).collect();
        let unused: FxHashSet<_> =
            function.placed().filter(|value| is_lookup(function, *value) && !used.contains(value)).collect();
        function.blocks.iter_mut().for_each(|block| block.body.retain(|value| !unused.contains(value)));
    }
}

/// Replaces the calls of `console.log` that have few arguments and no format specifiers.
fn bind_log(function: &mut Function, strings: &Strings) {
    let (name, log) = (strings.find("console"), strings.find("log"));
    let is_log = |function: &Function, value| log.is_some() && key_of_global(function, value, name) == log;
    let count = RuntimeFn::Print.signature().parameters.len();
    for value in Vec::from_iter(function.placed()) {
        let Instruction { op: Op::Call(_), operands, span, .. } = function[value].clone() else { continue };
        let has_format = operands.len() > 3
            && matches!(function[operands[2]].op, Op::Constant(Constant::String(it)) if strings.text(it).contains('%'));
        if is_log(function, operands[0]) && operands.len() - 2 <= count && !has_format {
            let mut arguments = operands[2..].to_vec();
            arguments.resize(count, function.add(Instruction::new(Op::Constant(Constant::Hole), Vec::new(), span)));
            (function[value].op, function[value].operands) = (Op::Runtime(RuntimeFn::Print), arguments);
        }
    }
    drop_lookups(function, name, is_log);
}

/// Replaces `Math.f(x)` and `Math.PI`.
fn bind_math(function: &mut Function, strings: &Strings) {
    let name = strings.find("Math");
    let member = |function: &Function, value: Value| -> Option<(StringId, Builtin)> {
        key_of_global(function, value, name).and_then(|key| Some((key, math_builtin(&strings.text(key))?)))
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
    drop_lookups(function, name, |function, value| member(function, value).is_some());
}
