//! Instances, and their options.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::Arc;
use std::thread::LocalKey;
use std::time::Duration;

use porf_runtime::{Host, Program, Stream};

use crate::access::Core;
use crate::callback::Console;
use crate::error::{Error, ErrorKind, Result};
use crate::registry;

/// The host calls of a Rust program.
pub static HOST: Host = porf_host::host(write);

/// `console` shares Rust's streams, so that their output comes in order. As in Node, it ignores failures.
fn write(stream: Stream, bytes: &[u8]) {
    let _ = match stream {
        Stream::Output => io::stdout().write_all(bytes),
        Stream::Error => io::stderr().write_all(bytes),
    };
}

/// The limits and surroundings of an instance, for `Instance::with_options`.
///
/// ```
/// porf::porf_js! {
///     mod jobs {
///         #![interruptible]
///         function spin() { console.log("starting"); for (;;) {} }
///     }
/// }
///
/// let (sender, lines) = std::sync::mpsc::channel();
/// let options = porf::Options::new()
///     .memory_limit(16 << 20)
///     .time_limit(std::time::Duration::from_millis(200))
///     .console(move |_, line| _ = sender.send(line.to_owned()));
/// let mut js = jobs::Instance::with_options(options)?;
/// assert_eq!(js.spin().unwrap_err().kind(), porf::ErrorKind::TimedOut);
/// assert_eq!(lines.try_recv().as_deref(), Ok("starting"));
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    memory_limit: Option<usize>,
    reservation: Option<usize>,
    time_limit: Option<Duration>,
    /// With the function that installs it, so that only a program which sets one links that.
    console: Option<(Console, InstallConsole)>,
    collect_always: bool,
}

type InstallConsole = fn(&Core, Console);

impl Options {
    /// No limits, and the largest reservation.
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

    /// The longest that one call, one poll of a promise, or one file's top-level code may run. The module must have
    /// been built as interruptible.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Takes what each call of `console` writes, without its last line break, in place of standard output and error.
    pub fn console(self, write: impl Fn(Stream, &str) + Send + Sync + 'static) -> Self {
        Self { console: Some((Arc::new(write), Core::capture_console)), ..self }
    }

    /// Runs the collector at every allocation, to find faults in porf.
    #[doc(hidden)]
    pub fn collect_always(self) -> Self {
        Self { collect_always: true, ..self }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        options.field("memory_limit", &self.memory_limit).field("reservation", &self.reservation);
        options.field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

/// What all instances of a module share.
#[derive(Clone, Copy)]
pub struct Module {
    /// Its code.
    pub program: Program,
    /// The number of files whose top-level code an instance starts by running.
    pub entries: u32,
    /// [`Core::watch`], if its code is interruptible.
    pub watch: &'static [fn(&Core, Option<Duration>)],
}

/// A call needs only `&self`, since JS may call back into Rust and Rust into the same instance. It is not `Sync`.
pub struct Instance(Arc<Core>, PhantomData<Cell<()>>);

impl Instance {
    /// Makes an instance, lets `prepare` provide its imports, and runs the top-level code.
    pub fn new(module: &'static Module, options: Options, prepare: impl FnOnce(&Core) -> Result<()>) -> Result<Self> {
        let instance = Self::empty(module, options)?;
        instance.0.call(false, prepare)?;
        instance.run_entries().map(|()| instance)
    }

    fn empty(module: &'static Module, options: Options) -> Result<Self> {
        let defaults = porf_runtime::Options::default();
        let limits = porf_runtime::Options {
            memory_limit: options.memory_limit.unwrap_or(defaults.memory_limit),
            reservation: options.reservation.unwrap_or(defaults.reservation),
            collect_always: options.collect_always,
        };
        if options.time_limit.is_some() && module.watch.is_empty() {
            return Err(Error::new(
                ErrorKind::Unavailable,
                "a time limit needs a module that is built as interruptible",
            ));
        }
        loop {
            let runtime = porf_runtime::Instance::new(&module.program, &HOST, limits).ok_or_else(Error::no_memory)?;
            let instance = Self(Core::new(runtime, module), PhantomData);
            // Until it is registered, no other thread can find it.
            module.watch.iter().for_each(|watch| watch(&instance.0, options.time_limit));
            options.console.iter().for_each(|(console, install)| install(&instance.0, console.clone()));
            if registry::add(&instance.0) {
                return Ok(instance);
            }
        }
    }

    fn run_entries(&self) -> Result<()> {
        let run = |entry| self.0.call(false, |core| core.catch(core.vm.run_entry(entry)).map(drop));
        (0..self.0.module.entries).try_for_each(run)
    }

    /// What a module that is built for training has recorded.
    pub fn training_profile(&self) -> Result<String> {
        let untrained = || Error::new(ErrorKind::Unavailable, "a profile needs a module that is built for training");
        self.0.call(false, |core| {
            let profile = core.catch(core.vm.training_profile())?.ok_or_else(untrained)?;
            core.source(profile.into()).text().map(String::from)
        })
    }

    /// What calls go through.
    #[inline(always)]
    pub fn core(&self) -> &Core {
        &self.0
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        registry::remove(&self.0);
        self.0.close();
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.id.fmt(f)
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
    pub fn with<T>(
        key: &'static LocalKey<Self>,
        module: &'static Module,
        call: impl FnOnce(&Core) -> Result<T>,
    ) -> Result<T> {
        let result = key.try_with(
            #[inline(always)]
            |local| call(if let Some(instance) = local.0.get() { instance } else { local.create(module)? }.core()),
        );
        result.unwrap_or_else(|_| Err(Error::exiting()))
    }

    /// If the top-level code throws, the next call tries again.
    #[cold]
    fn create(&self, module: &'static Module) -> Result<&Instance> {
        let instance = Instance::empty(module, Options::new())?;
        instance.run_entries().map(|()| self.0.get_or_init(|| instance))
    }
}
