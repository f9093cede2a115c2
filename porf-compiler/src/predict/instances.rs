//! Finds the properties that a constructor always gives its object, and so the shape of its instances.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function_info::DERIVED;
use porf_abi::layout::object::MAX_CAPACITY;

use super::{Cell, Object, Prediction};
use crate::ir::{FunctionId, Op, StringId, Terminator};

#[derive(Clone, Default)]
pub struct Layout {
    pub keys: Vec<StringId>,
    /// Whether other code has been given the object by the end of the constructor.
    shared: bool,
    /// Whether other code may see the object before it has all the keys.
    seen_unfinished: bool,
}

impl Prediction<'_> {
    /// The keys of a finished instance, if all instances are expected to have just those.
    pub fn instance_keys(&self, constructor: FunctionId) -> Option<&[StringId]> {
        let layout = self
            .layouts
            .get(&constructor)
            .filter(|_| !self.is_raised(Cell::Irregular(Object::Instance(constructor))))?;
        (!layout.seen_unfinished && layout.keys.len() <= MAX_CAPACITY as usize).then_some(&layout.keys[..])
    }

    /// There is none for a derived class until its parent is known to be one function of the program.
    pub(super) fn layout(&mut self, constructor: FunctionId) -> Option<&Layout> {
        if !self.layouts.contains_key(&constructor) {
            let inherited = if self.program.function(constructor).flags & DERIVED == 0 {
                Layout::default()
            } else {
                let parent = self.read(Cell::Parent(Object::Function(constructor)));
                // A class cannot extend one that is defined after it, and this ends any cycle of guesses.
                let starts = |id| self.program.function(id).span.start;
                let parent = self
                    .only_function(parent)
                    .filter(|&parent| starts(parent) < starts(constructor) || self.layouts.contains_key(&parent))?;
                self.layout(parent)?.clone()
            };
            let layout = self.extend_layout(constructor, inherited);
            self.layouts.insert(constructor, layout);
        }
        self.layouts.get(&constructor)
    }

    fn extend_layout(&self, constructor: FunctionId, mut layout: Layout) -> Layout {
        let (function, facts) = (self.program.function(constructor), self.facts(constructor));
        let returns: Vec<_> = facts
            .cfg
            .order
            .iter()
            .filter(|&&block| matches!(function[block].terminator, Terminator::Return(_)))
            .collect();
        for &block in &facts.cfg.order {
            let always = facts.cfg.innermost_loop(block).is_none()
                && returns.iter().all(|&&exit| facts.cfg.dominates(block, exit));
            for instruction in function[block].body.iter().map(|&value| &function[value]) {
                let on_this = instruction.operands.first().is_some_and(|&object| facts.is_this(object));
                match instruction.op {
                    Op::SetProperty { key, .. } | Op::DefineField(key)
                        if on_this && always && !layout.keys.contains(&key) =>
                    {
                        layout.keys.push(key);
                        layout.seen_unfinished |= layout.shared;
                    }
                    Op::Call(_) | Op::Construct(_) | Op::Runtime(RuntimeFn::CallSpread) => {
                        layout.shared |= instruction.operands.iter().any(|&operand| facts.is_this(operand));
                    }
                    _ => {}
                }
            }
        }
        layout
    }
}
