//! Writes one IR function as a Wasm function: its frame, its locals, and the ways out of it.

use std::collections::BTreeSet;

use porf_abi::call::{COUNT_MASK, RESUME};
use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function_info::{ASYNC, GENERATOR};
use porf_abi::{memory, value};
use rustc_hash::{FxHashMap, FxHashSet};
use wasm_encoder::Instruction::*;
use wasm_encoder::{MemArg, ValType};

use super::Unit;
use super::code::{Callee, Code, Label, Local};
use super::data::Data;
use super::helpers::Helper;
use super::literals::{self, Literal};
use super::resume::{self, Resumes};
use super::traces::Trace;
use super::values::{EXCEPTION, HOLE, value_type};
use crate::ir::{BlockId, Cfg, Constant, Function, FunctionId, Op, Rep, StateId, Typed, Value, VariantId};

pub struct Emitter<'a, 'p> {
    pub unit: &'a Unit<'p>,
    pub data: &'a mut Data<'p>,
    /// The generic function that this is, or is a variant of.
    pub id: FunctionId,
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub c: Code,
    /// Whether the function is specialised, and so worth inline quick paths.
    pub hot: bool,
    /// Whether it is a [`Callee::Pure`].
    pub pure: bool,
    /// How the function's result is held.
    pub result: Rep,
    pub resumes: &'a Resumes,
    /// Where a branch to a block goes, while that is in scope.
    pub labels: Vec<Option<Label>>,
    /// Where an exception goes to leave the function.
    pub throw: Label,
    pub exits: FxHashMap<StateId, Label>,
    /// In a variant, the result that a handover brings to a frame which awaits one.
    pub resumed_with: Option<Local>,
    /// The start of a generic function that has stretches, where it goes to resume itself.
    pub restart: Option<Label>,
    pub unwindings: FxHashMap<Trace, Label>,
    /// What these instructions make, in place of what their operands say.
    pub literals: FxHashMap<Value, Literal>,
    locals: Vec<Option<Local>>,
    placed: Vec<bool>,
    /// The boxed values that are about to be unboxed as floats.
    floats: Vec<bool>,
    /// For those of them that were loaded, their tags.
    pub tags: FxHashMap<Value, Local>,
}

pub fn generic<'p>(unit: &Unit<'p>, data: &mut Data<'p>, id: FunctionId) -> Code {
    if unit.parts.contains_key(&id) {
        return super::parts::part(unit, data, id, 0);
    }
    let mut function = unit.program.function(id).clone();
    let resumes = resume::add(&mut function, unit.handovers.get(&id).map_or(&[], Vec::as_slice));
    let saved = resumes.landings.values().flat_map(|landing| landing.values.iter().chain(&landing.awaited));
    let saved = saved.copied().collect();
    let literals = literals::pack(&mut function, &saved);
    let cfg = Cfg::new(&function);
    let mut emitter = Emitter::new(unit, data, id, &function, &cfg, &resumes, Code::js_function());
    emitter.literals = literals;
    emitter.probe_call();
    if unit.stretches.range((id, Function::ENTRY)..).next().is_some_and(|((of, _), _)| *of == id) {
        emitter.restart = Some(emitter.c.start_loop());
    }
    let fresh = emitter.c.block();
    if let Some(sought) = resumes.sought {
        let (info, sought) = (Code::parameter(0), emitter.local(sought));
        emitter.c.get(info).tag().i32(RESUME).op(I32And).when();
        emitter.c.get(info).tag().i32(COUNT_MASK).op(I32And).op(I64ExtendI32U).set(sought);
        // A handover continues a call that has begun, whose handlers an overflow here would skip.
        if function.flags & (GENERATOR | ASYNC) == 0 {
            emitter.c.br(fresh);
        }
        emitter.c.end();
    }
    emitter.check_stack();
    emitter.c.end();
    emitter.write_blocks();
    if emitter.restart.is_some() {
        emitter.c.op(Unreachable).end();
    }
    emitter.finish()
}

