//! The way into and out of an instance.
//!
//! Invariant: one thread at a time is inside. While the instance has no handles, only its owner can start a call, so
//! the instance is *biased* to the thread that last did, and that thread takes no lock. Every other way in takes the
//! lock, and keeps it until its outermost call ends.

use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use porf_abi::tags;
use porf_runtime::{Throw, Value as Raw, Vm};

use crate::error::{Error, ErrorKind, Result};
use crate::instance::Module;
use crate::{ReturnValue, thread};

/// No thread has this id.
const NOBODY: usize = 0;

/// What an instance, its handles and its callbacks share.
pub struct Core {
    pub(crate) vm: Vm,
    pub(crate) id: u32,
    pub(crate) module: &'static Module,
    pub(crate) this: Weak<Self>,
    bias: AtomicUsize,
    holder: AtomicUsize,
    lock: Mutex<()>,
    // The rest belongs to the thread that is inside.
    guard: Cell<Option<MutexGuard<'static, ()>>>,
    is_running: Cell<bool>,
    /// Whether the end of a call has more to do than usual.
    is_unsettled: Cell<bool>,
    is_closed: Cell<bool>,
    /// Only `destroy` drops it, so that dropping a core links none of the runtime.
    runtime: Cell<Option<ManuallyDrop<porf_runtime::Instance>>>,
    /// [`Self::text`]. A program that makes no instance can show a `ReturnValue` without linking that.
    pub(crate) read_text: fn(&Self, ReturnValue, bool) -> Result<String>,
    extension: UnsafeCell<Option<Box<dyn Extension>>>,
    /// The bytes that the conversion in progress has copied out of JS.
    pub(crate) copied: Cell<usize>,
}

// SAFETY: by the invariant, threads take turns with what is not atomic. A guard is dropped by the thread that made it,
// and whatever else an instance keeps after a call is `Send`.
unsafe impl Send for Core {}
// SAFETY: as above.
unsafe impl Sync for Core {}

/// The part of an instance that only handles, callbacks and limits need. A program without them does not link it.
pub(crate) trait Extension {
    /// An outermost call starts, under the lock. Gives true if the next must take the lock too.
    fn begin(&self, core: &Core) -> Result<bool>;
    /// Gives the error, or resumes the panic, that JS was halted for.
    fn check_halt(&self, core: &Core, is_outermost: bool) -> Result<()>;
    /// A call ends, and its arguments with it. What this gives runs the user's code when it is dropped.
    fn end(&self, core: &Core, is_outermost: bool) -> Option<Box<dyn Send>>;
    /// The Rust error that a thrown value was made from.
    fn origin(&self, thrown: Raw) -> Option<Error>;
    /// The instance's memory is about to be freed.
    fn close(&self);
}

impl Core {
    pub(crate) fn new(runtime: porf_runtime::Instance, module: &'static Module) -> Arc<Self> {
        let vm = runtime.vm();
        let core = Arc::new_cyclic(|this| Self {
            vm,
            id: vm.id(),
            module,
            this: this.clone(),
            bias: NOBODY.into(),
            holder: NOBODY.into(),
            lock: Mutex::new(()),
            guard: Cell::new(None),
            is_running: Cell::new(false),
            is_unsettled: Cell::new(false),
            is_closed: Cell::new(false),
            runtime: Cell::new(Some(ManuallyDrop::new(runtime))),
            read_text: Self::text,
            extension: UnsafeCell::new(None),
            copied: Cell::new(0),
        });
        vm.set_embedder(Arc::as_ptr(&core).cast());
        core
    }

    /// The core of an instance that is running.
    #[inline]
    pub(crate) fn of<'a>(vm: Vm) -> &'a Self {
        // SAFETY: `new` set the pointer, and whoever has entered the instance keeps the core alive.
        unsafe { &*vm.embedder().cast() }
    }

    /// What the C functions take first.
    #[inline(always)]
    pub fn memory(&self) -> *mut u8 {
        self.vm.pointer(0)
    }

    /// Enters the instance for `call`, and then runs the promise jobs that it left. `has_heap_arguments` is a
    /// constant where this is inlined, so a call on numbers pays nothing for the others.
    ///
    /// The caller is the instance's owner, has a handle into it, or is inside it already.
    #[inline(always)]
    pub fn call<T>(&self, has_heap_arguments: bool, call: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let (stack, vm) = (thread::stack()?, self.vm);
        if self.bias.load(Relaxed) != thread::id() {
            self.acquire()?;
        }
        // SAFETY: this thread is the one inside, and runs on that stack.
        unsafe { vm.enter(stack) };
        let entry = Entry {
            core: self,
            was_running: self.is_running.replace(true),
            arguments: has_heap_arguments.then(|| vm.argument_mark()),
        };
        let mut result = call(self);
        if (result.is_err() || vm.has_jobs())
            && let Some(error) = self.finish(result.is_err(), !entry.was_running)
        {
            result = Err(error);
        }
        result
    }

    /// [`Self::call`], for a caller that has nothing but a ticket.
    pub(crate) fn visit<T>(&self, call: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        thread::stack()?;
        self.hold();
        if ![NOBODY, thread::id()].contains(&self.bias.load(Relaxed)) {
            self.release();
            return Err(Error::new(ErrorKind::Stale, "this JS value's instance was last called on another thread"));
        }
        self.is_unsettled.set(true);
        self.call(true, call)
    }

