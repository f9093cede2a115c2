//! The operators and conversions of BigInts: in an `i128` where that is enough, and otherwise by `num-bigint`.

use alloc::vec::Vec;
use core::cmp::Ordering;

use num_bigint::{BigInt as Big, Sign};

use super::{bit_length, digits_of};
use crate::number::digit;
use crate::{BigInt, BigIntHooks, JsString, MAX_BIGINT_DIGITS, Operator, Result, Vm};

const MAX_BITS: u64 = 32 * MAX_BIGINT_DIGITS as u64;
/// An operation cannot be broken off. Where the host may halt the program, this keeps each to a fraction of a second.
const MAX_PROMPT_BITS: u64 = 1 << 20;
/// How many times the size of its result an operation may need for its operands and temporaries.
const WORKING_COPIES: usize = 8;

pub struct Arithmetic;

fn as_small(vm: Vm, value: BigInt) -> Option<i128> {
    let digits = Some(value.digits(vm)).filter(|digits| digits.len() <= 4)?;
    let magnitude = i128::try_from(digits.iter().rev().fold(0, |high, &digit| high << 32 | u128::from(digit))).ok()?;
    Some(if value.is_negative(vm) { -magnitude } else { magnitude })
}

pub fn from_small(vm: Vm, value: i128) -> Result<BigInt> {
    vm.new_bigint(value < 0, &[0, 32, 64, 96].map(|shift| (value.unsigned_abs() >> shift) as u32))
}

fn to_big(vm: Vm, value: BigInt) -> Big {
    Big::from_slice(if value.is_negative(vm) { Sign::Minus } else { Sign::Plus }, value.digits(vm))
}

fn from_big(vm: Vm, value: &Big) -> Result<BigInt> {
    let (sign, digits) = value.to_u32_digits();
    vm.new_bigint(sign == Sign::Minus, &digits)
}

/// Throws unless a result of about this size is allowed, before any time or memory is spent on it.
fn make_room(vm: Vm, bits: u64) -> Result<()> {
    if bits > if vm.state().exchange.expects_halts { MAX_PROMPT_BITS } else { MAX_BITS } {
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
    match operator {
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
            None => from_big(vm, &operate_on_big(vm, operator, left, right)?),
        }
    }

    fn to_string(&self, vm: Vm, value: BigInt, radix: u32) -> Result<JsString> {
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
        let small =
            digits.clone().try_fold(0_i128, |high, digit| high.checked_mul(radix.into())?.checked_add(digit.into()));
        if let Some(magnitude) = small {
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
