//! What a regular expression says about itself, and what `RegExp` says about the last match.

use super::state::State;
use super::{RegExp, this_object};
use crate::regex::Flags;
use crate::{Call, Intrinsic, JsString, Key, Result, StringBuilder, Value, Vm, atom};

/// In the order of [`Flags::LETTERS`].
const FLAG_NAMES: [Key; 8] = [
    atom::hasIndices,
    atom::global,
    atom::ignoreCase,
    atom::multiline,
    atom::dotAll,
    atom::unicode,
    atom::unicodeSets,
    atom::sticky,
];

/// `None` if `this` is `RegExp.prototype`.
fn this_or_prototype(vm: Vm, call: &Call) -> Result<Option<RegExp>> {
    if vm.is_intrinsic(call.this, Intrinsic::RegExpPrototype) { Ok(None) } else { RegExp::this(vm, call).map(Some) }
}

/// The variant is the flag's bit.
pub fn has_flag(vm: Vm, call: &Call) -> Result {
    Ok(this_or_prototype(vm, call)?.map_or(Value::UNDEFINED, |regexp| regexp.flags(vm).has(call.variant(vm)).into()))
}

pub fn flags(vm: Vm, call: &Call) -> Result {
    let object = this_object(vm, call)?;
    let (known, mut letters, mut count) = (RegExp::pristine(vm, object).map(|regexp| regexp.flags(vm)), [0; 8], 0);
    for (index, name) in FLAG_NAMES.into_iter().enumerate() {
        if known.map_or_else(|| Ok(vm.to_boolean(vm.get(object, name)?)), |flags| Ok(flags.has(1 << index)))? {
            letters[count] = Flags::LETTERS[index];
            count += 1;
        }
    }
    Ok(vm.latin1(&letters[..count])?.into())
}

/// EscapeRegExpPattern.
pub fn source(vm: Vm, call: &Call) -> Result {
    let source = this_or_prototype(vm, call)?.map_or(JsString::EMPTY, |regexp| regexp.pattern(vm).get(vm).source);
    if source.is_empty(vm) {
        return Ok(vm.string("(?:)")?.into());
    }
    let (mut text, mut escaped, mut in_class) = (StringBuilder::new(vm), false, false);
    for unit in vm.view(source)?.units() {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match character {
            '/' if !in_class => "\\/",
            '\n' => "\\n",
            '\r' => "\\r",
            '\u{2028}' => "\\u2028",
            '\u{2029}' => "\\u2029",
            _ => "",
        };
        match escape.get(usize::from(escaped)..).filter(|escape| !escape.is_empty()) {
            Some(escape) => text.push_str(escape)?,
            None => text.push(unit)?,
        }
        if !escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        escaped = !escaped && character == '\\';
    }
    Ok(if text.len() == source.len(vm) { source } else { text.finish()? }.into())
}

pub fn to_string(vm: Vm, call: &Call) -> Result {
    let object = this_object(vm, call)?;
    let mut text = StringBuilder::new(vm);
    for part in [atom::source, atom::flags] {
        text.push(b'/')?;
        text.push_string(vm.to_string(vm.get(object, part)?)?)?;
    }
    Ok(text.finish()?.into())
}

fn require_constructor(vm: Vm, call: &Call) -> Result<()> {
    if vm.is_intrinsic(call.this, Intrinsic::RegExp) { Ok(()) } else { Err(vm.incompatible_receiver(call.this)) }
}

/// `RegExp.$1` and its like. The variant is the character after the `$`.
pub fn last_match(vm: Vm, call: &Call) -> Result {
    require_constructor(vm, call)?;
    let state = State::get(vm)?.get(vm);
    let captures = state.captures();
    let range = match call.variant(vm) {
        b'_' => return Ok(state.input.into()),
        b'&' => Some(captures.whole()),
        b'`' => Some(0..captures.whole().start),
        b'\'' => Some(captures.whole().end..state.subject.len(vm)),
        b'+' => captures.get(captures.0.len().max(2) - 1),
        digit => captures.get((digit - b'0').into()),
    };
    Ok(range.map_or(Ok(JsString::EMPTY), |range| vm.substring(state.subject, range.start, range.end))?.into())
}

pub fn set_input(vm: Vm, call: &Call) -> Result {
    require_constructor(vm, call)?;
    let input = vm.to_string(call.arg(0))?;
    State::get(vm)?.get_mut(vm).input = input;
    Ok(Value::UNDEFINED)
}
