//! Marking: what each kind of cell refers to.

use alloc::vec::Vec;

use porf_abi::layout::{array, cell, function, object};

use super::{kind, payload};
use crate::object::{Shape, dictionary};
use crate::{Symbol, Value, Values, Vm, string, typed_array};

/// Marks what is reachable; see [`super::Payload`].
pub struct Tracer {
    vm: Vm,
    stack: Vec<u32>,
    /// Keys that are not yet marked, with the values that they would keep alive.
    ephemerons: Vec<(u32, u32)>,
    weak_payloads: Vec<u32>,
    /// How many references have been looked at.
    pub(super) work: usize,
    /// Whether old cells may die too.
    pub(crate) major: bool,
}

impl Tracer {
    pub(super) fn new(vm: Vm, major: bool, stack: Vec<u32>) -> Self {
        Self { vm, stack, ephemerons: Vec::new(), weak_payloads: Vec::new(), work: 0, major }
    }

    #[inline]
    pub fn value(&mut self, value: impl Into<Value>) {
        let value = value.into();
        self.work += 1;
        if value.is_cell() {
            self.cell(value.payload());
        }
    }

    #[inline(never)]
    pub fn values(&mut self, values: &[Value]) {
        self.work += values.len();
        for value in values {
            if value.is_cell() && self.vm.heap().blocks.mark(value.payload()) {
                self.stack.push(value.payload());
            }
        }
    }

    /// Keeps `value` alive for as long as `key` is.
    pub fn ephemeron(&mut self, key: Value, value: Value) {
        self.work += 1;
        if self.is_alive(key) {
            self.value(value);
        } else if value.is_cell() {
            self.ephemerons.push((key.payload(), value.payload()));
        }
    }

    /// The answer is final in [`super::Payload::sweep`].
    pub fn is_alive(&self, value: impl Into<Value>) -> bool {
        let value = value.into();
        !value.is_cell() || self.vm.is_marked(value.payload())
    }

    /// `cell` may be 0 or immortal.
    #[inline(never)]
    pub(crate) fn cell(&mut self, cell: u32) {
        if self.vm.heap().blocks.mark(cell) {
            self.stack.push(cell);
        }
    }

    fn field(&mut self, address: u32) {
        self.cell(self.vm.load(address));
    }

    /// Marks all that the marked cells lead to, then lets weak payloads forget the rest. Gives back the empty stack,
    /// and the work done.
    pub(super) fn finish(mut self) -> (Vec<u32>, usize) {
        self.drain();
        let mut progress = true;
        while progress {
            progress = false;
            // Each round runs the other way, so that a chain in either order takes one.
            let mut pending = core::mem::take(&mut self.ephemerons);
            while let Some((key, value)) = pending.pop() {
                if self.vm.is_marked(key) {
                    self.cell(value);
                    self.drain();
                    progress = true;
                } else {
                    self.ephemerons.push((key, value));
                }
            }
        }
        for cell in core::mem::take(&mut self.weak_payloads) {
            payload::contents(self.vm, cell).sweep(self.vm, &self);
        }
        (self.stack, self.work)
    }

    #[inline(never)]
    fn drain(&mut self) {
        while let Some(cell) = self.stack.pop() {
            self.scan(cell);
        }
    }

    pub(super) fn scan(&mut self, at: u32) {
        let vm = self.vm;
        vm.store(at + cell::GC_STATE, cell::NEEDS_BARRIER);
        match vm.kind(at) {
            cell::KIND_STRING if vm.flags(at) & string::INDIRECT != 0 => {
                self.field(at + string::LEFT);
                self.field(at + string::RIGHT);
            }
            cell::KIND_VALUES => self.values(Values::at(at).items(vm)),
            cell::KIND_SHAPE => Shape::at(at).trace(vm, self),
            kind::SYMBOL => self.field(at + Symbol::DESCRIPTION),
            kind::DICTIONARY => self.work += dictionary::trace(vm, at, self),
            kind::PAYLOAD => {
                let contents = payload::contents(vm, at);
                contents.trace(self);
                if contents.is_weak() {
                    self.weak_payloads.push(at);
                }
            }
            kind @ cell::KIND_OBJECT.. => self.scan_object(at, kind),
            _ => {}
        }
    }

    /// An object stands for its overflow slots and elements, so they are scanned whether or not they are marked.
    #[inline]
    fn scan_object(&mut self, at: u32, kind: u8) {
        let vm = self.vm;
        self.field(at + object::SHAPE);
        if let Some(overflow) = vm.load::<Option<Values>>(at + object::OVERFLOW) {
            vm.heap().blocks.mark(overflow.address());
            self.values(overflow.items(vm));
        }
        if let Some(storage) = crate::Object::at(at).element_storage(vm) {
            vm.heap().blocks.mark(storage.address());
            self.values(match kind {
                cell::KIND_ARRAY => {
                    let count = vm.load::<u32>(at + array::LENGTH).min(vm.load(at + array::CAPACITY));
                    vm.slice(vm.load(at + object::ELEMENTS), count)
                }
                _ => storage.items(vm),
            });
        }
        let slots = match kind {
            cell::KIND_ARRAY => return,
            cell::KIND_TYPED_ARRAY => return self.field(at + typed_array::STORE),
            cell::KIND_FUNCTION => {
                self.field(at + function::SCOPE);
                crate::function::CAPTURES
            }
            _ => object::SLOTS,
        };
        let size = vm.heap().blocks.containing(at).map_or(0, |block| block.cell_size);
        if size > slots {
            self.values(vm.slice(at + slots, (size - slots) / 8));
        }
    }
}
