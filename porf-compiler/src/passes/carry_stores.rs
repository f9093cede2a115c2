//! Keeps an element in a register from the iteration that stores it to the next, which loads it.
//!
//! In a recurrence such as `row[j] = f(row[j - 1])`, the trip through memory is otherwise most of each iteration.

use porf_abi::layout::ElementKind;
use rustc_hash::FxHashSet;

use super::hoist::defined_in;
use crate::ir::{
    BlockId, Cfg, Function, Instruction, IntOp, Op, Range, Rep, Shapes, StateId, Terminator, Typed, Value,
};

struct Carrier<'a> {
    function: &'a mut Function,
    inside: FxHashSet<Value>,
    header: BlockId,
    preheader: BlockId,
    latch: BlockId,
    state: StateId,
}

/// An index as a counter, an invariant term if it has one, and a constant.
type Index = (Value, Option<Value>, i64);

pub fn run(function: &mut Function, shapes: &Shapes) {
    let cfg = Cfg::new(function);
    for id in 0..cfg.loops.len() {
        carry(function, shapes, &cfg, id);
    }
}

fn carry(function: &mut Function, shapes: &Shapes, cfg: &Cfg, id: usize) -> Option<()> {
    let found = &cfg.loops[id];
    let (&[latch], header) = (&found.latches[..], found.header) else { return None };
    let (preheader, state, inside) =
        (cfg.preheader(id)?, *function.entry_states.get(&header)?, defined_in(function, cfg, id));
    let always =
        found.blocks.iter().filter(|&&block| cfg.dominates(block, latch) && cfg.innermost_loop(block) == Some(id));
    let always: Vec<Value> = always.flat_map(|&block| &function[block].body).copied().collect();
    let store = *always
        .iter()
        .find(|&&value| matches!(function[value].typed(), Some(Typed::StoreElement | Typed::StoreTyped(_))))?;
    let written = function[store].effects(shapes).writes[0];
    let interferes = |&value: &Value| {
        function[value].effects(shapes).unknown || function[value].effects(shapes).writes.contains(&written)
    };
    inside.iter().filter(|value| interferes(value)).eq([&store]).then_some(())?;

    let mut carrier = Carrier { function, inside, header, preheader, latch, state };
    let (base, (counter, term, offset)) =
        (carrier.function[store].operands[0], carrier.index(carrier.function[store].operands[1])?);
    let (stepped, None, step) = carrier.index(carrier.argument(latch, counter))? else { return None };
    (stepped == counter && step != 0 && !carrier.inside.contains(&base)).then_some(())?;
    let loads_last = |value: Value| {
        let load = &carrier.function[value];
        matches!(load.typed(), Some(Typed::LoadElement | Typed::LoadTyped(_)))
            && load.operands[0] == base
            && carrier.index(load.operands[1]) == Some((counter, term, offset - step))
    };
    let unboxes = |value: Value| {
        matches!(carrier.function[value].typed(), Some(Typed::Unbox(_)))
            && loads_last(carrier.function[value].operands[0])
    };
    let loaded = always
        .iter()
        .copied()
        .find(|&value| unboxes(value) || loads_last(value) && carrier.function[value].rep != Rep::Boxed)?;
    let stored = carrier.stored(store, loaded)?;
    carrier.replace(loaded, stored, counter);
    Some(())
}

impl Carrier<'_> {
    fn argument(&self, from: BlockId, phi: Value) -> Value {
        let position = self.function[self.header].parameters.iter().position(|&parameter| parameter == phi);
        self.function[from].terminator.operands()[position.expect("a counter is a parameter of its loop")]
    }

    fn index(&self, value: Value) -> Option<Index> {
        if self.function[self.header].parameters.contains(&value) {
            return Some((value, None, 0));
        }
        let instruction = Some(&self.function[value]).filter(|_| self.inside.contains(&value))?;
        let (mut varying, mut fixed) = (*instruction.operands.first()?, *instruction.operands.last()?);
        let sign = match instruction.typed()? {
            Typed::CheckBounds if !self.inside.contains(&fixed) => return self.index(varying),
            Typed::IntOp(IntOp::Add) => 1,
            Typed::IntOp(IntOp::Subtract) => -1,
            _ => return None,
        };
        if sign == 1 && self.inside.contains(&fixed) {
            std::mem::swap(&mut varying, &mut fixed);
        }
        let (counter, term, offset) = self.index(varying).filter(|_| !self.inside.contains(&fixed))?;
        match self.function[fixed].typed() {
            Some(Typed::Int(constant)) => Some((counter, term, offset.checked_add(sign * constant)?)),
            _ => (sign == 1 && term.is_none()).then_some((counter, Some(fixed), offset)),
        }
    }

    /// What the store has written, held as the load would give it.
    fn stored(&mut self, store: Value, loaded: Value) -> Option<Value> {
        let stored = self.function[store].operands[2];
        match self.function[store].typed()? {
            Typed::StoreTyped(ElementKind::Float64) => Some(stored),
            Typed::StoreTyped(kind @ (ElementKind::Int32 | ElementKind::Uint32)) => {
                let wrap = if kind == ElementKind::Int32 { IntOp::Or } else { IntOp::ShiftRightUnsigned };
                let (op, operands) = (Op::Typed(Typed::IntOp(wrap)), vec![stored, self.function.int(0)]);
                Some(self.function.append(self.latch, Instruction { op, operands, ..self.function[loaded].clone() }))
            }
            Typed::StoreElement if matches!(self.function[stored].typed(), Some(Typed::Box { .. })) => {
                Some(self.function[stored].operands[0])
                    .filter(|&unboxed| self.function[unboxed].rep == self.function[loaded].rep)
            }
            _ => None,
        }
    }

    fn replace(&mut self, loaded: Value, stored: Value, counter: Value) {
        let first = self.in_first_iteration(loaded, counter);
        let phi = Instruction {
            op: Op::Phi,
            operands: Vec::new(),
            state: None,
            range: Range::SAFE,
            ..self.function[loaded].clone()
        };
        let phi = self.function.add(phi);
        self.function[self.header].parameters.push(phi);
        for (block, argument) in [(self.preheader, first), (self.latch, stored)] {
            if let Terminator::Jump(_, arguments) = &mut self.function[block].terminator {
                arguments.push(argument);
            }
        }
        // What follows may rely on the range that unboxing checked.
        let instruction = &mut self.function[loaded];
        let checks = instruction.rep == Rep::Int && instruction.state.is_some();
        let wanted = if let Some(Typed::Unbox(range)) = instruction.typed() { range } else { instruction.range };
        instruction.op = Op::Typed(if checks { Typed::CheckRange(wanted) } else { Typed::Pin });
        (instruction.operands, instruction.state) = (vec![phi], instruction.state.filter(|_| checks));
    }

    /// Computes before the loop what a value will be in its first iteration.
    fn in_first_iteration(&mut self, value: Value, counter: Value) -> Value {
        if value == counter {
            return self.argument(self.preheader, counter);
        }
        if !self.inside.contains(&value) {
            return value;
        }
        let mut copy = self.function[value].clone();
        copy.operands.iter_mut().for_each(|operand| *operand = self.in_first_iteration(*operand, counter));
        copy.state = copy.state.map(|_| self.state);
        self.function.append(self.preheader, copy)
    }
}
