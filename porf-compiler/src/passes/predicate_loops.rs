//! Replaces the checks of a counted loop by checks of its first and last iteration, made before it.
//!
//! An index that is linear in the counter is in bounds throughout if it is at both ends. What is left of a simple loop
//! has no exit but its test, so the C compiler can vectorise it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hoist::defined_in;
use crate::ir::{
    BlockId, Cfg, Comparison, Function, Instruction, IntOp, Op, Range, Rep, StateId, Terminator, Typed, Value,
};

/// The copies at both ends of a loop cost more than they save if it runs fewer times than this.
const MIN_KNOWN_ITERATIONS: i64 = 8;

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    for id in 0..cfg.loops.len() {
        if !cfg.loops.iter().any(|other| other.parent == Some(id)) {
            predicate(function, &cfg, id);
        }
    }
}

/// A loop that goes on while `counter + step` has not passed `limit`.
struct Counted {
    counter: Value,
    first: Value,
    /// What is added or, when counting down, subtracted.
    step: Value,
    down: bool,
    limit: Value,
    /// Whether the counter stops short of the limit.
    strict: bool,
}

struct Predicator<'a> {
    function: &'a mut Function,
    inside: FxHashSet<Value>,
    counter: Value,
    preheader: BlockId,
    state: StateId,
    linear: FxHashMap<Value, bool>,
}

fn predicate(function: &mut Function, cfg: &Cfg, id: usize) -> Option<()> {
    let found = &cfg.loops[id];
    let (preheader, state) = (cfg.preheader(id)?, *function.entry_states.get(&found.header)?);
    let inside = defined_in(function, cfg, id);
    let counted = find_counter(function, cfg, id, &inside)?;
    let span = function[counted.counter].range;
    (span.high.saturating_sub(span.low) >= MIN_KNOWN_ITERATIONS).then_some(())?;
    let mut predicator =
        Predicator { function, inside, counter: counted.counter, preheader, state, linear: FxHashMap::default() };
    let always = found.blocks.iter().filter(|&&block| cfg.dominates(block, found.latches[0]));
    let body: Vec<Value> = always.flat_map(|&block| &predicator.function[block].body).copied().collect();
    let checks: Vec<_> = body
        .into_iter()
        .filter(|&value| predicator.function[value].state.is_some() && predicator.is_linear(value))
        .collect();
    checks.first()?;
    for end in [counted.first, predicator.last(&counted)] {
        let mut copies = FxHashMap::from_iter([(counted.counter, end)]);
        checks.iter().for_each(|&check| _ = predicator.copy(check, &mut copies));
    }
    checks.into_iter().for_each(|check| function[check].state = None);
    Some(())
}

fn find_counter(function: &Function, cfg: &Cfg, id: usize, inside: &FxHashSet<Value>) -> Option<Counted> {
    let found = &cfg.loops[id];
    let &[latch] = &found.latches[..] else { return None };
    let &[test] = cfg.predecessors(latch) else { return None };
    // Were there another way out, the loop might end before an index that is out of bounds.
    let leaves = |&block: &BlockId| {
        function[block].terminator.successors().into_iter().any(|next| {
            !cfg.in_loop(next, id) && (block == test || !matches!(function[next].terminator, Terminator::Unreachable))
        })
    };
    found.blocks.iter().filter(|block| leaves(block)).eq([&test]).then_some(())?;
    let Terminator::Branch { condition, then, .. } = function[test].terminator else { return None };
    let Typed::Compare(comparison @ (Comparison::Less | Comparison::LessOrEqual)) = function[condition].typed()? else {
        return None;
    };
    let (mut low, mut high, mut strict) =
        (function[condition].operands[0], function[condition].operands[1], comparison == Comparison::Less);
    if then != latch {
        (low, high, strict) = (high, low, !strict);
    }
    let down = !inside.contains(&low);
    let (next, limit) = if down { (high, low) } else { (low, high) };
    let index = function[latch].terminator.operands().iter().position(|&argument| argument == next)?;
    let (counter, first) =
        (function[found.header].parameters[index], function[cfg.preheader(id)?].terminator.operands()[index]);
    let &[base, step] = &function[next].operands[..] else { return None };
    let counts = function[next].typed()? == Typed::IntOp(if down { IntOp::Subtract } else { IntOp::Add });
    (counts && base == counter && !inside.contains(&step) && !inside.contains(&limit) && function[step].range.low > 0)
        .then_some(Counted { counter, first, step, down, limit, strict })
}

impl Predicator<'_> {
    /// Whether a value is a linear function of the counter, perhaps with checks of its range on the way.
    fn is_linear(&mut self, value: Value) -> bool {
        if value == self.counter || !self.inside.contains(&value) {
            return true;
        }
        if let Some(&known) = self.linear.get(&value) {
            return known;
        }
        let operands = self.function[value].operands.clone();
        let fixed = |index: usize| !self.inside.contains(&operands[index]);
        let shaped = match self.function[value].typed() {
            Some(Typed::IntOp(IntOp::Add | IntOp::Subtract) | Typed::CheckRange(_)) => true,
            Some(Typed::IntOp(IntOp::Multiply)) => fixed(0) || fixed(1),
            Some(Typed::CheckBounds) => fixed(1),
            _ => false,
        };
        let linear = shaped && operands.into_iter().all(|operand| self.is_linear(operand));
        self.linear.insert(value, linear);
        linear
    }

    /// Adds an instruction before the loop, with a check if it can fail there.
    fn add(&mut self, typed: Typed, operands: &[Value]) -> Value {
        let (left, right) = (self.function[operands[0]].range, self.function[operands[operands.len() - 1]].range);
        let (range, checks) = match typed {
            Typed::IntOp(op) => (op.range(left, right).intersect(Range::SAFE), op.may_fail(left, right)),
            _ => (left, true),
        };
        let instruction = Instruction::new(Op::Typed(typed), operands.to_vec(), self.function[self.counter].span);
        let range = if range.is_empty() { Range::SAFE } else { range };
        self.function.append(
            self.preheader,
            Instruction { rep: Rep::Int, range, state: checks.then_some(self.state), ..instruction },
        )
    }

    /// The counter in the last iteration. The first always runs, even if it is past the limit.
    fn last(&mut self, counted: &Counted) -> Value {
        let [zero, gap] = [0, counted.strict.into()].map(|int| self.function.int(int));
        let ends = if counted.down { [counted.first, counted.limit] } else { [counted.limit, counted.first] };
        let distance = self.add(Typed::IntOp(IntOp::Subtract), &ends);
        let room = self.add(Typed::IntOp(IntOp::Subtract), &[distance, gap]);
        let mut travelled = self.add(Typed::IntOp(IntOp::Max), &[room, zero]);
        if self.function[counted.step].range != Range::exactly(1) {
            let excess = self.add(Typed::IntOp(IntOp::Remainder), &[travelled, counted.step]);
            travelled = self.add(Typed::IntOp(IntOp::Subtract), &[travelled, excess]);
        }
        self.add(Typed::IntOp(if counted.down { IntOp::Subtract } else { IntOp::Add }), &[counted.first, travelled])
    }

    fn copy(&mut self, value: Value, copies: &mut FxHashMap<Value, Value>) -> Value {
        if let Some(&copy) = copies.get(&value) {
            return copy;
        }
        let Some(typed) = self.function[value].typed().filter(|_| self.inside.contains(&value)) else { return value };
        let operands: Vec<_> =
            self.function[value].operands.clone().into_iter().map(|operand| self.copy(operand, copies)).collect();
        let copy = self.add(typed, &operands);
        copies.insert(value, copy);
        copy
    }
}
