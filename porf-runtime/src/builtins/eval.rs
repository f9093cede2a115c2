//! `eval` and the `Function` constructors, which can only run text that was compiled with the program.

use porf_abi::functions::language::code;

use crate::{Call, Intrinsic, JsString, Key, Prototype, Result, Root, StringBuilder, Throw, Value, Vm, attribute};

/// Equal only for the same kind, parameters and text.
fn code_key(vm: Vm, kind: i32, parameters: JsString, text: JsString) -> Result<Key> {
    let mut key = StringBuilder::new(vm);
    key.push(b'a' + kind as u8)?;
    key.push_string(vm.number_to_string(parameters.len(vm) as f64)?)?;
    key.push(b':')?;
    key.push_string(parameters)?;
    key.push_string(text)?;
    vm.string_key(key.finish()?)
}

pub(crate) fn offer(vm: Vm, kind: i32, parameters: JsString, text: JsString, thunk: Value) -> Result<()> {
    let offered = match vm.root(Root::OfferedCode).and_then(Value::as_object) {
        Some(offered) => offered,
        None => vm.new_object_with(Prototype::NULL, 2)?,
    };
    vm.set_root(Root::OfferedCode, offered);
    vm.define_data(offered, code_key(vm, kind, parameters, text)?, thunk, attribute::PLAIN)
}

fn run(vm: Vm, kind: i32, parameters: JsString, text: JsString) -> Result {
    let offered = vm.root(Root::OfferedCode).ok_or_else(|| not_compiled(vm))?;
    let thunk = vm.get(offered, code_key(vm, kind, parameters, text)?)?.defined().ok_or_else(|| not_compiled(vm))?;
    vm.call(thunk, Value::UNDEFINED, &[])
}

pub(crate) fn not_compiled(vm: Vm) -> Throw {
    let message = "This program was compiled ahead of time, so it cannot run source text that was not known then";
    vm.error(Intrinsic::EvalError, message, &[])
}

pub fn indirect(vm: Vm, call: &Call) -> Result {
    call.arg(0).as_string().map_or(Ok(call.arg(0)), |text| run(vm, code::EVAL, JsString::EMPTY, text))
}

/// Runs text that was offered as a script.
pub fn evaluate_script(vm: Vm, text: Value) -> Result {
    run(vm, code::SCRIPT, JsString::EMPTY, vm.to_string(text)?)
}

/// CreateDynamicFunction, for the kind of [`code`] that is the variant.
pub fn dynamic(vm: Vm, call: &Call) -> Result {
    let kind = i32::from(call.variant(vm));
    let (body, names) =
        call.args.split_last().map_or((JsString::EMPTY.into(), call.args), |(&body, names)| (body, names));
    let mut parameters = StringBuilder::new(vm);
    for (position, &name) in names.iter().enumerate() {
        parameters.push_str(if position > 0 { "," } else { "" })?;
        parameters.push_string(vm.to_string(name)?)?;
    }
    let function = vm.to_object(run(vm, kind, parameters.finish()?, vm.to_string(body)?)?)?;
    let usual = match kind {
        code::GENERATOR_FUNCTION => Intrinsic::GeneratorFunctionPrototype,
        code::ASYNC_FUNCTION => Intrinsic::AsyncFunctionPrototype,
        code::ASYNC_GENERATOR_FUNCTION => Intrinsic::AsyncGeneratorFunctionPrototype,
        _ => Intrinsic::FunctionPrototype,
    };
    vm.ordinary_set_prototype_of(function, vm.prototype_from(call.new_target, usual)?.object(vm)?)?;
    Ok(function.into())
}
