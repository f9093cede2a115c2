//! Has `wast` parse a block and `wasmparser` validate it, one instruction at a time, and encodes it as it goes.
//!
//! What depends on the types on the stack is settled here: an `i32` address means the heap and an `i64` one the
//! buffers, and a conversion goes whichever way it can.

use wasm_encoder::{Encode, Instruction, ValType};
use wasmparser::{
    BlockType, FuncValidator, Operator, Parser, ValType as Parsed, ValidPayload, Validator, ValidatorResources,
    WasmFeatures,
};
use wast::core::{FuncKind, MemArgTarget, ModuleField, ModuleKind};
use wast::parser::ParseBuffer;
use wast::token::Index;

use super::block::Fault;
use super::dialect::{CONVERSIONS, Text};
use super::traps;
use crate::ir::{Pair, StringId, Trap, WasmBlock};
use crate::source::Span;
use crate::wasm::{BUFFERS, HEAP};

const FEATURES: WasmFeatures = WasmFeatures::WASM2.union(WasmFeatures::MULTI_MEMORY).union(WasmFeatures::MEMORY64);

const TYPES: [(ValType, Parsed); 5] = [
    (ValType::I32, Parsed::I32),
    (ValType::I64, Parsed::I64),
    (ValType::F32, Parsed::F32),
    (ValType::F64, Parsed::F64),
    (ValType::V128, Parsed::V128),
];

fn parsed(ty: ValType) -> Parsed {
    TYPES.iter().find(|pair| pair.0 == ty).expect("a block declares no references").1
}

/// The block as a module, encoded once with each memory in all of its accesses, and the place of each instruction.
fn encode(text: &Text) -> Result<([Vec<u8>; 2], Vec<Span>), Fault> {
    let results: Vec<_> = text.returns.iter().map(|&ty| parsed(ty).to_string()).collect();
    let head = format!("(module (memory 1) (memory i64 1) (func (result {}) nop ", results.join(" "));
    let source = format!("{head}{}))", text.body);
    let place = |span: wast::token::Span| match span.offset().checked_sub(head.len()) {
        Some(at) if at < text.body.len() => text.places[text.places.partition_point(|place| place.0 <= at) - 1].1,
        _ => text.end,
    };
    let fault = |error: wast::Error| match error.message() {
        message if message.starts_with("unknown operator") => Fault::new(place(error.span()), "unknown instruction"),
        message => Fault::new(place(error.span()), message),
    };
    let mut buffer = ParseBuffer::new(&source).map_err(fault)?;
    let mut spans = Vec::new();
    buffer.track_instr_spans(true);
    let wast::Wat::Module(mut module) = wast::parser::parse(&buffer).map_err(fault)? else {
        unreachable!("the text starts as a module")
    };
    let mut with_memory = |memory: u32| {
        let ModuleKind::Text(fields) = &mut module.kind else { unreachable!("the module has fields") };
        let mut functions = fields.iter_mut().filter_map(|field| match field {
            ModuleField::Func(function) => Some(&mut function.kind),
            _ => None,
        });
        let (Some(FuncKind::Inline { expression, .. }), None) = (functions.next(), functions.next()) else {
            return Err(Fault::new(text.end, "the parentheses of this block do not match"));
        };
        for access in expression.instrs.iter_mut().filter_map(|instruction| instruction.memarg_mut()) {
            access.target = MemArgTarget::Memory(Index::Num(memory, module.span));
        }
        spans = expression.instr_spans.iter().flatten().map(|&span| place(span)).collect();
        module.encode().map_err(fault)
    };
    Ok(([with_memory(HEAP)?, with_memory(BUFFERS)?], spans))
}

type Read<'m> = (FuncValidator<ValidatorResources>, wasmparser::OperatorsReader<'m>);

fn read(module: &[u8]) -> wasmparser::Result<Option<Read<'_>>> {
    let mut validator = Validator::new_with_features(FEATURES);
    for payload in Parser::new(0).parse_all(module) {
        if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
            return Ok(Some((function.into_validator(Default::default()), body.get_operators_reader()?)));
        }
    }
    Ok(None)
}

pub struct Checker {
    validator: FuncValidator<ValidatorResources>,
    pub block: WasmBlock,
    implied_tags: Vec<Option<i32>>,
    returns: Vec<ValType>,
    /// Where each open `block`, `loop` and `if` starts.
    open: Vec<Span>,
}

