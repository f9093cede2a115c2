//! Puts a freshly lowered function into the form that later passes assume: the inputs come first, with the one that
//! allocates last among them, and a function that can be both called and constructed says what it does under `new`.

use porf_abi::layout::function_info::{CLASS, CONSTRUCTOR};

use crate::ir::{BlockId, Constant, Function, Instruction, Op, Terminator, Value};

pub fn run(function: &mut Function) {
    let binds_this = function.flags & (CONSTRUCTOR | CLASS) == CONSTRUCTOR;
    let new_target = binds_this.then(|| input(function, Op::NewTarget));
    let mut inputs = std::mem::take(&mut function[Function::ENTRY].body);
    inputs.sort_by_key(|&value| matches!(function[value].op, Op::Arguments(_)));
    function[Function::ENTRY].body = inputs;
    if let Some(new_target) = new_target {
        bind_this(function, new_target);
    }
}

fn find(function: &Function, op: &Op) -> Option<Value> {
    function.inputs().iter().copied().find(|&value| function[value].op == *op)
}

fn input(function: &mut Function, op: Op) -> Value {
    find(function, &op)
        .unwrap_or_else(|| function.append(Function::ENTRY, Instruction::new(op, Vec::new(), function.span)))
}

fn bind_this(function: &mut Function, new_target: Value) {
    let span = function.span;
    let used = find(function, &Op::This);
    let receiver =
        used.unwrap_or_else(|| function.add(Instruction::new(Op::Constant(Constant::Undefined), Vec::new(), span)));
    let this = function.append(Function::ENTRY, Instruction::new(Op::BindThis, Vec::new(), span));
    let mut replacements = function.identity();
    replacements[receiver.index()] = this;
    function.replace_uses(&mut replacements);
    function[this].operands = vec![receiver, new_target];
    for block in (0..function.blocks.len() as u32).map(BlockId) {
        if let Terminator::Return(result) = function[block].terminator {
            let chosen =
                function.append(block, Instruction::new(Op::ChooseResult, vec![result, this, new_target], span));
            function[block].terminator = Terminator::Return(chosen);
        }
    }
}
