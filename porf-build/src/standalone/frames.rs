//! Gives functions a frame on the stack in memory, for two things that Wasm hides.
//!
//! - The collector cannot see locals or operands. So before a call that may collect, those that are still needed are
//!   copied into the frame, which it scans as it does a native stack. Nothing moves, so nothing is read back.
//! - Running out of an engine's stack is a trap that JS could not catch. So each frame is about as large as the
//!   engine's own, and the limit of this stack is reached first.

use std::collections::HashMap;

use wasm_encoder::{Instruction, ValType};

use super::calls::Callers;
use super::liveness;
use super::module::{Construct, Function, Module, Op, Target};

/// What an engine keeps in a frame besides values: a return address, its instance and the callee's registers.
const FRAME_OVERHEAD: u32 = 64;

pub fn add(module: &mut Module, collecting: &Callers, deep: &Callers, target: Target) {
    for id in 0..module.functions.len() {
        let is_charged = target == Target::Wasi && deep.contains(id);
        if module.functions[id].imported_from.is_none() && (is_charged || collecting.contains(id)) {
            let collects: Vec<_> = module.functions[id].body.iter().map(|op| collecting.is_called_by(op)).collect();
            let operands = waiting_operands(module, &module.functions[id], &collects);
            let result = module.signatures[module.functions[id].signature].result;
            let function = &mut module.functions[id];
            let (frame, saved) = save_values(function, &collects, &operands);
            // A baseline compiler gives each local a slot, but V8 has twice the stack that the limit assumes.
            let charge =
                FRAME_OVERHEAD + saved.max(function.locals.iter().map(|&ty| size_of_type(ty)).sum::<u32>() / 2);
            enclose(function, frame, if is_charged { charge } else { saved }.next_multiple_of(16), result, target);
        }
    }
}

fn size_of_type(ty: ValType) -> u32 {
    match ty {
        ValType::I32 | ValType::F32 => 4,
        ValType::V128 => 16,
        _ => 8,
    }
}

/// By position, the type of each op's result that stays on the operand stack during a call that may collect.
fn waiting_operands(module: &Module, function: &Function, collects: &[bool]) -> HashMap<usize, ValType> {
    let (mut waiting, mut stack, mut labels) = (HashMap::new(), Vec::<(usize, ValType)>::new(), Vec::new());
    for (at, op) in function.body.iter().enumerate() {
        let (pops, result) = match (op, module.callee(op)) {
            (_, Some(it)) => (it.parameters.len() + usize::from(matches!(op, Op::CallIndirect(_))), it.result),
            (&Op::Plain { pops, result, .. }, _) => (pops, result),
            (&Op::Get(local), _) => (0, Some(function.locals[local as usize])),
            (Op::Set(_) | Op::BrIf(_), _) => (1, None),
            (&Op::Open(construct, result), _) => {
                let pops = usize::from(construct == Construct::If);
                labels.push((stack.len() - pops, result));
                (pops, None)
            }
            (Op::Else, _) => (stack.len() - labels[labels.len() - 1].0, None),
            (Op::End, _) => labels.pop().map_or((0, None), |(height, result)| (stack.len() - height, result)),
            _ => (0, None),
        };
        stack.truncate(stack.len() - pops);
        if collects[at] {
            waiting.extend(
                stack.iter().filter(|&&(from, _)| !matches!(function.body[from], Op::Plain { pops: 0, .. })).copied(),
            );
        }
        stack.extend(result.map(|ty| (at, ty)));
    }
    waiting
}

/// Gives the local that points to the frame, and the bytes that the saved values take.
fn save_values(function: &mut Function, collects: &[bool], operands: &HashMap<usize, ValType>) -> (u32, u32) {
    let mut unsaved = liveness::unsaved(function, collects);
    let frame = function.add_local(ValType::I32);
    // Compiled JS keeps no reference in a float, but rustc is free to.
    let is_program = function.is_program;
    let may_refer = |ty| matches!(ty, ValType::I32 | ValType::I64) || ty == ValType::F64 && !is_program;
    let (mut slots, mut size) = (HashMap::new(), 0);
    let mut save = |function: &mut Function, local: u32| {
        let ty = function.locals[local as usize];
        if may_refer(ty) {
            let slot = *slots.entry(local).or_insert(size);
            size = size.max(slot + size_of_type(ty));
            function.body.extend([Op::Get(frame), Op::Get(local), Op::store(ty, slot)]);
        }
    };
    for (at, op) in std::mem::take(&mut function.body).into_iter().enumerate() {
        unsaved.remove(&at).into_iter().flatten().for_each(|local| save(function, local));
        function.body.push(op);
        if let Some(&ty) = operands.get(&at).filter(|&&ty| may_refer(ty)) {
            let local = function.add_local(ty);
            function.body.push(Op::Tee(local));
            save(function, local);
        }
    }
    (frame, size)
}

/// Moves the stack pointer down for as long as the function runs.
fn enclose(function: &mut Function, frame: u32, size: u32, result: Option<ValType>, target: Target) {
    if size == 0 {
        return;
    }
    let moved = |by: Instruction| vec![Op::i32(size), Op::plain(by, 2, Some(ValType::I32))];
    let mut body = [target.get_stack_pointer(), moved(Instruction::I32Sub), target.set_stack_pointer(frame)].concat();
    body.push(Op::Open(Construct::Block, result));
    let mut depth = 0;
    for op in std::mem::take(&mut function.body) {
        depth = depth + u32::from(matches!(op, Op::Open(..))) - u32::from(matches!(op, Op::End));
        body.push(if let Op::Return = op { Op::Br(depth) } else { op });
    }
    body.extend([vec![Op::End, Op::Get(frame)], moved(Instruction::I32Add), target.set_stack_pointer(frame)].concat());
    function.body = body;
}
