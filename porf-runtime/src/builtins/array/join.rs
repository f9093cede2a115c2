//! Arrays as text.

use super::Subject;
use crate::number::with_number_text;
use crate::{Call, Intrinsic, JsString, Result, Root, StringBuilder, Value, View, Vm, atom};

/// More is left to grow as needed, since converting an element may throw first.
const MAX_RESERVED: usize = 1 << 24;

pub fn join(vm: Vm, call: &Call) -> Result {
    let subject = Subject::of(vm, call)?;
    let separator = call.arg(0).defined().map_or(Ok(JsString::character(b',')), |separator| vm.to_string(separator))?;
    join_with(vm, subject, separator, false)
}

pub fn to_locale_string(vm: Vm, call: &Call) -> Result {
    join_with(vm, Subject::of(vm, call)?, JsString::character(b','), true)
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    let object = vm.to_object(call.this)?;
    let mut method = vm.get(object, atom::join)?;
    if !method.is_callable(vm) {
        method = vm.original_property(Intrinsic::ObjectPrototype, atom::toString)?;
    }
    vm.call(method, object, &[])
}

/// As in every browser, an array that is met again while it is being joined is empty.
fn join_with(vm: Vm, subject: Subject, separator: JsString, localized: bool) -> Result {
    let outer = vm.root(Root::JoinStack).unwrap_or(Value::UNDEFINED);
    let mut being_joined = core::iter::successors(outer.as_values(), |link| link.get(vm, 1).as_values());
    if subject.length == 0 || being_joined.any(|link| link.get(vm, 0) == subject.object.value()) {
        return Ok(JsString::EMPTY.into());
    }
    vm.set_root(Root::JoinStack, vm.values_from(&[subject.object.into(), outer])?);
    let text = join_elements(vm, subject, separator, localized);
    vm.set_root(Root::JoinStack, outer);
    text.map(Value::from)
}

fn join_elements(vm: Vm, subject: Subject, separator: JsString, localized: bool) -> Result<JsString> {
    let mut text = StringBuilder::new(vm);
    let gaps = separator.len(vm).saturating_mul((subject.length - 1).try_into().unwrap_or(usize::MAX));
    vm.check_string_length(gaps)?;
    if let Some(array) = subject.dense(vm) {
        let lengths = array.items(vm).iter().filter_map(|item| item.as_string()).map(|item| item.len(vm));
        // The builder copies short strings as whole words, for which it needs some room to spare.
        text.reserve(lengths.fold(gaps + 16, usize::saturating_add).min(MAX_RESERVED), false)?;
    }
    for index in 0..subject.length {
        if index > 0 {
            text.push_string(separator)?;
        }
        let element = subject.get(vm, index)?;
        if let Some(number) = element.as_number().filter(|_| !localized) {
            with_number_text(number, |digits| text.push_view(View::Narrow(digits)))?;
        } else if !element.is_nullish() {
            let element = if localized { vm.invoke(element, atom::toLocaleString, &[])? } else { element };
            text.push_string(vm.to_string(element)?)?;
        }
    }
    text.finish()
}
