//! IEEE 754 binary16, converted to and from doubles in one rounding.

const INFINITY: u16 = 0x7c00;

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

pub fn to_f64(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match i32::from(bits >> 10 & 0x1f) {
        0 => fraction * power_of_two(-24),
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => f64::NAN,
        exponent => (1024.0 + fraction) * power_of_two(exponent - 25),
    };
    if bits & 0x8000 != 0 { -magnitude } else { magnitude }
}

pub fn from_f64(number: f64) -> u16 {
    let (sign, magnitude) = ((number.to_bits() >> 48) as u16 & 0x8000, number.abs());
    if number.is_nan() {
        return INFINITY | 0x200;
    } else if magnitude >= 65520.0 {
        return sign | INFINITY;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    // The sum keeps just the bits that fit, rounded to even; a carry out of them belongs in the exponent.
    let steps = (magnitude + power_of_two(exponent + 42)).to_bits() as u16;
    sign | ((((exponent + 14) as u16) << 10) + steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finite_value_round_trips() {
        for bits in (0..=u16::MAX).filter(|bits| bits & INFINITY != INFINITY) {
            assert_eq!(from_f64(to_f64(bits)), bits);
        }
    }

    #[test]
    fn ties_go_to_even_and_anything_more_goes_up() {
        for bits in 0..INFINITY - 1 {
            let tie = (to_f64(bits) + to_f64(bits + 1)) / 2.0;
            assert_eq!([from_f64(tie), from_f64(tie.next_up())], [bits + bits % 2, bits + 1]);
        }
    }
}
