//! `Function.prototype`, and bound functions.

use porf_abi::layout::function_info;

pub use super::eval::{dynamic, evaluate_script};
use crate::function::NativeSpec;
use crate::number::integer_part;
use crate::{Call, JsString, List, Mark, Object, Result, Value, Values, Vm, atom, attribute};

const BOUND_TARGET: u32 = 0;
const BOUND_THIS: u32 = 1;
const BOUND_ARGUMENTS: u32 = 2;

pub fn return_this(_: Vm, call: &Call) -> Result {
    Ok(call.this)
}

pub fn call(vm: Vm, call: &Call) -> Result {
    vm.call(call.this, call.arg(0), call.rest(1))
}

pub fn apply(vm: Vm, call: &Call) -> Result {
    let function = vm.require_callable(call.this)?;
    let args = if call.arg(1).is_nullish() { List::new() } else { vm.list_from_array_like(call.arg(1))? };
    vm.call(function, call.arg(0), &args)
}

pub fn has_instance(vm: Vm, call: &Call) -> Result {
    vm.ordinary_has_instance(call.this, call.arg(0)).map(Value::from)
}

pub fn bind(vm: Vm, call: &Call) -> Result {
    let target = vm.require_callable(call.this)?;
    let prototype = vm.get_prototype_of(target)?;
    let spec = NativeSpec { run: call_bound, name: JsString::EMPTY, length: 0, variant: Mark::Bound as u8 };
    let bound = vm.new_native(spec, &[target.into(), call.arg(0), vm.values_from(call.rest(1))?.into()])?;
    bound.set_constructor(vm, call.this.is_constructor(vm));
    vm.ordinary_set_prototype_of(bound, prototype)?;

    let length = if vm.has_own_property(target, atom::length)? { vm.get(target, atom::length)? } else { Value::NULL };
    let length = (length.as_number().map_or(0.0, integer_part) - call.rest(1).len() as f64).max(0.0);
    let name = vm.concat(vm.string("bound ")?, vm.get(target, atom::name)?.as_string().unwrap_or(JsString::EMPTY))?;
    if length <= u32::MAX.into() {
        vm.set_native(bound, NativeSpec { name, length: length as u32, ..spec });
    } else {
        vm.define_data(bound, atom::length, length.into(), attribute::CONFIGURABLE)?;
        vm.define_data(bound, atom::name, name.into(), attribute::CONFIGURABLE)?;
    }
    Ok(bound.into())
}

fn call_bound(vm: Vm, call: &Call) -> Result {
    let target = call.capture(vm, BOUND_TARGET);
    let mut joined;
    let args = match Values::at(call.capture(vm, BOUND_ARGUMENTS).payload()).items(vm) {
        [] => call.args,
        bound if call.args.is_empty() => bound,
        bound => {
            joined = List::with_capacity(vm, bound.len() + call.args.len())?;
            joined.extend(vm, bound)?;
            joined.extend(vm, call.args)?;
            &joined
        }
    };
    match call.new_target.defined() {
        Some(new_target) => vm
            .construct_with(target, args, if new_target == call.callee { target } else { new_target })
            .map(Value::from),
        None => vm.call(target, call.capture(vm, BOUND_THIS), args),
    }
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    let function = vm.require_callable(call.this)?;
    if let Some(source) = source_of(vm, function) {
        return vm.string(source).map(Value::from);
    }
    // The text must parse, which a name such as `get $&` would not.
    let name = function.native_name(vm).filter(|_| !function.is_marked_as(vm, Mark::Bound)).unwrap_or(JsString::EMPTY);
    let parses =
        vm.view(name)?.units().all(|unit| matches!(unit, 0x20 | 0x2e | 0x30..=0x39 | 0x41..=0x5f | 0x61..=0x7a));
    let start = vm.concat(vm.string("function ")?, if parses { name } else { JsString::EMPTY })?;
    vm.concat(start, vm.string("() { [native code] }")?).map(Value::from)
}

fn source_of<'a>(vm: Vm, function: Object) -> Option<&'a str> {
    let info = function.compiled_info(vm)?;
    let source = vm.slice(vm.load(info + function_info::SOURCE), vm.load(info + function_info::SOURCE_LENGTH));
    str::from_utf8(source).ok().filter(|source| !source.is_empty())
}
