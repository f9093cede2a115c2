//! Lets the host stop a program; see [`porf_abi::memory::HALT`].

use core::sync::atomic::{AtomicU32, Ordering};

use porf_abi::memory;

use crate::Vm;

impl Vm {
    /// Any thread may use it, for as long as the instance lives.
    #[inline(always)]
    pub fn halt_flag<'a>(self) -> &'a AtomicU32 {
        // SAFETY: the word is aligned, and is only ever written atomically.
        unsafe { AtomicU32::from_ptr(self.pointer(memory::HALT)) }
    }

    #[inline(always)]
    pub fn is_halted(self) -> bool {
        !cfg!(target_arch = "wasm32") && self.halt_flag().load(Ordering::Relaxed) != 0
    }

    /// From now on, built-ins refuse work that would take long and that they cannot break off.
    pub fn expect_halts(self) {
        self.state().exchange.expects_halts = true;
    }
}
