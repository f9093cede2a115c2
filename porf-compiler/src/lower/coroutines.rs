//! Generators and async functions, by the protocol of [`porf_abi::functions::language`].

use porf_abi::functions::RuntimeFn;
use porf_abi::functions::language::resume;
use porf_abi::intrinsics::Intrinsic;
use swc_ecma_ast::YieldExpr;

use super::Lowerer;
use crate::ir::{BlockId, LocalId, Op, UnaryOp, Value};

/// A function that can be suspended.
#[derive(Clone, Copy)]
pub(super) struct Coroutine {
    frame: Value,
    /// What its caller gets: a generator or a promise.
    object: Value,
    is_generator: bool,
    is_async: bool,
}

/// The methods of the inner iterator that `yield*` passes a request on to.
const NEXT: i32 = 0;
const THROW: i32 = 1;
const RETURN: i32 = 2;

/// The state of a `yield*`.
#[derive(Clone, Copy)]
struct Delegation {
    coroutine: Coroutine,
    iterator: Value,
    request: LocalId,
    received: LocalId,
}

impl<'a> Lowerer<'a> {
    fn new_frame(&mut self) -> Value {
        let callee = self.code.input(Op::Callee);
        self.code.emit(Op::NewFrame, &[callee])
    }

    /// Runs the whole of an async function, and returns its promise.
    pub(super) fn async_body(&mut self, body: impl FnOnce(&mut Self)) {
        let promise = self.runtime(RuntimeFn::NewPromise, &[]);
        if self.analysis[self.function.owner].awaits {
            let frame = self.new_frame();
            self.function.coroutine = Some(Coroutine { frame, object: promise, is_generator: false, is_async: true });
        }
        let result = self.result_of(|this| {
            this.catching(body, |this, error| {
                this.runtime(RuntimeFn::RejectPromise, &[promise, error]);
                this.code.return_value(promise);
            })
        });
        self.runtime(RuntimeFn::ResolvePromise, &[promise, result]);
        self.code.return_value(promise);
    }

    pub(super) fn start_generator(&mut self, is_async: bool) {
        let frame = self.new_frame();
        let create = if is_async { RuntimeFn::CreateAsyncGenerator } else { RuntimeFn::CreateGenerator };
        let object = self.runtime(create, &[frame]);
        self.function.coroutine = Some(Coroutine { frame, object, is_generator: true, is_async });
        self.code.emit(Op::Suspend, &[frame, object]);
    }

    pub(super) fn is_async_generator(&self) -> bool {
        self.function.coroutine.is_some_and(|coroutine| coroutine.is_generator && coroutine.is_async)
    }

    fn misplaced(&mut self, what: &str) -> Value {
        let crate::source::Span { start, end } = self.code.span;
        self.unsupported(swc_common::Span::new(swc_common::BytePos(start), swc_common::BytePos(end)), what)
    }

    pub(super) fn await_value(&mut self, value: Value) -> Value {
        let Some(Coroutine { frame, object, is_generator, .. }) = self.function.coroutine else {
            return self.misplaced("`await` outside an async function");
        };
        let (generator, result) = if is_generator { (object, self.hole()) } else { (self.undefined(), object) };
        self.runtime(RuntimeFn::Await, &[frame, value, generator]);
        self.code.emit(Op::Suspend, &[frame, result])
    }

    fn is_asked_to_return(&mut self, coroutine: Coroutine) -> Value {
        let mode = self.code.emit(Op::FrameMode, &[coroutine.frame]);
        self.equals_int(mode, resume::RETURN)
    }

    fn await_if(&mut self, is_async: bool, value: Value) -> Value {
        if is_async { self.await_value(value) } else { value }
    }

