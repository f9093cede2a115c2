//! The Wasm for typed instructions on numbers, and for checks.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::{cell, shape};
use porf_abi::{memory, value};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{F64, I64};

use super::code::{Callee, Code};
use super::data::Data;
use super::emitter::Emitter;
use super::helpers::Helper;
use super::values::{HOLE, NOT_AN_INT, UNSAFE_MAGNITUDE};
use crate::ir::{Comparison, FloatOp, IntOp, Range, Rep, Typed, Value};

impl Emitter<'_, '_> {
    pub fn typed(&mut self, value: Value, typed: Typed) {
        let function = self.function;
        let operands = &function[value].operands[..];
        let first = operands.first().map_or(&function[value], |&operand| &function[operand]);
        let fail = self.failure(value);
        match typed {
            Typed::Input(_) => return,
            Typed::Box { prefer_int } => _ = self.push(operands[0]).box_value(first.rep, first.range, prefer_int),
            Typed::Unbox(range) => {
                let (from, into) = (self.held(operands[0]), self.local(value));
                return match self.tags.get(&operands[0]).filter(|_| function[value].rep == Rep::Float) {
                    Some(&tag) => self.c.unbox_float(from, tag, into, fail),
                    None => self.c.unbox(from, into, function[value].rep, range, fail),
                };
            }
            Typed::ToFloat => {
                let (from, into) = (self.held(operands[0]), self.local(value));
                return self.c.convert_to_float(from, into, fail);
            }
            Typed::IntToFloat => _ = self.push(operands[0]).int_to_float(first.range),
            Typed::BoolToInt => _ = self.push(operands[0]).op(I64ExtendI32U),
            Typed::FloatToInt { any_zero } => {
                let c = self.push(operands[0]);
                let int = if any_zero { c.f64(0.0).op(F64Add) } else { c }.inline(Helper::ExactInt).keep(I64);
                self.c.get(int).i64(NOT_AN_INT).op(I64Eq).br_rarely(fail).get(int);
            }
            Typed::FloorToInt => {
                let float = self.held(operands[0]);
                self.c.reaches(float, UNSAFE_MAGNITUDE).br_rarely(fail).floor_to_int(float);
            }
            Typed::Truncate => _ = self.push(operands[0]).inline(Helper::Truncate).op(I64ExtendI32S),
            Typed::ClampToByte => {
                let float = self.held(operands[0]);
                let positive = self.c.get(float).f64(0.0).get(float).f64(0.0).op(F64Gt).op(Select).keep(F64);
                self.c.get(positive).f64(255.0).get(positive).f64(255.0).op(F64Lt).op(Select).round_small_to_even();
            }
            Typed::IntOp(op) => self.int_op(value, op),
            Typed::FloatOp(op) => self.push_all(operands).float_op(op),
            Typed::Math(function) => _ = self.push_all(operands).runtime(function),
            Typed::Compare(comparison) => {
                self.push_all(operands).op(match (first.rep, comparison) {
                    (Rep::Float, Comparison::Equal) => F64Eq,
                    (Rep::Float, Comparison::Less) => F64Lt,
                    (Rep::Float, _) => F64Le,
                    (Rep::Int | Rep::Boxed, Comparison::Equal) => I64Eq,
                    (_, Comparison::Equal) => I32Eq,
                    (_, Comparison::Less) => I64LtS,
                    (_, Comparison::LessOrEqual) => I64LeS,
                    (_, Comparison::Below) => I64LtU,
                });
            }
            Typed::EqualsInt => {
                let (boxed, int) = (self.held(operands[0]), self.held(operands[1]));
                self.c.equals_int(boxed, int);
            }
            Typed::Not => _ = self.push(operands[0]).op(I32Eqz),
            Typed::Truthy => self.push_truth(operands[0]),
            Typed::HasTag(low, high) => _ = self.push(operands[0]).has_tag_in(low, high),
            Typed::HasKind(kind) => {
                // The byte at address 0 is no object's kind.
                let boxed = self.held(operands[0]);
                self.c.get(boxed).payload().i32(0).get(boxed).has_tag(value::OBJECT).op(Select);
                self.c.load8(cell::KIND).i32(kind.into()).op(I32Eq);
            }
            Typed::HasShape(known) => _ = self.push(operands[0]).has_shape(Data::known_shape(known)),
            Typed::HasCode(callee) => {
                let object = self.held(operands[0]);
                self.c.has_code(object, self.data.code(callee));
            }
            Typed::Guard => _ = self.push(operands[0]).op(I32Eqz).br_rarely(fail),
            Typed::CheckZeroSign => {
                self.push(operands[0]).op(I64Eqz).when();
                self.push(operands[1]).op(I64ReinterpretF64).i64(0).op(I64LtS).br_rarely(fail).end();
            }
            Typed::CheckFlag(address) => _ = self.c.i32(0).load8(address).br_rarely(fail),
            Typed::CheckOwner(root) => {
                let (root, constructor) = (Data::shape(root), self.held(operands[0]));
                self.c.address(root).load32(shape::OWNER).get(constructor).op(I32Ne).when_rarely();
                self.c
                    .get(constructor)
                    .address(root)
                    .runtime(RuntimeFn::ClaimShape)
                    .op(I32Eqz)
                    .br_rarely(fail)
                    .end()
                    .get(constructor);
            }
            Typed::CheckRange(_)
            | Typed::CheckBounds
            | Typed::CheckNotHole
            | Typed::CheckShape(_)
            | Typed::CheckCode(_)
            | Typed::Pin => {
                if function[value].state.is_some() {
                    self.check(value, typed);
                }
                self.push(operands[0]);
            }
            Typed::Call { variant, boxed } => {
                if self.pure {
                    self.c.stack_is_full().br_rarely(fail);
                }
                let callee = if self.pure { Callee::Pure(variant) } else { Callee::Variant(variant) };
                self.push_all(operands).call(callee);
                self.define(value);
                if !boxed {
                    self.push(value).is_no_result(function[value].rep).when_rarely();
                    if let Some(result) = self.resumed_with {
                        self.c.i32(0).load64(memory::UNEXPECTED_RESULT).set(result);
                    }
                    self.c.br(fail).end();
                }
                return;
            }
            _ => self.access(value, typed),
        }
        if function[value].rep != Rep::Unit {
            self.define(value);
        }
    }

