//! What holds for certain about the program's variables, from looking at every store.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Cfg, Function, FunctionId, Op, Program, Value, VariableId};

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Unwritten,
    /// Once it is not a hole, it never changes.
    Constant(Option<FunctionId>),
    Mutable,
}

pub struct Bindings {
    variables: Vec<Binding>,
    /// The functions that an instance calls at most once.
    once: FxHashSet<FunctionId>,
}

impl Bindings {
    pub fn new(program: &Program, live: &[FunctionId]) -> Self {
        let initial = program
            .variables
            .iter()
            .map(|variable| if variable.aliased { Binding::Mutable } else { Binding::Unwritten });
        let mut bindings: Vec<_> = initial.collect();
        let called_once = find_called_once(program);
        for &id in live {
            let function = program.function(id);
            let cfg = Cfg::new(function);
            for &block in &cfg.order {
                for store in function[block].body.iter().map(|&value| &function[value]) {
                    let Op::StoreVariable(variable) = store.op else { continue };
                    // The store must run once per instance of the variable: in the code that made the scope, and in
                    // no loop that did not.
                    let once = match store.operands.get(1) {
                        Some(&scope) => made_in_loop(function, &cfg, scope, cfg.innermost_loop(block)),
                        None => called_once.contains(&id) && cfg.innermost_loop(block).is_none(),
                    };
                    let binding = &mut bindings[variable.index()];
                    *binding = match function[store.operands[0]].op {
                        _ if *binding != Binding::Unwritten || !once => Binding::Mutable,
                        Op::NewClosure(closure) => Binding::Constant(Some(closure)),
                        _ => Binding::Constant(None),
                    };
                }
            }
        }
        Self { variables: bindings, once: called_once }
    }

    pub fn runs_once(&self, function: FunctionId) -> bool {
        self.once.contains(&function)
    }

    pub fn is_constant(&self, variable: VariableId) -> bool {
        matches!(self.variables[variable.index()], Binding::Constant(_))
    }

    /// The function of which the variable holds a closure, whenever it is not a hole.
    pub fn function(&self, variable: VariableId) -> Option<FunctionId> {
        match self.variables[variable.index()] {
            Binding::Constant(function) => function,
            _ => None,
        }
    }
}

/// The entries, and the closures that such functions make outside loops only to call them once, as modules are.
fn find_called_once(program: &Program) -> FxHashSet<FunctionId> {
    let (mut once, mut pending) = (FxHashSet::default(), program.entries.clone());
    while let Some(id) = pending.pop() {
        let function = program.function(id);
        // It could call itself, or be resumed.
        let can_repeat = function.placed().any(|value| matches!(function[value].op, Op::Callee | Op::Suspend));
        if can_repeat || !once.insert(id) {
            continue;
        }
        let (mut uses, mut makers) = (vec![0u32; function.instructions.len()], FxHashMap::<_, u32>::default());
        let ends = function.blocks.iter().flat_map(|block| block.terminator.operands());
        function
            .placed()
            .flat_map(|value| &function[value].operands)
            .chain(ends)
            .for_each(|used| uses[used.index()] += 1);
        for value in function.placed() {
            if let Op::NewClosure(inner) = function[value].op {
                *makers.entry(inner).or_default() += 1;
            }
        }
        let cfg = Cfg::new(function);
        let outside_loops = cfg.order.iter().filter(|&&block| cfg.innermost_loop(block).is_none());
        for call in outside_loops.flat_map(|&block| &function[block].body).map(|&value| &function[value]) {
            if let Op::Call(_) = call.op
                && let Op::NewClosure(inner) = function[call.operands[0]].op
                && (uses[call.operands[0].index()], makers[&inner]) == (1, 1)
            {
                pending.push(inner);
            }
        }
    }
    once
}

fn made_in_loop(function: &Function, cfg: &Cfg, scope: Value, innermost: Option<usize>) -> bool {
    matches!(function[scope].op, Op::NewScope(_))
        && innermost.is_none_or(|id| cfg.loops[id].blocks.iter().any(|&block| function[block].body.contains(&scope)))
}
