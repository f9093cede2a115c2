//! Writes one matcher: the search for a start, the control flow, and backtracking.
//!
//! A choice is saved as a frame on a stack in memory. Failure pops one and sets `state` to the point that it names.
//! Wasm cannot jump into a loop, so the way there leads through the head of each loop around the point, which looks
//! at `state`. The point clears it.

use std::collections::BTreeSet;
use std::ops::Range;

use porf_abi::matcher::{self, REGISTERS, STACK};
use porf_abi::memory;
use porf_regex::{Instruction, Next, Program, UNBOUNDED};
use rustc_hash::FxHashMap;
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::I32;

use super::Width;
use super::classes::Tables;
use super::plan::{Plan, Point, Stage, is_plain};
use super::segment::Writes;
use crate::wasm::code::{Callee, Code, Label, Local};

/// The fields of a frame. One that restores a register has its address for a state, and its value for a position.
const STATE: u32 = 0;
const POSITION: u32 = 4;
const LIMIT: u32 = 8;
const FRAME: u32 = 12;

/// Only the heads of loops compare the stack with this. The other half of its room is for one pass through the code.
const STACK_LIMIT: u32 = STACK.midpoint(matcher::STACK_END);

pub fn register(number: u32) -> u32 {
    REGISTERS + 4 * number
}

struct OpenLook {
    wanted: bool,
    position: Local,
    top: Local,
}

pub struct Writer<'a> {
    pub c: Code,
    pub program: &'a Program,
    plan: &'a Plan<'a>,
    pub width: Width,
    pub classes: &'a mut Tables,
    polls: bool,

    pub tables: Local,
    pub begin: Local,
    pub end: Local,
    /// Where this attempt began.
    start: Local,
    pub position: Local,
    /// For the code unit that is being tested.
    pub unit: Local,
    top: Local,
    state: Local,
    /// How far the current run may shrink or grow.
    limit: Local,

    pub give_up: Label,
    /// To the next attempt, and to the last choice.
    retry: Label,
    backtrack: Label,
    /// Whether the stack may hold anything at the code that is being written.
    may_have_frames: bool,
    pushes: u32,
    labels: FxHashMap<Point, Label>,
    loops: FxHashMap<usize, Label>,
    looks: Vec<OpenLook>,
}

/// `None` if the pattern is for the interpreter.
pub fn write(program: &Program, width: Width, classes: &mut Tables, polls: bool) -> Option<Code> {
    let (plan, mut c) = (Plan::new(program, width)?, Code::js_function());
    let tables = c.get(Code::parameter(0)).tag().keep(I32);
    let [begin, end, start, sticky] = [1, 2, 3, 4].map(|index| c.get(Code::parameter(index)).payload().keep(I32));
    let [position, unit, top, state, limit] = [(); 5].map(|()| c.local(I32));
    let named = [(tables, "tables"), (begin, "begin"), (end, "end"), (start, "start"), (position, "position")];
    for (local, name) in named.into_iter().chain([(unit, "unit"), (top, "top"), (state, "state"), (limit, "limit")]) {
        c.name(local, name.into());
    }
    let give_up = c.block();
    let (labels, loops, looks) = Default::default();
    #[rustfmt::skip]
    let mut writer = Writer {
        c, program, plan: &plan, width, classes, polls, tables, begin, end, start, position, unit, top, state, limit,
        give_up, retry: give_up, backtrack: give_up, may_have_frames: false, pushes: 0, labels, loops, looks,
    };
    writer.search(sticky);
    writer.c.end().bits(matcher::GAVE_UP);
    // Loops nested around many groups take far more code than their instructions suggest.
    let is_modest = writer.pushes as usize <= 2 * program.code.len() + 16;
    (is_modest && writer.pushes * FRAME < matcher::STACK_END - STACK_LIMIT).then_some(writer.c)
}

