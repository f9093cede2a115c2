//! What an instance keeps once it has handles, callbacks, futures or limits on its time.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::Ordering::Relaxed;

use porf_runtime::Value as Raw;

use crate::access::{Core, Extension};
use crate::callback::Callbacks;
use crate::error::{Error, ErrorKind, Result};
use crate::handle::Handles;
use crate::limits::{self, Limits};
use crate::tasks::Tasks;

#[derive(Default)]
pub(crate) struct Extras {
    pub handles: Handles,
    pub callbacks: Callbacks,
    pub limits: OnceCell<Limits>,
    pub tasks: OnceCell<Tasks>,
    /// A panic that is waiting for JS to unwind.
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
    /// The last Rust error that was thrown into JS: the value, its slot among the handles, and the error.
    pub thrown: RefCell<Option<(Raw, u32, Error)>>,
}

impl Core {
    #[inline]
    pub(crate) fn extras(&self) -> &Extras {
        let extension = self.extension().unwrap_or_else(|| self.add_extras());
        // SAFETY: `add_extras` alone gives a core its extension.
        unsafe { &*std::ptr::from_ref(extension).cast::<Extras>() }
    }

    #[cold]
    fn add_extras(&self) -> &dyn Extension {
        self.extend(Box::new(Extras::default()))
    }
}

impl Extension for Extras {
    fn begin(&self, core: &Core) -> Result<bool> {
        let has_handles = self.handles.sweep(core);
        Ok(self.limits.get().map_or(Ok(false), Limits::begin)? || has_handles)
    }

    fn check_halt(&self, core: &Core, is_outermost: bool) -> Result<()> {
        let reasons = core.vm.halt_flag().fetch_and(!limits::PANICKED, Relaxed);
        let error = match reasons {
            0 => return Ok(()),
            limits::PANICKED => Error::new(ErrorKind::Interrupted, "a panic in Rust has stopped the instance's JS"),
            _ => limits::error(reasons),
        };
        // Any async function may have been among those that were cut short.
        self.tasks.get().filter(|_| is_outermost).inspect(|tasks| tasks.fail_all(&error));
        self.panic.take().map_or(Err(error), |panic| std::panic::resume_unwind(panic))
    }

    fn end(&self, core: &Core, is_outermost: bool) -> Option<Box<dyn Send>> {
        if is_outermost {
            self.limits.get().inspect(|limits| limits.end());
            self.tasks.get().inspect(|tasks| tasks.watch_timers(core));
        }
        self.callbacks.end(core, is_outermost)
    }

    fn origin(&self, thrown: Raw) -> Option<Error> {
        self.thrown.borrow().as_ref().filter(|last| last.0 == thrown).map(|last| last.2.clone())
    }

    fn close(&self) {
        self.limits.get().inspect(|limits| limits.close());
    }
}
