//! Equality, order and `instanceof`.

use core::cmp::Ordering;

use crate::{Hint, Intrinsic, Object, Prototype, Result, Unboxed, Value, Vm, atom, symbol};

impl Vm {
    /// IsStrictlyEqual. It throws only if flattening a rope runs out of memory.
    #[inline]
    pub fn strict_equals(self, left: Value, right: Value) -> Result<bool> {
        self.equals_at_a_glance(left, right).map_or_else(|| self.cells_equal(left, right), Ok)
    }

    /// IsStrictlyEqual, unless that depends on the contents of two strings or two BigInts.
    #[inline(always)]
    pub(crate) fn equals_at_a_glance(self, left: Value, right: Value) -> Option<bool> {
        let is_double = |value: Value| value.tag() < porf_abi::value::INT;
        if is_double(left) || is_double(right) {
            return Some(left.as_number() == right.as_number());
        }
        if left == right || left.tag() != right.tag() {
            return Some(left == right);
        }
        match (left.as_string(), right.as_string()) {
            (Some(left), Some(right)) => self.strings_differ_at_a_glance(left, right).then_some(false),
            _ => (!left.is_bigint()).then_some(false),
        }
    }

    #[inline]
    pub(crate) fn cells_equal(self, left: Value, right: Value) -> Result<bool> {
        match (left.unbox(), right.unbox()) {
            (Unboxed::String(left), Unboxed::String(right)) => self.strings_equal(left, right),
            (Unboxed::BigInt(left), Unboxed::BigInt(right)) => Ok(left.compare(self, right).is_eq()),
            _ => Ok(false),
        }
    }

    /// SameValue.
    pub fn same_value(self, left: Value, right: Value) -> Result<bool> {
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => Ok(Value::number(left) == Value::number(right)),
            _ => self.strict_equals(left, right),
        }
    }

    /// SameValueZero.
    #[inline]
    pub fn same_value_zero(self, left: Value, right: Value) -> Result<bool> {
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => Ok(left == right || (left.is_nan() && right.is_nan())),
            _ => self.strict_equals(left, right),
        }
    }

    /// IsLooselyEqual.
    pub fn loose_equals(self, left: Value, right: Value) -> Result<bool> {
        if left.is_nullish() || right.is_nullish() {
            Ok(left.is_nullish() && right.is_nullish())
        } else if left.tag() == right.tag() {
            self.strict_equals(left, right)
        } else if left.is_object() || right.is_object() {
            self.loose_equals(self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?)
        } else if left.is_symbol() || right.is_symbol() {
            Ok(false)
        } else {
            Ok(self.compare(left, right)? == Some(Ordering::Equal))
        }
    }

    /// The order that the relational operators go by, converting `left` first; `None` if there is none.
    pub fn compare(self, left: Value, right: Value) -> Result<Option<Ordering>> {
        let (left, right) = (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?);
        match (left.unbox(), right.unbox()) {
            (Unboxed::String(left), Unboxed::String(right)) => self.compare_strings(left, right).map(Some),
            (Unboxed::BigInt(left), Unboxed::BigInt(right)) => Ok(Some(left.compare(self, right))),
            (Unboxed::BigInt(left), Unboxed::String(right)) => {
                Ok(self.bigint_hooks()?.parse(self, right)?.map(|right| left.compare(self, right)))
            }
            (Unboxed::BigInt(left), _) => {
                Ok(self.bigint_hooks()?.compare_with_number(self, left, self.to_number(right)?))
            }
            (_, Unboxed::BigInt(_)) => Ok(self.compare(right, left)?.map(Ordering::reverse)),
            _ => Ok(self.to_number(left)?.partial_cmp(&self.to_number(right)?)),
        }
    }

    /// InstanceofOperator.
    pub fn instance_of(self, value: Value, target: Value) -> Result<bool> {
        self.check_stack()?;
        let constructor = self.require_object(target, "The right-hand side of 'instanceof'")?;
        match self.get_method(target, symbol::hasInstance)? {
            Some(method) if method.is_marked_as(self, crate::Mark::HasInstance) => {
                self.ordinary_has_instance(target, value)
            }
            Some(method) => Ok(self.to_boolean(self.call(method, target, &[value])?)),
            None => self.ordinary_has_instance(self.require_callable(constructor.into())?.into(), value),
        }
    }

    /// The same, if the caches know the constructor and no prototype on the way is a proxy or a built-in one.
    #[inline(always)]
    pub(crate) fn instance_of_at_a_glance(self, value: Value, target: Value) -> Option<bool> {
        let constructor = target.as_object().filter(|function| function.compiled_info(self).is_some())?;
        let method = self.load_cached(constructor, symbol::hasInstance)?.as_object()?;
        method.is_marked_as(self, crate::Mark::HasInstance).then_some(())?;
        let Some(mut object) = value.as_object() else { return Some(false) };
        let wanted = Prototype::from(self.load_cached(constructor, atom::prototype)?.as_object()?).canonical(self);
        loop {
            let parent = Some(object).filter(|object| !object.is_proxy(self))?.prototype(self);
            if parent == wanted || parent == Intrinsic::ObjectPrototype.into() || parent == Prototype::NULL {
                return Some(parent == wanted);
            }
            object = parent.ordinary()?;
        }
    }

    /// OrdinaryHasInstance.
    pub fn ordinary_has_instance(self, constructor: Value, value: Value) -> Result<bool> {
        let Some(function) = constructor.as_object().filter(|_| constructor.is_callable(self)) else {
            return Ok(false);
        };
        if function.is_marked_as(self, crate::Mark::Bound) {
            return self.instance_of(value, function.capture(self, 0));
        }
        let Some(object) = value.as_object() else { return Ok(false) };
        self.inherits_from(
            object,
            self.require_object(self.get(function, atom::prototype)?, "The function's prototype")?,
        )
    }

    /// Whether `prototype` is anywhere up the object's chain.
    pub fn inherits_from(self, mut object: Object, prototype: Object) -> Result<bool> {
        let wanted = Prototype::from(prototype).canonical(self);
        loop {
            if object.is_proxy(self) {
                // A proxy can make the chain endless, and recursion bounds it.
                let Some(parent) = self.get_prototype_of(object)? else { return Ok(false) };
                return Ok(parent == prototype || core::hint::black_box(self.inherits_from(parent, prototype))?);
            }
            let parent = object.prototype(self);
            if parent == wanted || parent == Intrinsic::ObjectPrototype.into() {
                return Ok(parent == wanted);
            }
            let Some(parent) = parent.object(self)? else { return Ok(false) };
            object = parent;
        }
    }
}
