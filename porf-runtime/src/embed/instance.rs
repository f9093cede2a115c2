//! Makes and ends instances.

use alloc::vec::Vec;

use porf_abi::functions::RuntimeFn;
use porf_abi::memory::{self, program};

use super::Exchange;
use crate::heap::{BLOCK_SIZE, Heap, system};
use crate::object::{Caches, GLOBAL_CACHE_SIZE};
use crate::vm::{INTRINSIC_COUNT, STATE, State};
use crate::{Host, Program, Result, Root, Value, Vm};

/// The room below the base for the table of runtime functions. On wasm32, compiled code calls them directly.
const BELOW_BASE: usize = if cfg!(target_arch = "wasm32") { 0 } else { BLOCK_SIZE as usize };
const TABLE_SIZE: usize = RuntimeFn::ALL.len() * size_of::<usize>();

/// The last megabyte stays unused, so that no address arithmetic overflows.
const MAX_RESERVATION: usize = if usize::BITS > 32 { (u32::MAX - (1 << 20) + 1) as usize } else { 1 << 30 };
/// It has room for any program's data to be copied in before its size is known.
const MIN_RESERVATION: usize = memory::MAX_PROGRAM_END as usize + (2 << 20);

/// An instance that has used no more than this is wiped, so that the host can use its reservation again.
const MAX_WIPED: u32 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The address space for the heap: from 64 MB to 4 GB. Buffers lie outside it.
    pub reservation: usize,
    /// The most bytes that the heap and the buffers may take. Reporting that they ran out may take 384 KB more.
    pub memory_limit: usize,
    /// Collects at every allocation, to find references that the collector cannot see.
    pub collect_always: bool,
}

impl Default for Options {
    fn default() -> Self {
        let reservation = if usize::BITS > 32 { MAX_RESERVATION } else { 256 << 20 };
        Self { reservation, memory_limit: usize::MAX, collect_always: false }
    }
}

/// One program's heap and state. Dropping it frees them.
pub struct Instance {
    vm: Vm,
    reservation: usize,
}

// SAFETY: instances share nothing, and the thread's stack is told anew at each entry.
unsafe impl Send for Instance {}

impl Instance {
    /// `None` if there is no memory for it. It runs no JS.
    pub fn new(program: &'static Program, host: &'static Host, options: Options) -> Option<Self> {
        let reservation = options.reservation.clamp(MIN_RESERVATION, MAX_RESERVATION) & !(BLOCK_SIZE as usize - 1);
        let start = (host.reserve)(BELOW_BASE + reservation);
        if start.is_null() && !cfg!(target_arch = "wasm32") {
            return None;
        }
        let vm = Vm(start.wrapping_add(BELOW_BASE));
        // SAFETY: the range is the start of the new reservation.
        if !unsafe { (host.commit)(start, BELOW_BASE + MIN_RESERVATION) } {
            // SAFETY: nothing else refers to it.
            unsafe { (host.release)(start, BELOW_BASE + reservation, false) };
            return None;
        }
        for link in program.functions().iter().filter(|_| BELOW_BASE != 0) {
            // SAFETY: the slots lie in the room below the base.
            unsafe { vm.0.cast::<*const ()>().sub(1 + link.id).write(link.address) };
        }
        // SAFETY: the memory is zeroed, as the program expects.
        unsafe { (program.initialize)(vm) };

        let global_cache = vm.load::<u32>(program::END).max(program::HEADER_END).next_multiple_of(64);
        let heap_start = (global_cache + GLOBAL_CACHE_SIZE).next_multiple_of(BLOCK_SIZE);
        let state = State {
            stack_base: 0,
            program,
            host,
            jobs: Default::default(),
            heap: Heap::new(heap_start, (reservation as u32).max(heap_start), &options),
            exchange: Exchange::new(),
            interned: Default::default(),
            young_interned: Vec::new(),
            transitions: Default::default(),
            exotics: Default::default(),
            bigint_hooks: None,
            rooted_arguments: 0,
            random: [0; 2],
            hash_seed: [0; 2],
            roots: [Value::from_bits(0); Root::Count as usize],
            intrinsics: [0; INTRINSIC_COUNT],
            root_shapes: [0; INTRINSIC_COUNT + 1],
            caches: Caches::new(global_cache),
        };
        // SAFETY: the place is aligned, and kept for it.
        unsafe { vm.pointer::<State>(STATE).write(state) };
        vm.static_variables().fill(Value::HOLE);
        vm.lay_out_static_keys();
        Some(Self { vm, reservation }).filter(|_| vm.adopt_static_shapes() && system::has_spare(0))
    }

    #[inline(always)]
    pub fn vm(&self) -> Vm {
        self.vm
    }

    /// Zeroes what may have been written, unless that is so much that new pages are cheaper.
    fn wipe(&self, end: u32) -> bool {
        let vm = self.vm;
        if end - memory::PROGRAM > MAX_WIPED {
            return false;
        }
        // The arguments are left out, as they are never read before they are written.
        let written = [
            (8, STATE + size_of::<State>() as u32),
            (memory::BUILTIN_SHAPES, porf_abi::atoms::ADDRESSES[porf_abi::atoms::TEXTS.len()]),
            (memory::PROGRAM, end),
        ];
        written.into_iter().for_each(|(start, end)| vm.slice::<u8>(start, end - start).fill(0));
        // SAFETY: the table lies in the room below the base.
        unsafe { vm.0.sub(TABLE_SIZE).write_bytes(0, TABLE_SIZE) };
        true
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let (vm, host, end) = (self.vm, self.vm.host(), self.vm.state().heap.end());
        vm.drop_all_payloads();
        // SAFETY: nothing uses the state after this.
        unsafe { vm.pointer::<State>(STATE).drop_in_place() };
        let zeroed = BELOW_BASE != 0 && self.wipe(end);
        // SAFETY: it is the whole reservation, and nothing uses it after this.
        unsafe { (host.release)(vm.0.wrapping_sub(BELOW_BASE), BELOW_BASE + self.reservation, zeroed) };
    }
}

impl Vm {
    pub(crate) fn static_variables<'a>(self) -> &'a mut [Value] {
        let start: u32 = self.load(program::VARIABLES);
        self.slice(start, (self.load::<u32>(program::VARIABLES_END) - start) / 8)
    }

    /// Runs one of the program's scripts or modules, and gives its completion.
    pub fn run_entry(self, index: u32) -> Result {
        // SAFETY: whoever made the `Program` vouches for its `run`.
        Value::from_bits(unsafe { (self.state().program.run)(self, index) }).into_result()
    }
}
