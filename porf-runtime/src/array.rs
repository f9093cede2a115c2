//! Arrays, and direct access to the elements of those that hold no surprises.

use porf_abi::layout::{array, cell, object, shape};
use porf_abi::memory;

use crate::object::{FRONT, Layout};
use crate::{Class, Intrinsic, Object, Prototype, Result, Value, Vm};

/// An array whose elements are all plain values or holes, that can grow, and for whose holes no prototype has a
/// value. Running JS may end that, so ask [`Vm::as_dense`] again afterwards.
#[derive(Clone, Copy)]
pub struct DenseArray(Object);

impl From<DenseArray> for Value {
    fn from(array: DenseArray) -> Self {
        array.0.into()
    }
}

impl DenseArray {
    #[inline]
    pub fn object(self) -> Object {
        self.0
    }

    #[inline]
    pub fn len(self, vm: Vm) -> usize {
        self.0.array_length(vm) as usize
    }

    /// The elements and holes, until the array next grows.
    #[inline]
    pub fn items<'a>(self, vm: Vm) -> &'a [Value] {
        vm.slice(self.0.elements(vm), self.0.array_length(vm))
    }

    /// Passes the write barrier, so ask again after allocating.
    #[inline]
    pub fn items_mut<'a>(self, vm: Vm) -> &'a mut [Value] {
        vm.barrier(self.0.address());
        vm.slice(self.0.elements(vm), self.0.array_length(vm))
    }

    /// The value may be a hole.
    #[inline]
    pub fn push(self, vm: Vm, value: impl Into<Value>) -> Result<()> {
        let length = self.0.array_length(vm);
        vm.reserve_elements(self.0, length + 1)?;
        vm.write(self.0.address(), self.0.elements(vm) + 8 * length, value.into());
        vm.store(self.0.address() + array::LENGTH, length + 1);
        Ok(())
    }

    pub fn extend(self, vm: Vm, values: &[Value]) -> Result<()> {
        let start = self.len(vm);
        self.resize(vm, start + values.len())?;
        self.items_mut(vm)[start..].copy_from_slice(values);
        Ok(())
    }

    /// Drops elements or adds holes. It stays dense, so a huge length runs out of memory.
    #[inline]
    pub fn resize(self, vm: Vm, length: usize) -> Result<()> {
        let length = u32::try_from(length).map_err(|_| vm.range_error("Invalid array length"))?;
        vm.reserve_elements(self.0, length)?;
        self.0.dense_elements(vm).get_mut(length as usize..).unwrap_or_default().fill(Value::HOLE);
        vm.store(self.0.address() + array::LENGTH, length);
        Ok(())
    }

    /// Removes the first `count` elements, which it has, without moving the others.
    pub fn drop_front(self, vm: Vm, count: usize) {
        self.0.dense_elements(vm)[..count].fill(Value::HOLE);
        self.move_front(vm, count as i32);
    }

    /// Inserts `count` holes before the first element, in amortised constant time for each.
    pub fn open_front(self, vm: Vm, count: usize) -> Result<()> {
        if count > vm.load::<u32>(self.0.address() + FRONT) as usize {
            let length = self.0.array_length(vm);
            let front = u32::try_from(count + length as usize / 2).map_err(|_| vm.out_of_memory())?;
            vm.reallocate_elements(self.0, front, length + length / 4)?;
        }
        self.move_front(vm, -(count as i32));
        Ok(())
    }

    fn move_front(self, vm: Vm, by: i32) {
        for (field, step) in
            [(object::ELEMENTS, by.wrapping_mul(8)), (FRONT, by), (array::LENGTH, -by), (array::CAPACITY, -by)]
        {
            let address = self.0.address() + field;
            vm.store(address, vm.load::<u32>(address).wrapping_add_signed(step));
        }
    }
}

impl Vm {
    /// `[]`, with room for this many elements. Nothing else can see it yet, so it may be filled directly.
    pub fn new_array(self, capacity: usize) -> Result<DenseArray> {
        self.array_with(capacity, |items| items.fill(Value::HOLE)).map(DenseArray)
    }

    /// An empty array, whose storage `fill` is given.
    #[inline(always)]
    fn array_with(self, capacity: usize, fill: impl FnOnce(&mut [Value])) -> Result<Object> {
        let storage = (capacity > 0).then(|| self.new_values(capacity | 1)).transpose()?;
        storage.inspect(|storage| fill(self.slice(storage.item_address(0), storage.count(self))));
        let array = self.allocate_inline(cell::KIND_ARRAY, array::SIZE)?;
        self.store(array + object::SHAPE, shape::ARRAY);
        if let Some(storage) = storage {
            self.store(array + object::ELEMENTS, storage.item_address(0));
            self.store(array + array::CAPACITY, storage.count(self));
        }
        Ok(Object::at(array))
    }

    /// CreateArrayFromList. The values may include holes.
    pub fn array_from(self, values: &[Value]) -> Result<Object> {
        let array = self.array_with(values.len(), |items| {
            items[items.len() - 1] = Value::HOLE;
            items[..values.len()].copy_from_slice(values);
        })?;
        self.store(array.address() + array::LENGTH, values.len() as u32);
        Ok(array)
    }

    /// An array of what `item` gives for each index. It may allocate, and nothing else can see the array yet.
    #[inline(always)]
    pub fn array_of(self, length: usize, mut item: impl FnMut(usize) -> Result) -> Result<DenseArray> {
        let array = self.array_with(length, |items| items[items.len() - 1] = Value::HOLE)?;
        self.store(array.address() + array::LENGTH, length as u32);
        for index in 0..length {
            self.write(array.address(), array.elements(self) + 8 * index as u32, item(index)?);
        }
        Ok(DenseArray(array))
    }

    /// ArrayCreate.
    #[inline]
    pub fn array_create(self, length: u64, prototype: impl Into<Prototype>) -> Result<Object> {
        self.create_array(length, prototype.into())
    }

    fn create_array(self, length: u64, prototype: Prototype) -> Result<Object> {
        let length = u32::try_from(length).map_err(|_| self.range_error("Invalid array length"))?;
        if prototype == Intrinsic::ArrayPrototype.into() && length <= 1 << 10 {
            let array = self.new_array(length as usize)?.0;
            self.store(array.address() + array::LENGTH, length);
            return Ok(array);
        }
        let array = self.allocate_object(self.root_shape(Layout::new(Class::Array, 0, 0), prototype)?, array::SIZE)?;
        self.resize_array(array, length).map(|_| array)
    }

    /// It may have named properties, such as `constructor`, unless it is [`Object::is_bare`].
    #[inline]
    pub fn as_dense(self, value: impl Into<Value>) -> Option<DenseArray> {
        let array = value.into().of_class(self, Class::Array)?;
        let shape = array.shape(self);
        let usual = array.shape_id(self).address() == shape::ARRAY
            || shape.flags == 0 && shape.prototype == Intrinsic::ArrayPrototype.into();
        (usual && self.load::<u8>(memory::INDEXED_PROTOTYPES) == 0).then_some(DenseArray(array))
    }

    /// The elements of an array that compiled code or [`Vm::new_array`] made and that no program has seen.
    #[inline]
    pub fn as_list(self, list: Value) -> DenseArray {
        DenseArray(Object::at(list.payload()))
    }
}
