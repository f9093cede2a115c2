//! A Wasm engine with WASI, or the C that stands in for one. The instance's memory is the module's own.
//!
//! Invariant: WASI is given only addresses on the stack, because Node takes those from 2 GB on for negative.

use core::ptr::null_mut;

use porf_runtime::Stream;

/// The most bytes that pass through the stack at once.
const CHUNK: usize = 16 << 10;

#[link(wasm_import_module = "porf")]
unsafe extern "C" {
    #[link_name = "time_zone_offset"]
    safe fn system_time_zone_offset(utc_milliseconds: f64) -> f64;
    #[link_name = "commit"]
    fn system_commit(address: *mut u8, size: usize) -> u32;
}

/// The entry point has grown the memory, which starts at the null pointer.
pub fn reserve(_: usize) -> *mut u8 {
    null_mut()
}

/// An engine needs no telling, but the C asks the system for the heap's pages only now.
pub unsafe fn commit(address: *mut u8, size: usize) -> bool {
    // SAFETY: the caller gives a part of the reservation.
    unsafe { system_commit(address, size) != 0 }
}

/// A Wasm memory never shrinks.
pub unsafe fn discard(_: *mut u8, _: usize) -> bool {
    false
}

pub unsafe fn release(_: *mut u8, _: usize) {}

pub fn now() -> f64 {
    read_clock(wasip1::CLOCKID_REALTIME)
}

pub fn monotonic() -> f64 {
    read_clock(wasip1::CLOCKID_MONOTONIC)
}

fn read_clock(clock: wasip1::Clockid) -> f64 {
    // SAFETY: the call writes only its result.
    unsafe { wasip1::clock_time_get(clock, 1) }.map_or(0.0, |nanoseconds| nanoseconds as f64 / 1e6)
}

pub fn sleep(milliseconds: f64) {
    let timeout = (milliseconds * 1e6) as u64;
    let clock = wasip1::SubscriptionClock { id: wasip1::CLOCKID_MONOTONIC, timeout, precision: 0, flags: 0 };
    let u = wasip1::SubscriptionU { tag: wasip1::EVENTTYPE_CLOCK.raw(), u: wasip1::SubscriptionUU { clock } };
    let mut event = core::mem::MaybeUninit::uninit();
    // SAFETY: there is one subscription, and room for one event.
    let _ = unsafe { wasip1::poll_oneoff(&wasip1::Subscription { userdata: 0, u }, event.as_mut_ptr(), 1) };
}

pub fn random(bytes: &mut [u8]) -> bool {
    let mut low = [0; 256];
    bytes.chunks_mut(low.len()).all(|chunk| {
        // SAFETY: the call writes only to the array.
        let is_filled = unsafe { wasip1::random_get(low.as_mut_ptr(), chunk.len()) }.is_ok();
        chunk.copy_from_slice(&low[..chunk.len()]);
        is_filled
    })
}

pub fn time_zone_offset(utc_milliseconds: f64) -> f64 {
    system_time_zone_offset(utc_milliseconds)
}

/// Writes some of `bytes` and gives their number, or `None` if the stream has failed.
pub fn write(stream: Stream, bytes: &[u8]) -> Option<usize> {
    let file = if stream == Stream::Output { wasip1::FD_STDOUT } else { wasip1::FD_STDERR };
    let (mut low, length) = (core::mem::MaybeUninit::<[u8; CHUNK]>::uninit(), bytes.len().min(CHUNK));
    // SAFETY: the call reads only what has been copied.
    let written = unsafe {
        low.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), length);
        wasip1::fd_write(file, &[wasip1::Ciovec { buf: low.as_ptr().cast(), buf_len: length }])
    };
    match written {
        Err(wasip1::ERRNO_INTR | wasip1::ERRNO_AGAIN) => Some(0),
        written => written.ok(),
    }
}
