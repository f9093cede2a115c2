//! Where results go.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use porf_build::steps::Scratch;

use crate::Result;

/// Writes to a file, or without one to the standard output.
pub fn deliver(bytes: &[u8], output: Option<&Path>, sources: &[&Path]) -> Result<()> {
    match output {
        Some(output) => replace(output, sources, |new| fs::write(new, bytes)),
        None => print(bytes),
    }
}

/// Makes `output` in one step, so that a failure leaves the old file as it was.
pub fn replace(output: &Path, sources: &[&Path], write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| format!("error: cannot write `{}`: {cause}", output.display());
    let real = output.canonicalize().unwrap_or_else(|_| output.into());
    if sources.contains(&&*real) {
        return Err(failed(&"it is one of the program's source files").into());
    }
    // A device such as `/dev/null` must stay one.
    if output.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(write(output).map_err(|cause| failed(&cause))?);
    }
    let scratch = Scratch::inside(real.parent().unwrap_or(&real))?;
    let new = scratch.path().join("output");
    Ok(write(&new).and_then(|()| fs::rename(new, real)).map_err(|cause| failed(&cause))?)
}

pub fn print(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("error: cannot write to the standard output: {cause}").into())
        }
        _ => Ok(()),
    }
}

/// Runs a step of the build. On a terminal, one that takes over a second shows its name and time while it lasts.
pub fn with_progress<T>(action: &str, step: impl FnOnce() -> T) -> T {
    use std::sync::mpsc::{RecvTimeoutError, channel};
    if !io::stderr().is_terminal() {
        return step();
    }
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut seconds, mut line) = (0, String::new());
            while finished.recv_timeout(std::time::Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                seconds += 1;
                line = format!("{action}... {seconds} s");
                eprint!("\r{line}");
            }
            if seconds > 0 {
                eprint!("\r{}\r", " ".repeat(line.len()));
            }
        });
        let _running = running;
        step()
    })
}
