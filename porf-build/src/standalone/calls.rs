//! Which functions can reach which.

use super::module::{FunctionId, Module, Op};

/// A set of functions that has every caller of its members.
pub struct Callers {
    /// By function, and after those by signature: whether an indirect call with it can reach a member.
    marks: Vec<bool>,
    function_count: usize,
}

impl Callers {
    /// All that can call one of `targets` and then go on, other than through `barriers`.
    pub fn of(module: &Module, targets: &[FunctionId], barriers: &[FunctionId]) -> Self {
        let function_count = module.functions.len();
        let mut set = Self { marks: vec![false; function_count + module.signatures.len()], function_count };
        let mut callers = vec![Vec::new(); set.marks.len()];
        for (id, function) in module.functions.iter().enumerate().filter(|(id, _)| !barriers.contains(id)) {
            for (at, op) in function.body.iter().enumerate() {
                // Every bounds check can panic, and a panic formats through indirect calls.
                if let Some(callee) =
                    set.node(op).filter(|_| !matches!(function.body.get(at + 1), Some(Op::Unreachable)))
                {
                    callers[callee].push(id);
                }
            }
        }
        for &id in module.table.iter().flatten() {
            callers[id].push(function_count + module.functions[id].signature);
        }
        let mut pending = targets.to_vec();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut set.marks[node], true) {
                pending.append(&mut callers[node]);
            }
        }
        set
    }

    fn node(&self, op: &Op) -> Option<usize> {
        match *op {
            Op::Call(id) => Some(id),
            Op::CallIndirect(signature) => Some(self.function_count + signature),
            _ => None,
        }
    }

    pub fn contains(&self, id: FunctionId) -> bool {
        self.marks[id]
    }

    /// Whether an op may call a member.
    pub fn is_called_by(&self, op: &Op) -> bool {
        self.node(op).is_some_and(|node| self.marks[node])
    }
}

/// By function: whether the start function or the table leads to it.
pub fn reachable(module: &Module) -> Vec<bool> {
    let mut marks = vec![false; module.functions.len()];
    let mut pending: Vec<_> = module.table.iter().flatten().copied().chain([module.start]).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut marks[id], true) {
            let body = module.functions[id].body.iter();
            pending.extend(body.filter_map(|op| if let Op::Call(callee) = *op { Some(callee) } else { None }));
        }
    }
    marks
}
