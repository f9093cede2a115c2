//! Generators. One is a [`NativeIterator`], so a loop resumes it directly.

use crate::language::frame::{Frame, Request};
use crate::{Call, Intrinsic, NativeIterator, Object, Result, Value, Vm};

/// The fields. The frame is dropped once the generator is done.
const FRAME: u32 = 0;
const STATE: u32 = 1;

const START: Value = Value::int(0);
const SUSPENDED: Value = Value::int(1);
const RUNNING: Value = Value::int(2);
/// It is running, and about to suspend with a result object.
const FORWARDING: Value = Value::int(3);
const DONE: Value = Value::int(4);

enum Outcome {
    Yielded(Value),
    /// The result object of the iterator of a `yield*`.
    Forwarded(Value),
    Returned(Value),
}

pub(crate) fn create_generator(vm: Vm, frame: Value) -> Result<Object> {
    let function = Frame(frame.known_values()).function(vm);
    let prototype = vm.prototype_from(function.into(), Intrinsic::GeneratorPrototype)?;
    vm.new_iterator_with(Intrinsic::GeneratorPrototype, prototype, step, &[frame, START])
}

pub(crate) fn forward_result(vm: Vm, generator: Value) -> Result<()> {
    NativeIterator::of(vm, generator, Intrinsic::GeneratorPrototype).inspect(|it| it.set(vm, STATE, FORWARDING));
    Ok(())
}

fn finish(vm: Vm, generator: NativeIterator) {
    generator.set(vm, STATE, DONE);
    generator.set(vm, FRAME, Value::UNDEFINED);
}

#[inline(always)]
fn resume(vm: Vm, generator: NativeIterator, request: Request, value: Value) -> Result<Outcome> {
    let state = generator.get(vm, STATE);
    if state != SUSPENDED && (state != START || request != Request::Next) {
        return refuse(vm, generator, request, value).map(Outcome::Returned);
    }
    let frame = Frame(generator.get(vm, FRAME).known_values());
    generator.set(vm, STATE, RUNNING);
    let result = frame.resume(vm, request, value);
    if result.is_err() || !frame.is_suspended(vm) {
        finish(vm, generator);
        return result.map(Outcome::Returned);
    }
    let forwards = generator.get(vm, STATE) == FORWARDING;
    generator.set(vm, STATE, SUSPENDED);
    result.map(if forwards { Outcome::Forwarded } else { Outcome::Yielded })
}

/// Answers a request that does not resume the generator.
fn refuse(vm: Vm, generator: NativeIterator, request: Request, value: Value) -> Result {
    if ![START, DONE].contains(&generator.get(vm, STATE)) {
        return Err(vm.type_error("Generator is already running"));
    }
    finish(vm, generator);
    match request {
        Request::Next => Ok(Value::UNDEFINED),
        Request::Return => Ok(value),
        Request::Throw => Err(vm.throw(value)),
    }
}

fn step(vm: Vm, generator: NativeIterator) -> Result<Option<Value>> {
    match resume(vm, generator, Request::Next, Value::UNDEFINED)? {
        Outcome::Yielded(value) => Ok(Some(value)),
        Outcome::Forwarded(result) => vm.unwrap_result(result),
        Outcome::Returned(_) => Ok(None),
    }
}

/// `next`, `return` and `throw`.
pub fn request(vm: Vm, call: &Call) -> Result {
    let generator = NativeIterator::of(vm, call.this, Intrinsic::GeneratorPrototype);
    let generator = generator.ok_or_else(|| vm.incompatible_receiver(call.this))?;
    match resume(vm, generator, Request::from_code(call.variant(vm).into()), call.arg(0))? {
        Outcome::Yielded(value) => vm.iterator_result(value, false),
        Outcome::Forwarded(result) => Ok(result),
        Outcome::Returned(value) => vm.iterator_result(value, true),
    }
}
