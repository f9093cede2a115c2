//! `Array`. The methods that typed arrays have too are written once, over a [`Subject`].

pub mod callbacks;
pub mod copy;
pub mod edit;
pub mod from_async;
pub mod join;
mod merge_sort;
pub mod search;
pub mod sort;
mod subject;

pub(crate) use self::subject::Subject;
use crate::object::flag;
use crate::{
    ArrayIteration, Call, Class, Intrinsic, IteratorRecord, MAX_SAFE_INTEGER, Object, Prototype, Result, Value, Vm,
    atom, symbol,
};

pub fn construct(vm: Vm, call: &Call) -> Result {
    let prototype = vm.prototype_for(call, Intrinsic::ArrayPrototype)?;
    if let Some(length) = call.arg(0).as_number().filter(|_| call.args.len() == 1) {
        let length = if f64::from(length as u32) == length { length as u64 } else { u64::MAX };
        return create(vm, length, prototype).map(Value::from);
    }
    let array = vm.as_list(create(vm, 0, prototype)?.into());
    array.extend(vm, call.args).map(|()| array.into())
}

pub fn is_array(vm: Vm, call: &Call) -> Result {
    vm.is_array(call.arg(0)).map(Value::from)
}

pub fn of(vm: Vm, call: &Call) -> Result {
    let length = call.args.len() as u64;
    let array = create_as(vm, call.this, Some(length))?;
    (0..).zip(call.args).try_for_each(|(index, &item)| define_element(vm, array, index, item))?;
    set_length(vm, array, length).map(|()| array.into())
}

pub fn from(vm: Vm, call: &Call) -> Result {
    let (items, mapping) = (call.arg(0), Mapping::new(vm, call)?);
    if mapping.0.is_none()
        && vm.is_intrinsic(call.this, Intrinsic::Array)
        && let Some(source) = vm.as_dense(items).filter(|source| vm.iterates_plainly(source.object()))
    {
        return Ok(copy::without_holes(vm, source.items(vm))?.into());
    }
    let (array, mut length);
    if let Some(method) = vm.get_method(items, symbol::iterator)? {
        (array, length) = (create_as(vm, call.this, None)?, 0);
        IteratorRecord::from_method(vm, items, method)?.for_each(vm, &mut |item| {
            define_element(vm, array, length, mapping.apply(vm, item, length)?)?;
            length += 1;
            Ok(())
        })?;
    } else {
        let source = Subject::array_like(vm, items)?;
        (array, length) = (create_as(vm, call.this, Some(source.length))?, source.length);
        for index in 0..length {
            define_element(vm, array, index, mapping.apply(vm, source.get(vm, index)?, index)?)?;
        }
    }
    set_length(vm, array, length).map(|()| array.into())
}

/// `keys`, `values` and `entries`.
pub fn iterate(vm: Vm, call: &Call) -> Result {
    use porf_abi::builtins::array::{ENTRIES, KEYS, TYPED};
    let variant = call.variant(vm);
    let object = if variant & TYPED != 0 { Subject::of(vm, call)?.object } else { vm.to_object(call.this)? };
    let iteration = match variant & !TYPED {
        KEYS => ArrayIteration::Keys,
        ENTRIES => ArrayIteration::Entries,
        _ => ArrayIteration::Values,
    };
    vm.new_array_iterator(object, iteration).map(Value::from)
}

/// `Array.prototype[Symbol.unscopables]`
pub fn unscopables(vm: Vm, _: &Call) -> Result {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let names = vm.new_object_with(None, 16)?;
    NAMES.split_ascii_whitespace().try_for_each(|name| vm.create_data_property(names, vm.key(name)?, true))?;
    Ok(names.into())
}

/// The optional function of a `from`, and its `this`.
#[derive(Clone, Copy)]
pub(crate) struct Mapping(pub Option<Object>, pub Value);

