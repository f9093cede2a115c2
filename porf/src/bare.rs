//! Calls into a program of pure arithmetic, on numbers alone.
//!
//! Such a program keeps nothing between calls, so these need not go to the thread's instance. A crate that makes no
//! other calls then links none of the heap; see `porf_runtime::bare`.

use std::cell::OnceCell;
use std::thread::LocalKey;

use porf_abi::tags;
use porf_runtime::{Vm, bare};

use crate::error::{Error, Result};
use crate::instance::{HOST, Module};
use crate::{ReturnValue, thread};

/// The codec of a result that needs no instance to be converted.
pub trait Immediate: Sized {
    /// Converts what a C function has returned.
    fn from_pair(result: ReturnValue) -> Result<Self>;
}

/// One thread's memory for such calls.
#[derive(Default)]
pub struct Bare(OnceCell<porf_runtime::Instance>);

impl Bare {
    /// Has no memory until the first call.
    pub const fn new() -> Self {
        Self(OnceCell::new())
    }

    /// `module` is linked to the bare entries, and `call` passes it nothing that is on a heap.
    #[inline(always)]
    pub fn call(
        key: &'static LocalKey<Self>,
        module: &'static Module,
        call: impl FnOnce(*mut u8) -> Result<ReturnValue>,
    ) -> Result<ReturnValue> {
        let vm = key.try_with(|local| local.0.get().map_or_else(|| local.create(module), |memory| Ok(memory.vm())));
        let vm = vm.map_err(|_| Error::exiting())??;
        // SAFETY: the memory is this thread's, which runs on that stack. It is dropped only when the thread exits.
        unsafe { vm.enter(thread::stack()?) };
        let result = call(vm.pointer(0))?;
        if result.r#type == tags::THROW { Err(thrown(vm)) } else { Ok(result) }
    }

    #[cold]
    fn create(&self, module: &'static Module) -> Result<Vm> {
        let memory = porf_runtime::Instance::new(&module.program, &HOST, Default::default());
        let memory = memory.ok_or_else(Error::no_memory)?;
        let vm = memory.vm();
        // SAFETY: no other thread knows the memory, and this one runs on that stack.
        unsafe { vm.enter(thread::stack()?) };
        (0..module.entries).try_for_each(|entry| vm.run_entry(entry).map(drop)).map_err(|_| thrown(vm))?;
        Ok(self.0.get_or_init(|| memory).vm())
    }
}

#[cold]
fn thrown(vm: Vm) -> Error {
    Error::reported(bare::describe_error(vm))
}
