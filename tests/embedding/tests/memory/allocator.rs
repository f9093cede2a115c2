//! A global allocator that counts what each thread holds, and refuses what is beyond the thread's allowance.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What all threads hold, in bytes.
pub static HELD: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static LEFT: Cell<isize> = const { Cell::new(isize::MAX / 2) };
    static REFUSALS: Cell<usize> = const { Cell::new(0) };
}

struct Rationed;

// SAFETY: it hands out only what the system's allocator gives.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if LEFT.get() < layout.size() as isize {
            REFUSALS.set(REFUSALS.get() + 1);
            return std::ptr::null_mut();
        }
        LEFT.set(LEFT.get() - layout.size() as isize);
        HELD.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        LEFT.set(LEFT.get() + layout.size() as isize);
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

/// Runs `work` while this thread may take only `bytes` more. Also gives how many requests were refused.
pub fn with_allowance<T>(bytes: isize, work: impl FnOnce() -> T) -> (T, usize) {
    let before = LEFT.replace(bytes);
    REFUSALS.set(0);
    let result = work();
    LEFT.set(before);
    (result, REFUSALS.get())
}
