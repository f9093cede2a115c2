//! A script's arguments and expected results, as the 128 bits that the driver reads and prints.

use wast::core::{NanPattern, V128Const, V128Pattern, WastArgCore, WastRetCore};
use wast::token::{F32, F64};
use wast::{WastArg, WastRet};

/// The bits under `mask` must be `bits`.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    bits: u128,
    mask: u128,
    /// The opposite must hold.
    negated: bool,
}

impl Pattern {
    fn exact(bits: u128) -> Self {
        Pattern { bits, mask: u128::MAX, negated: false }
    }

    pub fn matches(self, value: u128) -> bool {
        (value & self.mask == self.bits) != self.negated
    }
}

pub fn argument(argument: &WastArg) -> u128 {
    let WastArg::Core(argument) = argument else { panic!("{argument:?} is not a core value") };
    match argument {
        WastArgCore::I32(value) => (*value as u32).into(),
        WastArgCore::I64(value) => (*value as u64).into(),
        WastArgCore::F32(value) => value.bits.into(),
        WastArgCore::F64(value) => value.bits.into(),
        WastArgCore::V128(value) => vector(value),
        WastArgCore::RefNull(_) => 0,
        WastArgCore::RefExtern(number) | WastArgCore::RefHost(number) => u128::from(*number) + 1,
    }
}

pub fn result(result: &WastRet) -> Pattern {
    let WastRet::Core(result) = result else { panic!("{result:?} is not a core value") };
    match result {
        WastRetCore::I32(value) => Pattern::exact((*value as u32).into()),
        WastRetCore::I64(value) => Pattern::exact((*value as u64).into()),
        WastRetCore::F32(value) => f32_lanes(std::slice::from_ref(value)),
        WastRetCore::F64(value) => f64_lanes(std::slice::from_ref(value)),
        WastRetCore::V128(V128Pattern::I8x16(lanes)) => Pattern::exact(vector(&V128Const::I8x16(*lanes))),
        WastRetCore::V128(V128Pattern::I16x8(lanes)) => Pattern::exact(vector(&V128Const::I16x8(*lanes))),
        WastRetCore::V128(V128Pattern::I32x4(lanes)) => Pattern::exact(vector(&V128Const::I32x4(*lanes))),
        WastRetCore::V128(V128Pattern::I64x2(lanes)) => Pattern::exact(vector(&V128Const::I64x2(*lanes))),
        WastRetCore::V128(V128Pattern::F32x4(lanes)) => f32_lanes(lanes),
        WastRetCore::V128(V128Pattern::F64x2(lanes)) => f64_lanes(lanes),
        WastRetCore::RefNull(_) => Pattern::exact(0),
        WastRetCore::RefExtern(Some(number)) => Pattern::exact(u128::from(*number) + 1),
        WastRetCore::RefExtern(None) | WastRetCore::RefFunc(None) => Pattern { negated: true, ..Pattern::exact(0) },
        other => panic!("{other:?} is beyond Wasm 2.0"),
    }
}

fn vector(value: &V128Const) -> u128 {
    u128::from_le_bytes(value.to_le_bytes())
}

fn f32_lanes(lanes: &[NanPattern<F32>]) -> Pattern {
    float_lanes(lanes, 32, 0x7fc0_0000, |value| value.bits.into())
}

fn f64_lanes(lanes: &[NanPattern<F64>]) -> Pattern {
    float_lanes(lanes, 64, 0x7ff8 << 48, |value| value.bits.into())
}

fn float_lanes<T>(lanes: &[NanPattern<T>], width: usize, nan: u128, bits_of: fn(&T) -> u128) -> Pattern {
    let mut pattern = Pattern { mask: 0, ..Pattern::exact(0) };
    for (at, lane) in lanes.iter().enumerate() {
        let (bits, mask) = match lane {
            NanPattern::Value(value) => (bits_of(value), (1 << width) - 1),
            NanPattern::CanonicalNan => (nan, (1 << (width - 1)) - 1),
            NanPattern::ArithmeticNan => (nan, nan),
        };
        pattern.bits |= bits << (at * width);
        pattern.mask |= mask << (at * width);
    }
    pattern
}
