//! Turns a reducible graph of blocks into Wasm's nested control flow, by walking the dominator tree.
//!
//! A block with one way in is written where it is reached. Any other is a *follower* of its dominator: it is written
//! after a Wasm `block` that encloses everything that can branch to it.

use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use super::code::{Label, Local};
use super::emitter::Emitter;
use super::helpers::Helper;
use super::values::{EXCEPTION, TRUE};
use crate::ir::{BlockId, Rep, Terminator, Value};

/// A `br_table` may have this many entries per case.
const MAX_TABLE_SPARSENESS: i64 = 4;

impl Emitter<'_, '_> {
    /// Writes a block and all that it dominates.
    pub fn tree(&mut self, block: BlockId) {
        let cfg = self.cfg;
        let Some(id) = cfg.innermost_loop(block).filter(|_| cfg.is_header(block)) else {
            return self.with_followers(block);
        };
        // What the loop leaves for is written after it, unless that is outside the next loop too.
        let dominated = cfg.loops[id].blocks.iter().flat_map(|&inner| cfg.children(inner)).copied();
        let outer = cfg.loops[id].parent;
        let mut exits: Vec<_> = dominated
            .filter(|&next| !cfg.in_loop(next, id) && outer.is_none_or(|outer| cfg.in_loop(next, outer)))
            .collect();
        exits.sort_by_key(|&exit| cfg.position(exit));
        self.open(&exits);
        self.labels[block.index()] = Some(self.c.start_loop());
        self.poll();
        self.with_followers(block);
        self.c.end();
        self.close(&exits);
    }

    fn open(&mut self, followers: &[BlockId]) {
        for follower in followers.iter().rev() {
            self.labels[follower.index()] = Some(self.c.block());
        }
    }

    fn close(&mut self, followers: &[BlockId]) {
        for &follower in followers {
            self.c.end();
            self.tree(follower);
        }
    }

    fn with_followers(&mut self, block: BlockId) {
        let cfg = self.cfg;
        let switches = matches!(self.function[block].terminator, Terminator::Switch { .. });
        let merges = |next: BlockId| {
            cfg.predecessors(next).get(1).is_some_and(|&second| cfg.position(second) < cfg.position(next))
        };
        let unplaced = cfg.children(block).iter().copied().filter(|next| self.labels[next.index()].is_none());
        let followers: Vec<_> = unplaced.filter(|&next| switches || merges(next)).collect();
        self.open(&followers);
        self.contents(block);
        self.close(&followers);
    }

    fn go_to(&mut self, block: BlockId) {
        match self.labels[block.index()] {
            Some(label) => _ = self.c.br(label),
            None => self.tree(block),
        }
    }

    fn contents(&mut self, id: BlockId) {
        let block = &self.function[id];
        let catches = matches!(block.terminator, Terminator::Catch { .. });
        let mut last = self.land(id, catches);
        for (index, &value) in block.body.iter().enumerate() {
            self.instruction(value, catches && index + 1 == block.body.len());
            last = Some(value);
        }
        match block.terminator {
            Terminator::Jump(target, ref arguments) => {
                let moves =
                    arguments.iter().zip(&self.function[target].parameters).filter(|(argument, phi)| argument != phi);
                for (&argument, _) in moves.clone() {
                    self.push(argument);
                }
                for (_, &phi) in moves.rev() {
                    self.define(phi);
                }
                if !self.enter_stretch(target) {
                    self.go_to(target);
                }
            }
            Terminator::Branch { condition, then, otherwise } => {
                self.push_truth(condition);
                // Nesting the smaller side keeps long chains flat.
                let size = |block: BlockId| self.labels[block.index()].map_or(self.cfg.dominated_count(block), |_| 0);
                if size(then) <= size(otherwise) {
                    self.choose(then, otherwise);
                } else {
                    self.c.op(I32Eqz);
                    self.choose(otherwise, then);
                }
            }
            Terminator::Catch { normal, handler } => {
                let last = last.expect("a catch follows an instruction");
                self.push(last).is(EXCEPTION).when_rarely();
                self.skip_handler_if_halted();
                self.add_caught_frames(last);
                self.go_to(handler);
                self.c.end();
                self.go_to(normal);
            }
            Terminator::Switch { value, ref cases, default } => {
                let int = match self.function[value].rep {
                    Rep::Int => self.held(value),
                    _ => self.push(value).inline(Helper::CaseOf).keep(ValType::I64),
                };
                let label = |block: BlockId| self.labels[block.index()].expect("the targets of a switch are followers");
                let mut cases: Vec<_> = cases.iter().map(|&(case, block)| (i64::from(case), label(block))).collect();
                cases.sort_by_key(|case| case.0);
                cases.dedup_by_key(|case| case.0);
                self.switch(int, &cases, label(default));
            }
            Terminator::Return(value) => _ = self.push(value).ret(),
            Terminator::Unreachable => _ = self.c.op(Unreachable),
        }
    }

    fn choose(&mut self, then: BlockId, otherwise: BlockId) {
        self.c.when();
        self.go_to(then);
        self.c.end();
        self.go_to(otherwise);
    }

    fn switch(&mut self, int: Local, cases: &[(i64, Label)], default: Label) {
        if cases.len() <= 3 {
            for &(case, label) in cases {
                self.c.get(int).i64(case).op(I64Eq).br_if(label);
            }
            self.c.br(default);
            return;
        }
        let (low, high) = (cases[0].0, cases[cases.len() - 1].0);
        if high - low < MAX_TABLE_SPARSENESS * cases.len() as i64 {
            let mut table = vec![default; (high - low + 1) as usize];
            cases.iter().for_each(|&(case, label)| table[(case - low) as usize] = label);
            self.c.get(int).i64(low).op(I64Sub).i64(high - low).op(I64GtU).br_if(default);
            self.c.get(int).i64(low).op(I64Sub).op(I32WrapI64).br_table(&table, default);
            return;
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        self.c.get(int).i64(upper[0].0).op(I64LtS).when();
        self.switch(int, lower, default);
        self.c.end();
        self.switch(int, upper, default);
    }

    /// Pushes ToBoolean of a value, as an `i32` that is 0 or 1.
    pub fn push_truth(&mut self, value: Value) {
        let (instruction, helper) = (&self.function[value], self.helper(Helper::Truthy));
        let c = self.push(value);
        match instruction.rep {
            Rep::Boxed if instruction.op.gives_boolean() => c.is(TRUE),
            Rep::Boxed => c.call(helper),
            Rep::Int => c.i64(0).op(I64Ne),
            Rep::Float => c.op(F64Abs).f64(0.0).op(F64Gt),
            Rep::String => c.load32(porf_abi::layout::string::LENGTH).i32(0).op(I32Ne),
            Rep::Bool => c,
            _ => c.op(Drop).i32(1),
        };
    }
}
