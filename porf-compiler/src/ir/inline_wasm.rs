//! A block of inline Wasm, checked and encoded. It becomes a function from boxed inputs to a boxed result.

use wasm_encoder::ValType;

use super::{StringId, VariableId};

pub struct WasmBlock {
    /// One per operand of [`super::Op::Wasm`], and so per parameter of the function.
    pub inputs: Vec<WasmInput>,
    /// The function's other locals, with their names.
    pub locals: Vec<(String, ValType)>,
    /// Instructions that leave the stack empty, and may branch to the label around them.
    pub body: Vec<u8>,
    /// The local that says how the body was left: 0, [`WasmBlock::RETURNED`] or a [`Trap::status`].
    pub status: u32,
    /// What the body leaves on the stack.
    pub result: Option<Pair>,
    /// What its `return` gives, which is then the instruction's result.
    pub returned: Option<Pair>,
    pub reaches_end: bool,
    /// Where it says whether it has returned, if it can also reach its end.
    pub has_returned: Option<VariableId>,
    /// The traps that the body can raise.
    pub traps: Vec<Trap>,
    /// By trap.
    pub messages: [StringId; Trap::ALL.len()],
    pub has_loop: bool,
    pub writes_memory: bool,
}

pub struct WasmInput {
    pub pair: Pair,
    /// Whether the body reads the tag or writes either half.
    pub needs_tag: bool,
    pub is_written: bool,
    /// Whether it is a heap address, so that a number beyond 32 bits is a mistake rather than wrapped.
    pub is_address: bool,
    /// Where the new value goes, for the code after the block to assign.
    pub output: Option<VariableId>,
}

/// The two locals that hold a JS value inside a block.
#[derive(Clone, Copy)]
pub struct Pair {
    pub value: u32,
    pub tag: u32,
    /// `I32`, `I64` or `F64`.
    pub ty: ValType,
    /// Whether the block can make it only a number.
    pub is_number: bool,
}

/// What a block throws a RangeError for, where C would have undefined behaviour or a value would lose bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trap {
    Unreachable,
    DivisionByZero,
    Overflow,
    InexactInteger,
    WideAddress,
}

impl Trap {
    pub const ALL: [Self; 5] =
        [Self::Unreachable, Self::DivisionByZero, Self::Overflow, Self::InexactInteger, Self::WideAddress];

    pub fn status(self) -> u32 {
        WasmBlock::RETURNED + 1 + self as u32
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::Unreachable => "Inline Wasm reached `unreachable`",
            Self::DivisionByZero => "Inline Wasm divided by zero",
            Self::Overflow => "Inline Wasm made an integer that does not fit its type",
            Self::InexactInteger => "An i64 that passes between JS and inline Wasm must be a safe integer",
            Self::WideAddress => "Inline Wasm was given an address that is not an i32; annotate it as an i64",
        }
    }
}

impl WasmBlock {
    pub const RETURNED: u32 = 1;

    /// Whether it changes anything that the code around it can see.
    pub fn writes(&self) -> bool {
        self.writes_memory || self.has_returned.is_some() || self.inputs.iter().any(|input| input.is_written)
    }
}
