//! Both ends of resuming a generic function: saving the live values and asking for a point, and landing there.

use porf_abi::call::RESUME;
use porf_abi::layout::values::{FRAME_POINT, FRAME_SAVED, ITEMS};
use porf_abi::{memory, value};
use rustc_hash::FxHashSet;
use wasm_encoder::Instruction::{I64Or, I64Shl};
use wasm_encoder::ValType;

use super::code::{Callee, Code, Label, Local};
use super::emitter::Emitter;
use super::helpers::Helper;
use super::values::EXCEPTION;
use crate::ir::{BlockId, Range, Rep, StateId, Value};

impl Emitter<'_, '_> {
    /// The frames that a handover from `innermost` resumes by itself, and the state whose handover it then joins.
    /// Objects that were never allocated are made first, once for all frames, so then it must resume them all.
    pub fn frames_of(&self, innermost: StateId) -> (Vec<StateId>, Option<StateId>) {
        let chain: Vec<_> = std::iter::successors(Some(innermost), |&state| self.function[state].caller).collect();
        let allocates = self.function[innermost].values.iter().any(|&value| self.allocates(value));
        if allocates { (chain, None) } else { (vec![innermost], chain.get(1).copied()) }
    }

    fn allocates(&self, value: Value) -> bool {
        let instruction = &self.function[value];
        self.is_sunk(value)
            && (instruction.effects(self.unit.shapes).unique
                || instruction.operands.iter().any(|&operand| self.allocates(operand)))
    }

    /// Finishes a specialised call in generic code: the innermost frame first, then each that it was inlined into.
    /// Each frame gets the `result` of the one before. The last frame of a stretch is waiting, and resumes itself.
    pub fn hand_over(&mut self, innermost: StateId, result: Local, done: Label, is_stretch: bool) {
        let (function, (frames, rest)) = (self.function, self.frames_of(innermost));
        let mut made = FxHashSet::default();
        for &value in frames.iter().flat_map(|&frame| &function[frame].values) {
            self.make(value, &mut made);
        }
        for frame in frames.into_iter().map(|frame| &function[frame]) {
            self.store_all(&frame.values, None, memory::ARGUMENTS);
            let number = self.unit.handovers[&frame.function].partition_point(|&point| point < frame.point) as u32 + 1;
            if is_stretch && frame.caller.is_none() {
                self.c
                    .i32(0)
                    .get(result)
                    .store64(memory::UNEXPECTED_RESULT)
                    .bits(value::boxed(value::INT, number))
                    .ret();
                return;
            }
            self.c.bits(u64::from(RESUME | number) << 32).i64(memory::ARGUMENTS.into()).get(result).i64(0).i64(0);
            self.c.call(Callee::Generic(frame.function)).set(result);
        }
        self.c.br(rest.map_or(done, |caller| self.exits[&caller]));
    }

    /// Runs the variant for the loop with this header, if there is one, and then resumes where that says.
    pub fn enter_stretch(&mut self, header: BlockId) -> bool {
        let Some((restart, &id)) = self.restart.zip(self.unit.stretches.get(&(self.id, header))) else { return false };
        let (variant, [info, saved, result]) = (&self.unit.variants[id.index()], Code::first_parameters());
        let live = variant.stretch.as_ref().map_or(&[][..], |stretch| &stretch.live);
        let point = self.push_all(live).call(Callee::Variant(id)).keep(ValType::I64);
        self.c.get(point).is(EXCEPTION).br_rarely(self.throw);
        self.c
            .get(point)
            .i64(RESUME.into())
            .op(I64Or)
            .i64(32)
            .op(I64Shl)
            .set(info)
            .i64(memory::ARGUMENTS.into())
            .set(saved);
        self.c.i32(0).load64(memory::UNEXPECTED_RESULT).set(result).br(restart);
        true
    }

    /// Returns what generic code has given, as the promised result if it is one.
    pub fn return_handed_over(&mut self, result: Local) {
        if self.result != Rep::Boxed {
            let (unexpected, unboxed) = (self.c.block(), self.c.local(super::values::value_type(self.result)));
            self.c.unbox(result, unboxed, self.result, Range::SAFE, unexpected);
            self.c.get(unboxed).ret().end();
        }
        self.c.get(result);
        self.return_unexpected();
    }

    /// Runs the instructions that only frame states need.
    fn make(&mut self, value: Value, made: &mut FxHashSet<Value>) {
        if self.is_sunk(value) && made.insert(value) {
            for &operand in &self.function[value].operands {
                self.make(operand, made);
            }
            self.instruction(value, false);
        }
    }

    pub fn suspend(&mut self, value: Value) {
        let operands = &self.function[value].operands;
        let (number, landing) = self.resumes.suspensions[&value];
        let frame = self.push(operands[0]).payload().keep(ValType::I32);
        self.store_all(&self.resumes.landings[&landing].values, Some(frame), ITEMS + 8 * FRAME_SAVED);
        self.c.get(frame).bits(value::boxed(value::INT, number)).store64(ITEMS + 8 * FRAME_POINT);
        self.c.get(frame).call(Callee::Helper(Helper::Barrier));
        self.push(operands[1]).ret();
    }

    /// If the block is a landing, restores its values, and gives the instruction whose result has arrived.
    pub fn land(&mut self, block: BlockId, caught: bool) -> Option<Value> {
        let landing = self.resumes.landings.get(&block)?;
        let [_, saved, result] = Code::first_parameters();
        for (index, &value) in (0..).zip(&landing.values) {
            self.c.get(saved).payload().load64(8 * index);
            self.define(value);
        }
        self.c.i64(0);
        self.define(self.resumes.sought?);
        let awaited = landing.awaited?;
        self.c.get(result);
        self.define(awaited);
        if !caught {
            self.propagate(awaited);
        }
        Some(awaited)
    }
}
