//! Finding one string in another, in linear time.

use alloc::vec::Vec;

use super::{clamped, this_string};
use crate::{Call, Class, Result, Value, View, Vm, symbol};

/// Most searches end within this many units, before vector code would have got going.
const NEAR: usize = 16;

/// The first position of a code unit from `start` on, which is within the haystack.
#[inline]
pub(crate) fn find_unit(haystack: View, unit: u16, start: usize) -> Option<usize> {
    let offset = match haystack.slice(start..haystack.len()) {
        View::Wide(units) => find_ends(units, 0, [unit; 2]),
        View::Narrow(units) => {
            let (unit, (near, far)) = (u8::try_from(unit).ok()?, units.split_at(units.len().min(NEAR)));
            let far = || if far.is_empty() { None } else { Some(NEAR + memchr::memchr(unit, far)?) };
            near.iter().position(|&other| other == unit).or_else(far)
        }
    };
    Some(start + offset?)
}

/// The first position with one code unit, and another this far after it. Far from the start it tests whole blocks
/// without a branch, which compilers turn into vector code.
#[inline(never)]
fn find_ends<U: Copy + Eq>(units: &[U], distance: usize, [first, last]: [U; 2]) -> Option<usize> {
    const BLOCK: usize = 32;
    let matches = |(&one, &other): (&U, &U)| (one == first) & (other == last);
    let search = |from: usize, most| {
        Some(from + units[from..].iter().zip(&units[from + distance..]).take(most).position(matches)?)
    };
    search(0, NEAR).or_else(|| {
        let blocks = units.as_chunks::<BLOCK>().0.iter().zip(units[distance..].as_chunks::<BLOCK>().0);
        let clear = blocks
            .take_while(|(ones, others)| !ones.iter().zip(*others).fold(false, |found, pair| found | matches(pair)));
        search(BLOCK * clear.count(), BLOCK)
    })
}

/// The first position from `start` on, where the needle still fits, at which its first and last code units are.
#[inline(always)]
fn find_candidate(haystack: View, needle: View, start: usize) -> Option<usize> {
    let (distance, first) = (needle.len() - 1, needle.get(0)?);
    let ends = [first, needle.get(distance)?];
    let offset = match haystack.slice(start..haystack.len()) {
        _ if distance == 0 => return find_unit(haystack, first, start),
        View::Narrow(_) if ends[0] | ends[1] > 255 => None,
        View::Narrow(units) => find_ends(units, distance, ends.map(|unit| unit as u8)),
        View::Wide(units) => find_ends(units, distance, ends),
    };
    Some(start + offset?)
}

/// How many code units from `at` on agree with the needle.
#[inline]
fn agreeing(haystack: View, at: usize, needle: View) -> usize {
    match (haystack.slice(at..haystack.len()), needle) {
        (View::Narrow(left), View::Narrow(right)) => left.iter().zip(right).take_while(|(a, b)| a == b).count(),
        (left, right) => left.units().zip(right.units()).take_while(|(a, b)| a == b).count(),
    }
}

#[inline(always)]
fn is_at(haystack: View, at: usize, needle: View) -> bool {
    needle.len() <= haystack.len() - at && haystack.slice(at..at + needle.len()) == needle
}

/// Whether comparing at each candidate has come to cost much more than the distance covered.
fn is_wasteful(compared: usize, covered: usize, needle: View) -> bool {
    compared / 4 > covered + needle.len()
}

/// StringIndexOf.
#[inline(always)]
pub(crate) fn find(vm: Vm, haystack: View, needle: View, start: usize) -> Result<Option<usize>> {
    match (haystack, needle) {
        (View::Narrow(units), View::Narrow(wanted @ [_, ..])) if units.len() <= start + NEAR => {
            Ok(find_nearby(units, wanted, start))
        }
        _ => find_anywhere(vm, haystack, needle, start),
    }
}

#[inline(never)]
fn find_nearby(units: &[u8], wanted: &[u8], start: usize) -> Option<usize> {
    let is_here = |window: &[u8]| window[0] == wanted[0] && View::Narrow(window) == View::Narrow(wanted);
    Some(start + units.get(start..)?.windows(wanted.len()).position(is_here)?)
}

#[inline(never)]
fn find_anywhere(vm: Vm, haystack: View, needle: View, start: usize) -> Result<Option<usize>> {
    if start + needle.len() > haystack.len() || needle.is_empty() {
        return Ok((start + needle.len() <= haystack.len()).then_some(start));
    }
    let (mut from, mut compared) = (start, 0);
    while let Some(at) = find_candidate(haystack, needle, from) {
        let count = if needle.len() <= 2 { needle.len() } else { agreeing(haystack, at, needle) };
        if count == needle.len() {
            return Ok(Some(at));
        }
        (from, compared) = (at + 1, compared + count);
        if is_wasteful(compared, at - start, needle) {
            let found = knuth_morris_pratt(vm, haystack.slice(from..haystack.len()), needle, false)?;
            return Ok(found.map(|offset| from + offset));
        }
    }
    Ok(None)
}

