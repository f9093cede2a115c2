//! Specialises calls of the program's own functions: inlines the small ones, and calls variants of the others.

use porf_abi::layout::function_info::CONSTRUCTOR;

use super::builder::Builder;
use super::operands::Operand;
use crate::ir::{FunctionId, Op, Rep, Typed, Value};
use crate::predict::{ContextId, Object, Type};

/// More callees than this at one call are left to the function table.
const MAX_CALLEES: usize = 4;
/// The largest function that is inlined wherever it is called often, and the largest that is inlined into a loop.
const SMALL_SIZE: usize = 50;
const MEDIUM_SIZE: usize = 160;
/// A function this small is inlined into itself, this many levels deep.
const TINY_SIZE: usize = 24;
const MAX_UNROLLING: usize = 2;
/// A variant stops inlining when it has this many instructions.
const MAX_INLINED_SIZE: usize = 6_000;
const MAX_INLINED_SIZE_IN_LARGE_PROGRAM: usize = 1_200;
const MAX_INLINING_DEPTH: usize = 8;
/// A call that makes up this share of a profile's operations is worth as much as one in a loop.
const FREQUENT: f64 = 1.0 / 2000.0;

/// A call whose callee is known.
#[derive(Clone, Copy)]
pub struct Call<'o> {
    pub callee: Operand,
    /// `this`, or `new.target` if the call constructs.
    pub receiver: Operand,
    pub constructs: bool,
    pub arguments: &'o [Operand],
}

