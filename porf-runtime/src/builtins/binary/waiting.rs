//! `Atomics.wait`, `waitAsync` and `notify`. Only the instance itself can notify its waiters.

use super::atomics::valid_index;
use crate::builtins::collections::{Cursor, Table};
use crate::builtins::host::timers;
use crate::builtins::promise::Promise;
use crate::builtins::typed_array::validate;
use crate::{Call, Class, ElementKind, Intrinsic, JsString, Object, Result, Root, TypedArray, Value, Values, Vm, atom};

/// The longest that a timer can wait: nearly 25 days.
const MAX_TIMEOUT: f64 = i32::MAX as f64;

/// The first argument, which is an `Int32Array` or a `BigInt64Array`, and whether its buffer is shared.
fn waitable(vm: Vm, call: &Call) -> Result<(TypedArray, bool)> {
    let array = validate(vm, call.arg(0))?;
    if !matches!(array.kind(vm), ElementKind::Int32 | ElementKind::BigInt64) {
        return Err(vm.type_error("Waiting needs an Int32Array or a BigInt64Array"));
    }
    Ok((array, array.buffer(vm)?.get(vm).is_shared()))
}

/// The address of an element, as a key. A shared buffer never moves or shrinks.
fn place(vm: Vm, array: TypedArray, index: usize) -> Value {
    (array.data(vm).addr() + index * array.kind(vm).size() as usize).into()
}

/// The start of DoWait: the place and the timeout, unless the element differs from what was expected.
fn begin(vm: Vm, call: &Call) -> Result<Option<(Value, f64)>> {
    let (array, true) = waitable(vm, call)? else { return Err(vm.type_error("Waiting needs a SharedArrayBuffer")) };
    let (index, kind) = (valid_index(vm, array, call.arg(1))?, array.kind(vm));
    let expected = vm.element_value(kind, vm.element_bits(kind, call.arg(2))?)?;
    let timeout = Some(vm.to_number(call.arg(3))?).filter(|timeout| !timeout.is_nan()).unwrap_or(f64::INFINITY);
    let is_equal = vm.strict_equals(array.get(vm, index)?.unwrap_or(Value::UNDEFINED), expected)?;
    Ok(is_equal.then(|| (place(vm, array, index), timeout.max(0.0))))
}

pub fn wait(vm: Vm, call: &Call) -> Result {
    let Some((_, timeout)) = begin(vm, call)? else { return Ok(vm.string("not-equal")?.into()) };
    if timeout > MAX_TIMEOUT {
        return Err(vm.type_error("Atomics.wait would never return: no other thread shares this memory"));
    }
    let (mut left, nap) = (timeout, if vm.state().exchange.expects_halts { 10.0 } else { timeout });
    while left > 0.0 {
        vm.check_stack()?;
        (vm.host().sleep)(left.min(nap));
        left -= nap;
    }
    Ok(vm.string("timed-out")?.into())
}

pub fn wait_async(vm: Vm, call: &Call) -> Result {
    let value: Value = match begin(vm, call)? {
        None => vm.string("not-equal")?.into(),
        Some((_, 0.0)) => vm.string("timed-out")?.into(),
        Some((place, timeout)) => add_waiter(vm, call.arg(0), place, timeout)?.into(),
    };
    let result = vm.new_object()?;
    vm.create_data_property(result, vm.key("async")?, value.is_object())?;
    vm.create_data_property(result, atom::value, value).map(|()| result.into())
}

/// The map from each place to its waiters. Those map a promise to its timer and to the array, which that keeps alive.
fn places(vm: Vm) -> Result<Table> {
    if vm.root(Root::Waiters).is_none() {
        vm.set_root(Root::Waiters, Table::new(vm, Class::Map, Intrinsic::MapPrototype)?.0);
    }
    Ok(Table(Object::at(vm.root(Root::Waiters).map_or(0, Value::payload))))
}

fn waiters(vm: Vm, place: Value) -> Result<Option<Table>> {
    Ok(places(vm)?.get(vm, place)?.and_then(Value::as_object).map(Table))
}

fn add_waiter(vm: Vm, array: Value, place: Value, timeout: f64) -> Result<Promise> {
    let (promise, mut timer) = (Promise::new(vm)?, Value::UNDEFINED);
    if timeout <= MAX_TIMEOUT {
        let expire = |vm, call: &Call| wake(vm, call.capture(vm, 0), call.capture(vm, 1), "timed-out").map(Value::from);
        let function = vm.new_function(expire, JsString::EMPTY, 0, &[place, promise.into()])?;
        timer =
            timers::set_timeout(vm, &Call { args: &[function.into(), libm::ceil(timeout).into()], ..Call::bare() })?;
    }
    let waiters = waiters(vm, place)?.map_or_else(|| Table::new(vm, Class::Map, Intrinsic::MapPrototype), Ok)?;
    waiters.set(vm, promise.into(), vm.values_from(&[timer, array])?.into())?;
    places(vm)?.set(vm, place, waiters.0.into()).map(|()| promise)
}

fn wake(vm: Vm, place: Value, promise: Value, outcome: &str) -> Result<()> {
    if let Some(waiters) = waiters(vm, place)?
        && waiters.delete(vm, promise)?
    {
        if waiters.size(vm) == 0 {
            places(vm)?.delete(vm, place)?;
        }
        Promise::known(promise).fulfill(vm, vm.string(outcome)?.into())?;
    }
    Ok(())
}

pub fn notify(vm: Vm, call: &Call) -> Result {
    let (array, shared) = waitable(vm, call)?;
    let index = valid_index(vm, array, call.arg(1))?;
    let limit = call.arg(2).defined().map_or(Ok(f64::INFINITY), |count| vm.to_integer(count))? as u32;
    let place = place(vm, array, index);
    let Some(waiters) = waiters(vm, place)?.filter(|_| shared) else { return Ok(Value::int(0)) };
    let (mut cursor, count) = (Cursor::default(), waiters.size(vm).min(limit));
    for waiter in (0..count).map_while(|_| waiters.next(vm, &mut cursor)) {
        timers::clear(vm, &Call { args: &[Values::at(waiter.value.payload()).get(vm, 0)], ..Call::bare() })?;
        wake(vm, place, waiter.key, "ok")?;
    }
    Ok(count.into())
}
