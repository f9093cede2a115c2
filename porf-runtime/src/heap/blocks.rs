//! The heap's memory: blocks that each hold cells of one size, and runs of blocks that hold one large cell.

use alloc::vec::Vec;

use porf_abi::layout::cell::GC_STATE;
use porf_abi::memory::GRANULE;

use super::REMEMBERED;
use super::system::grow;
use crate::{Host, Vm};

pub const BLOCK_SIZE: u32 = 16 * 1024;
const MARK_WORDS: usize = (BLOCK_SIZE / GRANULE / 64) as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Free,
    Small { class: u8 },
    Large { blocks: u32 },
    Tail { head: u32 },
}

#[derive(Clone, Copy)]
pub struct Block {
    /// One bit for each granule, set where an old cell starts.
    pub marks: [u64; MARK_WORDS],
    pub used_as: Use,
    pub cell_size: u32,
    /// One more than the index of the next block of its class that has room, or 0.
    pub next: u32,
    /// No deferred cell has a lower offset. It is [`BLOCK_SIZE`] unless the block is in the list of those that have any.
    deferred_from: u32,
    next_deferring: u32,
    /// Its dead cells have been zeroed since the last collection, so any other unmarked cell is a new one.
    pub young: bool,
    /// A free block may hold something other than zeroes.
    dirty: bool,
}

const FREE: Block = Block {
    marks: [0; MARK_WORDS],
    used_as: Use::Free,
    cell_size: 0,
    next: 0,
    deferred_from: BLOCK_SIZE,
    next_deferring: 0,
    young: false,
    dirty: false,
};

impl Block {
    #[inline(never)]
    pub fn marked_cells(&self) -> u32 {
        self.marks.iter().map(|word| word.count_ones()).sum()
    }

    /// Passes the offset of each marked cell.
    #[inline]
    pub fn for_each_mark_backwards(&self, mut visit: impl FnMut(u32)) {
        for (word, mut bits) in self.marks.into_iter().enumerate().rev() {
            while let Some(bit) = bits.checked_ilog2() {
                bits ^= 1 << bit;
                visit((64 * word as u32 + bit) * GRANULE);
            }
        }
    }
}

pub struct Blocks {
    /// The address of block 0, a multiple of the block size. Cells below it are immortal.
    pub start: u32,
    /// How many blocks the reservation has room for.
    pub capacity: u32,
    pub in_use: u32,
    pub all: Vec<Block>,
    /// Those that have been allocated from since the last collection. It has room for all.
    pub young: Vec<u32>,
    /// One bit for each block, set if it is free.
    free: Vec<u64>,
    /// No earlier word of `free` has a bit set.
    first_free_word: usize,
    /// The address of the first block that has deferred cells, or 0.
    deferring: u32,
}

impl Blocks {
    pub fn new(start: u32, capacity: u32) -> Self {
        Self {
            start,
            capacity,
            in_use: 0,
            all: Vec::new(),
            young: Vec::new(),
            free: Vec::new(),
            first_free_word: 0,
            deferring: 0,
        }
    }

    #[inline(always)]
    pub fn address(&self, index: u32) -> u32 {
        self.start + index * BLOCK_SIZE
    }

    #[inline(always)]
    pub fn get(&mut self, index: u32) -> &mut Block {
        &mut self.all[index as usize]
    }

    /// `None` below the heap.
    #[inline(always)]
    pub fn containing(&mut self, address: u32) -> Option<&mut Block> {
        self.all.get_mut((address.wrapping_sub(self.start) / BLOCK_SIZE) as usize)
    }

    #[inline(always)]
    fn mark_bit(&mut self, cell: u32) -> Option<(&mut u64, u64)> {
        let bit = (cell % BLOCK_SIZE / GRANULE) as usize;
        self.containing(cell).map(|block| (&mut block.marks[bit / 64], 1 << (bit % 64)))
    }

    /// Immortal cells count as marked.
    #[inline(always)]
    pub fn is_marked(&mut self, cell: u32) -> bool {
        self.mark_bit(cell).is_none_or(|(word, bit)| *word & bit != 0)
    }

    /// Says whether the mark is new.
    #[inline(always)]
    pub fn mark(&mut self, cell: u32) -> bool {
        self.mark_bit(cell).is_some_and(|(word, bit)| core::mem::replace(word, *word | bit) & bit == 0)
    }

    /// Marks a cell whose state is [`REMEMBERED`], and notes with no further memory that it must be scanned.
    pub fn defer(&mut self, cell: u32) {
        self.mark(cell);
        let (offset, first) = (cell % BLOCK_SIZE, self.deferring);
        let Some(block) = self.containing(cell) else { return };
        let is_new = block.deferred_from == BLOCK_SIZE;
        block.deferred_from = block.deferred_from.min(offset);
        if is_new {
            (block.next_deferring, self.deferring) = (first, cell - offset);
        }
    }

