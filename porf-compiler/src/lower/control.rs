//! Jumps out of statements, and the code that must run on the way: `finally`, closing iterators, disposal.
//!
//! Each piece of clean-up that the program wrote is emitted once. Whatever leads to it first notes, in a local, which
//! way to go on afterwards.

use porf_abi::functions::RuntimeFn;
use swc_atoms::Atom;
use swc_ecma_ast::{Decl, Ident, Stmt};

use super::Lowerer;
use super::iteration::Iteration;
use crate::ir::{BlockId, LocalId, Op, UnaryOp, Value};

const FALLS_THROUGH: i32 = 0;
const THROWS: i32 = 1;
const FIRST_EXIT: i32 = 2;

/// Something that the current statement is inside of.
pub(super) enum Control<'a> {
    Break {
        label: Option<&'a Atom>,
        target: BlockId,
    },
    Continue(BlockId),
    /// With where a throw goes from outside it.
    Iterator {
        iteration: Iteration,
        handler: Option<BlockId>,
    },
    Cleanup {
        entry: BlockId,
        pending: Pending,
        exits: Vec<Exit>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    /// To a block that has this many controls around it.
    Jump {
        depth: usize,
        target: BlockId,
    },
    Return,
}

/// The completion that waits for a clean-up to finish.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    way: LocalId,
    /// What is thrown or returned.
    value: LocalId,
}

/// Whether the statements dispose of anything, and if so whether they await it.
pub(super) fn disposal<'s>(statements: impl IntoIterator<Item = &'s Stmt>) -> Option<bool> {
    let using = |statement: &Stmt| if let Stmt::Decl(Decl::Using(it)) = statement { Some(it.is_await) } else { None };
    statements.into_iter().filter_map(using).max()
}

impl<'a> Lowerer<'a> {
    /// Runs `inside` with the block that a `break` goes to, and then goes on there.
    pub(super) fn breakable(&mut self, label: Option<&'a Atom>, inside: impl FnOnce(&mut Self, BlockId)) {
        let target = self.code.new_block();
        self.function.controls.push(Control::Break { label, target });
        inside(self, target);
        self.function.controls.pop();
        self.fall_into(target);
    }

    fn find_break(&self, wanted: Option<&Ident>) -> Option<usize> {
        let wanted = wanted.map(|label| &label.sym);
        self.function.controls.iter().rposition(|it| matches!(it, Control::Break { label, .. } if *label == wanted))
    }

    pub(super) fn break_statement(&mut self, label: Option<&Ident>) {
        self.jump_to_control(self.find_break(label));
    }

    pub(super) fn continue_statement(&mut self, label: Option<&Ident>) {
        let controls = &self.function.controls;
        let is_loop = |index: &usize| matches!(controls[*index], Control::Continue(_));
        self.jump_to_control(match label {
            Some(_) => self.find_break(label).and_then(|start| (start..controls.len()).find(is_loop)),
            None => (0..controls.len()).rfind(is_loop),
        });
    }

    fn jump_to_control(&mut self, index: Option<usize>) {
        if let Some(depth) = index
            && let Control::Break { target, .. } | Control::Continue(target) = self.function.controls[depth]
        {
            self.leave(Exit::Jump { depth, target }, None);
        }
    }

    pub(super) fn return_value(&mut self, value: Value) {
        self.leave(Exit::Return, Some(value));
    }

    fn leave(&mut self, exit: Exit, value: Option<Value>) {
        let inner_handler = self.code.handler;
        let depth = if let Exit::Jump { depth, .. } = exit { depth } else { 0 };
        let mut cleanup = None;
        for index in (depth..self.function.controls.len()).rev() {
            match &mut self.function.controls[index] {
                &mut Control::Iterator { iteration, handler } => {
                    self.code.handler = handler;
                    self.close_iterator(iteration);
                }
                Control::Cleanup { entry, pending, exits } => {
                    let known = exits.iter().position(|&known| known == exit);
                    cleanup = Some((*entry, *pending, FIRST_EXIT + known.unwrap_or(exits.len()) as i32));
                    exits.extend(known.is_none().then_some(exit));
                    break;
                }
                Control::Break { .. } | Control::Continue(_) => {}
            }
        }
        match (cleanup, exit, value) {
            (Some((entry, pending, way)), ..) => self.enter_cleanup(entry, pending, way, value),
            (None, Exit::Jump { target, .. }, _) => self.code.jump(target),
            (None, Exit::Return, value) => self.finish_with(value),
        }
        self.code.handler = inner_handler;
    }

