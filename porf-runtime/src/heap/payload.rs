//! Rust data that lives in a cell, and is dropped with it.

use core::marker::PhantomData;

use super::system::grow;
use super::{Tracer, kind};
use crate::{Result, Value, Values, Vm};

/// During a collection: the next weak payload that it has found, or [`END`]. Otherwise 0.
pub(super) const NEXT_WEAK: u32 = 4;
pub(super) const END: u32 = 1;
const CHARGED: u32 = 8;
const POINTER: u32 = 16;
const CONTENTS: u32 = 32;

/// In the cell's flags: it is in the heap's list of payloads.
const LISTED: u16 = 1;

/// Rust data on the heap. Neither these methods nor `Drop` may allocate cells or run JS.
pub trait Payload: 'static {
    /// Reports every value that it keeps alive.
    fn trace(&self, _tracer: &mut Tracer) {}

    /// Whether to call [`Self::sweep`].
    fn is_weak(&self) -> bool {
        false
    }

    /// Forgets the values that `trace` did not report and that are not alive. It may enqueue jobs, for live values.
    fn sweep(&mut self, _vm: Vm, _tracer: &Tracer) {}
}

/// A handle to a [`Payload`]. As a [`Value`] it can be stored in an object's field.
#[repr(transparent)]
pub struct Gc<T>(Values, PhantomData<T>);

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> From<Gc<T>> for Value {
    fn from(handle: Gc<T>) -> Self {
        handle.0.value()
    }
}

pub(super) fn contents<'a>(vm: Vm, cell: u32) -> &'a mut dyn Payload {
    // SAFETY: `Gc::new` stored the pointer, and the contents have not been dropped.
    unsafe { &mut *vm.load::<*mut dyn Payload>(cell + POINTER) }
}

impl<T: Payload> Gc<T> {
    /// Values that `contents` holds only in a `Vec` or `Box` are not alive during this call; add them afterwards.
    pub fn new(vm: Vm, contents: T) -> Result<Self> {
        const { assert!(align_of::<T>() <= 16) };
        if core::mem::needs_drop::<T>() {
            vm.reserve_payload()?;
        }
        let cell = vm.allocate(kind::PAYLOAD, CONTENTS + size_of::<T>() as u32)?;
        let pointer = vm.pointer::<T>(cell + CONTENTS);
        // SAFETY: the new cell has room for it, aligned.
        unsafe { pointer.write(contents) };
        vm.store::<*mut dyn Payload>(cell + POINTER, pointer);
        if core::mem::needs_drop::<T>() {
            vm.list_payload(cell);
        }
        Ok(Self(Values::at(cell), PhantomData))
    }

    /// `value` must have been made from a `Gc<T>`.
    #[inline]
    pub fn from_value(value: Value) -> Self {
        debug_assert!(value.is_internal());
        Self(Values::at(value.payload()), PhantomData)
    }

    #[inline]
    pub fn address(self) -> u32 {
        self.0.address()
    }

    /// Ask again after running JS.
    #[inline]
    pub fn get<'a>(self, vm: Vm) -> &'a T {
        // SAFETY: the cell holds a `T`, and the reference keeps it alive.
        unsafe { &*vm.pointer(self.address() + CONTENTS) }
    }

    /// Passes the write barrier, so ask again after allocating or running JS.
    #[inline]
    pub fn get_mut<'a>(self, vm: Vm) -> &'a mut T {
        vm.barrier(self.address());
        // SAFETY: as for `get`.
        unsafe { &mut *vm.pointer(self.address() + CONTENTS) }
    }

    /// Says how many bytes it owns outside the heap from now on. Call it before allocating them.
    pub fn charge(self, vm: Vm, bytes: usize) -> Result<()> {
        vm.charge(self.address(), bytes)
    }
}

impl Vm {
    #[inline]
    fn reserve_payload(self) -> Result<()> {
        self.insist(|| grow(&mut self.heap().payloads, 1))
    }

    fn list_payload(self, cell: u32) {
        if self.flags(cell) & LISTED == 0 {
            self.set_flags(cell, LISTED);
            self.heap().payloads.push(cell);
        }
    }

    fn charge(self, cell: u32, bytes: usize) -> Result<()> {
        let before: usize = self.load(cell + CHARGED);
        if self.flags(cell) & LISTED == 0 {
            self.reserve_payload()?;
        }
        if bytes > before {
            self.collect_if_due();
            self.check_limit(bytes - before)?;
            self.check_allocator(bytes - before)?;
            self.heap().allocated = self.heap().allocated.saturating_add(bytes - before);
        }
        self.list_payload(cell);
        self.store(cell + CHARGED, bytes);
        self.heap().external = self.heap().external - before + bytes;
        Ok(())
    }

    pub(super) fn sweep_payloads(self, major: bool) {
        let mut payloads = core::mem::take(&mut self.heap().payloads);
        let first = if major { 0 } else { self.heap().old_payloads };
        let mut kept = first;
        for index in first..payloads.len() {
            let cell = payloads[index];
            if self.is_marked(cell) {
                payloads[kept] = cell;
                kept += 1;
            } else {
                self.drop_payload(cell);
            }
        }
        payloads.truncate(kept);
        (self.heap().payloads, self.heap().old_payloads) = (payloads, kept);
    }

    pub(crate) fn drop_all_payloads(self) {
        core::mem::take(&mut self.heap().payloads).into_iter().for_each(|cell| self.drop_payload(cell));
    }

    #[inline(never)]
    fn drop_payload(self, cell: u32) {
        self.heap().external -= self.load::<usize>(cell + CHARGED);
        // SAFETY: the cell is dead and leaves the list, so its contents are dropped once.
        unsafe { core::ptr::drop_in_place(contents(self, cell)) };
    }
}
