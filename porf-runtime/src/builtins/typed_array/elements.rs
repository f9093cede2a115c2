//! Work on many elements of a typed array at once.
//!
//! Loops are compiled for each element size rather than for each kind, and conversions go through doubles a batch at a
//! time. Nothing assumes alignment, since the host may lend any bytes.

use alloc::vec::Vec;

use crate::number::wrap_to_int32;
use crate::{ElementKind, Result, TypedArray, Value, Vm, float16};

const BATCH: usize = 64;

/// Evaluates `$body` with the constant `$size` as the element size.
macro_rules! for_size {
    ($kind:expr, $size:ident => $body:expr) => {
        for_size!($kind, $size => $body; 1 2 4)
    };
    ($kind:expr, $size:ident => $body:expr; $($bytes:literal)*) => {
        match $kind.size() {
            $($bytes => {
                const $size: usize = $bytes;
                $body
            })*
            _ => {
                const $size: usize = 8;
                $body
            }
        }
    };
}

pub fn size(vm: Vm, array: TypedArray) -> usize {
    array.kind(vm).size() as usize
}

pub fn is_bigint(kind: ElementKind) -> bool {
    matches!(kind, ElementKind::BigInt64 | ElementKind::BigUint64)
}

pub fn is_float(kind: ElementKind) -> bool {
    kind >= ElementKind::Float32
}

/// Good until JS runs or anything is allocated.
pub fn bytes<'a>(vm: Vm, array: TypedArray) -> &'a [u8] {
    // SAFETY: the array's elements are in bounds, and the address is never null.
    unsafe { core::slice::from_raw_parts(array.data(vm), array.len(vm) * size(vm, array)) }
}

/// Like [`bytes`], with a TypeError if the array is read-only. No other view of the bytes may be in use.
pub fn bytes_mut<'a>(vm: Vm, array: TypedArray) -> Result<&'a mut [u8]> {
    array.require_writable(vm)?;
    // SAFETY: as for `bytes`, and they may be written.
    Ok(unsafe { core::slice::from_raw_parts_mut(array.data(vm), array.len(vm) * size(vm, array)) })
}

/// An empty vector with this capacity, which fits the instance's limit.
pub fn scratch<T>(vm: Vm, capacity: usize) -> Result<Vec<T>> {
    vm.check_room(capacity.saturating_mul(size_of::<T>()))?;
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| vm.out_of_memory())?;
    Ok(items)
}

/// The low bits, as an element of `N` bytes holds them.
fn element<const N: usize>(bits: u64) -> [u8; N] {
    core::array::from_fn(|index| bits.to_le_bytes()[index])
}

fn widen<const N: usize>(element: [u8; N]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..N].copy_from_slice(&element);
    u64::from_le_bytes(bytes)
}

pub fn fill(kind: ElementKind, bytes: &mut [u8], bits: u64) {
    if bits == 0 {
        return bytes.fill(0);
    }
    for_size!(kind, N => bytes.as_chunks_mut::<N>().0.fill(element(bits)));
}

pub fn reverse(kind: ElementKind, bytes: &mut [u8]) {
    // SAFETY: any bits are an integer.
    match unsafe { bytes.align_to_mut::<u64>() } {
        // Compilers turn this into vector code, but not the same on arrays of eight bytes.
        ([], words, []) if kind.size() == 8 => words.reverse(),
        _ => for_size!(kind, N => bytes.as_chunks_mut::<N>().0.reverse()),
    }
}

/// The first or last index from `start` to `end` whose element is strictly equal to `wanted`.
pub fn position(
    vm: Vm,
    array: TypedArray,
    start: usize,
    end: usize,
    wanted: Value,
    backwards: bool,
) -> Result<Option<usize>> {
    let kind = array.kind(vm);
    if !if is_bigint(kind) { wanted.is_bigint() } else { wanted.is_number() } {
        return Ok(None);
    }
    let bits = vm.element_bits(kind, wanted)?;
    if !vm.strict_equals(vm.element_value(kind, bits)?, wanted)? {
        return Ok(None);
    }
    let is_zero = is_float(kind) && wanted.as_number() == Some(0.0);
    let ignored = u64::from(is_zero) << (8 * kind.size() - 1);
    let size = size(vm, array);
    let bytes = bytes(vm, array).get(start * size..end.min(array.len(vm)) * size).unwrap_or_default();
    let found = for_size!(kind, N => scan(bytes.as_chunks::<N>().0, bits, ignored, backwards));
    Ok(found.map(|offset| start + offset))
}

