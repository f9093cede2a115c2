//! Typed array cells, and their elements.

use porf_abi::layout::ElementKind;
use porf_abi::layout::typed_array::{DATA, LENGTH, WRITABLE_LENGTH};

use crate::heap::kind;
use crate::number::wrap_to_int32;
use crate::object::Layout;
use crate::{Buffer, Class, Gc, Object, Prototype, Result, Value, Values, Vm, float16};

/// The cell's `Gc<Buffer>`; or, for a small array whose buffer nobody has asked for, a cell of bytes.
pub(crate) const STORE: u32 = 32;
pub(crate) const NEXT_VIEW: u32 = 36;
/// `u64`
const BYTE_OFFSET: u32 = 40;
/// The length that it has whenever it is in bounds, or [`TRACKING`].
const FIXED_LENGTH: u32 = 48;
/// `bool`
const OUT_OF_BOUNDS: u32 = 52;
const SIZE: u32 = 64;

const TRACKING: u32 = u32::MAX;
pub const MAX_TYPED_LENGTH: u64 = i32::MAX as u64;
const MAX_BYTES_IN_CELL: u64 = 2032;
const BYTES: u32 = 16;

/// Different element kinds never share a shape.
pub(crate) const fn layout(kind: ElementKind) -> Layout {
    Layout { slots: kind as u8, ..Layout::new(Class::TypedArray, 0, 0) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct TypedArray(pub(crate) Object);

impl From<TypedArray> for Value {
    fn from(array: TypedArray) -> Self {
        array.0.into()
    }
}

impl Value {
    #[inline]
    pub fn as_typed_array(self, vm: Vm) -> Option<TypedArray> {
        self.of_class(vm, Class::TypedArray).map(TypedArray)
    }
}

impl TypedArray {
    #[inline]
    pub fn object(self) -> Object {
        self.0
    }

    #[inline]
    fn field<T: Copy>(self, vm: Vm, offset: u32) -> T {
        vm.load(self.0.address() + offset)
    }

    #[inline]
    pub fn kind(self, vm: Vm) -> ElementKind {
        self.field(vm, porf_abi::layout::cell::FLAGS)
    }

    /// In elements; 0 if it is out of bounds.
    #[inline]
    pub fn len(self, vm: Vm) -> usize {
        self.field::<u32>(vm, LENGTH) as usize
    }

    /// The address of element 0: aligned, and never null. Unless the array is an argument of the running built-in,
    /// keep it in use for as long as this is; see [`core::hint::black_box`].
    #[inline]
    pub fn data(self, vm: Vm) -> *mut u8 {
        core::ptr::with_exposed_provenance_mut(self.field::<u64>(vm, DATA) as usize)
    }

    /// As it was made, even if it is out of bounds.
    pub fn byte_offset(self, vm: Vm) -> usize {
        self.field::<u64>(vm, BYTE_OFFSET) as usize
    }

    /// True as well if its buffer is detached.
    #[inline]
    pub fn is_out_of_bounds(self, vm: Vm) -> bool {
        self.field(vm, OUT_OF_BOUNDS)
    }

    pub fn is_length_tracking(self, vm: Vm) -> bool {
        self.field::<u32>(vm, FIXED_LENGTH) == TRACKING
    }

    /// IsTypedArrayFixedLength.
    pub fn is_fixed_length(self, vm: Vm) -> bool {
        let may_shrink = |buffer: Gc<Buffer>| buffer.get(vm).max_byte_length().is_some() && !buffer.get(vm).is_shared();
        !self.is_length_tracking(vm) && !self.existing_buffer(vm).is_some_and(may_shrink)
    }

    /// Throws a TypeError if the elements are a `&[T]` of the host's. Call it before writing through [`Self::data`].
    pub fn require_writable(self, vm: Vm) -> Result<()> {
        if self.field::<u32>(vm, WRITABLE_LENGTH) as usize == self.len(vm) {
            return Ok(());
        }
        Err(vm.type_error("Cannot write to a typed array that the host has lent as read-only"))
    }

    fn existing_buffer(self, vm: Vm) -> Option<Gc<Buffer>> {
        let store: Values = self.field(vm, STORE);
        (vm.kind(store.address()) == kind::PAYLOAD).then(|| Gc::from_value(store.into()))
    }

    pub fn buffer(self, vm: Vm) -> Result<Gc<Buffer>> {
        if let Some(buffer) = self.existing_buffer(vm) {
            return Ok(buffer);
        }
        let buffer =
            vm.buffer_in_cell(self.field(vm, STORE), self.data(vm), self.len(vm) * self.kind(vm).size() as usize)?;
        self.attach(vm, buffer);
        Ok(buffer)
    }

    fn attach(self, vm: Vm, buffer: Gc<Buffer>) {
        vm.store(self.0.address() + STORE, buffer.address());
        vm.barrier(self.0.address());
        vm.add_view(buffer, self);
        self.update(vm, buffer.get(vm));
    }

    pub(crate) fn next_view(self, vm: Vm) -> Option<Self> {
        self.field(vm, NEXT_VIEW)
    }

    pub(crate) fn update(self, vm: Vm, buffer: &Buffer) {
        let room = buffer.byte_length().checked_sub(self.byte_offset(vm)).filter(|_| !buffer.is_detached());
        let room = room.map(|bytes| (bytes / self.kind(vm).size() as usize).min(MAX_TYPED_LENGTH as usize) as u32);
        let length = match self.field(vm, FIXED_LENGTH) {
            TRACKING => room,
            fixed => room.filter(|&room| room >= fixed).map(|_| fixed),
        };
        let data = buffer.data().wrapping_add(length.map_or(0, |_| self.byte_offset(vm)));
        self.point_at(vm, data, length.unwrap_or(0), !buffer.is_read_only());
        vm.store(self.0.address() + OUT_OF_BOUNDS, length.is_none());
    }

    fn point_at(self, vm: Vm, data: *mut u8, length: u32, writable: bool) {
        vm.store(self.0.address() + DATA, data.expose_provenance() as u64);
        vm.store(self.0.address() + LENGTH, length);
        vm.store(self.0.address() + WRITABLE_LENGTH, if writable { length } else { 0 });
    }

    /// TypedArrayGetElement; `None` past the end.
    #[inline]
    pub fn get(self, vm: Vm, index: usize) -> Result<Option<Value>> {
        if index >= self.len(vm) {
            return Ok(None);
        }
        let kind = self.kind(vm);
        // SAFETY: the element is in bounds.
        vm.element_value(kind, unsafe { read_bits(kind, self.data(vm).add(index * kind.size() as usize)) }).map(Some)
    }

    /// An element that is in bounds and is no BigInt.
    #[inline(always)]
    pub(crate) fn get_number(self, vm: Vm, index: u32) -> Option<Value> {
        use ElementKind::*;
        let (data, index) = (self.data(vm), Some(index as usize).filter(|&index| index < self.len(vm))?);
        // SAFETY: the element is in bounds, and `data` is aligned.
        Some(unsafe {
            match self.kind(vm) {
                Uint8 | Uint8Clamped => data.add(index).read().into(),
                Int8 => Value::int(data.cast::<i8>().add(index).read().into()),
                Uint16 => data.cast::<u16>().add(index).read().into(),
                Int16 => Value::int(data.cast::<i16>().add(index).read().into()),
                Uint32 => data.cast::<u32>().add(index).read().into(),
                Int32 => data.cast::<i32>().add(index).read().into(),
                Float32 => f64::from(data.cast::<f32>().add(index).read()).into(),
                Float64 => data.cast::<f64>().add(index).read().into(),
                Float16 | BigInt64 | BigUint64 => return None,
            }
        })
    }

    /// Stores an element that is in bounds and writable, if its kind just wraps integers.
    #[inline(always)]
    pub(crate) fn set_int(self, vm: Vm, index: u32, int: i32) -> Option<()> {
        use ElementKind::*;
        let kind = self.kind(vm);
        let (data, index) = (self.data(vm), Some(index).filter(|&index| index < self.field(vm, WRITABLE_LENGTH))?);
        // SAFETY: the element is in bounds and writable, and `data` is aligned.
        unsafe {
            match kind {
                Uint8 | Int8 => data.add(index as usize).write(int as u8),
                Uint16 | Int16 => data.cast::<u16>().add(index as usize).write(int as u16),
                Uint32 | Int32 => data.cast::<i32>().add(index as usize).write(int),
                _ => return None,
            }
        }
        Some(())
    }

    /// TypedArraySetElement: it converts the value, and stores it if the index is then valid. Gives false if the array
    /// is read-only.
    #[inline]
    pub fn set(self, vm: Vm, index: usize, value: Value) -> Result<bool> {
        let kind = self.kind(vm);
        let bits = vm.element_bits(kind, value)?;
        if index >= self.field::<u32>(vm, WRITABLE_LENGTH) as usize {
            return Ok(index >= self.len(vm));
        }
        // SAFETY: the element is in bounds and writable.
        unsafe { write_element(kind, self.data(vm).add(index * kind.size() as usize), bits) };
        Ok(true)
    }
}

/// ToUint8Clamp.
pub(crate) fn clamp_to_byte(number: f64) -> u8 {
    // Adding 2^52 rounds to the nearest even integer.
    ((number.clamp(0.0, 255.0) + 4_503_599_627_370_496.0) - 4_503_599_627_370_496.0) as u8
}

/// Loads an element as the low bits of the result, for [`Vm::element_value`].
///
/// # Safety
///
/// `at` can be read for the size of the element. It need not be aligned.
#[inline]
pub(crate) unsafe fn read_bits(kind: ElementKind, at: *const u8) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        match kind.size() {
            1 => at.read().into(),
            2 => at.cast::<u16>().read_unaligned().into(),
            4 => at.cast::<u32>().read_unaligned().into(),
            _ => at.cast::<u64>().read_unaligned(),
        }
    }
}

