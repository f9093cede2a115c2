//! The state of building one variant, and how instructions and their frame states are added to it.
//!
//! A failed check goes back to the latest *checkpoint*, and the generic code runs everything since then again. So a
//! new checkpoint is needed only after something that a program could notice, and at the head of a loop.

use rustc_hash::FxHashMap;

use super::Plan;
use super::flow::Arrival;
use super::operands::Operand;
use crate::ir::{
    BlockId, FloatOp, FrameState, Function, FunctionId, Input, Instruction, Op, Point, Range, Rep, ShapeId, StateId,
    Terminator, Typed, Value,
};
use crate::predict::{Context, ContextId, Facts, Prediction, Type};
use crate::source::Span;

/// One call of a generic function: the variant's own, or an inlined one.
pub struct Frame {
    pub context: ContextId,
    /// What each of the function's values has become.
    pub values: Vec<Option<Operand>>,
    /// The frame that this one is inlined into, and its checkpoint that awaits the result.
    pub caller: Option<(usize, usize)>,
    /// The frame and block that catch what the current instruction throws.
    pub handler: Option<(usize, BlockId)>,
    /// Whether the call is made in a loop, or in a function that is itself called often.
    pub hot: bool,
    /// The current block, and how many of its instructions have been started.
    pub position: (BlockId, u32),
    /// Per block, the ways into it that have been built.
    pub arrivals: Vec<Vec<Arrival>>,
    /// For each loop header that has been passed, the block that stands for it.
    pub headers: FxHashMap<BlockId, BlockId>,
    pub returns: Vec<Arrival>,
}

struct Checkpoint {
    frame: usize,
    point: Point,
    state: Option<StateId>,
}

/// An object whose constructor is still giving it properties.
#[derive(Clone, Copy)]
pub struct Unfinished {
    pub shape: ShapeId,
    pub root: ShapeId,
    pub constructor: Value,
    /// The checkpoint and block in which it was made, while nothing has used it.
    pub untouched: Option<(usize, BlockId)>,
}

pub struct Builder<'b, 'a, 'p> {
    pub plan: &'b mut Plan<'a, 'p>,
    pub prediction: &'a Prediction<'p>,
    pub function: Function,
    pub result: Rep,
    /// Where instructions go. There is none after the path has ended.
    pub block: Option<BlockId>,
    pub frames: Vec<Frame>,
    pub frame: usize,
    pub checkpoint: usize,
    /// Whether something has happened that makes the checkpoint stale.
    pub changed: bool,
    /// The loop that the variant is for, if it is not for a whole function.
    pub stretch: Option<usize>,
    pub span: Span,
    pub unfinished: FxHashMap<Value, Unfinished>,
    /// The elements of array literals that are only ever iterated.
    pub literals: FxHashMap<Value, Vec<Operand>>,
    checkpoints: Vec<Checkpoint>,
}

impl<'b, 'a, 'p> Builder<'b, 'a, 'p> {
    pub fn build(plan: &'b mut Plan<'a, 'p>, id: ContextId, result: Rep, walk: impl FnOnce(&mut Self)) -> Function {
        let prediction = plan.prediction;
        let generic = prediction.program.function(prediction.context(id).function);
        let mut function = Function::new(generic.name, generic.length, generic.flags, generic.span);
        let block = Some(function.add_block());
        let (frames, unfinished, literals, checkpoints) = Default::default();
        let span = generic.span;
        let mut builder = Self {
            plan,
            prediction,
            function,
            result,
            block,
            frames,
            frame: 0,
            checkpoint: 0,
            changed: false,
            stretch: None,
            span,
            unfinished,
            literals,
            checkpoints,
        };
        builder.push_frame(id, None, !prediction.entries.contains(&id));
        walk(&mut builder);
        builder.function
    }

