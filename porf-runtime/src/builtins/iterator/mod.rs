//! `Iterator`, its prototype, and the `next` that all built-in iterators share.

pub mod adapters;
pub mod consumers;
pub mod helper;
pub mod joint;

use crate::{Call, Class, Intrinsic, IteratorRecord, Key, NativeIterator, Object, Result, Value, Vm, atom, symbol};

/// The `next` of the iterators whose brand is its variant.
pub fn next(vm: Vm, call: &Call) -> Result {
    let iterator = NativeIterator::with_brand(vm, call.this, call.variant(vm));
    vm.wrap_result(iterator.ok_or_else(|| vm.incompatible_receiver(call.this))?.step(vm)?)
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let new_target = call.require_new(vm, "Iterator")?;
    if new_target == call.callee {
        return Err(vm.type_error("Abstract class Iterator not directly constructable"));
    }
    Ok(vm.new_object_with(vm.prototype_from(new_target, Intrinsic::IteratorPrototype)?, 4)?.into())
}

/// The receiver of a method of `Iterator.prototype`.
fn this_iterator(vm: Vm, call: &Call) -> Result<Object> {
    vm.require_object(call.this, "An iterator")
}

/// GetIteratorDirect of the receiver, once `check` has read the arguments. If that throws, the receiver is closed.
fn open_checked<T>(vm: Vm, call: &Call, check: impl FnOnce() -> Result<T>) -> Result<(IteratorRecord, T)> {
    let iterator = this_iterator(vm, call)?;
    let checked = check().map_err(|_| vm.abort_iterator(iterator))?;
    Ok((IteratorRecord::direct(vm, iterator)?, checked))
}

fn open_with_callback(vm: Vm, call: &Call) -> Result<(IteratorRecord, Object)> {
    open_checked(vm, call, || vm.require_callable(call.arg(0)))
}

/// GetIteratorFlattenable, which rejects primitives.
fn flattenable(vm: Vm, value: Value) -> Result<IteratorRecord> {
    open_flattenable(vm, vm.require_object(value, "An iterable or iterator")?.into())
}

fn open_flattenable(vm: Vm, value: Value) -> Result<IteratorRecord> {
    match vm.get_method(value, symbol::iterator)? {
        Some(method) => IteratorRecord::from_method(vm, value, method),
        None => IteratorRecord::direct(vm, vm.require_object(value, "An iterator")?),
    }
}

pub fn from(vm: Vm, call: &Call) -> Result {
    let value = call.arg(0);
    let record = if value.is_string() { open_flattenable(vm, value)? } else { flattenable(vm, value)? };
    if vm.inherits_from(record.iterator, vm.intrinsic(Intrinsic::IteratorPrototype)?)? {
        return Ok(record.iterator.into());
    }
    let fields = [record.iterator.into(), record.next];
    Ok(vm.new_instance(Class::WrappedIterator, Intrinsic::WrapForValidIteratorPrototype, &fields)?.into())
}

pub fn wrapped_next(vm: Vm, call: &Call) -> Result {
    let wrapper = vm.this_of_class(call.this, Class::WrappedIterator)?;
    vm.call(wrapper.field(vm, 1), wrapper.field(vm, 0), &[])
}

pub fn wrapped_return(vm: Vm, call: &Call) -> Result {
    let iterator = vm.this_of_class(call.this, Class::WrappedIterator)?.field(vm, 0);
    vm.get_method(iterator, atom::return_)?
        .map_or_else(|| vm.wrap_result(None), |method| vm.call(method, iterator, &[]))
}

pub fn dispose(vm: Vm, call: &Call) -> Result {
    vm.get_method(call.this, atom::return_)?.map(|method| vm.call(method, call.this, &[])).transpose()?;
    Ok(Value::UNDEFINED)
}

pub fn get_constructor(vm: Vm, _: &Call) -> Result {
    vm.intrinsic(Intrinsic::Iterator).map(Value::from)
}

pub fn set_constructor(vm: Vm, call: &Call) -> Result {
    set_ignoring_prototype(vm, call, atom::constructor)
}

pub fn get_tag(vm: Vm, _: &Call) -> Result {
    vm.string("Iterator").map(Value::from)
}

pub fn set_tag(vm: Vm, call: &Call) -> Result {
    set_ignoring_prototype(vm, call, symbol::toStringTag)
}

/// SetterThatIgnoresPrototypeProperties.
fn set_ignoring_prototype(vm: Vm, call: &Call, key: Key) -> Result {
    let object = this_iterator(vm, call)?;
    if vm.is_intrinsic(object, Intrinsic::IteratorPrototype) {
        return Err(vm.cannot_assign(key));
    }
    let exists = vm.has_own_property(object, key)?;
    if exists { vm.set(object, key, call.arg(0)) } else { vm.create_data_property(object, key, call.arg(0)) }
        .map(Value::from)
}
