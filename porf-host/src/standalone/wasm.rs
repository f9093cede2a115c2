//! A program that `porf-build` has merged with this runtime into one Wasm module. That step resolves the imports.

use alloc::boxed::Box;
use core::arch::wasm32::{memory_grow, memory_size, unreachable};
use core::sync::atomic::{AtomicU32, Ordering};

use porf_abi::memory::{STACK_LIMIT, program};
use porf_abi::system::SystemFn;
use porf_runtime::{Link, Options, Program, Stack, Vm};

const PAGE_SIZE: usize = 1 << 16;
/// The heap is reserved whole, so that the allocator's memory can grow behind it. Each size leaves that some room
/// under a limit that is a power of two.
const RESERVATIONS: [usize; 4] = [896 << 20, 384 << 20, 192 << 20, 64 << 20];

#[link(wasm_import_module = "program")]
unsafe extern "C" {
    fn call(info: u64, this: u64, a0: u64, a1: u64, a2: u64) -> u64;
    fn run(entry: u32) -> u64;
}

#[link(wasm_import_module = "porf")]
unsafe extern "C" {
    safe fn stack_limit() -> u64;
}

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// Where the data and the stack end.
static HEAP_START: AtomicU32 = AtomicU32::new(0);

/// The module's segments have put the program's data in place.
unsafe extern "C" fn initialize(vm: Vm) {
    vm.store(program::END, HEAP_START.load(Ordering::Relaxed));
}

unsafe extern "C" fn call_program(_: Vm, info: u64, this: u64, a0: u64, a1: u64, a2: u64) -> u64 {
    // SAFETY: the runtime keeps to the calling convention.
    unsafe { call(info, this, a0, a1, a2) }
}

unsafe extern "C" fn run_program(_: Vm, entry: u32) -> u64 {
    // SAFETY: as above.
    unsafe { run(entry) }
}

/// The module's start function calls it.
#[unsafe(no_mangle)]
unsafe extern "C" fn porf_main(
    natives: *const Link,
    count: usize,
    entries: u32,
    collect_always: u32,
    top: usize,
    system: Option<SystemFn>,
) {
    let used = memory_size::<0>();
    HEAP_START.store((used * PAGE_SIZE) as u32, Ordering::Relaxed);
    let fits = |size: &usize| (size / PAGE_SIZE).checked_sub(used).is_some_and(|more| memory_grow::<0>(more) == used);
    let Some(reservation) = RESERVATIONS.into_iter().find(fits) else { super::fail(&[super::NO_MEMORY]) };
    // SAFETY: the linker has listed this program's natives, and has it call the runtime's functions directly.
    let program = unsafe {
        Program::new(initialize, call_program, run_program, &[], core::slice::from_raw_parts(natives, count))
            .with_system(system)
    };
    let options = Options { reservation, collect_always: collect_always != 0, ..Options::default() };
    let vm = super::instantiate(Box::leak(Box::new(program)), options);
    // SAFETY: the stack ends at `top`, and there is no other thread.
    unsafe { vm.enter(Stack { limit: 0, base: top }) };
    // In C the limit is a native address, which a `usize` cannot hold.
    vm.store(STACK_LIMIT, stack_limit());
    match (super::run(vm, entries), super::files::STATUS.load(Ordering::Relaxed)) {
        (0, 0) => {}
        (0, status) | (status, _) => exit(status),
    }
}

pub fn exit(status: i32) -> ! {
    // SAFETY: it takes any status.
    unsafe { wasip1::proc_exit(status as u32) };
    unreachable()
}

pub fn abort() -> ! {
    exit(134)
}
