//! The operators and conversions of BigInts: in an `i128` where that is enough, in one pass over the words
//! where that is, and otherwise by `num-bigint`.

use alloc::vec::Vec;
use core::cmp::Ordering;

use num_bigint::{BigInt as Big, Sign};

use super::{bit_length, digits_of};
use crate::builtins::number::format::integer_in_radix;
use crate::number::digit;
use crate::{BigInt, BigIntHooks, JsString, MAX_BIGINT_DIGITS, Operator, Result, Vm};

const MAX_BITS: u64 = 32 * MAX_BIGINT_DIGITS as u64;
/// An operation cannot be broken off. Where the host may halt the program, this keeps each to a fraction of a second.
const MAX_PROMPT_BITS: u64 = 1 << 20;
/// How many times the size of its result an operation may need for its operands and temporaries.
const WORKING_COPIES: usize = 8;

pub struct Arithmetic;

#[inline]
fn as_small(vm: Vm, value: BigInt) -> Option<i128> {
    let magnitude = match *value.words(vm) {
        [] => 0,
        [low] => low.into(),
        [low, high] => i128::from(i64::try_from(high).ok()?) << 64 | i128::from(low),
        _ => return None,
    };
    Some(if value.is_negative(vm) { -magnitude } else { magnitude })
}

#[inline]
pub fn from_small(vm: Vm, value: i128) -> Result<BigInt> {
    match [value.unsigned_abs() as u64, (value.unsigned_abs() >> 64) as u64] {
        [low, 0] => vm.bigint_from(value < 0, low),
        both => vm.bigint_with(value < 0, 2, |words| words.copy_from_slice(&both)),
    }
}

fn to_big(vm: Vm, value: BigInt) -> Big {
    Big::from_slice(if value.is_negative(vm) { Sign::Minus } else { Sign::Plus }, value.digits(vm))
}

fn from_big(vm: Vm, value: &Big) -> Result<BigInt> {
    let digits = value.iter_u64_digits();
    let fill = |words: &mut [u64]| words.iter_mut().zip(value.iter_u64_digits()).for_each(|(to, from)| *to = from);
    vm.bigint_with(value.sign() == Sign::Minus, digits.len(), fill)
}

fn max_bits(vm: Vm) -> u64 {
    if vm.state().exchange.expects_halts { MAX_PROMPT_BITS } else { MAX_BITS }
}

/// Throws unless a result of about this size is allowed, before any time or memory is spent on it.
fn make_room(vm: Vm, bits: u64) -> Result<()> {
    if bits > max_bits(vm) {
        return Err(vm.range_error("Maximum BigInt size exceeded"));
    }
    vm.check_room((bits as usize / 8).saturating_mul(WORKING_COPIES))
}

/// `None` if it overflows or must throw.
fn operate_on_small(operator: Operator, left: i128, right: i128) -> Option<i128> {
    let shift_left = |count: i128| match u32::try_from(count.unsigned_abs()).unwrap_or(u32::MAX) {
        distance if count < 0 => Some(left >> distance.min(127)),
        distance => left.checked_shl(distance).filter(|shifted| shifted >> distance == left),
    };
    let narrow = i64::try_from(left).ok().zip(i64::try_from(right).ok());
    match operator {
        // The machine has instructions for these.
        Operator::Multiply if narrow.is_some() => narrow.map(|(left, right)| i128::from(left) * i128::from(right)),
        Operator::Divide if narrow.is_some() => {
            narrow.and_then(|(left, right)| left.checked_div(right)).map(i128::from)
        }
        Operator::Remainder if narrow.is_some() => {
            narrow.and_then(|(left, right)| left.checked_rem(right)).map(i128::from)
        }
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right),
        Operator::Remainder => left.checked_rem(right),
        Operator::Exponentiate => left.checked_pow(right.try_into().ok()?),
        Operator::BitAnd => Some(left & right),
        Operator::BitOr => Some(left | right),
        Operator::BitXor => Some(left ^ right),
        Operator::ShiftLeft => shift_left(right),
        Operator::ShiftRight => shift_left(-right),
        Operator::ShiftRightUnsigned => None,
    }
}

