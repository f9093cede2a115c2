//! A program that has only the C library.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_int, c_uint};

use porf_runtime::{Options, Program, View, Vm, bare};

unsafe extern "C" {
    pub safe fn abort() -> !;
    pub safe fn exit(status: c_int) -> !;
    safe fn malloc(size: usize) -> *mut u8;
    safe fn calloc(count: usize, size: usize) -> *mut u8;
    fn realloc(address: *mut u8, size: usize) -> *mut u8;
    fn free(address: *mut u8);
}

/// The generated `main` calls it.
#[unsafe(no_mangle)]
extern "C" fn porf_main(program: &'static Program, entries: c_uint, collect_always: c_int, instance: &mut Vm) -> c_int {
    let vm = super::instantiate(program, Options { collect_always: collect_always != 0, ..Options::default() });
    enter(vm);
    *instance = vm;
    super::run(vm, entries)
}

/// The same for a program that is linked with [`bare`].
#[unsafe(no_mangle)]
extern "C" fn porf_bare_main(program: &'static Program, entries: c_uint, _: c_int, _: *mut Vm) -> c_int {
    let vm = super::instantiate(program, Options::default());
    enter(vm);
    if (0..entries).any(|index| vm.run_entry(index).is_err()) {
        super::uncaught(&bare::describe_error(vm));
    }
    0
}

fn enter(vm: Vm) {
    let Some(stack) = crate::stack() else { super::fail(&["cannot find the program's stack"]) };
    // SAFETY: this is the running thread's stack, and no other thread knows the instance.
    unsafe { vm.enter(stack) };
}

/// Gives the profile's bytes, or null. The program calls it as it exits, on the thread that ran `porf_main`.
#[unsafe(no_mangle)]
extern "C" fn porf_training_profile(vm: Vm, length: &mut usize) -> *const u8 {
    match vm.training_profile().and_then(|profile| profile.map(|text| vm.view(text)).transpose()) {
        Ok(Some(View::Narrow(bytes))) => {
            *length = bytes.len();
            bytes.as_ptr()
        }
        _ => core::ptr::null(),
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

/// The precompiled `alloc` crate names this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() -> ! {
    abort()
}

/// And this, which would otherwise make every program load libgcc.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
extern "C" fn _Unwind_Resume() -> ! {
    abort()
}
