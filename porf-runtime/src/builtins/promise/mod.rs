//! Promises: their state, their reactions, and how they are resolved.

mod capability;
pub mod combinators;
mod host;
pub mod methods;
mod rejections;

use porf_abi::layout::object;

pub(crate) use self::capability::Capability;
use crate::{Class, Intrinsic, JobFn, JsString, Object, Prototype, Result, Value, Values, Vm, atom};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Pending,
    Fulfilled,
    Rejected,
}

/// The state of a promise, and its result once it has one.
pub fn state(vm: Vm, object: Object) -> Option<(State, Value)> {
    let promise = Promise::of(vm, object.into())?;
    let state = promise.state(vm);
    Some((state, if state == State::Pending { Value::UNDEFINED } else { promise.0.field(vm, RESULT) }))
}

/// The jobs of a reaction. Each is given the two values that it was subscribed with, and then the result.
pub(crate) struct Handlers {
    pub fulfilled: JobFn,
    pub rejected: JobFn,
}

/// An object of `Class::Promise`.
#[derive(Clone, Copy)]
pub struct Promise(Object);

impl From<Promise> for Value {
    #[inline]
    fn from(promise: Promise) -> Self {
        promise.0.into()
    }
}

/// The field that holds an integer of the bits below.
const FLAGS: u32 = 0;
/// The result; before there is one, the latest reaction or `undefined`.
const RESULT: u32 = 1;

const FULFILLED: u32 = 1;
const REJECTED: u32 = 2;
const HANDLED: u32 = 4;

/// The items of a reaction: the one before it, its `&'static Handlers`, and their values.
const LINK: u32 = 0;
const HANDLERS: u32 = 1;
const FIRST: u32 = 2;
const SECOND: u32 = 3;

impl Promise {
    #[inline]
    pub(crate) fn new(vm: Vm) -> Result<Self> {
        let Some(shape) = vm.root(crate::Root::PromiseShape) else { return Self::first(vm) };
        let promise = vm.allocate_object(crate::object::Shape::at(shape.payload()), object::SLOTS + 16)?;
        vm.store(promise.address() + object::SLOTS, [Value::int(0), Value::UNDEFINED]);
        Ok(Self(promise))
    }

    #[cold]
    fn first(vm: Vm) -> Result<Self> {
        let promise = Self::with_prototype(vm, Intrinsic::PromisePrototype.into())?;
        vm.set_root(crate::Root::PromiseShape, promise.0.shape_token(vm));
        Ok(promise)
    }

    fn with_prototype(vm: Vm, prototype: Prototype) -> Result<Self> {
        vm.new_instance(Class::Promise, prototype, &[Value::int(0), Value::UNDEFINED]).map(Self)
    }

    #[inline]
    pub(crate) fn of(vm: Vm, value: Value) -> Option<Self> {
        value.of_class(vm, Class::Promise).map(Self)
    }

    #[inline]
    pub(crate) fn known(value: Value) -> Self {
        Self(value.known_object())
    }

    /// The promise, if its `then`, `constructor` and species are surely the built-in ones.
    #[inline]
    fn plain(vm: Vm, value: Value) -> Option<Self> {
        let pristine = vm.are_pristine(&[Intrinsic::Promise, Intrinsic::PromisePrototype]);
        Self::of(vm, value).filter(|promise| pristine && promise.0.is_bare(vm, Intrinsic::PromisePrototype))
    }

    #[inline]
    fn flags(self, vm: Vm) -> u32 {
        self.0.field(vm, FLAGS).payload()
    }

    #[inline]
    fn add_flags(self, vm: Vm, flags: u32) {
        self.0.set_field(vm, FLAGS, Value::int((self.flags(vm) | flags) as i32));
    }

    #[inline]
    fn state(self, vm: Vm) -> State {
        match self.flags(vm) & (FULFILLED | REJECTED) {
            0 => State::Pending,
            FULFILLED => State::Fulfilled,
            _ => State::Rejected,
        }
    }

    /// FulfillPromise.
    #[inline]
    pub(crate) fn fulfill(self, vm: Vm, value: Value) -> Result<()> {
        self.settle(vm, FULFILLED, value)
    }

    /// RejectPromise.
    pub(crate) fn reject(self, vm: Vm, reason: Value) -> Result<()> {
        self.settle(vm, REJECTED, reason)?;
        if self.flags(vm) & HANDLED == 0 { rejections::track(vm, self) } else { Ok(()) }
    }

    /// Resolves it with a result, or rejects it with what was thrown.
    #[inline]
    pub(crate) fn complete(self, vm: Vm, result: Result) -> Result<()> {
        match vm.catch(result) {
            Ok(value) => self.resolve(vm, value),
            Err(reason) => self.reject(vm, reason),
        }
    }

    fn settle(self, vm: Vm, state: u32, result: Value) -> Result<()> {
        let (mut earlier, mut next) = (self.0.field(vm, RESULT), Value::UNDEFINED);
        vm.reserve_jobs(core::iter::successors(earlier.as_values(), |it| it.get(vm, LINK).as_values()).count())?;
        self.add_flags(vm, state);
        self.0.set_field(vm, RESULT, result);
        // Nothing is allocated until the reactions are dead, so turning the list round needs no barrier.
        while let Some(reaction) = earlier.as_values() {
            earlier = core::mem::replace(&mut reaction.items_mut(vm)[LINK as usize], next);
            next = reaction.into();
        }
        while let Some(reaction) = next.as_values() {
            let handlers: &Handlers = vm.load(reaction.item_address(HANDLERS));
            let job = if state == FULFILLED { handlers.fulfilled } else { handlers.rejected };
            vm.enqueue_reserved_job(job, [reaction.get(vm, FIRST), reaction.get(vm, SECOND), result]);
            next = core::mem::replace(&mut reaction.items_mut(vm)[LINK as usize], Value::UNDEFINED);
        }
        Ok(())
    }

