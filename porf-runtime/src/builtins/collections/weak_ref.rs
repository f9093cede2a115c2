//! `WeakRef`.

use super::weak::require_weak;
use crate::{Call, Class, Gc, Intrinsic, Payload, Result, Root, Tracer, Value, Vm};

struct Reference {
    /// `undefined` once it has been collected.
    target: Value,
    /// While the target is kept alive: the reference that was kept before this one, or `undefined`.
    kept_after: Option<Value>,
}

impl Payload for Reference {
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(earlier) = self.kept_after {
            tracer.values(&[self.target, earlier]);
        }
    }

    fn is_weak(&self) -> bool {
        true
    }

    fn sweep(&mut self, _: Vm, tracer: &Tracer) {
        if !tracer.is_alive(self.target) {
            self.target = Value::UNDEFINED;
        }
    }
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    call.require_new(vm, "WeakRef")?;
    let target = require_weak(vm, call.arg(0))?;
    let prototype = vm.prototype_for(call, Intrinsic::WeakRefPrototype)?;
    let reference = Gc::new(vm, Reference { target, kept_after: None })?;
    keep(vm, reference);
    Ok(vm.new_instance(Class::WeakRef, prototype, &[reference.into()])?.into())
}

pub fn deref(vm: Vm, call: &Call) -> Result {
    Ok(keep(vm, vm.this_of_class(call.this, Class::WeakRef)?.payload(vm, 0)))
}

/// AddToKeptObjects. Gives the target.
fn keep(vm: Vm, reference: Gc<Reference>) -> Value {
    if reference.get(vm).kept_after.is_none() {
        let earlier = vm.root(Root::KeptObjects).unwrap_or(Value::UNDEFINED);
        if earlier.is_undefined() {
            vm.when_idle(release);
        }
        reference.get_mut(vm).kept_after = Some(earlier);
        vm.set_root(Root::KeptObjects, reference);
    }
    reference.get(vm).target
}

/// ClearKeptObjects.
fn release(vm: Vm) -> Result<()> {
    let mut next = vm.root(Root::KeptObjects);
    while let Some(reference) = next.and_then(Value::defined) {
        next = Gc::<Reference>::from_value(reference).get_mut(vm).kept_after.take();
    }
    vm.set_root(Root::KeptObjects, Value::UNDEFINED);
    Ok(())
}
