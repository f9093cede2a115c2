//! The Wasm for typed instructions that read, write or allocate cells.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::{ElementKind, array, cache, cell, object, shape, string, typed_array, values};
use porf_abi::memory;
use wasm_encoder::Instruction::*;
use wasm_encoder::MemArg;
use wasm_encoder::ValType::{I32, I64};

use super::code::{BUFFERS, Callee, Code, HEAP, Label, Local, memory_argument};
use super::data::Data;
use super::emitter::Emitter;
use super::helpers::Helper;
use super::values::{EXCEPTION, HOLE};
use crate::ir::{ShapeId, StringId, Typed, Value};

impl Code {
    fn load_length(&mut self, offset: u32) -> &mut Self {
        self.load32(offset).op(I64ExtendI32U)
    }

    /// Loads an address in the heap, as a pointer.
    fn load_pointer(&mut self, offset: u32) -> &mut Self {
        self.load32(offset).op(I64ExtendI32U).call(Callee::MemoryAddress).op(I64Add)
    }

    /// Takes a pointer and an index, and leaves the address of that item.
    fn index(&mut self, size: u32) -> MemArg {
        self.i64(size.into()).op(I64Mul).op(I64Add);
        memory_argument(BUFFERS, 0, size)
    }

    /// Calls a function that allocates, and leaves the address of what it made.
    fn make(&mut self, function: RuntimeFn, fail: Label) -> &mut Self {
        let result = self.runtime(function).keep(I64);
        self.get(result).is(EXCEPTION).br_rarely(fail).get(result).payload()
    }

    /// Allocates a cell and writes its first two words.
    fn allocate(&mut self, size: u32, kind: u8, second_word: u32, fail: Label) -> Local {
        let is_small = size <= memory::SIZE_CLASSES * memory::GRANULE;
        let allocator =
            if is_small { Callee::InlineHelper(Helper::Allocate) } else { Callee::Runtime(RuntimeFn::Allocate) };
        let cell = self.i32(size).call(allocator).keep(I32);
        self.get(cell).op(I32Eqz).br_rarely(fail).get(cell).two_words(kind.into(), second_word).store64(0);
        cell
    }
}

