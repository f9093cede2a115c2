//! Finds the range of every integer, and removes the checks and comparisons that it decides.
//!
//! What a branch or check shows about a value holds in the blocks that it dominates. Since an instruction may lose its
//! check for such a reason, nothing may be hoisted after this pass.

use rustc_hash::FxHashMap;

use super::growth::Growth;
use crate::ir::{BlockId, Cfg, Comparison, FloatOp, Function, IntOp, Op, Range, Rep, Terminator, Typed, Value};

/// Sweeps that tighten what widening has overshot.
const NARROWING_SWEEPS: usize = 2;

#[derive(PartialEq)]
enum Sweep {
    Widen,
    Narrow,
    Rewrite,
}

struct Analysis<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    sweep: Sweep,
    /// What is known of each value in the current block.
    ranges: Vec<Range>,
    /// Pairs of which the first is known to be less than the second in the current block.
    less: Vec<(Value, Value)>,
    /// Per block parameter, what all the arguments of this sweep are less than, and all those of the last one were.
    bounds_arriving: FxHashMap<Value, Vec<Value>>,
    bounds: FxHashMap<Value, Vec<Value>>,
    /// Per block parameter, the union of the arguments of this sweep, and what the last sweep settled on.
    arriving: Vec<Range>,
    settled: Vec<Range>,
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    let ranges = function.instructions.iter().map(|instruction| instruction.range).collect();
    let empty = vec![Range::EMPTY; function.instructions.len()];
    let mut analysis = Analysis {
        function,
        cfg: &cfg,
        sweep: Sweep::Widen,
        ranges,
        less: Vec::new(),
        bounds_arriving: FxHashMap::default(),
        bounds: FxHashMap::default(),
        arriving: empty.clone(),
        settled: empty,
    };
    while analysis.sweep() {}
    analysis.sweep = Sweep::Narrow;
    for _ in 0..NARROWING_SWEEPS {
        analysis.sweep();
        analysis.bound_sums();
    }
    analysis.sweep = Sweep::Rewrite;
    analysis.visit(Function::ENTRY);
}

