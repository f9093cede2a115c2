//! The call that Node's modules are built on.

use alloc::vec::Vec;

use crate::builtins::typed_array::elements::{bytes, bytes_mut};
use crate::{Result, Value, Vm};

/// With a zero at its end.
fn path(vm: Vm, value: Value) -> Result<Vec<u8>> {
    let mut path = value.as_string().map(|text| vm.utf8(text)).transpose()?.unwrap_or_default().into_bytes();
    if path.contains(&0) {
        return Err(vm.type_error("A path cannot have null bytes"));
    }
    vm.insist(|| crate::grow(&mut path, 1))?;
    path.push(0);
    Ok(path)
}

pub extern "C" fn system(
    vm: Vm,
    operation: Value,
    first_path: Value,
    data: Value,
    first: Value,
    second: Value,
) -> Value {
    let call = || {
        let system = vm.state().program.system.ok_or_else(|| vm.type_error("This program cannot reach the system"))?;
        let [operation, first, second] = [operation, first, second].map(|it| it.as_number().unwrap_or(0.0));
        let (first_path, mut second_path) = (path(vm, first_path)?, path(vm, data)?);
        let is = |it: porf_abi::system::Operation| operation == f64::from(it as u32);
        let (start, size) = match data.as_typed_array(vm).filter(|_| !is(porf_abi::system::Operation::Rename)) {
            Some(array) if is(porf_abi::system::Operation::Write) => {
                (bytes(vm, array).as_ptr().cast_mut(), bytes(vm, array).len())
            }
            Some(array) => bytes_mut(vm, array).map(|bytes| (bytes.as_mut_ptr(), bytes.len()))?,
            None => (second_path.as_mut_ptr(), 0),
        };
        // SAFETY: the paths end in zeros, and only `Write` is given bytes that are read-only.
        Ok(unsafe { system(operation as u32, first_path.as_ptr(), start, size, first, second) })
    };
    Value::from_result(call())
}