    pub(super) fn yield_expression(&mut self, expression: &'a YieldExpr) -> Value {
        let Some(coroutine) = self.function.coroutine else { return self.misplaced("`yield` outside a generator") };
        let value = match &expression.arg {
            Some(operand) => self.expression(operand),
            None => self.undefined(),
        };
        self.at(expression.span);
        if expression.delegate {
            return self.delegate(coroutine, value);
        }
        let value = self.await_if(coroutine.is_async, value);
        let received = self.code.emit(Op::Suspend, &[coroutine.frame, value]);
        let must_return = self.is_asked_to_return(coroutine);
        self.when(must_return, |this| {
            let result = this.await_if(coroutine.is_async, received);
            this.return_value(result);
        });
        received
    }

    fn delegate(&mut self, coroutine: Coroutine, iterable: Value) -> Value {
        let open = if coroutine.is_async { RuntimeFn::GetAsyncIterator } else { RuntimeFn::GetIterator };
        let iterator = self.runtime(open, &[iterable]);
        let next = self.get_named(iterator, "next");
        let (request, received) = (self.number(NEXT), self.undefined());
        let state =
            Delegation { coroutine, iterator, request: self.temporary(request), received: self.temporary(received) };

        let [header, finished, returning] = [(); 3].map(|()| self.code.new_block());
        self.fall_into(header);
        let (method, received) = (self.requested_method(state, next, returning), self.code.read(state.received));
        let result = self.iterator_result(method, iterator, &[received], coroutine.is_async);
        let done = self.get_named(result, "done");
        self.jump_if(done, finished);
        self.pass_on(state, result);
        self.code.jump(header);

        self.code.switch_to(finished);
        let (value, request, end) =
            (self.get_named(result, "value"), self.code.read(state.request), self.code.new_block());
        self.code.write(state.received, value);
        self.code.switch(request, &[(RETURN, returning)], end);
        self.code.switch_to(returning);
        let returned = self.code.read(state.received);
        self.return_value(returned);
        self.code.switch_to(end);
        value
    }

    /// The inner iterator's method for the current request. If it has no `return`, this jumps to `returning`.
    fn requested_method(&mut self, state: Delegation, next: Value, returning: BlockId) -> Value {
        let [on_throw, on_return, end] = [(); 3].map(|()| self.code.new_block());
        let (method, request) = (self.temporary(next), self.code.read(state.request));
        self.code.switch(request, &[(THROW, on_throw), (RETURN, on_return)], end);
        for (block, name) in [(on_throw, "throw"), (on_return, "return")] {
            self.code.switch_to(block);
            let found = self.get_named(state.iterator, name);
            self.code.write(method, found);
            let is_missing = self.unary(UnaryOp::IsNullish, found);
            self.jump_unless(is_missing, end);
            if block == on_throw {
                self.close_iterator_object(state.iterator, state.coroutine.is_async);
                self.throw_error(Intrinsic::TypeError, "The iterator does not provide a 'throw' method");
            } else {
                let received = self.code.read(state.received);
                let received = self.await_if(state.coroutine.is_async, received);
                self.code.write(state.received, received);
                self.code.jump(returning);
            }
        }
        self.code.switch_to(end);
        self.code.read(method)
    }

    /// Yields the inner iterator's result, and notes how the generator is resumed.
    fn pass_on(&mut self, state: Delegation, result: Value) {
        let coroutine = state.coroutine;
        let yielded = if coroutine.is_async {
            self.get_named(result, "value")
        } else {
            self.runtime(RuntimeFn::ForwardResult, &[coroutine.object]);
            result
        };
        let note = |this: &mut Self, request: i32, value| {
            let request = this.number(request);
            this.code.write(state.request, request);
            this.code.write(state.received, value);
        };
        let suspend = |this: &mut Self| {
            let received = this.code.emit(Op::Suspend, &[coroutine.frame, yielded]);
            note(this, NEXT, received);
            let must_return = this.is_asked_to_return(coroutine);
            this.when(must_return, |this| {
                let received = this.await_if(coroutine.is_async, received);
                note(this, RETURN, received);
            });
        };
        self.catching(suspend, |this, error| note(this, THROW, error));
    }
}
