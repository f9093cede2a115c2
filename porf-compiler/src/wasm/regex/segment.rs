//! The instructions that read the subject. Each moves a cursor, which is an address, or jumps to a label if it fails.

use std::ops::Range;

use porf_regex::{Assertion, Instruction, Next, Span, UNBOUNDED};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{I32, I64};

use super::Width;
use super::classes::Class;
use super::function::{Writer, register};
use crate::wasm::code::{Label, Local};

const WORD: &[Span] = &[[0x30, 0x39], [0x41, 0x5a], [0x5f, 0x5f], [0x61, 0x7a]];
const LINE_ENDS: &[Span] = &[[10, 10], [13, 13], [0x2028, 0x2029]];

/// The registers that a segment has yet to set, with their values. `None` unsets one.
pub type Writes = Vec<(u32, Option<Local>)>;

impl Writer<'_> {
    /// Setting registers is left until the whole segment has matched, so that failure has nothing to undo.
    pub fn segment(&mut self, range: Range<usize>, cursor: Local, fail: Label) -> Writes {
        let is_fixed = |it: &Instruction| matches!(it, Instruction::Unit(_) | Instruction::Set(_));
        let mut writes = Writes::new();
        for part in self.program.code[range].chunk_by(|a, b| is_fixed(a) && is_fixed(b)) {
            match part[0] {
                Instruction::Unit(_) | Instruction::Set(_) => self.fixed(part, cursor, fail),
                Instruction::SetBehind(set) => {
                    self.c.get(cursor).get(self.begin).op(I32Eq).br_if(fail);
                    self.advance(cursor, -1);
                    self.unless(&self.set(set), cursor, 0, fail);
                }
                Instruction::Run { set, min, max, .. } => _ = self.run(set, min, max, cursor, fail),
                Instruction::Assert(assertion) => self.assert(assertion, cursor, fail),
                Instruction::Mark(number) => _ = self.c.i32(0).get(cursor).store32(register(number)),
                instruction => {
                    let value = matches!(instruction, Instruction::Save(_)).then(|| self.c.get(cursor).keep(I32));
                    writes.retain(|write| !instruction.written().contains(&write.0));
                    writes.extend(instruction.written().map(|number| (number, value)));
                }
            }
        }
        writes
    }

    pub fn set(&self, set: u32) -> Class {
        Class::of_set(&self.program.sets[set as usize])
    }

    pub fn advance(&mut self, cursor: Local, units: i32) {
        self.c.get(cursor).i32((units * self.width as i32) as u32).op(I32Add).set(cursor);
    }

    /// Pops an address, and pushes the code unit that is this many after it.
    pub fn load_unit(&mut self, index: u32) {
        if self.width == Width::Wide {
            self.c.load16(2 * index)
        } else {
            self.c.load8(index)
        };
    }

    /// Jumps unless a code unit, which is within the subject, is in the class.
    pub fn unless(&mut self, class: &Class, cursor: Local, index: u32, target: Label) {
        self.c.get(cursor);
        self.load_unit(index);
        self.test(&class.inverse());
        self.c.br_if(target);
    }

    /// Jumps unless one of these comes next.
    pub fn unless_next(&mut self, next: Next, cursor: Local, target: Label) {
        if next != Next::ANYTHING {
            let passed = self.c.block();
            self.c.get(cursor).get(self.end).op(I32Eq).br_if(if next.has(Next::END) { passed } else { target });
            self.unless(&Class::of_next(next), cursor, 0, target);
            self.c.end();
        }
    }

    fn require(&mut self, units: u32, cursor: Local, fail: Label) {
        self.c.get(self.end).get(cursor).op(I32Sub).i32(units * self.width as u32).op(I32LtU).br_if(fail);
    }

    /// Single characters in a row. Literal ones are compared four bytes at a time.
    fn fixed(&mut self, part: &[Instruction], cursor: Local, fail: Label) {
        let width = self.width as usize;
        self.require(part.len() as u32, cursor, fail);
        let mut index = 0;
        while let Some(&instruction) = part.get(index) {
            let units = part[index..].iter().take(4 / width).map_while(|instruction| match *instruction {
                Instruction::Unit(unit) if width == 2 || unit < 256 => Some(u32::from(unit)),
                _ => None,
            });
            let mut units: Vec<_> = units.collect();
            units.truncate(if units.len() == 3 { 2 } else { 4 });
            let (bits, offset) = (units.iter().rev().fold(0, |bits, unit| bits << (8 * width) | unit), index * width);
            match (instruction, units.len() * width) {
                (Instruction::Set(set), _) => self.unless(&self.set(set), cursor, index as u32, fail),
                (_, 0) => _ = self.c.br(fail),
                (_, 1) => _ = self.c.get(cursor).load8(offset as u32).i32(bits).op(I32Ne).br_if(fail),
                (_, 2) => _ = self.c.get(cursor).load16(offset as u32).i32(bits).op(I32Ne).br_if(fail),
                _ => _ = self.c.get(cursor).load32(offset as u32).i32(bits).op(I32Ne).br_if(fail),
            }
            index += units.len().max(1);
        }
        self.advance(cursor, part.len() as i32);
    }

    /// Pushes the address that is `units` on, or the end if that comes first.
    pub fn bound(&mut self, units: u32, cursor: Local) {
        if units == UNBOUNDED {
            self.c.get(self.end);
        } else {
            let bytes = units * self.width as u32;
            self.c.get(cursor).i32(bytes).op(I32Add).get(self.end);
            self.c.get(self.end).get(cursor).op(I32Sub).i32(bytes).op(I32GtU).op(Select);
        }
    }

    /// Takes as many as it can, and gives where it started.
    pub fn run(&mut self, set: u32, min: u32, max: u32, cursor: Local, fail: Label) -> Local {
        let (class, from) = (self.set(set), self.c.get(cursor).keep(I32));
        self.bound(max, cursor);
        let (stop, done) = (self.c.keep(I32), self.c.block());
        let again = self.c.start_loop();
        self.c.get(cursor).get(stop).op(I32Eq).br_if(done);
        self.unless(&class, cursor, 0, done);
        self.advance(cursor, 1);
        if max > 1 {
            self.c.br(again);
        }
        self.c.end().end();
        if min > 0 {
            self.c.get(cursor).get(from).op(I32Sub).i32(min * self.width as u32).op(I32LtU).br_if(fail);
        }
        from
    }

    fn assert(&mut self, assertion: Assertion, cursor: Local, fail: Label) {
        match assertion {
            Assertion::Start => _ = self.c.get(cursor).get(self.begin).op(I32Ne).br_if(fail),
            Assertion::End => _ = self.c.get(cursor).get(self.end).op(I32Ne).br_if(fail),
            Assertion::LineStart | Assertion::LineEnd => {
                let inside = Class::of(LINE_ENDS).inverse();
                self.neighbour(&inside, cursor, assertion == Assertion::LineStart);
                self.c.br_if(fail);
            }
            Assertion::Boundary { wanted, .. } => {
                [true, false].into_iter().for_each(|before| self.neighbour(&Class::of(WORD), cursor, before));
                self.c.op(if wanted { I32Eq } else { I32Ne }).br_if(fail);
            }
        }
    }

    /// Pushes whether there is a code unit before or after the cursor, and it is in the class.
    fn neighbour(&mut self, class: &Class, cursor: Local, before: bool) {
        self.c.get(cursor).get(if before { self.begin } else { self.end }).op(I32Ne);
        self.c.op(If(wasm_encoder::BlockType::Result(I32))).get(cursor);
        if before {
            self.c.i32(self.width as u32).op(I32Sub);
        }
        self.load_unit(0);
        self.test(class);
        self.c.op(Else).i32(0).op(End);
    }

    pub fn reference(&mut self, group: u32, ignores_case: bool, fail: Label) {
        let [from, to] = [0, 1].map(|side| self.c.i32(0).load32(register(2 * group + side)).keep(I32));
        let done = self.c.block();
        self.c.get(from).op(I32Eqz).br_if(done);
        let again = self.c.start_loop();
        self.c.get(from).get(to).op(I32GeU).br_if(done).get(self.position).get(self.end).op(I32Eq).br_if(fail);
        let [wanted, found] = [from, self.position].map(|cursor| {
            self.c.get(cursor);
            self.load_unit(0);
            self.c.keep(I32)
        });
        self.c.get(wanted).get(found).op(I32Ne).when();
        if ignores_case {
            // Only the interpreter knows about case.
            self.c.get(wanted).get(found).op(I32Xor).i32(0x20).op(I32Eq).br_if(self.give_up);
            self.c.get(wanted).get(found).op(I32Or).i32(0x7f).op(I32GtU).br_if(self.give_up);
        }
        self.c.br(fail).end();
        [from, self.position].into_iter().for_each(|cursor| self.advance(cursor, 1));
        self.c.br(again).end().end();
    }

    /// Moves the cursor to where one of these comes next.
    pub fn scan(&mut self, next: Next, cursor: Local, nowhere: Label) {
        const ONES: u64 = u64::MAX / 255;
        let (class, found) = (Class::of_next(next), self.c.block());
        let units: Vec<_> = class.within(0, 255).into_iter().flat_map(|[first, last]| first..=last).collect();
        if self.width == Width::Narrow && (1..=3).contains(&units.len()) {
            // Eight at a time: subtracting sets the top bit of the lowest byte that is 0, and of none below it.
            let (tail, again) = (self.c.block(), self.c.start_loop());
            self.require(8, cursor, tail);
            let word = self.c.get(cursor).load64(0).keep(I64);
            self.c.i64(0);
            for unit in units {
                let differences = self.c.get(word).bits(ONES * u64::from(unit)).op(I64Xor).keep(I64);
                self.c.get(differences).bits(ONES).op(I64Sub).get(differences).i64(-1).op(I64Xor).op(I64And).op(I64Or);
            }
            let hits = self.c.bits(ONES << 7).op(I64And).keep(I64);
            self.c.get(hits).op(I64Eqz).when();
            self.advance(cursor, 8);
            self.c.br(again).end().get(cursor).get(hits).op(I64Ctz).op(I32WrapI64).i32(3).op(I32ShrU).op(I32Add);
            self.c.set(cursor).br(found).end().end();
        }
        let again = self.c.start_loop();
        self.c.get(cursor).get(self.end).op(I32Eq).br_if(if next.has(Next::END) { found } else { nowhere });
        self.unless(&class.inverse(), cursor, 0, found);
        self.advance(cursor, 1);
        self.c.br(again).end().end();
    }
}
