//! Throwing, and the checks that throw.

use porf_abi::memory;

use crate::heap::Overdraft;
use crate::{Class, Intrinsic, JsString, Object, Prototype, Result, Throw, Unboxed, Value, Vm, atom, attribute};

pub(crate) const STACK_OVERFLOW: &str = "Maximum call stack size exceeded";
pub(crate) const UNINITIALIZED: &str = "Cannot access '{}' before initialization";

impl Vm {
    #[inline]
    pub fn throw(self, value: impl Into<Value>) -> Throw {
        self.store(memory::EXCEPTION, value.into());
        Throw
    }

    /// Catches what an `Err` stands for.
    pub fn take_exception(self) -> Value {
        let exception = self.load(memory::EXCEPTION);
        self.store(memory::EXCEPTION, Value::UNDEFINED);
        exception
    }

    /// Turns an `Err` into what was thrown.
    #[inline]
    pub fn catch<T>(self, result: Result<T>) -> core::result::Result<T, Value> {
        result.map_err(|Throw| self.take_exception())
    }

    #[inline(never)]
    pub fn new_error(self, prototype: impl Into<Prototype>, message: Option<JsString>) -> Result<Object> {
        let error = self.new_instance(Class::Error, prototype, &[Value::UNDEFINED])?;
        if let Some(message) = message {
            self.add_property(error, atom::message, message.into(), attribute::HIDDEN)?;
        }
        Ok(error)
    }

    /// Throws a new error of this constructor. Each `{}` in the template shows the next value, without running JS.
    #[cold]
    #[inline(never)]
    pub fn error(self, constructor: Intrinsic, template: &str, values: &[Value]) -> Throw {
        let make = || {
            self.new_error(
                constructor.prototype_property().unwrap_or(Intrinsic::ErrorPrototype),
                Some(self.format(template, values)?),
            )
        };
        make().map_or(Throw, |error| self.throw(error))
    }

    fn format(self, mut template: &str, values: &[Value]) -> Result<JsString> {
        let mut text = JsString::EMPTY;
        for &value in values {
            let gap = template.as_bytes().windows(2).position(|pair| pair == b"{}");
            let Some((before, after)) = gap.and_then(|gap| template.get(..gap).zip(template.get(gap + 2..))) else {
                break;
            };
            text = self.concat(self.concat(text, self.string(before)?)?, self.describe(value)?)?;
            template = after;
        }
        self.concat(text, self.string(template)?)
    }

    /// A few words for a value in a message. It runs no JS.
    #[inline(never)]
    pub fn describe(self, value: Value) -> Result<JsString> {
        const MAX_QUOTED: usize = 200;
        match value.unbox() {
            Unboxed::Object(object) => self.string(match object.class(self) {
                Class::Function => "[function]",
                Class::Array => "[array]",
                _ => "[object]",
            }),
            Unboxed::Symbol(symbol) if symbol.is_private(self) => {
                Ok(symbol.description(self)?.unwrap_or(JsString::EMPTY))
            }
            Unboxed::Symbol(symbol) => symbol.to_string(self),
            Unboxed::String(string) if string.len(self) > MAX_QUOTED => {
                self.concat(self.substring(string, 0, MAX_QUOTED)?, self.string("...")?)
            }
            _ => self.to_string(value),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn type_error(self, message: &str) -> Throw {
        self.error(Intrinsic::TypeError, message, &[])
    }

    /// See [`Vm::error`].
    #[cold]
    pub fn type_error_with(self, template: &str, values: &[Value]) -> Throw {
        self.error(Intrinsic::TypeError, template, values)
    }

    #[cold]
    pub fn range_error(self, message: &str) -> Throw {
        self.error(Intrinsic::RangeError, message, &[])
    }

    #[cold]
    pub fn syntax_error(self, message: &str) -> Throw {
        self.error(Intrinsic::SyntaxError, message, &[])
    }

    /// The ReferenceError for a binding that is used before it is initialised.
    #[cold]
    pub(crate) fn uninitialized(self, name: Value) -> Throw {
        self.error(Intrinsic::ReferenceError, UNINITIALIZED, &[name])
    }

    #[cold]
    pub fn stack_overflow(self) -> Throw {
        self.range_error(if self.is_halted() { "The host has stopped the program" } else { STACK_OVERFLOW })
    }

    /// A RangeError, made from memory that is kept for it; once that is gone too, a string.
    #[cold]
    #[inline(never)]
    pub fn out_of_memory(self) -> Throw {
        if core::mem::replace(&mut self.state().heap.overdraft, Overdraft::Throwing) == Overdraft::Throwing {
            return self.throw(atom::out_of_memory);
        }
        let error = self.new_error(Intrinsic::RangeErrorPrototype, Some(atom::out_of_memory.string()));
        self.state().heap.overdraft = Overdraft::Handling;
        error.map_or(Throw, |error| self.throw(error))
    }

    /// `what` starts the message, as in "The handler".
    #[inline]
    pub fn require_object(self, value: Value, what: &str) -> Result<Object> {
        value.as_object().ok_or_else(|| self.not_an_object(value, what))
    }

    #[cold]
    fn not_an_object(self, value: Value, what: &str) -> Throw {
        self.string(what)
            .map_or(Throw, |what| self.type_error_with("{} must be an object, not {}", &[what.into(), value]))
    }

    /// RequireObjectCoercible.
    #[inline]
    pub fn require_coercible(self, value: Value) -> Result {
        if value.is_nullish() {
            Err(self.type_error_with("Cannot convert {} to an object", &[value]))
        } else {
            Ok(value)
        }
    }

    #[inline]
    pub fn require_callable(self, value: Value) -> Result<Object> {
        value.of_class(self, Class::Function).ok_or_else(|| self.not_callable(value))
    }

    #[cold]
    pub(crate) fn not_callable(self, shown: Value) -> Throw {
        self.type_error_with("{} is not a function", &[shown])
    }

    #[inline]
    pub fn require_constructor(self, value: Value) -> Result<Object> {
        value.as_object().filter(|_| value.is_constructor(self)).ok_or_else(|| self.not_constructor(value))
    }

    #[cold]
    pub(crate) fn not_constructor(self, shown: Value) -> Throw {
        self.type_error_with("{} is not a constructor", &[shown])
    }

    /// RequireInternalSlot.
    #[inline]
    pub fn this_of_class(self, this: Value, class: Class) -> Result<Object> {
        this.of_class(self, class).ok_or_else(|| self.incompatible_receiver(this))
    }

    #[cold]
    pub fn incompatible_receiver(self, this: Value) -> Throw {
        self.type_error_with("Method called on incompatible receiver {}", &[this])
    }
}
