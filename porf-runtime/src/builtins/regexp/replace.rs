//! `RegExp.prototype[Symbol.replace]`.

use super::exec::{execute, named_groups, pass_match};
use super::{RegExp, read_flags, this_object};
use crate::builtins::string::replace::Replacement;
use crate::regex::{Captures, Flags};
use crate::{Call, JsString, List, Object, Result, StringBuilder, Value, Vm, atom};

pub fn replace(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    let replacement = Replacement::new(vm, call.arg(1))?;
    match RegExp::pristine(vm, object) {
        Some(regexp) => replace_directly(vm, regexp, subject, replacement),
        None => replace_by_protocol(vm, object, subject, replacement),
    }
    .map(Value::from)
}

/// As in the protocol, every match is found before any replacement is worked out.
fn replace_directly(vm: Vm, regexp: RegExp, subject: JsString, replacement: Replacement) -> Result<JsString> {
    let (pattern, is_text) = (regexp.pattern(vm), matches!(replacement, Replacement::Text(_)));
    let groups = if is_text { 1 } else { pattern.group_count(vm)? };
    let matches = regexp.run_all(vm, subject, groups)?;
    match (&*matches, replacement) {
        ([], _) => return Ok(subject),
        // What is left can be shared, so that stripping tokens off a long text stays linear.
        (&[[start, end]], Replacement::Text(text)) => {
            let head = vm.concat(vm.substring(subject, 0, start as usize)?, text)?;
            return vm.concat(head, vm.substring(subject, end as usize, subject.len(vm))?);
        }
        _ => {}
    }
    let (units, mut output, mut found, mut copied) = (vm.view(subject)?, StringBuilder::new(vm), List::new(), 0);
    for captures in matches.chunks_exact(groups).map(Captures) {
        output.push_view(units.slice(copied.min(captures.whole().start)..captures.whole().start))?;
        copied = captures.whole().end;
        if !is_text {
            found.truncate(0);
            found.reserve(vm, groups + 3)?;
            (0..groups).try_for_each(|group| found.push(vm, captures.text(vm, subject, group)?))?;
            let named = named_groups(vm, pattern.get(vm), &found)?;
            let rest = [captures.whole().start.into(), subject.into(), named];
            found.extend(vm, &rest[..2 + usize::from(named.is_object())])?;
        }
        replacement.append(vm, &mut output, &found, groups)?;
    }
    output.push_view(units.slice(copied..units.len()))?;
    output.finish()
}

fn replace_by_protocol(vm: Vm, object: Object, subject: JsString, replacement: Replacement) -> Result<JsString> {
    let (flags, mut results) = (read_flags(vm, object)?.1, List::<Value>::new());
    if flags.has(Flags::GLOBAL) {
        vm.set(object, atom::lastIndex, 0)?;
    }
    while let Some(result) = execute(vm, object, subject)? {
        results.push(vm, result)?;
        if !flags.has(Flags::GLOBAL) {
            break;
        }
        pass_match(vm, object, result, subject, flags)?;
    }
    let (units, mut output, mut copied) = (vm.view(subject)?, StringBuilder::new(vm), 0);
    for result in results.iter().filter_map(|result| result.as_object()) {
        let (count, text) = (vm.length_of(result)?, vm.to_string(vm.get_index(result, 0)?)?);
        let position = units.len().min(vm.to_integer(vm.get(result, atom::index)?)? as usize);
        let mut found = List::from_slice(vm, &[text.value()])?;
        for group in 1..count {
            let capture = vm.get_index(result, group)?.defined().map(|capture| vm.to_string(capture));
            found.push(vm, capture.transpose()?.map_or(Value::UNDEFINED, Value::from))?;
        }
        let groups = found.len();
        found.extend(vm, &[position.into(), subject.into()])?;
        match (vm.get(result, atom::groups)?.defined(), replacement) {
            (None, _) => {}
            (Some(named), Replacement::Function(_)) => found.push(vm, named)?,
            (Some(named), _) => found.push(vm, vm.to_object(named)?)?,
        }
        if position < copied {
            // A match that goes backwards is not used, but working out its replacement can be observed.
            replacement.append(vm, &mut StringBuilder::new(vm), &found, groups)?;
        } else {
            output.push_view(units.slice(copied..position))?;
            replacement.append(vm, &mut output, &found, groups)?;
            copied = position + text.len(vm);
        }
    }
    output.push_view(units.slice(copied.min(units.len())..units.len()))?;
    output.finish()
}
