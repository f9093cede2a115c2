//! The methods that call a function for each element.

use porf_abi::builtins::array::{BACKWARDS, EVERY, INDEX, SOME, TYPED};

use super::{Subject, define_element, require_safe_length, species_create};
use crate::builtins::typed_array;
use crate::{Call, Object, Result, Value, Vm};

/// A subject, with the function to call and its `this`.
#[derive(Clone, Copy)]
struct Visitor {
    subject: Subject,
    function: Object,
    this: Value,
}

impl Visitor {
    #[inline(always)]
    fn new(vm: Vm, call: &Call) -> Result<Self> {
        Ok(Self { subject: Subject::of(vm, call)?, function: vm.require_callable(call.arg(0))?, this: call.arg(1) })
    }

    #[inline(always)]
    fn visit(self, vm: Vm, element: Value, index: u64) -> Result {
        vm.call_back(self.function, self.this, [element, index.into(), self.subject.object.into()])
    }

    #[inline(always)]
    fn test(self, vm: Vm, element: Value, index: u64) -> Result<bool> {
        let answer = self.visit(vm, element, index)?;
        Ok(answer == Value::TRUE || (answer != Value::FALSE && vm.to_boolean(answer)))
    }
}

/// `forEach`, `every` and `some`.
pub fn each(vm: Vm, call: &Call) -> Result {
    let visitor = Visitor::new(vm, call)?;
    let decisive = match call.variant(vm) & !TYPED {
        EVERY => Some(false),
        SOME => Some(true),
        _ => None,
    };
    let mut elements = visitor.subject.elements();
    while let Some((element, index)) = elements.next(vm)? {
        if Some(visitor.test(vm, element, index)?) == decisive {
            return Ok((decisive == Some(true)).into());
        }
    }
    Ok(decisive.map_or(Value::UNDEFINED, |decisive| (!decisive).into()))
}

/// `find`, `findIndex`, `findLast` and `findLastIndex`.
pub fn find(vm: Vm, call: &Call) -> Result {
    let (visitor, variant) = (Visitor::new(vm, call)?, call.variant(vm));
    for step in 0..visitor.subject.length {
        let index = if variant & BACKWARDS != 0 { visitor.subject.length - 1 - step } else { step };
        let element = visitor.subject.get(vm, index)?;
        if visitor.test(vm, element, index)? {
            return Ok(if variant & INDEX != 0 { index.into() } else { element });
        }
    }
    Ok(if variant & INDEX != 0 { Value::int(-1) } else { Value::UNDEFINED })
}

/// `reduce` and `reduceRight`.
pub fn reduce(vm: Vm, call: &Call) -> Result {
    let Visitor { subject, function, .. } = Visitor::new(vm, call)?;
    let mut elements = subject.elements_in(0..subject.length, call.variant(vm) & BACKWARDS != 0);
    let mut total = match call.args.get(1) {
        Some(&initial) => initial,
        None => elements.next(vm)?.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))?.0,
    };
    while let Some((element, index)) = elements.next(vm)? {
        total = vm.call_back(function, Value::UNDEFINED, [total, element, index.into(), subject.object.into()])?;
    }
    Ok(total)
}

pub fn map(vm: Vm, call: &Call) -> Result {
    let visitor @ Visitor { subject, .. } = Visitor::new(vm, call)?;
    let typed = subject.typed.map(|source| typed_array::species_create(vm, source, subject.length)).transpose()?;
    let result =
        typed.map_or_else(|| species_create(vm, subject.object, subject.length), |typed| Ok(typed.object()))?;
    let mut elements = subject.elements();
    while let Some((element, index)) = elements.next(vm)? {
        let mapped = visitor.visit(vm, element, index)?;
        match typed {
            Some(typed) => typed_array::set_element(vm, typed, index as usize, mapped)?,
            None => define_element(vm, result, index, mapped)?,
        }
    }
    Ok(result.into())
}

pub fn filter(vm: Vm, call: &Call) -> Result {
    let visitor @ Visitor { subject, .. } = Visitor::new(vm, call)?;
    let kept = if subject.typed.is_some() { vm.new_array(0)?.object() } else { species_create(vm, subject.object, 0)? };
    let (mut elements, mut length) = (subject.elements(), 0);
    while let Some((element, index)) = elements.next(vm)? {
        if visitor.test(vm, element, index)? {
            define_element(vm, kept, length, element)?;
            length += 1;
        }
    }
    let Some(source) = subject.typed else { return Ok(kept.into()) };
    let result = typed_array::species_create(vm, source, length)?;
    for (index, &element) in vm.as_list(kept.into()).items(vm).iter().enumerate() {
        typed_array::set_element(vm, result, index, element)?;
    }
    Ok(result.into())
}

pub fn flat(vm: Vm, call: &Call) -> Result {
    let subject = Subject::array_like(vm, call.this)?;
    let depth = call.arg(0).defined().map_or(Ok(1.0), |depth| vm.to_integer(depth))?;
    let result = species_create(vm, subject.object, 0)?;
    flatten(vm, result, 0, subject, depth as u32, None).map(|_| result.into())
}

pub fn flat_map(vm: Vm, call: &Call) -> Result {
    let visitor = Visitor::new(vm, call)?;
    let result = species_create(vm, visitor.subject.object, 0)?;
    flatten(vm, result, 0, visitor.subject, 1, Some(visitor)).map(|_| result.into())
}

/// FlattenIntoArray.
fn flatten(
    vm: Vm,
    target: Object,
    mut length: u64,
    source: Subject,
    depth: u32,
    mapper: Option<Visitor>,
) -> Result<u64> {
    vm.check_stack()?;
    let mut elements = source.elements();
    while let Some((element, index)) = elements.next(vm)? {
        let element = mapper.map_or(Ok(element), |mapper| mapper.visit(vm, element, index))?;
        if depth > 0 && element.is_object() && vm.is_array(element)? {
            length = flatten(vm, target, length, Subject::array_like(vm, element)?, depth - 1, None)?;
        } else {
            define_element(vm, target, length, element)?;
            length = require_safe_length(vm, length + 1)?;
        }
    }
    Ok(length)
}
