//! What the embedder supplies: the system's services, and the compiled program.

use porf_abi::system::SystemFn;

use crate::{NativeFn, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// Everything that the runtime asks of the system, apart from the global allocator.
#[derive(Clone, Copy)]
pub struct Host {
    /// Zeroed, page-aligned address space, or null.
    pub reserve: fn(size: usize) -> *mut u8,
    /// Called before a range of a reservation is first used.
    pub commit: unsafe fn(address: *mut u8, size: usize) -> bool,
    /// The range is not needed for now. Gives true if it reads as zeroes from then on.
    pub discard: unsafe fn(address: *mut u8, size: usize) -> bool,
    /// Ends a reservation. If it is `zeroed`, wherever that matters to an instance, `reserve` may hand it out again as it is.
    pub release: unsafe fn(address: *mut u8, size: usize, zeroed: bool),
    pub write: fn(stream: Stream, bytes: &[u8]),
    /// Milliseconds since the epoch.
    pub now: fn() -> f64,
    /// Milliseconds since any fixed moment.
    pub monotonic: fn() -> f64,
    pub sleep: fn(milliseconds: f64),
    /// Fills the bytes from the system's secure generator, or gives false.
    pub random: fn(bytes: &mut [u8]) -> bool,
    /// The milliseconds to add to this UTC time to get the local time.
    pub time_zone_offset: fn(utc_milliseconds: f64) -> f64,
}

/// A runtime function by its slot, or a native by its id.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Link {
    pub id: usize,
    pub address: *const (),
}

// SAFETY: it points at code.
unsafe impl Sync for Link {}

impl Link {
    pub const fn new(id: usize, address: *const ()) -> Self {
        Self { id, address }
    }
}

pub type InitializeFn = unsafe extern "C" fn(Vm);
pub type CallFn = unsafe extern "C" fn(Vm, u64, u64, u64, u64, u64) -> u64;
pub type RunFn = unsafe extern "C" fn(Vm, u32) -> u64;

/// A compiled program, with the parts of the runtime that it can reach.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Program {
    pub(crate) initialize: InitializeFn,
    pub(crate) call: CallFn,
    pub(crate) run: RunFn,
    functions: *const Link,
    function_count: usize,
    natives: *const Link,
    native_count: usize,
    pub(crate) system: Option<SystemFn>,
}

// SAFETY: it points at code and at static lists.
unsafe impl Sync for Program {}

impl Program {
    /// # Safety
    ///
    /// The functions are those of one program that this version of porf compiled. `functions` has every entry that it
    /// imports, by slot, and `natives` are [`NativeFn`]s, sorted by id.
    pub const unsafe fn new(
        initialize: InitializeFn,
        call: CallFn,
        run: RunFn,
        functions: &'static [Link],
        natives: &'static [Link],
    ) -> Self {
        let (function_count, native_count) = (functions.len(), natives.len());
        Self {
            initialize,
            call,
            run,
            functions: functions.as_ptr(),
            function_count,
            natives: natives.as_ptr(),
            native_count,
            system: None,
        }
    }

    /// # Safety
    ///
    /// `system` does what [`porf_abi::system`] says.
    #[must_use]
    pub const unsafe fn with_system(self, system: Option<SystemFn>) -> Self {
        Self { system, ..self }
    }

    /// # Safety
    ///
    /// The functions are those of one program that this version of porf compiled.
    #[cfg(feature = "everything")]
    pub const unsafe fn with_everything(initialize: InitializeFn, call: CallFn, run: RunFn) -> Self {
        // SAFETY: the caller's promise, and the lists are complete.
        unsafe { Self::new(initialize, call, run, crate::ALL_FUNCTIONS, crate::ALL_NATIVES) }
    }

    pub(crate) fn functions(&self) -> &[Link] {
        links(self.functions, self.function_count)
    }

    pub(crate) fn native(&self, id: u16) -> Option<NativeFn> {
        let natives = links(self.natives, self.native_count);
        let link = natives.get(natives.binary_search_by_key(&id.into(), |link| link.id).ok()?)?;
        // SAFETY: whoever made the program vouches for the type.
        Some(unsafe { core::mem::transmute::<*const (), NativeFn>(link.address) })
    }
}

/// C may give a null pointer for an empty list.
fn links(first: *const Link, count: usize) -> &'static [Link] {
    // SAFETY: whoever made the program vouches for the list.
    if count == 0 { &[] } else { unsafe { core::slice::from_raw_parts(first, count) } }
}
