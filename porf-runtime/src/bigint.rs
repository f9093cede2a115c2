//! BigInt cells. Their arithmetic is behind [`BigIntHooks`], so that only programs that use it link it.

use core::cmp::Ordering;

use crate::heap::kind;
use crate::{BigInt, Intrinsic, JsString, Result, Vm};

const COUNT: u32 = 4;
const DIGITS: u32 = 8;
const NEGATIVE: u16 = 1;

/// The most 32-bit digits that a BigInt has.
pub const MAX_BIGINT_DIGITS: usize = 1 << 25;

/// The operators that take numbers or BigInts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// A TypeError for BigInts.
    ShiftRightUnsigned,
}

pub trait BigIntHooks {
    fn operate(&self, vm: Vm, operator: Operator, left: BigInt, right: BigInt) -> Result<BigInt>;
    fn to_string(&self, vm: Vm, value: BigInt, radix: u32) -> Result<JsString>;
    /// StringToBigInt.
    fn parse(&self, vm: Vm, text: JsString) -> Result<Option<BigInt>>;
    /// `None` if `right` is NaN.
    fn compare_with_number(&self, vm: Vm, left: BigInt, right: f64) -> Option<Ordering>;
    /// The nearest number.
    fn to_number(&self, vm: Vm, value: BigInt) -> f64;
}

impl BigInt {
    pub fn is_negative(self, vm: Vm) -> bool {
        vm.flags(self.address()) & NEGATIVE != 0
    }

    /// The magnitude, least significant first, with no leading zero; so 0 has none.
    #[inline]
    pub fn digits<'a>(self, vm: Vm) -> &'a [u32] {
        vm.slice(self.address() + DIGITS, vm.load(self.address() + COUNT))
    }

    /// The value modulo 2^64.
    pub fn wrap_to_u64(self, vm: Vm) -> u64 {
        let low = self.digits(vm).iter().take(2).rev().fold(0, |low, &digit| low << 32 | u64::from(digit));
        if self.is_negative(vm) { low.wrapping_neg() } else { low }
    }

    pub fn compare(self, vm: Vm, other: Self) -> Ordering {
        let (left, right) = (self.digits(vm), other.digits(vm));
        let magnitude = left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()));
        other.is_negative(vm).cmp(&self.is_negative(vm)).then(if self.is_negative(vm) {
            magnitude.reverse()
        } else {
            magnitude
        })
    }
}

impl Vm {
    /// The digits are least significant first, and may have leading zeroes.
    pub fn new_bigint(self, negative: bool, digits: &[u32]) -> Result<BigInt> {
        let digits = &digits[..digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1)];
        if digits.len() > MAX_BIGINT_DIGITS {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        let count = digits.len() as u32;
        let cell = self.allocate(kind::BIGINT, DIGITS + 4 * count)?;
        self.set_flags(cell, if negative && count > 0 { NEGATIVE } else { 0 });
        self.store(cell + COUNT, count);
        self.slice(cell + DIGITS, count).copy_from_slice(digits);
        Ok(BigInt::at(cell))
    }

    pub fn bigint_from(self, negative: bool, magnitude: u64) -> Result<BigInt> {
        self.new_bigint(negative, &[magnitude as u32, (magnitude >> 32) as u32])
    }

    /// Whatever makes a BigInt out of something else, such as a literal, calls this first.
    pub fn install_bigint_hooks(self, hooks: &'static dyn BigIntHooks) {
        self.state().bigint_hooks = Some(hooks);
    }

    /// If they have not been installed, the hook in the table of `BigInt` is asked to do it.
    pub fn bigint_hooks(self) -> Result<&'static dyn BigIntHooks> {
        if self.state().bigint_hooks.is_none() {
            self.run_hook(Intrinsic::BigInt)?;
        }
        self.state().bigint_hooks.ok_or_else(|| self.type_error("BigInt arithmetic was not linked into this program"))
    }
}