impl Analysis<'_> {
    /// Visits every block, and says whether a loop's parameters have changed.
    fn sweep(&mut self) -> bool {
        self.arriving.fill(Range::EMPTY);
        self.visit(Function::ENTRY);
        self.bounds = std::mem::take(&mut self.bounds_arriving);
        let mut changed = false;
        for &phi in self.cfg.loops.iter().flat_map(|found| &self.function[found.header].parameters) {
            let (old, arriving) = (self.ranges[phi.index()], self.arriving[phi.index()]);
            let new = if self.sweep == Sweep::Widen { old.widen(arriving) } else { old.intersect(arriving) };
            changed |= new != old;
            self.settled[phi.index()] = new;
        }
        changed
    }

    fn bound_sums(&mut self) {
        let growth = Growth::new(self.function, self.cfg, &self.ranges);
        for &phi in self.cfg.loops.iter().flat_map(|found| &self.function[found.header].parameters) {
            if let Some(bound) = (self.function[phi].rep == Rep::Int).then(|| growth.bound(phi)).flatten() {
                self.settled[phi.index()] = self.settled[phi.index()].intersect(bound);
            }
        }
    }

    fn range(&self, value: Value) -> Range {
        self.ranges.get(value.index()).copied().unwrap_or(self.function[value].range)
    }

    fn narrow(&mut self, value: Value, to: Range, undo: &mut Vec<(Value, Range)>) {
        if !self.function[value].op.is_constant() {
            undo.push((value, self.range(value)));
            self.ranges[value.index()] = self.range(value).intersect(to);
        }
    }

    fn visit(&mut self, block: BlockId) {
        let (mut undo, relations) = (Vec::new(), self.less.len());
        if let [from] = *self.cfg.predecessors(block)
            && let Terminator::Branch { condition, then, .. } = self.function[from].terminator
        {
            self.assume(condition, block == then, &mut undo);
        }
        for phi in self.function[block].parameters.clone() {
            self.less.extend(self.bounds.get(&phi).into_iter().flatten().map(|&bound| (phi, bound)));
            let (settled, arriving) = (self.settled[phi.index()], self.arriving[phi.index()]);
            self.define(
                phi,
                if self.sweep == Sweep::Widen {
                    settled.widen(arriving)
                } else if self.cfg.is_header(block) {
                    settled
                } else {
                    arriving
                },
            );
        }
        for value in self.function[block].body.clone() {
            let range = self.evaluate(value, &mut undo);
            self.define(value, range);
        }
        if let Terminator::Jump(target, arguments) = &self.function[block].terminator {
            for (&argument, phi) in arguments.iter().zip(&self.function[*target].parameters) {
                self.arriving[phi.index()] = self.arriving[phi.index()].union(self.range(argument));
                // A bound that is made inside a loop is not the same from one iteration to the next, but then it is
                // not known on the way in either.
                let above = self.less.iter().filter(|pair| pair.0 == argument).map(|pair| pair.1);
                let bounds = self.bounds_arriving.entry(*phi).or_insert_with(|| above.collect());
                bounds.retain(|&bound| self.less.contains(&(argument, bound)));
            }
        }
        for &child in self.cfg.children(block) {
            self.visit(child);
        }
        undo.into_iter().rev().for_each(|(value, range)| self.ranges[value.index()] = range);
        self.less.truncate(relations);
    }

    fn define(&mut self, value: Value, range: Range) {
        self.ranges[value.index()] = range;
        // An empty range means that the code never runs, and then what was known before will do.
        if self.sweep == Sweep::Rewrite && self.function[value].rep == Rep::Int && !range.is_empty() {
            self.function[value].range = range;
        }
    }

    fn assume(&mut self, condition: Value, holds: bool, undo: &mut Vec<(Value, Range)>) {
        let instruction = &self.function[condition];
        let Some(&left) = instruction.operands.first().filter(|&&left| self.function[left].rep == Rep::Int) else {
            return;
        };
        let (comparison, right, holds) = match instruction.typed() {
            Some(Typed::Compare(comparison)) => (comparison, instruction.operands[1], holds),
            Some(Typed::Truthy) => (Comparison::Equal, self.function.int(0), !holds),
            _ => return,
        };
        match (comparison, holds) {
            (Comparison::Less | Comparison::LessOrEqual, true) => {
                self.order(left, right, comparison == Comparison::Less, undo)
            }
            (Comparison::Less | Comparison::LessOrEqual, false) => {
                self.order(right, left, comparison != Comparison::Less, undo)
            }
            (Comparison::Below, true) => {
                self.narrow(left, Range::NATURAL, undo);
                self.order(left, right, true, undo);
            }
            (Comparison::Equal, true) => self.narrow(left, self.range(right), undo),
            (Comparison::Equal, false) => {
                let (range, excluded) = (self.range(left), self.range(right).constant());
                let step = |bound| i64::from(excluded == Some(bound));
                self.narrow(
                    left,
                    Range::new(range.low.saturating_add(step(range.low)), range.high.saturating_sub(step(range.high))),
                    undo,
                );
            }
            (Comparison::Below, false) => {}
        }
    }

    fn order(&mut self, low: Value, high: Value, strictly: bool, undo: &mut Vec<(Value, Range)>) {
        let gap = i64::from(strictly);
        self.narrow(low, Range::new(i64::MIN, self.range(high).high.saturating_sub(gap)), undo);
        self.narrow(high, Range::new(self.range(low).low.saturating_add(gap), i64::MAX), undo);
        if strictly {
            self.less.push((low, high));
        }
    }

    fn decide(&self, comparison: Comparison, left: Value, right: Value) -> Option<bool> {
        let (a, b) = (self.range(left), self.range(right));
        let ordered = comparison != Comparison::Equal
            && (comparison != Comparison::Below || a.low >= 0)
            && self.less.contains(&(left, right));
        if ordered { Some(true) } else { comparison.decide(a, b) }
    }

    /// The range of an instruction's result. In the last sweep, it also simplifies the instruction.
    fn evaluate(&mut self, value: Value, undo: &mut Vec<(Value, Range)>) -> Range {
        let own = self.function[value].range;
        let Some(typed) = self.function[value].typed() else { return own };
        let operands = self.function[value].operands.clone();
        let (Some(&first), Some(&last)) = (operands.first(), operands.last()) else { return own };
        let (a, b) = (self.range(first), self.range(last));
        let (range, needs_check) = match typed {
            Typed::IntOp(op) => (op.range(a, b).intersect(Range::SAFE), op.may_fail(a, b)),
            Typed::CheckRange(wanted) => {
                self.narrow(first, wanted, undo);
                (self.range(first).intersect(wanted), !a.within(wanted))
            }
            Typed::CheckBounds => {
                let passes = self.decide(Comparison::Below, first, last) == Some(true);
                self.narrow(first, Range::NATURAL, undo);
                self.order(first, last, true, undo);
                (self.range(first).intersect(own), !passes)
            }
            Typed::Pin if self.function[value].rep == Rep::Int => (a.intersect(own), false),
            Typed::CheckZeroSign => (own, a.contains(0) && !self.lacks_sign(last)),
            Typed::FloorToInt | Typed::Truncate => match self.quotient(first) {
                Some((dividend, divisor)) => {
                    let range = IntOp::Divide.range(self.range(dividend), self.range(divisor));
                    if typed == Typed::Truncate && !range.within(Range::INT32) {
                        return own;
                    }
                    self.rewrite(value, Typed::IntOp(IntOp::Divide), vec![dividend, divisor]);
                    (range, false)
                }
                None if typed == Typed::FloorToInt && self.lacks_sign(first) => (Range::NATURAL, true),
                None => (own, true),
            },
            Typed::Compare(comparison) if self.function[first].rep == Rep::Int => {
                if let Some(truth) = self.decide(comparison, first, last).filter(|_| self.sweep == Sweep::Rewrite) {
                    self.rewrite(value, Typed::Bool(truth), Vec::new());
                }
                return own;
            }
            _ => return own,
        };
        if self.sweep == Sweep::Rewrite && !needs_check {
            self.function[value].state = None;
        }
        range
    }

    fn rewrite(&mut self, value: Value, typed: Typed, operands: Vec<Value>) {
        if self.sweep == Sweep::Rewrite {
            (self.function[value].op, self.function[value].operands) = (Op::Typed(typed), operands);
        }
    }

    /// The integer that a float is.
    fn int_of(&self, float: Value) -> Option<Result<Value, i64>> {
        match self.function[float].typed()? {
            Typed::IntToFloat => Some(Ok(self.function[float].operands[0])),
            Typed::Float(bits) => crate::predict::types::exact_int(f64::from_bits(bits)).map(Err),
            _ => None,
        }
    }

    /// The integers whose quotient a float is, if rounding it down gives the same as dividing them.
    fn quotient(&mut self, float: Value) -> Option<(Value, Value)> {
        (self.function[float].typed()? == Typed::FloatOp(FloatOp::Divide)).then_some(())?;
        let [dividend, divisor] = [0, 1].map(|index| self.int_of(self.function[float].operands[index]));
        let [dividend, divisor] =
            [dividend?, divisor?].map(|int| int.unwrap_or_else(|constant| self.function.int(constant)));
        // Below 2^52, a quotient that is not whole cannot round up to the next integer.
        (self.range(dividend).within(Range::new(0, Range::SAFE.high / 2)) && self.range(divisor).low > 0)
            .then_some((dividend, divisor))
    }

    /// Whether a float is sure to be +0, above it, or NaN.
    fn lacks_sign(&self, float: Value) -> bool {
        self.lacks_sign_within(float, 6)
    }

    fn lacks_sign_within(&self, float: Value, depth: u32) -> bool {
        let operands = &self.function[float].operands;
        let lacks = |&operand: &Value| depth > 0 && self.lacks_sign_within(operand, depth - 1);
        match self.function[float].typed() {
            Some(Typed::IntToFloat) => self.range(operands[0]).low >= 0,
            Some(Typed::Float(bits)) => f64::from_bits(bits).is_sign_positive(),
            Some(Typed::FloatOp(FloatOp::Abs) | Typed::Math(porf_abi::functions::RuntimeFn::MathRandom)) => true,
            Some(Typed::FloatOp(FloatOp::CopySign)) => lacks(&operands[1]),
            Some(Typed::FloatOp(
                FloatOp::Add | FloatOp::Multiply | FloatOp::Divide | FloatOp::Sqrt | FloatOp::Min | FloatOp::Max,
            )) => operands.iter().all(lacks),
            _ => false,
        }
    }
}
