//! Small functions that compiled code shares: the quick paths of operations whose slow paths are in the runtime.

use porf_abi::call::{CONSTRUCT, COUNT_MASK};
use porf_abi::functions::RuntimeFn;
use porf_abi::layout::{array, cache, cell, function, object, shape, string};
use porf_abi::{memory, tags, value};
use wasm_encoder::Instruction::{self, *};
use wasm_encoder::ValType::{F64, I32, I64};

use super::code::{Code, Label, Local};
use super::numbers;
use super::values::{FALSE, HOLE, TRUE, UNDEFINED};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Helper {
    /// `(callee, this, a0, a1, a2, site)`: the halves of `site` are the argument count, and above it the description.
    Call,
    /// The same, with `new.target` for `this`.
    Construct,
    /// `(receiver, new.target)`
    BindThis,
    /// `(result, this, new.target)`
    ChooseResult,
    Truthy,
    StrictEquals,
    /// A runtime function for an operator, property or element, behind a quick path. It has the same parameters.
    Quick(RuntimeFn),
    /// `GetProperty`, with a quick path for own properties alone.
    GetField,
    /// `(size)`: a zeroed cell, or 0.
    Allocate,
    /// `(cell)`, after a store of what may be a reference.
    Barrier,
    /// `(value, type)`
    FromHost,
    /// `(result) -> (value, type)`
    ToHost,
    BoxInt,
    BoxNumber,
    /// `(float)`: the same number as a safe integer, or `NOT_AN_INT`.
    ExactInt,
    /// `(boxed)`: the `i32` that it is strictly equal to, or `NOT_AN_INT`.
    CaseOf,
    Truncate,
    Remainder,
    Floor,
    Round,
}

impl Helper {
    pub fn name(self) -> String {
        match self {
            Self::Quick(function) => format!("quick_{}", function.signature().name),
            _ => format!("{self:?}"),
        }
    }

    /// Whether [`Helper::Quick`] has a quick path for the function.
    pub fn is_quick(function: RuntimeFn) -> bool {
        use RuntimeFn::*;
        int_operator(function).is_some()
            || matches!(
                function,
                GetProperty
                    | GetLength
                    | SetProperty
                    | SetPropertyStrict
                    | GetElement
                    | SetElement
                    | SetElementStrict
                    | LoadPrivate
                    | StorePrivate
            )
    }

    pub fn code(self) -> Code {
        match self {
            Self::Call => call(false),
            Self::Construct => call(true),
            Self::BindThis => bind_this(),
            Self::ChooseResult => choose_result(),
            Self::Truthy => truthy(),
            Self::StrictEquals => strict_equals(),
            Self::Quick(function) => quick(function, true),
            Self::GetField => quick(RuntimeFn::GetProperty, false),
            Self::Allocate => allocate(),
            Self::Barrier => barrier(),
            Self::FromHost => from_host(),
            Self::ToHost => to_host(),
            Self::BoxInt => numbers::box_int(),
            Self::BoxNumber => numbers::box_number(),
            Self::ExactInt => numbers::exact_int(),
            Self::CaseOf => numbers::case_of(),
            Self::Truncate => numbers::truncate(),
            Self::Remainder => numbers::remainder(),
            Self::Floor => numbers::floor(),
            Self::Round => numbers::round(),
        }
    }
}

fn call(constructs: bool) -> Code {
    let mut c = Code::new(&[I64; 6], &[I64]);
    let [callee, this, a0, a1, a2, site] = Code::first_parameters();
    let refuse = c.block();
    c.get(callee).lacks_tag(value::OBJECT).br_rarely(refuse);
    c.get(callee).payload().load8(cell::KIND).i32(cell::KIND_FUNCTION.into()).op(I32Ne).br_rarely(refuse);
    if constructs {
        c.get(callee)
            .payload()
            .load16(cell::FLAGS)
            .i32(function::CONSTRUCTOR.into())
            .op(I32And)
            .op(I32Eqz)
            .br_rarely(refuse);
    }
    c.get(site).payload().i32(COUNT_MASK).op(I32And).i32(if constructs { CONSTRUCT } else { 0 }).op(I32Or);
    c.op(I64ExtendI32U).i64(32).op(I64Shl).get(callee).payload().op(I64ExtendI32U).op(I64Or);
    c.get(this).get(a0).get(a1).get(a2).get(callee).payload().load32(function::CODE).call_table().ret().end();
    c.get(callee).get(site).tag().runtime(if constructs {
        RuntimeFn::ThrowNotConstructor
    } else {
        RuntimeFn::ThrowNotCallable
    });
    c
}

fn bind_this() -> Code {
    let mut c = Code::new(&[I64; 2], &[I64]);
    let [receiver, new_target] = Code::first_parameters();
    c.get(new_target).is(UNDEFINED).op(I32Eqz).when_rarely().get(new_target).runtime(RuntimeFn::CreateThis).ret().end();
    c.get(receiver);
    c
}

