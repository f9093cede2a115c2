//! The probes of a program that is built for training. One that runs out of memory records nothing.

use porf_abi::profile::Label;

use crate::{Value, Vm};

pub extern "C" fn observe_call(vm: Vm, probe: u32, label: u64, info: u32) {
    vm.aside(|| vm.observe_call(probe, Label::from_bits(label), info));
}

pub extern "C" fn observe(vm: Vm, probe: u32, label: u64, value: Value, key: Value) {
    if value != Value::EXCEPTION {
        vm.aside(|| vm.observe(probe, Label::from_bits(label), value, key));
    }
}

pub extern "C" fn observe_pattern(vm: Vm, value: Value) {
    vm.aside(|| vm.observe_pattern(value));
}

impl Vm {
    /// Keeps the exception that may be on its way into a resumed function.
    fn aside(self, record: impl FnOnce() -> crate::Result<()>) {
        let pending: Value = self.load(porf_abi::memory::EXCEPTION);
        _ = record();
        self.store(porf_abi::memory::EXCEPTION, pending);
    }
}