/// Stores the low bits that [`Vm::element_bits`] gave.
///
/// # Safety
///
/// `at` can be written for the size of the element. It need not be aligned.
#[inline]
pub unsafe fn write_element(kind: ElementKind, at: *mut u8, bits: u64) {
    // SAFETY: the caller's promise.
    unsafe {
        match kind.size() {
            1 => at.write(bits as u8),
            2 => at.cast::<u16>().write_unaligned(bits as u16),
            4 => at.cast::<u32>().write_unaligned(bits as u32),
            _ => at.cast::<u64>().write_unaligned(bits),
        }
    }
}

impl Vm {
    /// RawBytesToNumeric, of the low bits.
    pub fn element_value(self, kind: ElementKind, bits: u64) -> Result {
        use ElementKind::*;
        Ok(match kind {
            Uint8 | Uint8Clamped => (bits as u8).into(),
            Int8 => Value::int((bits as i8).into()),
            Uint16 => (bits as u16).into(),
            Int16 => Value::int((bits as i16).into()),
            Uint32 => (bits as u32).into(),
            Int32 => (bits as i32).into(),
            Float16 => float16::to_f64(bits as u16).into(),
            Float32 => f64::from(f32::from_bits(bits as u32)).into(),
            Float64 => f64::from_bits(bits).into(),
            BigUint64 => self.bigint_from(false, bits)?.into(),
            BigInt64 => self.bigint_from((bits as i64) < 0, (bits as i64).unsigned_abs())?.into(),
        })
    }

