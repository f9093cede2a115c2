//! Specialises calls of built-in functions that are known as values, and of those that call back.

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::cell;
use porf_abi::value;

use super::builder::Builder;
use super::calls::Call;
use super::operands::Operand;
use crate::ir::{Comparison, Constant, FunctionId, Rep, StringId, Typed, Value};
use crate::predict::Builtin;

/// In a large program, a call with less than this share of a profile's operations gets no loop of its own.
const RARE: f64 = 1.0 / 100_000.0;

impl Builder<'_, '_, '_> {
    /// Calls a built-in that has been put in a variable, as in `const { floor } = Math`, or that a function inherits.
    pub fn call_alias(&mut self, site: Value, (owner, key): (Intrinsic, StringId), call: Call) -> Option<Operand> {
        let builtin = self.prediction.builtin(owner, key).filter(|_| call.callee.expected.is_object())?;
        (builtin.is_inlined() && !matches!(builtin, Builtin::Constant(_)) || builtin == Builtin::Call).then_some(())?;
        let original = self.check_certain(Typed::Original(owner, key), &[], Rep::Object, true);
        let callee = self.object(call.callee);
        let is_original = self.compare(Comparison::Equal, callee, original);
        self.check_certain(Typed::Guard, &[is_original], Rep::Unit, !call.callee.is_narrowed);
        self.call_original(site, (owner, key), call)
    }

    pub fn call_original(&mut self, site: Value, (owner, key): (Intrinsic, StringId), call: Call) -> Option<Operand> {
        match (self.prediction.builtin(owner, key)?, call.arguments) {
            _ if owner == Intrinsic::ArrayPrototype && self.prediction.program.loops.contains_key(&key) => {
                self.call_loop(site, self.prediction.program.loops[&key], call)
            }
            (Builtin::Call, &[receiver, ref arguments @ ..]) => {
                let is_callable = self.has_kind(call.receiver, cell::KIND_FUNCTION);
                self.check(Typed::Guard, &[is_callable], Rep::Unit);
                let direct = Call { callee: call.receiver, receiver, arguments, ..call };
                Some(self.call_closure(site, direct).unwrap_or_else(|| self.call_generically(site, direct)))
            }
            (Builtin::IsArray, &[tested]) => Some(self.is_array(site, tested, call)),
            (builtin, _) => self.call_builtin(site, builtin, call.receiver, call.arguments),
        }
    }

    /// Only the runtime can tell a proxy of an array from other objects that are not ordinary.
    fn is_array(&mut self, site: Value, tested: Operand, call: Call) -> Operand {
        let answer = |truth| move |builder: &mut Self| builder.constant(Constant::Boolean(truth));
        let is_array = self.has_kind(tested, cell::KIND_ARRAY);
        self.either(is_array, answer(true), |builder| {
            let is_object = builder.has_tag(tested, (value::OBJECT, value::OBJECT));
            let of_object = |builder: &mut Self| {
                let is_ordinary = builder.has_kind(tested, cell::KIND_OBJECT);
                builder.either(is_ordinary, answer(false), |builder| {
                    let result = builder.call_generically(site, call);
                    let truth = builder.truth(result);
                    builder.plain(truth)
                })
            };
            builder.either(is_object, of_object, answer(false))
        })
    }

    /// Calls the variant of one of [`crate::loops`] that has the callback in it.
    fn call_loop(&mut self, site: Value, function: FunctionId, call: Call) -> Option<Operand> {
        let &context = self.context().callees.get(&(site, function))?;
        let code = self.prediction.only_function(call.arguments.first()?.expected)?;
        let fits = call.arguments.len() + 1 == self.prediction.program.function(function).length as usize;
        let is_rare = self.site(site).is_some_and(|site| site.count < RARE * self.plan.observed_work);
        (fits && !(is_rare && self.plan.is_large)).then_some(())?;
        self.plan.variant(context, true)?;
        let (array, closure) = (self.plain_array(call.receiver), self.object(call.arguments[0]));
        let closure = self.check(Typed::CheckCode(code), &[closure], Rep::Object);
        self.check_pristine(Intrinsic::ArrayPrototype);
        self.check_pristine(Intrinsic::Array);
        let given = [Operand { value: array, ..call.receiver }, Operand { value: closure, ..call.arguments[0] }];
        Some(self.call_known(site, context, Call { arguments: &[&given, &call.arguments[1..]].concat(), ..call }))
    }
}
