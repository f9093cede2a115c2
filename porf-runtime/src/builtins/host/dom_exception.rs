//! `DOMException`. Its fields are its name and its message.

use crate::{Call, Class, Intrinsic, Object, Prototype, Result, Throw, Value, Vm, atom};

/// The names that have a legacy code, from 1 on.
const CODED_NAMES: &str = "IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound \
    NotSupported InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security \
    Network Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone";

pub(super) fn create(vm: Vm, prototype: Prototype, name: Value, message: Value) -> Result<Object> {
    vm.new_instance(Class::DomException, prototype, &[name, message])
}

#[cold]
pub(super) fn throw(vm: Vm, name: &str, message: &str) -> Throw {
    let prototype = Intrinsic::DomExceptionPrototype.into();
    let make = || create(vm, prototype, vm.string(name)?.into(), vm.string(message)?.into());
    make().map_or(Throw, |exception| vm.throw(exception))
}

pub fn construct(vm: Vm, call: &Call) -> Result {
    let new_target = call.require_new(vm, "DOMException")?;
    let message = vm.to_string(call.arg(0).defined().unwrap_or(atom::empty.into()))?;
    let name = vm.to_string(call.arg(1).defined().unwrap_or(atom::Error.into()))?;
    let prototype = vm.prototype_from(new_target, Intrinsic::DomExceptionPrototype)?;
    create(vm, prototype, name.into(), message.into()).map(Value::from)
}

pub fn name(vm: Vm, call: &Call) -> Result {
    Ok(vm.this_of_class(call.this, Class::DomException)?.field(vm, 0))
}

pub fn message(vm: Vm, call: &Call) -> Result {
    Ok(vm.this_of_class(call.this, Class::DomException)?.field(vm, 1))
}

pub fn code(vm: Vm, call: &Call) -> Result {
    let name = vm.utf8(vm.to_string(name(vm, call)?)?)?;
    let stem = name.strip_suffix("Error").filter(|&stem| stem != "-");
    Ok(CODED_NAMES.split(' ').position(|coded| Some(coded) == stem).map_or(0, |index| index + 1).into())
}
