//! Running a regular expression once, and the array that describes the match.

use alloc::vec::Vec;

use porf_abi::layout::object;

use super::pattern::Pattern;
use super::state::State;
use super::{RegExp, this_object};
use crate::regex::{Allowance, Captures, Flags, Native, TooLarge, advance};
use crate::{Call, Gc, JsString, Key, Object, Prototype, Result, Value, Vm, atom, attribute};

/// Finds a match, and records it as the last one. The captures are good until the next match.
#[inline(always)]
pub(super) fn find<'a>(
    vm: Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    start: u64,
    sticky: bool,
) -> Result<Option<Captures<'a>>> {
    if start > subject.len(vm) as u64 {
        return Ok(None);
    }
    vm.view(subject)?;
    let Some(native) = pattern.get(vm).native else { return interpret(vm, pattern, subject, start as usize, sticky) };
    match native.find(vm, subject, start as usize, sticky) {
        Some(false) => Ok(None),
        Some(true) => record(vm, subject, native.group_count(vm), |kept| Native::read(vm, subject, kept)).map(Some),
        None => interpret(vm, pattern, subject, start as usize, sticky),
    }
}

#[inline(never)]
fn interpret<'a>(
    vm: Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    start: usize,
    sticky: bool,
) -> Result<Option<Captures<'a>>> {
    let allowance = Allowance { has_room: &|bytes| vm.catch(vm.check_room(bytes)).is_ok(), halt: vm.halt_flag() };
    match pattern.regex(vm)?.find(subject.flat_view(vm), start, sticky, allowance) {
        Ok(None) => Ok(None),
        Ok(Some(Captures(found))) => {
            record(vm, subject, found.len(), |kept| kept.iter_mut().zip(found).for_each(|(to, from)| *to = *from))
                .map(Some)
        }
        Err(TooLarge) => Err(vm.range_error("The regular expression needs too much memory to match")),
    }
}

#[inline(always)]
fn record<'a>(vm: Vm, subject: JsString, groups: usize, fill: impl FnOnce(&mut [[u32; 2]])) -> Result<Captures<'a>> {
    let state = State::get(vm)?.get_mut(vm);
    if state.room.len() < groups {
        state.make_room(vm, groups)?;
    }
    (state.subject, state.input, state.groups) = (subject, subject, groups);
    fill(&mut state.room[..groups]);
    Ok(state.captures())
}

impl RegExp {
    /// RegExpBuiltinExec, up to making the array.
    #[inline(always)]
    pub(super) fn run<'a>(self, vm: Vm, subject: JsString) -> Result<Option<Captures<'a>>> {
        let address = self.last_index_address(vm);
        let Some((address, index @ 0..)) = address.and_then(|at| Some((at, vm.load::<Value>(at).as_int()?))) else {
            return self.run_slowly(vm, subject);
        };
        self.run_from(vm, subject, index as u64, |end| {
            vm.store(address, Value::int(end as i32));
            Ok(())
        })
    }

    #[inline(never)]
    fn run_slowly<'a>(self, vm: Vm, subject: JsString) -> Result<Option<Captures<'a>>> {
        let index = vm.to_length(vm.get(self.0, atom::lastIndex)?)?;
        self.run_from(vm, subject, index, |end| self.set_last_index(vm, end))
    }

    #[inline(always)]
    fn run_from<'a>(
        self,
        vm: Vm,
        subject: JsString,
        last_index: u64,
        set_last_index: impl FnOnce(usize) -> Result<()>,
    ) -> Result<Option<Captures<'a>>> {
        let flags = self.flags(vm);
        let resumes = flags.has(Flags::GLOBAL | Flags::STICKY);
        let found =
            find(vm, self.pattern(vm), subject, if resumes { last_index } else { 0 }, flags.has(Flags::STICKY))?;
        if resumes {
            set_last_index(found.map_or(0, |captures| captures.whole().end))?;
        }
        Ok(found)
    }

    /// RegExpBuiltinExec.
    #[inline(always)]
    pub(super) fn exec(self, vm: Vm, subject: JsString) -> Result<Option<Object>> {
        self.run(vm, subject)?.map(|captures| describe(vm, self.pattern(vm).get(vm), subject, captures)).transpose()
    }

    /// The groups of each match; see [`Self::for_each_match`].
    #[inline(never)]
    pub(super) fn run_all(self, vm: Vm, subject: JsString) -> Result<Vec<[u32; 2]>> {
        let mut all = Vec::new();
        self.for_each_match(vm, subject, |captures| {
            if all.len() + captures.0.len() > all.capacity() {
                vm.check_room(2 * (all.len() + captures.0.len()) * size_of::<[u32; 2]>())?;
                all.reserve(captures.0.len().max(16));
            }
            captures.0.iter().for_each(|&bounds| all.push(bounds));
            Ok(())
        })?;
        Ok(all)
    }

    /// Visits each match of a pristine object if it is global, or else the first. `visit` must run no JS.
    #[inline(always)]
    pub(super) fn for_each_match(
        self,
        vm: Vm,
        subject: JsString,
        mut visit: impl FnMut(Captures) -> Result<()>,
    ) -> Result<()> {
        let flags = self.flags(vm);
        let (repeats, sticky) = (flags.has(Flags::GLOBAL), flags.has(Flags::STICKY));
        if sticky && !repeats {
            return self.run_slowly(vm, subject)?.map_or(Ok(()), visit);
        } else if repeats {
            self.set_last_index(vm, 0)?;
        }
        let mut start = 0;
        while let Some(captures) = find(vm, self.pattern(vm), subject, start, sticky)? {
            visit(captures)?;
            start = match captures.whole() {
                _ if !repeats => break,
                whole if whole.is_empty() => advance(flags, subject.flat_view(vm), whole.end as u64),
                whole => whole.end as u64,
            };
        }
        Ok(())
    }
}