impl Emitter<'_, '_> {
    pub fn access(&mut self, value: Value, typed: Typed) {
        let operands = &self.function[value].operands[..];
        let fail = self.failure(value);
        match typed {
            Typed::LoadConstant(variable) => {
                self.load_variable(variable, operands);
                let loaded = self.c.keep(I64);
                self.c.get(loaded).is(HOLE).br_rarely(fail).get(loaded);
            }
            Typed::ScopeOf => _ = self.push(operands[0]).scope_of_closure(),
            Typed::Intrinsic(intrinsic) if self.is_sunk(value) => {
                _ = self.c.i32(intrinsic as u32).make(RuntimeFn::LoadIntrinsic, fail)
            }
            Typed::Original(owner, key) if self.is_sunk(value) => {
                _ = self.c.i32(owner as u32).address(self.data.string(key)).make(RuntimeFn::LoadOriginal, fail)
            }
            Typed::Intrinsic(owner) | Typed::Original(owner, _) => {
                // Built-in objects and functions live as long as the instance, so a cache can keep one.
                let site = self.data.new_cache();
                let found = self.c.address(site).load32(cache::OFFSET).keep(I32);
                self.c.get(found).op(I32Eqz).when_rarely().i32(owner as u32);
                match typed {
                    Typed::Original(_, key) => {
                        self.c.address(self.data.string(key)).make(RuntimeFn::LoadOriginal, fail)
                    }
                    _ => self.c.make(RuntimeFn::LoadIntrinsic, fail),
                };
                self.c.set(found).address(site).get(found).store32(cache::OFFSET).end().get(found);
            }

            Typed::NewObject(shape) => {
                let object = self.new_object(shape, fail);
                self.store_all(operands, Some(object), object::SLOTS);
                self.c.get(object);
            }
            Typed::LoadField { slot, .. } => {
                self.push(operands[0]);
                self.load_boxed(value, I32, memory_argument(HEAP, object::SLOTS + 8 * slot, 8));
            }
            Typed::StoreField { slot, .. } => self.store_field(operands, slot),
            Typed::AddField(shape) => {
                self.push(operands[0]).address(Data::shape(shape)).store32(object::SHAPE);
                self.store_field(operands, self.unit.shapes.get(shape).count - 1);
            }
            Typed::CheckMayAdd(shape, key) => {
                let (site, object) = (self.data.new_cache(), self.held(operands[0]));
                self.when_not_cached_for(site, shape);
                self.c.get(object).address(self.data.string(key)).address(site).runtime(RuntimeFn::MayAddProperty);
                self.c.op(I32Eqz).br_rarely(fail).end().get(object);
            }
            Typed::Peek(key) => self.peek(operands[0], key, true, fail),
            Typed::PeekInherited(key) => self.peek(operands[0], key, false, fail),
            Typed::PeekInstances(shape, key) => {
                let (site, result) = (self.data.new_cache(), self.c.local(I64));
                self.c.address(site).load64(cache::INHERITED_VALUE).set(result);
                self.when_not_cached_for(site, shape);
                let stand_in = self.new_object(shape, fail);
                self.fill_cache(stand_in, key, site, result, fail).end().get(result);
            }

            Typed::NewArray => self.new_array(operands, fail),
            Typed::NewArrayOfLength => {
                _ = self.push(operands[0]).op(I32WrapI64).make(RuntimeFn::NewArrayOfLength, fail)
            }
            Typed::ArrayLength => _ = self.push(operands[0]).load_length(array::LENGTH),
            Typed::Elements => _ = self.push(operands[0]).load_pointer(object::ELEMENTS),
            Typed::LoadElement => {
                let at = self.push_all(operands).index(8);
                self.load_boxed(value, I64, at);
            }
            Typed::StoreElement => {
                let at = self.push_all(&operands[..2]).index(8);
                self.push(operands[2]).op(I64Store(at));
                self.barrier(operands[3], operands[2]);
            }
            Typed::Extend => self.extend(operands, fail),
            Typed::Shorten => _ = self.push_all(operands).op(I32WrapI64).store32(array::LENGTH),

            Typed::NewTypedArray(kind) => {
                self.c.i32(kind as u32);
                self.push(operands[0]).op(I32WrapI64).make(RuntimeFn::NewTypedArray, fail);
            }
            Typed::TypedLength { writable: false } => _ = self.push(operands[0]).load_length(typed_array::LENGTH),
            Typed::TypedLength { writable: true } => {
                _ = self.push(operands[0]).load_length(typed_array::WRITABLE_LENGTH)
            }
            Typed::TypedData => _ = self.push(operands[0]).load64(typed_array::DATA),
            Typed::LoadTyped(kind) | Typed::StoreTyped(kind) => self.typed_element(kind, operands),

            Typed::StringLength => _ = self.push(operands[0]).load_length(string::LENGTH),
            Typed::Flatten => {
                let text = self.held(operands[0]);
                self.c.get(text).load32(string::DATA).op(I32Eqz).when_rarely();
                self.c.get(text).runtime(RuntimeFn::Flatten).op(I32Eqz).br_rarely(fail).end().get(text);
            }
            Typed::StringData => _ = self.push(operands[0]).load_pointer(string::DATA),
            Typed::StringWidth => {
                _ = self.push(operands[0]).load16(cell::FLAGS).i32(string::TWO_BYTE.into()).op(I32And)
            }
            Typed::CodeUnit => {
                let unit = self.c.local(I64);
                self.push(operands[2]).when_rarely();
                let wide = self.push_all(&operands[..2]).index(2);
                self.c.op(I64Load16U(wide)).set(unit).otherwise();
                let narrow = self.push_all(&operands[..2]).index(1);
                self.c.op(I64Load8U(narrow)).set(unit).end().get(unit);
            }
            Typed::FromCodeUnit => {
                let unit = self.push(operands[0]).op(I32WrapI64).keep(I32);
                let text = self
                    .c
                    .get(unit)
                    .i32(memory::CHARACTER_SIZE)
                    .op(I32Mul)
                    .i32(memory::CHARACTERS)
                    .op(I32Add)
                    .keep(I32);
                self.c.get(unit).i32(0xff).op(I32GtU).when_rarely();
                self.c.get(unit).make(RuntimeFn::StringFromCodeUnit, fail).set(text).end().get(text);
            }
            Typed::NumberToString => _ = self.push(operands[0]).make(RuntimeFn::NumberToString, fail),
            Typed::Concatenate => _ = self.push_all(operands).make(RuntimeFn::Concatenate, fail),
            _ => unreachable!("{typed:?} is left in a block"),
        }
    }

    /// Opens a block that runs unless the cache at `site` holds what `shape` inherits.
    fn when_not_cached_for(&mut self, site: u32, shape: ShapeId) {
        self.c.address(site).load32(cache::INHERITING_SHAPE).address(Data::shape(shape)).op(I32Ne).when_rarely();
    }

    fn store_field(&mut self, operands: &[Value], slot: u32) {
        self.push_all(operands).store64(object::SLOTS + 8 * slot);
        self.barrier(operands[0], operands[1]);
    }