    /// The string that a ticket stands for if `is_exact`, and otherwise `String(value)`.
    fn text(&self, ticket: ReturnValue, is_exact: bool) -> Result<String> {
        self.visit(|core| {
            let source = core.source(core.redeem(ticket)?);
            if is_exact { source.text().map(String::from) } else { source.display() }
        })
    }

    /// Runs the jobs. Gives the error that takes the place of the call's own result, if there is one.
    #[cold]
    fn finish(&self, has_failed: bool, is_outermost: bool) -> Option<Error> {
        let mut error = None;
        // One job's failure must not leave the others to some later call.
        while is_outermost && self.vm.has_jobs() {
            error = error.or(self.catch(self.vm.run_jobs()).err());
        }
        self.extension()
            .and_then(|extension| extension.check_halt(self, is_outermost).err())
            .or(error.filter(|_| !has_failed))
    }

    #[inline(never)]
    fn acquire(&self) -> Result<()> {
        self.hold();
        let is_outermost = !self.is_running.get();
        let stays_locked = match self.extension() {
            _ if self.is_closed.get() => Err(Error::stale()),
            Some(extension) if is_outermost => extension.begin(self),
            _ => Ok(!is_outermost),
        };
        match stays_locked {
            Ok(stays_locked) => self.bias.store(if stays_locked { NOBODY } else { thread::id() }, Relaxed),
            Err(error) if is_outermost => {
                self.is_unsettled.set(false);
                self.release();
                return Err(error);
            }
            Err(error) => return Err(error),
        }
        self.is_unsettled.set(true);
        Ok(())
    }

    /// Whether this thread is in a call, for an instance that has handles.
    pub(crate) fn is_held(&self) -> bool {
        self.holder.load(Relaxed) == thread::id()
    }

    /// Takes the lock, unless this thread has it.
    fn hold(&self) {
        if !self.is_held() {
            let guard = lock(&self.lock);
            // SAFETY: `release` drops the guard before the call that borrows this core has returned.
            self.guard.set(Some(unsafe { std::mem::transmute::<MutexGuard<'_, ()>, MutexGuard<'static, ()>>(guard) }));
            self.holder.store(thread::id(), Relaxed);
        }
    }

    fn release(&self) {
        if self.is_held() {
            self.holder.store(NOBODY, Relaxed);
            self.guard.take();
        }
    }

    /// Lets other threads ask to come in, from within a call. They wait for it to end.
    #[inline]
    pub(crate) fn share(&self) {
        if self.bias.load(Relaxed) != NOBODY {
            self.hold();
            self.bias.store(NOBODY, Relaxed);
            self.unsettle();
        }
    }

    /// Has [`Extension::end`] called, up to the end of the outermost call.
    #[inline]
    pub(crate) fn unsettle(&self) {
        self.is_unsettled.set(true);
    }

    #[inline(never)]
    fn settle(&self) {
        let is_outermost = !self.is_running.get();
        let _dropped_outside = self.extension().and_then(|extension| extension.end(self, is_outermost));
        if is_outermost {
            self.is_unsettled.set(false);
            if self.is_closed.get() { self.destroy() } else { self.release() }
        }
    }

    /// Frees the instance: now, or at the end of the call of a handle that this thread is in.
    pub(crate) fn close(&self) {
        self.hold();
        self.is_closed.set(true);
        self.bias.store(NOBODY, Relaxed);
        if self.is_running.get() { self.unsettle() } else { self.destroy() }
    }

    fn destroy(&self) {
        self.extension().inspect(|extension| extension.close());
        self.runtime.take().map(ManuallyDrop::into_inner);
        // SAFETY: no call is in progress, so nothing refers to the extension.
        let _dropped_outside = unsafe { (*self.extension.get()).take() };
        self.release();
    }

    #[inline]
    pub(crate) fn extension(&self) -> Option<&dyn Extension> {
        // SAFETY: it is set once, and taken only when no call is in progress.
        unsafe { (*self.extension.get()).as_deref() }
    }

    pub(crate) fn extend(&self, extension: Box<dyn Extension>) -> &dyn Extension {
        debug_assert!(self.extension().is_none());
        // SAFETY: there is none yet for anything to refer to.
        unsafe { &**(*self.extension.get()).insert(extension) }
    }

    /// Takes the exception of a runtime operation that failed.
    #[inline]
    pub(crate) fn catch<T>(&self, result: Result<T, Throw>) -> Result<T> {
        result.map_err(|Throw| Error::thrown(self, self.vm.take_exception()))
    }

    /// Turns what a C function has thrown into an error.
    #[inline(always)]
    pub fn checked(&self, result: ReturnValue) -> Result<ReturnValue> {
        if result.r#type == tags::THROW { Err(self.thrown(result)) } else { Ok(result) }
    }

    #[cold]
    fn thrown(&self, ticket: ReturnValue) -> Error {
        self.redeem(ticket).map_or_else(|stale| stale, |value| Error::thrown(self, value))
    }

    #[inline]
    pub(crate) fn redeem(&self, pair: ReturnValue) -> Result<Raw> {
        self.vm.redeem(pair.value, pair.r#type).ok_or_else(Error::stale)
    }
}

/// Undoes what a call set up, however it ends.
struct Entry<'a> {
    core: &'a Core,
    was_running: bool,
    /// Where the runtime's list of arguments ended before this call.
    arguments: Option<usize>,
}

impl Drop for Entry<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(mark) = self.arguments {
            self.core.vm.release_arguments(mark);
        }
        self.core.is_running.set(self.was_running);
        if self.core.is_unsettled.get() {
            self.core.settle();
        }
    }
}

/// No panic leaves the data under this crate's locks half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