    /// ToNumber or ToBigInt, then NumericToRawBytes, as the low bits of the result.
    pub fn element_bits(self, kind: ElementKind, value: Value) -> Result<u64> {
        use ElementKind::*;
        if matches!(kind, BigInt64 | BigUint64) {
            return Ok(self.to_bigint(value)?.wrap_to_u64(self));
        }
        let number = self.to_number(value)?;
        Ok(match kind {
            Uint8Clamped => clamp_to_byte(number).into(),
            Float16 => float16::from_f64(number).into(),
            Float32 => (number as f32).to_bits().into(),
            Float64 => number.to_bits(),
            _ => wrap_to_int32(number) as u64,
        })
    }

    fn blank_typed_array(self, kind: ElementKind, prototype: Prototype, length: u32) -> Result<TypedArray> {
        let object = self.allocate_object(self.root_shape(layout(kind), prototype)?, SIZE)?;
        self.store(object.address() + porf_abi::layout::cell::FLAGS, kind);
        self.store(object.address() + FIXED_LENGTH, length);
        Ok(TypedArray(object))
    }

    fn typed_length(self, length: u64) -> Result<u32> {
        if length <= MAX_TYPED_LENGTH {
            return Ok(length as u32);
        }
        Err(self.error(crate::Intrinsic::RangeError, "Invalid typed array length: {}", &[length.into()]))
    }

    /// A typed array of zeroes, with a buffer of its own.
    pub fn new_typed_array(self, kind: ElementKind, prototype: Prototype, length: u64) -> Result<TypedArray> {
        let bytes = u64::from(self.typed_length(length)?) * u64::from(kind.size());
        if bytes > MAX_BYTES_IN_CELL {
            return self.new_view(kind, prototype, self.new_buffer(bytes, None, false)?, 0, Some(length));
        }
        let store = self.allocate(kind::BYTES, BYTES + bytes as u32)?;
        let array = self.blank_typed_array(kind, prototype, length as u32)?;
        self.store(array.0.address() + STORE, store);
        array.point_at(self, self.pointer(store + BYTES), length as u32, true);
        Ok(array)
    }

    /// A view of a buffer from an aligned offset on. Without a length, it tracks that of the buffer.
    pub fn new_view(
        self,
        kind: ElementKind,
        prototype: Prototype,
        buffer: Gc<Buffer>,
        byte_offset: u64,
        length: Option<u64>,
    ) -> Result<TypedArray> {
        let array =
            self.blank_typed_array(kind, prototype, length.map_or(Ok(TRACKING), |length| self.typed_length(length))?)?;
        self.store(array.0.address() + BYTE_OFFSET, byte_offset);
        array.attach(self, buffer);
        Ok(array)
    }
}
