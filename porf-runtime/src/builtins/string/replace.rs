//! Replacing, and handing a method over to the regular expression that it is given. None of it links the matcher.

use super::search::{find, find_unit, is_regexp};
use super::this_string;
use crate::{Call, JsString, Key, Object, Result, StringBuilder, Value, View, Vm, atom, symbol};

/// Calls the first argument's method of this name, if it has one, with `this` and, if `count` is 2, the next argument.
#[inline]
pub(crate) fn delegate(vm: Vm, call: &Call, method: Key, count: usize) -> Result<Option<Value>> {
    vm.require_coercible(call.this)?;
    let Some(pattern) = call.arg(0).as_object() else { return Ok(None) };
    let method = vm.get_keyed(pattern, method)?;
    if method.is_nullish() { Ok(None) } else { vm.call(method, pattern, &[call.this, call.arg(1)][..count]).map(Some) }
}

/// The check that `replaceAll` and `matchAll` start with.
pub(crate) fn require_global(vm: Vm, call: &Call) -> Result<()> {
    vm.require_coercible(call.this)?;
    if is_regexp(vm, call.arg(0))? {
        let flags = vm.to_string(vm.require_coercible(vm.get(call.arg(0), atom::flags)?)?)?;
        if find_unit(vm.view(flags)?, b'g'.into(), 0).is_none() {
            return Err(vm.type_error("replaceAll and matchAll must be called with a global RegExp"));
        }
    }
    Ok(())
}

/// What takes the place of each match.
#[derive(Clone, Copy)]
pub(crate) enum Replacement {
    Function(Object),
    /// It has a `$`.
    Template(JsString),
    Text(JsString),
}

impl Replacement {
    #[inline]
    pub fn new(vm: Vm, value: Value) -> Result<Self> {
        if value.is_callable(vm) {
            return vm.require_callable(value).map(Self::Function);
        }
        let text = vm.to_string(value)?;
        Ok(if find_unit(vm.view(text)?, b'$'.into(), 0).is_some() { Self::Template(text) } else { Self::Text(text) })
    }

    /// `found` is what a function is given: the match, its groups, its position, the subject, and then any object of
    /// named groups. `groups` counts the match too.
    pub fn append(self, vm: Vm, output: &mut StringBuilder, found: &[Value], groups: usize) -> Result<()> {
        match self {
            Self::Function(function) => output.push_string(vm.to_string(vm.call(function, (), found)?)?),
            Self::Template(template) => {
                let (position, named) = (found[groups].payload() as usize, found.get(groups + 2).copied());
                let (subject, group) = (text_of(vm, found[groups + 1])?, |group: usize| text_of(vm, found[group]));
                substitute(vm, output, vm.view(template)?, &Found { subject, position, groups, group, named })
            }
            Self::Text(text) => output.push_string(text),
        }
    }
}

fn text_of<'a>(vm: Vm, value: Value) -> Result<View<'a>> {
    value.defined().map_or(Ok(View::Narrow(&[])), |value| vm.view(vm.to_string(value)?))
}

/// A match, for a template.
pub(crate) struct Found<'a, F: ?Sized> {
    pub subject: View<'a>,
    pub position: usize,
    /// With the whole match.
    pub groups: usize,
    pub named: Option<Value>,
    /// Gives the text of a group.
    pub group: F,
}

/// GetSubstitution.
pub(crate) fn substitute<'a>(
    vm: Vm,
    output: &mut StringBuilder,
    template: View,
    found: &Found<'a, dyn Fn(usize) -> Result<View<'a>> + '_>,
) -> Result<()> {
    let Found { subject, position, groups, .. } = *found;
    let digit =
        |at: usize| template.get(at).and_then(|unit| crate::number::digit(unit, 10)).map(|digit| digit as usize);
    let (mut start, mut may_name) = (0, found.named.is_some());
    while let Some(at) = find_unit(template, b'$'.into(), start) {
        output.push_view(template.slice(start..at))?;
        let (text, length) = match template.get(at + 1).and_then(|unit| u8::try_from(unit).ok()) {
            Some(b'$') => (View::Narrow(b"$"), 2),
            Some(b'&') => ((found.group)(0)?, 2),
            Some(b'`') => (subject.slice(0..position), 2),
            Some(b'\'') => (subject.slice(subject.len().min(position + (found.group)(0)?.len())..subject.len()), 2),
            Some(first @ b'0'..=b'9') => {
                let first = usize::from(first - b'0');
                let long = digit(at + 2).map(|second| 10 * first + second).filter(|&group| group < groups);
                match long.map_or((first, 2), |group| (group, 3)) {
                    (group, length) if (1..groups).contains(&group) => ((found.group)(group)?, length),
                    _ => (View::Narrow(b"$"), 1),
                }
            }
            Some(b'<') if may_name => match find_unit(template, b'>'.into(), at) {
                Some(end) => {
                    let name = vm.string_key(vm.string_from(template.slice(at + 2..end))?)?;
                    (text_of(vm, vm.get(found.named.unwrap_or(Value::UNDEFINED), name)?)?, end + 1 - at)
                }
                None => {
                    may_name = false;
                    (View::Narrow(b"$"), 1)
                }
            },
            _ => (View::Narrow(b"$"), 1),
        };
        output.push_view(text)?;
        start = at + length;
    }
    output.push_view(template.slice(start..template.len()))
}

/// Variant 1 is `replaceAll`.
pub fn replace(vm: Vm, call: &Call) -> Result {
    let all = call.variant(vm) == 1;
    if all {
        require_global(vm, call)?;
    }
    if let Some(result) = delegate(vm, call, symbol::replace, 2)? {
        return Ok(result);
    }
    let (string, pattern) = (this_string(vm, call)?, vm.to_string(call.arg(0))?);
    let replacement = Replacement::new(vm, call.arg(1))?;
    let (units, needle) = (vm.view(string)?, vm.view(pattern)?);
    let Some(mut position) = find(vm, units, needle, 0)? else { return Ok(string.into()) };
    if let (false, Replacement::Text(text)) = (all, replacement) {
        let head = vm.concat(vm.substring(string, 0, position)?, text)?;
        return Ok(vm.concat(head, vm.substring(string, position + needle.len(), units.len())?)?.into());
    }
    let (mut output, mut copied) = (StringBuilder::new(vm), 0);
    loop {
        output.push_view(units.slice(copied..position))?;
        replacement.append(vm, &mut output, &[pattern.into(), position.into(), string.into()], 1)?;
        copied = position + needle.len();
        match if all { find(vm, units, needle, copied.max(position + 1))? } else { None } {
            Some(next) => position = next,
            None => break,
        }
    }
    output.push_view(units.slice(copied..units.len()))?;
    Ok(output.finish()?.into())
}