fn add(vm: Vm, left: BigInt, right: BigInt, subtracts: bool) -> Result<BigInt> {
    #[inline(always)]
    fn combine(output: &mut [u64], long: &[u64], short: &[u64], step: fn(u64, u64, bool) -> (u64, bool)) {
        let mut carry = false;
        for ((to, &left), &right) in output.iter_mut().zip(long).zip(short) {
            (*to, carry) = step(left, right, carry);
        }
        for (to, &left) in output[short.len()..].iter_mut().zip(&long[short.len()..]) {
            (*to, carry) = step(left, 0, carry);
        }
        output[long.len()] = carry.into();
    }
    let (mut long, mut short) = ((left, left.is_negative(vm)), (right, right.is_negative(vm) != subtracts));
    if left.compare_magnitude(vm, right).is_lt() {
        (long, short) = (short, long);
    }
    vm.bigint_with(long.1, long.0.words(vm).len() + 1, |output| match long.1 == short.1 {
        true => combine(output, long.0.words(vm), short.0.words(vm), u64::carrying_add),
        false => combine(output, long.0.words(vm), short.0.words(vm), u64::borrowing_sub),
    })
}

/// `None` if it takes more than a pass over the operands, or must throw.
#[inline(never)]
fn operate_in_one_pass(vm: Vm, operator: Operator, left: BigInt, right: BigInt) -> Option<Result<BigInt>> {
    let differ = left.is_negative(vm) != right.is_negative(vm);
    Some(match (operator, left.words(vm), right.words(vm)) {
        (_, one, other) if 64 * (one.len().max(other.len()) as u64 + 1) > max_bits(vm) => return None,
        (Operator::Add | Operator::Subtract, ..) => add(vm, left, right, operator == Operator::Subtract),
        (Operator::Multiply, &[factor], long) | (Operator::Multiply, long, &[factor]) => {
            vm.bigint_with(differ, long.len() + 1, |output| {
                let mut carry = 0;
                output.iter_mut().zip(long).for_each(|(to, word)| (*to, carry) = word.carrying_mul(factor, carry));
                output[long.len()] = carry;
            })
        }
        (Operator::Divide, long, &[divisor]) => vm.bigint_with(differ, long.len(), |output| {
            let mut rest = 0;
            for (to, &word) in output.iter_mut().zip(long).rev() {
                *to = ((u128::from(rest) << 64 | u128::from(word)) / u128::from(divisor)) as u64;
                rest = word.wrapping_sub(to.wrapping_mul(divisor));
            }
        }),
        (Operator::Remainder, long, &[divisor]) => {
            let rest = long.iter().rev().fold(0, |rest, &word| (rest << 64 | u128::from(word)) % u128::from(divisor));
            vm.bigint_from(left.is_negative(vm), rest as u64)
        }
        (Operator::BitAnd, one, other) if !left.is_negative(vm) && !differ => {
            let fill = |output: &mut [u64]| output.iter_mut().zip(one).zip(other).for_each(|((to, a), b)| *to = a & b);
            vm.bigint_with(false, one.len().min(other.len()), fill)
        }
        _ => return None,
    })
}

#[inline(never)]
fn operate_on_big(vm: Vm, operator: Operator, left: BigInt, right: BigInt) -> Result<Big> {
    let (left_bits, right_bits) = (bit_length(vm, left), bit_length(vm, right));
    make_room(vm, if operator == Operator::Multiply { left_bits + right_bits } else { left_bits.max(right_bits) })?;
    let (left, right) = (to_big(vm, left), to_big(vm, right));
    let count = u64::try_from(right.magnitude()).unwrap_or(u64::MAX);
    Ok(match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide | Operator::Remainder if right_bits == 0 => return Err(vm.range_error("Division by zero")),
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        Operator::BitAnd => left & right,
        Operator::BitOr => left | right,
        Operator::BitXor => left ^ right,
        Operator::Exponentiate if right.sign() == Sign::Minus => {
            return Err(vm.range_error("The exponent of a BigInt cannot be negative"));
        }
        // For 0, 1 and -1, an exponent of any size matters only by its parity.
        Operator::Exponentiate if left_bits <= 1 && count > 0 => left.pow(2 - u32::from(right.bit(0))),
        Operator::Exponentiate => {
            make_room(vm, left_bits.saturating_sub(1).saturating_mul(count))?;
            left.pow(count as u32)
        }
        Operator::ShiftLeft | Operator::ShiftRight => {
            if (operator == Operator::ShiftRight) != (right.sign() == Sign::Minus) || left_bits == 0 {
                left >> count.min(left_bits)
            } else {
                make_room(vm, left_bits.saturating_add(count))?;
                left << count
            }
        }
        Operator::ShiftRightUnsigned => return Err(vm.type_error("BigInts have no unsigned right shift; use >>")),
    })
}

