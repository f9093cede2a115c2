//! `RegExp.prototype[Symbol.replace]`.

use super::exec::{execute, named_groups, pass_match};
use super::{RegExp, read_flags, this_object};
use crate::builtins::string::replace::{Found, Replacement, substitute};
use crate::regex::{Captures, Flags};
use crate::{Call, JsString, List, Object, Result, StringBuilder, Value, Vm, atom};

/// Copying fewer code units than this costs less than a rope.
const MIN_SHARED: usize = 128;

pub fn replace(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    let replacement = Replacement::new(vm, call.arg(1))?;
    match RegExp::pristine(vm, object) {
        Some(regexp) => match replacement {
            Replacement::Text(text) => replace_as_found(vm, regexp, subject, text, false),
            Replacement::Template(text) if regexp.pattern(vm).get(vm).lacks_names() => {
                replace_as_found(vm, regexp, subject, text, true)
            }
            _ => replace_directly(vm, regexp, subject, replacement),
        },
        None => replace_by_protocol(vm, object, subject, replacement),
    }
    .map(Value::from)
}

/// Nothing can observe this, so it needs no list of the matches and no strings for their groups.
fn replace_as_found(vm: Vm, regexp: RegExp, subject: JsString, text: JsString, is_template: bool) -> Result<JsString> {
    let (units, text) = (vm.view(subject)?, vm.view(text)?);
    let (mut output, mut first, mut copied) = (StringBuilder::new(vm), None, 0);
    regexp.for_each_match(vm, subject, |captures| {
        let whole = captures.whole();
        if first.is_some() {
            output.push_view(units.slice(copied.min(whole.start)..whole.start))?;
        } else if whole.start >= MIN_SHARED {
            first = Some(whole.start);
        } else {
            first = Some(0);
            output.push_view(units.slice(0..whole.start))?;
        }
        copied = whole.end;
        if !is_template {
            return output.push_view(text);
        }
        let group = |group| Ok(units.slice(captures.get(group).unwrap_or_default()));
        substitute(
            vm,
            &mut output,
            text,
            &Found { subject: units, position: whole.start, groups: captures.0.len(), group, named: None },
        )
    })?;
    // A long head and tail are shared, so that stripping tokens off a long text stays linear.
    let Some(head) = first else { return Ok(subject) };
    let tail = if units.len() - copied < MIN_SHARED { units.len() } else { copied };
    output.push_view(units.slice(copied..tail))?;
    vm.concat(vm.concat(vm.substring(subject, 0, head)?, output.finish()?)?, vm.substring(subject, tail, units.len())?)
}

/// As in the protocol, every match is found before any replacement is worked out.
#[inline(never)]
fn replace_directly(vm: Vm, regexp: RegExp, subject: JsString, replacement: Replacement) -> Result<JsString> {
    let (pattern, matches) = (regexp.pattern(vm), regexp.run_all(vm, subject)?);
    if matches.is_empty() {
        return Ok(subject);
    }
    let (units, groups) = (vm.view(subject)?, pattern.group_count(vm)?);
    let (mut output, mut found, mut copied) = (StringBuilder::new(vm), List::with_capacity(vm, groups + 3)?, 0);
    for captures in matches.chunks_exact(groups).map(Captures) {
        output.push_view(units.slice(copied.min(captures.whole().start)..captures.whole().start))?;
        copied = captures.whole().end;
        found.truncate(0);
        (0..groups).try_for_each(|group| found.push(vm, captures.text(vm, subject, group)?))?;
        let named = named_groups(vm, pattern.get(vm), &found)?;
        let rest = [captures.whole().start.into(), subject.into(), named];
        rest[..2 + usize::from(named.is_object())].iter().try_for_each(|&value| found.push(vm, value))?;
        replacement.append(vm, &mut output, &found, groups)?;
    }
    output.push_view(units.slice(copied..units.len()))?;
    output.finish()
}

#[inline(never)]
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
