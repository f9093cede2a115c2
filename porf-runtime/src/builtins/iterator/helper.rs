//! Iterator Helper objects: the states of a generator, around a function that steps.

use crate::{Call, Intrinsic, IteratorRecord, NativeIterator, Result, StepFn, Value, Vm};

/// What one kind of helper does.
pub(super) struct Behaviour {
    pub step: StepFn,
    /// Closes the iterators that it has open.
    pub close: fn(Vm, NativeIterator) -> Result<()>,
}

const BEHAVIOUR: u32 = 0;
const STATE: u32 = 1;
/// The first of the fields that a behaviour is free to use.
pub(super) const OWN: u32 = 2;

const START: Value = Value::int(0);
const SUSPENDED: Value = Value::int(1);
const RUNNING: Value = Value::int(2);
const DONE: Value = Value::int(3);

/// There are at most six fields.
pub(super) fn new_helper(vm: Vm, behaviour: &'static Behaviour, own: &[Value]) -> Result {
    let mut fields = [Value::UNDEFINED; 8];
    // To the collector, an address looks like a tiny number.
    fields[BEHAVIOUR as usize] = Value::from_bits(core::ptr::from_ref(behaviour).expose_provenance() as u64);
    fields[STATE as usize] = START;
    fields[OWN as usize..][..own.len()].copy_from_slice(own);
    Ok(vm.new_iterator(Intrinsic::IteratorHelperPrototype, step, &fields)?.into())
}

fn behaviour(vm: Vm, helper: NativeIterator) -> &'static Behaviour {
    // SAFETY: `new_helper` stored the address of one that is static.
    unsafe { &*core::ptr::with_exposed_provenance(helper.get(vm, BEHAVIOUR).bits() as usize) }
}

/// The record in two fields, unless the first holds no object.
pub(super) fn record_at(vm: Vm, helper: NativeIterator, field: u32) -> Option<IteratorRecord> {
    helper.get(vm, field).as_object().map(|iterator| IteratorRecord { iterator, next: helper.get(vm, field + 1) })
}

pub(super) fn set_record(vm: Vm, helper: NativeIterator, field: u32, record: Option<IteratorRecord>) {
    helper.set(vm, field, record.map(|record| record.iterator));
    helper.set(vm, field + 1, record.map_or(Value::UNDEFINED, |record| record.next));
}

/// Says whether it has yet to finish.
fn is_live(vm: Vm, helper: NativeIterator) -> Result<bool> {
    vm.check_stack()?;
    match helper.get(vm, STATE) {
        RUNNING => Err(vm.type_error("Generator is already running")),
        state => Ok(state != DONE),
    }
}

fn step(vm: Vm, helper: NativeIterator) -> Result<Option<Value>> {
    if !is_live(vm, helper)? {
        return Ok(None);
    }
    helper.set(vm, STATE, RUNNING);
    let result = (behaviour(vm, helper).step)(vm, helper);
    helper.set(vm, STATE, if matches!(result, Ok(Some(_))) { SUSPENDED } else { DONE });
    result
}

/// `%IteratorHelperPrototype%.return`.
pub fn close(vm: Vm, call: &Call) -> Result {
    let helper = NativeIterator::of(vm, call.this, Intrinsic::IteratorHelperPrototype);
    let helper = helper.ok_or_else(|| vm.incompatible_receiver(call.this))?;
    if is_live(vm, helper)? {
        helper.set(vm, STATE, if helper.get(vm, STATE) == START { DONE } else { RUNNING });
        let result = (behaviour(vm, helper).close)(vm, helper);
        helper.set(vm, STATE, DONE);
        result?;
    }
    vm.wrap_result(None)
}
