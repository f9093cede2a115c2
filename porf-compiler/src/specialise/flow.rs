//! Walks a generic function's blocks in order, building the control flow of the variant.

use porf_abi::functions::RuntimeFn;

use super::builder::Builder;
use super::operands::{Numeric, Operand};
use crate::ir::{BlockId, FloatOp, Function, Op, Point, Range, Rep, Terminator, Typed, Value};
use crate::predict::{Cell, Type};

/// A path that has been built up to a place where it may meet others.
pub struct Arrival {
    /// Its last block, which has no terminator yet.
    pub block: BlockId,
    /// Its checkpoint, unless that is stale.
    pub checkpoint: Option<usize>,
    pub values: Vec<Operand>,
}

impl Builder<'_, '_, '_> {
    /// Builds the current frame, whose inputs are defined.
    pub fn walk(&mut self) {
        let generic = self.generic();
        self.instructions(Function::ENTRY, generic.inputs().len());
        self.walk_from(1);
    }

    /// Builds the blocks from this position in their order on.
    pub fn walk_from(&mut self, position: usize) {
        self.facts().cfg.order[position..].iter().for_each(|&block| self.visit(block, false));
    }

    /// Builds a block, if any path has arrived at it.
    fn visit(&mut self, block: BlockId, unrolling: bool) {
        let arrivals = std::mem::take(&mut self.here().arrivals[block.index()]);
        let Some(values) = self.merge(arrivals) else { return };
        let (start, cfg) = (Point { block, index: 0, awaits_result: false }, &self.facts().cfg);
        if unrolling && cfg.is_header(block) && !self.changed {
            // The values that the checkpoint needs are about to be defined anew.
            self.state(self.checkpoint);
        }
        self.define_parameters(block, &values);
        if self.changed {
            self.set_checkpoint(start);
        }
        if self.is_past_stretch(block)
            || !self.context().reached[block.index()]
            || self.only_throws(block)
            || self.plan.skips(self.context().function, block)
        {
            return self.give_up();
        }
        if let Some(id) = cfg.innermost_loop(block).filter(|_| cfg.is_header(block) && !unrolling) {
            if self.should_unroll(block, &values) {
                self.go_to(block, values);
                while !self.here().arrivals[block.index()].is_empty() {
                    cfg.loops[id].blocks.iter().for_each(|&inner| self.visit(inner, true));
                }
                return;
            }
            let values = self.enter_loop(block, &values);
            self.define_parameters(block, &values);
            self.set_checkpoint(start);
        }
        self.instructions(block, 0);
    }

    fn define_parameters(&mut self, block: BlockId, values: &[Operand]) {
        for (&phi, &value) in self.generic()[block].parameters.iter().zip(values) {
            self.define(phi, Operand { expected: self.expected(phi), ..value });
        }
    }

    /// Whether the block throws to code outside this variant, which is too rare to be worth specialising.
    fn only_throws(&self, block: BlockId) -> bool {
        matches!(self.generic()[block].terminator, Terminator::Unreachable) && self.outer_handler().is_none()
    }

    fn outer_handler(&self) -> Option<(usize, BlockId)> {
        self.frames[self.frame].caller.and_then(|(caller, _)| self.frames[caller].handler)
    }

    fn enter_loop(&mut self, block: BlockId, first: &[Operand]) -> Vec<Operand> {
        let header = self.function.add_block();
        self.here().headers.insert(block, header);
        let mut values = Vec::new();
        for &phi in &self.generic()[block].parameters {
            let expected = self.expected(phi);
            let parameter = self.floating(Op::Phi, &[], expected.rep());
            self.function[header].parameters.push(parameter);
            values.push(self.operand(parameter, expected));
        }
        self.jump_to_header(header, first);
        // This state must be taken now, while the parameters still stand for their first values.
        let before = self.state(self.checkpoint);
        self.function.entry_states.insert(header, before);
        self.block = Some(header);
        values
    }

    fn jump_to_header(&mut self, header: BlockId, values: &[Operand]) {
        let parameters = self.function[header].parameters.clone();
        let arguments = values
            .iter()
            .zip(parameters)
            .map(|(&value, phi)| self.convert(value, self.function[phi].rep, Range::SAFE))
            .collect();
        self.end(Terminator::Jump(header, arguments));
    }

    fn instructions(&mut self, id: BlockId, skipped: usize) {
        let block = &self.generic()[id];
        for (index, &value) in block.body.iter().enumerate().skip(skipped) {
            let mut next = Point { block: id, index: index as u32 + 1, awaits_result: false };
            self.here().position = (id, next.index);
            self.here().handler = match block.terminator {
                Terminator::Catch { normal, handler } if index + 1 == block.body.len() => {
                    (next.block, next.index) = (normal, 0);
                    Some((self.frame, handler))
                }
                _ => self.outer_handler(),
            };
            self.span = self.generic()[value].span;
            if self.generic()[value].op == Op::Suspend {
                return self.give_up();
            }
            let result = self.instruction(value);
            if self.block.is_none() {
                return;
            }
            let result = Operand { expected: self.expected(value), ..result };
            self.define(value, result);
            if self.changed {
                self.set_checkpoint(next);
            }
            // An object is as cheap to unbox where it is used, and a variable that is looked at may yet be a hole.
            // The same goes for what an iterator gives, which is a hole at the end.
            let may_end =
                matches!(self.function[result.value].op, Op::Runtime(RuntimeFn::IteratorStep | RuntimeFn::ForInNext));
            if result.expected.rep() != Rep::Object && !may_end {
                let settled = self.settle(result);
                self.define(value, settled);
            }
        }
        self.terminator(&block.terminator);
    }

    fn terminator(&mut self, terminator: &Terminator) {
        match *terminator {
            Terminator::Jump(target, ref arguments) => {
                let pairs = arguments.iter().zip(&self.generic()[target].parameters);
                let values: Vec<_> = pairs.map(|(&argument, &phi)| self.passed(argument, self.expected(phi))).collect();
                // No other loop of the function is part of a stretch, and this may be the way round an outer one.
                if self.is_past_stretch(target) {
                    return self.give_up();
                }
                match self.here().headers.get(&target) {
                    Some(&header) => self.jump_to_header(header, &values),
                    None => self.go_to(target, values),
                }
            }
            Terminator::Catch { normal, .. } => self.go_to(normal, Vec::new()),
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.get(condition);
                let truth = self.truth(condition);
                for (start, target) in self.branch(truth).into_iter().zip([then, otherwise]) {
                    self.block = start;
                    self.go_to(target, Vec::new());
                }
            }
            Terminator::Switch { value, ref cases, default } => self.switch(value, cases, default),
            Terminator::Return(value) => {
                let result = self.passed(value, self.prediction.peek(Cell::Result(self.frames[self.frame].context)));
                if self.here().caller.is_some() {
                    let arrival = self.arrival(vec![result]);
                    self.here().returns.extend(arrival);
                } else {
                    let result = self.crossing(result, self.result, Range::SAFE);
                    self.end(Terminator::Return(result));
                }
            }
            Terminator::Unreachable => self.end(Terminator::Unreachable),
        }
    }

    fn passed(&mut self, value: Value, expected: Type) -> Operand {
        let operand = self.get(value);
        if expected.rep() == Rep::Object
            && self.rep(operand) == Rep::Boxed
            && !self.function[operand.value].op.is_constant()
        {
            return Operand { value: self.object(operand), ..operand };
        }
        self.without_negative_zero(operand, expected)
    }

    /// Converts an argument or result of a variant.
    pub fn crossing(&mut self, operand: Operand, rep: Rep, range: Range) -> Value {
        let value = self.convert(operand, rep, range);
        if rep == Rep::Float { self.float_op(FloatOp::Canonical, &[value]) } else { value }
    }

    fn switch(&mut self, value: Value, cases: &[(i32, BlockId)], default: BlockId) {
        let operand = self.get(value);
        let is_int = self.numeric(operand) == Numeric::Int && !matches!(self.rep(operand), Rep::Bool | Rep::Boxed);
        let value = if is_int { self.as_int(operand) } else { self.boxed(operand) };
        let from = self.block;
        let mut edge = |target| {
            let start = self.function.add_block();
            self.block = Some(start);
            self.go_to(target, Vec::new());
            start
        };
        let cases = cases.iter().map(|&(case, target)| (case, edge(target))).collect();
        let default = edge(default);
        self.block = from;
        self.end(Terminator::Switch { value, cases, default });
    }

    /// Ends the block with a branch, and gives the blocks for true and false, unless that side cannot be taken.
    pub fn branch(&mut self, condition: Value) -> [Option<BlockId>; 2] {
        match self.function[condition].typed() {
            _ if self.block.is_none() => [None, None],
            Some(Typed::Bool(true)) => [self.block.take(), None],
            Some(Typed::Bool(false)) => [None, self.block.take()],
            _ => {
                let (then, otherwise) = (self.function.add_block(), self.function.add_block());
                self.end(Terminator::Branch { condition, then, otherwise });
                [Some(then), Some(otherwise)]
            }
        }
    }

    /// Sets the current path aside.
    pub fn arrival(&mut self, values: Vec<Operand>) -> Option<Arrival> {
        Some(Arrival { block: self.block.take()?, checkpoint: (!self.changed).then_some(self.checkpoint), values })
    }

    pub fn go_to(&mut self, target: BlockId, values: Vec<Operand>) {
        let arrival = self.arrival(values);
        self.here().arrivals[target.index()].extend(arrival);
    }

    /// Continues where paths meet, with their values in representations that need no checks.
    pub fn merge(&mut self, mut arrivals: Vec<Arrival>) -> Option<Vec<Operand>> {
        let first = arrivals.first()?;
        let checkpoint =
            first.checkpoint.filter(|_| arrivals.iter().all(|arrival| arrival.checkpoint == first.checkpoint));
        (self.checkpoint, self.changed) = (checkpoint.unwrap_or(self.checkpoint), checkpoint.is_none());
        if arrivals.len() == 1 {
            self.block = Some(first.block);
            return arrivals.pop().map(|arrival| arrival.values);
        }
        let merged = self.function.add_block();
        let mut values = Vec::new();
        for index in 0..first.values.len() {
            let operands = || arrivals.iter().map(|arrival| arrival.values[index]);
            let reps = operands().map(|operand| if operand.exact.is_some() { Rep::Float } else { self.rep(operand) });
            let rep = reps.reduce(|a, b| match (a, b) {
                (Rep::Int, Rep::Float) | (Rep::Float, Rep::Int) => Rep::Float,
                _ if a == b => a,
                _ => Rep::Boxed,
            });
            let phi = self.floating(Op::Phi, &[], rep.unwrap_or(Rep::Boxed));
            self.function[merged].parameters.push(phi);
            values.push(self.plain(phi));
        }
        for arrival in arrivals {
            self.block = Some(arrival.block);
            let arguments = arrival
                .values
                .iter()
                .zip(&values)
                .map(|(&from, &to)| self.convert(from, self.rep(to), Range::SAFE))
                .collect();
            self.end(Terminator::Jump(merged, arguments));
        }
        self.block = Some(merged);
        Some(values)
    }

    /// Continues after the paths of one operation, each of which has given a result.
    pub fn merge_results(&mut self, arrivals: Vec<Arrival>) -> Operand {
        self.merge(arrivals).map_or_else(|| self.undefined(), |values| values[0])
    }

    /// Builds `if condition { then } else { otherwise }` within one operation.
    pub fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Operand,
        otherwise: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let (before, [first, second]) = ((self.checkpoint, self.changed), self.branch(condition));
        let mut arrivals = Vec::new();
        if first.is_some() {
            self.block = first;
            let result = then(self);
            arrivals.extend(self.arrival(vec![result]));
        }
        if second.is_some() {
            (self.block, (self.checkpoint, self.changed)) = (second, before);
            let result = otherwise(self);
            arrivals.extend(self.arrival(vec![result]));
        }
        self.merge_results(arrivals)
    }

    /// Builds one arm for each of the tests of an object, and a last for when none passes. Arms are given their index.
    pub fn cases_or(
        &mut self,
        object: Value,
        tests: &[Typed],
        arm: &mut dyn FnMut(&mut Self, usize, Value) -> Operand,
    ) -> Operand {
        let Some((&test, others)) = tests.split_first() else { return arm(self, 0, object) };
        let (passes, arm) = (self.emit(test, &[object], Rep::Bool), std::cell::RefCell::new(arm));
        let then = |builder: &mut Self| {
            let pinned = builder.emit(Typed::Pin, &[object], Rep::Object);
            arm.borrow_mut()(builder, 0, pinned)
        };
        self.either(passes, then, |builder| {
            builder.cases_or(object, others, &mut |builder, index, object| arm.borrow_mut()(builder, index + 1, object))
        })
    }

    /// Builds one arm for each of the tests of an object, and checks that one of them passes.
    pub fn cases(
        &mut self,
        object: Value,
        tests: &[Typed],
        certain: bool,
        arm: &mut dyn FnMut(&mut Self, Typed, Value) -> Operand,
    ) -> Operand {
        let (&last, others) = tests.split_last().expect("there is at least one case");
        self.cases_or(object, others, &mut |builder, index, mut object| {
            if index == others.len() {
                let check = match last {
                    Typed::HasShape(shape) => Typed::CheckShape(shape),
                    Typed::HasCode(function) => Typed::CheckCode(function),
                    _ => unreachable!("{last:?} does not test an object"),
                };
                object = builder.check_certain(check, &[object], Rep::Object, certain && others.is_empty());
            }
            arm(builder, tests[index], object)
        })
    }
}