/// The object of named groups, or `undefined` if there are none. `values` has an item for each group.
pub(super) fn named_groups(vm: Vm, pattern: &Pattern, values: &[Value]) -> Result {
    let Some(names) = pattern.names else { return Ok(Value::UNDEFINED) };
    let groups = vm.new_object_with(Prototype::NULL, names.count(vm) as usize / 2)?;
    for &[name, group] in names.items(vm).as_chunks().0 {
        let (name, value) = (Key::unpack(name), values.get(group.payload() as usize).and_then(|value| value.defined()));
        // Of several groups with one name, at most one has matched.
        if value.is_some() || !vm.has_own_property(groups, name)? {
            vm.create_data_property(groups, name, value.unwrap_or(Value::UNDEFINED))?;
        }
    }
    Ok(groups.into())
}

#[inline(never)]
fn describe(vm: Vm, pattern: &Pattern, subject: JsString, captures: Captures) -> Result<Object> {
    let texts = vm.array_of(captures.0.len(), |group| captures.text(vm, subject, group))?;
    let named = if pattern.names.is_some() { named_groups(vm, pattern, texts.items(vm))? } else { Value::UNDEFINED };
    let values = [Value::int(captures.whole().start as i32), subject.into(), named];
    let (result, state) = (texts.object(), State::get(vm)?);
    if let Some(shape) = state.get(vm).result_shape {
        let overflow = vm.new_values(values.len())?;
        vm.store(overflow.item_address(0), values);
        vm.store(result.address() + object::OVERFLOW, overflow);
        result.set_shape(vm, shape);
    } else {
        for (key, value) in [atom::index, atom::input, atom::groups].into_iter().zip(values) {
            vm.add_property(result, key, value, attribute::PLAIN)?;
        }
        let shape = result.shape(vm);
        state.get_mut(vm).result_shape = (shape.flags == 0 && shape.capacity == 0).then(|| result.shape_id(vm));
    }
    if pattern.flags.has(Flags::INDICES) {
        vm.add_property(result, atom::indices, indices(vm, pattern, captures)?, attribute::PLAIN)?;
    }
    Ok(result)
}

/// MakeMatchIndicesIndexPairArray.
#[inline(never)]
fn indices(vm: Vm, pattern: &Pattern, captures: Captures) -> Result {
    let pairs = vm.new_array(captures.0.len())?;
    for group in 0..captures.0.len() {
        let pair = captures.get(group).map(|range| vm.array_from(&[range.start.into(), range.end.into()]));
        pairs.push(vm, pair.transpose()?.map_or(Value::UNDEFINED, Value::from))?;
    }
    vm.add_property(pairs.object(), atom::groups, named_groups(vm, pattern, pairs.items(vm))?, attribute::PLAIN)?;
    Ok(pairs.into())
}

/// RegExpExec.
#[inline(never)]
pub(super) fn execute(vm: Vm, object: Object, subject: JsString) -> Result<Option<Object>> {
    let method = if RegExp::pristine(vm, object).is_some() { Value::UNDEFINED } else { vm.get(object, atom::exec)? };
    if !method.is_callable(vm) {
        return RegExp(vm.this_of_class(object.into(), crate::Class::RegExp)?).exec(vm, subject);
    }
    let result = vm.call(method, object, &[subject.into()])?;
    if result.is_null() { Ok(None) } else { vm.require_object(result, "What exec gives, unless it is null,").map(Some) }
}

/// Gives the text of a global match, and moves `lastIndex` on if that is empty.
pub(super) fn pass_match(vm: Vm, object: Object, result: Object, subject: JsString, flags: Flags) -> Result<JsString> {
    let text = vm.to_string(vm.get_index(result, 0)?)?;
    if text.is_empty(vm) {
        let index = vm.to_length(vm.get(object, atom::lastIndex)?)?;
        vm.set(object, atom::lastIndex, advance(flags, vm.view(subject)?, index))?;
    }
    Ok(text)
}

pub fn exec(vm: Vm, call: &Call) -> Result {
    Ok(RegExp::this(vm, call)?.exec(vm, vm.to_string(call.arg(0))?)?.into())
}

pub fn test(vm: Vm, call: &Call) -> Result {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    Ok(match RegExp::pristine(vm, object) {
        Some(regexp) => regexp.run(vm, subject)?.is_some(),
        None => execute(vm, object, subject)?.is_some(),
    }
    .into())
}
