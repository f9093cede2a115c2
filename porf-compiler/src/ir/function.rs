//! Functions, blocks and instructions.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::{BlockId, FunctionId, Op, Range, Rep, StateId, StringId, Typed, Value};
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
    /// Those that are in no block are dead, unless a state names them: then they run when the state is used.
    pub instructions: Vec<Instruction>,
    /// The source names of locals, where they have one.
    pub locals: Vec<Option<StringId>>,
    pub states: Vec<FrameState>,
    /// For each instruction that can throw out of inlined calls, the frames that it leaves, innermost first, with the
    /// place in each. The last is the frame that catches, or the function's own.
    pub traces: FxHashMap<Value, Vec<(FunctionId, Span)>>,
    /// Per loop header of a specialised function, the state for checks that are made just before the loop.
    pub entry_states: FxHashMap<BlockId, StateId>,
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
    pub rep: Rep,
    /// What a [`Rep::Int`] result is known to lie in.
    pub range: Range,
    /// Present if the instruction checks something: where the generic code takes over if the check fails.
    pub state: Option<StateId>,
    /// Whether the check is expected to pass even on paths that would not have reached it.
    pub certain: bool,
    /// The source variable that holds the result.
    pub name: Option<StringId>,
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    Jump(BlockId, Vec<Value>),
    /// Goes by the truth of the condition.
    Branch {
        condition: Value,
        then: BlockId,
        otherwise: BlockId,
    },
    /// Goes to the first case that is strictly equal to the value.
    Switch {
        value: Value,
        cases: Vec<(i32, BlockId)>,
        default: BlockId,
    },
    /// Goes to `handler` if the block's last instruction threw.
    Catch {
        normal: BlockId,
        handler: BlockId,
    },
    Return(Value),
    #[default]
    Unreachable,
}

/// A place in a generic function from which it can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub block: BlockId,
    /// How many of the block's instructions have run.
    pub index: u32,
    /// Whether the last of those has yet to give its result, or throw.
    pub awaits_result: bool,
}

/// What a generic function needs to take over from specialised code.
#[derive(Clone)]
pub struct FrameState {
    pub function: FunctionId,
    pub point: Point,
    /// The boxed values that are live at the point, in the order of [`super::Liveness::at`].
    pub values: Vec<Value>,
    /// The frame that this one was inlined into.
    pub caller: Option<StateId>,
}

impl Instruction {
    pub fn new(op: Op, operands: Vec<Value>, span: Span) -> Self {
        Self { op, operands, span, rep: Rep::Boxed, range: Range::SAFE, state: None, certain: false, name: None }
    }

    pub fn typed(&self) -> Option<Typed> {
        match self.op {
            Op::Typed(typed) => Some(typed),
            _ => None,
        }
    }
}

impl Terminator {
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(target, _) => vec![*target],
            Self::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Self::Switch { cases, default, .. } => cases.iter().map(|case| case.1).chain([*default]).collect(),
            Self::Catch { normal, handler } => vec![*normal, *handler],
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } | Self::Return(value) => {
                std::slice::from_ref(value)
            }
            Self::Catch { .. } | Self::Unreachable => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Jump(_, arguments) => arguments,
            Self::Branch { condition: value, .. } | Self::Switch { value, .. } | Self::Return(value) => {
                std::slice::from_mut(value)
            }
            Self::Catch { .. } | Self::Unreachable => &mut [],
        }
    }
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new(name: StringId, length: u32, flags: u32, span: Span) -> Self {
        let (blocks, instructions, locals, states, traces, entry_states) = Default::default();
        Self { name, length, flags, span, blocks, instructions, locals, states, traces, entry_states }
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Adds an instruction that is in no block yet.
    pub fn add(&mut self, instruction: Instruction) -> Value {
        self.instructions.push(instruction);
        Value(self.instructions.len() as u32 - 1)
    }

    pub fn append(&mut self, block: BlockId, instruction: Instruction) -> Value {
        let value = self.add(instruction);
        self[block].body.push(value);
        value
    }

    /// Adds an integer constant. Constants need be in no block.
    pub fn int(&mut self, int: i64) -> Value {
        let constant = Instruction::new(Op::Typed(Typed::Int(int)), Vec::new(), self.span);
        self.add(Instruction { rep: Rep::Int, range: Range::exactly(int), ..constant })
    }

    /// The instructions of all blocks.
    pub fn placed(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.body.iter().copied())
    }

    /// The call's inputs, which start the entry block of a generic function.
    pub fn inputs(&self) -> &[Value] {
        let body = &self[Self::ENTRY].body;
        &body[..body.iter().take_while(|&&value| self[value].op.is_input()).count()]
    }

    /// A table for [`Function::replace_uses`] that replaces nothing.
    pub fn identity(&self) -> Vec<Value> {
        (0..self.instructions.len() as u32).map(Value).collect()
    }

    /// Makes every use of a value a use of its entry in `replacements`, following chains.
    pub fn replace_uses(&mut self, replacements: &mut [Value]) {
        let operands = self.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        let terminators = self.blocks.iter_mut().flat_map(|block| block.terminator.operands_mut());
        let states = self.states.iter_mut().flat_map(|state| &mut state.values);
        for value in operands.chain(terminators).chain(states) {
            *value = Self::resolve(replacements, *value);
        }
    }

    /// The end of the chain of replacements that starts at `value`.
    pub fn resolve(replacements: &mut [Value], mut value: Value) -> Value {
        while let Some(&next) = replacements.get(value.index()).filter(|&&next| next != value) {
            replacements[value.index()] = replacements.get(next.index()).copied().unwrap_or(next);
            value = next;
        }
        value
    }
}

macro_rules! index {
    ($($id:ty => $field:ident: $item:ty;)*) => {$(
        impl Index<$id> for Function {
            type Output = $item;

            #[inline(always)]
            fn index(&self, id: $id) -> &$item {
                &self.$field.as_slice()[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline(always)]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field.as_mut_slice()[id.0 as usize]
            }
        }
    )*};
}

index! {
    Value => instructions: Instruction;
    BlockId => blocks: Block;
    StateId => states: FrameState;
}