impl Writer<'_> {
    fn search(&mut self, sticky: Local) {
        let Program { code, next, anchored, leading_run, .. } = self.program;
        // A failed attempt puts every register back.
        let undone = code.iter().filter(|it| !matches!(it, Instruction::Mark(_))).flat_map(|it| it.written());
        for pair in undone.map(|number| number / 2).collect::<BTreeSet<_>>() {
            self.c.i32(0).i64(0).store64(register(2 * pair));
        }
        let (nowhere, attempt) = (self.c.block(), self.c.start_loop());
        if !anchored && next[0] != Next::ANYTHING {
            self.c.get(sticky).op(I32Eqz).when();
            self.scan(next[0], self.start, nowhere);
            self.c.end();
        }
        self.c.get(self.start).set(self.position).i32(STACK).set(self.top).i32(0).set(self.state);
        self.retry = self.c.block();
        let resume = self.c.start_loop();
        self.backtrack = self.c.block();
        self.region(0..code.len(), None);
        self.c.end();
        if self.pushes > 0 {
            self.pop(resume);
        }
        self.c.end().end();
        if !anchored {
            self.c.get(sticky).br_if(nowhere);
            if let Some(set) = *leading_run {
                self.run(set, 0, UNBOUNDED, self.start, nowhere);
            }
            self.c.get(self.start).get(self.end).op(I32Eq).br_if(nowhere);
            self.advance(self.start, 1);
            self.poll();
            self.c.br(attempt);
        }
        self.c.end().end().bits(matcher::NO_MATCH).ret();
    }

    fn poll(&mut self) {
        if self.polls {
            self.c.i32(memory::HALT).call(Callee::VolatileLoad).br_rarely(self.give_up);
        }
    }

    fn pop(&mut self, resume: Label) {
        let again = self.c.start_loop();
        self.c.get(self.top).i32(STACK).op(I32Eq).br_if(self.retry).get(self.top).i32(FRAME).op(I32Sub).set(self.top);
        for (field, local) in [(STATE, self.state), (POSITION, self.position), (LIMIT, self.limit)] {
            self.c.get(self.top).load32(field).set(local);
        }
        self.c.get(self.state).i32(REGISTERS).op(I32GeU).when().get(self.state).get(self.position).store32(0);
        self.c.br(again).end().end();
        self.poll();
        self.c.br(resume);
    }

    /// `position` pushes that field.
    fn push(&mut self, state: u32, position: impl FnOnce(&mut Code) -> &mut Code) {
        position(self.c.get(self.top).i32(state).store32(STATE).get(self.top)).store32(POSITION);
        self.c.get(self.top).i32(FRAME).op(I32Add).set(self.top);
        (self.may_have_frames, self.pushes) = (true, self.pushes + 1);
    }

    fn state_of(&self, point: Point) -> u32 {
        1 + self.plan.resumed.binary_search(&point).expect("the plan lists every point that is resumed") as u32
    }

    /// Saves the choice to go on before an instruction.
    fn save(&mut self, target: usize) {
        let position = self.position;
        self.push(self.state_of(Point(target, Stage::Before)), |c| c.get(position));
    }

    fn preserve(&mut self, number: u32) {
        self.push(register(number), |c| c.i32(0).load32(register(number)));
    }

    fn commit(&mut self, writes: Writes) {
        for (number, value) in writes {
            self.preserve(number);
            self.c.i32(0);
            match value {
                Some(value) => self.c.get(value),
                None => self.c.i32(0),
            }
            .store32(register(number));
        }
    }

    fn failure(&self) -> Label {
        if self.may_have_frames { self.backtrack } else { self.retry }
    }

    fn label(&self, from: usize, target: usize) -> Label {
        if target > from { self.labels[&Point(target, Stage::Before)] } else { self.loops[&target] }
    }

    /// The whole code, or the body of the loop that `head` starts.
    fn region(&mut self, range: Range<usize>, head: Option<usize>) {
        let plan = self.plan;
        let inner_loop = |at: usize| plan.loop_ends[at].filter(|_| head != Some(at));
        // The points that are not in an inner loop, and for each state of this region the one that leads to it.
        let (mut points, mut routes, mut at) = (BTreeSet::new(), Vec::new(), range.start);
        let states =
            |from: Point, end: usize| plan.resumed.iter().filter(move |&&point| from <= point && point.0 < end);
        while at < range.end {
            let (before, end) = (Point(at, Stage::Before), inner_loop(at).unwrap_or(at) + 1);
            points.extend((plan.is_target[at] && head != Some(at)).then_some(before));
            for &point in states(if head == Some(at) { Point(at, Stage::Within) } else { before }, end) {
                let route =
                    if point == before || inner_loop(at).is_none() { point } else { Point(at, Stage::Entering) };
                points.insert(route);
                routes.push((self.state_of(point), route));
            }
            at = end;
        }
        for &point in points.iter().rev() {
            self.labels.insert(point, self.c.block());
        }
        if let Some(&(first, _)) = routes.first() {
            let labels: Vec<_> = routes.iter().map(|(_, route)| self.labels[route]).collect();
            self.c.get(self.state).when().get(self.state).i32(first).op(I32Sub);
            self.c.br_table(&labels[..labels.len() - 1], labels[labels.len() - 1]).end();
        }

        let mut at = range.start;
        while at < range.end {
            for point in [Stage::Before, Stage::Entering].map(|stage| Point(at, stage)) {
                if points.contains(&point) {
                    self.arrive(point);
                }
            }
            at = match inner_loop(at) {
                Some(last) => {
                    self.loops.insert(at, self.c.start_loop());
                    self.may_have_frames = true;
                    self.c.get(self.top).i32(STACK_LIMIT).op(I32GtU).br_rarely(self.give_up);
                    self.poll();
                    self.region(at..last + 1, Some(at));
                    self.c.end();
                    last + 1
                }
                None => self.step(at),
            };
        }
    }

    fn arrive(&mut self, point: Point) {
        self.c.end();
        if self.plan.resumed.binary_search(&point).is_ok() {
            self.c.i32(0).set(self.state);
        }
    }

    /// Writes one instruction or more, and gives the next.
    fn step(&mut self, at: usize) -> usize {
        let (position, fail) = (self.position, self.failure());
        match self.program.code[at] {
            instruction if is_plain(instruction) => {
                let end = self.plan.segment_end(at);
                let writes = self.segment(at..end, position, fail);
                self.commit(writes);
                return end;
            }
            Instruction::Split(first, second) => return self.split(at, first as usize, second as usize),
            Instruction::Look { wanted, exit } => return self.look(at, wanted, exit as usize),
            Instruction::Jump(target) => _ = self.c.br(self.label(at, target as usize)),
            Instruction::Run { set, min, max, .. } => {
                let from = self.run(set, min, max, position, fail);
                self.c.get(from).i32(min * self.width as u32).op(I32Add).set(self.limit);
                self.adjust(at, None);
            }
            Instruction::LazyRun { set, min, max } => {
                if min > 0 {
                    self.run(set, min, min, position, fail);
                }
                self.bound(if max == UNBOUNDED { max } else { max - min }, position);
                self.c.set(self.limit);
                self.adjust(at, Some(set));
            }
            Instruction::Reference { group, ignores_case, .. } => self.reference(group, ignores_case, fail),
            Instruction::Count { counter, min, max, exit } => {
                let count = self.c.i32(0).load32(register(counter)).keep(I32);
                if max != UNBOUNDED {
                    let exit = self.label(at, exit as usize);
                    self.c.get(count).i32(max).op(I32GeU).br_if(exit);
                }
                if min > 0 {
                    let body = self.label(at, at + 2);
                    self.c.get(count).i32(min).op(I32LtU).br_if(body);
                }
            }
            Instruction::Again { counter, min, head } => {
                let count = self.c.i32(0).load32(register(counter)).i32(1).op(I32Add).keep(I32);
                self.c.i32(0).load32(register(counter + 1)).get(position).op(I32Eq);
                self.c.get(count).i32(min).op(I32GtU).op(I32And).br_if(fail);
                self.commit(vec![(counter, Some(count))]);
                self.c.br(self.label(at, head as usize));
            }
            Instruction::Switch(_) => self.unless_next(self.program.next[at], position, fail),
            Instruction::Accept => self.accept(),
            _ => unreachable!("the plan refuses other instructions"),
        }
        at + 1
    }

    /// Shortens a greedy run, or lengthens a lazy run of a set, until the match may go on; and saves the next length.
    fn adjust(&mut self, at: usize, lazy: Option<u32>) {
        let (point, position, fail) = (Point(at, Stage::Within), self.position, self.failure());
        let (class, step) = (lazy.map(|set| self.set(set)), if lazy.is_some() { 1 } else { -1 });
        let unless_more = |this: &mut Self, target| {
            this.c.get(position).get(this.limit).op(I32Eq).br_if(target);
            class.iter().for_each(|class| this.unless(class, position, 0, target));
        };
        self.arrive(point);
        let (found, again, other) = (self.c.block(), self.c.start_loop(), self.c.block());
        self.unless_next(self.program.next[at + 1], position, other);
        self.c.br(found).end();
        unless_more(self, fail);
        self.advance(position, step);
        self.c.br(again).end().end();

        let (last, bytes) = (self.c.block(), (step * self.width as i32) as u32);
        unless_more(self, last);
        self.c.get(self.top).get(self.limit).store32(LIMIT);
        self.push(self.state_of(point), |c| c.get(position).i32(bytes).op(I32Add));
        self.c.end();
    }

    fn split(&mut self, at: usize, first: usize, second: usize) -> usize {
        let (choice, otherwise, position) =
            (self.plan.choice(at, first, second), self.label(at, second), self.position);
        let tried = choice.tried.map(|end| {
            let cursor = self.c.get(position).keep(I32);
            (cursor, self.segment(first..end, cursor, otherwise))
        });
        if tried.is_none() {
            self.unless_next(self.program.next[first], position, otherwise);
        }
        if choice.saves {
            let hopeless = self.c.block();
            self.unless_next(self.program.next[second], position, hopeless);
            self.save(second);
            self.c.end();
        }
        if let Some((cursor, writes)) = tried {
            self.commit(writes);
            self.c.get(cursor).set(position);
        } else if first != at + 1 {
            self.c.br(self.label(at, first));
        }
        choice.tried.unwrap_or(at + 1)
    }

    fn look(&mut self, at: usize, wanted: bool, exit: usize) -> usize {
        let (position, fail) = (self.c.get(self.position).keep(I32), self.failure());
        if self.plan.is_plain_look(at, exit) {
            let writes = self.segment(at + 1..exit - 1, position, if wanted { fail } else { self.label(at, exit) });
            if wanted {
                self.commit(writes)
            } else {
                _ = self.c.br(fail)
            }
            return exit;
        }
        // The body's frames are dropped at its end, so what it may overwrite is saved below them.
        let written: BTreeSet<_> = self.program.code[at..exit].iter().flat_map(|it| it.written()).collect();
        written.into_iter().for_each(|number| self.preserve(number));
        self.looks.push(OpenLook { wanted, position, top: self.c.get(self.top).keep(I32) });
        if !wanted {
            self.save(exit);
        }
        at + 1
    }

    fn accept(&mut self) {
        match self.looks.pop() {
            Some(OpenLook { wanted, position, top }) => {
                self.c.get(top).set(self.top).get(position).set(self.position);
                if !wanted {
                    self.c.br(self.backtrack);
                }
            }
            None => {
                self.c.i32(0).get(self.start).store32(register(0)).i32(0).get(self.position).store32(register(1));
                self.c.bits(matcher::MATCH).ret();
            }
        }
    }
}
