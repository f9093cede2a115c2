//! `Math`. Each function is a native of its own, so that a program links only those that it names.

use super::bigint::nearest_double;
use crate::{Call, Result, Value, Vm, entry, float16};

macro_rules! of_one_number {
    ($($name:ident = $function:expr,)*) => {$(
        pub fn $name(vm: Vm, call: &Call) -> Result {
            Ok(Value::number(($function)(vm.to_number(call.arg(0))?)))
        }
    )*};
}

of_one_number! {
    abs = f64::abs,
    ceil = libm::ceil,
    floor = libm::floor,
    trunc = libm::trunc,
    sqrt = libm::sqrt,
    round = round_half_up,
    sign = |x: f64| if x.abs() > 0.0 { 1_f64.copysign(x) } else { x },
    fround = |x: f64| f64::from(x as f32),
    f16round = |x| float16::to_f64(float16::from_f64(x)),
}

/// These go through the entries that specialised code calls, so the two cannot differ.
macro_rules! through_entries {
    ($($name:ident = $entry:ident($($index:literal),*),)*) => {$(
        pub fn $name(vm: Vm, call: &Call) -> Result {
            Ok(Value::number(entry::$entry(vm, $(vm.to_number(call.arg($index))?),*)))
        }
    )*};
}

through_entries! {
    acos = math_acos(0),
    acosh = math_acosh(0),
    asin = math_asin(0),
    asinh = math_asinh(0),
    atan = math_atan(0),
    atanh = math_atanh(0),
    atan2 = math_atan2(0, 1),
    cbrt = math_cbrt(0),
    cos = math_cos(0),
    cosh = math_cosh(0),
    exp = math_exp(0),
    expm1 = math_expm1(0),
    log = math_log(0),
    log1p = math_log1p(0),
    log2 = math_log2(0),
    log10 = math_log10(0),
    pow = math_pow(0, 1),
    sin = math_sin(0),
    sinh = math_sinh(0),
    tan = math_tan(0),
    tanh = math_tanh(0),
}

fn round_half_up(number: f64) -> f64 {
    let below = libm::floor(number);
    (if number - below >= 0.5 { below + 1.0 } else { below }).copysign(number)
}

pub fn random(vm: Vm, _: &Call) -> Result {
    Ok(vm.random().into())
}

pub fn clz32(vm: Vm, call: &Call) -> Result {
    Ok(vm.to_int32(call.arg(0))?.leading_zeros().into())
}

pub fn imul(vm: Vm, call: &Call) -> Result {
    Ok(vm.to_int32(call.arg(0))?.wrapping_mul(vm.to_int32(call.arg(1))?).into())
}

fn fold(vm: Vm, call: &Call, start: f64, combine: impl Fn(f64, f64) -> f64) -> Result {
    call.args.iter().try_fold(start, |so_far, &next| Ok(combine(so_far, vm.to_number(next)?))).map(Value::number)
}

pub fn hypot(vm: Vm, call: &Call) -> Result {
    fold(vm, call, 0.0, |so_far, next| entry::math_hypot(vm, so_far, next))
}

pub fn max(vm: Vm, call: &Call) -> Result {
    fold(vm, call, f64::NEG_INFINITY, |best, next| {
        if next.is_nan() || next > best || next == best && best.is_sign_negative() { next } else { best }
    })
}

pub fn min(vm: Vm, call: &Call) -> Result {
    fold(vm, call, f64::INFINITY, |best, next| {
        if next.is_nan() || next < best || next == best && best.is_sign_positive() { next } else { best }
    })
}

pub fn sum_precise(vm: Vm, call: &Call) -> Result {
    let mut sum = ExactSum { columns: [0; COLUMNS], special: -0.0 };
    vm.for_each(vm.require_coercible(call.arg(0))?, &mut |value| {
        sum.add(value.as_number().ok_or_else(|| vm.type_error_with("{} is not a number", &[value]))?);
        Ok(())
    })?;
    Ok(sum.round().into())
}

/// Enough 32-bit columns for the range of a double and the carries of 2^53 terms.
const COLUMNS: usize = 70;
const SMALLEST_POWER: i32 = -1074;

/// A sum in fixed point, whose columns are wide enough to put off all carries until the end.
struct ExactSum {
    columns: [i128; COLUMNS],
    /// The sum of the terms that are not finite, and otherwise the sign that a total of zero has.
    special: f64,
}

impl ExactSum {
    fn add(&mut self, term: f64) {
        if term == 0.0 || !term.is_finite() {
            self.special += term;
            return;
        }
        self.special += 0.0;
        let (biased, fraction) = (term.to_bits() >> 52 & 0x7ff, term.to_bits() & ((1 << 52) - 1));
        let (shift, significand) = if biased == 0 { (0, fraction) } else { (biased - 1, fraction | 1 << 52) };
        let (column, shifted) = (shift as usize / 32, i128::from(significand) << (shift % 32));
        let signed = if term < 0.0 { -shifted } else { shifted };
        self.columns[column] += signed & 0xffff_ffff;
        self.columns[column + 1] += signed >> 32;
    }

    fn round(&self) -> f64 {
        let carried = |sign: i128| {
            let mut carry = 0;
            let digits = self.columns.map(|column| {
                let total = sign * column + carry;
                carry = total >> 32;
                total as u32
            });
            (carry == 0).then(|| sign as f64 * nearest_double(&digits, SMALLEST_POWER))
        };
        let total = carried(1).or_else(|| carried(-1)).unwrap_or(f64::NAN);
        if total == 0.0 || !self.special.is_finite() { self.special } else { total }
    }
}
