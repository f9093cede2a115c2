//! `JSON`.

mod parser;
mod revive;
mod writer;

pub(crate) use self::parser::make_object;
pub(crate) use self::parser::parse_text;
pub(crate) use self::writer::push_hex_escape;
pub use self::writer::stringify;
use crate::{Call, Class, Integrity, Prototype, Result, Vm, atom};

pub fn parse(vm: Vm, call: &Call) -> Result {
    let text = vm.to_string(call.arg(0))?;
    let value = parse_text(vm, text)?;
    match call.arg(1).of_class(vm, Class::Function) {
        Some(reviver) => revive::revive(vm, text, value, reviver),
        None => Ok(value),
    }
}

/// The text is the object's only field.
pub fn raw_json(vm: Vm, call: &Call) -> Result {
    let text = vm.to_string(call.arg(0))?;
    let units = vm.view(text)?;
    if units.trim_start().trim_end().len() != units.len() || parse_text(vm, text)?.is_object() {
        return Err(vm.syntax_error("JSON.rawJSON takes the text of a primitive, with no space around it"));
    }
    let raw = vm.new_instance(Class::RawJson, Prototype::NULL, &[text.into()])?;
    vm.create_data_property(raw, atom::rawJSON, text)?;
    vm.set_integrity(raw, Integrity::Frozen)?;
    Ok(raw.into())
}

pub fn is_raw_json(vm: Vm, call: &Call) -> Result {
    Ok(call.arg(0).of_class(vm, Class::RawJson).is_some().into())
}
