//! `String.prototype.split`.

use super::replace::delegate;
use super::search::find;
use super::this_string;
use crate::{Call, Result, Value, Vm, symbol};

/// The most pieces that a split may give.
pub(crate) fn to_limit(vm: Vm, limit: Value) -> Result<usize> {
    Ok(limit.defined().map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))? as usize)
}

pub fn split(vm: Vm, call: &Call) -> Result {
    if let Some(result) = delegate(vm, call, symbol::split, 2)? {
        return Ok(result);
    }
    let (string, limit) = (this_string(vm, call)?, to_limit(vm, call.arg(1))?);
    let (separator, units) = (vm.view(vm.to_string(call.arg(0))?)?, vm.view(string)?);
    if separator.is_empty() {
        let pieces = vm.new_array(units.len().min(limit))?;
        units.units().take(limit).try_for_each(|unit| pieces.push(vm, vm.code_unit_string(unit)?))?;
        return Ok(pieces.into());
    }
    let (pieces, mut start) = (vm.new_array(5)?, 0);
    while pieces.len(vm) < limit {
        let found = if call.arg(0).is_undefined() { None } else { find(vm, units, separator, start)? };
        pieces.push(vm, vm.substring(string, start, found.unwrap_or(units.len()))?)?;
        let Some(end) = found else { break };
        start = end + separator.len();
    }
    Ok(pieces.into())
}
