//! The iterator protocol, and the loops over keys and iterators.

use porf_abi::functions::RuntimeFn;
use swc_common::Span;
use swc_ecma_ast::{Expr, ForHead, ForInStmt, ForOfStmt, Stmt};

use super::Lowerer;
use super::control::Control;
use super::patterns::Binds;
use crate::ir::{BlockId, LocalId, UnaryOp, Value};
use crate::scope::ScopeKind;

/// The state of a synchronous iteration.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    iterator: Value,
    next: Value,
    index: LocalId,
    /// Whether it must no longer be closed, where that is not known from the place in the code.
    pub done: Option<LocalId>,
}

fn is_lexical(head: &ForHead) -> bool {
    match head {
        ForHead::VarDecl(declaration) => Binds::of(declaration.kind) == Binds::Initialize,
        ForHead::UsingDecl(_) => true,
        ForHead::Pat(_) => false,
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn open_iterator(&mut self, iterable: Value) -> Iteration {
        let method = self.runtime(RuntimeFn::IteratorMethod, &[iterable]);
        let iterator = self.runtime(RuntimeFn::IteratorOpen, &[iterable, method]);
        let next = self.runtime(RuntimeFn::IteratorNextMethod, &[iterator, method]);
        let zero = self.number(0);
        Iteration { iterator, next, index: self.temporary(zero), done: None }
    }

    pub(super) fn on_iterator(&mut self, function: RuntimeFn, iteration: Iteration, extra: Option<Value>) -> Value {
        let mut arguments = vec![iteration.iterator, iteration.next, self.code.read(iteration.index)];
        arguments.extend(extra);
        self.runtime(function, &arguments)
    }

    /// Gives the next value, or jumps to `exhausted`.
    pub(super) fn step_iterator(&mut self, iteration: Iteration, step: RuntimeFn, exhausted: BlockId) -> Value {
        let value = self.on_iterator(step, iteration, None);
        let is_over = self.unary(UnaryOp::IsHole, value);
        self.jump_if(is_over, exhausted);
        let index = self.code.read(iteration.index);
        let index = self.unary(UnaryOp::Increment, index);
        self.code.write(iteration.index, index);
        value
    }

    fn unless_done(&mut self, iteration: Iteration, function: RuntimeFn, extra: Option<Value>) {
        match iteration.done.map(|done| self.code.read(done)) {
            Some(done) => self.unless(done, |this| this.on_iterator(function, iteration, extra)),
            None => _ = self.on_iterator(function, iteration, extra),
        }
    }

    pub(super) fn close_iterator(&mut self, iteration: Iteration) {
        self.unless_done(iteration, RuntimeFn::IteratorClose, None);
    }

    /// Closes the iterator and throws `error`.
    pub(super) fn abort_iterator(&mut self, iteration: Iteration, error: Value) {
        self.unless_done(iteration, RuntimeFn::IteratorAbort, Some(error));
        if iteration.done.is_some() { self.code.throw(error) } else { self.code.unreachable() }
    }

    /// Calls a method of an iterator that is a real object, and gives the result object.
    pub(super) fn iterator_result(
        &mut self,
        method: Value,
        iterator: Value,
        arguments: &[Value],
        is_async: bool,
    ) -> Value {
        let mut result = self.invoke(method, iterator, arguments);
        if is_async {
            result = self.await_value(result);
        }
        self.runtime(RuntimeFn::RequireIteratorResult, &[result])
    }

    /// IteratorClose or AsyncIteratorClose, on a real object and for a completion that is not a throw.
    pub(super) fn close_iterator_object(&mut self, iterator: Value, is_async: bool) {
        let method = self.get_named(iterator, "return");
        let is_missing = self.unary(UnaryOp::IsNullish, method);
        self.unless(is_missing, |this| this.iterator_result(method, iterator, &[], is_async));
    }

    fn in_head_scope<T>(&mut self, span: Span, head: &ForHead, inside: impl FnOnce(&mut Self) -> T) -> T {
        if is_lexical(head) { self.scoped(span, ScopeKind::Block, inside) } else { inside(self) }
    }

    /// Evaluates what a loop goes over, where its own variables are not initialised.
    fn subject(&mut self, span: Span, head: &ForHead, subject: &'a Expr) -> Value {
        let scope = self.analysis.scope_at(span, ScopeKind::Block).filter(|_| is_lexical(head));
        let may_be_seen =
            |scope: crate::scope::ScopeIndex| self.analysis[scope].bindings.iter().any(|&id| self.analysis[id].checked);
        let may_close = !matches!(subject, Expr::Ident(_) | Expr::This(_));
        match scope {
            Some(scope) if may_be_seen(scope) || may_close => self.entered(scope, |this| this.expression(subject)),
            _ => self.expression(subject),
        }
    }

    /// Binds one value, runs the body, and goes back to `header`.
    fn iteration(&mut self, span: Span, head: &'a ForHead, value: Value, body: &'a Stmt, header: BlockId) {
        let next = self.code.new_block();
        self.function.controls.push(Control::Continue(next));
        self.in_head_scope(span, head, |this| match head {
            ForHead::UsingDecl(declaration) => this.disposing(Some(declaration.is_await), |this| {
                this.add_resource(value, declaration.is_await);
                declaration.decls.iter().for_each(|it| this.bind(&it.name, Binds::Initialize, |_| value));
                this.statement(body);
            }),
            ForHead::VarDecl(declaration) => {
                declaration.decls.iter().for_each(|it| this.bind(&it.name, Binds::of(declaration.kind), |_| value));
                this.statement(body);
            }
            ForHead::Pat(pattern) => {
                this.bind(pattern, Binds::Assign, |_| value);
                this.statement(body);
            }
        });
        self.function.controls.pop();
        self.fall_into(next);
        self.code.jump(header);
    }

    pub(super) fn for_in(&mut self, statement: &'a ForInStmt, exit: BlockId) {
        let ForInStmt { span, left, right, body } = statement;
        if let ForHead::VarDecl(declaration) = left
            && !is_lexical(left)
        {
            self.variables(declaration);
        }
        let subject = self.subject(*span, left, right);
        let (state, header) = (self.runtime(RuntimeFn::ForInStart, &[subject]), self.code.new_block());
        self.fall_into(header);
        let key = self.runtime(RuntimeFn::ForInNext, &[state]);
        let is_over = self.unary(UnaryOp::IsHole, key);
        self.jump_if(is_over, exit);
        self.iteration(*span, left, key, body, header);
    }

    pub(super) fn for_of(&mut self, statement: &'a ForOfStmt, exit: BlockId) {
        let ForOfStmt { span, left, right, body, is_await } = statement;
        let (subject, header) = (self.subject(*span, left, right), self.code.new_block());
        if *is_await {
            return self.for_await(statement, subject, header, exit);
        }
        let iteration = self.open_iterator(subject);
        self.fall_into(header);
        let value = self.step_iterator(iteration, RuntimeFn::IteratorStep, exit);
        self.function.controls.push(Control::Iterator { iteration, handler: self.code.handler });
        self.catching(
            |this| this.iteration(*span, left, value, body, header),
            |this, error| this.abort_iterator(iteration, error),
        );
        self.function.controls.pop();
    }

    fn for_await(&mut self, statement: &'a ForOfStmt, subject: Value, header: BlockId, exit: BlockId) {
        let iterator = self.runtime(RuntimeFn::GetAsyncIterator, &[subject]);
        let next = self.get_named(iterator, "next");
        self.fall_into(header);
        let result = self.iterator_result(next, iterator, &[], true);
        let done = self.get_named(result, "done");
        self.jump_if(done, exit);
        let value = self.get_named(result, "value");
        self.with_cleanup(
            |this| this.iteration(statement.span, &statement.left, value, &statement.body, header),
            |this, pending| {
                let was_throwing = this.is_throwing(pending);
                this.catching(
                    |this| this.close_iterator_object(iterator, true),
                    |this, error| this.unless(was_throwing, |this| this.code.throw(error)),
                );
            },
        );
    }
}