/// Writes a variant, or its `pure` form.
pub fn variant<'p>(unit: &Unit<'p>, data: &mut Data<'p>, id: VariantId, pure: bool) -> Code {
    let variant = &unit.variants[id.index()];
    let mut function = variant.function.clone();
    let saved: FxHashSet<_> = function.states.iter().flat_map(|state| &state.values).copied().collect();
    let (literals, function) = (literals::pack(&mut function, &saved), &function);
    let parameters: Vec<_> = variant.inputs.iter().map(|input| value_type(input.rep)).collect();
    let (cfg, resumes) = (Cfg::new(function), Resumes::default());
    let mut emitter = Emitter::new(
        unit,
        data,
        variant.of,
        function,
        &cfg,
        &resumes,
        Code::new(&parameters, &[value_type(variant.result)]),
    );
    (emitter.hot, emitter.pure, emitter.result, emitter.literals) = (true, pure, variant.result, literals);
    for value in function.placed() {
        if let Some(Typed::Input(index)) = function[value].typed() {
            emitter.bind(value, Code::parameter(index as usize));
        }
    }
    if pure {
        emitter.write_blocks();
        emitter.c.end().no_result(variant.result);
        return emitter.c;
    }
    if !unit.program.is_interruptible && variant.is_pure_recursion(id, unit.shapes) {
        emitter.try_pure(id);
    }
    let (result, handed_over) = (emitter.c.local(ValType::I64), emitter.c.block());
    emitter.resumed_with = Some(result);
    // A caller's state is made before its callee's, so its handover comes later and can be joined.
    let checked = function.placed().filter_map(|value| function[value].state);
    let states: BTreeSet<StateId> =
        checked.flat_map(|state| std::iter::successors(Some(state), |&state| emitter.frames_of(state).1)).collect();
    for &state in &states {
        emitter.exits.insert(state, emitter.c.block());
    }
    // The generic function has checked, and an overflow here would skip its handlers.
    if variant.stretch.is_none() {
        emitter.check_stack();
    }
    emitter.write_blocks();
    (emitter.hot, emitter.c.cold) = (false, true);
    for state in states.into_iter().rev() {
        emitter.c.end();
        emitter.hand_over(state, result, handed_over, variant.stretch.is_some());
    }
    emitter.c.end();
    emitter.return_handed_over(result);
    emitter.finish()
}

impl<'a, 'p> Emitter<'a, 'p> {
    pub fn new(
        unit: &'a Unit<'p>,
        data: &'a mut Data<'p>,
        id: FunctionId,
        function: &'a Function,
        cfg: &'a Cfg,
        resumes: &'a Resumes,
        mut c: Code,
    ) -> Self {
        let throw = c.block();
        let (labels, locals) = (vec![None; function.blocks.len()], vec![None; function.instructions.len()]);
        let mut placed = vec![false; function.instructions.len()];
        function.placed().for_each(|value| placed[value.index()] = true);
        let mut floats = vec![false; function.instructions.len()];
        for unbox in function
            .placed()
            .map(|value| &function[value])
            .filter(|unbox| matches!(unbox.typed(), Some(Typed::Unbox(_))) && unbox.rep == Rep::Float)
        {
            floats[unbox.operands[0].index()] = true;
        }
        let exits = FxHashMap::default();
        Self {
            unit,
            data,
            id,
            resumed_with: None,
            restart: None,
            unwindings: FxHashMap::default(),
            literals: FxHashMap::default(),
            function,
            cfg,
            c,
            hot: false,
            pure: false,
            result: Rep::Boxed,
            resumes,
            labels,
            throw,
            exits,
            locals,
            placed,
            floats,
            tags: FxHashMap::default(),
        }
    }

    /// Loads a boxed value, in the kind of register that it is wanted in. A float's tag is loaded apart, so that
    /// testing it leaves the floating-point units free.
    pub fn load_boxed(&mut self, value: Value, address_type: ValType, at: MemArg) {
        if self.floats[value.index()] {
            let address = self.c.keep(address_type);
            let tag =
                self.c.get(address).op(I32Load(MemArg { offset: at.offset + 4, align: 2, ..at })).keep(ValType::I32);
            self.tags.insert(value, tag);
            self.c.get(address).op(F64Load(at)).op(I64ReinterpretF64)
        } else {
            self.c.op(I64Load(at))
        };
    }

    /// Whether a value is made only when a frame state needs it.
    pub fn is_sunk(&self, value: Value) -> bool {
        let op = &self.function[value].op;
        !self.placed[value.index()] && *op != Op::Phi && !op.is_constant()
    }

    /// A helper, inlined if this function is hot.
    pub fn helper(&self, helper: Helper) -> Callee {
        if self.hot { Callee::InlineHelper(helper) } else { Callee::Helper(helper) }
    }

    pub fn write_blocks(&mut self) {
        self.with_unwindings(|emitter| {
            emitter.tree(BlockId(0));
            emitter.c.op(Unreachable);
        });
        self.unwindings.clear();
    }

    pub fn finish(mut self) -> Code {
        self.c.end().bits(EXCEPTION);
        self.return_unexpected();
        self.c
    }

    /// Returns the boxed value or exception marker on the stack, without converting it to the promised result.
    pub fn return_unexpected(&mut self) {
        if self.result != Rep::Boxed {
            let boxed = self.c.keep(ValType::I64);
            self.c.i32(0).get(boxed).store64(memory::UNEXPECTED_RESULT).no_result(self.result);
        }
        self.c.ret();
    }

    /// Calls the pure form first. The C compiler can see that it writes nothing, and so merges repeated calls. If it
    /// ever fails, nothing has happened yet, and from then on the ordinary form does the work.
    fn try_pure(&mut self, id: VariantId) {
        let has_failed = self.data.new_cache();
        self.c.address(has_failed).load32(0).op(I32Eqz).when();
        (0..self.c.parameters.len()).map(Code::parameter).fold(&mut self.c, Code::get).call(Callee::Pure(id));
        let result = self.c.keep(value_type(self.result));
        self.c.get(result).is_no_result(self.result).op(I32Eqz).when().get(result).ret().end();
        self.c.address(has_failed).i32(1).store32(0).end();
    }

