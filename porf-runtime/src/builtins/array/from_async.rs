//! `Array.fromAsync`, as a machine that takes one step after each await.

use super::{Mapping, Subject, create_as, define_element, set_length};
use crate::builtins::async_from_sync;
use crate::builtins::promise::{Handlers, Promise, promising, when_settled};
use crate::{Call, IteratorRecord, Object, Result, Value, Values, Vm, atom, symbol};

// The items of a task.
const PROMISE: u32 = 0;
const ARRAY: u32 = 1;
/// An async iterator, or an array-like object.
const SOURCE: u32 = 2;
/// The iterator's `next`, or a hole.
const NEXT: u32 = 3;
/// The length of an array-like object.
const LENGTH: u32 = 4;
const INDEX: u32 = 5;
const FUNCTION: u32 = 6;
const THIS: u32 = 7;

// What is being awaited.
const ITERATOR_RESULT: Value = Value::int(0);
const ITEM: Value = Value::int(1);
const ELEMENT: Value = Value::int(2);

static RESUME: Handlers = Handlers {
    fulfilled: |vm, [task, awaited, value]| Task::run(vm, task, |task| task.resume(vm, awaited, value)),
    rejected: |vm, [task, awaited, reason]| {
        Task::run(vm, task, |task| {
            let failed = Err(vm.throw(reason));
            if awaited == ITERATOR_RESULT { failed } else { task.close_on_error(vm, failed) }
        })
    },
};

/// However closing the iterator ends, the first error stands.
static CLOSED: Handlers = Handlers { fulfilled: reject, rejected: reject };

fn reject(vm: Vm, [promise, error, _]: [Value; 3]) -> Result<()> {
    Promise::known(promise).reject(vm, error)
}

pub fn from_async(vm: Vm, call: &Call) -> Result {
    promising(vm, |promise| {
        let (items, Mapping(function, this)) = (call.arg(0), Mapping::new(vm, call)?);
        let method = vm.get_method(items, symbol::asyncIterator)?;
        let (array, source, next, length);
        if let Some(found) = method.map_or_else(|| vm.get_method(items, symbol::iterator), |method| Ok(Some(method)))? {
            array = create_as(vm, call.this, None)?;
            let mut record = IteratorRecord::from_method(vm, items, found)?;
            if method.is_none() {
                record = IteratorRecord::direct(vm, async_from_sync::create(vm, record)?)?;
            }
            (source, next, length) = (record.iterator, record.next, 0);
        } else {
            Subject { object: source, length, .. } = Subject::array_like(vm, items)?;
            (array, next) = (create_as(vm, call.this, Some(length))?, Value::HOLE);
        }
        let state =
            [promise.into(), array.into(), source.into(), next, length.into(), Value::int(0), function.into(), this];
        Task(vm.values_from(&state)?).request(vm)
    })
}

#[derive(Clone, Copy)]
struct Task(Values);

impl Task {
    /// Takes a step, and rejects the promise with what it throws.
    fn run(vm: Vm, task: Value, step: impl FnOnce(Self) -> Result<()>) -> Result<()> {
        let task = Self(Values::at(task.payload()));
        vm.catch(step(task)).or_else(|error| task.promise(vm).reject(vm, error))
    }

    fn promise(self, vm: Vm) -> Promise {
        Promise::known(self.0.get(vm, PROMISE))
    }

    fn object(self, vm: Vm, item: u32) -> Object {
        Object::at(self.0.get(vm, item).payload())
    }

    fn integer(self, vm: Vm, item: u32) -> u64 {
        self.0.get(vm, item).as_number().unwrap_or(0.0) as u64
    }

    fn wait(self, vm: Vm, value: Value, awaited: Value) -> Result<()> {
        when_settled(vm, value, &RESUME, self.0.into(), awaited)
    }

    fn request(self, vm: Vm) -> Result<()> {
        let (source, index) = (self.object(vm, SOURCE), self.integer(vm, INDEX));
        match self.0.get(vm, NEXT).present() {
            Some(next) => self.wait(vm, vm.call(next, source, &[])?, ITERATOR_RESULT),
            None if index < self.integer(vm, LENGTH) => self.wait(vm, vm.get_index(source, index)?, ITEM),
            None => self.finish(vm),
        }
    }

    fn resume(self, vm: Vm, awaited: Value, mut value: Value) -> Result<()> {
        if awaited == ITERATOR_RESULT {
            let Some(item) = vm.unwrap_result(value)? else { return self.finish(vm) };
            value = item;
        }
        let (index, mapping) =
            (self.integer(vm, INDEX), Mapping(self.0.get(vm, FUNCTION).as_object(), self.0.get(vm, THIS)));
        if awaited != ELEMENT && mapping.0.is_some() {
            return self
                .close_on_error(vm, mapping.apply(vm, value, index).and_then(|mapped| self.wait(vm, mapped, ELEMENT)));
        }
        let defined = define_element(vm, self.object(vm, ARRAY), index, value);
        if defined.is_err() {
            return self.close_on_error(vm, defined);
        }
        self.0.set(vm, INDEX, index + 1);
        self.request(vm)
    }

    fn finish(self, vm: Vm) -> Result<()> {
        set_length(vm, self.object(vm, ARRAY), self.integer(vm, INDEX))?;
        self.promise(vm).resolve(vm, self.0.get(vm, ARRAY))
    }

    /// IfAbruptCloseAsyncIterator, if there is an iterator.
    fn close_on_error(self, vm: Vm, result: Result<()>) -> Result<()> {
        if result.is_ok() || self.0.get(vm, NEXT).is_hole() {
            return result;
        }
        let (error, iterator) = (vm.take_exception(), self.object(vm, SOURCE));
        match vm.get_method(iterator, atom::return_) {
            Ok(Some(method)) => vm
                .call(method, iterator, &[])
                .and_then(|closing| when_settled(vm, closing, &CLOSED, self.promise(vm).into(), error))
                .map_err(|_| vm.throw(error)),
            _ => Err(vm.throw(error)),
        }
    }
}