    /// PerformPromiseThen, with jobs in place of functions.
    #[inline]
    pub(crate) fn subscribe(self, vm: Vm, handlers: &'static Handlers, first: Value, second: Value) -> Result<()> {
        let result = self.0.field(vm, RESULT);
        match self.state(vm) {
            State::Fulfilled => vm.enqueue_job(handlers.fulfilled, [first, second, result])?,
            State::Rejected => vm.enqueue_job(handlers.rejected, [first, second, result])?,
            State::Pending => {
                let reaction: Values = vm.values_from(&[result, Value::from_bits(0), first, second])?;
                // To the collector, an address looks like a tiny number.
                vm.store(reaction.item_address(HANDLERS), handlers);
                self.0.set_field(vm, RESULT, reaction);
            }
        }
        self.add_flags(vm, HANDLED);
        Ok(())
    }

    /// What its resolve function does the first time.
    #[inline]
    pub(crate) fn resolve(self, vm: Vm, resolution: Value) -> Result<()> {
        if resolution.is_object() {
            return self.resolve_with_object(vm, resolution);
        }
        self.fulfill(vm, resolution)
    }

    fn resolve_with_object(self, vm: Vm, resolution: Value) -> Result<()> {
        if resolution == self.into() {
            return self.complete(vm, Err(vm.type_error("Chaining cycle detected for promise")));
        }
        match vm.catch(vm.get(resolution, atom::then)) {
            Ok(then) if then.is_callable(vm) => vm.enqueue_job(follow_thenable, [self.into(), resolution, then]),
            Ok(_) => self.fulfill(vm, resolution),
            Err(reason) => self.reject(vm, reason),
        }
    }

    /// CreateResolvingFunctions. The first holds the promise until either is called, and the second holds the first.
    fn resolving_functions(self, vm: Vm) -> Result<[Value; 2]> {
        fn take(vm: Vm, resolve: Value) -> Option<Promise> {
            let promise = resolve.known_object().capture(vm, 0).as_object()?;
            resolve.known_object().set_capture(vm, 0, Value::UNDEFINED);
            Some(Promise(promise))
        }
        let resolve = vm.new_function(
            |vm, call| take(vm, call.callee).map_or(Ok(()), |it| it.resolve(vm, call.arg(0))).map(Value::from),
            JsString::EMPTY,
            1,
            &[self.into()],
        )?;
        let reject = vm.new_function(
            |vm, call| take(vm, call.capture(vm, 0)).map_or(Ok(()), |it| it.reject(vm, call.arg(0))).map(Value::from),
            JsString::EMPTY,
            1,
            &[resolve.into()],
        )?;
        Ok([resolve.into(), reject.into()])
    }

    /// Calls a function with new resolving functions, and rejects with what it throws.
    fn run_executor(self, vm: Vm, executor: Value, this: Value) -> Result<()> {
        let functions = self.resolving_functions(vm)?;
        if let Err(reason) = vm.catch(vm.call(executor, this, &functions)) {
            vm.call(functions[1], Value::UNDEFINED, &[reason])?;
        }
        Ok(())
    }
}

/// NewPromiseResolveThenableJob.
fn follow_thenable(vm: Vm, [promise, thenable, then]: [Value; 3]) -> Result<()> {
    static FOLLOW: Handlers = Handlers {
        fulfilled: |vm, [promise, _, value]| Promise::known(promise).resolve(vm, value),
        rejected: |vm, [promise, _, reason]| Promise::known(promise).reject(vm, reason),
    };
    match Promise::plain(vm, thenable) {
        Some(followed) if vm.get(thenable, atom::then)? == then => {
            followed.subscribe(vm, &FOLLOW, promise, Value::UNDEFINED)
        }
        _ => Promise::known(promise).run_executor(vm, then, thenable),
    }
}

/// PromiseResolve with the built-in constructor, and then [`Promise::subscribe`]: the start of an Await.
#[inline]
pub(crate) fn when_settled(
    vm: Vm,
    value: Value,
    handlers: &'static Handlers,
    first: Value,
    second: Value,
) -> Result<()> {
    if !value.is_object() {
        return vm.enqueue_job(handlers.fulfilled, [first, second, value]);
    }
    Promise::plain(vm, value).map_or_else(|| to_promise(vm, value), Ok)?.subscribe(vm, handlers, first, second)
}

/// PromiseResolve with the built-in constructor.
fn to_promise(vm: Vm, value: Value) -> Result<Promise> {
    if let Some(promise) = Promise::of(vm, value)
        && vm.is_intrinsic(vm.get(value, atom::constructor)?, Intrinsic::Promise)
    {
        return Ok(promise);
    }
    let promise = Promise::new(vm)?;
    promise.resolve(vm, value).map(|()| promise)
}

/// Gives a new promise to `start`, and rejects it with what that throws.
#[inline]
pub(crate) fn promising(vm: Vm, start: impl FnOnce(Promise) -> Result<()>) -> Result {
    let promise = Promise::new(vm)?;
    if let Err(reason) = vm.catch(start(promise)) {
        promise.reject(vm, reason)?;
    }
    Ok(promise.into())
}

pub(crate) fn new_promise(vm: Vm) -> Result<Promise> {
    Promise::new(vm)
}

pub(crate) fn resolve_promise(vm: Vm, promise: Value, value: Value) -> Result {
    Promise::known(promise).resolve(vm, value).map(|()| promise)
}

pub(crate) fn reject_promise(vm: Vm, promise: Value, reason: Value) -> Result {
    Promise::known(promise).reject(vm, reason).map(|()| promise)
}
