//! One thread that wakes wakers at given times. It is started by the first time limit or timer.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::task::Waker;
use std::time::Instant;

use crate::access::lock;
use crate::error::{Error, ErrorKind, Result};

struct Alarms {
    due: BTreeMap<Instant, Vec<Waker>>,
    has_thread: bool,
}

static ALARMS: Mutex<Alarms> = Mutex::new(Alarms { due: BTreeMap::new(), has_thread: false });
static CHANGED: Condvar = Condvar::new();

/// An alarm cannot be taken back, so its waker must not mind being woken for nothing.
pub fn set(time: Instant, waker: Waker) -> Result<()> {
    let mut alarms = lock(&ALARMS);
    if !alarms.has_thread {
        let thread = std::thread::Builder::new().name("porf alarms".into()).spawn(ring);
        thread.map_err(|cause| Error::new(ErrorKind::Unavailable, format!("cannot start a timer thread: {cause}")))?;
        alarms.has_thread = true;
    }
    alarms.due.entry(time).or_default().push(waker);
    CHANGED.notify_one();
    Ok(())
}

fn ring() {
    let mut alarms = lock(&ALARMS);
    loop {
        alarms = match alarms.due.first_key_value().map(|(time, _)| time.saturating_duration_since(Instant::now())) {
            None => CHANGED.wait(alarms).unwrap_or_else(PoisonError::into_inner),
            Some(wait) if !wait.is_zero() => {
                CHANGED.wait_timeout(alarms, wait).unwrap_or_else(PoisonError::into_inner).0
            }
            Some(_) => {
                let first = alarms.due.pop_first();
                drop(alarms);
                first.into_iter().flat_map(|(_, wakers)| wakers).for_each(Waker::wake);
                lock(&ALARMS)
            }
        };
    }
}
