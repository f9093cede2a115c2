//! One collection, from the roots to the lists of blocks that have room.

use core::mem::take;

use porf_abi::layout::shape;
use porf_abi::memory::{self, program};

use super::blocks::{BLOCK_SIZE, Use};
use super::{CLASSES, GROWTH, Heap, NURSERY, Overdraft, SizeClass, TURNOVER, Tracer, allocator, stack};
use crate::{Value, Vm};

/// When every allocation collects, every so many collections are major ones.
const STRESS_MAJOR_INTERVAL: u32 = 32;
/// After this much effort they slowly grow rarer, so that a large program ends too.
const STRESS_EFFORT: u64 = 1 << 30;

impl Vm {
    /// Frees everything that cannot be reached.
    pub fn collect_garbage(self) {
        self.collect(true);
    }

    pub(super) fn collect_if_due(self) {
        if self.heap().allocated >= self.heap().budget {
            self.collect(false);
            let heap = self.heap();
            let stress = heap.collect_always && heap.collections.is_multiple_of(STRESS_MAJOR_INTERVAL);
            if heap.size() > heap.major_threshold || heap.until_major == 0 || stress {
                self.collect(true);
            }
        }
    }

    /// Counts work that a collection would spare as if it were allocation.
    pub(crate) fn hasten_collection(self, bytes: usize) {
        self.heap().allocated = self.heap().allocated.saturating_add(bytes);
        self.collect_if_due();
    }

    #[inline(never)]
    fn collect(self, major: bool) {
        // Which words are cells depends on the marks, so this comes before they are cleared.
        let on_stack = stack::find_cells(self);
        let mut remembered = take(&mut self.heap().remembered);
        if major {
            self.clear_caches();
            self.clear_marks();
            remembered.clear();
        }
        let mut tracer = Tracer::new(self, major, take(&mut self.heap().mark_stack));
        on_stack.into_iter().for_each(|cell| tracer.cell(cell));
        self.trace_roots(&mut tracer);
        remembered.drain(..).for_each(|cell| tracer.scan(cell));
        if major || self.heap().has_deferred {
            let shapes = self.load::<u32>(program::SHAPES)..self.load(program::SHAPES_END);
            shapes.step_by(shape::SIZE as usize).for_each(|cell| tracer.scan(cell));
        }
        let fixed_work = tracer.work;
        let (mark_stack, work) = tracer.finish();
        let effort = work + self.state().stack_base.saturating_sub((&raw const work).addr()) / size_of::<usize>();
        let work = if major { fixed_work } else { work };

        self.sweep_interned(major);
        if major {
            self.sweep_transitions();
        }
        self.sweep_payloads(major);
        (0..CLASSES).for_each(|class| self.store(allocator(class), [0u32; 2]));
        let host = self.host();
        let heap = self.heap();
        heap.sort_blocks(major);
        heap.collections = heap.collections.wrapping_add(1);
        heap.until_major = heap.until_major.saturating_sub(heap.allocated);
        (heap.allocated, heap.has_deferred) = (0, false);
        if major {
            let reserved = heap.blocks.capacity as usize * BLOCK_SIZE as usize;
            if heap.overdraft == Overdraft::Handling && heap.size() < heap.limit.min(reserved) / 8 * 7 {
                heap.overdraft = Overdraft::None;
            }
            heap.until_major = heap.size().max(NURSERY).saturating_mul(TURNOVER);
            heap.major_threshold = heap.size().saturating_mul(2).saturating_add(GROWTH);
            heap.blocks.discard(self, host, (heap.major_threshold - heap.size() + NURSERY) / BLOCK_SIZE as usize);
        } else {
            (heap.mark_stack, heap.remembered) = (mark_stack, remembered);
        }
        if heap.collect_always {
            heap.effort += effort as u64;
            heap.budget = (heap.effort.saturating_sub(STRESS_EFFORT) >> 16) as usize;
        } else {
            // What the next collection will scan again, such as a huge old array, is paid for by as much allocation.
            // So is what survives. Otherwise the young cells are few enough to stay in the processor's cache.
            heap.budget = NURSERY.max(64 * work).max(heap.size() / 8).min((4 * GROWTH).max(16 * fixed_work));
        }
    }

    fn clear_marks(self) {
        let heap = self.heap();
        if heap.has_deferred {
            // That may be all that says what the stack refers to. The other such cells live for one more collection.
            heap.blocks.clear_marks_deferring(self);
        } else {
            heap.blocks.all.iter_mut().for_each(|block| block.marks.fill(0));
        }
    }

    #[inline(never)]
    fn trace_roots(self, tracer: &mut Tracer) {
        tracer.values(self.static_variables());
        tracer.values(self.slice(memory::ARGUMENTS, self.state().rooted_arguments));
        tracer.value(self.load::<Value>(memory::EXCEPTION));
        tracer.values(&self.state().roots);
        self.state().intrinsics.iter().chain(&self.state().root_shapes).for_each(|&cell| tracer.cell(cell));
        self.state().jobs.trace(tracer);
        self.state().exchange.trace(tracer);
    }

    /// Whether a cell has survived the collection that is finishing.
    pub(crate) fn is_marked(self, cell: u32) -> bool {
        self.heap().blocks.is_marked(cell)
    }
}

impl Heap {
    /// Frees the blocks that are empty, and lists those that have room. Their dead cells are zeroed when they are used.
    fn sort_blocks(&mut self, major: bool) {
        if major {
            self.classes.fill(SizeClass::default());
            self.blocks.young.clear();
            self.blocks.young.extend(0..self.blocks.all.len() as u32);
        }
        self.classes.iter_mut().for_each(|class| class.next_run = 0);
        // A fuller block has runs so short that sweeping it again and again would cost more than it gives.
        let most_live = if major { BLOCK_SIZE / 4 * 3 } else { BLOCK_SIZE / 2 };
        while let Some(index) = self.blocks.young.pop() {
            let block = self.blocks.get(index);
            block.young = false;
            match (block.used_as, block.marked_cells()) {
                (Use::Small { .. }, 0) => self.blocks.release(index, 1),
                (Use::Large { blocks }, 0) => self.blocks.release(index, blocks),
                (Use::Small { class }, live) if live * block.cell_size <= most_live => {
                    block.next = core::mem::replace(&mut self.classes[usize::from(class)].available, index + 1);
                }
                _ => {}
            }
        }
    }
}