impl BigIntHooks for Arithmetic {
    fn operate(&self, vm: Vm, operator: Operator, left: BigInt, right: BigInt) -> Result<BigInt> {
        let small = as_small(vm, left).zip(as_small(vm, right));
        match small.and_then(|(left, right)| operate_on_small(operator, left, right)) {
            Some(result) => from_small(vm, result),
            None => operate_in_one_pass(vm, operator, left, right)
                .unwrap_or_else(|| from_big(vm, &operate_on_big(vm, operator, left, right)?)),
        }
    }

    fn to_string(&self, vm: Vm, value: BigInt, radix: u32) -> Result<JsString> {
        if let [] | [_] = value.words(vm) {
            let magnitude = value.words(vm).first().copied().unwrap_or(0);
            return vm.latin1(integer_in_radix(value.is_negative(vm), magnitude, radix as u8, &mut [0; 65]));
        }
        let length = (bit_length(vm, value) / u64::from(radix.ilog2() + 1)) as usize;
        vm.check_string_length(length)?;
        vm.check_room(length.saturating_mul(WORKING_COPIES))?;
        vm.string(&to_big(vm, value).to_str_radix(radix))
    }

    fn parse(&self, vm: Vm, text: JsString) -> Result<Option<BigInt>> {
        let text = vm.view(text)?.trim_start().trim_end();
        let unit = |index| text.get(index).and_then(|unit| u8::try_from(unit).ok());
        let (start, radix, sign) = match (unit(0), unit(1).map(|unit| unit.to_ascii_lowercase())) {
            (Some(b'0'), Some(b'b')) => (2, 2, Sign::Plus),
            (Some(b'0'), Some(b'o')) => (2, 8, Sign::Plus),
            (Some(b'0'), Some(b'x')) => (2, 16, Sign::Plus),
            (Some(b'+'), _) => (1, 10, Sign::Plus),
            (Some(b'-'), _) => (1, 10, Sign::Minus),
            _ => (0, 10_u32, Sign::Plus),
        };
        let text = text.slice(start..text.len());
        if text.is_empty() && start > 0 || text.units().any(|unit| digit(unit, radix).is_none()) {
            return Ok(None);
        }
        let digits = text.units().filter_map(|unit| digit(unit, radix));
        if text.len() <= 127 / ((radix - 1).ilog2() as usize + 1) {
            let magnitude = digits.fold(0, |high, digit| high * i128::from(radix) + i128::from(digit));
            return from_small(vm, if sign == Sign::Minus { -magnitude } else { magnitude }).map(Some);
        }
        make_room(vm, text.len() as u64 * u64::from(radix.ilog2()))?;
        let digits: Vec<u8> = digits.map(|digit| digit as u8).collect();
        Big::from_radix_be(sign, &digits, radix).map(|value| from_big(vm, &value)).transpose()
    }

    fn compare_with_number(&self, vm: Vm, left: BigInt, right: f64) -> Option<Ordering> {
        let nearest = super::to_number(vm, left);
        if nearest != right {
            return nearest.partial_cmp(&right);
        }
        // Rounding has hidden any difference, so `right` is a whole number or infinite.
        let magnitude = if right.is_finite() {
            let (left, right) = (left.digits(vm), digits_of(right));
            let padded = (0..right.len()).map(|index| left.get(index).copied().unwrap_or(0));
            padded.rev().cmp(right.into_iter().rev())
        } else {
            Ordering::Less
        };
        Some(if left.is_negative(vm) { magnitude.reverse() } else { magnitude })
    }

    fn to_number(&self, vm: Vm, value: BigInt) -> f64 {
        super::to_number(vm, value)
    }
}
