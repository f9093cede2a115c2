//! Reports the promises that are rejected and still have no handler when the queue of jobs is empty.

use alloc::collections::VecDeque;

use super::{HANDLED, Promise, RESULT};
use crate::heap::system::may_take;
use crate::{Gc, Payload, Result, Root, Tracer, Vm};

#[derive(Default)]
struct Rejections {
    promises: VecDeque<Promise>,
    /// The length at which those that have since been handled are dropped.
    limit: usize,
    /// [`report`] is waiting for the queue to empty.
    scheduled: bool,
    ignored: bool,
}

impl Payload for Rejections {
    fn trace(&self, tracer: &mut Tracer) {
        self.promises.iter().for_each(|&promise| tracer.value(promise));
    }
}

fn rejections<'a>(vm: Vm) -> Result<&'a mut Rejections> {
    let rejections =
        vm.root(Root::Rejections).map_or_else(|| Gc::new(vm, Rejections::default()), |it| Ok(Gc::from_value(it)))?;
    vm.set_root(Root::Rejections, rejections);
    Ok(rejections.get_mut(vm))
}

/// HostPromiseRejectionTracker.
pub(super) fn track(vm: Vm, promise: Promise) -> Result<()> {
    let rejections = rejections(vm)?;
    if rejections.ignored {
        return Ok(());
    }
    if rejections.promises.len() >= rejections.limit {
        rejections.promises.retain(|promise| promise.flags(vm) & HANDLED == 0);
        rejections.limit = 2 * rejections.promises.len() + 32;
    }
    let length = rejections.promises.len();
    if length == rejections.promises.capacity()
        && !(may_take(2 * length * size_of::<Promise>()) && rejections.promises.try_reserve(1).is_ok())
    {
        return Err(vm.out_of_memory());
    }
    rejections.promises.push_back(promise);
    if !core::mem::replace(&mut rejections.scheduled, true) {
        vm.when_idle(report);
    }
    Ok(())
}

/// Throws the reason of the first, and leaves the others for the next time.
fn report(vm: Vm) -> Result<()> {
    let rejections = rejections(vm)?;
    while let Some(promise) = rejections.promises.pop_front() {
        if promise.flags(vm) & HANDLED == 0 {
            vm.when_idle(report);
            return Err(vm.throw(promise.0.field(vm, RESULT)));
        }
    }
    rejections.scheduled = false;
    Ok(())
}

impl Vm {
    /// From now on, a rejection that nothing handles is no error.
    pub fn ignore_rejections(self) -> Result<()> {
        rejections(self).map(|rejections| rejections.ignored = true)
    }

    /// Says that the host will look at how a promise ends, so that its rejection is not reported as unhandled.
    pub fn mark_handled(self, promise: crate::Object) {
        Promise::of(self, promise.into()).inspect(|promise| promise.add_flags(self, HANDLED));
    }
}