/// The last position of the needle that is at most `start`.
fn find_last(vm: Vm, haystack: View, needle: View, start: usize) -> Result<Option<usize>> {
    let Some(last) = haystack.len().checked_sub(needle.len()).map(|last| last.min(start)) else { return Ok(None) };
    let mut compared = 0;
    for at in (0..=last).rev().filter(|&at| needle.is_empty() || haystack.get(at) == needle.get(0)) {
        let count = agreeing(haystack, at, needle);
        compared += count;
        if count == needle.len() {
            return Ok(Some(at));
        } else if is_wasteful(compared, last - at, needle) {
            return Ok(
                knuth_morris_pratt(vm, haystack.slice(0..at + needle.len()), needle, true)?.map(|back| at - back)
            );
        }
    }
    Ok(None)
}

/// How far the needle is from the start of the haystack, or from its end if `backwards`.
#[cold]
fn knuth_morris_pratt(vm: Vm, haystack: View, needle: View, backwards: bool) -> Result<Option<usize>> {
    let unit = |units: View, index: usize| units.get(if backwards { units.len() - 1 - index } else { index });
    let extend = |borders: &[u32], mut matched: usize, next: Option<u16>| {
        while matched > 0 && unit(needle, matched) != next {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(unit(needle, matched) == next)
    };
    vm.check_room(4 * needle.len())?;
    let mut borders: Vec<u32> = alloc::vec![0; needle.len()];
    for index in 1..needle.len() {
        borders[index] = extend(&borders, borders[index - 1] as usize, unit(needle, index)) as u32;
    }
    let mut matched = 0;
    let end = (0..haystack.len()).find(|&index| {
        matched = extend(&borders, matched, unit(haystack, index));
        matched == needle.len()
    });
    Ok(end.map(|end| end + 1 - needle.len()))
}

/// IsRegExp.
#[inline]
pub(crate) fn is_regexp(vm: Vm, value: Value) -> Result<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = vm.get(object, symbol::match_)?;
    Ok(matcher.defined().map_or(object.is(vm, Class::RegExp), |matcher| vm.to_boolean(matcher)))
}

/// `this` and the first argument.
#[inline(always)]
fn operands<'a>(vm: Vm, call: &Call, refuses_regexp: bool) -> Result<(View<'a>, View<'a>)> {
    match (call.this.as_string(), call.arg(0).as_string()) {
        (Some(haystack), Some(needle)) => Ok((vm.view(haystack)?, vm.view(needle)?)),
        _ => convert_operands(vm, call, refuses_regexp),
    }
}

#[inline(never)]
fn convert_operands<'a>(vm: Vm, call: &Call, refuses_regexp: bool) -> Result<(View<'a>, View<'a>)> {
    let haystack = this_string(vm, call)?;
    if refuses_regexp && is_regexp(vm, call.arg(0))? {
        return Err(vm.type_error("The string to search for must not be a regular expression"));
    }
    let needle = vm.to_string(call.arg(0))?;
    Ok((vm.view(haystack)?, vm.view(needle)?))
}

fn position_value(found: Option<usize>) -> Value {
    Value::int(found.map_or(-1, |position| position as i32))
}

pub fn index_of(vm: Vm, call: &Call) -> Result {
    let (haystack, needle) = operands(vm, call, false)?;
    find(vm, haystack, needle, clamped(vm, call.arg(1), haystack.len(), 0)?).map(position_value)
}

pub fn last_index_of(vm: Vm, call: &Call) -> Result {
    let (haystack, needle) = operands(vm, call, false)?;
    let start = vm.to_number(call.arg(1))?;
    find_last(vm, haystack, needle, if start.is_nan() { usize::MAX } else { start as usize }).map(position_value)
}

pub fn includes(vm: Vm, call: &Call) -> Result {
    let (haystack, needle) = operands(vm, call, true)?;
    Ok(find(vm, haystack, needle, clamped(vm, call.arg(1), haystack.len(), 0)?)?.is_some().into())
}

pub fn starts_with(vm: Vm, call: &Call) -> Result {
    let (haystack, needle) = operands(vm, call, true)?;
    let start = clamped(vm, call.arg(1), haystack.len(), 0)?;
    Ok(is_at(haystack, start, needle).into())
}

pub fn ends_with(vm: Vm, call: &Call) -> Result {
    let (haystack, needle) = operands(vm, call, true)?;
    let start = clamped(vm, call.arg(1), haystack.len(), haystack.len())?.checked_sub(needle.len());
    Ok(start.is_some_and(|start| is_at(haystack, start, needle)).into())
}
