//! Upper and lower case. The only locale is the root one.

use super::search::find_unit;
use super::{map_text, this_string};
use crate::{Call, JsString, Result, StringBuilder, View, Vm};

/// `simple` changes a Latin-1 character, unless `is_special` says that it becomes something else.
#[inline]
fn convert(
    vm: Vm,
    call: &Call,
    simple: impl Fn(u8) -> u8,
    is_special: impl Fn(u8) -> bool,
    full: fn(Vm, View) -> Result,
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
        units => full(vm, units),
    }
}

#[inline(always)]
fn convert_each<I: Iterator<Item = char>>(
    vm: Vm,
    units: View,
    ascii: fn(&u8) -> u8,
    change: impl Fn(char) -> I,
) -> Result {
    /// The ideographs and the scripts around them have no case, and looking them up is slow.
    const CASELESS: core::ops::Range<u32> = 0x2e00..0xa640;
    let (mut text, mut at) = (StringBuilder::new(vm), 0);
    text.reserve(units.len(), !units.fits_narrow())?;
    while let Some((code_point, width)) = units.code_point(at) {
        match char::from_u32(code_point).filter(|_| !CASELESS.contains(&code_point)) {
            Some(character) if character.is_ascii() => text.push(ascii(&(character as u8)))?,
            Some(character) => change(character).try_for_each(|changed| text.push_code_point(changed.into()))?,
            None => text.push(code_point as u16)?,
        }
        at += width;
    }
    Ok(text.finish()?.into())
}

fn is_capital(unit: u8) -> bool {
    unit.is_ascii_uppercase() | ((0xc0..=0xde).contains(&unit) & (unit != 0xd7))
}

pub fn to_lower(vm: Vm, call: &Call) -> Result {
    convert(
        vm,
        call,
        |unit| unit | u8::from(is_capital(unit)) << 5,
        |_| false,
        |vm, units| match find_unit(units, 'Σ' as u16, 0) {
            // Only its lower case depends on its neighbours.
            Some(_) => map_text(vm, units, 12, &|piece, text| text.push_str(&piece.to_lowercase())),
            None => convert_each(vm, units, u8::to_ascii_lowercase, char::to_lowercase),
        },
    )
}

pub fn to_upper(vm: Vm, call: &Call) -> Result {
    let simple = |unit: u8| unit ^ u8::from(is_capital(unit ^ 0x20)) << 5;
    convert(
        vm,
        call,
        simple,
        |unit| matches!(char::from(unit), 'µ' | 'ß' | 'ÿ'),
        |vm, units| convert_each(vm, units, u8::to_ascii_uppercase, char::to_uppercase),
    )
}
