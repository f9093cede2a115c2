//! The 64-bit boxed form of a JS value.
//!
//! A double is its own bits. Everything else is a NaN that no arithmetic produces: a tag in the high half and a
//! payload in the low half. A number that fits an `i32` may be boxed either way, though boxing it as [`INT`] is
//! quicker to use. A NaN from outside (typed arrays, the host) must be replaced by [`NAN`] before it is boxed.

/// An `i32`. Every high half below this one belongs to a double.
pub const INT: u32 = 0xffff_fff0;
pub const UNDEFINED: u32 = 0xffff_fff1;
pub const NULL: u32 = 0xffff_fff2;
/// The payload is 0 or 1.
pub const BOOLEAN: u32 = 0xffff_fff3;
/// An array hole or an uninitialised binding. Programs never see it.
pub const HOLE: u32 = 0xffff_fff4;
/// Returned in place of a result; what was thrown is at [`crate::memory::EXCEPTION`].
pub const EXCEPTION: u32 = 0xffff_fff5;
/// A cell that is no JS value: a scope, a frame, a private name. From here on, payloads are addresses of cells.
pub const INTERNAL: u32 = 0xffff_fffb;
pub const STRING: u32 = 0xffff_fffc;
pub const SYMBOL: u32 = 0xffff_fffd;
pub const BIGINT: u32 = 0xffff_fffe;
pub const OBJECT: u32 = 0xffff_ffff;

/// The lowest tag whose payload the collector follows.
pub const FIRST_CELL: u32 = INTERNAL;

/// The canonical NaN.
pub const NAN: u64 = 0x7ff8_0000_0000_0000;

/// Joins a tag and a payload.
#[inline(always)]
pub const fn boxed(tag: u32, payload: u32) -> u64 {
    (tag as u64) << 32 | payload as u64
}

/// Boxes a number in its quickest form.
#[inline]
pub const fn number(value: f64) -> u64 {
    // Adding this leaves a small integer in the low bits, which is quicker than a conversion that must saturate.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let int = (value + SHIFT).to_bits() as i32;
    if (int as f64).to_bits() == value.to_bits() {
        boxed(INT, int as u32)
    } else if value.is_nan() {
        NAN
    } else {
        value.to_bits()
    }
}
