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

    /// The digits in pairs. Cells are padded with zeroes.
    #[inline]
    pub(crate) fn words<'a>(self, vm: Vm) -> &'a [u64] {
        vm.slice(self.address() + DIGITS, vm.load::<u32>(self.address() + COUNT).div_ceil(2))
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn wrap_to_u64(self, vm: Vm) -> u64 {
        let low = self.words(vm).first().copied().unwrap_or(0);
        if self.is_negative(vm) { low.wrapping_neg() } else { low }
    }

    #[inline]
    pub(crate) fn compare_magnitude(self, vm: Vm, other: Self) -> Ordering {
        let (left, right) = (self.words(vm), other.words(vm));
        left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
    }

    pub fn compare(self, vm: Vm, other: Self) -> Ordering {
        let magnitude = self.compare_magnitude(vm, other);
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
        self.bigint_with(negative, digits.len().div_ceil(2), |words| {
            for (word, pair) in words.iter_mut().zip(digits.chunks(2)) {
                *word = pair.iter().rev().fold(0, |high, &digit| high << 32 | u64::from(digit));
            }
        })
    }

    /// `fill` is given this many zeroes for the magnitude, least significant first, and must not allocate.
    #[inline(always)]
    pub(crate) fn bigint_with(self, negative: bool, count: usize, fill: impl FnOnce(&mut [u64])) -> Result<BigInt> {
        if count > MAX_BIGINT_DIGITS / 2 {
            return Err(self.range_error("Maximum BigInt size exceeded"));
        }
        let cell = self.allocate_inline(kind::BIGINT, DIGITS + 8 * count as u32)?;
        let words: &mut [u64] = self.slice(cell + DIGITS, count as u32);
        fill(words);
        let last = words.iter().rposition(|&word| word != 0);
        self.store(cell + COUNT, last.map_or(0, |last| 2 * last as u32 + 1 + u32::from(words[last] >> 32 != 0)));
        self.set_flags(cell, if negative && last.is_some() { NEGATIVE } else { 0 });
        Ok(BigInt::at(cell))
    }

    pub fn bigint_from(self, negative: bool, magnitude: u64) -> Result<BigInt> {
        self.bigint_with(negative, 1, |words| words[0] = magnitude)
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
