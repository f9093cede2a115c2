//! Windows.

use core::ops::Range;
use core::ptr::null;

use windows_sys::Win32::Foundation::{FILETIME, SYSTEMTIME};
use windows_sys::Win32::Security::Cryptography::ProcessPrng;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};
use windows_sys::Win32::System::Performance::{QueryPerformanceCounter, QueryPerformanceFrequency};
use windows_sys::Win32::System::SystemInformation::GetSystemTimePreciseAsFileTime;
use windows_sys::Win32::System::Threading::{GetCurrentThreadStackLimits, INFINITE, Sleep};
use windows_sys::Win32::System::Time::{FileTimeToSystemTime, SystemTimeToFileTime, SystemTimeToTzSpecificLocalTime};

/// A `FILETIME` counts ticks from 1601.
const TICKS_PER_MILLISECOND: i64 = 10_000;
const MILLISECONDS_BEFORE_1970: i64 = 11_644_473_600_000;

pub fn reserve(size: usize) -> *mut u8 {
    // SAFETY: a new reservation replaces nothing.
    unsafe { VirtualAlloc(null(), size, MEM_RESERVE, PAGE_READWRITE).cast() }
}

pub unsafe fn commit(address: *mut u8, size: usize) -> bool {
    // SAFETY: the range lies in the caller's reservation, and pages that are committed already keep their contents.
    unsafe { !VirtualAlloc(address.cast(), size, MEM_COMMIT, PAGE_READWRITE).is_null() }
}

/// The pages stay committed, so that using them again cannot fail, but their contents are unspecified.
pub unsafe fn discard(address: *mut u8, size: usize) -> bool {
    // SAFETY: the caller no longer needs the contents.
    unsafe { VirtualAlloc(address.cast(), size, MEM_RESET, PAGE_READWRITE) };
    false
}

pub unsafe fn release(address: *mut u8, _: usize) {
    // SAFETY: the caller gives up a whole reservation.
    unsafe { VirtualFree(address.cast(), 0, MEM_RELEASE) };
}

pub fn now() -> f64 {
    let mut time = FILETIME::default();
    // SAFETY: the call writes only `time`.
    unsafe { GetSystemTimePreciseAsFileTime(&mut time) };
    milliseconds(time) as f64
}

pub fn monotonic() -> f64 {
    let (mut count, mut frequency) = (0, 1);
    // SAFETY: each call writes only its argument.
    unsafe {
        QueryPerformanceCounter(&mut count);
        QueryPerformanceFrequency(&mut frequency);
    }
    count as f64 * 1e3 / frequency as f64
}

pub fn sleep(milliseconds: f64) {
    // SAFETY: the call takes no pointer.
    unsafe { Sleep(((milliseconds + 1.0) as u32).min(INFINITE - 1)) }
}

pub fn random(bytes: &mut [u8]) -> bool {
    // SAFETY: the call writes only to the slice.
    unsafe { ProcessPrng(bytes.as_mut_ptr(), bytes.len()) != 0 }
}

pub fn time_zone_offset(utc_milliseconds: f64) -> f64 {
    // Windows knows the years from 1601 to 30827, and JS has more.
    let utc = (utc_milliseconds as i64).clamp(-11_000_000_000_000, 900_000_000_000_000);
    let ticks = (utc + MILLISECONDS_BEFORE_1970) * TICKS_PER_MILLISECOND;
    let mut time = FILETIME { dwLowDateTime: ticks as u32, dwHighDateTime: (ticks >> 32) as u32 };
    let (mut universal, mut local) = (SYSTEMTIME::default(), SYSTEMTIME::default());
    // SAFETY: each call writes only its last argument.
    let converted = unsafe {
        FileTimeToSystemTime(&time, &mut universal) != 0
            && SystemTimeToTzSpecificLocalTime(null(), &universal, &mut local) != 0
            && SystemTimeToFileTime(&local, &mut time) != 0
    };
    if converted { (milliseconds(time) - utc) as f64 } else { 0.0 }
}

fn milliseconds(time: FILETIME) -> i64 {
    let ticks = i64::from(time.dwHighDateTime) << 32 | i64::from(time.dwLowDateTime);
    ticks / TICKS_PER_MILLISECOND - MILLISECONDS_BEFORE_1970
}

pub fn stack() -> Option<Range<usize>> {
    let (mut bottom, mut top) = (0, 0);
    // SAFETY: the call writes only its arguments.
    unsafe { GetCurrentThreadStackLimits(&mut bottom, &mut top) };
    Some(bottom..top)
}

/// Writes some of `bytes` and gives their number, or `None` if the stream has failed.
#[cfg(feature = "standalone")]
pub fn write(stream: porf_runtime::Stream, bytes: &[u8]) -> Option<usize> {
    use windows_sys::Win32::Storage::FileSystem::WriteFile;
    use windows_sys::Win32::System::Console::{GetStdHandle, STD_ERROR_HANDLE, STD_OUTPUT_HANDLE, SetConsoleOutputCP};

    const UTF_8: u32 = 65001;
    let which = if matches!(stream, porf_runtime::Stream::Output) { STD_OUTPUT_HANDLE } else { STD_ERROR_HANDLE };
    let (length, mut written) = (u32::try_from(bytes.len()).unwrap_or(u32::MAX), 0);
    // SAFETY: the calls read only the slice, and write only `written`.
    let succeeded = unsafe {
        SetConsoleOutputCP(UTF_8);
        WriteFile(GetStdHandle(which), bytes.as_ptr(), length, &mut written, core::ptr::null_mut()) != 0
    };
    succeeded.then_some(written as usize)
}
