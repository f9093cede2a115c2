//! The entry point, allocator and panic handler of a program that has only the C library.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_int, c_uint};
use core::fmt::{self, Write};

use porf_runtime::{Host, Instance, Options, Program, Stream};

use crate::os;

unsafe extern "C" {
    safe fn abort() -> !;
    safe fn exit(status: c_int) -> !;
    safe fn malloc(size: usize) -> *mut u8;
    safe fn calloc(count: usize, size: usize) -> *mut u8;
    fn realloc(address: *mut u8, size: usize) -> *mut u8;
    fn free(address: *mut u8);
}

static HOST: Host = crate::host(write);

/// Runs a program's entries and then its timers, and gives the exit status. The generated `main` calls it.
#[unsafe(no_mangle)]
extern "C" fn porf_main(program: &'static Program, entries: c_uint, collect_always: c_int) -> c_int {
    let options = Options { collect_always: collect_always != 0, ..Options::default() };
    let (Some(instance), Some(stack)) = (Instance::new(program, &HOST, options), crate::stack()) else {
        fail(&["cannot reserve memory for the program"]);
    };
    let vm = instance.vm();
    // SAFETY: this is the running thread's stack, and no other thread knows the instance.
    unsafe { vm.enter(stack) };
    let run = |index| vm.run_entry(index).and_then(|_| vm.run_jobs());
    if (0..entries).try_for_each(run).and_then(|()| vm.run_event_loop()).is_err() {
        let report = vm.describe_error(vm.take_exception());
        let headline = crate::headline(&report.name, &report.message).concat();
        fail(&["Uncaught ", &headline, report.stack.strip_prefix(&headline).unwrap_or_default()]);
    }
    // Exiting frees it sooner.
    core::mem::forget(instance);
    0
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

struct Malloc;

/// What every C library's `malloc` aligns to.
const MALLOC_ALIGNMENT: usize = 2 * size_of::<usize>();

/// Asks for a size that `malloc` aligns well enough, or for one that it must refuse.
fn padded(size: usize, layout: Layout) -> usize {
    if layout.align() <= MALLOC_ALIGNMENT { size.max(layout.align()) } else { usize::MAX }
}

// SAFETY: the C allocator keeps this contract for the sizes that `padded` gives.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        malloc(padded(layout.size(), layout))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        calloc(1, padded(layout.size(), layout))
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the address came from this allocator.
        unsafe { realloc(address, padded(size, layout)) }
    }

    unsafe fn dealloc(&self, address: *mut u8, _: Layout) {
        // SAFETY: the address came from this allocator.
        unsafe { free(address) }
    }
}

#[global_allocator]
static ALLOCATOR: Malloc = Malloc;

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

/// The precompiled `alloc` crate names this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() -> ! {
    abort()
}
