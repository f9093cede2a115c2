//! Stops JS from outside: when its time is up, or when another thread says so.
//!
//! Both set a bit in the instance's halt flag. Interruptible code and the built-ins poll it, and no JS handler catches
//! what they then throw.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::Wake;
use std::time::{Duration, Instant};

use crate::access::{Core, lock};
use crate::alarm;
use crate::error::{Error, ErrorKind, Result};
use crate::instance::Instance;

const INTERRUPTED: u32 = 1;
const TIMED_OUT: u32 = 2;
pub(crate) const PANICKED: u32 = 4;

pub(crate) fn error(reasons: u32) -> Error {
    if reasons & INTERRUPTED != 0 {
        Error::new(ErrorKind::Interrupted, "the JS was interrupted")
    } else {
        Error::new(ErrorKind::TimedOut, "the JS ran past its time limit")
    }
}

/// What other threads may touch of an instance.
struct Signal(Mutex<Watch>);

struct Watch {
    /// It lies in the instance's memory, so it is taken away before that is freed.
    flag: Option<&'static AtomicU32>,
    /// That of the call in progress.
    deadline: Option<Instant>,
    /// One alarm serves all the calls that start before it rings.
    has_alarm: bool,
}

impl Signal {
    fn arm(self: &Arc<Self>, watch: &mut Watch) -> Result<()> {
        if let Some(deadline) = watch.deadline.filter(|_| !watch.has_alarm) {
            alarm::set(deadline, self.clone().into())?;
            watch.has_alarm = true;
        }
        Ok(())
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        let mut watch = lock(&self.0);
        watch.has_alarm = false;
        if watch.deadline.is_some_and(|deadline| deadline <= Instant::now()) || self.arm(&mut watch).is_err() {
            watch.flag.inspect(|flag| _ = flag.fetch_or(TIMED_OUT, Relaxed));
        }
    }
}

pub(crate) struct Limits {
    signal: Arc<Signal>,
    time_limit: Option<Duration>,
}

impl Limits {
    /// An outermost call starts. Gives true if every call must say so.
    pub fn begin(&self) -> Result<bool> {
        let mut watch = lock(&self.signal.0);
        if watch.flag.is_some_and(|flag| flag.load(Relaxed) & INTERRUPTED != 0) {
            return Err(error(INTERRUPTED));
        }
        watch.deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        self.signal.arm(&mut watch).map(|()| watch.deadline.is_some())
    }

    pub fn end(&self) {
        let mut watch = lock(&self.signal.0);
        if watch.deadline.take().is_some() {
            watch.flag.inspect(|flag| _ = flag.fetch_and(!TIMED_OUT, Relaxed));
        }
    }

    pub fn close(&self) {
        lock(&self.signal.0).flag = None;
    }
}

impl Core {
    /// Prepares an interruptible instance, before its first call.
    pub fn watch(&self, time_limit: Option<Duration>) {
        let watch = Watch { flag: Some(self.vm.halt_flag()), deadline: None, has_alarm: false };
        self.extras().limits.get_or_init(|| Limits { signal: Arc::new(Signal(Mutex::new(watch))), time_limit });
        self.vm.expect_halts();
    }
}

impl Instance {
    /// For an interruptible instance, whose limits were set before anything else could touch it.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.core().extras().limits.get().expect("the module is interruptible").signal.clone())
    }
}

/// Stops an instance's JS from any thread. An interruptible module's `Instance::interrupter` gives one.
///
/// ```
/// porf::porf_js! {
///     mod search {
///         #![interruptible]
///         function forever() { for (;;) {} }
///     }
/// }
///
/// let mut js = search::Instance::new()?;
/// let interrupter = js.interrupter();
/// std::thread::spawn(move || interrupter.interrupt());
/// assert_eq!(js.forever().unwrap_err().kind(), porf::ErrorKind::Interrupted);
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone)]
pub struct Interrupter(Arc<Signal>);

impl Interrupter {
    /// Makes the call in progress fail, and every later one until [`Self::reset`].
    pub fn interrupt(&self) {
        lock(&self.0.0).flag.inspect(|flag| _ = flag.fetch_or(INTERRUPTED, Relaxed));
    }

    /// Lets calls run again. Use it once the interrupted call has returned.
    pub fn reset(&self) {
        lock(&self.0.0).flag.inspect(|flag| _ = flag.fetch_and(!INTERRUPTED, Relaxed));
    }
}

impl fmt::Debug for Interrupter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Interrupter")
    }
}