impl Mapping {
    pub fn new(vm: Vm, call: &Call) -> Result<Self> {
        Ok(Self(call.arg(1).defined().map(|function| vm.require_callable(function)).transpose()?, call.arg(2)))
    }

    #[inline]
    pub fn apply(self, vm: Vm, item: Value, index: u64) -> Result {
        self.0.map_or(Ok(item), |function| vm.call_back(function, self.1, [item, index.into()]))
    }
}

/// ArrayCreate, with a short way for an array that is too small to be sparse.
fn create(vm: Vm, length: u64, prototype: Prototype) -> Result<Object> {
    if length > 1024 || prototype != Intrinsic::ArrayPrototype.into() {
        return vm.array_create(length, prototype);
    }
    let array = vm.new_array(length as usize)?;
    array.resize(vm, length as usize).map(|()| array.object())
}

/// What `constructor` makes, or a plain array if it is no constructor.
fn create_as(vm: Vm, constructor: Value, length: Option<u64>) -> Result<Object> {
    if vm.is_intrinsic(constructor, Intrinsic::Array) || !constructor.is_constructor(vm) {
        return create(vm, length.unwrap_or(0), Intrinsic::ArrayPrototype.into());
    }
    vm.construct(constructor, length.map(Value::from).as_slice())
}

/// Whether it is an array on which, and on whose prototypes, the program has put nothing that a method looks for.
#[inline]
fn is_usual(vm: Vm, object: Object) -> bool {
    object.is(vm, Class::Array)
        && object.is_bare(vm, Intrinsic::ArrayPrototype)
        && vm.are_pristine(&[Intrinsic::Array, Intrinsic::ArrayPrototype, Intrinsic::ObjectPrototype])
}

/// ArraySpeciesCreate.
fn species_create(vm: Vm, original: Object, length: u64) -> Result<Object> {
    if is_usual(vm, original) || !vm.is_array(original.into())? {
        return create(vm, length, Intrinsic::ArrayPrototype.into());
    }
    let mut constructor = vm.get(original, atom::constructor)?;
    // A program that cannot reach `Array` has not linked its `Symbol.species`.
    if constructor.is_object()
        && !(vm.is_intrinsic(constructor, Intrinsic::Array) && vm.are_pristine(&[Intrinsic::Array]))
    {
        constructor = Some(vm.get(constructor, symbol::species)?)
            .filter(|species| !species.is_null())
            .unwrap_or(Value::UNDEFINED);
    }
    if !constructor.is_undefined() {
        vm.require_constructor(constructor)?;
    }
    create_as(vm, constructor, Some(length))
}

/// CreateDataPropertyOrThrow of an integer key.
#[inline(always)]
fn define_element(vm: Vm, object: Object, index: u64, value: Value) -> Result<()> {
    match vm.as_dense(object) {
        Some(array) if index < array.len(vm) as u64 => {
            vm.write(object.address(), object.elements(vm) + 8 * index as u32, value);
            Ok(())
        }
        Some(array) if index == array.len(vm) as u64 => array.push(vm, value),
        _ => define_element_slowly(vm, object, index, value),
    }
}

#[inline(never)]
fn define_element_slowly(vm: Vm, object: Object, index: u64, value: Value) -> Result<()> {
    vm.create_data_property(object, vm.index_key(index)?, value)
}

fn set_length(vm: Vm, object: Object, length: u64) -> Result<()> {
    let is_resizable = object.is(vm, Class::Array) && !object.shape(vm).has(flag::FIXED_LENGTH);
    match u32::try_from(length) {
        Ok(length) if is_resizable && (object.array_length(vm) == length || vm.resize_array(object, length)?) => Ok(()),
        _ => vm.set(object, atom::length, length),
    }
}

fn require_safe_length(vm: Vm, length: u64) -> Result<u64> {
    if length <= MAX_SAFE_INTEGER { Ok(length) } else { Err(vm.type_error("The length would exceed 2^53 - 1")) }
}
