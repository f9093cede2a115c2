//! Numbers to and from text, and the arithmetic that has no machine instruction.

use alloc::vec::Vec;

use crate::{JsString, Result, View, Vm};

/// ToInt32.
#[inline]
pub fn wrap_to_int32(number: f64) -> i32 {
    if number.abs() < 9.0e18 {
        // SAFETY: it is in range.
        return unsafe { number.to_int_unchecked::<i64>() } as i32;
    }
    let bits = number.to_bits();
    let shift = (bits >> 52 & 0x7ff) as u32 - 1075;
    let low = (bits as u32).checked_shl(shift).unwrap_or(0) as i32;
    if number < 0.0 { low.wrapping_neg() } else { low }
}

/// ToIntegerOrInfinity.
#[inline]
pub fn integer_part(number: f64) -> f64 {
    if number.abs() < 9.0e18 {
        number as i64 as f64
    } else if number.is_nan() {
        0.0
    } else {
        number
    }
}

/// Number::remainder.
#[inline]
pub fn remainder(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as i64, right as i64);
    if left.abs() < 9.0e18 && right.abs() < 9.0e18 && dividend as f64 == left && divisor as f64 == right && divisor != 0
    {
        return ((dividend % divisor) as f64).copysign(left);
    }
    libm::fmod(left, right)
}

