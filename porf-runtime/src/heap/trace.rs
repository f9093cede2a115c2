//! Marking: what each kind of cell refers to.

use alloc::vec::Vec;

use porf_abi::layout::{array, cell, function, object};

use super::ephemerons::Ephemerons;
use super::{kind, payload};
use crate::object::{Shape, dictionary};
use crate::{Symbol, Value, Values, Vm, string, typed_array};

/// Marks what is reachable; see [`super::Payload`].
pub struct Tracer {
    pub(super) vm: Vm,
    stack: Vec<u32>,
    pub(super) ephemerons: Ephemerons,
    /// The first of a list; see [`payload::NEXT_WEAK`].
    weak_payloads: u32,
    /// How many references have been looked at.
    pub(super) work: usize,
    /// Whether old cells may die too.
    pub(crate) major: bool,
}

impl Tracer {
    pub(super) fn new(vm: Vm, major: bool, stack: Vec<u32>) -> Self {
        Self { vm, stack, ephemerons: Ephemerons::default(), weak_payloads: payload::END, work: 0, major }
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
                self.vm.list(&mut self.stack, value.payload());
            }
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
            self.vm.list(&mut self.stack, cell);
        }
    }

    fn field(&mut self, address: u32) {
        self.cell(self.vm.load(address));
    }

    /// Marks all that the marked cells lead to, then lets weak payloads forget the rest. Gives back the empty stack,
    /// and the work done.
    pub(super) fn finish(mut self) -> (Vec<u32>, usize) {
        while let Some(cell) = self.next_cell() {
            self.scan(cell);
        }
        if let Some(resolve) = self.ephemerons.resolve {
            resolve(&mut self);
        }
        let (vm, mut cell) = (self.vm, self.weak_payloads);
        while cell != payload::END {
            payload::contents(vm, cell).sweep(vm, &self);
            let link = cell + payload::NEXT_WEAK;
            cell = vm.load(link);
            vm.store(link, 0u32);
        }
        (self.stack, self.work)
    }

    /// A cell that is marked and not yet scanned.
    #[inline(always)]
    pub(super) fn next_cell(&mut self) -> Option<u32> {
        self.stack.pop().or_else(|| self.vm.heap().blocks.next_deferred(self.vm))
    }

    pub(super) fn scan(&mut self, at: u32) {
        let vm = self.vm;
        vm.store(at + cell::GC_STATE, cell::NEEDS_BARRIER);
        match vm.kind(at) {
            cell::KIND_STRING => {
                if vm.flags(at) & string::INDIRECT != 0 {
                    self.field(at + string::LEFT);
                    self.field(at + string::RIGHT);
                }
                if vm.flags(at) & string::TWINNED != 0 {
                    self.field(at + porf_abi::layout::string::HASH);
                }
            }
            cell::KIND_VALUES => self.values(Values::at(at).items(vm)),
            cell::KIND_SHAPE => Shape::at(at).trace(vm, self),
            kind::SYMBOL => self.field(at + Symbol::DESCRIPTION),
            kind::DICTIONARY => self.work += dictionary::trace(vm, at, self),
            kind::PAYLOAD => {
                let contents = payload::contents(vm, at);
                contents.trace(self);
                if contents.is_weak() && vm.load::<u32>(at + payload::NEXT_WEAK) == 0 {
                    vm.store(at + payload::NEXT_WEAK, core::mem::replace(&mut self.weak_payloads, at));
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