pub fn assemble(text: Text, messages: [StringId; Trap::ALL.len()]) -> Result<WasmBlock, Fault> {
    let (modules, spans) = encode(&text)?;
    let Text { end, inputs, implied_tags, locals, returns, .. } = text;
    let at = |span: Span| move |error: wasmparser::Error| Fault::new(span, error.message());
    let [heap, buffers] = modules.each_ref().map(|module| read(module).map_err(at(end)));
    let ((mut validator, heap), (_, buffers)) = heap?.zip(buffers?).expect("the module has a function");
    for ty in inputs.iter().map(|_| ValType::I64).chain(locals.iter().map(|local| local.1)) {
        validator.define_locals(0, 1, parsed(ty)).map_err(at(end))?;
    }
    let block = WasmBlock {
        inputs,
        locals,
        body: Vec::new(),
        status: 0,
        result: None,
        returned: None,
        reaches_end: true,
        has_returned: None,
        traps: Vec::new(),
        messages,
        has_loop: false,
        writes_memory: false,
    };
    let mut checker = Checker { validator, block, implied_tags, returns, open: Vec::new() };
    checker.block.status = checker.local("status", ValType::I32);

    let mut readers = [heap, buffers];
    for &span in &spans {
        let [heap, buffers] = [HEAP, BUFFERS].map(|memory| {
            let (reader, module) = (&mut readers[memory as usize], &modules[memory as usize]);
            let (operator, start) = reader.read_with_offset().map_err(at(span))?;
            Ok((operator, &module[start as usize..reader.original_position() as usize]))
        });
        let (heap, buffers) = (heap?, buffers?);
        let is_access = heap.1 != buffers.1;
        let (pops, pushes) = heap.0.operator_arity(&checker.validator).unwrap_or_default();
        checker.block.writes_memory |= is_access && pushes == 0;
        let (operator, bytes) = if is_access && checker.memory_at(pops - 1) == BUFFERS { buffers } else { heap };
        checker.instruction(&operator, bytes, span).map_err(|message| explain(span, message))?;
    }
    checker.finish(spans.last().copied().unwrap_or(end))
}

fn explain(span: Span, message: String) -> Fault {
    let is_variable_type = message.contains("expected i32, found f64") || message.contains("expected i64, found f64");
    let help = "a JS variable is an f64 unless it is annotated `i32` or `i64`; `i32.from` converts one";
    Fault { help: is_variable_type.then(|| help.into()), ..Fault::new(span, message) }
}

impl Checker {
    pub fn local(&mut self, name: &str, ty: ValType) -> u32 {
        self.block.locals.push((name.into(), ty));
        (self.block.inputs.len() + self.block.locals.len()) as u32 - 1
    }

    /// Encodes instructions that the validator does not see.
    pub fn emit(&mut self, instructions: &[Instruction]) {
        instructions.iter().for_each(|instruction| instruction.encode(&mut self.block.body));
    }

    /// Leaves the block from inside `extra` more labels than the text has open.
    pub fn leave(&mut self, status: u32, extra: u32) {
        use Instruction::*;
        self.emit(&[I32Const(status as i32), LocalSet(self.block.status), Br(self.open.len() as u32 + extra)]);
    }

    fn validate(&mut self, operator: &Operator) -> Result<(), String> {
        self.validator.op(0, operator).map_err(|error| error.message().to_owned())
    }

    /// How many values the innermost label has on the stack, unless no path reaches this place.
    fn height(&self) -> Option<usize> {
        let frame = self.validator.get_control_frame(0).filter(|frame| !frame.unreachable)?;
        Some(self.validator.operand_stack_height() as usize - frame.height)
    }

    fn operand(&self, depth: u32) -> Option<ValType> {
        let found = self.validator.get_operand_type(depth as usize)??;
        TYPES.iter().find(|pair| pair.1 == found).map(|pair| pair.0)
    }

    fn memory_at(&self, depth: u32) -> u32 {
        if self.operand(depth) == Some(ValType::I64) { BUFFERS } else { HEAP }
    }

    fn instruction(&mut self, operator: &Operator, bytes: &[u8], span: Span) -> Result<(), String> {
        let labels = self.open.len() as u32;
        let leaves = match *operator {
            Operator::Call { function_index } => return self.convert(function_index as usize),
            Operator::Return => return self.return_pair(),
            Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => return self.bulk(operator),
            Operator::Block { blockty } | Operator::Loop { blockty } | Operator::If { blockty } => {
                if let BlockType::FuncType(_) = blockty {
                    return Err("in inline Wasm a label has no parameters, and at most one result".into());
                }
                self.block.has_loop |= matches!(operator, Operator::Loop { .. });
                self.open.push(span);
                false
            }
            Operator::End => self.open.pop().map(|_| false).ok_or("this `end` closes nothing")?,
            Operator::Br { relative_depth } | Operator::BrIf { relative_depth } => relative_depth >= labels,
            Operator::BrTable { ref targets } => {
                targets.targets().flatten().chain([targets.default()]).any(|depth| depth >= labels)
            }
            _ => false,
        };
        if leaves {
            return Err("no `block`, `loop` or `if` around this branch has that label".into());
        }
        self.validate(operator)?;
        traps::guard(self, operator);
        self.block.body.extend(bytes);
        if let Operator::LocalSet { local_index } | Operator::LocalTee { local_index } = *operator
            && let Some(index) = self.block.inputs.iter().position(|input| input.pair.value == local_index)
            && let Some(tag) = self.implied_tags[index]
        {
            self.emit(&[Instruction::I32Const(tag), Instruction::LocalSet(self.block.inputs[index].pair.tag)]);
        }
        Ok(())
    }

