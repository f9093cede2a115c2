//! The Wasm for testing, boxing and unboxing values.

use porf_abi::layout::{cell, function, object};
use porf_abi::memory;
use porf_abi::value::{self, boxed};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use super::code::{Callee, Code, Label, Local};
use super::helpers::Helper;
use crate::ir::{Range, Rep};

pub const UNDEFINED: u64 = boxed(value::UNDEFINED, 0);
pub const NULL: u64 = boxed(value::NULL, 0);
pub const HOLE: u64 = boxed(value::HOLE, 0);
pub const TRUE: u64 = boxed(value::BOOLEAN, 1);
pub const FALSE: u64 = boxed(value::BOOLEAN, 0);
pub const EXCEPTION: u64 = boxed(value::EXCEPTION, 0);

/// Stands where an integer was promised and there is none.
pub const NOT_AN_INT: i64 = i64::MIN;
/// 2^53, the first magnitude that is not safe.
pub const UNSAFE_MAGNITUDE: f64 = (Range::SAFE.high + 1) as f64;

pub fn value_type(rep: Rep) -> ValType {
    match rep {
        Rep::Boxed | Rep::Int | Rep::Pointer => ValType::I64,
        Rep::Float => ValType::F64,
        Rep::Bool | Rep::Object | Rep::String | Rep::Unit => ValType::I32,
    }
}

impl Code {
    pub fn tag(&mut self) -> &mut Self {
        self.i64(32).op(I64ShrU).op(I32WrapI64)
    }

    pub fn payload(&mut self) -> &mut Self {
        self.op(I32WrapI64)
    }

    pub fn has_tag(&mut self, tag: u32) -> &mut Self {
        self.tag().i32(tag).op(I32Eq)
    }

    pub fn lacks_tag(&mut self, tag: u32) -> &mut Self {
        self.tag().i32(tag).op(I32Ne)
    }

    pub fn has_tag_in(&mut self, low: u32, high: u32) -> &mut Self {
        if low == high { self.has_tag(low) } else { self.tag().i32(low).op(I32Sub).i32(high - low).op(I32LeU) }
    }

    pub fn is(&mut self, bits: u64) -> &mut Self {
        self.bits(bits).op(I64Eq)
    }

    /// Pushes what a variant returns in place of an integer or float that it does not have.
    pub fn no_result(&mut self, rep: Rep) -> &mut Self {
        if rep == Rep::Int { self.i64(NOT_AN_INT) } else { self.bits(EXCEPTION).op(F64ReinterpretI64) }
    }

    pub fn is_no_result(&mut self, rep: Rep) -> &mut Self {
        if rep == Rep::Int { self.i64(NOT_AN_INT).op(I64Eq) } else { self.op(I64ReinterpretF64).is(EXCEPTION) }
    }

    pub fn stack_is_full(&mut self) -> &mut Self {
        self.call(Callee::StackAddress).i32(0).load64(memory::STACK_LIMIT).op(I64LtU)
    }

    pub fn with_tag(&mut self, tag: u32) -> &mut Self {
        self.op(I64ExtendI32U).bits(boxed(tag, 0)).op(I64Or)
    }

    /// Whether a boxed value is strictly equal to an integer, which fits an `i32`.
    pub fn equals_int(&mut self, from: Local, int: Local) -> &mut Self {
        self.get(from).get(int).payload().with_tag(value::INT).op(I64Eq);
        // Everything but a double is a NaN.
        self.get(from).op(F64ReinterpretI64).get(int).payload().op(F64ConvertI32S).op(F64Eq).op(I32Or)
    }

    /// Whether the object on the stack has the shape at this address.
    pub fn has_shape(&mut self, shape: u32) -> &mut Self {
        self.load32(object::SHAPE).address(shape).op(I32Eq)
    }

    /// Whether an object is a closure of the function with this table index.
    pub fn has_code(&mut self, object: Local, code: u32) -> &mut Self {
        // Every object is followed by readable memory, so both loads can be made without a branch.
        self.get(object).load8(cell::KIND).i32(cell::KIND_FUNCTION.into()).op(I32Eq);
        self.get(object).load32(function::CODE).i32(code).op(I32Eq).op(I32And)
    }

    /// Converts the integer on the stack, by the narrowest conversion since that one vectorises.
    pub fn int_to_float(&mut self, range: Range) -> &mut Self {
        if range.within(Range::INT32) { self.op(I32WrapI64).op(F64ConvertI32S) } else { self.op(F64ConvertI64S) }
    }