/// Number::exponentiate.
pub fn exponentiate(base: f64, exponent: f64) -> f64 {
    // `pow` is exact wherever the result is a safe integer, but slow.
    let (whole, count) = (base as u32, exponent as u32);
    if (f64::from(whole), f64::from(count)) == (base, exponent)
        && let Some(power @ 1..=crate::MAX_SAFE_INTEGER) = u64::from(whole).checked_pow(count)
    {
        return power as f64;
    }
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

/// The value of a code unit as a digit in this radix.
pub fn digit(unit: u16, radix: u32) -> Option<u32> {
    let value = match unit {
        0x30..=0x39 => unit - 0x30,
        _ if (0x61..=0x7a).contains(&(unit | 0x20)) => (unit | 0x20) - 0x61 + 10,
        _ => return None,
    };
    Some(value.into()).filter(|&value| value < radix)
}

/// The integer that the leading digits spell, and how many there are. It is correctly rounded if the radix is a power
/// of two.
pub fn parse_digits(text: View, radix: u32) -> (f64, usize) {
    let (mut high, mut inexact, mut scale, mut count) = (0u64, false, 1.0, 0);
    for digit in text.units().map_while(|unit| digit(unit, radix)) {
        if high < 1 << 58 {
            high = high * u64::from(radix) + u64::from(digit);
        } else {
            inexact |= digit != 0;
            scale *= f64::from(radix);
        }
        count += 1;
    }
    ((high | u64::from(inexact)) as f64 * scale, count)
}

/// The value and length of the longest prefix that is a StrDecimalLiteral.
pub fn parse_decimal(text: View) -> Option<(f64, usize)> {
    let is = |at: usize, set: &[u8]| text.get(at).is_some_and(|unit| set.iter().any(|&byte| unit == byte.into()));
    let digits_from = |at: usize| {
        (at..text.len()).find(|&at| text.get(at).and_then(|unit| digit(unit, 10)).is_none()).unwrap_or(text.len())
    };
    let start = usize::from(is(0, b"+-"));
    if text.slice(start..text.len().min(start + 8)).is("Infinity") {
        return Some((if is(0, b"-") { f64::NEG_INFINITY } else { f64::INFINITY }, start + 8));
    }
    let mut end = digits_from(start);
    let point = is(end, b".");
    if point {
        end = digits_from(end + 1);
    }
    if end == start + usize::from(point) {
        return None;
    }
    if is(end, b"eE") {
        let first = end + 1 + usize::from(is(end + 1, b"+-"));
        end = Some(digits_from(first)).filter(|&last| last > first).unwrap_or(end);
    }
    let narrowed: Vec<u8>;
    let bytes = match text.slice(0..end) {
        View::Narrow(bytes) => bytes,
        wide => {
            narrowed = abridge(wide);
            &narrowed
        }
    };
    // SAFETY: only signs, digits, a point and an `e` have been passed over.
    unsafe { core::str::from_utf8_unchecked(bytes) }.parse().ok().map(|number| (number, end))
}

/// The ASCII of a decimal literal that rounds to the same number as `text`, and is short however long that is.
fn abridge(text: View) -> Vec<u8> {
    /// Later digits matter only by whether any is not 0.
    const MOST: usize = 800;
    let mut units = text.units().map(|unit| unit as u8).peekable();
    let mut short = Vec::from(if units.peek() == Some(&b'-') { *b"-." } else { *b"+." });
    let (mut scale, mut is_fraction) = (0_i64, false);
    for unit in units.by_ref().take_while(|unit| unit | 0x20 != b'e') {
        match unit {
            b'+' | b'-' | b'.' => is_fraction = unit == b'.',
            b'0' if short.len() == 2 => scale -= i64::from(is_fraction),
            _ => {
                scale += i64::from(!is_fraction);
                short.extend((short.len() < MOST || short.len() == MOST && unit != b'0').then_some(unit));
            }
        }
    }
    let sign = if units.peek() == Some(&b'-') { -1 } else { 1 };
    let digits = units.filter(u8::is_ascii_digit);
    let exponent = scale + sign * digits.fold(0, |high, digit| (10 * high + i64::from(digit - b'0')).min(1 << 40));
    short.extend(if exponent < 0 { b"0e-" } else { b"0e+" });
    short.extend([100, 10, 1].map(|place| b'0' + (exponent.abs().min(999) / place % 10) as u8));
    short
}

/// StringToNumber.
pub fn parse_number(text: View) -> f64 {
    if let View::Narrow(digits @ [b'0'..=b'9', ..]) = text
        && digits.len() < 16
        && let Some(integer) =
            digits.iter().try_fold(0, |high, &unit| Some(10 * high + i64::from(char::from(unit).to_digit(10)?)))
    {
        return integer as f64;
    }
    let text = text.trim_start().trim_end();
    let radix = match (text.get(0), text.get(1).map(|unit| unit | 0x20)) {
        (None, _) => return 0.0,
        (Some(0x30), Some(0x62)) => 2,
        (Some(0x30), Some(0x6f)) => 8,
        (Some(0x30), Some(0x78)) => 16,
        _ => {
            return parse_decimal(text)
                .filter(|&(_, length)| length == text.len())
                .map_or(f64::NAN, |(number, _)| number);
        }
    };
    let (number, count) = parse_digits(text.slice(2..text.len()), radix);
    if count > 0 && count + 2 == text.len() { number } else { f64::NAN }
}

/// Passes Number::toString, in radix 10, to `then`.
#[inline]
pub fn with_number_text<T>(number: f64, then: impl FnOnce(&[u8]) -> T) -> T {
    let mut buffer = [0; 32];
    then(number_text(number, &mut buffer))
}

fn number_text(number: f64, buffer: &mut [u8; 32]) -> &[u8] {
    let integer = number as i64;
    if integer as f64 != number || integer.unsigned_abs() > 1 << 53 {
        let mut shortest = ryu_js::Buffer::new();
        let text = shortest.format(number).as_bytes();
        buffer[..text.len()].copy_from_slice(text);
        return &buffer[..text.len()];
    }
    let (mut rest, mut start) = (integer.unsigned_abs(), buffer.len());
    while rest != 0 || start == buffer.len() {
        start -= 1;
        buffer[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    buffer[start - 1] = b'-';
    &buffer[start - usize::from(integer < 0)..]
}

impl Vm {
    #[inline(never)]
    pub fn number_to_string(self, number: f64) -> Result<JsString> {
        match number as i32 {
            digit @ 0..10 if f64::from(digit) == number => Ok(JsString::character(b'0' + digit as u8)),
            integer @ 10.. if f64::from(integer) == number => {
                let (mut rest, mut word, mut length) = (integer as u32, 0_u128, 0);
                while rest != 0 {
                    (word, rest, length) = (word << 8 | u128::from(b'0' + (rest % 10) as u8), rest / 10, length + 1);
                }
                self.string_of_word(length, word)
            }
            _ => with_number_text(number, |text| self.latin1(text)),
        }
    }

    /// Whether CanonicalNumericIndexString gives a number.
    pub(crate) fn is_canonical_number(self, name: JsString) -> Result<bool> {
        let text = self.view(name)?;
        let plausible = matches!(text.get(0), Some(0x2d | 0x30..=0x39 | 0x49 | 0x4e));
        Ok(plausible && (text.is("-0") || with_number_text(parse_number(text), |shown| text == View::Narrow(shown))))
    }

    /// Never all zeroes, even if the host has no randomness.
    #[cold]
    pub(crate) fn new_seed(self) -> [u64; 2] {
        let mut seed = [0; 16];
        (self.host().random)(&mut seed);
        let seed = u128::from_le_bytes(seed);
        [seed as u64 ^ 0x9e37_79b9_7f4a_7c15, ((seed >> 64) as u64 ^ 0xd6e8_feb8_6659_fd93) | 1]
    }

    /// `Math.random`: xorshift128+, seeded by the host on first use.
    pub fn random(self) -> f64 {
        if self.state().random == [0; 2] {
            self.state().random = self.new_seed();
        }
        let [mut older, newer] = self.state().random;
        older ^= older << 23;
        let newest = older ^ older >> 17 ^ newer ^ newer >> 26;
        self.state().random = [newer, newest];
        (newest.wrapping_add(newer) >> 11) as f64 / (1u64 << 53) as f64
    }
}
