//! Runs jobs on as many threads as cargo, or else the machine, allows.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::{env, io, thread};

use jobserver::Client;

use crate::error::{Error, Result};

/// Starts the jobs in order, and none after one has failed.
pub fn run_all<T: Sync>(jobs: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    if jobs.len() <= 1 {
        return jobs.iter().try_for_each(work);
    }
    let next = AtomicUsize::new(0);
    let failure = OnceLock::new();
    let drain = &|| {
        while let (None, Some(job)) = (failure.get(), jobs.get(next.fetch_add(1, Ordering::Relaxed))) {
            if let Err(error) = work(job) {
                failure.get_or_init(|| error);
            }
        }
    };

    let (sender, tokens) = mpsc::channel();
    let requests = client()
        .and_then(|client| client.into_helper_thread(move |token| drop(sender.send(token))))
        .map_err(|cause| Error::new(format!("cannot start parallel jobs: {cause}")))?;
    (1..jobs.len()).for_each(|_| requests.request_token());
    thread::scope(|scope| {
        scope.spawn(move || {
            for token in tokens.into_iter().flatten() {
                scope.spawn(move || {
                    drain();
                    drop(token);
                });
            }
        });
        // Every process starts with one token, which is this thread's.
        drain();
        drop(requests);
    });
    failure.into_inner().map_or(Ok(()), Err)
}

fn client() -> io::Result<Client> {
    // SAFETY: cargo sets this variable only for the processes to which it passes the descriptors that it names, and
    // the call checks that they are open pipes before it duplicates them.
    let inherited = env::var_os("CARGO_MAKEFLAGS").and_then(|_| unsafe { Client::from_env_ext(true) }.client.ok());
    inherited.map_or_else(|| Client::new(thread::available_parallelism().map_or(1, usize::from) - 1), Ok)
}