    fn bulk(&mut self, operator: &Operator) -> Result<(), String> {
        let (dst_mem, src_mem) = (self.memory_at(2), self.memory_at(1));
        let copies = matches!(operator, Operator::MemoryCopy { .. });
        if dst_mem == BUFFERS && (!copies || src_mem == BUFFERS) && self.operand(0) == Some(ValType::I32) {
            self.validate(&Operator::I64ExtendI32U)?;
            self.emit(&[Instruction::I64ExtendI32U]);
        }
        let (operator, instruction) = match copies {
            true => (Operator::MemoryCopy { dst_mem, src_mem }, Instruction::MemoryCopy { dst_mem, src_mem }),
            false => (Operator::MemoryFill { mem: dst_mem }, Instruction::MemoryFill(dst_mem)),
        };
        self.block.writes_memory = true;
        self.emit(&[instruction]);
        self.validate(&operator)
    }

    fn convert(&mut self, index: usize) -> Result<(), String> {
        use ValType::{F32, F64, I32, I64};
        macro_rules! both {
            ($name:ident) => {
                (Operator::$name, Instruction::$name)
            };
        }
        let (_, named, is_signed) = CONVERSIONS[index];
        let (operator, instruction) = match (self.operand(0), named, is_signed) {
            (Some(F64), F64, _) => return Ok(()),
            (Some(F32), F64, _) => both!(F64PromoteF32),
            (Some(I32), I32 | F64, true) => both!(F64ConvertI32S),
            (Some(I32), I32, false) => both!(F64ConvertI32U),
            (Some(I64), I64 | F64, true) => both!(F64ConvertI64S),
            (Some(I64), I64, false) => both!(F64ConvertI64U),
            (_, I32, true) => both!(I32TruncSatF64S),
            (_, I32, false) => both!(I32TruncSatF64U),
            (_, I64, true) => both!(I64TruncSatF64S),
            (_, I64, false) => both!(I64TruncSatF64U),
            _ => both!(F64PromoteF32),
        };
        self.emit(&[instruction]);
        self.validate(&operator)
    }

    fn pair(&mut self, name: &str, ty: ValType, is_number: bool) -> Pair {
        let ty = if ty == ValType::F32 { ValType::F64 } else { ty };
        Pair { value: self.local(name, ty), tag: self.local(&format!("{name}_type"), ValType::I32), ty, is_number }
    }

    fn pop_into(&mut self, pair: Pair, ty: ValType) {
        self.emit(Vec::from_iter((ty != pair.ty).then_some(Instruction::F64PromoteF32)).as_slice());
        self.emit(&[Instruction::LocalSet(pair.value)]);
    }

    fn return_pair(&mut self) -> Result<(), String> {
        let returns = self.returns.clone();
        if let Some(height) = self.height().filter(|&height| height != returns.len()) {
            let types: Vec<_> = returns.iter().map(|&ty| parsed(ty).to_string()).collect();
            return Err(format!("this returns [{}], and the stack has {}", types.join(" "), values(height)));
        }
        self.validate(&Operator::Return)?;
        // With no results, the tag stays 0, which is `undefined`.
        let ty = returns.first().copied().unwrap_or(ValType::I32);
        let pair = self.block.returned.unwrap_or_else(|| self.pair("returned", ty, returns.len() == 1));
        self.block.returned = Some(pair);
        if returns.len() == 2 {
            self.emit(&[Instruction::LocalSet(pair.tag)]);
        }
        if !returns.is_empty() {
            self.pop_into(pair, ty);
        }
        self.leave(WasmBlock::RETURNED, 0);
        Ok(())
    }

    fn finish(mut self, last: Span) -> Result<WasmBlock, Fault> {
        if let Some(&span) = self.open.last() {
            return Err(Fault::new(span, "this has no `end`"));
        }
        match (self.height(), self.operand(0)) {
            (None, _) => {
                self.block.reaches_end = false;
                self.emit(&[Instruction::Unreachable]);
            }
            (Some(0), _) => {}
            (Some(1), Some(ty)) if ty != ValType::V128 => {
                let pair = self.pair("result", ty, true);
                self.pop_into(pair, ty);
                self.block.result = Some(pair);
            }
            (Some(1), _) => {
                return Err(Fault::new(last, "this leaves something on the stack that is not a number")
                    .with_help("store a vector, or extract its lanes"));
            }
            (Some(height), _) => {
                return Err(Fault::new(last, format!("this leaves {} on the stack", values(height)))
                    .with_help("a block ends with its one result on the stack, or with nothing"));
            }
        }
        Ok(self.block)
    }
}

fn values(count: usize) -> String {
    format!("{count} value{}", if count == 1 { "" } else { "s" })
}
