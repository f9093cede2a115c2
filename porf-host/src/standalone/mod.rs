//! The entry point, allocator and panic handler of a program that has no Rust standard library.

#[cfg(target_arch = "wasm32")]
mod files;
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod platform;

use core::fmt::{self, Write};

use porf_runtime::{ErrorReport, Host, Instance, Options, Program, Stream, Vm};

use self::platform::{abort, exit};
use crate::os;

const NO_MEMORY: &str = "cannot reserve memory for the program";

static HOST: Host = crate::host(write);

/// The instance is never dropped, since exiting frees it sooner.
fn instantiate(program: &'static Program, options: Options) -> Vm {
    let Some(instance) = Instance::new(program, &HOST, options) else { fail(&[NO_MEMORY]) };
    core::mem::ManuallyDrop::new(instance).vm()
}

/// Runs a program's entries and then its timers, and gives the exit status.
fn run(vm: Vm, entries: u32) -> i32 {
    let run = |index| vm.run_entry(index).and_then(|_| vm.run_jobs());
    if (0..entries).try_for_each(run).and_then(|()| vm.run_event_loop()).is_err() {
        uncaught(&vm.describe_error(vm.take_exception()));
    }
    0
}

fn uncaught(report: &ErrorReport) -> ! {
    let headline = crate::headline(&report.name, &report.message).concat();
    fail(&["Uncaught ", &headline, report.stack.strip_prefix(&headline).unwrap_or_default()])
}

fn fail(parts: &[&str]) -> ! {
    parts.iter().chain(&["\n"]).for_each(|part| write(Stream::Error, part.as_bytes()));
    exit(1)
}

fn write(stream: Stream, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        match (os::write(stream, bytes), stream) {
            (Some(written), _) => bytes = &bytes[written..],
            (None, Stream::Output) => fail(&["cannot write to the standard output"]),
            (None, Stream::Error) => return,
        }
    }
}

struct StandardError;

impl Write for StandardError {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write(Stream::Error, text.as_bytes());
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let _ = writeln!(StandardError, "porf's runtime {info}");
    abort()
}
