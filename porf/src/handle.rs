//! Keeps a value in an instance's heap alive from outside.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use porf_runtime::Value as Raw;

use crate::access::{Core, lock};
use crate::error::{Error, Result};

/// While there is one, its instance is entered only under the lock.
pub(crate) struct Handle {
    pub core: Arc<Core>,
    /// Cells do not move.
    pub raw: Raw,
    pub tag: i32,
    slot: u32,
    dropped: Arc<Dropped>,
}

/// The slots of handles that have been dropped. They wait here, so that dropping one never waits for JS.
#[derive(Default)]
struct Dropped {
    has_slots: AtomicBool,
    slots: Mutex<Vec<u32>>,
}

/// The handles of one instance.
#[derive(Default)]
pub(crate) struct Handles {
    count: Cell<usize>,
    /// How many slots `dropped` has room for.
    capacity: Cell<usize>,
    dropped: Arc<Dropped>,
}

impl Handles {
    /// Sees that dropping one more handle will need no memory.
    #[inline]
    fn reserve(&self) -> bool {
        self.count.get() < self.capacity.get() || {
            let mut slots = lock(&self.dropped.slots);
            let more = 2 * self.count.get() + 1 - slots.len();
            porf_runtime::grow(&mut slots, more).then(|| self.capacity.set(slots.capacity())).is_some()
        }
    }

    /// Lets go of what the dropped ones kept, and says whether any are left.
    pub fn sweep(&self, core: &Core) -> bool {
        if self.dropped.has_slots.load(Relaxed) {
            let mut slots = lock(&self.dropped.slots);
            self.dropped.has_slots.store(false, Relaxed);
            self.count.set(self.count.get() - slots.len());
            slots.drain(..).for_each(|slot| core.vm.release(slot));
        }
        self.count.get() > 0
    }
}

impl Handle {
    /// The thread is inside the instance.
    pub fn new(core: &Core, raw: Raw) -> Result<Self> {
        let (shared, handles) = (core.this.upgrade().ok_or_else(Error::stale)?, &core.extras().handles);
        core.share();
        handles.sweep(core);
        core.check_allocator(size_of::<Self>())?;
        core.catch(core.vm.insist(|| handles.reserve()))?;
        let (tag, slot) = (core.vm.host_tag(raw), core.catch(core.vm.retain(raw))?);
        handles.count.set(handles.count.get() + 1);
        Ok(Self { core: shared, raw, tag, slot, dropped: handles.dropped.clone() })
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut slots = lock(&self.dropped.slots);
        slots.push(self.slot);
        self.dropped.has_slots.store(true, Relaxed);
    }
}
