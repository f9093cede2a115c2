//! The typed array constructors and accessors. The methods that work as those of arrays do are in [`super::array`].

pub(crate) mod elements;
pub mod methods;

use porf_abi::builtins::typed_array::NAMES;

use super::array::{Mapping, Subject};
use crate::{
    Buffer, Call, ElementKind, Gc, Intrinsic, IteratorRecord, List, Prototype, Result, Throw, TypedArray, Value, Vm,
    atom, symbol,
};

pub fn construct_abstract(vm: Vm, _: &Call) -> Result {
    Err(vm.type_error("Abstract class TypedArray not directly constructable"))
}

/// The variant is the element kind.
pub fn construct(vm: Vm, call: &Call) -> Result {
    let kind = ElementKind::ALL[usize::from(call.variant(vm))];
    call.require_new(vm, NAMES[kind as usize])?;
    let source = call.arg(0);
    let length = if source.is_object() { 0 } else { vm.to_index(source)? };
    let prototype = vm.prototype_for(call, Intrinsic::typed_array_prototype(kind))?;
    let array = if !source.is_object() {
        vm.new_typed_array(kind, prototype, length)?
    } else if let Some(buffer) = vm.buffer_of(source) {
        view(vm, kind, prototype, buffer, call.arg(1), call.arg(2))?
    } else if source.as_typed_array(vm).is_some() {
        let source = validate(vm, source)?;
        let array = vm.new_typed_array(kind, prototype, source.len(vm) as u64)?;
        elements::copy(vm, source, array, 0).map(|()| array)?
    } else {
        let source = Source::new(vm, source)?;
        let array = vm.new_typed_array(kind, prototype, source.len())?;
        source.store(vm, array, Mapping(None, Value::UNDEFINED)).map(|()| array)?
    };
    Ok(array.into())
}

/// InitializeTypedArrayFromArrayBuffer.
fn view(
    vm: Vm,
    kind: ElementKind,
    prototype: Prototype,
    buffer: Gc<Buffer>,
    offset: Value,
    length: Value,
) -> Result<TypedArray> {
    let size = u64::from(kind.size());
    let misaligned = |what: &str| vm.error(Intrinsic::RangeError, what, &[size.into()]);
    let offset = vm.to_index(offset)?;
    if !offset.is_multiple_of(size) {
        return Err(misaligned("The start offset of this typed array must be a multiple of {}"));
    }
    let mut length = length.defined().map(|length| vm.to_index(length)).transpose()?;
    let available = require_attached(vm, buffer)?.byte_length() as u64;
    if length.is_none() && buffer.get(vm).max_byte_length().is_none() {
        if !available.is_multiple_of(size) {
            return Err(misaligned("The byte length of this typed array must be a multiple of {}"));
        }
        length = Some(available.saturating_sub(offset) / size);
    }
    if offset + length.unwrap_or(0) * size > available {
        return Err(vm.range_error("The typed array would lie outside the bounds of its buffer"));
    }
    vm.new_view(kind, prototype, buffer, offset, length)
}

/// What a constructor or `from` takes its elements from.
enum Source {
    Iterated(List),
    ArrayLike(Subject),
}

impl Source {
    fn new(vm: Vm, source: Value) -> Result<Self> {
        if let Some(array) = vm.as_dense(source).filter(|array| vm.iterates_plainly(array.object())) {
            return List::from_slice(vm, array.items(vm)).map(Self::Iterated);
        }
        let Some(method) = vm.get_method(source, symbol::iterator)? else {
            return Subject::array_like(vm, source).map(Self::ArrayLike);
        };
        let mut items = List::new();
        IteratorRecord::from_method(vm, source, method)?.for_each(vm, &mut |item| items.push(vm, item))?;
        Ok(Self::Iterated(items))
    }

    fn len(&self) -> u64 {
        match self {
            Self::Iterated(items) => items.len() as u64,
            Self::ArrayLike(subject) => subject.length,
        }
    }

    fn store(&self, vm: Vm, array: TypedArray, mapping: Mapping) -> Result<()> {
        let stored = match self {
            Self::Iterated(items) if mapping.0.is_none() => elements::store_numbers(vm, items, array, 0)?,
            _ => 0,
        };
        for index in stored..self.len() as usize {
            let item = match self {
                Self::Iterated(items) => items[index].present().unwrap_or(Value::UNDEFINED),
                Self::ArrayLike(subject) => subject.get(vm, index as u64)?,
            };
            set_element(vm, array, index, mapping.apply(vm, item, index as u64)?)?;
        }
        Ok(())
    }
}

pub fn from(vm: Vm, call: &Call) -> Result {
    vm.require_constructor(call.this)?;
    let mapping = Mapping::new(vm, call)?;
    let source = Source::new(vm, call.arg(0))?;
    let array = create_as(vm, call.this, &[source.len().into()])?;
    source.store(vm, array, mapping).map(|()| array.into())
}