    /// A deferred cell, which the caller must scan.
    #[cold]
    pub fn next_deferred(&mut self, vm: Vm) -> Option<u32> {
        loop {
            let address = self.deferring;
            let Block { deferred_from, cell_size, next_deferring, .. } = *self.containing(address)?;
            let mut cells = (address + deferred_from..address + BLOCK_SIZE).step_by(cell_size as usize);
            let found = cells.find(|&cell| self.is_marked(cell) && vm.load::<u8>(cell + GC_STATE) == REMEMBERED);
            self.containing(address)?.deferred_from = found.map_or(BLOCK_SIZE, |cell| cell - address);
            if found.is_some() {
                return found;
            }
            self.deferring = next_deferring;
        }
    }

    /// Clears the marks, but defers the cells that were waiting to be scanned.
    pub fn clear_marks_deferring(&mut self, vm: Vm) {
        for index in 0..self.all.len() as u32 {
            let (address, before) = (self.address(index), *self.get(index));
            self.get(index).marks.fill(0);
            before.for_each_mark_backwards(|offset| {
                if vm.load::<u8>(address + offset + GC_STATE) == REMEMBERED {
                    self.defer(address + offset);
                }
            });
        }
    }

    /// The live cell, if any, that an arbitrary address points into.
    #[inline(never)]
    pub fn find_cell(&mut self, vm: Vm, address: u32) -> Option<u32> {
        let offset = address % BLOCK_SIZE;
        let block = self.containing(address)?;
        let cell = match block.used_as {
            Use::Free => return None,
            Use::Large { .. } => return Some(address - offset),
            Use::Tail { head } => return Some(self.address(head)),
            Use::Small { .. } if offset >= BLOCK_SIZE - BLOCK_SIZE % block.cell_size => return None,
            Use::Small { .. } => address - offset % block.cell_size,
        };
        ((block.young && vm.kind(cell) != 0) || self.is_marked(cell)).then_some(cell)
    }

    /// Takes the lowest run of `count` free blocks that leaves `spare` of the reservation, and zeroes it.
    pub fn take(&mut self, vm: Vm, host: &Host, count: u32, spare: u32) -> Option<u32> {
        let first = self.find_free(count);
        let end = first.checked_add(count).filter(|&end| end + spare <= self.capacity)?;
        let known = self.all.len() as u32;
        if end > known {
            let (young, words) = (end as usize - self.young.len(), end.div_ceil(64) as usize - self.free.len());
            if !(grow(&mut self.all, (end - known) as usize)
                && grow(&mut self.young, young)
                && grow(&mut self.free, words))
            {
                return None;
            }
            // SAFETY: the range lies within the reservation.
            if !unsafe { (host.commit)(vm.pointer(self.address(known)), ((end - known) * BLOCK_SIZE) as usize) } {
                return None;
            }
            self.all.resize(end as usize, FREE);
            self.free.resize(end.div_ceil(64) as usize, 0);
        }
        for index in first..end {
            self.free[index as usize / 64] &= !(1 << (index % 64));
            if self.get(index).dirty {
                vm.slice::<u8>(self.address(index), BLOCK_SIZE).fill(0);
            }
            *self.get(index) = Block { used_as: Use::Tail { head: first }, young: true, dirty: true, ..FREE };
        }
        self.in_use += count;
        Some(first)
    }

    /// The run may go past the blocks that there are so far.
    fn find_free(&mut self, count: u32) -> u32 {
        while self.free.get(self.first_free_word) == Some(&0) {
            self.first_free_word += 1;
        }
        let mut first = 64 * self.first_free_word as u32;
        let mut at = first;
        while at - first < count && (at as usize) < self.all.len() {
            let word = self.free[at as usize / 64] >> (at % 64);
            let rest = 64 - at % 64;
            if word & 1 == 0 {
                at += word.trailing_zeros().min(rest);
                first = at;
            } else {
                at += word.trailing_ones();
            }
        }
        first.min(self.all.len() as u32)
    }

    #[inline(never)]
    pub fn release(&mut self, first: u32, count: u32) {
        for index in first..first + count {
            self.get(index).used_as = Use::Free;
            self.free[index as usize / 64] |= 1 << (index % 64);
        }
        self.first_free_word = self.first_free_word.min(first as usize / 64);
        self.in_use -= count;
    }

    /// Gives the host back the pages of all free blocks but the lowest `keep`.
    pub fn discard(&mut self, vm: Vm, host: &Host, mut keep: usize) {
        let mut index = 0;
        while index < self.all.len() {
            let run = self.all[index..].iter().take_while(|block| block.used_as == Use::Free && block.dirty).count();
            let kept = keep.min(run);
            keep -= kept;
            let address = vm.pointer(self.address((index + kept) as u32));
            // SAFETY: the blocks lie within the reservation, and nothing lives in them.
            if run > kept && unsafe { (host.discard)(address, (run - kept) * BLOCK_SIZE as usize) } {
                self.all[index + kept..index + run].iter_mut().for_each(|block| block.dirty = false);
            }
            index += run + 1;
        }
    }
}
