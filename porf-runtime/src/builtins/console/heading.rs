//! What is shown of an object before its entries: its kind, and for some a summary such as `[Function: f]`.
//!
//! Dates and regular expressions are shown through their own methods, so that a program without any links neither.

use porf_abi::layout::function_info;

use super::text::{indent, text};
use crate::{Class, Intrinsic, JsString, Key, Object, Result, Value, Vm, atom, symbol};

/// What an object is called.
pub struct Names {
    /// `None` if it inherits from nothing.
    pub constructor: Option<JsString>,
    /// Its `Symbol.toStringTag` in brackets, after a space, if that says anything more; otherwise empty.
    pub tag: JsString,
}

pub fn string_property(vm: Vm, object: Object, key: Key) -> Result<JsString> {
    Ok(vm.get(object, key)?.as_string().unwrap_or(JsString::EMPTY))
}

impl Names {
    pub fn of(vm: Vm, object: Object) -> Result<Self> {
        let constructor = constructor_name(vm, object)?;
        let tag = string_property(vm, object, symbol::toStringTag)?;
        let is_repeated = vm.strings_equal(tag, constructor.unwrap_or(JsString::EMPTY))?;
        let is_silent = tag.is_empty(vm) || is_repeated || vm.has_enumerable(object, symbol::toStringTag)?;
        Ok(Names { constructor, tag: if is_silent { JsString::EMPTY } else { text!(vm, " [", tag, "]")? } })
    }

    pub fn is(&self, vm: Vm, constructor: &str) -> Result<bool> {
        Ok(self.tag.is_empty(vm) && vm.view(self.constructor.unwrap_or(JsString::EMPTY))?.is(constructor))
    }

    /// Such as `Map(2)`, `Point [Tag]` or `[Object: null prototype]`.
    pub fn title(&self, vm: Vm, class: Class, size: Option<usize>) -> Result<JsString> {
        let size = size.map_or(Ok(JsString::EMPTY), |size| text!(vm, "(", size, ")"))?;
        match (self.constructor, class) {
            (Some(constructor), _) => text!(vm, constructor, size, self.tag),
            (None, Class::Namespace) => vm.string("[Module: null prototype]"),
            (None, Class::Array) => text!(vm, "[Array", size, ": null prototype]", self.tag),
            (None, _) => text!(vm, "[Object", size, ": null prototype]", self.tag),
        }
    }
}

fn constructor_name(vm: Vm, object: Object) -> Result<Option<JsString>> {
    let mut holder = vm.get_prototype_of(object)?;
    let fallback = holder.map(|_| vm.string("Object <[Object: null prototype] {}>")).transpose()?;
    while let Some(prototype) = holder.filter(|holder| !holder.is_proxy(vm)) {
        let constructor = vm.get_own_property(prototype, atom::constructor)?.and_then(|property| property.value);
        if let Some(constructor) = constructor.and_then(|value| value.of_class(vm, Class::Function)) {
            let name = string_property(vm, constructor, atom::name)?;
            if !name.is_empty(vm) {
                return Ok(Some(name));
            }
        }
        holder = vm.get_prototype_of(prototype)?;
    }
    if holder.is_some() { vm.string("Object").map(Some) } else { Ok(fallback) }
}

pub fn function(vm: Vm, function: Object) -> Result<JsString> {
    let (name, flags) = (string_property(vm, function, atom::name)?, function.compiled_flags(vm).unwrap_or(0));
    let word = |flag, word| if flags & flag == 0 { "" } else { word };
    if flags & function_info::CLASS == 0 {
        let name = if name.is_empty(vm) { vm.string(" (anonymous)") } else { text!(vm, ": ", name) }?;
        let kind = [word(function_info::ASYNC, "Async"), word(function_info::GENERATOR, "Generator")];
        return text!(vm, "[", kind[0], kind[1], "Function", name, "]");
    }
    let parent =
        vm.get_prototype_of(function)?.map_or(Ok(JsString::EMPTY), |it| string_property(vm, it, atom::name))?;
    let (anonymous, extends) = (if name.is_empty(vm) { "(anonymous)" } else { "" }, " extends ");
    text!(vm, "[class ", name, anonymous, if parent.is_empty(vm) { "" } else { extends }, parent, "]")
}

/// With no stack trace to set it off, an error inside something else is put in brackets.
pub fn error(vm: Vm, error: Object, names: &Names, indentation: usize) -> Result<JsString> {
    let mut name = string_property(vm, error, atom::name)?;
    if let Some(constructor) = names.constructor.filter(|constructor| constructor.len(vm) > "Error".len()) {
        let letters = vm.view(constructor)?;
        if vm.view(name)?.is("Error") && letters.slice(letters.len() - "Error".len()..letters.len()).is("Error") {
            name = constructor;
        }
    }
    let message = string_property(vm, error, atom::message)?;
    let headline = text!(vm, name, if message.is_empty(vm) { "" } else { ": " }, message)?;
    let stack = vm.with_frames(headline, error)?;
    let is_set_off = indentation == 0 || stack != headline;
    indent(vm, if is_set_off { stack } else { text!(vm, "[", stack, "]")? }, indentation)
}

pub fn date(vm: Vm, date: Object) -> Result<JsString> {
    let key = if date.field(vm, 0) == Value::NAN { atom::toString } else { atom::toISOString };
    call_original(vm, date, Intrinsic::DatePrototype, key)
}

pub fn regexp(vm: Vm, regexp: Object) -> Result<JsString> {
    call_original(vm, regexp, Intrinsic::RegExpPrototype, atom::toString)
}

fn call_original(vm: Vm, object: Object, prototype: Intrinsic, key: Key) -> Result<JsString> {
    vm.to_string(vm.call(vm.original_property(prototype, key)?, object, &[])?)
}
