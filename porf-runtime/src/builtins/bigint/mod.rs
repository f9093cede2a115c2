//! `BigInt` and its prototype.

mod arithmetic;

use self::arithmetic::Arithmetic;
use crate::{BigInt, Call, Class, Hint, Intrinsic, Operator, Result, Root, Value, Vm};

/// Links the arithmetic.
pub fn install(vm: Vm) {
    vm.install_bigint_hooks(&Arithmetic);
}

/// The value of a static string of digits. Recent ones are kept, since a literal in a loop is evaluated each time.
pub(crate) fn literal(vm: Vm, digits: Value) -> Result {
    const KEPT: u32 = 128;
    let known = vm.root(Root::BigIntLiterals).and_then(Value::as_values).map_or_else(
        || {
            install(vm);
            vm.new_values(2 * KEPT as usize).inspect(|&known| vm.set_root(Root::BigIntLiterals, known))
        },
        Ok,
    )?;
    // Static strings lie side by side, so neighbours never share a place.
    let index = 2 * (digits.payload() / 8 % KEPT);
    if known.get(vm, index) != digits {
        known.set(vm, index + 1, vm.to_bigint(digits)?);
        known.set(vm, index, digits);
    }
    Ok(known.get(vm, index + 1))
}

pub fn link(vm: Vm, _: &Call) -> Result {
    install(vm);
    Ok(Value::UNDEFINED)
}

/// The double nearest to `digits * 2^power`. The digits are least significant first.
pub(super) fn nearest_double(digits: &[u32], power: i32) -> f64 {
    let used = digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1);
    let (low, high) = digits[..used].split_at(used.saturating_sub(3));
    let top = high.iter().rev().fold(0_u128, |top, &digit| top << 32 | u128::from(digit));
    // Three digits have more bits than a double, so the lowest can stand for all that follow.
    let top = top | u128::from(low.iter().any(|&digit| digit != 0));
    libm::scalbn(top as f64, 32 * low.len() as i32 + power)
}

pub(super) fn to_number(vm: Vm, value: BigInt) -> f64 {
    let magnitude = if let [word] = *value.words(vm) { word as f64 } else { nearest_double(value.digits(vm), 0) };
    if value.is_negative(vm) { -magnitude } else { magnitude }
}

/// Enough for the largest double.
const DOUBLE_DIGITS: usize = 34;

/// The magnitude of the whole part of a finite number, least significant first.
fn digits_of(number: f64) -> [u32; DOUBLE_DIGITS] {
    let mut digits = [0; DOUBLE_DIGITS];
    let power = (number.to_bits() >> 52 & 0x7ff).saturating_sub(1075) as usize;
    let shifted = u128::from(libm::scalbn(number.abs(), -(power as i32)) as u64) << (power % 32);
    for (index, digit) in digits[power / 32..][..3].iter_mut().enumerate() {
        *digit = (shifted >> (32 * index)) as u32;
    }
    digits
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    if !call.new_target.is_undefined() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = vm.to_primitive(call.arg(0), Hint::Number)?;
    let bigint = match primitive.as_number() {
        Some(number) if number == number as i64 as f64 && number.abs() < 9e18 => {
            vm.bigint_from(number < 0.0, number.abs() as u64)
        }
        Some(number) if super::number::is_whole(number) => vm.new_bigint(number < 0.0, &digits_of(number)),
        Some(_) => {
            Err(vm.error(Intrinsic::RangeError, "Cannot convert {} to a BigInt: it is no integer", &[primitive]))
        }
        None => vm.to_bigint(primitive),
    };
    bigint.map(Value::from)
}

fn bit_length(vm: Vm, value: BigInt) -> u64 {
    let digits = value.digits(vm);
    digits.last().map_or(0, |top| 32 * digits.len() as u64 - u64::from(top.leading_zeros()))
}

fn wrap(vm: Vm, call: &Call, signed: bool) -> Result<BigInt> {
    let (bits, value) = (vm.to_index(call.arg(0))?, vm.to_bigint(call.arg(1))?);
    if bit_length(vm, value) < bits && (signed || !value.is_negative(vm)) {
        return Ok(value);
    }
    if bits <= 64 {
        let high = value.wrap_to_u64(vm).checked_shl(64 - bits as u32).unwrap_or(0);
        let extended = if signed { i128::from(high as i64) } else { i128::from(high) };
        return arithmetic::from_small(vm, extended >> (64 - bits));
    }
    let operate = |operator, left, right| vm.bigint_hooks()?.operate(vm, operator, left, right);
    let one = vm.bigint_from(false, 1)?;
    let modulus = operate(Operator::ShiftLeft, one, vm.bigint_from(false, bits)?)?;
    let low = operate(Operator::BitAnd, value, operate(Operator::Subtract, modulus, one)?)?;
    if signed && bit_length(vm, low) == bits { operate(Operator::Subtract, low, modulus) } else { Ok(low) }
}

pub fn as_int_n(vm: Vm, call: &Call) -> Result {
    wrap(vm, call, true).map(Value::from)
}

pub fn as_uint_n(vm: Vm, call: &Call) -> Result {
    wrap(vm, call, false).map(Value::from)
}

pub fn value_of(vm: Vm, call: &Call) -> Result {
    vm.this_primitive(call.this, Class::BigInt)
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    let value = BigInt::at(value_of(vm, call)?.payload());
    let radix = super::number::radix(vm, call.arg(0))?;
    vm.bigint_hooks()?.to_string(vm, value, radix.into()).map(Value::from)
}

pub fn to_locale_string(vm: Vm, call: &Call) -> Result {
    let digits = vm.utf8(vm.to_string(value_of(vm, call)?)?)?;
    vm.check_room(4 * digits.len())?;
    vm.string(&super::number::format::with_commas(&digits)).map(Value::from)
}
