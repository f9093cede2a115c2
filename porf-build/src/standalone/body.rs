//! Reads a function's instructions into the linked module, where there is one memory and no 64-bit address.

use std::borrow::Cow;
use std::collections::HashMap;

use wasm_encoder::{Encode, Instruction, ValType};
use wasmparser::{BinaryReader, BlockType, FuncValidator, Operator, ValidatorResources};

use super::module::{Construct, Function, FunctionId, Op, Target};
use super::read::{Body, value_type};
use super::{Problem, unexpected};

/// The validator wants a position that is not 0, for its messages.
const OFFSET: u64 = 1;

/// What the numbers in one part's instructions have become.
pub struct Meanings<'m, 'a> {
    pub target: Target,
    /// By function: what stands for a call of it.
    pub calls: &'m [Vec<Op<'a>>],
    pub signatures: &'m [usize],
    pub globals: &'m [Option<Op<'a>>],
    pub host: Option<CHost>,
}

/// The imports that do for C what a Wasm engine has instructions for.
#[derive(Clone, Copy)]
pub struct CHost {
    pub memory_address: FunctionId,
    pub memory_grow: FunctionId,
}

struct Reader<'r, 'a> {
    meanings: &'r Meanings<'r, 'a>,
    function: &'r mut Function<'a>,
    /// Scratch locals, by the position and type of the operand that they hold.
    scratch: HashMap<(usize, ValType), u32>,
}

pub fn read<'a>(body: Body<'a>, meanings: &Meanings<'_, 'a>, function: &mut Function<'a>) -> Result<(), Problem> {
    let (mut validator, body) = (body.0.into_validator(Default::default()), body.1);
    validator.read_locals(&mut body.get_binary_reader())?;
    let locals = (0..validator.len_locals()).filter_map(|local| validator.get_local_type(local));
    function.locals = locals.map(value_type).collect::<Result<_, _>>()?;
    let mut reader = Reader { meanings, function, scratch: HashMap::new() };
    let mut operators = body.get_operators_reader()?;
    // While nothing can reach the instructions: the height of the label whose `else` or `end` changes that.
    let mut dead_until = None;
    while !operators.eof() {
        let (operator, start) = operators.read_with_offset()?;
        let [start, end] = [start, operators.original_position()].map(|at| (at - body.range().start) as usize);
        if dead_until == Some(validator.control_stack_height()) && matches!(operator, Operator::Else | Operator::End) {
            dead_until = None;
        }
        if dead_until.is_some() {
            validator.op(OFFSET, &operator)?;
            continue;
        }
        reader.instruction(&operator, &body.as_bytes()[start..end], &mut validator)?;
        if validator.get_control_frame(0).is_some_and(|frame| frame.unreachable) {
            dead_until = Some(validator.control_stack_height());
        }
    }
    function.body.pop();
    Ok(())
}

/// If an instruction loads or stores in the buffers: the same instruction for memory 0.
fn in_first_memory(bytes: &[u8]) -> wasmparser::Result<Option<Vec<u8>>> {
    const NAMES_MEMORY: u32 = 1 << 6;
    let mut reader = BinaryReader::new(bytes, 0);
    let is_access = match reader.read_u8()? {
        0xfd => matches!(reader.read_var_u32()?, 0..=11 | 84..=93),
        opcode => matches!(opcode, 0x28..=0x3e),
    };
    let opcode = &bytes[..reader.current_position()];
    let flags = if is_access { reader.read_var_u32()? } else { 0 };
    if flags & NAMES_MEMORY == 0 || reader.read_var_u32()? == 0 {
        return Ok(None);
    }
    let mut patched = opcode.to_vec();
    (flags & !NAMES_MEMORY).encode(&mut patched);
    Ok(Some([&patched, &bytes[reader.current_position()..]].concat()))
}

