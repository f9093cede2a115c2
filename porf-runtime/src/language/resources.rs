//! The resources of a block with `using`, or of a disposable stack.

use crate::{Intrinsic, Object, Result, Value, Values, Vm, atom, attribute, symbol};

/// A list with three items for each resource: the value, the method or `undefined`, and its [`Disposal`].
const STACK: u32 = 0;
/// What is being thrown, or a hole.
const ERROR: u32 = 1;
const NEEDS_AWAIT: u32 = 2;
const HAS_AWAITED: u32 = 3;

#[derive(Clone, Copy)]
pub enum Disposal {
    Sync,
    Async,
    /// `await using` of something that has only `Symbol.dispose`: what that gives is not awaited, but `undefined` is.
    Fallback,
}

pub fn new_resources(vm: Vm) -> Result<Values> {
    vm.values_from(&[vm.new_array(0)?.into(), Value::HOLE, Value::FALSE, Value::FALSE])
}

pub fn push(vm: Vm, resources: Value, value: Value, method: Value, disposal: Disposal) -> Result<()> {
    vm.as_list(resources.known_values().get(vm, STACK)).extend(vm, &[value, method, Value::int(disposal as i32)])
}

pub fn add_resource(vm: Vm, resources: Value, value: Value, is_async: Value) -> Result<()> {
    let is_async = is_async.is_set();
    if value.is_nullish() {
        return if is_async { push(vm, resources, value, Value::UNDEFINED, Disposal::Async) } else { Ok(()) };
    }
    vm.require_object(value, "A resource")?;
    if is_async && let Some(method) = vm.get_method(value, symbol::asyncDispose)? {
        return push(vm, resources, value, method.into(), Disposal::Async);
    }
    let method = vm.get_method(value, symbol::dispose)?.ok_or_else(|| vm.type_error("The object is not disposable"))?;
    push(vm, resources, value, method.into(), if is_async { Disposal::Fallback } else { Disposal::Sync })
}

pub fn record_error(vm: Vm, resources: Value, error: Value) -> Result<()> {
    let resources = resources.known_values();
    match resources.get(vm, ERROR).present() {
        Some(earlier) => resources.set(vm, ERROR, suppress(vm, error, earlier)?),
        None => resources.set(vm, ERROR, error),
    }
    Ok(())
}

fn suppress(vm: Vm, error: Value, suppressed: Value) -> Result<Object> {
    let both = vm.new_error(Intrinsic::SuppressedErrorPrototype, None)?;
    vm.add_property(both, atom::error, error, attribute::HIDDEN)?;
    vm.add_property(both, atom::suppressed, suppressed, attribute::HIDDEN)?;
    Ok(both)
}

pub fn dispose_resources(vm: Vm, resources: Value) -> Result {
    let state = resources.known_values();
    let stack = vm.as_list(state.get(vm, STACK));
    loop {
        let last = stack.items(vm).last_chunk::<3>().copied();
        let owes_await = state.get(vm, NEEDS_AWAIT) == Value::TRUE && state.get(vm, HAS_AWAITED) == Value::FALSE;
        if owes_await && last.is_none_or(|[.., disposal]| disposal == Value::int(Disposal::Sync as i32)) {
            state.set(vm, NEEDS_AWAIT, false);
            return Ok(Value::UNDEFINED);
        }
        let Some([value, method, disposal]) = last else {
            return state.get(vm, ERROR).present().map_or(Ok(Value::HOLE), |error| Err(vm.throw(error)));
        };
        stack.resize(vm, stack.len(vm) - 3)?;
        if method.is_undefined() {
            state.set(vm, NEEDS_AWAIT, true);
            continue;
        }
        let result = vm.catch(vm.call(method, value, &[]));
        if let Err(error) = result {
            record_error(vm, resources, error)?;
        }
        let awaited = match result {
            _ if disposal == Value::int(Disposal::Fallback as i32) => Value::UNDEFINED,
            Ok(result) if disposal == Value::int(Disposal::Async as i32) => result,
            _ => continue,
        };
        state.set(vm, HAS_AWAITED, true);
        return Ok(awaited);
    }
}
