//! The iterators that built-ins make. Each holds the function that steps it, so that a loop needs no result objects.

use porf_abi::builtins::property::next_variant;
use porf_abi::layout::object;

use crate::{Class, Intrinsic, Object, Result, Value, Vm};

/// Gives the next value. It may be called again after it has given `None`.
pub type StepFn = fn(Vm, NativeIterator) -> Result<Option<Value>>;

/// An object of `Class::Iterator`.
#[derive(Clone, Copy)]
pub struct NativeIterator(Object);

const STEP: u32 = 0;
/// The variant of the `next` method that accepts it.
const BRAND: u32 = 1;
const FIELDS: u32 = 2;
const MAX_FIELDS: usize = 8;

impl NativeIterator {
    /// The iterator, if it was made as one of those whose usual prototype is `kind`.
    #[inline]
    pub fn of(vm: Vm, value: Value, kind: Intrinsic) -> Option<Self> {
        Self::with_brand(vm, value, next_variant(kind))
    }

    #[inline]
    pub(crate) fn with_brand(vm: Vm, value: Value, brand: u8) -> Option<Self> {
        value.of_class(vm, Class::Iterator).filter(|object| object.field(vm, BRAND) == brand.into()).map(Self)
    }

    #[inline]
    pub fn object(self) -> Object {
        self.0
    }

    #[inline]
    pub fn get(self, vm: Vm, index: u32) -> Value {
        self.0.field(vm, FIELDS + index)
    }

    #[inline]
    pub fn set(self, vm: Vm, index: u32, value: impl Into<Value>) {
        self.0.set_field(vm, FIELDS + index, value);
    }

    #[inline]
    pub fn step(self, vm: Vm) -> Result<Option<Value>> {
        vm.load::<StepFn>(self.0.address() + object::SLOTS + 8 * STEP)(vm, self)
    }
}

/// What an array iterator gives.
#[derive(Clone, Copy)]
pub enum ArrayIteration {
    Keys,
    Values,
    Entries,
}

/// The field of an array iterator that holds the object, or `undefined` once it is done.
const SUBJECT: u32 = 0;
const INDEX: u32 = 1;

impl Vm {
    /// An iterator with the prototype `kind`, and at most eight fields.
    #[inline]
    pub fn new_iterator(self, kind: Intrinsic, step: StepFn, fields: &[Value]) -> Result<Object> {
        self.new_iterator_with(kind, kind.into(), step, fields)
    }

    pub(crate) fn new_iterator_with(
        self,
        kind: Intrinsic,
        prototype: crate::Prototype,
        step: StepFn,
        fields: &[Value],
    ) -> Result<Object> {
        let mut all = [Value::from_bits(0); FIELDS as usize + MAX_FIELDS];
        let all = &mut all[..FIELDS as usize + fields.len()];
        all[BRAND as usize] = next_variant(kind).into();
        all[FIELDS as usize..].copy_from_slice(fields);
        let iterator = self.new_instance(Class::Iterator, prototype, all)?;
        // To the collector, an address looks like a tiny number.
        self.store(iterator.address() + object::SLOTS + 8 * STEP, step);
        Ok(iterator)
    }

    /// CreateArrayIterator.
    #[inline]
    pub fn new_array_iterator(self, object: Object, iteration: ArrayIteration) -> Result<Object> {
        let step = match iteration {
            ArrayIteration::Keys => step_keys,
            ArrayIteration::Values => step_values,
            ArrayIteration::Entries => step_entries,
        };
        self.new_iterator(Intrinsic::ArrayIteratorPrototype, step, &[object.into(), Value::int(0)])
    }

    /// The iterator that a loop which needed none would have had by now.
    pub(crate) fn array_iterator_at(self, object: Object, index: Value) -> Result<Object> {
        self.new_iterator(Intrinsic::ArrayIteratorPrototype, step_values, &[object.into(), index])
    }

    /// The length at which an array iterator stops.
    #[inline]
    pub(crate) fn iterated_length(self, object: Object) -> Result<u64> {
        match object.value().as_typed_array(self) {
            None => self.length_of(object),
            Some(array) if array.len(self) == 0 && array.is_out_of_bounds(self) => {
                Err(self.type_error("The typed array is detached or out of bounds"))
            }
            Some(array) => Ok(array.len(self) as u64),
        }
    }
}

#[inline]
fn advance(vm: Vm, iterator: NativeIterator) -> Result<Option<(Object, u64)>> {
    let Some(object) = iterator.get(vm, SUBJECT).as_object() else { return Ok(None) };
    let index = iterator.get(vm, INDEX).as_count();
    if index >= vm.iterated_length(object)? {
        iterator.set(vm, SUBJECT, Value::UNDEFINED);
        return Ok(None);
    }
    iterator.set(vm, INDEX, index + 1);
    Ok(Some((object, index)))
}

fn step_keys(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
    Ok(advance(vm, iterator)?.map(|(_, index)| index.into()))
}

fn step_values(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
    advance(vm, iterator)?.map(|(object, index)| vm.get_index(object, index)).transpose()
}

fn step_entries(vm: Vm, iterator: NativeIterator) -> Result<Option<Value>> {
    let Some((object, index)) = advance(vm, iterator)? else { return Ok(None) };
    Ok(Some(vm.array_from(&[index.into(), vm.get_index(object, index)?])?.into()))
}
