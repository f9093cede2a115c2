//! The iterator protocol, as built-ins use it.

use porf_abi::layout::object;

use crate::object::{Shape, flag};
use crate::{
    Class, DenseArray, Intrinsic, List, NativeIterator, Object, Result, Root, Throw, Value, Vm, atom, attribute, symbol,
};

/// An Iterator Record.
#[derive(Clone, Copy)]
pub struct IteratorRecord {
    pub iterator: Object,
    pub next: Value,
}

impl IteratorRecord {
    /// GetIterator, of the synchronous kind.
    pub fn open(vm: Vm, iterable: Value) -> Result<Self> {
        Self::from_method(vm, iterable, vm.iterator_method(iterable)?)
    }

    /// GetIteratorFromMethod.
    pub fn from_method(vm: Vm, iterable: Value, method: Object) -> Result<Self> {
        Self::direct(vm, vm.call_iterator_method(iterable, method)?)
    }

    /// GetIteratorDirect.
    pub fn direct(vm: Vm, iterator: Object) -> Result<Self> {
        Ok(Self { iterator, next: vm.get(iterator, atom::next)? })
    }

    /// IteratorStep: the result object, unless it says that it is done.
    pub fn step_result(self, vm: Vm) -> Result<Option<Object>> {
        let result = vm.require_iterator_result(vm.call(self.next, self.iterator, &[])?)?;
        Ok((!vm.to_boolean(vm.get(result, atom::done)?)).then_some(result))
    }

    /// IteratorStepValue.
    #[inline]
    pub fn step(self, vm: Vm) -> Result<Option<Value>> {
        if let Some(next) = self.next.as_object().filter(|next| next.native(vm).is_some())
            && let Some(iterator) = NativeIterator::with_brand(vm, self.iterator.into(), next.variant(vm))
        {
            return iterator.step(vm);
        }
        self.call_next(vm)
    }

    fn call_next(self, vm: Vm) -> Result<Option<Value>> {
        vm.unwrap_result(vm.call(self.next, self.iterator, &[])?)
    }

    /// Passes each value that is left to `visit`, and closes the iterator if that throws.
    pub fn for_each(self, vm: Vm, visit: &mut dyn FnMut(Value) -> Result<()>) -> Result<()> {
        while let Some(value) = self.step(vm)? {
            self.close_on_error(vm, visit(value))?;
        }
        Ok(())
    }

    /// IteratorClose, for a completion that is not a throw.
    pub fn close(self, vm: Vm) -> Result<()> {
        vm.close_iterator(self.iterator)
    }

    /// IfAbruptCloseIterator.
    #[inline]
    pub fn close_on_error<T>(self, vm: Vm, result: Result<T>) -> Result<T> {
        result.map_err(|Throw| self.abort(vm))
    }

    /// IteratorClose, for what is being thrown, which is thrown on.
    #[cold]
    pub fn abort(self, vm: Vm) -> Throw {
        vm.abort_iterator(self.iterator)
    }
}

const RESULT_VALUE: u32 = 0;
const RESULT_DONE: u32 = 1;

impl Vm {
    /// The `Symbol.iterator` method, or a TypeError.
    pub(crate) fn iterator_method(self, iterable: Value) -> Result<Object> {
        let method = if iterable.is_nullish() { iterable } else { self.get(iterable, symbol::iterator)? };
        method.of_class(self, Class::Function).ok_or_else(|| self.type_error_with("{} is not iterable", &[iterable]))
    }

    pub(crate) fn call_iterator_method(self, iterable: Value, method: Object) -> Result<Object> {
        self.require_object(self.call(method, iterable, &[])?, "An iterator")
    }

    #[inline]
    pub(crate) fn require_iterator_result(self, result: Value) -> Result<Object> {
        self.require_object(result, "An iterator's result")
    }

    /// The `value` of a result object, unless it says that it is done.
    pub(crate) fn unwrap_result(self, result: Value) -> Result<Option<Value>> {
        let result = self.require_iterator_result(result)?;
        if self.root(Root::ResultShape) == Some(result.shape_token(self)) {
            return Ok((!self.to_boolean(result.field(self, RESULT_DONE))).then(|| result.field(self, RESULT_VALUE)));
        }
        if self.to_boolean(self.get(result, atom::done)?) { Ok(None) } else { self.get(result, atom::value).map(Some) }
    }

    /// IteratorClose, for a completion that is not a throw.
    pub(crate) fn close_iterator(self, iterator: Object) -> Result<()> {
        match self.get_method(iterator, atom::return_)? {
            Some(method) => self.require_iterator_result(self.call(method, iterator, &[])?).map(drop),
            None => Ok(()),
        }
    }

    /// IteratorClose, for what is being thrown, which is thrown on.
    #[cold]
    pub(crate) fn abort_iterator(self, iterator: Object) -> Throw {
        let error = self.take_exception();
        _ = self.close_iterator(iterator);
        self.throw(error)
    }

