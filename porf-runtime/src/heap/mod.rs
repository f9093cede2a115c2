//! Allocation, and the write barrier.
//!
//! Cells never move. One that has survived a collection keeps its mark and is old; a minor collection traces only
//! from the roots and from the old cells that have been written to since the last one.

mod blocks;
mod collect;
mod ephemerons;
mod payload;
mod stack;
pub(crate) mod system;
mod trace;

use alloc::vec::Vec;

use porf_abi::layout::cell;
use porf_abi::memory::{ALLOCATORS, GRANULE, SIZE_CLASSES};

pub(crate) use self::blocks::BLOCK_SIZE;
use self::blocks::{Blocks, Use};
pub use self::payload::{Gc, Payload};
pub use self::trace::Tracer;
use crate::{Options, Result, Value, Vm};

/// The kinds of cell that compiled code does not know. Those of objects are the [`crate::Class`]es.
pub(crate) mod kind {
    pub const SYMBOL: u8 = 4;
    pub const BIGINT: u8 = 5;
    pub const BYTES: u8 = 6;
    pub const DICTIONARY: u8 = 7;
    pub const PAYLOAD: u8 = 8;
}

/// The state of an old cell that the next collection will trace.
const REMEMBERED: u8 = 2;

const MAX_SMALL: u32 = SIZE_CLASSES * GRANULE;
/// The size classes above those that compiled code allocates from. Each nearly divides a block.
const MEDIUM_SIZES: [u16; 14] = [320, 400, 512, 640, 816, 1024, 1360, 1632, 2048, 2720, 3264, 4096, 5456, 8192];
const CLASSES: usize = SIZE_CLASSES as usize + MEDIUM_SIZES.len();

const _: () = assert!(ALLOCATORS + 8 * SIZE_CLASSES <= MEDIUM_ALLOCATORS);
const MEDIUM_ALLOCATORS: u32 = porf_abi::memory::RUNTIME - 8 * MEDIUM_SIZES.len() as u32;
const _: () = assert!(porf_abi::memory::PATCHED + crate::vm::INTRINSIC_COUNT as u32 <= MEDIUM_ALLOCATORS);

/// How much is allocated between minor collections, at the least.
const NURSERY: usize = 1 << 20;
/// How much the heap may grow between major collections, at the least.
const GROWTH: usize = 8 << 20;
/// Or how many times their size may be allocated. The few cells that each minor one keeps would otherwise pile up.
const TURNOVER: usize = 128;

/// How near the heap is to its end, as the number of blocks that it may take beyond its limit. The reservation keeps
/// as many back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overdraft {
    None = 0,
    /// Memory has run out, and whoever catches the error needs a little to look at it.
    Handling = 16,
    /// The error is being made.
    Throwing = 24,
}

/// In the first cell of a free run: where the run ends, and then the next run.
const RUN: u32 = 8;

#[derive(Clone, Copy, Default)]
struct SizeClass {
    /// The next free run of the current block, or 0. It is all zeroes but for its [`RUN`].
    next_run: u32,
    /// One more than the index of the first block that has room, or 0.
    available: u32,
}

pub(crate) struct Heap {
    blocks: Blocks,
    classes: [SizeClass; CLASSES],
    remembered: Vec<u32>,
    mark_stack: Vec<u32>,
    /// Whether a list has had no room for a cell since the last collection ended; see [`Blocks::defer`].
    has_deferred: bool,
    /// See [`Vm::check_allocator`].
    credit: usize,
    /// The payloads that must be dropped or have been charged for; the first `old_payloads` are old.
    payloads: Vec<u32>,
    old_payloads: usize,
    /// Bytes allocated or charged since the last collection, and how many may be.
    allocated: usize,
    budget: usize,
    /// Bytes outside the heap that payloads are charged with.
    external: usize,
    /// The size at which the next collection is a major one.
    major_threshold: usize,
    /// How much more may be allocated before one comes anyway.
    until_major: usize,
    limit: usize,
    collect_always: bool,
    /// How many references and words of the stack those collections have looked at.
    effort: u64,
    collections: u32,
    pub overdraft: Overdraft,
}

