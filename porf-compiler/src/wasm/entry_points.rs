//! The functions through which code that knows nothing enters: exports for the host, and dispatchers for JS.

use porf_abi::call::{NATIVE_CODE, REGISTER_ARGUMENTS};
use porf_abi::layout::function;
use porf_abi::{memory, tags};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType::{F64, I32, I64};

use super::Unit;
use super::code::{Callee, Code, Label, Local};
use super::data::Data;
use super::helpers::Helper;
use super::values::{EXCEPTION, HOLE, UNDEFINED, UNSAFE_MAGNITUDE, value_type};
use crate::ir::{Export, FloatOp, FunctionId, Input, Op, Range, Rep, Typed, Variant, VariantId};

impl Code {
    fn pass_on_call(&mut self) -> &mut Self {
        Code::first_parameters::<5>().into_iter().fold(self, Code::get)
    }
}

/// The export through which the runtime calls any function.
pub fn call_table() -> Code {
    let mut c = Code::js_function();
    c.pass_on_call().get(Code::parameter(0)).payload().load32(function::CODE).call_table();
    c
}

/// The export that runs an entry.
pub fn run(unit: &Unit, data: &Data) -> Code {
    let mut c = Code::new(&[I32], &[I64]);
    let [index] = Code::first_parameters();
    for (position, &entry) in (0..).zip(&unit.program.entries) {
        debug_assert_ne!(data.code(entry), NATIVE_CODE);
        c.get(index).i32(position).op(I32Eq).when().address(data.info(entry)).bits(UNDEFINED);
        let closure = c.runtime(porf_abi::functions::RuntimeFn::NewClosure).keep(I64);
        c.get(closure).is(EXCEPTION).when_rarely().get(closure).ret().end().get(closure).payload().op(I64ExtendI32U);
        (0..=REGISTER_ARGUMENTS).fold(&mut c, |c, _| c.bits(UNDEFINED)).call(unit.entry_point(entry)).ret().end();
    }
    c.bits(UNDEFINED);
    c
}

/// The function behind a C symbol.
pub fn export(unit: &Unit, data: &mut Data, export: &Export) -> Code {
    let parameters = &export.function.signature.parameters;
    let count = parameters.len();
    let mut c = Code::new(&[F64, I32].repeat(count), &[F64, I32]);
    let result = c.local(I64);
    let done = c.block();
    call_on_numbers(&mut c, unit, data, export, result, done);
    let mut arguments = Vec::new();
    for (index, name) in parameters.iter().map(|parameter| &parameter.name).enumerate() {
        let (number, tag) = (Code::parameter(2 * index), Code::parameter(2 * index + 1));
        c.name(number, name.clone());
        c.name(tag, format!("{name}_type"));
        c.get(number).get(tag).inline(Helper::FromHost).set(result).get(result).is(EXCEPTION).br_rarely(done);
        arguments.push(c.get(result).keep(I64));
    }
    let name = data.string(unit.program.variables[export.variable.index()].name);
    let callee = c.address(data.variable(export.variable)).load64(0).keep(I64);
    c.get(callee)
        .is(HOLE)
        .when_rarely()
        .address(name)
        .runtime(porf_abi::functions::RuntimeFn::ThrowUninitialized)
        .set(result)
        .br(done)
        .end();
    for (index, &argument) in (0..).zip(&arguments).skip(REGISTER_ARGUMENTS as usize) {
        c.i32(0).get(argument).store64(memory::ARGUMENTS + 8 * index);
    }
    let known = unit.bindings.function(export.variable);
    match known {
        Some(_) => c.get(callee).payload().op(I64ExtendI32U).bits((count as u64) << 32).op(I64Or),
        None => c.get(callee),
    };
    c.bits(UNDEFINED);
    for index in 0..REGISTER_ARGUMENTS as usize {
        match arguments.get(index) {
            Some(&argument) => c.get(argument),
            None => c.bits(UNDEFINED),
        };
    }
    match known {
        Some(function) => c.call(unit.entry_point(function)),
        None => c.two_words(count as u32, name).call(Callee::Helper(Helper::Call)),
    };
    c.set(result).end().get(result).inline(Helper::ToHost);
    c
}

