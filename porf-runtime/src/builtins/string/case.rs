//! Upper and lower case. The only locale is the root one.

use super::{map_text, this_string};
use crate::{Call, JsString, Result, View, Vm};

/// `simple` changes a Latin-1 character, unless `is_special` says that it becomes something else.
#[inline]
fn convert(
    vm: Vm,
    call: &Call,
    simple: impl Fn(u8) -> u8,
    is_special: impl Fn(u8) -> bool,
    full: fn(&str) -> alloc::string::String,
) -> Result {
    let string = this_string(vm, call)?;
    match vm.view(string)? {
        View::Narrow(&[unit]) if !is_special(unit) => Ok(JsString::character(simple(unit)).into()),
        View::Narrow(units) if !units.iter().fold(false, |found, &unit| found | is_special(unit)) => {
            if units.iter().all(|&unit| simple(unit) == unit) {
                return Ok(string.into());
            }
            let (converted, space) = vm.new_narrow(units.len())?;
            space.iter_mut().zip(units).for_each(|(to, &unit)| *to = simple(unit));
            Ok(converted.into())
        }
        units => map_text(vm, units, 12, &|piece, text| text.push_str(&full(piece))),
    }
}

fn is_capital(unit: u8) -> bool {
    unit.is_ascii_uppercase() | ((0xc0..=0xde).contains(&unit) & (unit != 0xd7))
}

pub fn to_lower(vm: Vm, call: &Call) -> Result {
    convert(vm, call, |unit| unit | u8::from(is_capital(unit)) << 5, |_| false, str::to_lowercase)
}

pub fn to_upper(vm: Vm, call: &Call) -> Result {
    let simple = |unit: u8| unit ^ u8::from(is_capital(unit ^ 0x20)) << 5;
    convert(vm, call, simple, |unit| matches!(char::from(unit), 'µ' | 'ß' | 'ÿ'), str::to_uppercase)
}