impl Heap {
    pub fn new(start: u32, end: u32, options: &Options) -> Self {
        Self {
            blocks: Blocks::new(start, (end - start) / BLOCK_SIZE),
            classes: [SizeClass::default(); CLASSES],
            remembered: Vec::new(),
            mark_stack: Vec::new(),
            has_deferred: false,
            credit: 0,
            payloads: Vec::new(),
            old_payloads: 0,
            allocated: 0,
            budget: if options.collect_always { 0 } else { NURSERY },
            external: 0,
            major_threshold: GROWTH,
            until_major: TURNOVER * NURSERY,
            limit: options.memory_limit,
            collect_always: options.collect_always,
            effort: 0,
            collections: 0,
            overdraft: Overdraft::None,
        }
    }

    pub fn size(&self) -> usize {
        self.blocks.in_use as usize * BLOCK_SIZE as usize + self.external
    }

    /// The end of the memory that has ever been used.
    pub fn end(&self) -> u32 {
        self.blocks.address(self.blocks.all.len() as u32)
    }

    fn has_room(&self, bytes: usize) -> bool {
        let allowance = self.overdraft as usize * BLOCK_SIZE as usize;
        self.size().saturating_add(bytes) <= self.limit.saturating_add(allowance)
    }
}

/// The class of a cell and the size that it is rounded up to. A large cell's class is [`CLASSES`].
#[inline]
fn class_of(size: u32) -> (usize, u32) {
    if size <= MAX_SMALL {
        return ((size / GRANULE - 1) as usize, size);
    }
    let medium = MEDIUM_SIZES.iter().position(|&medium| size <= medium.into());
    medium.map_or((CLASSES, size), |medium| (SIZE_CLASSES as usize + medium, MEDIUM_SIZES[medium].into()))
}

fn allocator(class: usize) -> u32 {
    match (class as u32).checked_sub(SIZE_CLASSES) {
        None => ALLOCATORS + 8 * class as u32,
        Some(medium) => MEDIUM_ALLOCATORS + 8 * medium,
    }
}

impl Vm {
    #[inline(always)]
    fn heap<'a>(self) -> &'a mut Heap {
        &mut self.state().heap
    }

    #[inline(always)]
    pub(crate) fn kind(self, cell: u32) -> u8 {
        self.load(cell + cell::KIND)
    }

    #[inline(always)]
    pub(crate) fn flags(self, cell: u32) -> u16 {
        self.load(cell + cell::FLAGS)
    }

    #[inline(always)]
    pub(crate) fn set_flags(self, cell: u32, flags: u16) {
        self.store(cell + cell::FLAGS, flags);
    }

    /// The bytes that the instance holds, as they count towards its limit.
    pub fn memory_used(self) -> usize {
        self.heap().size()
    }

    /// Makes a cell of at least `size` bytes, which is not 0, all zero but for its kind.
    #[inline(never)]
    pub(crate) fn allocate(self, kind: u8, size: u32) -> Result<u32> {
        self.allocate_inline(kind, size)
    }

    /// The same, for the few places that make most cells.
    #[inline(always)]
    pub(crate) fn allocate_inline(self, kind: u8, size: u32) -> Result<u32> {
        let size = size.next_multiple_of(GRANULE);
        let bumped = if size <= MAX_SMALL { self.bump(ALLOCATORS + size / 2 - 8, size) } else { None };
        let cell = match bumped {
            Some(cell) => cell,
            None => self.allocate_slowly(size)?,
        };
        self.store(cell + cell::KIND, kind);
        Ok(cell)
    }

    #[inline(always)]
    fn bump(self, allocator: u32, size: u32) -> Option<u32> {
        let cursor: u32 = self.load(allocator);
        (self.load::<u32>(allocator + 4) - cursor >= size).then(|| {
            self.store(allocator, cursor + size);
            cursor
        })
    }

    /// Gives zeroed memory for a cell whose size is a multiple of the granule.
    #[inline(never)]
    pub(crate) fn allocate_slowly(self, size: u32) -> Result<u32> {
        let (class, size) = class_of(size);
        if class < CLASSES
            && let Some(cell) = self.bump(allocator(class), size)
        {
            return Ok(cell);
        }
        self.collect_if_due();
        for last_chance in [false, true] {
            if let Some(cell) = if class < CLASSES { self.refill(class, size) } else { self.allocate_large(size) } {
                return Ok(cell);
            } else if !last_chance {
                self.collect_garbage();
            }
        }
        Err(self.out_of_memory())
    }

