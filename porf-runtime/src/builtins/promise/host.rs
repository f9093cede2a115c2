//! Promises as the host uses them.

use super::{HANDLED, Handlers, Promise, RESULT, State, to_promise};
use crate::{Result, Value, Vm};

impl Vm {
    /// A promise for [`Vm::settle_promise`].
    pub fn new_host_promise(self) -> Result {
        Promise::new(self).map(Value::from)
    }

    /// Resolves a promise of the host's with a result, or rejects it with what was thrown.
    pub fn settle_promise(self, promise: Value, result: Result) -> Result<()> {
        Promise::known(promise).complete(self, result)
    }

    /// The promise that `await` would wait for. Its rejection counts as handled.
    pub fn await_for_host(self, value: Value) -> Result {
        to_promise(self, value).inspect(|promise| promise.add_flags(self, HANDLED)).map(Value::from)
    }

    /// Gives the value of a promise that has settled, or throws its reason.
    pub fn promise_result(self, promise: Value) -> Option<Result> {
        let promise = Promise::known(promise);
        match promise.state(self) {
            State::Pending => None,
            State::Fulfilled => Some(Ok(promise.0.field(self, RESULT))),
            State::Rejected => Some(Err(self.throw(promise.0.field(self, RESULT)))),
        }
    }

    /// Has a job call `function`, however the promise ends.
    pub fn when_promise_settles(self, promise: Value, function: Value) -> Result<()> {
        fn call(vm: Vm, [function, ..]: [Value; 3]) -> Result<()> {
            vm.call(function, Value::UNDEFINED, &[]).map(drop)
        }
        static CALL: Handlers = Handlers { fulfilled: call, rejected: call };
        Promise::known(promise).subscribe(self, &CALL, function, Value::UNDEFINED)
    }
}