    /// Builds the whole function, which takes these inputs.
    pub fn walk_whole(&mut self, inputs: &[Input]) {
        let (of, generic) = (self.context().function, self.generic());
        for &value in generic.inputs() {
            let operand = match inputs.iter().position(|input| input.source == generic[value].op) {
                Some(index) => {
                    let input = self.emit(Typed::Input(index as u32), &[], inputs[index].rep);
                    self.function[input].name = generic[value].name;
                    self.function[input].range = inputs[index].range;
                    Operand {
                        code: (generic[value].op == Op::Callee).then_some(of),
                        ..self.operand(input, self.expected(value))
                    }
                }
                None => self.undefined(),
            };
            self.define(value, operand);
        }
        self.set_checkpoint(Point {
            block: Function::ENTRY,
            index: generic.inputs().len() as u32,
            awaits_result: false,
        });
        self.walk();
    }

    pub fn push_frame(&mut self, context: ContextId, caller: Option<(usize, usize)>, hot: bool) {
        let generic = self.prediction.program.function(self.prediction.context(context).function);
        self.frames.push(Frame {
            context,
            values: vec![None; generic.instructions.len()],
            caller,
            handler: None,
            hot,
            position: (Function::ENTRY, 0),
            arrivals: generic.blocks.iter().map(|_| Vec::new()).collect(),
            headers: FxHashMap::default(),
            returns: Vec::new(),
        });
        self.frame = self.frames.len() - 1;
    }

    pub fn here(&mut self) -> &mut Frame {
        &mut self.frames[self.frame]
    }

