//! The `Promise` constructor and its prototype, apart from the combinators.

use super::{Capability, Handlers, Promise};
use crate::{Call, Intrinsic, JsString, NativeFn, Result, Value, Vm, atom};

pub fn construct(vm: Vm, call: &Call) -> Result {
    let new_target = call.require_new(vm, "Promise")?;
    if !call.arg(0).is_callable(vm) {
        return Err(vm.type_error_with("Promise resolver {} is not a function", &[call.arg(0)]));
    }
    let promise = Promise::with_prototype(vm, vm.prototype_from(new_target, Intrinsic::PromisePrototype)?)?;
    promise.run_executor(vm, call.arg(0), Value::UNDEFINED)?;
    Ok(promise.into())
}

/// PromiseResolve.
pub(super) fn coerce(vm: Vm, constructor: Value, value: Value) -> Result {
    if Promise::of(vm, value).is_some() && vm.get(value, atom::constructor)? == constructor {
        return Ok(value);
    }
    let capability = Capability::new(vm, constructor)?;
    capability.resolve(vm, value)?;
    Ok(capability.promise(vm))
}

pub fn resolve(vm: Vm, call: &Call) -> Result {
    coerce(vm, vm.require_object(call.this, "The receiver of Promise.resolve")?.into(), call.arg(0))
}

pub fn reject(vm: Vm, call: &Call) -> Result {
    let capability = Capability::new(vm, call.this)?;
    capability.reject(vm, call.arg(0))?;
    Ok(capability.promise(vm))
}

pub fn attempt(vm: Vm, call: &Call) -> Result {
    let capability = Capability::new(vm, call.this)?;
    capability.complete(vm, vm.call(call.arg(0), Value::UNDEFINED, call.rest(1)))?;
    Ok(capability.promise(vm))
}

pub fn with_resolvers(vm: Vm, call: &Call) -> Result {
    let (capability, result) = (Capability::with_functions(vm, call.this)?, vm.new_object()?);
    let [resolve, reject] = capability.functions(vm);
    for (key, value) in [(atom::promise, capability.promise(vm)), (atom::resolve, resolve), (atom::reject, reject)] {
        vm.create_data_property(result, key, value)?;
    }
    Ok(result.into())
}

fn call_handler(vm: Vm, [handler, capability, result]: [Value; 3]) -> Result<()> {
    Capability(capability).complete(vm, vm.call(handler, Value::UNDEFINED, &[result]))
}

fn call_either<const ITEM: u32>(vm: Vm, [handlers, capability, result]: [Value; 3]) -> Result<()> {
    call_handler(vm, [handlers.known_values().get(vm, ITEM), capability, result])
}

fn pass_value(vm: Vm, [_, capability, value]: [Value; 3]) -> Result<()> {
    Capability(capability).resolve(vm, value).map(drop)
}

fn pass_reason(vm: Vm, [_, capability, reason]: [Value; 3]) -> Result<()> {
    Capability(capability).reject(vm, reason).map(drop)
}

/// PerformPromiseThen.
fn perform_then(vm: Vm, promise: Promise, [fulfilled, rejected]: [Value; 2], capability: Capability) -> Result {
    let (handlers, operand): (&Handlers, _) = match (fulfilled.is_callable(vm), rejected.is_callable(vm)) {
        (true, false) => (&Handlers { fulfilled: call_handler, rejected: pass_reason }, fulfilled),
        (false, true) => (&Handlers { fulfilled: pass_value, rejected: call_handler }, rejected),
        (false, false) => (&Handlers { fulfilled: pass_value, rejected: pass_reason }, Value::UNDEFINED),
        (true, true) => {
            let both = vm.values_from(&[fulfilled, rejected])?;
            (&Handlers { fulfilled: call_either::<0>, rejected: call_either::<1> }, both.into())
        }
    };
    promise.subscribe(vm, handlers, operand, capability.0)?;
    Ok(capability.promise(vm))
}

/// Invokes `then`.
fn invoke_then(vm: Vm, target: Value, handlers: [Value; 2]) -> Result {
    match Promise::plain(vm, target) {
        Some(promise) => perform_then(vm, promise, handlers, Capability(Promise::new(vm)?.into())),
        None => vm.invoke(target, atom::then, &handlers),
    }
}

pub fn then(vm: Vm, call: &Call) -> Result {
    let promise = Promise::of(vm, call.this).ok_or_else(|| vm.incompatible_receiver(call.this))?;
    let capability = match Promise::plain(vm, call.this) {
        Some(_) => Capability(Promise::new(vm)?.into()),
        None => Capability::new(vm, vm.species_constructor(promise.0, Intrinsic::Promise)?.into())?,
    };
    perform_then(vm, promise, [call.arg(0), call.arg(1)], capability)
}

pub fn catch(vm: Vm, call: &Call) -> Result {
    invoke_then(vm, call.this, [Value::UNDEFINED, call.arg(0)])
}

pub fn finally(vm: Vm, call: &Call) -> Result {
    let promise = vm.require_object(call.this, "The receiver of finally")?;
    let (constructor, callback) = (vm.species_constructor(promise, Intrinsic::Promise)?, call.arg(0));
    if !callback.is_callable(vm) {
        return invoke_then(vm, call.this, [callback; 2]);
    }
    let handler = |run| vm.new_function(run, JsString::EMPTY, 1, &[callback, constructor.into()]).map(Value::from);
    let fulfilled = handler(|vm, call| run_finally(vm, call, |vm, call| Ok(call.capture(vm, 0))))?;
    let rejected = handler(|vm, call| run_finally(vm, call, |vm, call| Err(vm.throw(call.capture(vm, 0)))))?;
    invoke_then(vm, call.this, [fulfilled, rejected])
}

/// Calls the callback of `finally`, waits for it, and then lets `restore` repeat how the promise ended.
fn run_finally(vm: Vm, call: &Call, restore: NativeFn) -> Result {
    let promise = coerce(vm, call.capture(vm, 1), vm.call(call.capture(vm, 0), Value::UNDEFINED, &[])?)?;
    vm.invoke(promise, atom::then, &[vm.new_function(restore, JsString::EMPTY, 0, &[call.arg(0)])?.into()])
}