impl Builder<'_, '_, '_> {
    fn in_loop(&self) -> bool {
        self.callers().any(|(_, frame)| {
            self.prediction
                .facts(self.prediction.context(frame.context).function)
                .cfg
                .innermost_loop(frame.position.0)
                .is_some()
        })
    }

    fn is_hot(&self) -> bool {
        self.frames[self.frame].hot || self.in_loop()
    }

    fn callees(&self, site: Value) -> Vec<(FunctionId, ContextId)> {
        self.context().called_at(site).collect()
    }

    /// Has variants made for what an instruction that stays generic will call.
    pub fn consider_callees(&mut self, site: Value) {
        for (_, callee) in self.callees(site).into_iter().filter(|&(to, _)| !self.prediction.program.is_loop(to)) {
            let hot = self.is_hot() || self.prediction.calls_back(self.frames[self.frame].context, site);
            self.plan.consider(callee, hot);
        }
    }

    pub fn call(&mut self, site: Value, operands: &[Operand]) -> Option<Operand> {
        let constructs = matches!(self.generic()[site].op, Op::Construct(_));
        let call = Call { callee: operands[0], receiver: operands[1], constructs, arguments: &operands[2..] };
        match (self.function[call.callee.value].typed(), self.prediction.objects(call.callee.expected)) {
            (Some(Typed::Intrinsic(class)), _) if constructs && call.receiver.value == call.callee.value => {
                self.construct_builtin(class, call.arguments)
            }
            _ if constructs => self.call_closure(site, call),
            (Some(Typed::Original(owner, key)), _) => self.call_original(site, (owner, key), call),
            (_, &[Object::Method(owner, key)]) => self.call_alias(site, (owner, key), call),
            _ => self.call_closure(site, call),
        }
    }

    pub fn call_generically(&mut self, site: Value, call: Call) -> Operand {
        self.unspecialised(site, &[&[call.callee, call.receiver], call.arguments].concat())
    }

    pub fn call_closure(&mut self, site: Value, call: Call) -> Option<Operand> {
        let constructs = call.constructs;
        let objects = self.prediction.objects(call.callee.expected);
        let mut callees = self.callees(site);
        callees.retain(|&(function, _)| {
            objects.contains(&Object::Function(function)) && call.callee.code.is_none_or(|code| code == function)
        });
        let complete = call.callee.code.is_some() || call.callee.expected.is_object() && callees.len() == objects.len();
        let suits = |&(function, context): &(FunctionId, ContextId)| {
            let can_construct = self.prediction.program.function(function).flags & CONSTRUCTOR != 0;
            self.prediction.context(context).constructs == constructs && (can_construct || !constructs)
        };
        if !complete || !(1..=MAX_CALLEES).contains(&callees.len()) || !callees.iter().all(suits) {
            return None;
        }
        let hot = self.is_hot();
        if !callees
            .iter()
            .all(|&(_, context)| self.should_inline(site, context) || self.plan.variant(context, hot).is_some())
        {
            return None;
        }
        if call.callee.code.is_some() && !constructs {
            return Some(self.call_known(site, callees[0].1, call));
        }
        let tests: Vec<_> = callees.iter().map(|&(function, _)| Typed::HasCode(function)).collect();
        let object = self.object(call.callee);
        let arm = |builder: &mut Self, index: usize, closure| {
            let Some(&(function, context)) = callees.get(index) else { return builder.call_generically(site, call) };
            let callee = Operand { value: closure, code: Some(function), ..call.callee };
            let receiver = if constructs && call.receiver.value == call.callee.value { callee } else { call.receiver };
            builder.call_known(site, context, Call { callee, receiver, ..call })
        };
        // Other inputs than those of the training bring other callees to a call that has had several.
        Some(if callees.len() > 1 && self.site(site).is_some() {
            self.cases_or(object, &tests, &mut |builder, index, closure| arm(builder, index, closure))
        } else {
            self.cases(object, &tests, !call.callee.is_narrowed, &mut |builder, test, closure| {
                arm(builder, tests.iter().position(|&other| other == test).unwrap_or(0), closure)
            })
        })
    }

    fn should_inline(&self, site: Value, context: ContextId) -> bool {
        let function = self.prediction.context(context).function;
        let (facts, size) = (self.prediction.facts(function), self.plan.built_size(function));
        let is_frequent = self.site(site).map(|site| site.count >= FREQUENT * self.plan.observed_work);
        let callers: Vec<_> = self.callers().map(|(_, frame)| frame.context).collect();
        let (limit, room) =
            match (self.plan.is_large, is_frequent.filter(|_| self.plan.is_large).unwrap_or_else(|| self.in_loop())) {
                (false, true) => (MEDIUM_SIZE, MAX_INLINED_SIZE),
                (false, false) => (SMALL_SIZE, MAX_INLINED_SIZE),
                (true, true) => (SMALL_SIZE, MAX_INLINED_SIZE_IN_LARGE_PROGRAM),
                (true, false) => (TINY_SIZE / 2, MAX_INLINED_SIZE_IN_LARGE_PROGRAM),
            };
        // A function with a loop pays for its call many times over, and on its own it survives a caller's handover.
        self.is_hot()
            && self.plan.can_specialise(context)
            && facts.cfg.loops.is_empty()
            && size <= limit
            && callers.iter().filter(|&&caller| caller == context).count()
                <= if facts.size <= TINY_SIZE { MAX_UNROLLING } else { 0 }
            && callers.len() <= MAX_INLINING_DEPTH
            && (self.function.instructions.len() <= room || facts.size <= TINY_SIZE / 3)
    }

    pub fn call_known(&mut self, site: Value, context: ContextId, call: Call) -> Operand {
        if self.should_inline(site, context) {
            return self.inline(context, call);
        }
        let hot = self.is_hot();
        let Some(variant) = self.plan.variant(context, hot) else {
            return self.call_generically(site, call);
        };
        let mut arguments = Vec::new();
        for input in self.plan.inputs(context) {
            let operand = self.input(&input.source, call, Type::UNKNOWN);
            let operand = self.without_negative_zero(operand, operand.expected);
            arguments.push(self.crossing(operand, input.rep, input.range));
        }
        let result = match self.plan.result(context) {
            Rep::Boxed => self.emit_generic(Op::Typed(Typed::Call { variant, boxed: true }), &arguments),
            rep => {
                let awaiting = self.awaiting_checkpoint();
                let state = self.state(awaiting);
                let result = self.emit(Typed::Call { variant, boxed: false }, &arguments, rep);
                self.function[result].state = Some(state);
                result
            }
        };
        self.plain(result)
    }

    /// What a callee gets for one of its inputs.
    fn input(&mut self, source: &Op, call: Call, expected: Type) -> Operand {
        match *source {
            Op::Parameter(index) => call.arguments.get(index as usize).copied().unwrap_or_else(|| self.undefined()),
            Op::This if !call.constructs => call.receiver,
            Op::NewTarget if call.constructs => call.receiver,
            Op::Callee => call.callee,
            Op::ClosureScope => {
                let closure = &self.function[call.callee.value];
                let scope = match closure.op {
                    Op::NewClosure(_) => closure.operands[0],
                    _ => {
                        let closure = self.object(call.callee);
                        self.emit(Typed::ScopeOf, &[closure], Rep::Boxed)
                    }
                };
                self.plain(scope)
            }
            Op::Arguments(first) => {
                let rest = call.arguments.get(first as usize..).unwrap_or_default();
                self.new_array(rest, expected).unwrap_or_else(|| {
                    let boxed: Vec<_> = rest.iter().map(|&argument| self.boxed(argument)).collect();
                    let array = self.emit_generic(Op::NewArray, &boxed);
                    self.plain(array)
                })
            }
            _ => self.undefined(),
        }
    }

    fn inline(&mut self, id: ContextId, call: Call) -> Operand {
        let context = self.prediction.context(id);
        let generic = self.prediction.program.function(context.function);
        let mut inputs = Vec::new();
        for &input in generic.inputs() {
            let expected = context.type_of(generic, input);
            let operand = self.input(&generic[input].op, call, expected);
            // The caller knows its own arguments better than the context, which other calls share.
            inputs.push(if operand.expected.has(crate::predict::types::UNKNOWN) {
                Operand { expected, ..operand }
            } else {
                operand
            });
        }
        let (caller, before, span) = (self.frame, self.checkpoint, self.span);
        let awaiting = self.awaiting_checkpoint();
        self.push_frame(id, Some((caller, awaiting)), true);
        generic.inputs().iter().zip(inputs).for_each(|(&input, operand)| self.define(input, operand));
        self.walk();
        let returns = std::mem::take(&mut self.here().returns);
        (self.frame, self.span) = (caller, span);
        let result = self.merge_results(returns);
        self.changed |= self.checkpoint != before;
        result
    }
}
