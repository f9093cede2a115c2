//! The entries for a program of pure arithmetic that is given only numbers, booleans, `null` and `undefined`.
//!
//! They stand in for those of [`crate::entry`] and use no heap, so such a program links no collector, objects or
//! strings. Its only cells are its own functions, and it can fail only by using too much stack, or a binding too early.

use alloc::string::String;
use core::cmp::Ordering;

use porf_abi::functions::MAX_BARE_FUNCTIONS;
use porf_abi::layout::{cell, function, function_info};
use porf_abi::{memory, tags};

use crate::entry::on_numbers;
pub use crate::entry::{arithmetic::*, truthy};
use crate::error::{STACK_OVERFLOW, UNINITIALIZED};
use crate::frames::MAX_FRAMES;
use crate::{ErrorReport, JsString, Operator, Value, Vm};

macro_rules! operators {
    ($($name:ident = $operator:ident $(with $constant:literal)?,)*) => {$(operators!(@ $name $operator $($constant)?);)*};
    (@ $name:ident $operator:ident) => {
        #[cfg_attr(feature = "c-exports", unsafe(export_name = concat!("porf_bare_", stringify!($name))))]
        pub extern "C" fn $name(_: Vm, left: Value, right: Value) -> Value {
            on_numbers(Operator::$operator, left.immediate_number(), right.immediate_number())
        }
    };
    (@ $name:ident $operator:ident $constant:literal) => {
        #[cfg_attr(feature = "c-exports", unsafe(export_name = concat!("porf_bare_", stringify!($name))))]
        pub extern "C" fn $name(_: Vm, operand: Value) -> Value {
            on_numbers(Operator::$operator, operand.immediate_number(), $constant)
        }
    };
}

operators! {
    add = Add,
    subtract = Subtract,
    multiply = Multiply,
    divide = Divide,
    remainder = Remainder,
    exponentiate = Exponentiate,
    bit_and = BitAnd,
    bit_or = BitOr,
    bit_xor = BitXor,
    shift_left = ShiftLeft,
    shift_right = ShiftRight,
    shift_right_unsigned = ShiftRightUnsigned,
    negate = Multiply with -1.0,
    bit_not = BitXor with -1.0,
    increment = Add with 1.0,
    decrement = Subtract with 1.0,
    to_number = Multiply with 1.0,
    to_numeric = Multiply with 1.0,
}

macro_rules! relations {
    ($($name:ident = $test:ident,)*) => {$(
        #[cfg_attr(feature = "c-exports", unsafe(export_name = concat!("porf_bare_", stringify!($name))))]
        pub extern "C" fn $name(_: Vm, left: Value, right: Value) -> Value {
            left.immediate_number().partial_cmp(&right.immediate_number()).is_some_and(Ordering::$test).into()
        }
    )*};
}

relations! {
    less_than = is_lt,
    less_or_equal = is_le,
    greater_than = is_gt,
    greater_or_equal = is_ge,
}

#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_strict_equals"))]
pub extern "C" fn strict_equals(_: Vm, left: Value, right: Value) -> Value {
    left.as_number().zip(right.as_number()).map_or(left == right, |(left, right)| left == right).into()
}

#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_loose_equals"))]
pub extern "C" fn loose_equals(_: Vm, left: Value, right: Value) -> Value {
    match (left.is_nullish(), right.is_nullish()) {
        (false, false) => left.immediate_number() == right.immediate_number(),
        (left, right) => left && right,
    }
    .into()
}

const CLOSURE_SIZE: u32 = 32;
const _: () = assert!(CLOSURE_SIZE * (MAX_BARE_FUNCTIONS + 1) <= crate::object::GLOBAL_CACHE_SIZE);

/// No function has two closures, and nothing here uses the cache of properties, so each has a place there.
#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_new_closure"))]
pub extern "C" fn new_closure(vm: Vm, info: u32, _: Value) -> Value {
    let code: u32 = vm.load(info + function_info::CODE);
    let closure = vm.state().caches.global + CLOSURE_SIZE * code;
    vm.store(closure, cell::KIND_FUNCTION);
    vm.store(closure + function::CODE, code);
    Value::new(porf_abi::value::OBJECT, closure)
}

/// What is being thrown. It lies at the far end of `memory::ARGUMENTS`, clear of the values that handovers save.
#[derive(Clone, Copy)]
#[repr(C)]
struct Failure {
    /// The binding that was used too early, or 0 if the stack is full.
    name: u32,
    count: u32,
    frames: [[u32; 2]; MAX_FRAMES as usize],
}

fn failure<'a>(vm: Vm) -> &'a mut Failure {
    &mut vm.slice(memory::PROGRAM - size_of::<Failure>() as u32, 1)[0]
}

#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_throw_stack_overflow"))]
pub extern "C" fn throw_stack_overflow(vm: Vm) -> Value {
    throw_uninitialized(vm, 0)
}

#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_throw_uninitialized"))]
pub extern "C" fn throw_uninitialized(vm: Vm, name: u32) -> Value {
    (failure(vm).name, failure(vm).count) = (name, 0);
    Value::EXCEPTION
}

#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_add_frame"))]
pub extern "C" fn add_frame(vm: Vm, info: u32, line: u32) {
    let Failure { count, frames, .. } = failure(vm);
    if let Some(frame) = frames.get_mut(*count as usize) {
        (*frame, *count) = ([info, line], *count + 1);
    }
}

/// Describes what the last call has thrown.
pub fn describe_error(vm: Vm) -> ErrorReport {
    let Failure { name, count, frames } = *failure(vm);
    let (name, message) = match name {
        0 => ("RangeError", String::from(STACK_OVERFLOW)),
        _ => ("ReferenceError", UNINITIALIZED.replace("{}", &JsString::at(name).flat_view(vm).to_utf8_lossy())),
    };
    let mut stack = [name, ": ", &message].concat();
    frames.iter().take(count as usize).for_each(|&[info, line]| vm.write_frame(&mut stack, info, line));
    ErrorReport { name: name.into(), message, stack }
}

pub extern "C" fn from_host(_: Vm, value: f64, tag: u32) -> Value {
    Value::from_immediate_pair(value, tag as i32).unwrap_or(Value::UNDEFINED)
}

pub extern "C" fn host_tag(_: Vm, result: Value) -> u32 {
    result.immediate_tag().unwrap_or(tags::THROW) as u32
}

pub extern "C" fn host_value(_: Vm, result: Value) -> f64 {
    result.as_number().unwrap_or(result.payload().into())
}

pub use self::{never as call_native, never as create_this, never as throw_not_callable};

/// For what compiled code imports only in case it meets an object.
#[cfg_attr(feature = "c-exports", unsafe(export_name = "porf_bare_never"))]
pub extern "C" fn never(_: Vm) -> Value {
    unreachable!("an arithmetic program has met an object")
}
