//! The Rust futures that JS awaits, and its timers.
//!
//! An instance has no executor. Whichever [`Promise`](crate::Promise) of it is polled runs all that is ready, so each
//! event wakes every one that waits.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use porf_runtime::Value as Raw;

use crate::access::{Core, lock};
use crate::alarm;
use crate::error::{Error, Result};
use crate::handle::Handle;

/// Converts what a future has given.
pub(crate) type Outcome = Box<dyn FnOnce(&Core) -> Result<Raw>>;

struct Task {
    future: Pin<Box<dyn Future<Output = Outcome> + Send>>,
    promise: Handle,
    waker: Waker,
}

#[derive(Default)]
pub(crate) struct Tasks {
    pub wakeups: Arc<Wakeups>,
    running: RefCell<BTreeMap<u64, Task>>,
    last_id: Cell<u64>,
    /// When the alarm for the next timer rings.
    alarm: Cell<Option<Instant>>,
    /// The last halt: the newest id at that time, and its error.
    failure: RefCell<Option<(u64, Error)>>,
}

#[derive(Default)]
pub(crate) struct Wakeups {
    ready: Mutex<Vec<u64>>,
    pub waiting: Mutex<BTreeMap<u64, Waker>>,
}

impl Wake for Wakeups {
    fn wake(self: Arc<Self>) {
        let waiting = std::mem::take(&mut *lock(&self.waiting));
        waiting.into_values().for_each(Waker::wake);
    }
}

struct TaskWaker(u64, Arc<Wakeups>);

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        lock(&self.1.ready).push(self.0);
        self.1.wake_by_ref();
    }
}

impl Core {
    pub(crate) fn tasks(&self) -> &Tasks {
        self.extras().tasks.get_or_init(Tasks::default)
    }
}

impl Tasks {
    pub fn new_id(&self) -> u64 {
        self.last_id.replace(self.last_id.get() + 1) + 1
    }

    /// Gives the promise that stands for a future.
    pub fn spawn(&self, core: &Core, future: Pin<Box<dyn Future<Output = Outcome> + Send>>) -> Result<Raw> {
        core.check_allocator(size_of_val(&*future) + 3 * size_of::<Task>())?;
        let (id, promise) = (self.new_id(), core.catch(core.vm.new_host_promise())?);
        let waker = Waker::from(Arc::new(TaskWaker(id, self.wakeups.clone())));
        self.running
            .borrow_mut()
            .insert(id, Task { future, promise: Handle::new(core, promise)?, waker: waker.clone() });
        waker.wake();
        Ok(promise)
    }

    /// Runs a timer if one is due, and polls the futures that have been woken.
    pub fn advance(&self, core: &Core) -> Result<()> {
        let is_due = !core.vm.has_jobs() && core.vm.next_timer().is_some_and(|wait| wait <= 0.0);
        let mut result = if is_due { core.catch(core.vm.run_event()).map(drop) } else { Ok(()) };
        let ready = std::mem::take(&mut *lock(&self.wakeups.ready));
        for id in ready {
            // It is out of the map while it runs, since it may await this instance in turn.
            let Some(mut task) = self.running.borrow_mut().remove(&id) else { continue };
            match task.future.as_mut().poll(&mut Context::from_waker(&task.waker)) {
                Poll::Pending => _ = self.running.borrow_mut().insert(id, task),
                Poll::Ready(outcome) => {
                    let outcome = outcome(core).map_err(|error| error.throw(core));
                    result = result.and(core.catch(core.vm.settle_promise(task.promise.raw, outcome)));
                }
            }
        }
        result
    }

    /// Sees that those who wait are woken when the next timer is due.
    pub fn watch_timers(&self, core: &Core) {
        let Some(wait) = core.vm.next_timer().filter(|_| !lock(&self.wakeups.waiting).is_empty()) else { return };
        let now = Instant::now();
        let due = now + Duration::from_secs_f64(wait.max(0.0) / 1000.0);
        // The two clocks are read at different moments, so the same timer never seems due at quite the same time.
        if self.alarm.get().is_some_and(|alarm| now < alarm && alarm < due + Duration::from_micros(500)) {
            return;
        }
        self.alarm.set(Some(due));
        if wait <= 0.0 || alarm::set(due, self.wakeups.clone().into()).is_err() {
            self.wakeups.wake_by_ref();
        }
    }

    /// Ends the wait for every promise that is still pending.
    pub fn fail_all(&self, error: &Error) {
        self.failure.replace(Some((self.last_id.get(), error.clone())));
        self.wakeups.wake_by_ref();
    }

    pub fn failure(&self, id: u64) -> Option<Error> {
        self.failure.borrow().as_ref().filter(|(newest, _)| id <= *newest).map(|(_, error)| error.clone())
    }
}

/// Those who wait must learn that the instance is gone.
impl Drop for Tasks {
    fn drop(&mut self) {
        self.wakeups.wake_by_ref();
    }
}
