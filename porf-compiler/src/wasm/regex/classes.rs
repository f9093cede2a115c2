//! Tests of whether a code unit is in a set.

use porf_regex::{Next, Set, Span, complement, normalise};
use wasm_encoder::Instruction::*;
use wasm_encoder::{BlockType, ValType};

use super::Width;
use super::function::Writer;

/// Each span beyond Latin-1 takes a comparison.
pub const MAX_WIDE_SPANS: usize = 16;

/// Normalised spans of code points.
#[derive(Clone, PartialEq, Eq)]
pub struct Class(Vec<Span>);

impl Class {
    pub fn of(spans: &[Span]) -> Self {
        Self(spans.to_vec())
    }

    pub fn of_set(set: &Set) -> Self {
        Self::gather(|unit| set.narrow[unit], set.wide_spans().unwrap_or_default())
    }

    pub fn of_next(next: Next) -> Self {
        Self::gather(|unit| next.has(unit), if next.has(Next::WIDE) { &[[256, 0xffff]] } else { &[] })
    }

    fn gather(has: impl Fn(usize) -> bool, wide: &[Span]) -> Self {
        let mut spans: Vec<_> = (0..256).filter(|&unit| has(unit as usize)).map(|unit| [unit; 2]).collect();
        spans.extend(wide);
        normalise(&mut spans);
        Self(spans)
    }

    pub fn inverse(&self) -> Self {
        Self(complement(&self.0))
    }

    /// The part of it from one code point to another.
    pub fn within(&self, low: u32, high: u32) -> Vec<Span> {
        self.0.iter().map(|&[first, last]| [first.max(low), last.min(high)]).filter(|span| span[0] <= span[1]).collect()
    }
}

/// The Latin-1 parts of a pattern's classes. A table has a byte for each code unit, and a bit for each of eight classes.
#[derive(Default)]
pub struct Tables(Vec<Vec<Span>>);

impl Tables {
    /// The offset of the table, and the mask.
    fn place(&mut self, spans: Vec<Span>) -> (u32, u32) {
        let index = self.0.iter().position(|known| *known == spans).unwrap_or_else(|| {
            self.0.push(spans);
            self.0.len() - 1
        });
        (index as u32 / 8 * 256, 1 << (index % 8))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.0.len().div_ceil(8) * 256];
        for (index, spans) in self.0.iter().enumerate() {
            for unit in spans.iter().flat_map(|&[first, last]| first..=last) {
                bytes[index / 8 * 256 + unit as usize] |= 1 << (index % 8);
            }
        }
        bytes
    }
}

impl Writer<'_> {
    /// Pops a code unit, and pushes 1 if the class has it, or else 0.
    pub fn test(&mut self, class: &Class) {
        self.c.set(self.unit);
        let last = if self.width == Width::Wide { 0xffff } else { 0xff };
        let (members, others) = (class.within(0, last), class.inverse().within(0, last));
        let is_simple = |spans: &[Span]| spans.len() < 2 || matches!(spans, [[a, b], [c, d]] if a == b && c == d);
        if is_simple(&members) || is_simple(&others) {
            self.compare(&members, &others);
        } else if self.width == Width::Narrow {
            self.look_up(class);
        } else {
            self.c.get(self.unit).i32(256).op(I32LtU).op(If(BlockType::Result(ValType::I32)));
            self.look_up(class);
            self.c.op(Else);
            self.compare(&class.within(256, last), &class.inverse().within(256, last));
            self.c.op(End);
        }
    }

    fn look_up(&mut self, class: &Class) {
        // A class and its inverse share a bit.
        let inverts = !class.within(0, 0).is_empty();
        let (offset, mask) =
            self.classes.place(if inverts { class.inverse().within(0, 255) } else { class.within(0, 255) });
        self.c.get(self.tables).get(self.unit).op(I32Add).load8(offset).i32(mask).op(I32And).i32(0);
        self.c.op(if inverts { I32Eq } else { I32Ne });
    }

    fn compare(&mut self, members: &[Span], others: &[Span]) {
        let inverts = others.len() < members.len();
        let spans = if inverts { others } else { members };
        for (index, &[first, last]) in spans.iter().enumerate() {
            self.c.get(self.unit).i32(first);
            if first == last {
                self.c.op(I32Eq)
            } else {
                self.c.op(I32Sub).i32(last - first).op(I32LeU)
            };
            if index > 0 {
                self.c.op(I32Or);
            }
        }
        if spans.is_empty() {
            self.c.i32(inverts.into());
        } else if inverts {
            self.c.op(I32Eqz);
        }
    }
}
