//! The handle to an instance, its raw memory, and the runtime's state within it.

use alloc::vec::Vec;

use porf_abi::intrinsics::Intrinsic;
use porf_abi::memory;

use crate::embed::Exchange;
use crate::heap::Heap;
use crate::jobs::Jobs;
use crate::object::{Caches, Exotics};
use crate::table::AddressTable;
use crate::{BigIntHooks, Host, Program, Result, Value};

/// An instance: the base of its linear memory.
///
/// This crate's handles are plain offsets from that base. Nothing checks that one belongs to the instance that it is
/// used with, or that it is still alive; the `porf` crate is the safe interface.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Vm(pub(crate) *mut u8);

/// The native stack of the thread that is running an instance.
#[derive(Clone, Copy, Debug)]
pub struct Stack {
    /// The low end, plus a margin for the runtime's own frames.
    pub limit: usize,
    /// An address above every frame that holds a value.
    pub base: usize,
}

/// A value that lives as long as the instance, made on first use.
#[derive(Clone, Copy)]
pub enum Root {
    Originals,
    ThrowTypeError,
    SymbolRegistry,
    // The language.
    GlobalLexicals,
    ArgumentsTemplates,
    ResultShape,
    AsyncModuleCount,
    OfferedCode,
    BigIntLiterals,
    // Regular expressions.
    RegExps,
    // Joining arrays.
    JoinStack,
    // Atomics.
    Waiters,
    // Weak references.
    KeptObjects,
    // Promises.
    PromiseShape,
    Rejections,
    // Host globals.
    Timers,
    Console,
    TimeOrigin,
    // The embedder.
    HostRecords,
    Training,
    /// The number of roots.
    Count,
}

pub(crate) const INTRINSIC_COUNT: usize = Intrinsic::ALL.len();

/// The well-known symbols come first in the runtime's area, and the state follows.
pub(crate) const SYMBOLS: u32 = memory::RUNTIME;
pub(crate) const STATE: u32 = SYMBOLS + 256;

pub(crate) struct State {
    pub stack_base: usize,
    pub program: &'static Program,
    pub host: &'static Host,
    pub jobs: Jobs,
    pub heap: Heap,
    pub exchange: Exchange,
    pub interned: AddressTable,
    /// The strings that have been interned since the last collection.
    pub young_interned: Vec<u32>,
    /// Every shape that has a parent, by its parent, key and attributes.
    pub transitions: AddressTable,
    pub exotics: Exotics,
    pub bigint_hooks: Option<&'static dyn BigIntHooks>,
    /// How many values at `memory::ARGUMENTS` are roots.
    pub rooted_arguments: u32,
    pub random: [u64; 2],
    pub hash_seed: [u64; 2],
    /// Unset while they are zero.
    pub roots: [Value; Root::Count as usize],
    pub intrinsics: [u32; INTRINSIC_COUNT],
    /// The list of root shapes whose prototype is `null`, and then that for each intrinsic.
    pub root_shapes: [u32; INTRINSIC_COUNT + 1],
    pub caches: Caches,
}

const _: () = assert!(STATE as usize + size_of::<State>() <= memory::BUILTIN_SHAPES as usize);

#[cfg(target_arch = "wasm32")]
#[link(wasm_import_module = "2c")]
unsafe extern "C" {
    /// The same measure of depth as compiled code has. The step that links the two supplies it.
    safe fn stack_address() -> u64;
}

#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
fn stack_address() -> u64 {
    let marker = 0u8;
    (&raw const marker).addr() as u64
}

impl Vm {
    /// Says which stack the instance runs on, before anything else is done with it.
    ///
    /// # Safety
    ///
    /// `stack` describes the current thread's stack, and no other thread is using the instance.
    #[inline(always)]
    pub unsafe fn enter(self, stack: Stack) {
        self.store(memory::STACK_LIMIT, stack.limit as u64);
        self.state().stack_base = stack.base;
    }

    #[inline(always)]
    pub fn pointer<T>(self, address: u32) -> *mut T {
        if cfg!(target_arch = "wasm32") {
            // The base is the null pointer, from which no other may be derived.
            core::ptr::with_exposed_provenance_mut(address as usize)
        } else {
            // SAFETY: every address lies within the instance's reservation.
            unsafe { self.0.add(address as usize).cast() }
        }
    }

    #[inline(always)]
    pub fn load<T: Copy>(self, address: u32) -> T {
        // SAFETY: callers pass the address of an aligned field of a live cell or of static memory.
        unsafe { *self.pointer(address) }
    }

    /// Writes without a barrier.
    #[inline(always)]
    pub fn store<T: Copy>(self, address: u32, value: T) {
        // SAFETY: as for `load`.
        unsafe { *self.pointer(address) = value }
    }

    #[inline(always)]
    pub(crate) fn slice<'a, T>(self, address: u32, count: u32) -> &'a mut [T] {
        // On wasm32 address 0 is the null pointer, which not even an empty slice may have.
        let address = if cfg!(target_arch = "wasm32") { address.max(align_of::<T>() as u32) } else { address };
        // SAFETY: callers pass a range within one live cell or within static memory.
        unsafe { core::slice::from_raw_parts_mut(self.pointer(address), count as usize) }
    }

    /// The borrow must end before anything else reaches the state.
    #[inline(always)]
    pub(crate) fn state<'a>(self) -> &'a mut State {
        // SAFETY: `Instance::new` put it there, and one thread at a time uses an instance.
        unsafe { &mut *self.pointer(STATE) }
    }

    pub fn host(self) -> &'static Host {
        self.state().host
    }

    #[inline]
    pub fn root(self, root: Root) -> Option<Value> {
        Some(self.state().roots[root as usize]).filter(|value| value.bits() != 0)
    }

    pub fn set_root(self, root: Root, value: impl Into<Value>) {
        self.state().roots[root as usize] = value.into();
    }

    /// How many more bytes of the stack may be used.
    #[inline]
    pub(crate) fn stack_room(self) -> u64 {
        stack_address().saturating_sub(self.load(memory::STACK_LIMIT))
    }

    /// Throws a RangeError if the native stack is nearly full, or the host has halted the program. Anything recursive
    /// calls this, and so does a loop whose length the program chooses and which calls nothing.
    #[inline]
    pub fn check_stack(self) -> Result<()> {
        if stack_address() < self.load(memory::STACK_LIMIT) || self.is_halted() {
            return Err(self.stack_overflow());
        }
        Ok(())
    }
}
