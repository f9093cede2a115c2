//! Checks the invariants of a function, so that a broken one names the pass that broke it.

use super::{BlockId, Cfg, Function, Op, Rep, Terminator, Value};

pub fn verify(function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    let mut verifier = Verifier { function, cfg: &cfg, home: vec![None; function.instructions.len()] };
    cfg.order.iter().try_for_each(|&block| verifier.block(block).map_err(|problem| format!("in {block:?}: {problem}")))
}

struct Verifier<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// The block of each value that has been passed so far.
    home: Vec<Option<BlockId>>,
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem()) }
}

impl Verifier<'_> {
    fn block(&mut self, id: BlockId) -> Result<(), String> {
        let function = self.function;
        let block = &function[id];
        for &value in block.parameters.iter().chain(&block.body) {
            let instruction = &function[value];
            for &operand in &instruction.operands {
                self.available(operand, id)?;
                let boxed = function[operand].rep == Rep::Boxed;
                require(boxed || matches!(instruction.op, Op::Typed(_)), || {
                    format!("{value:?} needs {operand:?} boxed")
                })?;
            }
            for state in std::iter::successors(instruction.state, |&state| function[state].caller) {
                for &saved in &function[state].values {
                    self.recomputable(saved, id)?;
                    require(function[saved].rep == Rep::Boxed, || format!("{state:?} needs {saved:?} boxed"))?;
                }
            }
            require(self.home[value.index()].replace(id).is_none(), || format!("{value:?} is defined twice"))?;
        }
        block.terminator.operands().iter().try_for_each(|&operand| self.available(operand, id))?;
        if let Terminator::Catch { .. } = block.terminator {
            let throws = block.body.last().is_some_and(|&last| function[last].op.may_throw());
            require(throws, || "nothing throws before the catch".into())?;
        }
        for next in block.terminator.successors() {
            let backwards = self.cfg.position(next) <= self.cfg.position(id);
            require(!backwards || self.cfg.dominates(next, id), || format!("the loop at {next:?} has two entries"))?;
            let reps = |values: &[Value]| values.iter().map(|&value| function[value].rep).collect::<Vec<_>>();
            let fits = match &block.terminator {
                Terminator::Jump(_, arguments) => reps(arguments) == reps(&function[next].parameters),
                _ => self.cfg.predecessors(next).len() == 1 && function[next].parameters.is_empty(),
            };
            require(fits, || format!("the edge to {next:?} does not fit it"))?;
        }
        Ok(())
    }

    fn available(&self, value: Value, at: BlockId) -> Result<(), String> {
        let dominates = self.home[value.index()].is_some_and(|home| self.cfg.dominates(home, at));
        require(dominates || self.function[value].op.is_constant(), || format!("{value:?} does not dominate its use"))
    }

    /// A state may name a value that is in no block, if that can be made from values that are.
    fn recomputable(&self, value: Value, at: BlockId) -> Result<(), String> {
        let instruction = &self.function[value];
        if self.home[value.index()].is_some() || instruction.op == Op::Phi || instruction.state.is_some() {
            return self.available(value, at);
        }
        instruction.operands.iter().try_for_each(|&operand| self.recomputable(operand, at))
    }
}