    pub fn context(&self) -> &'a Context {
        self.prediction.context(self.frames[self.frame].context)
    }

    pub fn generic(&self) -> &'p Function {
        self.prediction.program.function(self.context().function)
    }

    pub fn facts(&self) -> &'a Facts {
        self.prediction.facts(self.context().function)
    }

    /// What was predicted for a value of the generic function.
    pub fn expected(&self, value: Value) -> Type {
        let expected = self.context().type_of(self.generic(), value);
        let op = &self.generic()[value].op;
        if matches!(op, Op::GetProperty(_) | Op::GetElement | Op::Call(_)) {
            self.plan.cautious(expected)
        } else {
            expected
        }
    }

    pub fn define(&mut self, value: Value, operand: Operand) {
        let name = self.generic()[value].name;
        self.function[operand.value].name = self.function[operand.value].name.or(name);
        self.here().values[value.index()] = Some(operand);
    }

    /// What a value of the generic function has become.
    pub fn get(&mut self, value: Value) -> Operand {
        match self.generic()[value].op {
            Op::Constant(constant) => self.constant(constant),
            _ => self.here().values[value.index()].expect("a value is defined before it is used"),
        }
    }

    /// Adds an instruction that is in no block: a constant, or one that only frame states need.
    pub fn floating(&mut self, op: Op, operands: &[Value], rep: Rep) -> Value {
        for operand in operands {
            self.unfinished.entry(*operand).and_modify(|object| object.untouched = None);
        }
        self.function.add(Instruction { rep, ..Instruction::new(op, operands.to_vec(), self.span) })
    }

    pub fn place(&mut self, value: Value) -> Value {
        self.changed |= self.function[value].effects(self.plan.shapes).is_visible();
        if let Some(block) = self.block {
            self.function[block].body.push(value);
        }
        value
    }

    pub fn emit(&mut self, typed: Typed, operands: &[Value], rep: Rep) -> Value {
        let value = self.floating(Op::Typed(typed), operands, rep);
        self.place(value)
    }

    pub fn emit_int(&mut self, typed: Typed, operands: &[Value], range: Range) -> Value {
        let value = self.emit(typed, operands, Rep::Int);
        self.function[value].range = range;
        value
    }

    pub fn float_op(&mut self, op: FloatOp, operands: &[Value]) -> Value {
        self.emit(Typed::FloatOp(op), operands, Rep::Float)
    }

    /// Emits an instruction that can fail.
    pub fn check(&mut self, typed: Typed, operands: &[Value], rep: Rep) -> Value {
        assert!(!self.changed, "{typed:?} would run a side effect again if it failed");
        let state = self.state(self.checkpoint);
        let value = self.emit(typed, operands, rep);
        self.function[value].state = Some(state);
        value
    }

    /// Emits a check that is expected to pass wherever it is made, if `certain`.
    pub fn check_certain(&mut self, typed: Typed, operands: &[Value], rep: Rep, certain: bool) -> Value {
        let value = self.check(typed, operands, rep);
        self.function[value].certain = certain;
        value
    }

    pub fn check_flag(&mut self, address: u32) {
        self.check_certain(Typed::CheckFlag(address), &[], Rep::Unit, true);
    }

    pub fn check_pristine(&mut self, intrinsic: porf_abi::intrinsics::Intrinsic) {
        self.check_flag(porf_abi::memory::PATCHED + intrinsic as u32);
    }

    /// Leaves the rest of this path to the generic code.
    pub fn give_up(&mut self) {
        let never = self.bool(false);
        self.check(Typed::Guard, &[never], Rep::Unit);
        self.end(Terminator::Unreachable);
    }

    pub fn end(&mut self, terminator: Terminator) {
        if let Some(block) = self.block.take() {
            self.function[block].terminator = terminator;
        }
    }

    /// Emits an instruction that gives a boxed value, and sends what it throws to the handler.
    pub fn emit_generic(&mut self, op: Op, operands: &[Value]) -> Value {
        let handler = self.here().handler.filter(|_| op.may_throw());
        let value = self.floating(op, operands, Rep::Boxed);
        self.place(value);
        if self.function[value].op.may_throw() && self.here().caller.is_some() {
            self.function.traces.insert(value, self.trace(handler.map_or(0, |(frame, _)| frame)));
        }
        if let (Some((frame, target)), Some(_)) = (handler, self.block) {
            let (normal, handler) = (self.function.add_block(), self.function.add_block());
            self.end(Terminator::Catch { normal, handler });
            self.frames[frame].arrivals[target.index()].push(Arrival {
                block: handler,
                checkpoint: None,
                values: Vec::new(),
            });
            self.block = Some(normal);
        }
        value
    }

    /// The current frame and those that it is inlined into, innermost first.
    pub fn callers(&self) -> impl Iterator<Item = (usize, &Frame)> {
        std::iter::successors(Some(self.frame), |&frame| Some(self.frames[frame].caller?.0))
            .map(|frame| (frame, &self.frames[frame]))
    }

    fn trace(&self, outermost: usize) -> Vec<(FunctionId, Span)> {
        let place = |(_, frame): (usize, &Frame)| {
            let (id, (block, index)) = (self.prediction.context(frame.context).function, frame.position);
            let function = self.prediction.program.function(id);
            (id, function[function[block].body[index as usize - 1]].span)
        };
        self.callers().take_while(|(frame, _)| *frame >= outermost).map(place).collect()
    }

    pub fn add_checkpoint(&mut self, point: Point) -> usize {
        self.checkpoints.push(Checkpoint { frame: self.frame, point, state: None });
        self.checkpoints.len() - 1
    }

    pub fn set_checkpoint(&mut self, point: Point) {
        (self.checkpoint, self.changed) = (self.add_checkpoint(point), false);
    }

    /// A checkpoint at which the current instruction has yet to give its result.
    pub fn awaiting_checkpoint(&mut self) -> usize {
        let (block, index) = self.here().position;
        self.add_checkpoint(Point { block, index, awaits_result: true })
    }

    pub fn state(&mut self, checkpoint: usize) -> StateId {
        let Checkpoint { frame, point, state } = self.checkpoints[checkpoint];
        if let Some(state) = state {
            return state;
        }
        let function = self.prediction.context(self.frames[frame].context).function;
        let live = self.plan.liveness(function).at(self.prediction.program.function(function), point);
        let operands: Vec<_> = live
            .iter()
            .map(|value| self.frames[frame].values[value.index()].expect("a live value is defined"))
            .collect();
        let values = operands.into_iter().map(|operand| self.boxed_later(operand)).collect();
        let caller = self.frames[frame].caller.map(|(_, awaiting)| self.state(awaiting));
        self.function.states.push(FrameState { function, point, values, caller });
        *self.checkpoints[checkpoint].state.insert(StateId(self.function.states.len() as u32 - 1))
    }
}
