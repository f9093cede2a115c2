//! Follows calls, choosing for each the context that fits its arguments.

use porf_abi::layout::ElementKind;
use porf_abi::layout::function_info::{CLASS, CONSTRUCTOR};

use super::types::*;
use super::{Cell, Context, ContextId, Prediction};
use crate::ir::{FunctionId, Op, Rep, Value};

/// Once a function has this many contexts, any further kind of call shares one more.
const MAX_CONTEXTS: usize = 12;

/// What about an argument is worth a context of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Held(Rep),
    TypedArray(ElementKind),
    TypedArrays,
    Function(FunctionId),
    Shared,
}

pub struct Arguments<'a> {
    pub this: Type,
    /// Nothing for a plain call.
    pub new_target: Option<Type>,
    pub given: &'a [Type],
    /// The type of every argument after those.
    pub further: Type,
}

impl<'a> Arguments<'a> {
    pub fn plain(given: &'a [Type]) -> Self {
        Self { this: Type::UNDEFINED, new_target: None, given, further: Type::UNDEFINED }
    }

    pub fn get(&self, index: usize) -> Type {
        self.given.get(index).copied().unwrap_or(self.further)
    }
}

impl Prediction<'_> {
    pub(super) fn class(&self, argument: Type) -> Class {
        match (self.objects(argument), argument.rep()) {
            ([Object::TypedArray(kind)], Rep::Object) => Class::TypedArray(*kind),
            ([Object::Function(function)], Rep::Object) => Class::Function(*function),
            ([Object::TypedArray(_), .., Object::TypedArray(_)], Rep::Object) => Class::TypedArrays,
            (_, Rep::Object) => Class::Held(Rep::Boxed),
            // What unknown code passes must not blur what the program's own calls do.
            _ if argument.has(UNKNOWN) => Class::Held(Rep::Unit),
            (_, rep) => Class::Held(rep),
        }
    }

    /// Passes arguments to a function. Only the host's calls are `unlimited` in their number of contexts.
    pub(super) fn enter(&mut self, id: FunctionId, arguments: &Arguments, unlimited: bool) -> ContextId {
        let function = self.program.function(id);
        let (mut inputs, mut is_narrow) = (Vec::new(), false);
        for &input in function.inputs() {
            let given = match function[input].op {
                Op::Parameter(index) => arguments.get(index as usize),
                Op::This if arguments.new_target.is_none() => arguments.this,
                Op::NewTarget => arguments.new_target.unwrap_or(Type::UNDEFINED),
                Op::Callee => self.sets.only(Object::Function(id)),
                Op::Arguments(first) => {
                    let further = arguments.further.without(UNDEFINED);
                    arguments.given.iter().skip(first as usize).fold(further, |all, &argument| self.join(all, argument))
                }
                Op::ClosureScope => Type::UNKNOWN,
                _ => Type::UNDEFINED,
            };
            let (expected, sets_apart) = match (&function[input].op, arguments.new_target) {
                (Op::NewTarget, None) | (Op::This, Some(_)) => (given, false),
                (Op::NewTarget, _) => (self.informed_input(id, input, given, false).0.without(UNDEFINED), false),
                _ => self.informed_input(id, input, given, unlimited),
            };
            inputs.push(expected);
            is_narrow |= sets_apart;
        }
        let constructs = arguments.new_target.is_some();
        let mut key: Vec<_> = inputs.iter().map(|&input| self.class(input)).collect();
        let known = self.contexts_of.entry(id).or_default();
        let find = |key: &[Class]| {
            known.iter().copied().find(|id| {
                self.contexts[id.0 as usize].key == key && self.contexts[id.0 as usize].constructs == constructs
            })
        };
        if find(&key).is_none() && known.len() >= MAX_CONTEXTS && !unlimited {
            key.fill(Class::Shared);
            is_narrow = false;
        }
        let context = find(&key).unwrap_or_else(|| {
            let context = ContextId(self.contexts.len() as u32);
            let (types, reached) = (vec![Type::NONE; function.instructions.len()], vec![false; function.blocks.len()]);
            self.contexts.push(Context {
                function: id,
                constructs,
                types,
                reached,
                callees: Default::default(),
                is_narrow,
                key,
                queued: false,
            });
            self.contexts_of.entry(id).or_default().push(context);
            self.enqueue(context);
            context
        });
        for (index, input) in inputs.into_iter().enumerate() {
            self.write(Cell::Input(context, index), input);
        }
        context
    }

    pub(super) fn enter_from_unknown(&mut self, function: FunctionId) {
        let own = self.sets.only(Object::Function(function));
        let (calls, constructs) = self.observed_ways(function);
        let is_class = self.program.function(function).flags & CLASS != 0;
        let ways = [(calls && !is_class).then_some(None), (constructs || is_class).then_some(Some(own))];
        for new_target in ways.into_iter().flatten() {
            let arguments = Arguments { this: Type::UNKNOWN, new_target, given: &[], further: Type::UNKNOWN };
            let context = self.enter(function, &arguments, true);
            self.escaped.push(context);
            self.escape(self.peek(Cell::Result(context)));
        }
    }

    pub(super) fn call(&mut self, site: Value, callee: Type, arguments: &Arguments) -> Type {
        if arguments.this.is_none() || arguments.given.iter().any(|argument| argument.is_none()) {
            return Type::NONE;
        }
        let mut result = Type::NONE;
        if callee.has(UNKNOWN) || self.settled && callee.is(ABSENT) {
            result = self.call_unknown(arguments);
        }
        for object in self.each(callee) {
            let given = match object {
                Object::Function(id)
                    if arguments.new_target.is_none() || self.program.function(id).flags & CONSTRUCTOR != 0 =>
                {
                    // Under a plain `new`, each callee is its own `new.target`.
                    let own = arguments.new_target.filter(|&target| target == callee).map(|_| self.sets.only(object));
                    let context =
                        self.enter(id, &Arguments { new_target: own.or(arguments.new_target), ..*arguments }, false);
                    self.contexts[self.current.0 as usize].callees.insert((site, id), context);
                    self.read(Cell::Result(context))
                }
                Object::Method(owner, key) => self.call_method(site, owner, key, arguments),
                Object::Intrinsic(intrinsic) => self.call_intrinsic(site, intrinsic, arguments),
                _ => Type::NONE,
            };
            result = self.join(result, given);
        }
        result
    }

    pub(super) fn call_unknown(&mut self, arguments: &Arguments) -> Type {
        for &value in arguments.given.iter().chain([&arguments.this, &arguments.further]) {
            self.escape(value);
        }
        Type::UNKNOWN
    }
}
