//! Builds a generic function out of mutable locals and plain jumps; `promote-locals` makes it SSA afterwards.

use super::{Block, BlockId, Constant, Function, Instruction, LocalId, Op, StringId, Terminator, Value};
use crate::source::Span;

/// Adds instructions to one block at a time. After a block is ended, and until [`Builder::switch_to`], they go to a
/// block that nothing reaches, so dead code needs no special care. A [`Value`] may be used wherever its definition
/// dominates; anywhere else, go through a local.
pub struct Builder {
    function: Function,
    current: BlockId,
    /// Where a throw goes, if not out of the function. That block starts with [`Op::Caught`].
    pub handler: Option<BlockId>,
    /// The source position of what is added next.
    pub span: Span,
}

impl Builder {
    pub fn new(name: StringId, length: u32, flags: u32, span: Span) -> Self {
        // The entry block holds only the inputs, so that they can be asked for at any time.
        let entry = Block { terminator: Terminator::Jump(BlockId(1), Vec::new()), ..Block::default() };
        let blocks = vec![entry, Block::default()];
        let function = Function { blocks, ..Function::new(name, length, flags, span) };
        Self { function, current: BlockId(1), handler: None, span }
    }

    pub fn finish(self) -> Function {
        self.function
    }

    fn add(&mut self, block: BlockId, op: Op, operands: Vec<Value>) -> Value {
        self.function.append(block, Instruction::new(op, operands, self.span))
    }

    pub fn emit(&mut self, op: Op, operands: &[Value]) -> Value {
        let handler = self.handler.filter(|_| op.may_throw());
        let value = self.add(self.current, op, operands.to_vec());
        if let Some(handler) = handler {
            let (normal, handler) = (self.new_block(), self.edge_to(handler));
            self.function.blocks[self.current.index()].terminator = Terminator::Catch { normal, handler };
            self.current = normal;
        }
        value
    }

    /// One of the call's inputs; see [`Op::is_input`].
    pub fn input(&mut self, op: Op) -> Value {
        let inputs = &self.function.blocks[0].body;
        let known = inputs.iter().copied().find(|value| self.function.instructions[value.index()].op == op);
        known.unwrap_or_else(|| self.add(BlockId(0), op, Vec::new()))
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        self.emit(Op::Constant(constant), &[])
    }

    /// A local reads as `undefined` until it is written.
    pub fn new_local(&mut self, name: Option<StringId>) -> LocalId {
        self.function.locals.push(name);
        LocalId(self.function.locals.len() as u32 - 1)
    }

    pub fn read(&mut self, local: LocalId) -> Value {
        self.emit(Op::ReadLocal(local), &[])
    }

    pub fn write(&mut self, local: LocalId, value: Value) {
        self.emit(Op::WriteLocal(local), &[value]);
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.add_block()
    }

    /// Continues in a block that has not been ended. Loops must be entered through one block only.
    pub fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    fn edge_to(&mut self, target: BlockId) -> BlockId {
        let edge = self.new_block();
        self.function.blocks[edge.index()].terminator = Terminator::Jump(target, Vec::new());
        edge
    }

    fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.current.index()].terminator = terminator;
        self.current = self.new_block();
    }

    pub fn jump(&mut self, target: BlockId) {
        self.end(Terminator::Jump(target, Vec::new()));
    }

    pub fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) {
        let (then, otherwise) = (self.edge_to(then), self.edge_to(otherwise));
        self.end(Terminator::Branch { condition, then, otherwise });
    }

    pub fn switch(&mut self, value: Value, cases: &[(i32, BlockId)], default: BlockId) {
        let cases = cases.iter().map(|&(case, target)| (case, self.edge_to(target))).collect();
        let default = self.edge_to(default);
        self.end(Terminator::Switch { value, cases, default });
    }

    pub fn return_value(&mut self, value: Value) {
        self.end(Terminator::Return(value));
    }

    pub fn throw(&mut self, value: Value) {
        self.emit(Op::Throw, &[value]);
        self.unreachable();
    }

    /// Ends the block after an instruction that always throws.
    pub fn unreachable(&mut self) {
        self.end(Terminator::Unreachable);
    }
}