    fn enter_cleanup(&mut self, entry: BlockId, pending: Pending, way: i32, value: Option<Value>) {
        let (way, value) = (self.number(way), value.unwrap_or_else(|| self.undefined()));
        self.code.write(pending.way, way);
        self.code.write(pending.value, value);
        self.code.jump(entry);
    }

    pub(super) fn is_throwing(&mut self, pending: Pending) -> Value {
        let way = self.code.read(pending.way);
        self.equals_int(way, THROWS)
    }

    /// Runs `body`, and then `cleanup` however the body ends.
    pub(super) fn with_cleanup(&mut self, body: impl FnOnce(&mut Self), cleanup: impl FnOnce(&mut Self, Pending)) {
        let pending = Pending { way: self.code.new_local(None), value: self.code.new_local(None) };
        let entry = self.code.new_block();
        self.function.controls.push(Control::Cleanup { entry, pending, exits: Vec::new() });
        self.catching(body, |this, error| this.enter_cleanup(entry, pending, THROWS, Some(error)));
        self.enter_cleanup(entry, pending, FALLS_THROUGH, None);
        let Some(Control::Cleanup { exits, .. }) = self.function.controls.pop() else {
            unreachable!("controls are popped in order")
        };
        self.code.switch_to(entry);
        cleanup(self, pending);

        let (way, value, after) = (self.code.read(pending.way), self.code.read(pending.value), self.code.new_block());
        let cases: Vec<_> = (THROWS..FIRST_EXIT + exits.len() as i32).map(|way| (way, self.code.new_block())).collect();
        self.code.switch(way, &cases, after);
        for ((_, block), exit) in cases.into_iter().zip([None].into_iter().chain(exits.into_iter().map(Some))) {
            self.code.switch_to(block);
            match exit {
                Some(exit) => self.leave(exit, Some(value)),
                None => self.code.throw(value),
            }
        }
        self.code.switch_to(after);
    }

    /// Runs `body`, and disposes of what it has declared with `using`; see [`disposal`].
    pub(super) fn disposing(&mut self, disposal: Option<bool>, body: impl FnOnce(&mut Self)) {
        let Some(awaits) = disposal else { return body(self) };
        let resources = self.runtime(RuntimeFn::NewResources, &[]);
        let outer = self.function.resources.replace(resources);
        self.with_cleanup(body, |this, pending| {
            let is_throwing = this.is_throwing(pending);
            this.when(is_throwing, |this| {
                let error = this.code.read(pending.value);
                this.runtime(RuntimeFn::RecordError, &[resources, error]);
            });
            this.dispose(resources, awaits);
        });
        self.function.resources = outer;
    }

    fn dispose(&mut self, resources: Value, awaits: bool) {
        let (header, end) = (self.code.new_block(), self.code.new_block());
        self.fall_into(header);
        let awaited = self.code.emit(Op::Runtime(RuntimeFn::DisposeResources), &[resources]);
        if awaits {
            let is_over = self.unary(UnaryOp::IsHole, awaited);
            self.jump_if(is_over, end);
            self.catching(
                |this| _ = this.await_value(awaited),
                |this, error| _ = this.runtime(RuntimeFn::RecordError, &[resources, error]),
            );
            self.code.jump(header);
        }
        self.fall_into(end);
    }

    pub(super) fn add_resource(&mut self, value: Value, is_async: bool) {
        if let Some(resources) = self.function.resources {
            let is_async = self.flag(is_async);
            self.runtime(RuntimeFn::AddResource, &[resources, value, is_async]);
        }
    }
}
