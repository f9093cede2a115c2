//! The async iterators that `for await` and `yield*` wrap around others. No program can see one.

use super::promise::{self, Handlers, Promise};
use crate::language::frame::Request;
use crate::{Call, Class, Intrinsic, IteratorRecord, Object, Result, Value, Vm, atom};

const ITERATOR: u32 = 0;
const NEXT: u32 = 1;

pub(crate) fn create(vm: Vm, record: IteratorRecord) -> Result<Object> {
    let fields = [record.iterator.into(), record.next];
    vm.new_instance(Class::AsyncFromSyncIterator, Intrinsic::AsyncFromSyncIteratorPrototype, &fields)
}

/// `next`, `return` and `throw`.
pub fn request(vm: Vm, call: &Call) -> Result {
    let wrapper = vm.this_of_class(call.this, Class::AsyncFromSyncIterator)?;
    let (iterator, request) = (wrapper.field(vm, ITERATOR).known_object(), Request::from_code(call.variant(vm).into()));
    promise::promising(vm, |promise| {
        let method = match request {
            Request::Next => Some(wrapper.field(vm, NEXT)),
            Request::Return => vm.get_method(iterator, atom::return_)?.map(Value::from),
            Request::Throw => vm.get_method(iterator, atom::throw)?.map(Value::from),
        };
        match method {
            Some(method) => {
                let result = vm.require_iterator_result(vm.call(method, iterator, call.args)?)?;
                continue_with(vm, result, promise, (request != Request::Return).then_some(iterator))
            }
            None if request == Request::Return => promise.resolve(vm, vm.iterator_result(call.arg(0), true)?),
            None => {
                vm.close_iterator(iterator)?;
                Err(vm.type_error("The iterator does not provide a 'throw' method"))
            }
        }
    })
}

/// AsyncFromSyncIteratorContinuation. `closable` is the iterator to close if the value is rejected.
fn continue_with(vm: Vm, result: Object, promise: Promise, closable: Option<Object>) -> Result<()> {
    // The second value is `true` if the iterator is done, and otherwise whatever there is to close.
    static UNWRAP: Handlers = Handlers {
        fulfilled: |vm, [promise, rest, value]| {
            Promise::known(promise).complete(vm, vm.iterator_result(value, rest == Value::TRUE))
        },
        rejected: |vm, [promise, rest, reason]| {
            _ = rest.as_object().map(|iterator| vm.close_iterator(iterator));
            Promise::known(promise).reject(vm, reason)
        },
    };
    let done = vm.to_boolean(vm.get(result, atom::done)?);
    let rest = if done { Value::TRUE } else { closable.into() };
    promise::when_settled(vm, vm.get(result, atom::value)?, &UNWRAP, promise.into(), rest)
        .map_err(|thrown| rest.as_object().map_or(thrown, |iterator| vm.abort_iterator(iterator)))
}