    /// Whether iterating a bare array does nothing but read its length and elements.
    #[inline]
    pub fn arrays_iterate_as_usual(self) -> bool {
        self.are_pristine(&[Intrinsic::ArrayPrototype, Intrinsic::ArrayIteratorPrototype])
    }

    /// Whether it is an array or typed array whose iteration does nothing but read its length and elements.
    #[inline]
    pub fn iterates_plainly(self, object: Object) -> bool {
        let shape = object.shape(self);
        let inherits_method = |prototype: Intrinsic| {
            shape.prototype == prototype.into()
                && !shape.has(flag::EXOTIC)
                && (shape.count == 0 || object.shape_id(self).find(self, symbol::iterator).is_none())
        };
        if object.is(self, Class::Array) {
            return self.arrays_iterate_as_usual() && inherits_method(Intrinsic::ArrayPrototype);
        }
        object.value().as_typed_array(self).is_some_and(|array| {
            let prototype = Intrinsic::typed_array_prototype(array.kind(self));
            self.are_pristine(&[prototype, Intrinsic::TypedArrayPrototype, Intrinsic::ArrayIteratorPrototype])
                && inherits_method(prototype)
                && !array.is_out_of_bounds(self)
        })
    }

    /// The element that iterating an object which [`Self::iterates_plainly`] gives at this index, if any.
    #[inline]
    pub(crate) fn step_plainly(self, object: Object, index: u64) -> Result<Option<Value>> {
        if index < self.iterated_length(object)? { self.get_index(object, index).map(Some) } else { Ok(None) }
    }

    /// Closes the iterator that such an object did without, in case it has come to inherit a `return` method.
    #[inline]
    pub(crate) fn close_plainly(self, object: Object, index: Value) -> Result<()> {
        use Intrinsic::*;
        if self.are_pristine(&[ArrayIteratorPrototype, IteratorPrototype, ObjectPrototype]) {
            return Ok(());
        }
        self.close_iterator(self.array_iterator_at(object, index)?)
    }

    /// Passes each value of an iterable to `visit`, and closes the iterator if that throws.
    pub fn for_each(self, iterable: Value, visit: &mut dyn FnMut(Value) -> Result<()>) -> Result<()> {
        let Some(object) = iterable.as_object().filter(|&object| self.iterates_plainly(object)) else {
            return IteratorRecord::open(self, iterable)?.for_each(self, visit);
        };
        let mut index = 0;
        while let Some(value) = self.step_plainly(object, index)? {
            index += 1;
            if let Err(error) = self.catch(visit(value)) {
                _ = self.close_plainly(object, index.into());
                return Err(self.throw(error));
            }
        }
        Ok(())
    }

    /// Adds the values of an object that [`Self::iterates_plainly`], from `first` on, to a new array.
    pub(crate) fn append_plainly(self, target: DenseArray, source: Object, mut first: u64) -> Result<()> {
        if let Some(source) = self.as_dense(source) {
            let (start, items) = (target.len(self), source.items(self).get(first as usize..).unwrap_or_default());
            if start == 0 && items.len() > target.object().element_capacity(self) as usize {
                self.reallocate_elements(target.object(), 0, items.len() as u32)?;
            }
            target.resize(self, start + items.len())?;
            for (element, item) in target.items_mut(self)[start..].iter_mut().zip(items) {
                *element = item.present().unwrap_or(Value::UNDEFINED);
            }
            return Ok(());
        }
        while let Some(value) = self.step_plainly(source, first)? {
            target.push(self, value)?;
            first += 1;
        }
        Ok(())
    }

    /// IteratorToList of GetIterator.
    pub fn iterable_to_list(self, iterable: Value) -> Result<List> {
        let mut list = List::new();
        self.for_each(iterable, &mut |value| list.push(self, value))?;
        Ok(list)
    }

    /// CreateIteratorResultObject.
    pub fn iterator_result(self, value: Value, done: bool) -> Result {
        let Some(shape) = self.root(Root::ResultShape) else { return self.first_iterator_result(value, done) };
        let result = self.allocate_object(Shape::at(shape.payload()), object::SLOTS + 16)?;
        self.store(result.address() + object::SLOTS, [value, done.into()]);
        Ok(result.into())
    }

    /// The result object for a value, or for the end.
    #[inline]
    pub fn wrap_result(self, step: Option<Value>) -> Result {
        self.iterator_result(step.unwrap_or(Value::UNDEFINED), step.is_none())
    }

    #[cold]
    fn first_iterator_result(self, value: Value, done: bool) -> Result {
        let result = self.new_object_with(Intrinsic::ObjectPrototype, 2)?;
        self.add_property(result, atom::value, value, attribute::PLAIN)?;
        self.add_property(result, atom::done, done.into(), attribute::PLAIN)?;
        if !result.shape(self).has(flag::DICTIONARY) {
            self.set_root(Root::ResultShape, result.shape_token(self));
        }
        Ok(result.into())
    }
}
