//! A source and flags, which were compiled with the program, or are when they are first matched.

use alloc::vec::Vec;

use crate::regex::{Captures, Flags, Native, Regex, Syntax};
use crate::{Gc, Intrinsic, JsString, List, Payload, Result, Throw, Tracer, Value, Values, View, Vm};

/// An estimate of the memory that it takes to check or compile each code unit of a pattern.
const BYTES_PER_UNIT: usize = 256;

pub(super) struct Pattern {
    /// Interned.
    pub source: JsString,
    pub flags: Flags,
    /// Once it is compiled: the packed key and the number of each named group.
    pub names: Option<Values>,
    pub native: Option<Native>,
    regex: Option<Regex>,
}

impl Payload for Pattern {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(self.source);
        self.names.inspect(|&names| tracer.value(names));
    }
}

impl Pattern {
    /// `checked` says that the syntax is known to be right.
    pub fn create(vm: Vm, source: JsString, flags: Flags, checked: bool) -> Result<Gc<Self>> {
        let native = Native::of(vm, source, flags);
        let pattern = Self { source, flags, names: None, native, regex: None };
        if !checked && native.is_none() {
            pattern.syntax(vm)?.1.check().map_err(|reason| pattern.invalid(vm, &reason))?;
        }
        let pattern = Gc::new(vm, pattern)?;
        if native.is_some_and(|native| native.has_names(vm)) {
            pattern.compile(vm)?;
        }
        Ok(pattern)
    }

    /// Whether it is known to have no named groups.
    pub fn lacks_names(&self) -> bool {
        self.names.is_none() && (self.native.is_some() || self.regex.is_some())
    }

    fn invalid(&self, vm: Vm, reason: &str) -> Throw {
        const TEMPLATE: &str = "Invalid regular expression: /{}/: {}";
        let throw = |reason: JsString| vm.error(Intrinsic::SyntaxError, TEMPLATE, &[self.source.into(), reason.into()]);
        vm.string(reason).map_or(Throw, throw)
    }

    /// Throws unless there is the memory and the stack to work on the pattern.
    fn syntax(&self, vm: Vm) -> Result<(Vec<u16>, Syntax)> {
        let bytes = self.source.len(vm).saturating_mul(BYTES_PER_UNIT);
        vm.check_room(bytes)?;
        let source: Vec<u16> = vm.view(self.source)?.units().collect();
        vm.check_room(bytes.saturating_add(Syntax::property_memory(&source, self.flags)))?;
        let syntax = Syntax::new(&source, self.flags);
        if vm.stack_room() < syntax.stack_needed() as u64 { Err(vm.stack_overflow()) } else { Ok((source, syntax)) }
    }
}

impl Gc<Pattern> {
    #[inline(always)]
    pub(super) fn regex<'a>(self, vm: Vm) -> Result<&'a mut Regex> {
        self.get_mut(vm).regex.as_mut().map_or_else(|| self.compile(vm), Ok)
    }

    /// With the whole match.
    #[inline]
    pub(super) fn group_count(self, vm: Vm) -> Result<usize> {
        match self.get(vm).native {
            Some(native) => Ok(native.group_count(vm)),
            None => Ok(self.regex(vm)?.program.group_count as usize),
        }
    }

    #[cold]
    fn compile<'a>(self, vm: Vm) -> Result<&'a mut Regex> {
        let pattern = self.get(vm);
        let source = pattern.syntax(vm)?.0;
        let regex = Regex::new(&source, pattern.flags).ok_or_else(|| pattern.invalid(vm, "It cannot be compiled"))?;
        self.charge(vm, regex.program.size() + Syntax::property_memory(&source, pattern.flags))?;
        let mut names = List::<Value>::new();
        for (name, group) in &regex.program.names {
            names.extend(vm, &[vm.string_key(vm.string_from(View::Wide(name))?)?.packed(), (*group).into()])?;
        }
        let names = if names.is_empty() { None } else { Some(vm.values_from(&names)?) };
        let pattern = self.get_mut(vm);
        pattern.names = names;
        Ok(pattern.regex.insert(regex))
    }
}

impl Captures<'_> {
    /// `undefined` if the group took no part.
    #[inline(always)]
    pub(super) fn text(self, vm: Vm, subject: JsString, group: usize) -> Result {
        self.get(group).map_or(Ok(Value::UNDEFINED), |range| Ok(vm.substring(subject, range.start, range.end)?.into()))
    }
}
