//! Runs work in forked children, so that a crash or a hang ends only that work.
//!
//! Invariant: a process that calls into this module has one thread.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitStatus;

const PANICKED: i32 = 101;
/// A child that uses no processor time, or gets little, is stopped after this many times its limit.
const WAITING_FACTOR: u32 = 10;

pub struct Ended {
    pub status: ExitStatus,
    /// Both of its output streams.
    pub output: String,
}

impl Ended {
    pub fn timed_out(&self) -> bool {
        matches!(self.status.signal(), Some(libc::SIGXCPU | libc::SIGALRM))
    }

    pub fn describe(&self) -> String {
        match self.status.code() {
            _ if self.timed_out() => "ran out of time".to_owned(),
            _ if self.output.is_empty() => format!("ended with {}", self.status),
            Some(PANICKED) => {
                format!("panicked: {}", self.output.split_once("panicked at ").map_or("", |parts| parts.1))
            }
            _ => format!("ended with {}: {}", self.status, self.output),
        }
    }
}

/// Runs `work`, which gives an exit code, for at most `seconds` of processor time.
pub fn isolate(seconds: u32, work: impl FnOnce() -> i32) -> Ended {
    let (child, output) = spawn(|| {
        let limit = |soft: u32| libc::rlimit { rlim_cur: soft.into(), rlim_max: libc::rlim_t::from(soft) + 1 };
        // SAFETY: the calls only read their arguments.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CPU, &limit(seconds));
            libc::setrlimit(libc::RLIMIT_CORE, &limit(0));
            libc::alarm(seconds.saturating_mul(WAITING_FACTOR));
        }
        work()
    });
    collect(wait(child).1, output)
}

/// Runs `work` on each item in a child of its own, `jobs` at a time, and calls `done` here as each ends.
pub fn for_each<T>(items: Vec<T>, jobs: usize, work: impl Fn(&T) -> i32, mut done: impl FnMut(T, Ended)) {
    let (mut items, mut running) = (items.into_iter(), HashMap::new());
    loop {
        for item in items.by_ref().take(jobs - running.len()) {
            let (child, output) = spawn(|| work(&item));
            running.insert(child, (item, output));
        }
        if running.is_empty() {
            return;
        }
        let (child, status) = wait(-1);
        if let Some((item, output)) = running.remove(&child) {
            done(item, collect(status, output));
        }
    }
}

fn spawn(work: impl FnOnce() -> i32) -> (libc::pid_t, File) {
    let output = tempfile::tempfile().expect("cannot make a temporary file");
    let _ = io::stdout().flush();
    // SAFETY: with one thread, no lock is held in the child by a thread that it lacks.
    let child = unsafe { libc::fork() };
    assert!(child >= 0, "cannot fork: {}", io::Error::last_os_error());
    if child > 0 {
        return (child, output);
    }
    for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        // SAFETY: both descriptors are open.
        unsafe { libc::dup2(output.as_raw_fd(), stream) };
    }
    let code = catch_unwind(AssertUnwindSafe(work)).unwrap_or(PANICKED);
    let _ = io::stdout().flush();
    // SAFETY: it has no precondition. Unlike a return, it leaves the parent's destructors to the parent.
    unsafe { libc::_exit(code) }
}

fn wait(child: libc::pid_t) -> (libc::pid_t, ExitStatus) {
    let mut status = 0;
    // SAFETY: `status` is writable.
    let ended = unsafe { libc::waitpid(child, &mut status, 0) };
    assert!(ended > 0, "cannot wait for a child: {}", io::Error::last_os_error());
    (ended, ExitStatus::from_raw(status))
}

fn collect(status: ExitStatus, mut file: File) -> Ended {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(1 << 20).read_to_end(&mut bytes)).expect("cannot read a child's output");
    Ended { status, output: String::from_utf8_lossy(&bytes).into_owned() }
}
