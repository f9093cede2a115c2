//! Finite numbers as text, with a chosen number of digits or in another radix.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// No double has more decimal digits than this, significant or after the point.
const ALL_DIGITS: usize = 1074;

fn sign(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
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
pub fn fixed(number: f64, places: usize) -> String {
    // Rust rounds a half to even, so ask for one more digit, and for all of them if that one does not decide.
    let mut text = format!("{:.*}", places + 1, number.abs());
    if text.ends_with('5') {
        text = format!("{:.ALL_DIGITS$}", number.abs());
    }
    let (mut digits, whole) = (digits_of(&text), text.find('.').unwrap_or(0));
    round(&mut digits, whole + places);
    let (whole, fraction) = text_of(&digits).split_at(digits.len() - places);
    [sign(number), whole, if places == 0 { "" } else { "." }, fraction].concat()
}

/// The significant digits, as many as `count` or else as are needed, and the power of ten of the first.
fn significant(number: f64, count: Option<usize>) -> (Vec<u8>, i32) {
    let split = |text: String| {
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits_of(digits), exponent.parse().unwrap_or(0))
    };
    let Some(count) = count else { return split(format!("{:e}", number.abs())) };
    let (mut digits, mut exponent) = split(format!("{:.count$e}", number.abs()));
    if digits[count] == b'5' {
        (digits, exponent) = split(format!("{:.ALL_DIGITS$e}", number.abs()));
    }
    exponent += i32::from(round(&mut digits, count));
    digits.truncate(count);
    (digits, exponent)
}

fn with_exponent(number: f64, digits: &str, exponent: i32) -> String {
    let (first, rest) = digits.split_at(1);
    format!("{}{first}{}{rest}e{exponent:+}", sign(number), if rest.is_empty() { "" } else { "." })
}

/// `toExponential`.
pub fn exponential(number: f64, places: Option<usize>) -> String {
    let (digits, exponent) = significant(number, places.map(|places| places + 1));
    with_exponent(number, text_of(&digits), exponent)
}

/// `toPrecision`.
pub fn precision(number: f64, count: usize) -> String {
    let (digits, exponent) = significant(number, Some(count));
    let digits = text_of(&digits);
    match usize::try_from(exponent) {
        _ if exponent < -6 || exponent >= count as i32 => with_exponent(number, digits, exponent),
        Ok(last) if last + 1 == count => [sign(number), digits].concat(),
        Ok(last) => [sign(number), &digits[..=last], ".", &digits[last + 1..]].concat(),
        Err(_) => [sign(number), "0.", &"0".repeat((-1 - exponent) as usize), digits].concat(),
    }
}

/// As in the locale `en-US`: at most three places, and commas between the thousands.
pub fn locale(number: f64) -> String {
    const PLACES: usize = 3;
    let (shortest, exponent) = significant(number, None);
    let mut digits = [b"0".repeat((-exponent).max(0) as usize), shortest].concat();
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
