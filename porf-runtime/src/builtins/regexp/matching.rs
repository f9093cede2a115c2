//! `match`, `matchAll` and `search`: the methods of regular expressions, and those of strings that call them.

use super::exec::{execute, find, pass_match};
use super::{RegExp, read_flags, this_object};
use crate::builtins::string::replace::{delegate, require_global};
use crate::regex::Flags;
use crate::{Call, Intrinsic, JsString, NativeIterator, Result, Value, Vm, atom, symbol};

/// `String.prototype.match`; variant 1 is `matchAll`, and 2 is `search`.
pub fn from_string(vm: Vm, call: &Call) -> Result {
    let (method, flags) = match call.variant(vm) {
        0 => (symbol::match_, Value::UNDEFINED),
        1 => require_global(vm, call).map(|()| (symbol::matchAll, JsString::character(b'g').into()))?,
        _ => (symbol::search, Value::UNDEFINED),
    };
    if let Some(result) = delegate(vm, call, method, 1)? {
        return Ok(result);
    }
    let subject = vm.to_string(call.this)?;
    vm.invoke(RegExp::create(vm, call.arg(0), flags)?.0, method, &[subject.into()])
}

pub fn match_(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    let pristine = RegExp::pristine(vm, object);
    let flags = pristine.map_or_else(|| Ok(read_flags(vm, object)?.1), |regexp| Ok(regexp.flags(vm)))?;
    if !flags.has(Flags::GLOBAL) {
        return Ok(execute(vm, object, subject)?.into());
    }
    let texts = vm.new_array(0)?;
    if let Some(regexp) = pristine {
        regexp.for_each_match(vm, subject, |captures| texts.push(vm, captures.text(vm, subject, 0)?))?;
    } else {
        vm.set(object, atom::lastIndex, 0)?;
        while let Some(result) = execute(vm, object, subject)? {
            texts.push(vm, pass_match(vm, object, result, subject, flags)?)?;
        }
    }
    Ok(if texts.len(vm) == 0 { Value::NULL } else { texts.into() })
}

/// The fields of the iterator. The matcher is `undefined` once it is done.
const MATCHER: u32 = 0;
const SUBJECT: u32 = 1;
const FLAGS: u32 = 2;

pub fn match_all(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    let (matcher, flags) = match RegExp::pristine_with_species(vm, object) {
        Some(regexp) => (RegExp::allocate(vm, object.prototype(vm), regexp.pattern(vm))?.0, regexp.flags(vm)),
        None => {
            let species = vm.species_constructor(object, Intrinsic::RegExp)?;
            let (letters, flags) = read_flags(vm, object)?;
            (vm.construct(species, &[object.into(), letters.into()])?, flags)
        }
    };
    vm.set(matcher, atom::lastIndex, vm.to_length(vm.get(object, atom::lastIndex)?)?)?;
    let fields = [matcher.into(), subject.into(), flags.0.into()];
    Ok(vm.new_iterator(Intrinsic::RegExpStringIteratorPrototype, next_match, &fields)?.into())
}

fn next_match(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
    let Some(matcher) = iterator.get(vm, MATCHER).as_object() else { return Ok(None) };
    let subject = JsString::at(iterator.get(vm, SUBJECT).payload());
    let flags = Flags(iterator.get(vm, FLAGS).payload() as u8);
    let result = execute(vm, matcher, subject)?;
    match result.filter(|_| flags.has(Flags::GLOBAL)) {
        Some(result) => _ = pass_match(vm, matcher, result, subject, flags)?,
        None => iterator.set(vm, MATCHER, Value::UNDEFINED),
    }
    Ok(result.map(Value::from))
}

pub fn search(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    if let Some(regexp) = RegExp::pristine(vm, object) {
        let found = find(vm, regexp.pattern(vm), subject, 0, regexp.flags(vm).has(Flags::STICKY))?;
        return Ok(found.map_or(Value::int(-1), |captures| captures.whole().start.into()));
    }
    let swap_last_index = |wanted: Value| {
        let current = vm.get(object, atom::lastIndex)?;
        if !vm.same_value(current, wanted)? {
            vm.set(object, atom::lastIndex, wanted)?;
        }
        Ok(current)
    };
    let previous = swap_last_index(Value::int(0))?;
    let result = execute(vm, object, subject)?;
    swap_last_index(previous)?;
    result.map_or(Ok(Value::int(-1)), |result| vm.get(result, atom::index))
}
