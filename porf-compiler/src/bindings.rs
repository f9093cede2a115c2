//! What holds for certain about the program's variables, from looking at every store.

use crate::ir::{Cfg, Function, FunctionId, Op, Program, Value, VariableId};

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Unwritten,
    /// Once it is not a hole, it never changes.
    Constant(Option<FunctionId>),
    Mutable,
}

pub struct Bindings(Vec<Binding>);

impl Bindings {
    pub fn new(program: &Program, live: &[FunctionId]) -> Self {
        let initial = program
            .variables
            .iter()
            .map(|variable| if variable.aliased { Binding::Mutable } else { Binding::Unwritten });
        let mut bindings: Vec<_> = initial.collect();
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
                        None => program.entries.contains(&id) && cfg.innermost_loop(block).is_none(),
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
        Self(bindings)
    }

    pub fn is_constant(&self, variable: VariableId) -> bool {
        matches!(self.0[variable.index()], Binding::Constant(_))
    }

    /// The function of which the variable holds a closure, whenever it is not a hole.
    pub fn function(&self, variable: VariableId) -> Option<FunctionId> {
        match self.0[variable.index()] {
            Binding::Constant(function) => function,
            _ => None,
        }
    }
}

fn made_in_loop(function: &Function, cfg: &Cfg, scope: Value, innermost: Option<usize>) -> bool {
    matches!(function[scope].op, Op::NewScope(_))
        && innermost.is_none_or(|id| cfg.loops[id].blocks.iter().any(|&block| function[block].body.contains(&scope)))
}
