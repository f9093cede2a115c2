//! PromiseCapability Records.

use super::Promise;
use crate::{Call, Intrinsic, JsString, Result, Value, Vm};

const PROMISE: u32 = 0;
const RESOLVE: u32 = 1;
const REJECT: u32 = 2;

/// A record of a promise and its two functions, or just a built-in promise, which must then be settled only once.
#[derive(Clone, Copy)]
pub(crate) struct Capability(pub Value);

impl Capability {
    /// NewPromiseCapability, for a caller that settles it once and shows its functions to nobody.
    #[inline]
    pub fn new(vm: Vm, constructor: Value) -> Result<Self> {
        if vm.is_intrinsic(constructor, Intrinsic::Promise) {
            return Ok(Self(Promise::new(vm)?.into()));
        }
        Self::with_functions(vm, constructor)
    }

    /// NewPromiseCapability.
    pub fn with_functions(vm: Vm, constructor: Value) -> Result<Self> {
        if vm.is_intrinsic(constructor, Intrinsic::Promise) {
            let promise = Promise::new(vm)?;
            let [resolve, reject] = promise.resolving_functions(vm)?;
            return Ok(Self(vm.values_from(&[promise.into(), resolve, reject])?.into()));
        }
        vm.require_constructor(constructor)?;
        let record = vm.values_from(&[Value::UNDEFINED; 3])?;
        let executor = vm.new_function(keep_functions, JsString::EMPTY, 2, &[record.into()])?;
        record.set(vm, PROMISE, vm.construct(constructor, &[executor.into()])?);
        vm.require_callable(record.get(vm, RESOLVE))?;
        vm.require_callable(record.get(vm, REJECT))?;
        Ok(Self(record.into()))
    }

    #[inline]
    pub fn promise(self, vm: Vm) -> Value {
        self.0.as_values().map_or(self.0, |record| record.get(vm, PROMISE))
    }

    /// Only for one that was made [`Self::with_functions`].
    pub fn functions(self, vm: Vm) -> [Value; 2] {
        [RESOLVE, REJECT].map(|item| self.0.known_values().get(vm, item))
    }

    /// Gives what the resolve function does.
    #[inline]
    pub fn resolve(self, vm: Vm, value: Value) -> Result {
        match self.0.as_values() {
            Some(record) => vm.call(record.get(vm, RESOLVE), Value::UNDEFINED, &[value]),
            None => Promise::known(self.0).resolve(vm, value).map(Value::from),
        }
    }

    /// Gives what the reject function does.
    pub fn reject(self, vm: Vm, reason: Value) -> Result {
        match self.0.as_values() {
            Some(record) => vm.call(record.get(vm, REJECT), Value::UNDEFINED, &[reason]),
            None => Promise::known(self.0).reject(vm, reason).map(Value::from),
        }
    }

    /// Resolves it with a result, or rejects it with what was thrown.
    pub fn complete(self, vm: Vm, result: Result) -> Result<()> {
        match vm.catch(result) {
            Ok(value) => self.resolve(vm, value).map(drop),
            Err(reason) => self.reject(vm, reason).map(drop),
        }
    }
}

/// The executor that a subclass's constructor is given.
fn keep_functions(vm: Vm, call: &Call) -> Result {
    let record = call.capture(vm, 0).known_values();
    if !record.get(vm, RESOLVE).is_undefined() || !record.get(vm, REJECT).is_undefined() {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    record.set(vm, RESOLVE, call.arg(0));
    record.set(vm, REJECT, call.arg(1));
    Ok(Value::UNDEFINED)
}