    fn peek(&mut self, object: Value, key: StringId, may_be_own: bool, fail: Label) {
        let (object, site, result) = (self.held(object), self.data.new_cache(), self.c.local(I64));
        let found = self.c.block();
        let shape = self.c.get(object).load32(object::SHAPE).keep(I32);
        let is_inherited = !may_be_own || self.unit.method_names.contains(&key);
        if may_be_own {
            self.c.get(shape).address(site).load32(cache::SHAPE).op(I32Ne).call(Callee::Unlikely).op(I32Eqz).when();
            self.c.get(object).address(site).load32(cache::OFFSET).op(I32Add).load64(0).set(result).br(found).end();
        }
        if is_inherited {
            self.c.address(site).load64(cache::INHERITED_VALUE).set(result);
            self.c
                .get(shape)
                .address(site)
                .load32(cache::INHERITING_SHAPE)
                .op(I32Ne)
                .call(Callee::Unlikely)
                .op(I32Eqz)
                .br_if(found);
        }
        self.fill_cache(object, key, site, result, fail).end().get(result);
    }

    fn fill_cache(&mut self, object: Local, key: StringId, site: u32, result: Local, fail: Label) -> &mut Code {
        self.c.get(object).address(self.data.string(key)).address(site).runtime(RuntimeFn::PeekProperty).set(result);
        self.c.get(result).is(HOLE).get(result).is(EXCEPTION).op(I32Or).br_rarely(fail)
    }

    fn new_object(&mut self, shape: ShapeId, fail: Label) -> Local {
        let size = object::SLOTS + 8 * self.unit.shapes.get(shape).capacity;
        self.c.allocate(size, cell::KIND_OBJECT, Data::shape(shape), fail)
    }

    fn new_array(&mut self, elements: &[Value], fail: Label) {
        let size = (values::ITEMS + 8 * elements.len() as u32).next_multiple_of(memory::GRANULE);
        let capacity = (size - values::ITEMS) / 8;
        let storage = (!elements.is_empty()).then(|| {
            let storage = self.c.allocate(size, cell::KIND_VALUES, capacity, fail);
            self.store_all(elements, Some(storage), values::ITEMS);
            for spare in elements.len() as u32..capacity {
                self.c.get(storage).bits(HOLE).store64(values::ITEMS + 8 * spare);
            }
            storage
        });
        let array = self.c.allocate(array::SIZE, cell::KIND_ARRAY, shape::ARRAY, fail);
        if let Some(storage) = storage {
            self.c.get(array).get(storage).i32(values::ITEMS).op(I32Add).store32(object::ELEMENTS);
            self.c.get(array).i32(elements.len() as u32).store32(array::LENGTH);
            self.c.get(array).i32(capacity).store32(array::CAPACITY);
        }
        self.c.get(array);
    }

    fn extend(&mut self, operands: &[Value], fail: Label) {
        let (array, index) = (self.held(operands[0]), self.held(operands[1]));
        let c = &mut self.c;
        c.get(index).get(array).load_length(array::LENGTH).op(I64GeU).when();

        c.get(index).get(array).load_length(array::CAPACITY).op(I64GeU).when_rarely();
        c.get(index).i64(i32::MAX.into()).op(I64GtU).br_rarely(fail);
        c.get(array)
            .get(index)
            .op(I32WrapI64)
            .i32(1)
            .op(I32Add)
            .runtime(RuntimeFn::GrowArray)
            .op(I32Eqz)
            .br_rarely(fail)
            .end();
        c.get(array).get(index).op(I32WrapI64).i32(1).op(I32Add).store32(array::LENGTH).end();
    }

    /// Loads an element, or stores the third operand if there is one.
    fn typed_element(&mut self, kind: ElementKind, operands: &[Value]) {
        use ElementKind::*;
        let at = self.push_all(&operands[..2]).index(kind.size());
        let (load, store) = match kind {
            Uint8Clamped | Uint8 => (I64Load8U(at), I64Store8(at)),
            Int8 => (I64Load8S(at), I64Store8(at)),
            Uint16 => (I64Load16U(at), I64Store16(at)),
            Int16 => (I64Load16S(at), I64Store16(at)),
            Uint32 => (I64Load32U(at), I64Store32(at)),
            Int32 => (I64Load32S(at), I64Store32(at)),
            Float32 => (F32Load(at), F32Store(at)),
            Float64 => (F64Load(at), F64Store(at)),
            BigUint64 | BigInt64 | Float16 => unreachable!("{kind:?} is left to the runtime"),
        };
        match (operands.get(2), kind) {
            (Some(&stored), Float32) => self.push(stored).op(F32DemoteF64).op(store),
            (Some(&stored), _) => self.push(stored).op(store),
            (None, Float32) => self.c.op(load).op(F64PromoteF32),
            (None, _) => self.c.op(load),
        };
    }
}
