//! Memory from the global allocator, which may refuse it.
//!
//! Invariant: whatever grows with the program is asked for in a way that can fail, and only if the allocator would
//! then still have [`HEADROOM`]. What cannot fail, such as the text of a number or an error's report, is small and
//! short-lived, and comes out of that.

use alloc::vec::Vec;

use crate::{Result, Vm};

const HEADROOM: usize = 1 << 20;
/// The headroom covers a temporary of this size, and each of an instance's few lists up to it.
pub(super) const SMALL: usize = 16 << 10;
/// How much an instance may keep in small pieces before it asks again.
const CREDIT: usize = 128 << 10;
/// What an allocator adds to each piece, roughly.
const OVERHEAD: usize = 32;

/// Whether the allocator has `bytes` and the headroom. The pages are not touched.
#[inline(never)]
pub(crate) fn has_spare(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let has_spare = trial.try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok();
    // An allocation that nothing uses may be optimised away.
    core::hint::black_box(trial.as_ptr());
    has_spare
}

/// Whether a temporary, or one of an instance's few lists, may take `bytes`.
pub(crate) fn may_take(bytes: usize) -> bool {
    bytes <= SMALL || has_spare(bytes)
}

/// Makes room for `more` items in one of an instance's few lists, or gives false.
#[inline(always)]
#[must_use]
pub fn grow<T>(list: &mut Vec<T>, more: usize) -> bool {
    #[cold]
    #[inline(never)]
    fn reallocate<T>(list: &mut Vec<T>, more: usize) -> bool {
        let more = more.max(list.len()).max(256 / size_of::<T>());
        may_take(list.len().saturating_add(more).saturating_mul(size_of::<T>())) && list.try_reserve_exact(more).is_ok()
    }
    list.capacity() - list.len() >= more || reallocate(list, more)
}

impl Vm {
    /// Throws unless an attempt to get memory succeeds, if need be after a collection.
    #[inline(always)]
    pub fn insist(self, mut attempt: impl FnMut() -> bool) -> Result<()> {
        if attempt() { Ok(()) } else { self.try_again(&mut attempt) }
    }

    #[cold]
    #[inline(never)]
    fn try_again(self, attempt: &mut dyn FnMut() -> bool) -> Result<()> {
        self.collect_garbage();
        if attempt() { Ok(()) } else { Err(self.out_of_memory()) }
    }

    /// Throws unless `bytes` more would fit the instance's limit.
    pub fn check_limit(self, bytes: usize) -> Result<()> {
        self.insist(|| self.heap().has_room(bytes))
    }

    /// Throws unless both the limit and the allocator have `bytes`. Call it before a large temporary allocation.
    pub fn check_room(self, bytes: usize) -> Result<()> {
        self.insist(|| self.has_room(bytes))
    }

    pub(crate) fn has_room(self, bytes: usize) -> bool {
        self.heap().has_room(bytes) && may_take(bytes)
    }

    /// Throws unless the allocator has `bytes` for one of many things that will be kept.
    #[inline(always)]
    pub fn check_allocator(self, bytes: usize) -> Result<()> {
        let Some(left) = self.heap().credit.checked_sub(bytes.saturating_add(OVERHEAD)) else {
            return self.renew_credit(bytes);
        };
        self.heap().credit = left;
        Ok(())
    }

    #[inline(never)]
    fn renew_credit(self, bytes: usize) -> Result<()> {
        self.insist(|| has_spare(bytes)).map(|()| self.heap().credit = CREDIT)
    }
}
