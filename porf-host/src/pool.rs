//! Keeps a few wiped reservations, because mapping and touching pages is most of the cost of a new instance.

use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering};

use crate::os;

/// Each is null, or a reservation that is zero but for its size in the first word.
static SPARE: [AtomicPtr<usize>; 8] = [const { AtomicPtr::new(null_mut()) }; 8];

pub fn reserve(size: usize) -> *mut u8 {
    let mut spares = SPARE.iter().map(|slot| slot.swap(null_mut(), Ordering::Acquire));
    if let Some(spare) = spares.find(|spare| !spare.is_null()) {
        // SAFETY: the swap made this thread the only owner of a reservation that `release` prepared.
        unsafe {
            match spare.replace(0) {
                found if found == size => return spare.cast(),
                found => os::release(spare.cast(), found),
            }
        }
    }
    os::reserve(size)
}

/// # Safety
///
/// The range came from [`reserve`], and is not used again.
pub unsafe fn release(address: *mut u8, size: usize, zeroed: bool) {
    let first = address.cast::<usize>();
    let keep = |slot: &AtomicPtr<_>| slot.compare_exchange(null_mut(), first, Ordering::Release, Ordering::Relaxed);
    // SAFETY: the caller gives up the range, which is aligned to a page, and it is committed before it is written.
    unsafe {
        if zeroed && os::commit(address, size_of::<usize>()) {
            first.write(size);
            if SPARE.iter().any(|slot| keep(slot).is_ok()) {
                return;
            }
        }
        os::release(address, size);
    }
}
