//! Finding an element by its position, or a position by its element.

use core::ops::Range;

use porf_abi::builtins::array::{BACKWARDS, INDEX};

use super::Subject;
use crate::builtins::typed_array;
use crate::{Call, Result, Value, View, Vm};

pub fn at(vm: Vm, call: &Call) -> Result {
    let subject = Subject::of(vm, call)?;
    let index = subject.position(vm, call.arg(0))?.filter(|&index| index < subject.length);
    index.map_or(Ok(Value::UNDEFINED), |index| subject.get(vm, index))
}

/// `includes`, `indexOf` and `lastIndexOf`.
pub fn search(vm: Vm, call: &Call) -> Result {
    let (subject, variant) = (Subject::of(vm, call)?, call.variant(vm));
    let (includes, backwards) = (variant & INDEX == 0, variant & BACKWARDS != 0);
    let (start, end) = match call.args.get(1).filter(|_| subject.length > 0) {
        None => (0, subject.length),
        Some(&last) if backwards => (0, subject.position(vm, last)?.map_or(0, |last| last.min(subject.length - 1) + 1)),
        Some(&first) => (vm.to_relative_index(first, subject.length, 0)?, subject.length),
    };
    let wanted = call.arg(0);
    // `includes` takes a missing element for `undefined`, and finds NaN.
    let is_special = includes && (wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan));
    let found = if is_special {
        find_same_value(vm, subject, start..end, wanted)?
    } else if let Some(array) = subject.typed {
        typed_array::elements::position(vm, array, start as usize, end as usize, wanted, backwards)?.map(|at| at as u64)
    } else if let Some(array) = subject.dense(vm) {
        position(vm, &array.items(vm)[start as usize..end as usize], wanted, backwards)?.map(|at| start + at as u64)
    } else {
        find_slowly(vm, subject, start, end, wanted, variant)?
    };
    Ok(if includes { found.is_some().into() } else { found.map_or(Value::int(-1), Value::from) })
}

/// The search of `includes`, which does not ask whether an element is there.
fn find_same_value(vm: Vm, subject: Subject, mut range: Range<u64>, wanted: Value) -> Result<Option<u64>> {
    while let Some(index) = range.next() {
        let element = subject.get(vm, index)?;
        if vm.same_value_zero(element, wanted)? {
            return Ok(Some(index));
        } else if element.is_undefined() {
            range = vm.skip_gap(subject.object, range, false);
        }
    }
    Ok(None)
}

fn find_slowly(vm: Vm, subject: Subject, start: u64, end: u64, wanted: Value, variant: u8) -> Result<Option<u64>> {
    if variant & INDEX == 0 {
        return find_same_value(vm, subject, start..end, wanted);
    }
    let mut elements = subject.elements_in(start..end, variant & BACKWARDS != 0);
    while let Some((element, index)) = elements.next(vm)? {
        if vm.strict_equals(element, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Most texts of one length differ at an end, which is quicker to see than to compare them.
#[inline]
fn is_same_text(left: View, right: View) -> bool {
    let last = left.len().saturating_sub(1);
    left.get(0) == right.get(0) && left.get(last) == right.get(last) && left == right
}

/// The first or last item that is strictly equal to `wanted`.
fn position(vm: Vm, items: &[Value], wanted: Value, backwards: bool) -> Result<Option<usize>> {
    if wanted.is_string() || wanted.is_bigint() {
        for step in 0..items.len() {
            vm.check_stack()?;
            let index = if backwards { items.len() - 1 - step } else { step };
            let equal = match items[index].as_string().zip(wanted.as_string()) {
                Some((item, wanted)) => {
                    item.len(vm) == wanted.len(vm) && is_same_text(vm.view(item)?, vm.view(wanted)?)
                }
                None => wanted.is_bigint() && vm.strict_equals(items[index], wanted)?,
            };
            if equal {
                return Ok(Some(index));
            }
        }
        return Ok(None);
    }
    // Anything else has one boxed form, but for an integer, which has two, and zero, which has three.
    let forms = match wanted.as_number() {
        Some(number) if number.is_nan() => return Ok(None),
        Some(0.0) => [Value::int(0), Value::from_bits(0), Value::number(-0.0)],
        Some(number) => [Value::number(number), Value::from_bits(number.to_bits()), wanted],
        None => [wanted; 3],
    };
    let matches = |&item: &Value| (item == forms[0]) | (item == forms[1]) | (item == forms[2]);
    Ok(if backwards { items.iter().rposition(matches) } else { items.iter().position(matches) })
}
