//! Chooses how each generic instruction is specialised. What has no better form stays as it is, on boxed values.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;

use super::builder::Builder;
use super::operands::Operand;
use crate::ir::{BinaryOp, Constant, Op, Rep, Typed, Value, VariableId};
use crate::predict::{Cell, Object, Type};

/// The most elements that an array literal has for it to be allocated inline.
const MAX_INLINE_ELEMENTS: usize = 31;

impl Builder<'_, '_, '_> {
    pub fn instruction(&mut self, value: Value) -> Operand {
        let instruction = &self.generic()[value];
        let operands: Vec<_> = instruction.operands.iter().map(|&operand| self.operand_of(value, operand)).collect();
        self.specialised(value, &operands).unwrap_or_else(|| self.unspecialised(value, &operands))
    }

    fn operand_of(&mut self, user: Value, value: Value) -> Operand {
        let (operand, context) = (self.get(value), self.frames[self.frame].context);
        match self.rep(operand) {
            Rep::Boxed | Rep::Object => {
                let expected = self.prediction.informed(context, user, value, operand.expected);
                Operand { expected, is_narrowed: expected != operand.expected, ..operand }
            }
            _ => operand,
        }
    }

    pub fn unspecialised(&mut self, value: Value, operands: &[Operand]) -> Operand {
        let op = &self.generic()[value].op;
        self.consider_callees(value);
        let boxed: Vec<_> = operands.iter().map(|&operand| self.boxed(operand)).collect();
        let result = self.emit_generic(op.clone(), &boxed);
        self.changed |= *op == Op::Caught;
        let code = if let Op::NewClosure(function) = *op { Some(function) } else { None };
        if op.gives_boolean() {
            let truth = self.emit(Typed::Truthy, &[result], Rep::Bool);
            return self.plain(truth);
        }
        Operand { code, ..self.plain(result) }
    }

    /// Gives nothing, and has emitted nothing that matters, if the instruction is to stay generic.
    fn specialised(&mut self, value: Value, operands: &[Operand]) -> Option<Operand> {
        let expected = self.expected(value);
        match self.generic()[value].op {
            Op::LoadVariable(variable) => Some(self.load_variable(value, variable, operands)),
            Op::StoreVariable(variable) => {
                let stored = self.boxed_for(operands[0], self.prediction.peek(Cell::Variable(variable)));
                let scope = operands.get(1).map(|&scope| self.boxed(scope));
                self.emit_generic(Op::StoreVariable(variable), &[stored].into_iter().chain(scope).collect::<Vec<_>>());
                Some(self.undefined())
            }
            Op::CheckInitialized(_) => {
                if self.rep(operands[0]) == Rep::Boxed {
                    self.check(Typed::CheckNotHole, &[operands[0].value], Rep::Boxed);
                }
                Some(self.undefined())
            }
            Op::Binary(BinaryOp::In) => self.has_element(operands[1], operands[0]),
            Op::Binary(op) => self.binary(value, op, operands[0], operands[1]),
            Op::Unary(op) => self.unary(op, operands[0], expected),
            Op::GetProperty(key) => self.get_property(value, operands[0], key),
            Op::SetProperty { key, .. } | Op::DefineField(key) => {
                self.set_property(value, operands[0], key, operands[1])
            }
            Op::GetElement => self.get_element(value, operands[0], operands[1]),
            Op::SetElement { .. } => self.set_element(value, operands[0], operands[1], operands[2]),
            Op::Call(_) | Op::Construct(_) => self.call(value, operands),
            Op::Math(key) => {
                let receiver = self.undefined();
                self.call_builtin(value, self.prediction.builtin(Intrinsic::Math, key)?, receiver, operands)
            }
            Op::CreateThis => self.create_this(value, operands[0]),
            Op::BindThis if self.is_constant(operands[1], Constant::Undefined) => Some(operands[0]),
            Op::BindThis if self.rep(operands[1]) == Rep::Object => self.create_this(value, operands[1]),
            Op::ChooseResult => match self.rep(operands[0]) {
                _ if self.is_constant(operands[2], Constant::Undefined) => Some(operands[0]),
                Rep::Object => Some(operands[0]),
                Rep::Boxed if !self.function[operands[0].value].op.is_constant() => None,
                _ => (self.rep(operands[2]) == Rep::Object).then_some(operands[1]),
            },
            Op::NewObject(ref keys) => {
                let (shape, site) = (self.plan.shapes.literal(keys), Object::Literal(self.context().function, value));
                let field = |(&key, &property)| self.boxed_for(property, self.prediction.peek(Cell::Field(site, key)));
                let properties: Vec<_> = keys.iter().zip(operands).map(field).collect();
                let object = self.check(Typed::NewObject(shape), &properties, Rep::Object);
                Some(self.plain(object))
            }
            Op::NewArray => {
                let array = self.new_array(operands, expected)?;
                if self.facts().only_iterated(value)
                    && !operands.iter().any(|&element| self.is_constant(element, Constant::Hole))
                {
                    self.literals.insert(array.value, operands.to_vec());
                }
                Some(array)
            }
            Op::Intrinsic(intrinsic) => {
                let object = self.check_certain(Typed::Intrinsic(intrinsic), &[], Rep::Object, true);
                Some(self.plain(object))
            }
            Op::Runtime(function) => self.runtime(value, function, operands),
            _ => None,
        }
    }

    pub fn new_array(&mut self, elements: &[Operand], expected: Type) -> Option<Operand> {
        (elements.len() <= MAX_INLINE_ELEMENTS).then(|| {
            let held = self.elements_held(expected);
            let elements: Vec<_> = elements.iter().map(|&element| self.boxed_for(element, held)).collect();
            let array = self.check(Typed::NewArray, &elements, Rep::Object);
            self.operand(array, expected)
        })
    }

    fn load_variable(&mut self, value: Value, variable: VariableId, scope: &[Operand]) -> Operand {
        let scope: Vec<_> = scope.iter().map(|&scope| self.boxed(scope)).collect();
        let (bindings, tested) = (self.prediction.bindings, self.facts().is_tested(value));
        let code = bindings.function(variable).filter(|_| !tested);
        let loaded = if bindings.is_constant(variable) && code.is_none() && !tested {
            self.check_certain(Typed::LoadConstant(variable), &scope, Rep::Boxed, true)
        } else {
            self.emit_generic(Op::LoadVariable(variable), &scope)
        };
        Operand { code, ..self.plain(loaded) }
    }

    fn runtime(&mut self, value: Value, function: RuntimeFn, operands: &[Operand]) -> Option<Operand> {
        use RuntimeFn::*;
        match function {
            GetGlobal => {
                let [Object::Intrinsic(intrinsic)] = *self.prediction.objects(self.expected(value)) else {
                    return None;
                };
                // A profile may have seen the object under any name.
                let Op::Typed(Typed::String(name)) = self.function[operands[0].value].op else { return None };
                let is_own_name = intrinsic.global_name() == Some(&self.prediction.program.strings.text(name));
                let is_settled = !self.prediction.program.open_world && intrinsic != Intrinsic::Global;
                (self.expected(value).rep() == Rep::Object && is_own_name && is_settled).then(|| {
                    self.check_pristine(Intrinsic::Global);
                    let object = self.check_certain(Typed::Intrinsic(intrinsic), &[], Rep::Object, true);
                    self.plain(object)
                })
            }
            CoerceThis | RequireObjectCoercible if self.rep(operands[0]) == Rep::Object => Some(operands[0]),
            CoerceThis | RequireObjectCoercible if operands[0].expected.is_object() => {
                let object = self.object(operands[0]);
                Some(self.plain(object))
            }
            DefineElement if self.prediction.program.is_loop(self.context().function) => {
                self.set_element(value, operands[0], operands[1], operands[2])
            }
            RequireObjectCoercible => (self.rep(operands[0]) != Rep::Boxed).then_some(operands[0]),
            ToKey | ToElementKey => {
                let key = *operands.last()?;
                match self.rep(key) {
                    Rep::Boxed if self.numeric(key) <= super::operands::Numeric::Float => Some(self.as_number(key)),
                    Rep::Boxed | Rep::Object => None,
                    _ => Some(key),
                }
            }
            IteratorMethod | IteratorOpen | IteratorNextMethod | IteratorStep | IteratorClose => {
                self.iteration(value, function, operands)
            }
            _ => None,
        }
    }
}
