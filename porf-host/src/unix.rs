//! Linux, Android and Apple's systems.

use core::mem::{MaybeUninit, zeroed};
use core::ops::Range;
use core::ptr::null_mut;

use libc::{MAP_ANON, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE};

const PROTECTION: libc::c_int = PROT_READ | PROT_WRITE;
const MAPPING: libc::c_int = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE;

pub fn reserve(size: usize) -> *mut u8 {
    // SAFETY: a new anonymous mapping replaces nothing.
    let address = unsafe { libc::mmap(null_mut(), size, PROTECTION, MAPPING, -1, 0) };
    if address == MAP_FAILED { null_mut() } else { address.cast() }
}

/// The kernel commits a page when it is first touched.
pub unsafe fn commit(_: *mut u8, _: usize) -> bool {
    true
}

pub unsafe fn discard(address: *mut u8, size: usize) -> bool {
    // SAFETY: the caller no longer needs the contents, and the check keeps larger pages from taking a neighbour's.
    unsafe {
        if !(address as usize | size).is_multiple_of(libc::sysconf(libc::_SC_PAGESIZE) as usize) {
            false
        } else if cfg!(any(target_os = "linux", target_os = "android")) {
            libc::madvise(address.cast(), size, libc::MADV_DONTNEED) == 0
        } else {
            libc::mmap(address.cast(), size, PROTECTION, MAPPING | libc::MAP_FIXED, -1, 0) != MAP_FAILED
        }
    }
}

pub unsafe fn release(address: *mut u8, size: usize) {
    // SAFETY: the caller gives up a whole reservation.
    unsafe { libc::munmap(address.cast(), size) };
}

pub fn now() -> f64 {
    read_clock(libc::CLOCK_REALTIME)
}

pub fn monotonic() -> f64 {
    read_clock(libc::CLOCK_MONOTONIC)
}

fn read_clock(clock: libc::clockid_t) -> f64 {
    // SAFETY: zeros are a valid `timespec`, which is all that the call writes.
    let time = unsafe {
        let mut time: libc::timespec = zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

pub fn sleep(milliseconds: f64) {
    // SAFETY: zeros are a valid `timespec`, and the call writes only what remains of it after a signal.
    unsafe {
        let mut time: libc::timespec = zeroed();
        time.tv_sec = (milliseconds / 1e3) as _;
        time.tv_nsec = ((milliseconds - time.tv_sec as f64 * 1e3) * 1e6) as _;
        while libc::nanosleep(&{ time }, &mut time) != 0 && errno() == libc::EINTR {}
    }
}

pub fn random(bytes: &mut [u8]) -> bool {
    // One call gives at most 256 bytes, and then gives them all.
    bytes.chunks_mut(256).all(|chunk| {
        let (address, length) = (chunk.as_mut_ptr().cast(), chunk.len());
        // SAFETY: the call writes only to the chunk.
        unsafe {
            #[cfg(target_vendor = "apple")]
            return libc::CCRandomGenerateBytes(address, length) == libc::kCCSuccess;
            #[cfg(not(target_vendor = "apple"))]
            return libc::getrandom(address, length, 0) == length as isize;
        }
    })
}

pub fn time_zone_offset(utc_milliseconds: f64) -> f64 {
    let seconds = (utc_milliseconds as i64).div_euclid(1000) as _;
    let mut local = MaybeUninit::<libc::tm>::uninit();
    // SAFETY: the call gives null, or its second argument once it has filled that.
    unsafe { libc::localtime_r(&seconds, local.as_mut_ptr()).as_ref() }.map_or(0.0, |time| time.tm_gmtoff as f64 * 1e3)
}

#[cfg(target_vendor = "apple")]
pub fn stack() -> Option<Range<usize>> {
    // SAFETY: these only read the description of the running thread.
    unsafe {
        let top = libc::pthread_get_stackaddr_np(libc::pthread_self()) as usize;
        Some(top - libc::pthread_get_stacksize_np(libc::pthread_self())..top)
    }
}

#[cfg(not(target_vendor = "apple"))]
pub fn stack() -> Option<Range<usize>> {
    main_stack().filter(|range| range.contains(&crate::stack_address())).or_else(thread_stack)
}

/// For the main thread, `pthread_getattr_np` is slow in glibc, which parses `/proc`, and too modest in musl.
#[cfg(not(target_vendor = "apple"))]
fn main_stack() -> Option<Range<usize>> {
    // The kernel maps nothing else this near the stack, whatever its limit was at the start.
    const MOST: libc::rlim_t = 120 << 20;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the calls write only `limit`. The kernel puts the program's name at the very top of the stack.
    let top = unsafe {
        let is_main = libc::syscall(libc::SYS_gettid) == libc::getpid().into();
        (is_main && libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0).then(|| libc::getauxval(libc::AT_EXECFN))?
    };
    let top = top as usize & !0xf;
    Some(top.checked_sub(limit.rlim_cur.min(MOST) as usize)? + libc::PATH_MAX as usize..top)
}

#[cfg(not(target_vendor = "apple"))]
fn thread_stack() -> Option<Range<usize>> {
    let mut attributes = MaybeUninit::uninit();
    let (mut bottom, mut size) = (null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only once the first call has filled them.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (status == 0).then(|| bottom as usize..bottom as usize + size)
    }
}

/// Writes some of `bytes` and gives their number, or `None` if the stream has failed.
#[cfg(feature = "standalone")]
pub fn write(stream: porf_runtime::Stream, bytes: &[u8]) -> Option<usize> {
    let fd = if matches!(stream, porf_runtime::Stream::Output) { libc::STDOUT_FILENO } else { libc::STDERR_FILENO };
    // SAFETY: the calls touch only the slice and the `pollfd`.
    unsafe {
        usize::try_from(libc::write(fd, bytes.as_ptr().cast(), bytes.len())).ok().or_else(|| match errno() {
            libc::EINTR => Some(0),
            libc::EAGAIN => {
                libc::poll(&mut libc::pollfd { fd, events: libc::POLLOUT, revents: 0 }, 1, -1);
                Some(0)
            }
            _ => None,
        })
    }
}

fn errno() -> libc::c_int {
    #[cfg(target_os = "android")]
    use libc::__errno as location;
    #[cfg(target_os = "linux")]
    use libc::__errno_location as location;
    #[cfg(target_vendor = "apple")]
    use libc::__error as location;
    // SAFETY: the C library gives the address of this thread's own `errno`.
    unsafe { *location() }
}