fn choose_result() -> Code {
    let mut c = Code::new(&[I64; 3], &[I64]);
    let [result, this, new_target] = Code::first_parameters();
    c.get(result).get(this).get(new_target).is(UNDEFINED).get(result).has_tag(value::OBJECT).op(I32Or).op(Select);
    c
}

fn truthy() -> Code {
    let mut c = Code::new(&[I64], &[I32]);
    let [operand] = Code::first_parameters();
    // Of the tags from `INT` to `BOOLEAN`, the falsy values are just those whose payload is 0.
    c.get(operand).has_tag_in(value::INT, value::BOOLEAN).when().get(operand).payload().i32(0).op(I32Ne).ret().end();
    c.get(operand).has_tag(value::OBJECT).when().i32(1).ret().end();
    c.get(operand)
        .has_tag(value::STRING)
        .when()
        .get(operand)
        .payload()
        .load32(string::LENGTH)
        .i32(0)
        .op(I32Ne)
        .ret()
        .end();
    c.get(operand).runtime(RuntimeFn::Truthy);
    c
}

fn strict_equals() -> Code {
    let mut c = Code::new(&[I64; 2], &[I64]);
    let [left, right] = Code::first_parameters();
    let slow = c.block();
    c.get(left).tag().i32(value::INT).op(I32LtU).get(right).tag().i32(value::INT).op(I32LtU).op(I32Or).br_if(slow);
    c.get(left).get(right).op(I64Eq).when().bits(TRUE).ret().end();
    c.get(left).has_tag(value::BIGINT).br_rarely(slow);
    c.get(left).has_tag(value::STRING).get(right).has_tag(value::STRING).op(I32And).when();
    c.get(left).payload().load16(cell::FLAGS).get(right).payload().load16(cell::FLAGS).op(I32And);
    c.i32(string::INTERNED.into()).op(I32And).op(I32Eqz);
    c.get(left).payload().load32(string::LENGTH).get(right).payload().load32(string::LENGTH).op(I32Eq);
    c.op(I32And).br_if(slow).end().bits(FALSE).ret().end();
    c.get(left).get(right).runtime(RuntimeFn::StrictEquals);
    c
}

/// What an operator does to integers in `i64`s, and whether that gives a boolean.
fn int_operator(function: RuntimeFn) -> Option<(Instruction<'static>, bool)> {
    Some(match function {
        RuntimeFn::Add | RuntimeFn::Increment => (I64Add, false),
        RuntimeFn::Subtract | RuntimeFn::Decrement => (I64Sub, false),
        RuntimeFn::BitAnd => (I64And, false),
        RuntimeFn::BitOr => (I64Or, false),
        RuntimeFn::BitXor => (I64Xor, false),
        RuntimeFn::LessThan => (I64LtS, true),
        RuntimeFn::LessOrEqual => (I64LeS, true),
        RuntimeFn::GreaterThan => (I64GtS, true),
        RuntimeFn::GreaterOrEqual => (I64GeS, true),
        RuntimeFn::LooseEquals => (I64Eq, true),
        _ => return None,
    })
}

fn quick(function: RuntimeFn, may_inherit: bool) -> Code {
    let (parameters, results) = super::module::runtime_type(function);
    let mut c = Code::new(&parameters, &results);
    let operands: Vec<Local> = (0..parameters.len()).map(Code::parameter).collect();
    let slow = c.block();
    match (function, int_operator(function)) {
        (_, Some((instruction, compares))) => {
            for &operand in &operands {
                c.get(operand).lacks_tag(value::INT).br_if(slow);
            }
            for &operand in &operands {
                c.get(operand).payload().op(I64ExtendI32S);
            }
            if operands.len() == 1 {
                c.i64(1);
            }
            c.op(instruction);
            if compares { c.with_tag(value::BOOLEAN) } else { c.inline(Helper::BoxInt) }.ret();
        }
        (RuntimeFn::GetLength, _) => {
            let target = operands[0];
            c.get(target).has_tag(value::STRING).when();
            c.get(target).payload().load32(string::LENGTH).with_tag(value::INT).ret().end();
            c.get(target).lacks_tag(value::OBJECT).br_if(slow);
            c.get(target).payload().has_shape(shape::ARRAY).op(I32Eqz).br_if(slow);
            c.get(target).payload().load32(array::LENGTH).with_tag(value::INT).ret();
        }
        (RuntimeFn::GetProperty, _) => {
            let site = operands[2];
            c.get(operands[0]).lacks_tag(value::OBJECT).br_if(slow);
            let shape = c.get(operands[0]).payload().load32(object::SHAPE).keep(I32);
            c.get(shape).get(site).load32(cache::SHAPE).op(I32Eq).when();
            c.get(operands[0]).payload().get(site).load32(cache::OFFSET).op(I32Add).load64(0).ret().end();
            if may_inherit {
                c.get(shape).get(site).load32(cache::INHERITING_SHAPE).op(I32Ne).br_if(slow);
                c.get(site).load64(cache::INHERITED_VALUE).ret();
            }
        }
        (RuntimeFn::LoadPrivate | RuntimeFn::StorePrivate, _) => {
            let (target, site) = (operands[0], operands[operands.len() - 1]);
            c.get(target).lacks_tag(value::OBJECT).br_rarely(slow);
            c.get(target).payload().load32(object::SHAPE).get(site).load32(cache::SHAPE).op(I32Ne).br_rarely(slow);
            c.get(operands[1]).get(site).load64(cache::PRIVATE_NAME).op(I64Ne).br_rarely(slow);
            c.get(target).payload().get(site).load32(cache::OFFSET).op(I32Add);
            match function {
                RuntimeFn::LoadPrivate => _ = c.load64(0).ret(),
                _ => finish_store(c.get(operands[2]).store64(0), target, operands[2]),
            }
        }
        (RuntimeFn::SetProperty | RuntimeFn::SetPropertyStrict, _) => {
            let (target, stored, site) = (operands[0], operands[2], operands[3]);
            c.get(target).lacks_tag(value::OBJECT).br_if(slow);
            c.get(target).payload().load32(object::SHAPE).get(site).load32(cache::SHAPE).op(I32Ne).br_if(slow);
            c.get(target).payload().get(site).load32(cache::OFFSET).op(I32Add).get(stored).store64(0);
            finish_store(&mut c, target, stored);
        }
        _ => {
            let element = present_element(&mut c, operands[0], operands[1], slow);
            match operands.get(2) {
                Some(&stored) => finish_store(c.get(element).get(stored).store64(0), operands[0], stored),
                None => _ = c.get(element).load64(0).ret(),
            }
        }
    }
    c.end();
    for operand in operands {
        c.get(operand);
    }
    c.runtime(function);
    c
}

