//! Finite numbers as text, with a chosen number of digits or in another radix.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// No double has more decimal digits than this, significant or after the point.
const ALL_DIGITS: usize = 1074;

/// ASCII on the stack. There is room for a sign, 21 digits, a point and 100 places.
pub struct Text {
    bytes: [u8; 128],
    length: usize,
}

impl Text {
    fn of(parts: &[&[u8]]) -> Self {
        let mut text = Self { bytes: [b'0'; 128], length: 0 };
        for part in parts {
            crate::string::copy_bytes(&mut text.bytes[text.length..][..part.len()], part);
            text.length += part.len();
        }
        text
    }

    /// With leading zeroes, if it has fewer than `least` digits.
    fn of_integer(mut integer: u64, least: usize) -> Self {
        let mut text = Self::of(&[]);
        text.length = least.max(integer.checked_ilog10().unwrap_or(0) as usize + 1);
        for digit in text.bytes[..text.length].iter_mut().rev() {
            (*digit, integer) = (b'0' + (integer % 10) as u8, integer / 10);
        }
        text
    }
}

impl core::ops::Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

fn sign(number: f64) -> &'static [u8] {
    if number < 0.0 { b"-" } else { b"" }
}

fn point_before(fraction: &[u8]) -> &'static [u8] {
    if fraction.is_empty() { b"" } else { b"." }
}

/// The magnitude times a power of ten, with a half rounded up, if 128 bits are enough to work that out exactly.
fn scaled(number: f64, power: i32) -> Option<u64> {
    let bits = Some(number).filter(|number| number.is_normal())?.to_bits();
    let (significand, twos) =
        (u128::from(bits & ((1 << 52) - 1) | 1 << 52), (bits >> 52 & 0x7ff) as i32 - 1075 + power);
    let fives = u128::from(5_u64.checked_pow(power.unsigned_abs())?);
    let shifted = |value: u128, by: i32| (by < value.leading_zeros() as i32).then(|| value << by.max(0));
    let (numerator, denominator) = if power < 0 { (significand, fives) } else { (significand * fives, 1) };
    // One bit more than is wanted decides the rounding.
    let doubled = shifted(numerator, twos + 1)?.checked_shr((-1 - twos).max(0) as u32).unwrap_or(0);
    u64::try_from((if power < 0 { doubled / denominator } else { doubled }).div_ceil(2)).ok()
}

/// Drops all but `count` digits, rounding a half up. Gives whether the carry made a new first digit.
fn round(digits: &mut Vec<u8>, count: usize) -> bool {
    let goes_up = digits[count] >= b'5';
    digits.truncate(count);
    if !goes_up {
        return false;
    }
    for digit in digits.iter_mut().rev() {
        if *digit != b'9' {
            *digit += 1;
            return false;
        }
        *digit = b'0';
    }
    digits.insert(0, b'1');
    true
}

fn digits_of(text: &str) -> Vec<u8> {
    text.bytes().filter(u8::is_ascii_digit).collect()
}

fn text_of(digits: &[u8]) -> &str {
    str::from_utf8(digits).unwrap_or_default()
}

/// `toFixed`, for a number below 10^21.
pub fn fixed(number: f64, places: usize) -> Text {
    let slowly = || {
        // Rust rounds a half to even, so ask for one more digit, and for all of them if that one does not decide.
        let mut text = format!("{:.*}", places + 1, number.abs());
        if text.ends_with('5') {
            text = format!("{:.ALL_DIGITS$}", number.abs());
        }
        let (mut digits, whole) = (digits_of(&text), text.find('.').unwrap_or(0));
        round(&mut digits, whole + places);
        Text::of(&[&digits])
    };
    let digits = if number == 0.0 { Some(0) } else { scaled(number, places as i32) };
    let digits = digits.map_or_else(slowly, |digits| Text::of_integer(digits, places + 1));
    let (whole, fraction) = digits.split_at(digits.len() - places);
    Text::of(&[sign(number), whole, point_before(fraction), fraction])
}

/// The significant digits, as many as `count` or else as are needed, and the power of ten of the first.
fn significant(number: f64, count: Option<usize>) -> (Text, i32) {
    let quickly = |count: usize| {
        // The factor is log10(2), so this is right or one too low.
        let least = (((number.to_bits() >> 52 & 0x7ff) as i32 - 1023) * 78913) >> 18;
        let bound = 10_u64.checked_pow(count as u32)?;
        let at = |exponent: i32| scaled(number, count as i32 - 1 - exponent).map(|digits| (digits, exponent));
        let (digits, exponent) =
            at(least).and_then(|found| if found.0 < bound { Some(found) } else { at(least + 1) })?;
        (digits < bound).then(|| (Text::of_integer(digits, 0), exponent))
    };
    count.and_then(quickly).unwrap_or_else(|| significant_slowly(number, count))
}

fn significant_slowly(number: f64, count: Option<usize>) -> (Text, i32) {
    let split = |text: String| {
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits_of(digits), exponent.parse().unwrap_or(0))
    };
    let Some(count) = count else {
        let (digits, exponent) = split(format!("{:e}", number.abs()));
        return (Text::of(&[&digits]), exponent);
    };
    let (mut digits, mut exponent) = split(format!("{:.count$e}", number.abs()));
    if digits[count] == b'5' {
        (digits, exponent) = split(format!("{:.ALL_DIGITS$e}", number.abs()));
    }
    exponent += i32::from(round(&mut digits, count));
    (Text::of(&[&digits[..count]]), exponent)
}

