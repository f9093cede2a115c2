//! Names functions and their operations by their source text, so that a profile outlives edits elsewhere, a change of
//! line endings, and the compiler's own changes.

use porf_abi::functions::RuntimeFn;
use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Function, FunctionId, Op, Program, UnaryOp, Value};
use crate::source::{BYTE_ORDER_MARK, Sources, Span};

/// A function's own text, which leaves out that of the functions inside it and all carriage returns.
#[derive(Default)]
pub struct Outline {
    /// Made from that text.
    pub id: u32,
    /// Where each piece of it lies, with the length of those before.
    pieces: Vec<(Span, u32)>,
}

pub struct Outlines {
    outlines: Vec<Outline>,
    functions: FxHashMap<u32, FunctionId>,
}

/// FNV-1a, which unlike the hashers of crates can never change.
fn hash(start: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(start, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Outlines {
    pub fn new(program: &Program, live: &[FunctionId], sources: &Sources) -> Self {
        let extent = |id: FunctionId| match program.function(id).span {
            span if span.start == span.end => sources.file_of(span).map_or(span, |file| sources.file_span(file)),
            span => span,
        };
        let mut order: Vec<_> = live.iter().map(|&id| (extent(id), id)).collect();
        order.sort_by_key(|&(span, id)| (span.start, std::cmp::Reverse(span.end), id));
        let mut all = Self {
            outlines: program.functions.iter().map(|_| Outline::default()).collect(),
            functions: Default::default(),
        };
        let mut namesakes: FxHashMap<u32, u32> = FxHashMap::default();
        for (index, &(span, function)) in order.iter().enumerate() {
            let name = program.strings.text(program.function(function).name);
            let mut outline = Outline { id: hash(0x811c_9dc5, name.as_bytes()), pieces: Vec::new() };
            let (mut start, mut rest) = (span.start, &order[index + 1..]);
            rest = &rest[rest.partition_point(|&(other, _)| other == span)..];
            while let Some(&(inner, _)) = rest.first().filter(|(inner, _)| inner.start < span.end) {
                outline.add(sources, Span { start, end: inner.start.max(start) });
                start = inner.end.min(span.end);
                rest = &rest[1..];
                rest = &rest[rest.partition_point(|(other, _)| other.start < start)..];
            }
            outline.add(sources, Span { start, end: span.end });
            // Functions with the same text are told apart by their order.
            let ordinal = namesakes.entry(outline.id).or_default();
            outline.id = outline.id.wrapping_add(std::mem::replace(ordinal, *ordinal + 1));
            all.functions.insert(outline.id, function);
            all.outlines[function.index()] = outline;
        }
        all
    }

    pub fn get(&self, function: FunctionId) -> &Outline {
        &self.outlines[function.index()]
    }

    pub fn function(&self, id: u32) -> Option<FunctionId> {
        self.functions.get(&id).copied()
    }
}

impl Outline {
    fn add(&mut self, sources: &Sources, span: Span) {
        let text = sources.text(span);
        let unmarked = text.trim_start_matches(BYTE_ORDER_MARK);
        let mut start = span.start + (text.len() - unmarked.len()) as u32;
        for piece in unmarked.split('\r') {
            let before = self.pieces.last().map_or(0, |(span, before)| before + span.end - span.start);
            self.pieces.push((Span { start, end: start + piece.len() as u32 }, before));
            self.id = hash(self.id, piece.as_bytes());
            start += piece.len() as u32 + 1;
        }
    }

    fn offset(&self, position: u32) -> u32 {
        let earlier = &self.pieces[..self.pieces.partition_point(|(span, _)| span.start <= position)];
        earlier.last().map_or(0, |(span, before)| before + position.min(span.end) - span.start)
    }

    /// The letter and place of an instruction that is recorded, and the values that are: at most three, the instruction
    /// itself last if at all.
    pub fn site(&self, function: &Function, value: Value) -> Option<((u8, u32), Vec<Value>)> {
        use RuntimeFn::*;
        let instruction = &function[value];
        let (letter, operands, has_result) = match instruction.op {
            Op::Parameter(index) => return Some(((b'p', index), vec![value])),
            Op::This => return Some(((b't', 0), vec![value])),
            Op::NewTarget => return Some(((b't', 1), vec![value])),
            Op::LoadVariable(_) => (b'v', 0, true),
            Op::GetProperty(_) => (b'g', 1, true),
            Op::SetProperty { .. } | Op::DefineField(_) => (b's', 1, false),
            Op::GetElement => (b'e', 2, true),
            Op::SetElement { .. } => (b'w', 3, false),
            Op::Call(_) | Op::Runtime(CallSpread) => (b'c', 1, true),
            Op::Construct(_) | Op::Runtime(ConstructSpread) => (b'n', 1, true),
            // An operator often ends where its right operand does.
            Op::Binary(BinaryOp::Add) => (b'a', 2, true),
            Op::Binary(op) if op.gives_boolean() => (b'q', 2, false),
            Op::Binary(_) => (b'b', 2, true),
            Op::Unary(UnaryOp::Negate | UnaryOp::BitNot | UnaryOp::Increment | UnaryOp::Decrement) => (b'u', 1, true),
            Op::Unary(UnaryOp::ToNumber | UnaryOp::ToNumeric | UnaryOp::ToString) => (b'k', 1, true),
            Op::Runtime(IteratorMethod) => (b'm', 1, false),
            Op::Runtime(IteratorStep) => (b'i', 1, true),
            Op::Runtime(ToElementKey) => (b'x', 2, true),
            Op::CreateThis | Op::BindThis => (b'h', 0, true),
            Op::Runtime(CoerceThis) => (b'o', 1, true),
            Op::Runtime(GetGlobal | GetPrivate | GetSuper) => (b'r', 0, true),
            _ => return None,
        };
        let values = instruction.operands[..operands].iter().copied().chain(has_result.then_some(value));
        Some(((letter, self.offset(instruction.span.end)), values.collect()))
    }
}
