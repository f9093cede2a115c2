//! The frames of suspended functions.

use porf_abi::functions::language::resume;
use porf_abi::layout::values::{FRAME_FUNCTION, FRAME_MODE, FRAME_POINT, FRAME_SAVED};

use crate::{Object, Result, Value, Values, Vm};

/// What a generator is asked to do. It is the variant of the method that asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Next,
    Return,
    Throw,
}

impl Request {
    pub fn from_code(code: u32) -> Self {
        match code {
            1 => Self::Return,
            2 => Self::Throw,
            _ => Self::Next,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Frame(pub Values);

impl Frame {
    #[inline]
    pub fn function(self, vm: Vm) -> Object {
        self.0.get(vm, FRAME_FUNCTION).known_object()
    }

    /// Runs the function until it suspends or finishes.
    #[inline(always)]
    pub fn resume(self, vm: Vm, request: Request, value: Value) -> Result {
        let point = self.0.get(vm, FRAME_POINT).payload();
        self.0.set(vm, FRAME_POINT, Value::UNDEFINED);
        self.0.set(vm, FRAME_MODE, if request == Request::Return { resume::RETURN } else { resume::NORMAL });
        let sent = if request == Request::Throw { Value::from_result(Err::<Value, _>(vm.throw(value))) } else { value };
        vm.resume(self.function(vm), point, self.0.item_address(FRAME_SAVED), sent)
    }

    #[inline]
    pub fn is_suspended(self, vm: Vm) -> bool {
        !self.0.get(vm, FRAME_POINT).is_undefined()
    }
}