pub fn of(vm: Vm, call: &Call) -> Result {
    let array = create_as(vm, call.this, &[call.args.len().into()])?;
    call.args.iter().enumerate().try_for_each(|(index, &item)| set_element(vm, array, index, item))?;
    Ok(array.into())
}

pub fn buffer(vm: Vm, call: &Call) -> Result {
    Ok(vm.buffer_object(receiver(vm, call.this)?.buffer(vm)?, None)?.into())
}

pub fn byte_length(vm: Vm, call: &Call) -> Result {
    Ok(elements::bytes(vm, receiver(vm, call.this)?).len().into())
}

pub fn byte_offset(vm: Vm, call: &Call) -> Result {
    let array = receiver(vm, call.this)?;
    Ok(if array.is_out_of_bounds(vm) { 0 } else { array.byte_offset(vm) }.into())
}

pub fn length(vm: Vm, call: &Call) -> Result {
    Ok(receiver(vm, call.this)?.len(vm).into())
}

pub fn to_string_tag(vm: Vm, call: &Call) -> Result {
    let Some(array) = call.this.as_typed_array(vm) else { return Ok(Value::UNDEFINED) };
    Ok(vm.latin1(NAMES[array.kind(vm) as usize].as_bytes())?.into())
}

fn receiver(vm: Vm, this: Value) -> Result<TypedArray> {
    this.as_typed_array(vm).ok_or_else(|| vm.type_error_with("{} is not a typed array", &[this]))
}

/// ValidateTypedArray.
pub(crate) fn validate(vm: Vm, value: Value) -> Result<TypedArray> {
    Some(receiver(vm, value)?).filter(|array| !array.is_out_of_bounds(vm)).ok_or_else(|| out_of_bounds(vm))
}

#[cold]
pub(crate) fn out_of_bounds(vm: Vm) -> Throw {
    vm.type_error("The view is out of bounds: its buffer has been detached or has shrunk")
}

pub(crate) fn require_attached<'a>(vm: Vm, buffer: Gc<Buffer>) -> Result<&'a Buffer> {
    Some(buffer.get(vm))
        .filter(|buffer| !buffer.is_detached())
        .ok_or_else(|| vm.type_error("The ArrayBuffer is detached"))
}

/// Set of an element, with a TypeError if the array is read-only.
#[inline(never)]
pub(crate) fn set_element(vm: Vm, array: TypedArray, index: usize, value: Value) -> Result<()> {
    if array.set(vm, index, value)? { Ok(()) } else { array.require_writable(vm) }
}

/// TypedArrayCreateFromCtor.
fn create_as(vm: Vm, constructor: Value, args: &[Value]) -> Result<TypedArray> {
    let array = validate(vm, vm.construct(constructor, args)?.into())?;
    match *args {
        [length] if Some(array.len(vm) as f64) < length.as_number() => {
            Err(vm.type_error("The constructor made a typed array that is too short"))
        }
        _ => Ok(array),
    }
}

fn create_same_type(vm: Vm, kind: ElementKind, length: u64) -> Result<TypedArray> {
    vm.new_typed_array(kind, Intrinsic::typed_array_prototype(kind).into(), length)
}

/// SpeciesConstructor; `None` for the array's own kind, whose constructor and species need not have been linked.
fn species(vm: Vm, array: TypedArray) -> Result<Option<Value>> {
    let (usual, prototype) = (Intrinsic::typed_array(array.kind(vm)), Intrinsic::typed_array_prototype(array.kind(vm)));
    let usual_species = |vm: Vm| vm.are_pristine(&[usual, Intrinsic::TypedArray]);
    if array.object().is_bare(vm, prototype) && vm.are_pristine(&[prototype]) && usual_species(vm) {
        return Ok(None);
    }
    let constructor = vm.get(array, atom::constructor)?;
    if constructor.is_undefined() || (vm.is_intrinsic(constructor, usual) && usual_species(vm)) {
        return Ok(None);
    }
    let species = vm.get(vm.require_object(constructor, "The constructor property")?, symbol::species)?;
    Ok(Some(species).filter(|&species| !species.is_nullish() && !vm.is_intrinsic(species, usual)))
}

fn construct_species(vm: Vm, exemplar: TypedArray, species: Value, args: &[Value]) -> Result<TypedArray> {
    let array = create_as(vm, species, args)?;
    elements::require_same_content(vm, exemplar, array).map(|()| array)
}

/// TypedArraySpeciesCreate, from a length.
pub(crate) fn species_create(vm: Vm, exemplar: TypedArray, length: u64) -> Result<TypedArray> {
    match species(vm, exemplar)? {
        Some(species) => construct_species(vm, exemplar, species, &[length.into()]),
        None => create_same_type(vm, exemplar.kind(vm), length),
    }
}