    fn check_stack(&mut self) {
        if self.function.placed().any(|value| self.function[value].effects(self.unit.shapes).unknown) {
            self.c.stack_is_full();
            self.stop_if();
        }
        self.poll();
    }

    /// In interruptible code, leaves the function, past all of its handlers, if the host has said so.
    pub fn poll(&mut self) {
        if self.unit.program.is_interruptible {
            self.c.i32(memory::HALT).call(Callee::VolatileLoad);
            self.stop_if();
        }
    }

    /// Pops a condition, and if it holds leaves the function with what the runtime throws for a full stack or a halt.
    pub fn stop_if(&mut self) {
        self.c.when_rarely().runtime(RuntimeFn::ThrowStackOverflow).op(Drop).br(self.throw).end();
    }

    /// Keeps an exception from its handler if the host has halted the program.
    pub fn skip_handler_if_halted(&mut self) {
        if self.unit.program.is_embedded {
            self.c.i32(0).load32(memory::HALT).br_rarely(self.throw);
        }
    }

    fn bind(&mut self, value: Value, local: Local) {
        self.locals[value.index()] = Some(local);
        if let Some(name) = self.function[value].name {
            self.c.name(local, self.unit.program.strings.text(name));
        }
    }

    /// The local that holds a value which is no constant.
    pub fn local(&mut self, value: Value) -> Local {
        self.locals[value.index()].unwrap_or_else(|| {
            let local = self.c.local(value_type(self.function[value].rep));
            self.bind(value, local);
            local
        })
    }

    /// A local that holds any value.
    pub fn held(&mut self, value: Value) -> Local {
        let instruction = &self.function[value];
        if instruction.op.is_constant() {
            self.push(value).keep(value_type(instruction.rep))
        } else {
            self.local(value)
        }
    }

    /// Pops the stack into a value.
    pub fn define(&mut self, value: Value) {
        let local = self.local(value);
        self.c.set(local);
    }

    pub fn push(&mut self, value: Value) -> &mut Code {
        match self.function[value].op {
            Op::Constant(Constant::String(string)) => self.c.boxed_address(value::STRING, self.data.string(string)),
            Op::Constant(constant) => self.c.bits(self.data.boxed(constant)),
            Op::Typed(Typed::Int(int)) => self.c.i64(int),
            Op::Typed(Typed::Float(bits)) => self.c.f64(f64::from_bits(bits)),
            Op::Typed(Typed::Bool(truth)) => self.c.i32(truth.into()),
            Op::Typed(Typed::String(string)) => self.c.address(self.data.string(string)),
            _ => {
                let local = self.local(value);
                self.c.get(local)
            }
        }
    }

    pub fn push_all(&mut self, values: &[Value]) -> &mut Code {
        for &value in values {
            self.push(value);
        }
        &mut self.c
    }

    /// Stores boxed values one after the other, from `base + offset` on.
    pub fn store_all(&mut self, values: &[Value], base: Option<Local>, offset: u32) {
        for (index, &value) in (0..).zip(values) {
            match base {
                Some(base) => self.c.get(base),
                None => self.c.i32(0),
            };
            self.push(value).store64(offset + 8 * index);
        }
    }

    /// Where an instruction goes if it fails. One that is run only on the way to a handover can only throw.
    pub fn failure(&self, value: Value) -> Label {
        self.function[value].state.filter(|_| !self.pure).map_or(self.throw, |state| self.exits[&state])
    }

    /// Writes an instruction. If it throws, it leaves the function, unless the block's terminator is to see to that.
    pub fn instruction(&mut self, value: Value, caught: bool) {
        let instruction = &self.function[value];
        self.c.comes_from(instruction.span);
        match instruction.op {
            Op::Typed(typed) => self.typed(value, typed),
            Op::Part(op) => self.part_instruction(value, op),
            Op::Suspend => return self.suspend(value),
            Op::NewArray | Op::NewObject(_) if self.literals.contains_key(&value) => {
                let address = self.data.literal(&self.literals[&value], &self.unit.literal_shapes);
                self.c.address(address).runtime(RuntimeFn::NewLiteral);
                self.define(value);
            }
            Op::Throw if !caught => {
                self.generic(value);
                self.c.br(self.unwinding(value));
                return;
            }
            Op::CheckInitialized(name) if !caught => {
                let name = self.data.string(name);
                self.push(instruction.operands[0])
                    .is(HOLE)
                    .when_rarely()
                    .address(name)
                    .runtime(RuntimeFn::ThrowUninitialized);
                let unwinding = self.unwinding(value);
                self.c.op(Drop).br(unwinding).end();
                return;
            }
            _ => {
                self.probe(value, false);
                self.generic(value);
                self.probe(value, true);
            }
        }
        if instruction.op.may_throw() && !caught {
            self.propagate(value);
        }
    }

    pub fn propagate(&mut self, value: Value) {
        let unwinding = self.unwinding(value);
        self.push(value).is(EXCEPTION).br_rarely(unwinding);
    }
}
