//! Finds the cells that the native stack and the registers may refer to.

use alloc::vec::Vec;
use core::hint::black_box;

use crate::Vm;

/// Naming a callee-saved register as an output makes this function save it in its frame, where the scan finds it.
/// Those that the compiler reserves are copied instead.
#[inline(never)]
pub fn find_cells(vm: Vm) -> Vec<u32> {
    #[allow(unused_mut)]
    let mut reserved = [0usize; 2];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it only reads two registers.
    unsafe {
        core::arch::asm!(
            "mov rax, rbx", "mov rcx, rbp", out("rax") reserved[0], out("rcx") reserved[1],
            out("r12") _, out("r13") _, out("r14") _, out("r15") _, clobber_abi("sysv64"),
        );
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: it only reads two registers.
    unsafe {
        core::arch::asm!(
            "mov x0, x19", "mov x1, x29", out("x0") reserved[0], out("x1") reserved[1],
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _, out("x25") _, out("x26") _,
            out("x27") _, out("x28") _, clobber_abi("C"),
        );
    }
    #[cfg(target_arch = "wasm32")]
    {
        #[link(wasm_import_module = "porf")]
        unsafe extern "C" {
            /// Wasm hides its locals. The link step has every function that can get here copy them to the stack.
            safe fn collects();
        }
        collects();
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")))]
    compile_error!("porf's collector can read the registers of x86-64, AArch64 and wasm32 only");
    let cells = scan(vm);
    black_box(&reserved);
    cells
}

#[inline(never)]
fn scan(vm: Vm) -> Vec<u32> {
    let mut cells = Vec::new();
    let marker = 0usize;
    let top = black_box(&raw const marker).expose_provenance();
    let base = vm.state().stack_base;
    let mut consider = |address: u32| _ = vm.heap().blocks.find_cell(vm, address).map(|cell| vm.list(&mut cells, cell));
    for at in (top..base & !(size_of::<usize>() - 1)).step_by(size_of::<usize>()) {
        // SAFETY: the host has said that this range is the current thread's stack.
        let word = unsafe { core::ptr::with_exposed_provenance::<usize>(at).read_volatile() };
        consider(word as u32);
        consider((word as u64 >> 32) as u32);
        if let Ok(address) = u32::try_from(word.wrapping_sub(vm.0.addr())) {
            consider(address);
            // A loop may keep only the pointer to the end.
            consider(address.wrapping_sub(1));
        }
    }
    cells
}