    pub fn box_value(&mut self, rep: Rep, range: Range, prefer_int: bool) -> &mut Self {
        match rep {
            Rep::Int if range.within(Range::INT32) => self.payload().with_tag(value::INT),
            // Half of all hashes fit an `i32`, and a branch on which half could not be predicted.
            Rep::Int if range == Range::UINT32 && !prefer_int => self.op(F64ConvertI64S).op(I64ReinterpretF64),
            Rep::Int => self.inline(Helper::BoxInt),
            Rep::Float if prefer_int => self.inline(Helper::BoxNumber),
            Rep::Float => self.op(I64ReinterpretF64),
            Rep::Bool => self.with_tag(value::BOOLEAN),
            Rep::Object => self.with_tag(value::OBJECT),
            Rep::String => self.with_tag(value::STRING),
            Rep::Boxed | Rep::Pointer | Rep::Unit => self,
        }
    }

    /// Leaves for `fail` unless the integer on the stack, which lies in `known`, also lies in `wanted`.
    pub fn check_range(&mut self, known: Range, wanted: Range, fail: Label) -> &mut Self {
        match (known.low < wanted.low, known.high > wanted.high) {
            (false, false) => return self.op(Drop),
            (true, false) => self.i64(wanted.low).op(I64LtS),
            (false, true) => self.i64(wanted.high).op(I64GtS),
            (true, true) => self.i64(wanted.low).op(I64Sub).i64(wanted.high.wrapping_sub(wanted.low)).op(I64GtU),
        }
        .br_rarely(fail)
    }

    /// Unboxes `from` into `into`, or leaves for `fail`.
    pub fn unbox(&mut self, from: Local, into: Local, rep: Rep, range: Range, fail: Label) {
        let tag = match rep {
            Rep::Int => return self.unbox_int(from, into, range, fail),
            Rep::Float => {
                // Everything but a double is a NaN, so one comparison lets most doubles through.
                self.get(from).op(F64ReinterpretI64).set(into).get(into).get(into).op(F64Ne).when_rarely();
                self.get(from).tag().i32(value::INT).op(I32GtU).br_rarely(fail);
                self.get(from).has_tag(value::INT).when().get(from).payload().op(F64ConvertI32S).set(into).end().end();
                return;
            }
            Rep::Bool => value::BOOLEAN,
            Rep::Object => value::OBJECT,
            Rep::String => value::STRING,
            Rep::Boxed | Rep::Pointer | Rep::Unit => {
                self.get(from).set(into);
                return;
            }
        };
        self.get(from).lacks_tag(tag).br_rarely(fail).get(from).payload().set(into);
    }

    /// ToNumber of a number, a boolean, `null` or `undefined`, or else leaves for `fail`.
    pub fn convert_to_float(&mut self, from: Local, into: Local, fail: Label) {
        self.get(from).op(F64ReinterpretI64).set(into).get(from).tag().i32(value::INT).op(I32GeU).when();
        self.get(from)
            .tag()
            .i32(value::BOOLEAN)
            .op(I32GtU)
            .br_rarely(fail)
            .get(from)
            .payload()
            .op(F64ConvertI32S)
            .set(into);
        self.get(from).is(UNDEFINED).when_rarely().f64(f64::from_bits(value::NAN)).set(into).end().end();
    }

    /// For a value whose tag is at hand.
    pub fn unbox_float(&mut self, from: Local, tag: Local, into: Local, fail: Label) {
        self.get(from).op(F64ReinterpretI64).set(into).get(tag).i32(value::INT).op(I32GeU).when_rarely();
        self.get(tag).i32(value::INT).op(I32Ne).br_rarely(fail).get(from).payload().op(F64ConvertI32S).set(into).end();
    }

    fn unbox_int(&mut self, from: Local, into: Local, range: Range, fail: Label) {
        let tagged = range.intersect(Range::INT32);
        if let Some(only) = tagged.constant().filter(|_| tagged == range) {
            self.get(from).bits(boxed(value::INT, only as u32)).op(I64Ne).br_rarely(fail).i64(only).set(into);
            return;
        }
        if range.low >= 0 && !tagged.is_empty() {
            // One subtraction and comparison test both the tag and the range.
            self.get(from).bits(boxed(value::INT, 0)).op(I64Sub).set(into);
            self.get(into).i64(tagged.low).op(I64Sub).i64(tagged.high - tagged.low).op(I64GtU).when_rarely();
            self.get(from).op(F64ReinterpretI64).inline(Helper::ExactInt).set(into);
        } else {
            self.get(from).payload().op(I64ExtendI32S).set(into).get(from).lacks_tag(value::INT).when_rarely();
            self.get(from).op(F64ReinterpretI64).inline(Helper::ExactInt).set(into);
        }
        self.get(into).check_range(Range::new(NOT_AN_INT, Range::SAFE.high), range, fail);
        if range.low < 0 || tagged.is_empty() {
            self.otherwise().get(into).check_range(Range::INT32, range, fail);
        }
        self.end();
    }
}