/// It tests whole blocks without a branch, which compilers turn into vector code, and then looks within the right one.
fn scan<const N: usize>(items: &[[u8; N]], bits: u64, ignored: u64, backwards: bool) -> Option<usize> {
    let matches = |&item: &[u8; N]| element::<N>(widen(item) | ignored) == element(bits | ignored);
    let has_match = |block: &[[u8; N]; BATCH]| block.iter().fold(false, |found, item| found | matches(item));
    if backwards {
        let skipped = items.as_rchunks().1.iter().rev().take_while(|block| !has_match(block)).count() * BATCH;
        items[..items.len() - skipped].iter().rposition(matches)
    } else {
        let skipped = items.as_chunks().0.iter().take_while(|block| !has_match(block)).count() * BATCH;
        Some(skipped + items[skipped..].iter().position(matches)?)
    }
}

pub fn require_same_content(vm: Vm, left: TypedArray, right: TypedArray) -> Result<()> {
    if is_bigint(left.kind(vm)) == is_bigint(right.kind(vm)) {
        return Ok(());
    }
    Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"))
}

/// Copies all of `source` into `target`, which has room from `offset` on. They may overlap.
pub fn copy(vm: Vm, source: TypedArray, target: TypedArray, offset: usize) -> Result<()> {
    require_same_content(vm, source, target)?;
    target.require_writable(vm)?;
    let (from, to) = (source.kind(vm), target.kind(vm));
    let (source_size, target_size) = (size(vm, source), size(vm, target));
    let clamps = (from, to) == (ElementKind::Int8, ElementKind::Uint8Clamped);
    let range = offset * target_size..(offset + source.len(vm)) * target_size;
    let (input, output) = (bytes(vm, source).as_ptr_range(), bytes(vm, target)[range.clone()].as_ptr_range());
    if from == to || (source_size == target_size && !is_float(from) && !is_float(to) && !clamps) {
        // SAFETY: both ranges are in bounds and equally long, and the target may be written.
        unsafe { target.data(vm).add(range.start).copy_from(source.data(vm), range.len()) };
        return Ok(());
    }
    let overlaps = input.start < output.end && output.start < input.end;
    let mut saved = scratch(vm, if overlaps { bytes(vm, source).len() } else { 0 })?;
    if overlaps {
        saved.extend_from_slice(bytes(vm, source));
    }
    let input = if overlaps { &saved } else { bytes(vm, source) };
    // SAFETY: the range is in bounds, may be written, and is apart from the input.
    let output = unsafe { core::slice::from_raw_parts_mut(target.data(vm).add(range.start), range.len()) };
    let mut numbers = [0.0; BATCH];
    for (input, output) in input.chunks(BATCH * source_size).zip(output.chunks_mut(BATCH * target_size)) {
        read_numbers(from, input, &mut numbers);
        write_numbers(to, &numbers, output);
    }
    Ok(())
}

/// Stores items from `offset` on for as long as they are numbers and there is room, and says how many it stored.
pub fn store_numbers(vm: Vm, items: &[Value], target: TypedArray, offset: usize) -> Result<usize> {
    let (kind, size) = (target.kind(vm), size(vm, target));
    let count = if is_bigint(kind) { 0 } else { items.iter().take_while(|item| item.is_number()).count() };
    let count = count.min(target.len(vm).saturating_sub(offset));
    if count > 0 {
        let output = &mut bytes_mut(vm, target)?[offset * size..(offset + count) * size];
        let mut numbers = [0.0; BATCH];
        for (items, output) in items.chunks(BATCH).zip(output.chunks_mut(BATCH * size)) {
            numbers.iter_mut().zip(items).for_each(|(number, item)| *number = item.as_number().unwrap_or(0.0));
            write_numbers(kind, &numbers, output);
        }
    }
    Ok(count)
}