fn with_exponent(number: f64, digits: &[u8], exponent: i32) -> Text {
    let ((first, rest), power) = (digits.split_at(1), Text::of_integer(exponent.unsigned_abs().into(), 0));
    Text::of(&[sign(number), first, point_before(rest), rest, if exponent < 0 { b"e-" } else { b"e+" }, &power])
}

/// `toExponential`.
pub fn exponential(number: f64, places: Option<usize>) -> Text {
    let (digits, exponent) = significant(number, places.map(|places| places + 1));
    with_exponent(number, &digits, exponent)
}

/// `toPrecision`.
pub fn precision(number: f64, count: usize) -> Text {
    let (digits, exponent) = significant(number, Some(count));
    match usize::try_from(exponent) {
        _ if exponent < -6 || exponent >= count as i32 => with_exponent(number, &digits, exponent),
        Ok(last) => Text::of(&[sign(number), &digits[..=last], point_before(&digits[last + 1..]), &digits[last + 1..]]),
        Err(_) => Text::of(&[sign(number), &b"0.00000"[..(1 - exponent) as usize], &digits]),
    }
}

/// As in the locale `en-US`: at most three places, and commas between the thousands.
pub fn locale(number: f64) -> String {
    const PLACES: usize = 3;
    let (shortest, exponent) = significant(number, None);
    let mut digits = [b"0".repeat((-exponent).max(0) as usize), shortest.to_vec()].concat();
    let kept = exponent.max(0) as usize + 1 + PLACES;
    digits.resize(kept + 1, b'0');
    round(&mut digits, kept);
    let (whole, fraction) = text_of(&digits).split_at(digits.len() - PLACES);
    let (sign, fraction) = (if number.is_sign_negative() { "-" } else { "" }, fraction.trim_end_matches('0'));
    [sign, &with_commas(whole), if fraction.is_empty() { "" } else { "." }, fraction].concat()
}

/// Groups the digits of an integer, which may have a sign.
pub fn with_commas(integer: &str) -> String {
    let mut text = String::new();
    for (index, character) in integer.char_indices() {
        text.push(character);
        let left = integer.len() - index - 1;
        if character != '-' && left > 0 && left.is_multiple_of(3) {
            text.push(',');
        }
    }
    text
}

/// `toString(radix)` of an integer.
pub fn integer_in_radix(negative: bool, mut magnitude: u64, radix: u8, buffer: &mut [u8; 65]) -> &[u8] {
    let (radix, mut start) = (u64::from(radix), buffer.len());
    while magnitude != 0 || start == buffer.len() {
        let rest = match radix {
            10 => magnitude / 10,
            _ if radix.is_power_of_two() => magnitude >> radix.ilog2(),
            _ => magnitude / radix,
        };
        start -= 1;
        buffer[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(magnitude - rest * radix) as usize];
        magnitude = rest;
    }
    buffer[start - 1] = b'-';
    &buffer[start - usize::from(negative)..]
}

/// Enough for the longest double in binary.
pub const RADIX_BUFFER: usize = 2 * 1080;

/// `toString(radix)`: the fraction ends as soon as it tells the number from its neighbours.
pub fn in_radix(number: f64, radix: u8, buffer: &mut [u8; RADIX_BUFFER]) -> &[u8] {
    const POINT: usize = RADIX_BUFFER / 2;
    let (magnitude, base) = (number.abs(), f64::from(radix));
    let mut whole = libm::floor(magnitude);
    let (mut start, mut end) = (POINT, POINT + 1);

    let mut fraction = magnitude - whole;
    let mut slack = (0.5 * (magnitude.next_up() - magnitude)).max(f64::from_bits(1));
    while fraction >= slack {
        (fraction, slack) = (fraction * base, slack * base);
        buffer[end] = fraction as u8;
        fraction -= f64::from(buffer[end]);
        end += 1;
        if (fraction > 0.5 || fraction == 0.5 && buffer[end - 1] % 2 == 1) && fraction + slack > 1.0 {
            while end > POINT + 1 && buffer[end - 1] + 1 == radix {
                end -= 1;
            }
            if end > POINT + 1 {
                buffer[end - 1] += 1;
            } else {
                whole += 1.0;
            }
            break;
        }
    }

    let mut prepend = |digit: u8| {
        start -= 1;
        buffer[start] = digit;
    };
    // Digits below the precision of the number are zeroes.
    const EXACT: f64 = (1_u64 << 53) as f64;
    while whole / base >= EXACT {
        whole /= base;
        prepend(0);
    }
    loop {
        let digit = crate::number::remainder(whole, base);
        prepend(digit as u8);
        whole = (whole - digit) / base;
        if whole <= 0.0 {
            break;
        }
    }

    for digit in &mut buffer[start..end] {
        *digit += if *digit < 10 { b'0' } else { b'a' - 10 };
    }
    (buffer[POINT], buffer[start - 1]) = (b'.', b'-');
    &buffer[start - usize::from(number < 0.0)..if end == POINT + 1 { POINT } else { end }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integer_arithmetic_rounds_as_the_exact_digits_do() {
        let mut seed = 1_u64;
        for case in 0..20_000 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            // Short decimals and binary fractions have halves to round, and nines to carry.
            let digits = [(seed >> 11) as f64, (seed >> 54) as f64, 999_999.5, 1.0][case % 4];
            let number = digits * libm::pow([10.0, 2.0][case / 4 % 2], (seed >> 20 & 63) as f64 - 40.0);
            let count = 1 + (seed >> 32) as usize % 21;
            let (quick, slow) = (significant(number, Some(count)), significant_slowly(number, Some(count)));
            assert_eq!((&*quick.0, quick.1), (&*slow.0, slow.1), "{number:e} to {count} digits");
        }
    }
}
