//! Async generators, their queues of requests, and `await`.

use super::promise::{self, Handlers, Promise};
use crate::language::frame::{Frame, Request};
use crate::{Call, Class, Intrinsic, Object, Result, Value, Values, Vm};

/// The fields. The frame is dropped once the body has finished.
const FRAME: u32 = 0;
const STATE: u32 = 1;
const FIRST: u32 = 2;
const LAST: u32 = 3;

const START: Value = Value::int(0);
const SUSPENDED: Value = Value::int(1);
/// It is running, awaiting, or answering the requests that were left when it finished.
const BUSY: Value = Value::int(2);
const DONE: Value = Value::int(3);

/// The items of a request.
const LATER: u32 = 0;
const KIND: u32 = 1;
const VALUE: u32 = 2;
const PROMISE: u32 = 3;

pub(crate) fn create_async_generator(vm: Vm, frame: Value) -> Result<Object> {
    let function = Frame(frame.known_values()).function(vm);
    let prototype = vm.prototype_from(function.into(), Intrinsic::AsyncGeneratorPrototype)?;
    vm.new_instance(Class::AsyncGenerator, prototype, &[frame, START, Value::UNDEFINED, Value::UNDEFINED])
}

#[inline]
pub(crate) fn await_value(vm: Vm, frame: Value, value: Value, generator: Value) -> Result<()> {
    static FUNCTION: Handlers = Handlers {
        fulfilled: |vm, [frame, _, value]| Frame(frame.known_values()).resume(vm, Request::Next, value).map(drop),
        rejected: |vm, [frame, _, reason]| Frame(frame.known_values()).resume(vm, Request::Throw, reason).map(drop),
    };
    static GENERATOR: Handlers = Handlers {
        fulfilled: |vm, [_, generator, value]| run(vm, generator.known_object(), Request::Next, value),
        rejected: |vm, [_, generator, reason]| run(vm, generator.known_object(), Request::Throw, reason),
    };
    promise::when_settled(vm, value, if generator.is_undefined() { &FUNCTION } else { &GENERATOR }, frame, generator)
}

/// `next`, `return` and `throw`.
pub fn request(vm: Vm, call: &Call) -> Result {
    let Some(generator) = call.this.of_class(vm, Class::AsyncGenerator) else {
        return promise::promising(vm, |_| Err(vm.incompatible_receiver(call.this)));
    };
    let (promise, kind) = (Promise::new(vm)?, call.variant(vm));
    let entry = vm.values_from(&[Value::UNDEFINED, kind.into(), call.arg(0), promise.into()])?;
    match generator.field(vm, LAST).as_values() {
        Some(last) => last.set(vm, LATER, entry),
        None => generator.set_field(vm, FIRST, entry),
    }
    generator.set_field(vm, LAST, entry);
    match (generator.field(vm, STATE), Request::from_code(kind.into())) {
        (BUSY, _) => {}
        (SUSPENDED, request) | (START, request @ Request::Next) => run(vm, generator, request, call.arg(0))?,
        _ => drain(vm, generator)?,
    }
    Ok(promise.into())
}

fn first_request(vm: Vm, generator: Object) -> Option<(Request, Value)> {
    let first: Values = generator.field(vm, FIRST).as_values()?;
    Some((Request::from_code(first.get(vm, KIND).payload()), first.get(vm, VALUE)))
}

/// Resumes the body until it awaits, finishes, or has answered every request.
fn run(vm: Vm, generator: Object, mut request: Request, mut value: Value) -> Result<()> {
    let frame = Frame(generator.field(vm, FRAME).known_values());
    generator.set_field(vm, STATE, BUSY);
    loop {
        match frame.resume(vm, request, value) {
            Ok(awaiting) if awaiting.is_hole() => return Ok(()),
            Ok(yielded) if frame.is_suspended(vm) => answer(vm, generator, Ok(yielded), false)?,
            result => return finish(vm, generator, result),
        }
        let Some(next) = first_request(vm, generator) else {
            generator.set_field(vm, STATE, SUSPENDED);
            return Ok(());
        };
        (request, value) = next;
    }
}

/// AsyncGeneratorCompleteStep.
fn answer(vm: Vm, generator: Object, result: Result, done: bool) -> Result<()> {
    let first = generator.field(vm, FIRST).known_values();
    generator.set_field(vm, FIRST, first.get(vm, LATER));
    if first.get(vm, LATER).is_undefined() {
        generator.set_field(vm, LAST, Value::UNDEFINED);
    }
    Promise::known(first.get(vm, PROMISE)).complete(vm, result.and_then(|value| vm.iterator_result(value, done)))
}

fn finish(vm: Vm, generator: Object, result: Result) -> Result<()> {
    answer(vm, generator, result, true)?;
    drain(vm, generator)
}

/// AsyncGeneratorDrainQueue, with AsyncGeneratorAwaitReturn.
fn drain(vm: Vm, generator: Object) -> Result<()> {
    static RETURNED: Handlers = Handlers {
        fulfilled: |vm, [generator, _, value]| finish(vm, generator.known_object(), Ok(value)),
        rejected: |vm, [generator, _, reason]| finish(vm, generator.known_object(), Err(vm.throw(reason))),
    };
    generator.set_field(vm, STATE, BUSY);
    generator.set_field(vm, FRAME, Value::UNDEFINED);
    while let Some((request, value)) = first_request(vm, generator) {
        let result = match request {
            Request::Next => Ok(Value::UNDEFINED),
            Request::Throw => Err(vm.throw(value)),
            Request::Return => match promise::when_settled(vm, value, &RETURNED, generator.into(), Value::UNDEFINED) {
                Ok(()) => return Ok(()),
                Err(thrown) => Err(thrown),
            },
        };
        answer(vm, generator, result, true)?;
    }
    generator.set_field(vm, STATE, DONE);
    Ok(())
}

/// `%AsyncIteratorPrototype%[Symbol.asyncDispose]`.
pub fn dispose(vm: Vm, call: &Call) -> Result {
    static CLOSED: Handlers = Handlers {
        fulfilled: |vm, [promise, ..]| Promise::known(promise).resolve(vm, Value::UNDEFINED),
        rejected: |vm, [promise, _, reason]| Promise::known(promise).reject(vm, reason),
    };
    promise::promising(vm, |promise| match vm.get_method(call.this, crate::atom::return_)? {
        Some(method) => {
            promise::when_settled(vm, vm.call(method, call.this, &[])?, &CLOSED, promise.into(), Value::UNDEFINED)
        }
        None => promise.resolve(vm, Value::UNDEFINED),
    })
}
