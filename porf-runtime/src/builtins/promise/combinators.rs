//! `Promise.all`, `allSettled`, `any` and `race`.

use super::{Capability, Handlers, Promise, methods};
use crate::{Call, DenseArray, Intrinsic, JsString, NativeFn, Result, Value, Values, Vm, atom, attribute};

/// The variant of each method.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    All,
    AllSettled,
    Any,
    Race,
}

const KINDS: [Kind; 4] = [Kind::All, Kind::AllSettled, Kind::Any, Kind::Race];

/// One call of a combinator.
#[derive(Clone, Copy)]
struct Combination(Values);

const KIND: u32 = 0;
const CAPABILITY: u32 = 1;
/// A list with a hole for each element that has not settled, or `undefined` once the program has been given it.
const OUTCOMES: u32 = 2;
const REMAINING: u32 = 3;

pub fn combine(vm: Vm, call: &Call) -> Result {
    let capability = Capability::with_functions(vm, call.this)?;
    let items = [call.variant(vm).into(), capability.0, vm.new_array(0)?.into(), Value::int(1)];
    if let Err(reason) = vm.catch(Combination(vm.values_from(&items)?).run(vm, call.this, call.arg(0))) {
        capability.reject(vm, reason)?;
    }
    Ok(capability.promise(vm))
}

impl Combination {
    fn kind(self, vm: Vm) -> Kind {
        KINDS[self.0.get(vm, KIND).payload() as usize % KINDS.len()]
    }

    fn capability(self, vm: Vm) -> Capability {
        Capability(self.0.get(vm, CAPABILITY))
    }

    /// Whether it keeps such an outcome, rather than ending with it.
    fn collects(self, vm: Vm, fulfilled: bool) -> bool {
        matches!((self.kind(vm), fulfilled), (Kind::AllSettled, _) | (Kind::All, true) | (Kind::Any, false))
    }

    fn run(self, vm: Vm, constructor: Value, iterable: Value) -> Result<()> {
        let resolve = vm.require_callable(vm.get(constructor, atom::resolve)?)?;
        // The built-in functions never throw, so the promises that `then` would make could not be seen.
        let built_in = vm.is_intrinsic(constructor, Intrinsic::Promise) && vm.are_pristine(&[Intrinsic::Promise]);
        let outcomes = vm.as_list(self.0.get(vm, OUTCOMES));
        vm.for_each(iterable, &mut |value| {
            static SETTLE: Handlers = Handlers { fulfilled: settle_job::<true>, rejected: settle_job::<false> };
            let index = outcomes.len(vm).into();
            outcomes.push(vm, Value::HOLE)?;
            let next = if built_in {
                methods::coerce(vm, constructor, value)?
            } else {
                vm.call(resolve, constructor, &[value])?
            };
            self.0.set(vm, REMAINING, self.0.get(vm, REMAINING).as_count() + 1);
            match Promise::plain(vm, next).filter(|_| built_in) {
                Some(promise) => promise.subscribe(vm, &SETTLE, self.0.into(), index),
                None => vm.invoke(next, atom::then, &self.element_functions(vm, index)?).map(drop),
            }
        })?;
        match self.count_down(vm) {
            Some(errors) if self.kind(vm) == Kind::Any => Err(vm.throw(aggregate_error(vm, errors)?)),
            Some(values) if self.kind(vm) != Kind::Race => self.capability(vm).resolve(vm, values.into()).map(drop),
            _ => Ok(()),
        }
    }

    fn element_functions(self, vm: Vm, index: Value) -> Result<[Value; 2]> {
        let mut functions = self.capability(vm).functions(vm);
        let collectors: [(bool, NativeFn); 2] = [(true, settle_call::<true>), (false, settle_call::<false>)];
        for (function, (fulfilled, run)) in functions.iter_mut().zip(collectors) {
            if self.collects(vm, fulfilled) {
                *function = vm.new_function(run, JsString::EMPTY, 1, &[self.0.into(), index])?.into();
            }
        }
        Ok(functions)
    }

    /// Gives up the outcomes when there is none left to wait for.
    fn count_down(self, vm: Vm) -> Option<DenseArray> {
        let (remaining, outcomes) = (self.0.get(vm, REMAINING).as_count() - 1, self.0.get(vm, OUTCOMES));
        self.0.set(vm, REMAINING, remaining);
        (remaining == 0).then(|| {
            self.0.set(vm, OUTCOMES, Value::UNDEFINED);
            vm.as_list(outcomes)
        })
    }

    fn settle(self, vm: Vm, index: Value, fulfilled: bool, result: Value) -> Result {
        let (capability, index) = (self.capability(vm), index.as_count() as usize);
        if !self.collects(vm, fulfilled) {
            return if fulfilled { capability.resolve(vm, result) } else { capability.reject(vm, result) };
        }
        let outcomes = self.0.get(vm, OUTCOMES).defined().map(|outcomes| vm.as_list(outcomes));
        let Some(outcomes) = outcomes.filter(|outcomes| outcomes.items(vm)[index].is_hole()) else {
            return Ok(Value::UNDEFINED);
        };
        let outcome = if self.kind(vm) == Kind::AllSettled { describe(vm, fulfilled, result)? } else { result };
        outcomes.items_mut(vm)[index] = outcome;
        match self.count_down(vm) {
            Some(errors) if self.kind(vm) == Kind::Any => capability.reject(vm, aggregate_error(vm, errors)?),
            Some(values) => capability.resolve(vm, values.into()),
            None => Ok(Value::UNDEFINED),
        }
    }
}

fn settle_job<const FULFILLED: bool>(vm: Vm, [combination, index, result]: [Value; 3]) -> Result<()> {
    Combination(combination.known_values()).settle(vm, index, FULFILLED, result).map(drop)
}

fn settle_call<const FULFILLED: bool>(vm: Vm, call: &Call) -> Result {
    Combination(call.capture(vm, 0).known_values()).settle(vm, call.capture(vm, 1), FULFILLED, call.arg(0))
}

/// What `allSettled` says of one element.
fn describe(vm: Vm, fulfilled: bool, result: Value) -> Result {
    let (status, key) = if fulfilled { (atom::fulfilled, atom::value) } else { (atom::rejected, atom::reason) };
    let outcome = vm.new_object_with(Intrinsic::ObjectPrototype, 2)?;
    vm.create_data_property(outcome, atom::status, status)?;
    vm.create_data_property(outcome, key, result)?;
    Ok(outcome.into())
}

fn aggregate_error(vm: Vm, errors: DenseArray) -> Result {
    let error = vm.new_error(Intrinsic::AggregateErrorPrototype, Some(vm.string("All promises were rejected")?))?;
    vm.add_property(error, atom::errors, errors.into(), attribute::HIDDEN)?;
    Ok(error.into())
}
