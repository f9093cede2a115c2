//! Expands the compiler's small helpers in place.
//!
//! Wasm engines would call them. And a helper that may collect has its caller save its values first, which is better
//! done on the helper's slow path alone.

use std::collections::HashMap;

use super::module::{Construct, Function, FunctionId, Module, Op};

struct Inliner<'i, 'a> {
    module: &'i Module<'a>,
    is_chosen: &'i dyn Fn(FunctionId) -> bool,
    function: Function<'a>,
    /// The first local of each callee. All of its expansions share them, since none is inside another.
    locals: HashMap<FunctionId, u32>,
    active: Vec<FunctionId>,
}

pub fn inline(module: &mut Module, is_wanted: impl Fn(FunctionId) -> bool) {
    let chosen: Vec<_> =
        module.functions.iter().enumerate().map(|(id, it)| it.hints.contains(&"inline") && is_wanted(id)).collect();
    for id in (0..module.functions.len()).filter(|&id| !chosen[id]) {
        if module.functions[id].body.iter().any(|op| matches!(*op, Op::Call(callee) if chosen[callee])) {
            let mut function = std::mem::take(&mut module.functions[id]);
            let body = std::mem::take(&mut function.body);
            let is_chosen = &|id| chosen[id];
            let mut inliner = Inliner { module, is_chosen, function, locals: HashMap::new(), active: Vec::new() };
            inliner.copy(&body, 0);
            module.functions[id] = inliner.function;
        }
    }
}

impl<'a> Inliner<'_, 'a> {
    fn copy(&mut self, body: &[Op<'a>], first_local: u32) {
        let mut depth = 0;
        for op in body {
            depth = depth + u32::from(matches!(op, Op::Open(..))) - u32::from(matches!(op, Op::End));
            let op = match *op {
                Op::Call(callee) if (self.is_chosen)(callee) && !self.active.contains(&callee) => {
                    self.expand(callee);
                    continue;
                }
                Op::Get(local) => Op::Get(first_local + local),
                Op::Set(local) => Op::Set(first_local + local),
                Op::Tee(local) => Op::Tee(first_local + local),
                Op::Return if !self.active.is_empty() => Op::Br(depth),
                _ => op.clone(),
            };
            self.function.body.push(op);
        }
    }

    fn expand(&mut self, id: FunctionId) {
        let callee = &self.module.functions[id];
        let signature = &self.module.signatures[callee.signature];
        let first = *self.locals.entry(id).or_insert_with(|| {
            self.function.locals.extend(&callee.locals);
            (self.function.locals.len() - callee.locals.len()) as u32
        });
        let body = &mut self.function.body;
        body.extend((0..signature.parameters.len() as u32).rev().map(|index| Op::Set(first + index)));
        for (local, &ty) in (first..).zip(&callee.locals).skip(signature.parameters.len()) {
            body.extend([Op::zero(ty), Op::Set(local)]);
        }
        body.push(Op::Open(Construct::Block, signature.result));
        self.active.push(id);
        self.copy(&callee.body, first);
        self.active.pop();
        self.function.body.push(Op::End);
    }
}