    fn check(&mut self, value: Value, check: Typed) {
        let (operands, fail) = (&self.function[value].operands, self.failure(value));
        match check {
            Typed::CheckRange(wanted) => {
                let known = self.function[operands[0]].range;
                self.push(operands[0]).check_range(known, wanted, fail);
                return;
            }
            Typed::CheckBounds => self.push_all(operands).op(I64GeU),
            Typed::CheckNotHole => self.push(operands[0]).is(HOLE),
            Typed::CheckShape(known) => self.push(operands[0]).has_shape(Data::known_shape(known)).op(I32Eqz),
            Typed::CheckCode(callee) => {
                let object = self.held(operands[0]);
                self.c.has_code(object, self.data.code(callee)).op(I32Eqz)
            }
            _ => return,
        }
        .br_rarely(fail);
    }

    fn int_op(&mut self, value: Value, op: IntOp) {
        let instruction = &self.function[value];
        let (left, right) = (instruction.operands[0], instruction.operands[instruction.operands.len() - 1]);
        let ranges = (self.function[left].range, self.function[right].range);
        let fail = instruction.state.map(|_| self.failure(value));
        let narrow = match op {
            IntOp::Add | IntOp::Subtract | IntOp::Multiply => {
                let mut raw = op.range(ranges.0, ranges.1);
                if let Some(fail) = fail.filter(|_| raw.magnitude() == i64::MAX) {
                    // The product may not even fit an `i64`, but as a float it shows whether it is safe.
                    self.push(left).op(F64ConvertI64S);
                    let product = self.push(right).op(F64ConvertI64S).op(F64Mul).keep(F64);
                    self.c.reaches(product, UNSAFE_MAGNITUDE).br_rarely(fail);
                    raw = Range::SAFE;
                }
                self.push_all(&[left, right]).op(match op {
                    IntOp::Add => I64Add,
                    IntOp::Subtract => I64Sub,
                    _ => I64Mul,
                });
                if let Some(fail) = fail {
                    let result = self.c.keep(I64);
                    self.c.get(result).check_range(raw, Range::SAFE, fail).get(result);
                }
                return;
            }
            IntOp::Divide | IntOp::Remainder => {
                if let Some(fail) = fail {
                    self.push(right).op(I64Eqz).br_rarely(fail);
                }
                let within = |range| ranges.0.within(range) && ranges.1.within(range);
                let divides = op == IntOp::Divide;
                if within(Range::UINT32) {
                    self.push(left).op(I32WrapI64);
                    self.push(right).op(I32WrapI64).op(if divides { I32DivU } else { I32RemU }).op(I64ExtendI32U);
                } else {
                    let (signed, unsigned) = if divides { (I64DivS, I64DivU) } else { (I64RemS, I64RemU) };
                    self.push_all(&[left, right]).op(if within(Range::NATURAL) { unsigned } else { signed });
                }
                return;
            }
            IntOp::Min | IntOp::Max => {
                self.push_all(&[left, right, left, right])
                    .op(if op == IntOp::Min { I64LtS } else { I64GtS })
                    .op(Select);
                return;
            }
            IntOp::Abs => {
                self.c.i64(0);
                self.push(left).op(I64Sub);
                self.push_all(&[left, left]).i64(0).op(I64LtS).op(Select);
                return;
            }
            IntOp::And => I32And,
            IntOp::Or => I32Or,
            IntOp::Xor => I32Xor,
            IntOp::ShiftLeft => I32Shl,
            IntOp::ShiftRight => I32ShrS,
            IntOp::ShiftRightUnsigned => I32ShrU,
            IntOp::RotateRight => I32Rotr,
            IntOp::Multiply32 => I32Mul,
            IntOp::LeadingZeros => I32Clz,
        };
        for &operand in &instruction.operands {
            self.push(operand).op(I32WrapI64);
        }
        // Extending with zeros is free, and is the same for a result that is not negative.
        let unsigned = op == IntOp::ShiftRightUnsigned || op.range(ranges.0, ranges.1).low >= 0;
        self.c.op(narrow).op(if unsigned { I64ExtendI32U } else { I64ExtendI32S });
    }
}

