//! The function around a block of inline Wasm: it unboxes the inputs into pairs, and boxes what the block has set.
//!
//! Invariant: nothing collects between the last input's flattening and the end of the body, so addresses stay good.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::string;
use porf_abi::{tags, value};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{F64, I32, I64};

use super::code::{Code, Label, Local};
use super::data::Data;
use super::helpers::Helper;
use super::values::{EXCEPTION, NOT_AN_INT, NULL, UNDEFINED};
use crate::ir::{Pair, Range, Trap, WasmBlock, WasmInput};

fn local(index: u32) -> Local {
    Code::parameter(index as usize)
}

struct Wrapper {
    c: Code,
    status: Local,
    /// Where the code goes once `status` has a trap.
    trapped: Label,
    traps: Vec<Trap>,
}

pub fn function(block: &WasmBlock, data: &mut Data) -> Code {
    let mut c = Code::new(&vec![I64; block.inputs.len()], &[I64]);
    for (name, ty) in &block.locals {
        let local = c.local(*ty);
        c.name(local, name.clone());
    }
    (0..block.inputs.len()).for_each(|index| flatten(&mut c, Code::parameter(index)));
    let (status, trapped) = (local(block.status), c.block());
    let mut wrapper = Wrapper { c, status, trapped, traps: block.traps.clone() };
    block.inputs.iter().enumerate().for_each(|(index, input)| wrapper.unbox(Code::parameter(index), input));
    wrapper.c.block();
    wrapper.c.raw(&block.body).end().get(status).i32(WasmBlock::RETURNED).op(I32GtU).br_rarely(trapped);

    for (pair, variable) in block.inputs.iter().filter_map(|input| Some((input.pair, input.output?))) {
        let boxed = wrapper.boxed(Pair { is_number: false, ..pair });
        wrapper.c.address(data.variable(variable)).get(boxed).store64(0);
    }
    if let Some(variable) = block.has_returned {
        wrapper.c.address(data.variable(variable)).get(status).with_tag(value::BOOLEAN).store64(0);
    }
    if let Some(pair) = block.returned {
        wrapper.c.get(status).when();
        let boxed = wrapper.boxed(pair);
        wrapper.c.get(boxed).ret().end();
    }
    match block.result.map(|pair| wrapper.boxed(pair)) {
        Some(boxed) => wrapper.c.get(boxed),
        None => wrapper.c.bits(UNDEFINED),
    };

    let Wrapper { mut c, traps, .. } = wrapper;
    c.ret().end();
    for trap in Trap::ALL.into_iter().filter(|trap| traps.contains(trap)) {
        c.get(status).i32(trap.status()).op(I32Eq).when().bits(value::boxed(value::INT, Intrinsic::RangeError as u32));
        c.boxed_address(value::STRING, data.string(block.messages[trap as usize]));
        c.runtime(RuntimeFn::ThrowError).ret().end();
    }
    c.op(Unreachable);
    c
}

/// Uses a value in a way that no C compiler can drop, so that the collector sees it until here.
pub fn keep_alive(c: &mut Code, boxed: Local) {
    c.get(boxed).tag().i32(value::FIRST_CELL).op(I32GeU).when().get(boxed).runtime(RuntimeFn::TypeOf).op(Drop).end();
    c.bits(UNDEFINED);
}

fn flatten(c: &mut Code, boxed: Local) {
    c.get(boxed).has_tag(value::STRING).when().get(boxed).payload().load32(string::DATA).op(I32Eqz).when_rarely();
    c.get(boxed).payload().runtime(RuntimeFn::Flatten).op(I32Eqz).when().bits(EXCEPTION).ret().end().end().end();
}

impl Wrapper {
    fn trap_if(&mut self, trap: Trap) {
        self.traps.push(trap);
        self.c.when_rarely().i32(trap.status()).set(self.status).br(self.trapped).end();
    }

    fn unbox(&mut self, boxed: Local, input: &WasmInput) {
        let (into, ty) = (local(input.pair.value), input.pair.ty);
        self.c.get(boxed).tag().i32(value::INT).op(I32LtU).when().get(boxed).op(F64ReinterpretI64);
        if ty == I64 || input.is_address {
            let int = self.c.f64(0.0).op(F64Add).inline(Helper::ExactInt).keep(I64);
            if input.is_address {
                self.c.get(int).i64(i32::MIN.into()).op(I64LtS).get(int).i64(u32::MAX.into()).op(I64GtS).op(I32Or);
                self.trap_if(Trap::WideAddress);
                self.c.get(int).op(I32WrapI64);
            } else {
                self.c.get(int).i64(NOT_AN_INT).op(I64Eq);
                self.trap_if(Trap::InexactInteger);
                self.c.get(int);
            }
        } else if ty == I32 {
            self.c.inline(Helper::Truncate);
        }
        self.c.set(into).otherwise();
        if ty == I64 {
            // Its address would pass for its value.
            self.c.get(boxed).has_tag(value::BIGINT);
            self.trap_if(Trap::InexactInteger);
        }
        let c = self.c.get(boxed).payload();
        if ty != I32 {
            c.op(I64ExtendI32S).get(boxed).payload().op(I64ExtendI32U).get(boxed).has_tag(value::INT).op(Select);
        }
        if ty == F64 {
            c.op(F64ConvertI64S);
        }
        c.set(into).end();
        if input.needs_tag {
            let tag = local(input.pair.tag);
            c.i32(tags::NUMBER as u32).set(tag).get(boxed).tag().i32(value::INT).op(I32GtU).when();
            c.get(boxed).runtime(RuntimeFn::HostTag).set(tag).end();
        }
    }

    fn boxed(&mut self, pair: Pair) -> Local {
        let (from, tag, boxed, done) = (local(pair.value), local(pair.tag), self.c.local(I64), self.c.block());
        if !pair.is_number {
            let c = self.c.get(tag).i32(tags::NUMBER as u32).op(I32Ne).when().get(from);
            let payload = match pair.ty {
                I32 => &mut *c,
                I64 => c.op(I32WrapI64),
                _ => c.op(I64TruncSatF64S).op(I32WrapI64),
            }
            .keep(I32);
            let mut case = |name: i32, push: &dyn Fn(&mut Code) -> &mut Code| {
                push(c.get(tag).i32(name as u32).op(I32Eq).when()).set(boxed).br(done).end();
            };
            case(tags::UNDEFINED, &|c| c.bits(UNDEFINED));
            case(tags::BOOLEAN, &|c| c.get(payload).i32(0).op(I32Ne).with_tag(value::BOOLEAN));
            for (name, kind) in [
                (tags::STRING, value::STRING),
                (tags::BYTE_STRING, value::STRING),
                (tags::BIGINT, value::BIGINT),
                (tags::SYMBOL, value::SYMBOL),
            ] {
                case(name, &|c| c.get(payload).with_tag(kind));
            }
            c.get(payload).with_tag(value::OBJECT).bits(NULL).get(payload).op(Select).set(boxed).br(done).end();
        }
        match pair.ty {
            I32 => _ = self.c.get(from).with_tag(value::INT),
            I64 => {
                self.c.get(from).i64(Range::SAFE.low).op(I64Sub).i64(Range::SAFE.high - Range::SAFE.low).op(I64GtU);
                self.trap_if(Trap::InexactInteger);
                self.c.get(from).inline(Helper::BoxInt);
            }
            _ => _ = self.c.get(from).op(I64ReinterpretF64).bits(value::NAN).get(from).get(from).op(F64Eq).op(Select),
        }
        self.c.set(boxed).end();
        boxed
    }
}
