//! Functions, blocks and instructions.

use super::{BlockId, Op, StringId, Value};
use crate::source::Span;

#[derive(Clone)]
pub struct Function {
    /// The value of the `name` property.
    pub name: StringId,
    /// The value of the `length` property.
    pub length: u32,
    /// See [`porf_abi::layout::function_info`].
    pub flags: u32,
    /// The text that `toString` gives.
    pub span: Span,
    /// The first is the entry, which nothing jumps to.
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    /// The source names of locals, where they have one.
    pub locals: Vec<Option<StringId>>,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub body: Vec<Value>,
    pub terminator: Terminator,
}

#[derive(Clone)]
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<Value>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    Jump(BlockId, Vec<Value>),
    /// Goes by the truth of the condition.
    Branch { condition: Value, then: BlockId, otherwise: BlockId },
    /// Goes to the first case that is strictly equal to the value.
    Switch { value: Value, cases: Vec<(i32, BlockId)>, default: BlockId },
    /// Goes to `handler` if the block's last instruction threw.
    Catch { normal: BlockId, handler: BlockId },
    Return(Value),
    #[default]
    Unreachable,
}
