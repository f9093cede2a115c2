//! The module that linking builds. An instruction stays encoded unless a pass needs to look into it.

use std::borrow::Cow;

use wasm_encoder::{Encode, Instruction, MemArg, MemArgTarget, ValType};

/// An index in [`Module::functions`].
pub type FunctionId = usize;

#[derive(Clone, PartialEq, Eq)]
pub struct Signature {
    pub parameters: Vec<ValType>,
    pub result: Option<ValType>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    Block,
    Loop,
    If,
}

/// Invariant: no op follows one that never goes on, before the next `Else` or `End`.
#[derive(Clone)]
pub enum Op<'a> {
    Plain {
        bytes: Cow<'a, [u8]>,
        pops: usize,
        result: Option<ValType>,
    },
    Get(u32),
    Set(u32),
    Tee(u32),
    Call(FunctionId),
    /// With an index in [`Module::signatures`].
    CallIndirect(usize),
    Open(Construct, Option<ValType>),
    Else,
    End,
    Br(u32),
    BrIf(u32),
    /// The default comes last.
    BrTable(Vec<u32>),
    Return,
    Unreachable,
}

impl Op<'_> {
    pub fn plain(instruction: Instruction, pops: usize, result: Option<ValType>) -> Self {
        let mut bytes = Vec::new();
        instruction.encode(&mut bytes);
        Op::Plain { bytes: bytes.into(), pops, result }
    }

    pub fn i32(value: u32) -> Self {
        Op::plain(Instruction::I32Const(value as i32), 0, Some(ValType::I32))
    }

    pub fn i64(value: u64) -> Self {
        Op::plain(Instruction::I64Const(value as i64), 0, Some(ValType::I64))
    }

    pub fn zero(ty: ValType) -> Self {
        let constant = match ty {
            ValType::I32 => Instruction::I32Const(0),
            ValType::I64 => Instruction::I64Const(0),
            ValType::F32 => Instruction::F32Const(0.0.into()),
            ValType::F64 => Instruction::F64Const(0.0.into()),
            _ => Instruction::V128Const(0),
        };
        Op::plain(constant, 0, Some(ty))
    }

    /// Takes an address and an `i32`, `i64` or `f64`.
    pub fn store(ty: ValType, offset: u32) -> Self {
        let store = match ty {
            ValType::I32 => Instruction::I32Store,
            ValType::I64 => Instruction::I64Store,
            _ => Instruction::F64Store,
        };
        Op::plain(store(word_at(offset)), 2, None)
    }
}

pub fn word_at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 2, target: MemArgTarget::Memory(0), ordering: None }
}

#[derive(Clone, Default)]
pub struct Function<'a> {
    pub name: String,
    /// An index in [`Module::signatures`].
    pub signature: usize,
    /// The module that it is imported from, under its name.
    pub imported_from: Option<&'a str>,
    /// The parameters come first.
    pub locals: Vec<ValType>,
    pub local_names: Vec<(u32, &'a str)>,
    /// Without the last `end`.
    pub body: Vec<Op<'a>>,
    /// Those of 2c's hints that are a word and the function's index.
    pub hints: Vec<&'a str>,
    /// Whether it was compiled from JS.
    pub is_program: bool,
}

impl Function<'_> {
    pub fn add_local(&mut self, ty: ValType) -> u32 {
        self.locals.push(ty);
        self.locals.len() as u32 - 1
    }
}

#[derive(Default)]
pub struct Module<'a> {
    pub signatures: Vec<Signature>,
    pub functions: Vec<Function<'a>>,
    pub table: Vec<Option<FunctionId>>,
    pub data: Vec<(u32, Cow<'a, [u8]>)>,
    pub pages: u32,
    /// Where the stack in linear memory starts. It grows down.
    pub stack_top: u32,
    pub start: FunctionId,
}

impl Module<'_> {
    pub fn intern(&mut self, signature: Signature) -> usize {
        self.signatures.iter().position(|known| *known == signature).unwrap_or_else(|| {
            self.signatures.push(signature);
            self.signatures.len() - 1
        })
    }

    /// What an op calls, if it is a call.
    pub fn callee(&self, op: &Op) -> Option<&Signature> {
        match *op {
            Op::Call(id) => Some(&self.signatures[self.functions[id].signature]),
            Op::CallIndirect(signature) => Some(&self.signatures[signature]),
            _ => None,
        }
    }
}

/// What the module is linked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// A Wasm engine with WASI.
    Wasi,
    /// 2c, as a hosted module, which has no globals and cannot grow its own memory.
    C,
}

impl Target {
    pub fn get_stack_pointer<'a>(self) -> Vec<Op<'a>> {
        let load = Instruction::I32Load(word_at(porf_abi::memory::STACK_POINTER));
        match self {
            Self::Wasi => vec![Op::plain(Instruction::GlobalGet(0), 0, Some(ValType::I32))],
            Self::C => vec![Op::i32(0), Op::plain(load, 1, Some(ValType::I32))],
        }
    }

    /// Pops it into `local` too.
    pub fn set_stack_pointer<'a>(self, local: u32) -> Vec<Op<'a>> {
        match self {
            Self::Wasi => vec![Op::Tee(local), Op::plain(Instruction::GlobalSet(0), 1, None)],
            Self::C => {
                vec![
                    Op::Set(local),
                    Op::i32(0),
                    Op::Get(local),
                    Op::store(ValType::I32, porf_abi::memory::STACK_POINTER),
                ]
            }
        }
    }
}
