//! Makes scopes and closures, which hot code takes straight from the bump allocator.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::values::{ITEMS, SCOPE_VARIABLES};
use porf_abi::layout::{cell, function, function_info, shape};
use porf_abi::{memory, value};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{I32, I64};

use super::code::{Code, Local};
use super::emitter::Emitter;
use super::values::HOLE;
use crate::ir::{FunctionId, ScopeId, Value};

/// A larger scope takes too many stores to fill.
const MAX_INLINE_SIZE: u32 = 128;

impl Emitter<'_, '_> {
    pub fn new_scope(&mut self, scope: ScopeId, outer: Value) {
        let count = SCOPE_VARIABLES + self.unit.program.scopes[scope.index()].variable_count;
        let (size, outer) = ((ITEMS + 8 * count).next_multiple_of(memory::GRANULE), self.held(outer));
        let fill = |c: &mut Code, scope| {
            c.get(scope).two_words(cell::KIND_VALUES.into(), count).store64(0).get(scope).get(outer).store64(ITEMS);
            (1..count).for_each(|index| _ = c.get(scope).bits(HOLE).store64(ITEMS + 8 * index));
        };
        self.bump_or((size, value::INTERNAL), fill, |c| c.i32(count).get(outer).runtime(RuntimeFn::NewValues));
    }

    /// Pushes a cell of this size and tag that hot code takes from the bump allocator, or else what `slowly` makes.
    fn bump_or(
        &mut self,
        (size, tag): (u32, u32),
        fill: impl FnOnce(&mut Code, Local),
        slowly: impl FnOnce(&mut Code) -> &mut Code,
    ) {
        let c = &mut self.c;
        if !self.hot || size > MAX_INLINE_SIZE {
            slowly(c);
            return;
        }
        let cursor = memory::ALLOCATORS + 8 * (size / memory::GRANULE - 1);
        let (made, cell) = (c.local(I64), c.i32(0).load32(cursor).keep(I32));
        c.i32(0).load32(cursor + 4).get(cell).op(I32Sub).i32(size).op(I32LtU).when_rarely();
        slowly(c).set(made).otherwise().i32(0).get(cell).i32(size).op(I32Add).store32(cursor);
        fill(c, cell);
        c.get(cell).with_tag(tag).set(made).end().get(made);
    }

    pub fn new_closure(&mut self, id: FunctionId, scope: Value) {
        let (info, code, scope) = (self.data.info(id), self.data.code(id), self.held(scope));
        let flags = self.unit.program.function(id).flags;
        if flags & (function_info::ASYNC | function_info::GENERATOR) != 0 {
            self.c.address(info).get(scope).runtime(RuntimeFn::NewClosure);
            return;
        }
        let cell_flags = if flags & function_info::CONSTRUCTOR != 0 { function::CONSTRUCTOR } else { 0 };
        let header = u32::from(cell::KIND_FUNCTION) | u32::from(cell_flags) << (8 * cell::FLAGS);
        let fill = |c: &mut Code, closure| {
            c.get(closure).two_words(header, shape::FUNCTION).store64(0).get(closure).i32(code).store32(function::CODE);
            c.get(closure)
                .get(scope)
                .payload()
                .store32(function::SCOPE)
                .get(closure)
                .address(info)
                .store32(function::INFO);
        };
        self.bump_or((function::SIZE, value::OBJECT), fill, |c| {
            c.address(info).get(scope).runtime(RuntimeFn::NewClosure)
        });
    }
}