    /// Points the class's bump allocator at the next free run, and takes its first cell.
    #[inline]
    fn refill(self, class: usize, size: u32) -> Option<u32> {
        let start = match self.heap().classes[class].next_run {
            0 => self.next_block(class, size)?,
            start => start,
        };
        let [mut end, mut next]: [u32; 2] = self.load(start + RUN);
        self.store(start + RUN, [0u32; 2]);
        let heap = self.heap();
        if heap.budget == 0 {
            (end, next) = (start + size, 0);
        }
        heap.classes[class].next_run = next;
        heap.allocated += (end - start) as usize;
        self.store(allocator(class), [start + size, end]);
        Some(start)
    }

    /// Zeroes the unmarked cells of a block of this class, links their runs, and gives the first.
    #[inline(never)]
    fn next_block(self, class: usize, size: u32) -> Option<u32> {
        let (heap, used) = (self.heap(), BLOCK_SIZE - BLOCK_SIZE % size);
        let Some(index) = heap.classes[class].available.checked_sub(1) else {
            let address = self.take_blocks(1, Use::Small { class: class as u8 }, size)?;
            self.store(address + RUN, address + used);
            return Some(address);
        };
        let address = heap.blocks.address(index);
        let block = heap.blocks.get(index);
        heap.classes[class].available = block.next;
        block.young = true;
        let (mut end, mut first) = (address + used, 0);
        let mut free_from = |start: u32, end: u32| {
            if start < end {
                self.slice::<u8>(start, end - start).fill(0);
                self.store(start + RUN, [end, core::mem::replace(&mut first, start)]);
            }
        };
        block.for_each_mark_backwards(|offset| {
            free_from(address + offset + size, core::mem::replace(&mut end, address + offset))
        });
        free_from(address, end);
        heap.blocks.young.push(index);
        Some(first)
    }

    fn allocate_large(self, size: u32) -> Option<u32> {
        let blocks = size.div_ceil(BLOCK_SIZE);
        let address = self.take_blocks(blocks, Use::Large { blocks }, size)?;
        self.heap().allocated += size as usize;
        Some(address)
    }

    #[inline(never)]
    fn take_blocks(self, count: u32, used_as: Use, cell_size: u32) -> Option<u32> {
        let host = self.host();
        let heap = self.heap();
        if !heap.has_room(count as usize * BLOCK_SIZE as usize) {
            return None;
        }
        let index = heap.blocks.take(self, host, count, Overdraft::Throwing as u32 - heap.overdraft as u32)?;
        let block = heap.blocks.get(index);
        (block.used_as, block.cell_size) = (used_as, cell_size);
        heap.blocks.young.push(index);
        Some(heap.blocks.address(index))
    }

    /// Stores a value at `address`, in memory that the cell `owner` stands for.
    #[inline(always)]
    pub fn write(self, owner: u32, address: u32, value: Value) {
        self.store(address, value);
        if value.is_cell() {
            self.barrier(owner);
        }
    }

    /// Call it after storing a reference in a cell, before anything is allocated.
    #[inline(always)]
    pub fn barrier(self, cell: u32) {
        if self.load::<u8>(cell + cell::GC_STATE) == cell::NEEDS_BARRIER {
            self.remember(cell);
        }
    }

    #[inline(never)]
    pub(crate) fn remember(self, cell: u32) {
        self.store(cell + cell::GC_STATE, REMEMBERED);
        self.list(&mut self.heap().remembered, cell);
    }

    /// Adds a cell to those that must be scanned. It cannot fail, so neither can a store or a collection.
    #[inline(always)]
    fn list(self, list: &mut Vec<u32>, cell: u32) {
        if list.len() < list.capacity() { list.push(cell) } else { self.list_slowly(list, cell) }
    }

    #[cold]
    #[inline(never)]
    fn list_slowly(self, list: &mut Vec<u32>, cell: u32) {
        // Once the allocator has refused a long list, asking again for each cell would only be slow.
        if (size_of_val(&list[..]) < system::SMALL || !self.heap().has_deferred) && system::grow(list, 1) {
            return list.push(cell);
        }
        self.store(cell + cell::GC_STATE, REMEMBERED);
        self.heap().has_deferred = true;
        self.heap().blocks.defer(cell);
    }

    /// Makes a cell old, so that its address means the same until the next major collection.
    #[inline(never)]
    pub(crate) fn pin(self, cell: u32) {
        if self.heap().blocks.mark(cell) {
            self.remember(cell);
        }
    }
}
