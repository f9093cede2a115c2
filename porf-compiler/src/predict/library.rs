//! What calls of built-ins do to the analysis.

use porf_abi::intrinsics::Intrinsic;

use super::arithmetic::{self, bits_of, to_number};
use super::builtins::{Builtin, Visit, typed_array_kind};
use super::calls::Arguments;
use super::types::*;
use super::{Cell, Prediction};
use crate::ir::{BinaryOp, FloatOp, IntOp, Range, StringId, Value};
use porf_abi::functions::RuntimeFn;

const INDEX: Type = Type::int(Range::LENGTH);

impl Prediction<'_> {
    /// The arrays that an instruction makes, which get these elements.
    pub(super) fn new_array(&mut self, site: Value, elements: Type, sized: bool) -> Type {
        let array = Object::Array(self.current, site);
        self.store(array, None, elements);
        if sized {
            self.raise(Cell::Sized(array));
        }
        self.sets.only(array)
    }

    pub(super) fn insert(&mut self, receiver: Type, values: &[Type]) {
        for &value in values {
            self.set_element(receiver, INDEX, value);
        }
        for array in self.each(receiver) {
            self.raise(Cell::Pushed(array));
        }
    }

    pub(super) fn call_intrinsic(&mut self, site: Value, intrinsic: Intrinsic, arguments: &Arguments) -> Type {
        match (intrinsic, arguments.new_target) {
            (_, Some(target)) if self.objects(target) != [Object::Intrinsic(intrinsic)] => self.call_unknown(arguments),
            (Intrinsic::Array, _) if arguments.given.len() == 1 => self.new_array(site, Type::NONE, true),
            (Intrinsic::Array, _) => {
                let elements = arguments.given.iter().fold(Type::NONE, |all, &element| self.join(all, element));
                self.new_array(site, elements, false)
            }
            (Intrinsic::String, None) => Type::STRING,
            (Intrinsic::Boolean, None) => Type::BOOLEAN,
            (Intrinsic::Number, None) => to_number(arguments.get(0)),
            _ => match typed_array_kind(intrinsic) {
                Some(kind) => self.sets.only(Object::TypedArray(kind)),
                None => self.call_unknown(arguments),
            },
        }
    }

    pub(super) fn call_method(&mut self, site: Value, owner: Intrinsic, key: StringId, arguments: &Arguments) -> Type {
        let Some(builtin) = self.builtin(owner, key) else { return self.call_unknown(arguments) };
        let (receiver, first) = (arguments.this.without(ABSENT), arguments.get(0));
        let spread = Some(arguments.further).filter(|further| !further.is(UNDEFINED));
        let all: Vec<Type> = arguments.given.iter().copied().chain(spread).collect();
        if owner == Intrinsic::ArrayPrototype {
            self.enter_loop(site, key, arguments);
        }
        match builtin {
            Builtin::Constant(_) => Type::NONE,
            Builtin::Math(RuntimeFn::MathPow, _) => {
                arithmetic::binary(BinaryOp::Exponentiate, first, arguments.get(1), false)
            }
            Builtin::Float(FloatOp::Sign) => Type::NUMBER,
            Builtin::Float(_) | Builtin::Math(..) => Type::FLOAT,
            Builtin::Rounding(_) if to_number(first).is(INT | NEGATIVE_ZERO | WIDE) => to_number(first),
            Builtin::Rounding(FloatOp::Floor) => Type::int(UNBOUNDED),
            Builtin::Rounding(_) => Type::int(UNBOUNDED).with(NEGATIVE_ZERO),
            Builtin::Either(op, _) => self.either(op, &all),
            Builtin::Bits(op, _) => {
                Type::int(op.range(bits_of(to_number(first)), bits_of(to_number(arguments.get(1)))))
            }
            Builtin::CharCodeAt => Type::int(Range::CODE_UNIT),
            Builtin::CharAt | Builtin::FromCharCode => Type::STRING,
            Builtin::IsInteger | Builtin::IsArray => Type::BOOLEAN,
            Builtin::Push | Builtin::Unshift => {
                self.insert(receiver, &all);
                INDEX
            }
            Builtin::Pop | Builtin::Element => self.element_or_missing(site, receiver),
            Builtin::Gives(result) => {
                // Of these only `replace` and `stringify` take a function, and they call it.
                all.iter()
                    .filter(|&&argument| self.only_function(argument).is_some())
                    .copied()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|callback| self.escape(callback));
                result
            }
            Builtin::GivesArray(elements) => self.new_array(site, elements, true),
            Builtin::Same => receiver,
            Builtin::Inserts(skipped) => {
                self.insert(receiver, all.get(skipped..).unwrap_or_default());
                receiver
            }
            Builtin::Fill => {
                self.insert(receiver, &[first]);
                receiver
            }
            Builtin::Concat => {
                let elements = all.iter().chain([&receiver]).fold(Type::NONE, |elements, &part| {
                    let arrays =
                        part.is_object() && self.objects(part).iter().all(|object| matches!(object, Object::Array(..)));
                    let added = if arrays { self.elements(part) } else { part };
                    self.join(elements, added)
                });
                self.new_array(site, elements, true)
            }
            Builtin::Sort => {
                let element = self.elements(receiver);
                self.call_back(site, first, &[element, element]);
                receiver
            }
            Builtin::Visits(visit) => {
                let element = self.elements(receiver);
                let result = self.call_back(site, first, &[element, INDEX, receiver]);
                match visit {
                    Visit::Map if owner == Intrinsic::ArrayPrototype => self.new_array(site, result, true),
                    Visit::Map | Visit::Filter => receiver,
                    Visit::Find => element.with(UNDEFINED),
                    Visit::Gives(result) => result,
                }
            }
            Builtin::Reduce => {
                let element = self.elements(receiver);
                let cell = Cell::Total(self.current, site);
                self.write(cell, arguments.given.get(1).copied().unwrap_or(element));
                let total = self.read(cell);
                let next = self.call_back(site, first, &[total, element, INDEX, receiver]);
                self.write(cell, next);
                total
            }
            Builtin::From => {
                let array_like = self.objects(first).iter().any(|object| matches!(object, Object::Literal(..)));
                let mut element = if array_like { Type::UNDEFINED } else { self.elements(first) };
                if let Some(&map) = arguments.given.get(1) {
                    element = self.call_back(site, map, &[element, INDEX]);
                }
                match typed_array_kind(owner) {
                    Some(kind) => self.sets.only(Object::TypedArray(kind)),
                    None => self.new_array(site, element, true),
                }
            }
            Builtin::Call => self.call(
                site,
                receiver,
                &Arguments { this: first, given: arguments.given.get(1..).unwrap_or_default(), ..*arguments },
            ),
            Builtin::Reshapes => {
                self.reshape(first);
                self.call_unknown(arguments)
            }
        }
    }

    /// Follows a call into the function that may stand for the method, if its callback is known.
    fn enter_loop(&mut self, site: Value, key: StringId, arguments: &Arguments) {
        let Some(&function) = self.program.loops.get(&key) else { return };
        let (array, callback) = (arguments.this.without(ABSENT), arguments.get(0).without(ABSENT));
        let is_plain =
            array.is_object() && self.objects(array).iter().all(|object| matches!(object, Object::Array(..)));
        let fits = arguments.given.len() + 1 == self.program.function(function).length as usize;
        if is_plain && fits && self.only_function(callback).is_some() {
            let given = [&[array, callback], &arguments.given[1..]].concat();
            let context = self.enter(function, &Arguments::plain(&given), true);
            self.contexts[self.current.0 as usize].callees.insert((site, function), context);
        }
    }

    fn call_back(&mut self, site: Value, callback: Type, given: &[Type]) -> Type {
        if callback.is(UNDEFINED) { Type::NONE } else { self.call(site, callback, &Arguments::plain(given)) }
    }

    /// An element, or `undefined` too if the program looks for that.
    pub(super) fn element_or_missing(&mut self, site: Value, receiver: Type) -> Type {
        let element = self.get_element(receiver, INDEX);
        self.or_missing(site, element)
    }

    pub(super) fn or_missing(&self, site: Value, found: Type) -> Type {
        let tested = self.facts(self.context(self.current).function).is_tested(site);
        if tested { found.with(UNDEFINED) } else { found }
    }

    fn either(&mut self, op: IntOp, arguments: &[Type]) -> Type {
        let numbers = || arguments.iter().map(|&argument| to_number(argument));
        let any = numbers().fold(Type::NONE, |all, number| self.join(all, number));
        let ranges = numbers().map(|number| number.range);
        match op {
            _ if arguments.is_empty() => Type::FLOAT,
            _ if !any.is(INT | NEGATIVE_ZERO) => any,
            IntOp::Abs => Type::int(op.range(any.range, any.range)),
            _ => Type { range: ranges.reduce(|a, b| op.range(a, b)).unwrap_or(any.range), ..any },
        }
    }
}