impl<'a> Reader<'_, 'a> {
    fn scratch(&mut self, position: usize, ty: ValType) -> u32 {
        *self.scratch.entry((position, ty)).or_insert_with(|| self.function.add_local(ty))
    }

    fn instruction(
        &mut self,
        operator: &Operator,
        bytes: &'a [u8],
        validator: &mut FuncValidator<ValidatorResources>,
    ) -> Result<(), Problem> {
        let Meanings { target, host, .. } = *self.meanings;
        let open = |construct, ty| match ty {
            BlockType::Empty => Ok(Op::Open(construct, None)),
            BlockType::Type(ty) => Ok(Op::Open(construct, Some(value_type(ty)?))),
            BlockType::FuncType(_) => unexpected("a label with parameters"),
        };
        let op = match (operator, host) {
            (&Operator::Call { function_index }, _) => {
                return self.extend(&self.meanings.calls[function_index as usize], operator, validator);
            }
            (&Operator::GlobalGet { global_index }, _) => match &self.meanings.globals[global_index as usize] {
                Some(constant) => constant.clone(),
                None => return self.extend(&target.get_stack_pointer(), operator, validator),
            },
            (Operator::GlobalSet { .. }, _) => {
                let ops = target.set_stack_pointer(self.scratch(0, ValType::I32));
                return self.extend(&ops, operator, validator);
            }
            (Operator::MemorySize { .. }, Some(host)) => {
                return self.extend(&[Op::i32(0), Op::Call(host.memory_grow)], operator, validator);
            }
            (Operator::MemoryGrow { .. }, Some(host)) => Op::Call(host.memory_grow),
            (&Operator::CallIndirect { type_index, .. }, _) => {
                Op::CallIndirect(self.meanings.signatures[type_index as usize])
            }
            (&Operator::LocalGet { local_index }, _) => Op::Get(local_index),
            (&Operator::LocalSet { local_index }, _) => Op::Set(local_index),
            (&Operator::LocalTee { local_index }, _) => Op::Tee(local_index),
            (&Operator::Block { blockty }, _) => open(Construct::Block, blockty)?,
            (&Operator::Loop { blockty }, _) => open(Construct::Loop, blockty)?,
            (&Operator::If { blockty }, _) => open(Construct::If, blockty)?,
            (Operator::Else, _) => Op::Else,
            (Operator::End, _) => Op::End,
            (&Operator::Br { relative_depth }, _) => Op::Br(relative_depth),
            (&Operator::BrIf { relative_depth }, _) => Op::BrIf(relative_depth),
            (Operator::BrTable { targets }, _) => {
                Op::BrTable(targets.targets().chain([Ok(targets.default())]).collect::<Result<_, _>>()?)
            }
            (Operator::Return, _) => Op::Return,
            (Operator::Unreachable, _) => Op::Unreachable,
            _ => return self.plain(operator, bytes, validator),
        };
        self.function.body.push(op);
        Ok(validator.op(OFFSET, operator)?)
    }

    fn extend(
        &mut self,
        ops: &[Op<'a>],
        operator: &Operator,
        validator: &mut FuncValidator<ValidatorResources>,
    ) -> Result<(), Problem> {
        self.function.body.extend_from_slice(ops);
        Ok(validator.op(OFFSET, operator)?)
    }

    fn plain(
        &mut self,
        operator: &Operator,
        bytes: &'a [u8],
        validator: &mut FuncValidator<ValidatorResources>,
    ) -> Result<(), Problem> {
        let Some((pops, pushes)) = operator.operator_arity(validator) else { return unexpected("an instruction") };
        let operand = |validator: &FuncValidator<_>, depth| match validator.get_operand_type(depth) {
            Some(Some(ty)) => value_type(ty),
            _ => unexpected("an operand of no type"),
        };
        let encoded = |instruction: Instruction| {
            let mut bytes = Vec::new();
            instruction.encode(&mut bytes);
            Some(bytes)
        };
        let (lowered, addresses) = match *operator {
            Operator::MemoryCopy { dst_mem, src_mem } if dst_mem + src_mem > 0 => {
                (encoded(Instruction::MemoryCopy { src_mem: 0, dst_mem: 0 }), 2)
            }
            Operator::MemoryFill { mem: 1 } => (encoded(Instruction::MemoryFill(0)), 1),
            _ => (in_first_memory(bytes)?, 1),
        };
        let (pops, mut bytes) = (pops as usize, Cow::Borrowed(bytes));
        if let Some(lowered) = lowered {
            let operands = (0..pops).rev().map(|depth| operand(validator, depth)).collect::<Result<Vec<_>, _>>()?;
            self.lower_addresses(&operands, addresses);
            bytes = if self.meanings.target == Target::Wasi { lowered.into() } else { bytes };
        }
        validator.op(OFFSET, operator)?;
        let result = (pushes > 0).then(|| operand(validator, 0)).transpose()?;
        self.function.body.push(Op::Plain { bytes, pops, result });
        Ok(())
    }

    /// The buffers lie in the one memory. A Wasm engine is given 32-bit addresses. C is given pointers, whose
    /// arithmetic does not wrap, so that it can vectorise.
    fn lower_addresses(&mut self, operands: &[ValType], addresses: usize) {
        let held: Vec<_> = operands.iter().enumerate().skip(1).map(|(at, &ty)| self.scratch(at, ty)).collect();
        let body = &mut self.function.body;
        body.extend(held.iter().rev().map(|&local| Op::Set(local)));
        for (at, &ty) in operands.iter().enumerate() {
            body.extend(at.checked_sub(1).map(|at| Op::Get(held[at])));
            let is_length = at == 2;
            match self.meanings.host {
                _ if ty != ValType::I64 => {}
                Some(host) if at < addresses => {
                    body.extend([Op::Call(host.memory_address), Op::plain(Instruction::I64Add, 2, Some(ty))]);
                }
                None if at < addresses || is_length => {
                    body.push(Op::plain(Instruction::I32WrapI64, 1, Some(ValType::I32)))
                }
                _ => {}
            }
        }
    }
}
