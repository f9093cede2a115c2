//! What a block of inline Wasm is expected to give.

use wasm_encoder::ValType;

use super::types::{Type, UNBOUNDED};
use super::{Cell, Prediction};
use crate::ir::{Pair, Range, WasmBlockId};

fn expected(pair: Pair) -> Type {
    match pair.ty {
        _ if !pair.is_number => Type::UNKNOWN,
        ValType::I32 => Type::int(Range::INT32),
        ValType::I64 => Type::int(UNBOUNDED),
        _ => Type::FLOAT,
    }
}

impl Prediction<'_> {
    pub(super) fn wasm_block(&mut self, id: WasmBlockId) -> Type {
        let block = &self.program.wasm_blocks[id.index()];
        let outputs = block.inputs.iter().filter_map(|input| Some((input.output?, expected(input.pair))));
        for (variable, held) in outputs.chain(block.has_returned.map(|variable| (variable, Type::BOOLEAN))) {
            self.write(Cell::Variable(variable), held);
        }
        let at_end = if block.reaches_end { block.result.map_or(Type::UNDEFINED, expected) } else { Type::NONE };
        self.join(at_end, block.returned.map_or(Type::NONE, expected))
    }
}