fn finish_store(c: &mut Code, target: Local, stored: Local) {
    c.get(stored).tag().i32(value::FIRST_CELL).op(I32GeU).when().get(target).payload().inline(Helper::Barrier).end();
    c.bits(UNDEFINED).ret();
}

/// The address of an element that a plain array has.
fn present_element(c: &mut Code, target: Local, key: Local, slow: Label) -> Local {
    c.get(target).lacks_tag(value::OBJECT).br_if(slow).get(key).lacks_tag(value::INT).br_if(slow);
    c.get(target).payload().has_shape(shape::ARRAY).op(I32Eqz).br_if(slow);
    c.get(key).payload().get(target).payload().load32(array::LENGTH).op(I32GeU).br_if(slow);
    let element =
        c.get(target).payload().load32(object::ELEMENTS).get(key).payload().i32(8).op(I32Mul).op(I32Add).keep(I32);
    c.get(element).load64(0).is(HOLE).br_if(slow);
    element
}

fn allocate() -> Code {
    let mut c = Code::new(&[I32], &[I32]);
    let [size] = Code::first_parameters();
    let allocator = c.get(size).i32(memory::GRANULE).op(I32DivU).i32(8).op(I32Mul).keep(I32);
    let (cursor, limit) = (memory::ALLOCATORS - 8, memory::ALLOCATORS - 4);
    let cell = c.get(allocator).load32(cursor).keep(I32);
    c.get(allocator).load32(limit).get(cell).op(I32Sub).get(size).op(I32LtU).when_rarely();
    c.get(size).runtime(RuntimeFn::Allocate).ret().end();
    c.get(allocator).get(cell).get(size).op(I32Add).store32(cursor).get(cell);
    c
}

fn barrier() -> Code {
    let mut c = Code::new(&[I32], &[]);
    let [target] = Code::first_parameters();
    c.get(target).load8(cell::GC_STATE).i32(cell::NEEDS_BARRIER.into()).op(I32Eq).when_rarely();
    c.get(target).runtime(RuntimeFn::Remember).end();
    c
}

fn from_host() -> Code {
    let mut c = Code::new(&[F64, I32], &[I64]);
    let [number, tag] = Code::first_parameters();
    c.get(tag)
        .i32(tags::NUMBER as u32)
        .op(I32Ne)
        .when_rarely()
        .get(number)
        .get(tag)
        .runtime(RuntimeFn::FromHost)
        .ret()
        .end();
    c.get(number)
        .get(number)
        .op(F64Ne)
        .when_rarely()
        .bits(value::NAN)
        .ret()
        .end()
        .get(number)
        .inline(Helper::BoxNumber);
    c
}

fn to_host() -> Code {
    let mut c = Code::new(&[I64], &[F64, I32]);
    let [result] = Code::first_parameters();
    c.get(result)
        .has_tag(value::INT)
        .when()
        .get(result)
        .payload()
        .op(F64ConvertI32S)
        .i32(tags::NUMBER as u32)
        .ret()
        .end();
    c.get(result)
        .tag()
        .i32(value::INT)
        .op(I32LtU)
        .when()
        .get(result)
        .op(F64ReinterpretI64)
        .i32(tags::NUMBER as u32)
        .ret()
        .end();
    let tag = c.get(result).runtime(RuntimeFn::HostTag).keep(I32);
    c.get(result).runtime(RuntimeFn::HostValue).get(tag);
    c
}
