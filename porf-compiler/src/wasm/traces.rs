//! Builds an error's stack while it travels, so that code which does not throw pays nothing.
//!
//! Each function that an exception leaves or is caught in tells the runtime its line, as a position in a table, so
//! that its code stays the same when other functions are edited.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function_info::CAUGHT_HERE;
use wasm_encoder::ValType;

use super::code::Label;
use super::emitter::Emitter;
use crate::ir::{Function, FunctionId, Terminator, Value};
use crate::source::Sources;

/// Functions with the position of a line in each, innermost first.
pub type Trace = Vec<(FunctionId, u32)>;

/// The line that a function starts on and those on which it can throw, in order.
pub fn lines_of(function: &Function, sources: &Sources) -> Vec<u32> {
    let throwing = function.placed().map(|value| &function[value]).filter(|instruction| instruction.op.may_throw());
    let spans = throwing.map(|instruction| instruction.span).chain([function.span]);
    let mut lines: Vec<_> = spans.map(|span| sources.line(span).map_or(0, |(_, line)| line)).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

impl Emitter<'_, '_> {
    fn trace(&self, value: Value) -> Trace {
        let own = [(self.id, self.function[value].span)];
        let frames = self.function.traces.get(&value).map_or(&own[..], Vec::as_slice);
        let line = |span| self.unit.sources.line(span).map_or(0, |(_, line)| line);
        frames.iter().map(|&(id, span)| (id, self.data.line_index(id, line(span)))).collect()
    }

    /// Where an instruction's exception goes to leave the function.
    pub fn unwinding(&self, value: Value) -> Label {
        self.unwindings.get(&self.trace(value)).copied().unwrap_or(self.throw)
    }

    /// Runs `body` inside one block for each way that an exception can leave, and then writes those ways.
    pub fn with_unwindings(&mut self, body: impl FnOnce(&mut Self)) {
        let function = self.function;
        let uncaught = function.blocks.iter().flat_map(|block| {
            &block.body
                [..block.body.len().saturating_sub(usize::from(matches!(block.terminator, Terminator::Catch { .. })))]
        });
        let mut traces: Vec<Trace> =
            uncaught.filter(|&&value| function[value].op.may_throw()).map(|&value| self.trace(value)).collect();
        traces.sort_unstable();
        traces.dedup();
        if traces.is_empty() {
            return body(self);
        }
        let (line, leave) = (self.c.local(ValType::I32), self.c.block());
        for trace in traces.iter().rev() {
            self.unwindings.insert(trace.clone(), self.c.block());
        }
        body(self);
        for trace in &traces {
            let (own, inlined) = trace.split_last().expect("a trace has a frame");
            self.c.end();
            self.add_frames(inlined, 0);
            self.c.i32(own.1).set(line).br(leave);
        }
        self.c.end().address(self.data.info(self.id)).get(line).runtime(RuntimeFn::AddFrame).br(self.throw);
    }

    /// Records the frames of an exception that a handler is about to get.
    pub fn add_caught_frames(&mut self, value: Value) {
        self.add_frames(&self.trace(value), CAUGHT_HERE);
    }

    fn add_frames(&mut self, frames: &[(FunctionId, u32)], last_mark: u32) {
        for (index, &(function, line)) in frames.iter().enumerate() {
            let mark = if index + 1 == frames.len() { last_mark } else { 0 };
            self.c.address(self.data.info(function)).i32(line | mark).runtime(RuntimeFn::AddFrame);
        }
    }
}
