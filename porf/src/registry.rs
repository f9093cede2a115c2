//! Finds the instance that issued a ticket, so that a [`ReturnValue`] can be read with nothing else at hand.
//!
//! Invariant: only an instance's owner, the last thread to have called it, touches its memory. The owner changes only
//! under the instance's lock, which a reader holds. So a call from the owner takes no lock at all.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use porf_runtime::{Value, Vm};

use crate::error::{Error, ErrorKind, Result};
use crate::{ReturnValue, thread};

/// Sorted by id.
static INSTANCES: Mutex<Vec<Arc<Shared>>> = Mutex::new(Vec::new());

struct Shared {
    id: u32,
    owner: AtomicUsize,
    instance: Mutex<porf_runtime::Instance>,
}

/// Keeps an instance alive and findable.
pub struct Registration {
    shared: Arc<Shared>,
    vm: Vm,
}

// SAFETY: the instance behind `vm` is `Send`, and `claim` takes it from the previous thread before giving `vm` out.
unsafe impl Send for Registration {}

impl Registration {
    /// `None` if a living instance has the same id, as one may once the ids have wrapped around.
    pub fn new(instance: porf_runtime::Instance) -> Option<Self> {
        let vm = instance.vm();
        let shared = Arc::new(Shared { id: vm.id(), owner: thread::id().into(), instance: Mutex::new(instance) });
        let mut instances = lock(&INSTANCES);
        let index = instances.binary_search_by_key(&shared.id, |other| other.id).err()?;
        instances.insert(index, shared.clone());
        Some(Self { shared, vm })
    }

    pub fn id(&self) -> u32 {
        self.shared.id
    }

    /// Makes this thread the owner.
    #[inline]
    pub fn claim(&self) -> Vm {
        if self.shared.owner.load(Ordering::Relaxed) != thread::id() {
            self.change_owner();
        }
        self.vm
    }

    #[cold]
    fn change_owner(&self) {
        let _no_reader = lock(&self.shared.instance);
        self.shared.owner.store(thread::id(), Ordering::Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&INSTANCES).retain(|other| !Arc::ptr_eq(other, &self.shared));
    }
}

/// Enters the instance of a heap result, and calls `read` with the value that it stands for.
pub fn read<T>(ticket: ReturnValue, read: impl FnOnce(Vm, Value) -> Result<T>) -> Result<T> {
    let shared = find(porf_runtime::ticket_instance(ticket.value)).ok_or_else(Error::stale)?;
    let instance = lock(&shared.instance);
    if shared.owner.load(Ordering::Relaxed) != thread::id() {
        return Err(Error::new(ErrorKind::Stale, "this JS value's instance was last called on another thread"));
    }
    let (vm, stack) = (instance.vm(), thread::stack()?);
    // SAFETY: this thread owns the instance for as long as it holds the lock, and runs on that stack.
    unsafe { vm.enter(stack) };
    read(vm, vm.redeem(ticket.value, ticket.r#type).ok_or_else(Error::stale)?)
}

fn find(id: u32) -> Option<Arc<Shared>> {
    let instances = lock(&INSTANCES);
    let index = instances.binary_search_by_key(&id, |shared| shared.id).ok()?;
    Some(instances[index].clone())
}

/// No panic leaves the data under these locks half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
