//! The helpers that work on numbers.
//!
//! A float is truncated only after its magnitude is checked, and nothing here needs more of x86-64 than SSE2.

use porf_abi::functions::RuntimeFn;
use porf_abi::value;
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{F64, I32, I64};

use super::code::{Code, Local};
use super::helpers::Helper;
use super::values::{NOT_AN_INT, UNSAFE_MAGNITUDE};

/// Below this, a float converts to an `i64`.
const I64_MAGNITUDE: f64 = (1u64 << 63) as f64;
/// From here on, every float is an integer.
const WHOLE_MAGNITUDE: f64 = (1u64 << 52) as f64;

impl Code {
    /// Whether the float is NaN or at least this large.
    pub fn reaches(&mut self, float: Local, magnitude: f64) -> &mut Self {
        self.get(float).op(F64Abs).f64(magnitude).op(F64Lt).op(I32Eqz)
    }

    /// Whether an integer, as a float, is bit for bit this float.
    pub fn converts_to(&mut self, int: Local, float: Local) -> &mut Self {
        self.get(int).op(F64ConvertI64S).op(I64ReinterpretF64).get(float).op(I64ReinterpretF64).op(I64Eq)
    }

    /// Rounds down a float whose magnitude fits, to an `i64`.
    pub fn floor_to_int(&mut self, float: Local) -> &mut Self {
        let int = self.get(float).op(I64TruncF64S).keep(I64);
        self.get(int).get(int).op(F64ConvertI64S).get(float).op(F64Gt).op(I64ExtendI32U).op(I64Sub)
    }

    /// Rounds the float on the stack, which lies in 0..2^31, to the nearest `i64`, ties to even.
    pub fn round_small_to_even(&mut self) -> &mut Self {
        self.f64(WHOLE_MAGNITUDE).op(F64Add).op(I64ReinterpretF64).i64(u32::MAX.into()).op(I64And)
    }
}

pub fn box_int() -> Code {
    let mut c = Code::new(&[I64], &[I64]);
    let [int] = Code::first_parameters();
    c.get(int)
        .get(int)
        .op(I64Extend32S)
        .op(I64Ne)
        .when_rarely()
        .get(int)
        .op(F64ConvertI64S)
        .op(I64ReinterpretF64)
        .ret()
        .end();
    c.get(int).payload().with_tag(value::INT);
    c
}

pub fn box_number() -> Code {
    let mut c = Code::new(&[F64], &[I64]);
    let [float] = Code::first_parameters();
    let other = c.block();
    c.reaches(float, -f64::from(i32::MIN)).br_if(other);
    let int = c.get(float).op(I64TruncF64S).keep(I64);
    c.converts_to(int, float).when().get(int).payload().with_tag(value::INT).ret().end().end();
    c.get(float).op(I64ReinterpretF64);
    c
}

pub fn exact_int() -> Code {
    let mut c = Code::new(&[F64], &[I64]);
    let [float] = Code::first_parameters();
    let other = c.block();
    c.reaches(float, UNSAFE_MAGNITUDE).br_rarely(other);
    let int = c.get(float).op(I64TruncF64S).keep(I64);
    c.converts_to(int, float).op(I32Eqz).br_rarely(other).get(int).ret().end().i64(NOT_AN_INT);
    c
}

pub fn case_of() -> Code {
    let mut c = Code::new(&[I64], &[I64]);
    let [boxed] = Code::first_parameters();
    c.get(boxed).has_tag(value::INT).when().get(boxed).payload().op(I64ExtendI32S).ret().end();
    // Adding 0 turns -0 into 0, and what is no number stays a NaN.
    c.get(boxed).op(F64ReinterpretI64).f64(0.0).op(F64Add).inline(Helper::ExactInt);
    c
}

pub fn truncate() -> Code {
    let mut c = Code::new(&[F64], &[I32]);
    let [float] = Code::first_parameters();
    c.reaches(float, I64_MAGNITUDE).when_rarely().get(float).runtime(RuntimeFn::WrapToInt32).ret().end();
    c.get(float).op(I64TruncF64S).op(I32WrapI64);
    c
}

pub fn remainder() -> Code {
    let mut c = Code::new(&[F64; 2], &[F64]);
    let [left, right] = Code::first_parameters();
    let slow = c.block();
    let [dividend, divisor] = [left, right].map(|float| {
        c.reaches(float, I64_MAGNITUDE).br_rarely(slow);
        let int = c.get(float).op(F64Abs).op(I64TruncF64S).keep(I64);
        c.get(int).op(F64ConvertI64S).get(float).op(F64Abs).op(F64Ne).br_if(slow);
        int
    });
    c.get(divisor).op(I64Eqz).br_rarely(slow);
    c.get(dividend).get(divisor).op(I64RemU).op(F64ConvertI64S).get(left).op(F64Copysign).ret().end();
    c.get(left).get(right).runtime(RuntimeFn::FloatRemainder);
    c
}

pub fn floor() -> Code {
    let mut c = Code::new(&[F64], &[F64]);
    let [float] = Code::first_parameters();
    c.reaches(float, WHOLE_MAGNITUDE).when_rarely().get(float).ret().end();
    c.floor_to_int(float).op(F64ConvertI64S).get(float).op(F64Copysign);
    c
}

pub fn round() -> Code {
    let mut c = Code::new(&[F64], &[F64]);
    let [float] = Code::first_parameters();
    c.reaches(float, WHOLE_MAGNITUDE).when_rarely().get(float).ret().end();
    let below = c.floor_to_int(float).keep(I64);
    c.get(below).get(float).get(below).op(F64ConvertI64S).op(F64Sub).f64(0.5).op(F64Ge).op(I64ExtendI32U).op(I64Add);
    c.op(F64ConvertI64S).get(float).op(F64Copysign);
    c
}