fn read_numbers(kind: ElementKind, bytes: &[u8], numbers: &mut [f64]) {
    #[inline(always)]
    fn read<const N: usize>(bytes: &[u8], numbers: &mut [f64], decode: impl Fn([u8; N]) -> f64) {
        numbers.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &item)| *number = decode(item));
    }
    use ElementKind::*;
    match kind {
        Uint8 | Uint8Clamped => read(bytes, numbers, |item| u8::from_le_bytes(item).into()),
        Int8 => read(bytes, numbers, |item| i8::from_le_bytes(item).into()),
        Uint16 => read(bytes, numbers, |item| u16::from_le_bytes(item).into()),
        Int16 => read(bytes, numbers, |item| i16::from_le_bytes(item).into()),
        Uint32 => read(bytes, numbers, |item| u32::from_le_bytes(item).into()),
        Int32 => read(bytes, numbers, |item| i32::from_le_bytes(item).into()),
        Float16 => read(bytes, numbers, |item| float16::to_f64(u16::from_le_bytes(item))),
        Float32 => read(bytes, numbers, |item| f32::from_le_bytes(item).into()),
        Float64 | BigInt64 | BigUint64 => read(bytes, numbers, f64::from_le_bytes),
    }
}

#[inline(never)]
fn write_numbers(kind: ElementKind, numbers: &[f64], bytes: &mut [u8]) {
    #[inline(always)]
    fn write<const N: usize>(numbers: &[f64], bytes: &mut [u8], encode: impl Fn(f64) -> [u8; N]) {
        bytes.as_chunks_mut().0.iter_mut().zip(numbers).for_each(|(item, &number)| *item = encode(number));
    }
    use ElementKind::*;
    match kind {
        Uint8Clamped => write(numbers, bytes, |number| [crate::typed_array::clamp_to_byte(number)]),
        Uint8 | Int8 => write(numbers, bytes, |number| [wrap_to_int32(number) as u8]),
        Uint16 | Int16 => write(numbers, bytes, |number| (wrap_to_int32(number) as u16).to_le_bytes()),
        Uint32 | Int32 => write(numbers, bytes, |number| wrap_to_int32(number).to_le_bytes()),
        Float16 => write(numbers, bytes, |number| float16::from_f64(number).to_le_bytes()),
        Float32 => write(numbers, bytes, |number| (number as f32).to_le_bytes()),
        Float64 | BigInt64 | BigUint64 => write(numbers, bytes, f64::to_le_bytes),
    }
}

/// Sorts by value, with -0 before 0 and NaN last, by way of unsigned keys that are in the same order.
pub fn sort(vm: Vm, array: TypedArray) -> Result<()> {
    use ElementKind::*;
    let kind = array.kind(vm);
    let sign = 1u64 << (8 * kind.size() - 1);
    let infinity = match kind {
        Float16 => 0x7c00,
        Float32 => f32::INFINITY.to_bits().into(),
        Float64 => f64::INFINITY.to_bits(),
        _ => u64::MAX,
    };
    let flip = if matches!(kind, Uint8Clamped | Uint8 | Uint16 | Uint32 | BigUint64) { 0 } else { sign };
    let flip_negative = if is_float(kind) { sign | (sign - 1) } else { flip };
    let encode = |bits: u64| {
        let bits = if bits & !sign > infinity { bits & !sign } else { bits };
        bits ^ if bits & sign != 0 { flip_negative } else { flip }
    };
    let decode = |key: u64| key ^ if key & sign == 0 { flip_negative } else { flip };
    let mut keys = scratch::<u64>(vm, array.len(vm))?;
    let bytes = bytes_mut(vm, array)?;
    for_size!(kind, N => keys.extend(bytes.as_chunks::<N>().0.iter().map(|&item| encode(widen(item)))));
    keys.sort_unstable();
    for_size!(kind, N => bytes.as_chunks_mut::<N>().0.iter_mut().zip(keys).for_each(|(item, key)| *item = element(decode(key))));
    Ok(())
}