impl Code {
    pub fn float_op(&mut self, op: FloatOp) {
        let c = self;
        match op {
            FloatOp::Add => c.op(F64Add),
            FloatOp::Subtract => c.op(F64Sub),
            FloatOp::Multiply => c.op(F64Mul),
            FloatOp::Divide => c.op(F64Div),
            FloatOp::Remainder => c.inline(Helper::Remainder),
            FloatOp::Min => c.op(F64Min),
            FloatOp::Max => c.op(F64Max),
            FloatOp::Negate => c.op(F64Neg),
            FloatOp::Abs => c.op(F64Abs),
            FloatOp::Sqrt => c.op(F64Sqrt),
            FloatOp::Floor => c.inline(Helper::Floor),
            FloatOp::Ceil => c.op(F64Neg).inline(Helper::Floor).op(F64Neg),
            FloatOp::Trunc => {
                let float = c.keep(F64);
                c.get(float).op(F64Abs).inline(Helper::Floor).get(float).op(F64Copysign)
            }
            FloatOp::Round => c.inline(Helper::Round),
            FloatOp::Fround => c.op(F32DemoteF64).op(F64PromoteF32),
            FloatOp::CopySign => c.op(F64Copysign),
            FloatOp::Sign => {
                let float = c.keep(F64);
                c.f64(1.0).get(float).op(F64Copysign).get(float).get(float).op(F64Abs).f64(0.0).op(F64Gt).op(Select)
            }
            FloatOp::Canonical => {
                let float = c.keep(F64);
                c.get(float)
                    .get(float)
                    .op(F64Ne)
                    .when_rarely()
                    .f64(f64::from_bits(value::NAN))
                    .set(float)
                    .end()
                    .get(float)
            }
        };
    }
}
