//! Instances, and the way into and out of a call.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::io::{self, Write};
use std::thread::LocalKey;

use porf_abi::tags;
use porf_runtime::{Host, Program, Stream, Vm};

use crate::error::{Error, ErrorKind, Result};
use crate::registry::Registration;
use crate::{ReturnValue, thread};

/// The host calls of a Rust program.
pub static HOST: Host = porf_host::host(write);

/// `console` shares Rust's streams, so that their output comes in order. As in Node, it ignores failures.
fn write(stream: Stream, bytes: &[u8]) {
    let _ = match stream {
        Stream::Output => io::stdout().write_all(bytes),
        Stream::Error => io::stderr().write_all(bytes),
    };
}

/// The limits of an instance, for `Instance::with_options`.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    memory_limit: Option<usize>,
    reservation: Option<usize>,
    collect_always: bool,
}

impl Options {
    /// No limit on memory, and the largest reservation.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most memory that the instance's objects and buffers may take. Beyond it, JS throws a `RangeError`.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// The address space to set aside for the heap, which takes memory only as it is used. It is at least 64 MB. The
    /// default is the most, 4 GB, or 256 MB on a 32-bit target. The contents of typed arrays lie outside it.
    pub fn reservation(self, bytes: usize) -> Self {
        Self { reservation: Some(bytes), ..self }
    }

    /// Runs the collector at every allocation, to find faults in porf.
    #[doc(hidden)]
    pub fn collect_always(self) -> Self {
        Self { collect_always: true, ..self }
    }
}

/// What all instances of a module share.
pub struct Module {
    /// Its code.
    pub program: Program,
    /// The number of files whose top-level code an instance starts by running.
    pub entries: u32,
}

/// A call needs only `&self`, since JS may call back into Rust and Rust into the same instance. It is not `Sync`.
pub struct Instance {
    registration: Registration,
    is_running: Cell<bool>,
}

impl Instance {
    /// Makes an instance and runs the top-level code.
    pub fn new(module: &'static Module, options: Options) -> Result<Self> {
        let defaults = porf_runtime::Options::default();
        let options = porf_runtime::Options {
            memory_limit: options.memory_limit.unwrap_or(defaults.memory_limit),
            reservation: options.reservation.unwrap_or(defaults.reservation),
            collect_always: options.collect_always,
        };
        let registration = loop {
            let instance = porf_runtime::Instance::new(&module.program, &HOST, options)
                .ok_or_else(|| Error::new(ErrorKind::Unavailable, "there is not enough memory for a JS instance"))?;
            if let Some(registration) = Registration::new(instance) {
                break registration;
            }
        };
        let instance = Self { registration, is_running: Cell::new(false) };
        for entry in 0..module.entries {
            instance.call(false, |vm| Error::catch(vm, vm.run_entry(entry)).map(|_| ReturnValue::UNDEFINED))?;
        }
        Ok(instance)
    }

    /// Enters the instance for `call`, and then runs the promise jobs that it left. `has_heap_arguments` is a
    /// constant where this is inlined, so a call on numbers pays nothing for the others.
    #[inline(always)]
    pub fn call(&self, has_heap_arguments: bool, call: impl FnOnce(Vm) -> Result<ReturnValue>) -> Result<ReturnValue> {
        let stack = thread::stack()?;
        let vm = self.registration.claim();
        // SAFETY: this thread has claimed the instance, and runs on that stack.
        unsafe { vm.enter(stack) };
        let entry = Entry {
            instance: self,
            was_running: self.is_running.replace(true),
            arguments: has_heap_arguments.then(|| (vm, vm.argument_mark())),
        };
        let result = call(vm)?;
        if result.r#type == tags::THROW || vm.has_jobs() { finish(vm, result, !entry.was_running) } else { Ok(result) }
    }
}

#[cold]
fn finish(vm: Vm, result: ReturnValue, is_outermost: bool) -> Result<ReturnValue> {
    let result = if result.r#type == tags::THROW { Err(Error::from_ticket(vm, result)) } else { Ok(result) };
    let mut jobs = Ok(());
    // One job's failure must not leave the others to some later call.
    while is_outermost && vm.has_jobs() {
        jobs = jobs.and(Error::catch(vm, vm.run_jobs()));
    }
    result.and_then(|value| jobs.map(|()| value))
}

/// Undoes what a call set up, however it ends.
struct Entry<'a> {
    instance: &'a Instance,
    was_running: bool,
    /// Where the runtime's list of arguments ended before this call.
    arguments: Option<(Vm, usize)>,
}

impl Drop for Entry<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some((vm, mark)) = self.arguments {
            vm.release_arguments(mark);
        }
        self.instance.is_running.set(self.was_running);
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.registration.id().fmt(f)
    }
}

/// The instance that a module's free functions use on one thread.
#[derive(Default)]
pub struct Local(OnceCell<Instance>);

impl Local {
    /// Has no instance until the first call.
    pub const fn new() -> Self {
        Self(OnceCell::new())
    }

    /// Calls `call` with this thread's instance of `module`.
    #[inline(always)]
    pub fn with(
        key: &'static LocalKey<Self>,
        module: &'static Module,
        call: impl FnOnce(&Instance) -> Result<ReturnValue>,
    ) -> Result<ReturnValue> {
        let result = key.try_with(
            #[inline(always)]
            |local| call(if let Some(instance) = local.0.get() { instance } else { local.create(module)? }),
        );
        result.unwrap_or_else(|_| {
            Err(Error::new(ErrorKind::Unavailable, "this thread is exiting, and its JS instance has been dropped"))
        })
    }

    /// If the top-level code throws, the next call tries again.
    #[cold]
    fn create(&self, module: &'static Module) -> Result<&Instance> {
        let instance = Instance::new(module, Options::new())?;
        Ok(self.0.get_or_init(|| instance))
    }
}
