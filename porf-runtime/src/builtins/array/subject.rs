//! What an array method works on.

use core::ops::Range;

use porf_abi::builtins::array::TYPED;

use crate::builtins::typed_array::validate;
use crate::{Call, Class, DenseArray, Object, Result, TypedArray, Value, Vm};

/// An array-like object or a typed array, with the length that it had at the start.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub object: Object,
    pub length: u64,
    /// Set in the methods of typed arrays, which skip no index.
    pub typed: Option<TypedArray>,
}

impl Subject {
    /// The receiver of a method whose variant may have [`TYPED`].
    #[inline]
    pub fn of(vm: Vm, call: &Call) -> Result<Self> {
        if call.variant(vm) & TYPED == 0 {
            return Self::array_like(vm, call.this);
        }
        Ok(Self::typed(vm, validate(vm, call.this)?))
    }

    pub fn typed(vm: Vm, array: TypedArray) -> Self {
        Self { object: array.object(), length: array.len(vm) as u64, typed: Some(array) }
    }

    /// ToObject and LengthOfArrayLike.
    #[inline]
    pub fn array_like(vm: Vm, value: Value) -> Result<Self> {
        match value.of_class(vm, Class::Array) {
            Some(object) => Ok(Self { object, length: object.array_length(vm).into(), typed: None }),
            None => Self::other(vm, value),
        }
    }

    #[inline(never)]
    fn other(vm: Vm, value: Value) -> Result<Self> {
        let object = vm.to_object(value)?;
        Ok(Self { object, length: vm.length_of(object)?, typed: None })
    }

    /// The array, if it is dense and its length is still the same.
    #[inline]
    pub fn dense(self, vm: Vm) -> Option<DenseArray> {
        vm.as_dense(self.object).filter(|array| array.len(vm) as u64 == self.length)
    }

    /// A dense element is an own data property, whatever else is true of the array.
    #[inline(always)]
    fn dense_element(self, vm: Vm, index: u64) -> Option<Value> {
        let within = self.object.is(vm, Class::Array) && index < self.object.element_capacity(vm).into();
        within.then(|| vm.load::<Value>(self.object.elements(vm) + 8 * index as u32))?.present()
    }

    /// Get.
    #[inline(always)]
    pub fn get(self, vm: Vm, index: u64) -> Result {
        self.dense_element(vm, index).map_or_else(|| get_slowly(vm, self.object, index), Ok)
    }

    /// HasProperty, and if so Get.
    #[inline(always)]
    pub fn find(self, vm: Vm, index: u64) -> Result<Option<Value>> {
        match self.dense_element(vm, index) {
            None if self.typed.is_some() => get_slowly(vm, self.object, index).map(Some),
            None => find_slowly(vm, self.object, index).map(Value::present),
            element => Ok(element),
        }
    }

    /// The elements that it has in a range.
    #[inline(always)]
    pub fn elements_in(self, range: Range<u64>, backwards: bool) -> Elements {
        Elements { subject: self, range, backwards }
    }

    #[inline(always)]
    pub fn elements(self) -> Elements {
        self.elements_in(0..self.length, false)
    }

    /// A position as `at` and `with` take it. It may lie past the end.
    pub fn position(self, vm: Vm, relative: Value) -> Result<Option<u64>> {
        let relative = vm.to_integer(relative)?;
        Ok(if relative < 0.0 { self.length.checked_sub(-relative as u64) } else { Some(relative as u64) })
    }

    /// The start and the end as `slice` takes them, with the end not before the start.
    pub fn range(self, vm: Vm, start: Value, end: Value) -> Result<(u64, u64)> {
        let start = vm.to_relative_index(start, self.length, 0)?;
        Ok((start, vm.to_relative_index(end, self.length, self.length)?.max(start)))
    }
}

/// Looks for each element only when it is asked, since the program may change them in between.
pub(crate) struct Elements {
    subject: Subject,
    range: Range<u64>,
    backwards: bool,
}

impl Elements {
    /// Gives an element and its index.
    #[inline(always)]
    pub fn next(&mut self, vm: Vm) -> Result<Option<(Value, u64)>> {
        while let Some(index) = if self.backwards { self.range.next_back() } else { self.range.next() } {
            match self.subject.find(vm, index)? {
                Some(element) => return Ok(Some((element, index))),
                None => self.range = vm.skip_gap(self.subject.object, self.range.clone(), self.backwards),
            }
        }
        Ok(None)
    }
}

#[inline(never)]
fn get_slowly(vm: Vm, object: Object, index: u64) -> Result {
    match object.value().as_typed_array(vm) {
        Some(array) => Ok(array.get(vm, index.try_into().unwrap_or(usize::MAX))?.unwrap_or(Value::UNDEFINED)),
        None => vm.get(object, vm.index_key(index)?),
    }
}

/// Gives a hole if there is no such element.
#[inline(never)]
fn find_slowly(vm: Vm, object: Object, index: u64) -> Result {
    if vm.as_dense(object).is_some() && index <= crate::MAX_INDEX.into() {
        return Ok(Value::HOLE);
    }
    let key = vm.index_key(index)?;
    let own =
        key.as_index().filter(|_| object.is(vm, Class::Object)).and_then(|index| object.element_address(vm, index));
    if let Some(element) = own.and_then(|address| vm.load::<Value>(address).present()) {
        return Ok(element);
    }
    if vm.has_property(object, key)? { vm.get(object, key) } else { Ok(Value::HOLE) }
}
