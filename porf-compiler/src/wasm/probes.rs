//! The calls through which a program that is built for training records its values.

use porf_abi::functions::RuntimeFn;
use porf_abi::profile::Label;
use porf_abi::value;

use super::emitter::Emitter;
use super::values::{HOLE, TRUE};
use crate::ir::{Op, Value};

impl Emitter<'_, '_> {
    fn start_probe(&mut self, label: Label) {
        self.c.i32(self.data.next_probe).bits(label.bits());
        self.data.next_probe += 1;
    }

    pub fn probe_call(&mut self) {
        if let Some(outlines) = self.unit.training {
            self.start_probe(Label { letter: 0, field: 0, place: outlines.get(self.id).id });
            self.c.address(self.data.info(self.id)).runtime(RuntimeFn::ObserveCall);
        }
    }

    /// Records an instruction's operands before it runs, or its result once it `has_run`.
    pub fn probe(&mut self, value: Value, has_run: bool) {
        let site = self.unit.training.and_then(|outlines| outlines.get(self.id).site(self.function, value));
        let Some(((letter, place), values)) = site else { return };
        let instruction = &self.function[value];
        for (field, seen) in (0..).zip(values).filter(|&(_, seen)| (seen == value) == has_run) {
            if field > 0 && self.function[seen].op.is_constant() {
                continue;
            }
            self.start_probe(Label { letter, field, place });
            self.push(seen);
            match (&instruction.op, field) {
                (&(Op::GetProperty(key) | Op::SetProperty { key, .. } | Op::DefineField(key)), 0) => {
                    _ = self.c.boxed_address(value::STRING, self.data.string(key))
                }
                (Op::GetElement | Op::SetElement { .. }, 0) => {
                    // Only a number may be passed, since a string stands for a property's name.
                    let key = self.held(instruction.operands[1]);
                    self.c.get(key).bits(HOLE).get(key).has_tag_in(0, value::INT).op(wasm_encoder::Instruction::Select);
                }
                (Op::CreateThis | Op::BindThis, _) => _ = self.c.bits(TRUE),
                _ => _ = self.c.bits(HOLE),
            }
            self.c.runtime(RuntimeFn::Observe);
        }
        if matches!(instruction.op, Op::Call(_)) && !has_run {
            let may_be_pattern = |operand: &&Value| !self.function[**operand].op.is_constant();
            for &operand in instruction.operands[1..].iter().take(2).filter(may_be_pattern).collect::<Vec<_>>() {
                self.push(operand).runtime(RuntimeFn::ObservePattern);
            }
        }
    }
}
