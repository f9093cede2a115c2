//! A source and flags, which are compiled when they are first matched.

use crate::regex::{Captures, Flags, Regex, Syntax};
use crate::{Gc, Intrinsic, JsString, List, Payload, Result, Throw, Tracer, Value, Values, View, Vm};

/// An estimate of the memory that it takes to check or compile each code unit of a pattern.
const BYTES_PER_UNIT: usize = 256;

pub(super) struct Pattern {
    /// Interned.
    pub source: JsString,
    pub flags: Flags,
    /// Once it is compiled: the packed key and the number of each named group.
    pub names: Option<Values>,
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
        let pattern = Self { source, flags, names: None, regex: None };
        if !checked {
            pattern.syntax(vm)?.check().map_err(|reason| pattern.invalid(vm, &reason))?;
        }
        Gc::new(vm, pattern)
    }

    fn invalid(&self, vm: Vm, reason: &str) -> Throw {
        const TEMPLATE: &str = "Invalid regular expression: /{}/: {}";
        let throw = |reason: JsString| vm.error(Intrinsic::SyntaxError, TEMPLATE, &[self.source.into(), reason.into()]);
        vm.string(reason).map_or(Throw, throw)
    }

    /// Throws unless there is the memory and the stack to work on the pattern.
    fn syntax(&self, vm: Vm) -> Result<Syntax> {
        vm.check_room(self.source.len(vm).saturating_mul(BYTES_PER_UNIT))?;
        let syntax = Syntax::new(vm.view(self.source)?, self.flags);
        if vm.stack_room() < syntax.stack_needed() as u64 { Err(vm.stack_overflow()) } else { Ok(syntax) }
    }
}

impl Gc<Pattern> {
    #[inline(always)]
    pub(super) fn regex<'a>(self, vm: Vm) -> Result<&'a mut Regex> {
        self.get_mut(vm).regex.as_mut().map_or_else(|| self.compile(vm), Ok)
    }

    #[cold]
    fn compile<'a>(self, vm: Vm) -> Result<&'a mut Regex> {
        let pattern = self.get(vm);
        pattern.syntax(vm)?;
        let regex = Regex::new(vm.view(pattern.source)?, pattern.flags);
        let regex = regex.ok_or_else(|| pattern.invalid(vm, "It cannot be compiled"))?;
        self.charge(vm, regex.size())?;
        let mut names = List::<Value>::new();
        for (name, group) in &regex.names {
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
    #[inline]
    pub(super) fn text(self, vm: Vm, subject: JsString, group: usize) -> Result {
        self.get(group).map_or(Ok(Value::UNDEFINED), |range| Ok(vm.substring(subject, range.start, range.end)?.into()))
    }
}
