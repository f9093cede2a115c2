//! Writes the parts of a function that has been [split](super::split), and the loop that runs them.

use porf_abi::call::RESUME;
use porf_abi::functions::RuntimeFn;
use porf_abi::layout::values::{FRAME_POINT, FRAME_SAVED, ITEMS};
use porf_abi::{memory, value};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use super::Unit;
use super::code::{Callee, Code};
use super::data::Data;
use super::emitter::Emitter;
use super::helpers::Helper;
use super::resume::Resumes;
use super::split::Part;
use super::values::{HOLE, UNDEFINED};
use crate::ir::{Cfg, Door, FunctionId, Op, PartOp, Value};

/// A suspended frame holds the slots and the door.
pub const PARKED_VALUES: u32 = 2;

/// A part and the loop both take the slots, a door, and what the frame was resumed with.
fn new_code() -> Code {
    Code::new(&[ValType::I64; 3], &[ValType::I64])
}

/// No function's result is a hole with a payload.
fn boxed(door: Door) -> u64 {
    value::boxed(value::HOLE, door.0)
}

pub fn part<'p>(unit: &Unit<'p>, data: &mut Data<'p>, id: FunctionId, index: u32) -> Code {
    let part = &unit.parts[&id][index as usize];
    let (cfg, resumes) = (Cfg::new(&part.function), Resumes::default());
    let code = if index == 0 { Code::js_function() } else { new_code() };
    let mut emitter = Emitter::new(unit, data, id, &part.function, &cfg, &resumes, code);
    emitter.literals = part.literals.clone();
    emitter.probe_call();
    if index == 0 {
        emitter.c.stack_is_full();
        emitter.stop_if();
    }
    if index == 0 && unit.parts[&id].iter().any(parks) {
        let [info, saved, sent] = Code::first_parameters();
        emitter.c.get(info).tag().i32(RESUME).op(I32And).when();
        emitter.c.get(saved).payload().load64(0).get(saved).payload().load64(8).get(sent);
        emitter.c.call(Callee::RunParts(id)).ret().end();
    }
    emitter.write_blocks();
    emitter.finish()
}

fn parks(part: &Part) -> bool {
    part.function.instructions.iter().any(|instruction| matches!(instruction.op, Op::Part(PartOp::Park(_))))
}

pub fn run(unit: &Unit, id: FunctionId) -> Code {
    let (mut c, count) = (new_code(), unit.parts[&id].len() as u32);
    let [slots, door, sent] = Code::first_parameters();
    let (done, again) = (c.block(), c.start_loop());
    c.get(door).bits(HOLE + 1).op(I64Sub).i64(u32::MAX.into()).op(I64GeU).br_if(done);
    if unit.program.is_interruptible {
        c.i32(memory::HALT).call(Callee::VolatileLoad).when_rarely().runtime(RuntimeFn::ThrowStackOverflow).ret().end();
    }
    let mut labels: Vec<_> = (1..count).map(|_| c.block()).collect();
    labels.reverse();
    c.get(door).payload().i32(Door::INDEX_BITS).op(I32ShrU).i32(1).op(I32Sub).br_table(&labels, done);
    for index in 1..count {
        c.end().get(slots).get(door).get(sent).call(Callee::Part(id, index)).set(door).br(again);
    }
    c.end().end().get(door);
    c
}

impl Emitter<'_, '_> {
    pub fn part_instruction(&mut self, value: Value, op: PartOp) {
        let (operands, [slots, door, sent]) = (&self.function[value].operands, Code::first_parameters());
        match op {
            PartOp::NewSlots(count) => {
                self.c.i32(count);
                self.push(operands[0]).runtime(RuntimeFn::NewValues)
            }
            PartOp::Load(slot) => self.push(operands[0]).payload().load64(ITEMS + 8 * slot),
            PartOp::Store(slot) => {
                self.push(operands[0]).payload();
                self.push(operands[1]).store64(ITEMS + 8 * slot);
                return self.barrier(operands[0], operands[1]);
            }
            PartOp::Run(door) => {
                let id = self.id;
                self.push(operands[0]).bits(boxed(door)).bits(UNDEFINED).call(Callee::RunParts(id))
            }
            PartOp::Slots => self.c.get(slots),
            PartOp::Entered => self.c.get(door).i64((1 << Door::INDEX_BITS) - 1).op(I64And),
            PartOp::Leave(door) => self.c.bits(boxed(door)),
            PartOp::Park(door) => {
                let frame = self.push(operands[0]).payload().keep(ValType::I32);
                self.store_all(&operands[1..], Some(frame), ITEMS + 8 * FRAME_SAVED);
                self.c.get(frame).bits(boxed(door)).store64(ITEMS + 8 * (FRAME_SAVED + 1));
                self.c.get(frame).bits(value::boxed(value::INT, 1)).store64(ITEMS + 8 * FRAME_POINT);
                self.c.get(frame).call(Callee::Helper(Helper::Barrier));
                return;
            }
            PartOp::Resumed => self.c.get(sent),
        };
        self.define(value);
    }
}