/// If all of an export's variants take just numbers, tries them on the host's, which then need no boxing. A result
/// that is no number goes to `done` in `result`.
fn call_on_numbers(c: &mut Code, unit: &Unit, data: &mut Data, export: &Export, result: Local, done: Label) {
    let count = export.function.signature.parameters.len();
    let position = |input: &Input| match input.source {
        Op::Parameter(index) if (index as usize) < count && matches!(input.rep, Rep::Int | Rep::Float) => {
            Some(index as usize)
        }
        _ => None,
    };
    let Some(ids) = unit.bindings.function(export.variable).and_then(|function| unit.dispatched.get(&function)) else {
        return;
    };
    let variants = ids.iter().map(|&id| (id, &unit.variants[id.index()]));
    if !variants.clone().all(|(_, it)| !it.constructs && it.inputs.iter().all(|input| position(input).is_some())) {
        return;
    }
    let other = c.block();
    c.address(data.variable(export.variable)).load64(0).is(HOLE).br_rarely(other);
    for index in 0..count {
        c.get(Code::parameter(2 * index + 1)).i32(tags::NUMBER as u32).op(I32Ne).br_rarely(other);
    }
    let formula = variants.clone().position(|(_, variant)| is_formula(variant));
    for (id, variant) in variants.skip(formula.unwrap_or(0)) {
        let (next, mut given) = (c.block(), Vec::new());
        for (input, index) in variant.inputs.iter().filter_map(|input| Some((input, position(input)?))) {
            let number = Code::parameter(2 * index);
            if input.rep == Rep::Int {
                c.reaches(number, UNSAFE_MAGNITUDE).br_rarely(next);
                let int = c.get(number).op(I64TruncF64S).keep(I64);
                c.converts_to(int, number).op(I32Eqz).br_if(next).get(int).check_range(Range::SAFE, input.range, next);
                given.push(int);
            } else {
                // The host's NaN may have any bits.
                c.get(number).get(number).op(F64Ne).br_rarely(other);
                given.push(number);
            }
        }
        let returned =
            given.into_iter().fold(&mut *c, Code::get).call(Callee::Variant(id)).keep(value_type(variant.result));
        if variant.result != Rep::Boxed {
            c.get(returned).is_no_result(variant.result).when_rarely();
            c.i32(0).load64(memory::UNEXPECTED_RESULT).set(result).br(done).end();
        }
        match variant.result {
            Rep::Int => c.get(returned).op(F64ConvertI64S).i32(tags::NUMBER as u32).ret(),
            Rep::Float => c.get(returned).i32(tags::NUMBER as u32).ret(),
            rep => c.get(returned).box_value(rep, Range::SAFE, true).set(result).br(done),
        };
        c.end();
    }
    c.end();
}

/// Whether it is plain arithmetic on floats, which takes less time than finding out whether they are integers.
fn is_formula(Variant { inputs, function, .. }: &Variant) -> bool {
    use FloatOp::*;
    let is_cheap = |value: crate::ir::Value| {
        matches!(
            function[value].typed(),
            Some(Typed::Input(_) | Typed::Float(_) | Typed::FloatOp(Add | Subtract | Multiply | Negate))
        )
    };
    inputs.iter().all(|input| input.rep == Rep::Float) && function.placed().all(is_cheap)
}

/// Calls the first variant that the arguments suit, or else the generic function.
pub fn dispatch(unit: &Unit, data: &Data, function: FunctionId) -> Code {
    let mut c = Code::js_function();
    for &id in &unit.dispatched[&function] {
        let next = c.block();
        try_variant(&mut c, data, id, &unit.variants[id.index()], next);
        c.end();
    }
    c.pass_on_call().call(Callee::Generic(function));
    c
}

fn try_variant(c: &mut Code, data: &Data, id: VariantId, variant: &Variant, next: Label) {
    c.constructs();
    if variant.constructs { c.op(I32Eqz) } else { &mut *c }.br_if(next);
    let mut unboxed = Vec::new();
    for input in &variant.inputs {
        let (boxed, local) = (c.input(&input.source).keep(I64), c.local(value_type(input.rep)));
        if let Op::Arguments(_) = input.source {
            // It comes last, when nothing can fail any more: making it may have changed `memory::ARGUMENTS`.
            c.get(boxed).is(EXCEPTION).when_rarely().get(boxed).ret().end();
        }
        c.unbox(boxed, local, input.rep, input.range, next);
        match input.test {
            Some(Typed::HasShape(known)) => _ = c.get(local).has_shape(Data::known_shape(known)).op(I32Eqz).br_if(next),
            Some(Typed::HasCode(function)) => _ = c.has_code(local, data.code(function)).op(I32Eqz).br_if(next),
            Some(Typed::HasTag(low, high)) => _ = c.get(local).has_tag_in(low, high).op(I32Eqz).br_if(next),
            _ => {}
        }
        unboxed.push(local);
    }
    unboxed.into_iter().fold(&mut *c, Code::get).call(Callee::Variant(id));
    if variant.result != Rep::Boxed {
        let result = c.keep(value_type(variant.result));
        c.get(result).is_no_result(variant.result).when_rarely().i32(0).load64(memory::UNEXPECTED_RESULT).ret().end();
        c.get(result).box_value(variant.result, Range::SAFE, true);
    }
    c.ret();
}
