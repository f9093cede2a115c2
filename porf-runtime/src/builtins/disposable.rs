//! `DisposableStack` and `AsyncDisposableStack`. The variant of a method that both have is 1 for the latter.

use super::promise::{self, Handlers, Promise};
use crate::language::resources::{self, Disposal};
use crate::{Call, Class, Intrinsic, JsString, Object, Result, Value, Vm};

/// The field that holds the resources, or `undefined` once the stack is disposed.
const RESOURCES: u32 = 0;

fn kind(vm: Vm, call: &Call) -> (Class, Intrinsic, Disposal) {
    match call.variant(vm) {
        0 => (Class::DisposableStack, Intrinsic::DisposableStackPrototype, Disposal::Sync),
        _ => (Class::AsyncDisposableStack, Intrinsic::AsyncDisposableStackPrototype, Disposal::Async),
    }
}

fn this_stack(vm: Vm, call: &Call) -> Result<Object> {
    vm.this_of_class(call.this, kind(vm, call).0)
}

fn pending(vm: Vm, call: &Call) -> Result {
    let resources = this_stack(vm, call)?.field(vm, RESOURCES).defined();
    resources.ok_or_else(|| vm.error(Intrinsic::ReferenceError, "The stack is already disposed", &[]))
}

/// Leaves the stack disposed.
fn take(vm: Vm, call: &Call) -> Result<Option<Value>> {
    let stack = this_stack(vm, call)?;
    let resources = stack.field(vm, RESOURCES);
    stack.set_field(vm, RESOURCES, Value::UNDEFINED);
    Ok(resources.defined())
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let (class, default, _) = kind(vm, call);
    let name = if class == Class::DisposableStack { "DisposableStack" } else { "AsyncDisposableStack" };
    let prototype = vm.prototype_from(call.require_new(vm, name)?, default)?;
    Ok(vm.new_instance(class, prototype, &[resources::new_resources(vm)?.into()])?.into())
}

pub fn disposed(vm: Vm, call: &Call) -> Result {
    Ok(this_stack(vm, call)?.field(vm, RESOURCES).is_undefined().into())
}

pub fn use_resource(vm: Vm, call: &Call) -> Result {
    resources::add_resource(vm, pending(vm, call)?, call.arg(0), call.variant(vm).into())?;
    Ok(call.arg(0))
}

pub fn adopt(vm: Vm, call: &Call) -> Result {
    let (resources, callback) = (pending(vm, call)?, vm.require_callable(call.arg(1))?);
    let run = |vm: Vm, call: &Call| vm.call(call.capture(vm, 0), Value::UNDEFINED, &[call.capture(vm, 1)]);
    let method = vm.new_function(run, JsString::EMPTY, 0, &[callback.into(), call.arg(0)])?;
    resources::push(vm, resources, Value::UNDEFINED, method.into(), kind(vm, call).2)?;
    Ok(call.arg(0))
}

pub fn defer(vm: Vm, call: &Call) -> Result {
    let (resources, callback) = (pending(vm, call)?, vm.require_callable(call.arg(0))?);
    resources::push(vm, resources, Value::UNDEFINED, callback.into(), kind(vm, call).2).map(Value::from)
}

pub fn move_resources(vm: Vm, call: &Call) -> Result {
    let (class, prototype, _) = kind(vm, call);
    let moved = vm.new_instance(class, prototype, &[pending(vm, call)?])?;
    take(vm, call)?;
    Ok(moved.into())
}

pub fn dispose(vm: Vm, call: &Call) -> Result {
    take(vm, call)?.map(|resources| resources::dispose_resources(vm, resources)).transpose()?;
    Ok(Value::UNDEFINED)
}

pub fn dispose_async(vm: Vm, call: &Call) -> Result {
    promise::promising(vm, |promise| match take(vm, call)? {
        Some(resources) => continue_disposal(vm, [resources, promise.into(), Value::UNDEFINED]),
        None => promise.resolve(vm, Value::UNDEFINED),
    })
}

fn continue_disposal(vm: Vm, [resources, promise, _]: [Value; 3]) -> Result<()> {
    static AWAITED: Handlers = Handlers {
        fulfilled: continue_disposal,
        rejected: |vm, job @ [resources, _, reason]| {
            resources::record_error(vm, resources, reason)?;
            continue_disposal(vm, job)
        },
    };
    loop {
        let awaited = match resources::dispose_resources(vm, resources) {
            Ok(awaited) if !awaited.is_hole() => awaited,
            end => return Promise::known(promise).complete(vm, end.map(|_| Value::UNDEFINED)),
        };
        match vm.catch(promise::when_settled(vm, awaited, &AWAITED, resources, promise)) {
            Ok(()) => return Ok(()),
            Err(error) => resources::record_error(vm, resources, error)?,
        }
    }
}
