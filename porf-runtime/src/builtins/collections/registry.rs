//! `FinalizationRegistry`.
//!
//! The registrations with one token share a *group*: a record of how many are waiting, or of `undefined` once they have
//! been unregistered. So `unregister` takes constant time, and the next collection drops them.

use alloc::vec::Vec;

use super::weak::{WeakTable, require_weak};
use crate::{Call, Class, Gc, Intrinsic, Payload, Result, Tracer, Value, Vm};

const REGISTRATIONS: u32 = 0;
/// The group of each token.
const GROUPS: u32 = 1;

struct Registration {
    /// `undefined` once it is dead, while the queue of jobs has no room.
    target: Value,
    held: Value,
    /// `undefined` if there is no token.
    group: Value,
}

struct Registrations {
    callback: Value,
    all: Vec<Registration>,
}

impl Payload for Registrations {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(self.callback);
        self.all.iter().for_each(|registration| tracer.values(&[registration.held, registration.group]));
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn sweep(&mut self, vm: Vm, tracer: &Tracer) {
        self.all.retain_mut(|Registration { target, held, group }| {
            let waiting = add_to_group(vm, *group, 0);
            if !waiting || target.is_cell() && tracer.is_alive(*target) {
                return waiting;
            }
            *target = Value::UNDEFINED;
            vm.has_room_for_jobs(1).then(|| vm.enqueue_reserved_job(clean_up, [self.callback, *held, *group])).is_none()
        });
    }
}

/// Changes a group's count, or gives false if it has been unregistered.
fn add_to_group(vm: Vm, group: Value, change: i32) -> bool {
    let Some(group) = group.as_values() else { return true };
    group.get(vm, 0).as_int().inspect(|count| group.set(vm, 0, count + change)).is_some()
}

fn clean_up(vm: Vm, [callback, held, group]: [Value; 3]) -> Result<()> {
    if add_to_group(vm, group, -1) { vm.call(callback, Value::UNDEFINED, &[held]).map(drop) } else { Ok(()) }
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    call.require_new(vm, "FinalizationRegistry")?;
    let callback = vm.require_callable(call.arg(0))?.into();
    let prototype = vm.prototype_for(call, Intrinsic::FinalizationRegistryPrototype)?;
    let fields =
        [Gc::new(vm, Registrations { callback, all: Vec::new() })?.into(), Gc::new(vm, WeakTable::default())?.into()];
    Ok(vm.new_instance(Class::FinalizationRegistry, prototype, &fields)?.into())
}

pub fn register(vm: Vm, call: &Call) -> Result {
    let registry = vm.this_of_class(call.this, Class::FinalizationRegistry)?;
    let (target, held) = (require_weak(vm, call.arg(0))?, call.arg(1));
    if target == held {
        return Err(vm.type_error("The target and the held value must not be the same"));
    }
    let group = call
        .arg(2)
        .defined()
        .map_or(Ok(Value::UNDEFINED), |token| group_of(vm, registry.payload(vm, GROUPS), token))?;
    let registrations = registry.payload::<Registrations>(vm, REGISTRATIONS);
    let length = registrations.get(vm).all.len();
    if length == registrations.get(vm).all.capacity() {
        registrations.charge(vm, (2 * length + 4) * size_of::<Registration>())?;
        registrations.get_mut(vm).all.try_reserve(1).map_err(|_| vm.out_of_memory())?;
    }
    registrations.get_mut(vm).all.push(Registration { target, held, group });
    add_to_group(vm, group, 1);
    Ok(Value::UNDEFINED)
}

fn group_of(vm: Vm, groups: Gc<WeakTable>, token: Value) -> Result {
    if let Some(group) = groups.find(vm, require_weak(vm, token)?) {
        return Ok(group);
    }
    let group = vm.values_from(&[Value::int(0)])?.into();
    groups.insert(vm, token, group).map(|()| group)
}

pub fn unregister(vm: Vm, call: &Call) -> Result {
    let groups = vm.this_of_class(call.this, Class::FinalizationRegistry)?.payload::<WeakTable>(vm, GROUPS);
    let Some(group) = groups.remove(vm, require_weak(vm, call.arg(0))?).and_then(Value::as_values) else {
        return Ok(Value::FALSE);
    };
    let waiting = group.get(vm, 0) != Value::int(0);
    group.set(vm, 0, Value::UNDEFINED);
    Ok(waiting.into())
}
