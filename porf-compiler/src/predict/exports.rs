//! Guesses what the host passes to exported functions, from their declared types and from what they do with their
//! parameters.
//!
//! Each guess becomes a context, and so a variant that a call tries in turn.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind::{self, *};
use rustc_hash::FxHashMap;

use super::calls::Arguments;
use super::types::{Object, Type};
use super::{Cell, Prediction};
use crate::interface::{Member, Role, Type as Declared};
use crate::ir::{BinaryOp, Constant, Export, Function, FunctionId, Op, Range, Terminator, UnaryOp, Value};

/// How a value is used. The same bits, shifted by [`ELEMENTS`], say how its elements are.
type Uses = u16;
const NUMERIC: Uses = 1;
/// As an index, a length or the bound of a counter.
const COUNT: Uses = 2;
const BITS: Uses = 4;
const INDEXED: Uses = 8;
const TEXT: Uses = 16;
const WRITTEN: Uses = 32;
/// It has properties other than those of arrays and strings.
const RECORD: Uses = 64;
const ELEMENTS: u32 = 8;

/// The kinds that get a variant each, for arrays whose elements are used as integers and for the others.
const INTEGER_KINDS: [ElementKind; 3] = [Uint8, Int32, Uint32];
const NUMBER_KINDS: [ElementKind; 5] = [Float64, Float32, Uint8, Uint8Clamped, Int32];
/// The kinds that one last variant tells apart at each access.
const ALL_KINDS: [ElementKind; 9] = [Uint8, Uint8Clamped, Int32, Uint32, Uint16, Int16, Int8, Float64, Float32];

impl Prediction<'_> {
    /// The host can pass an object only if an export has returned it, so those that take one come in a second round.
    pub(super) fn enter_exports(&mut self, with_objects: bool) {
        let returned: Vec<_> =
            self.exported.iter().flat_map(|&context| self.each(self.peek(Cell::Result(context)))).collect();
        let [arrays, records] = [true, false].map(|arrays| {
            let of_kind = returned.iter().filter(|object| {
                !matches!(object, Object::TypedArray(_)) && matches!(object, Object::Array(..)) == arrays
            });
            let all = of_kind.fold(Type::NONE, |all, &object| {
                let one = self.sets.only(object);
                self.join(all, one)
            });
            if all.is_none() { Type::UNKNOWN } else { all }
        });
        let mut known = FxHashMap::default();
        for export in &self.program.exports {
            for object in self.each(self.peek(Cell::Variable(export.variable))) {
                let Object::Function(function) = object else { continue };
                let parameters = &export.function.signature.parameters;
                let mut uses = self.uses_behind(export, function, &mut known);
                uses.resize(parameters.len(), 0);
                for (uses, parameter) in uses.iter_mut().zip(parameters) {
                    match parameter.r#type {
                        Declared::Undeclared | Declared::Any => {}
                        Declared::Number => *uses = *uses & (COUNT | BITS) | NUMERIC,
                        _ => *uses = 0,
                    }
                }
                let takes_objects = uses.iter().any(|&uses| uses & (RECORD | (RECORD | INDEXED) << ELEMENTS) != 0)
                    || parameters.iter().any(|parameter| self.is_class(&parameter.r#type));
                for mut given in
                    if takes_objects == with_objects { self.guesses(&uses, arrays, records) } else { Vec::new() }
                {
                    for (given, parameter) in given.iter_mut().zip(parameters) {
                        if !matches!(parameter.r#type, Declared::Undeclared | Declared::Any | Declared::Number) {
                            *given = self.expect(&parameter.r#type);
                        }
                    }
                    let context = self.enter(function, &Arguments::plain(&given), true);
                    self.exported.push(context);
                }
            }
        }
    }

    /// How an export uses its parameters. A member of a class only passes them on.
    fn uses_behind(&self, export: &Export, own: FunctionId, known: &mut FxHashMap<FunctionId, Vec<Uses>>) -> Vec<Uses> {
        let method = || self.program.strings.find(&export.function.name).map(Cell::Methods);
        let (callee, skipped) = match export.function.role {
            Role::Member(class, Member::Constructor) => (Some(Cell::Variable(self.program.classes[&class])), 0),
            Role::Member(_, Member::StaticMethod) => (method(), 0),
            Role::Member(_, Member::Method) => (method(), 1),
            _ => (None, 0),
        };
        match callee.and_then(|cell| self.only_function(self.peek(cell))) {
            Some(callee) => [vec![0; skipped], self.parameter_uses(callee, known)].concat(),
            None => self.parameter_uses(own, known),
        }
    }

    /// Lists of argument types, the most specific first.
    fn guesses(&mut self, parameters: &[Uses], arrays: Type, records: Type) -> Vec<Vec<Type>> {
        let holds_objects = |uses: Uses| uses >> ELEMENTS & (RECORD | INDEXED) != 0;
        let is_array = |uses: Uses| uses & (INDEXED | TEXT | RECORD) == INDEXED && !holds_objects(uses);
        let of_integers = |uses: Uses| uses >> ELEMENTS & (COUNT | BITS) != 0;
        let integer = |uses: Uses| {
            Type::int(if uses & (BITS | COUNT) == BITS { Range::INT32.union(Range::UINT32) } else { Range::LENGTH })
        };
        let by_use = |uses: Uses| if uses & (COUNT | BITS) != 0 { integer(uses) } else { Type::FLOAT };
        let guess = |number: &dyn Fn(Uses) -> Type, integers: Type, numbers: Type| {
            let one = |&uses: &Uses| match uses {
                _ if uses & TEXT != 0 => Type::STRING,
                _ if uses & RECORD != 0 => records,
                _ if holds_objects(uses) => arrays,
                _ if is_array(uses) && of_integers(uses) => integers,
                _ if is_array(uses) => numbers,
                _ if uses & (NUMERIC | COUNT | BITS) != 0 => number(uses),
                _ => Type::UNKNOWN,
            };
            parameters.iter().map(one).collect::<Vec<_>>()
        };
        let mut guesses = Vec::new();
        if !parameters.iter().copied().any(is_array) {
            let numbers: [&dyn Fn(Uses) -> Type; 3] = [&integer, &by_use, &|_| Type::FLOAT];
            guesses.extend(numbers.map(|number| guess(number, Type::NONE, Type::NONE)));
        } else {
            if parameters
                .iter()
                .all(|&uses| !is_array(uses) || uses & (WRITTEN | (NUMERIC | COUNT | BITS) << ELEMENTS) == 0)
            {
                guesses.push(guess(&by_use, Type::STRING, Type::STRING));
            }
            for integers in INTEGER_KINDS {
                for numbers in NUMBER_KINDS {
                    let [integers, numbers] = [integers, numbers].map(|kind| self.sets.only(Object::TypedArray(kind)));
                    guesses.push(guess(&by_use, integers, numbers));
                }
            }
            let any = ALL_KINDS.into_iter().fold(Type::NONE, |all, kind| {
                let array = self.sets.only(Object::TypedArray(kind));
                self.join(all, array)
            });
            guesses.push(guess(&|uses| if uses & COUNT != 0 { Type::NUMBER } else { Type::FLOAT }, any, any));
        }
        let mut distinct = Vec::new();
        for guess in guesses {
            if !distinct.contains(&guess) {
                distinct.push(guess);
            }
        }
        distinct
    }

    fn parameter_uses(&self, id: FunctionId, known: &mut FxHashMap<FunctionId, Vec<Uses>>) -> Vec<Uses> {
        if let Some(uses) = known.get(&id) {
            return uses.clone();
        }
        // A recursive call adds nothing that the function does not do itself.
        known.insert(id, Vec::new());
        let function = self.program.function(id);
        let mut uses = vec![0; function.instructions.len()];
        loop {
            let before = uses.clone();
            for &block in self.facts(id).cfg.order.iter().rev() {
                match &function[block].terminator {
                    Terminator::Jump(target, arguments) => {
                        arguments
                            .iter()
                            .zip(&function[*target].parameters)
                            .for_each(|(argument, phi)| uses[argument.index()] |= uses[phi.index()]);
                    }
                    Terminator::Switch { value, .. } => uses[value.index()] |= COUNT,
                    _ => {}
                }
                function[block].body.iter().rev().for_each(|&value| self.add_uses(function, value, &mut uses, known));
            }
            if uses == before {
                break;
            }
        }
        let mut parameters = Vec::new();
        for &input in function.inputs() {
            if let Op::Parameter(index) = function[input].op {
                parameters.resize(parameters.len().max(index as usize + 1), 0);
                parameters[index as usize] = uses[input.index()];
            }
        }
        known.insert(id, parameters.clone());
        parameters
    }

    /// Works back from the uses of an instruction to those of its operands.
    fn add_uses(
        &self,
        function: &Function,
        value: Value,
        uses: &mut [Uses],
        known: &mut FxHashMap<FunctionId, Vec<Uses>>,
    ) {
        use BinaryOp::*;
        let operands = &function[value].operands;
        let result = uses[value.index()];
        let (count, of_elements) = (result & COUNT, (result & 0xff) << ELEMENTS);
        let is_string = |&operand: &Value| {
            matches!(function[operand].op, Op::Constant(Constant::String(_)) | Op::Unary(UnaryOp::ToString))
        };
        let name = |key| self.program.strings.text(key);
        let each: Vec<Uses> = match function[value].op {
            Op::Binary(_) if operands.iter().any(is_string) => return,
            Op::Binary(Add | Subtract | Multiply) => vec![NUMERIC | count; 2],
            Op::Binary(Remainder) => vec![NUMERIC | count, NUMERIC | count],
            Op::Binary(Divide | Exponentiate) => vec![NUMERIC; 2],
            Op::Binary(BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned)
            | Op::Unary(UnaryOp::BitNot) => vec![BITS; 2],
            Op::Binary(LessThan | LessOrEqual | GreaterThan | GreaterOrEqual) => {
                vec![NUMERIC | (uses[operands[0].index()] | uses[operands[1].index()]) & COUNT; 2]
            }
            Op::Unary(UnaryOp::Increment | UnaryOp::Decrement) => {
                uses[value.index()] |= COUNT;
                vec![COUNT]
            }
            Op::Unary(UnaryOp::Negate | UnaryOp::ToNumber | UnaryOp::ToNumeric) => {
                vec![NUMERIC | count | result & BITS]
            }
            Op::Math(key) => math_uses(super::math_builtin(&name(key)), count, operands.len()),
            Op::GetElement => vec![INDEXED | of_elements, COUNT],
            Op::SetElement { .. } => vec![INDEXED | WRITTEN, COUNT, NUMERIC],
            Op::GetProperty(key) => match super::builtins::find(Intrinsic::TypedArrayPrototype, &name(key)) {
                None if super::builtins::find(Intrinsic::StringPrototype, &name(key)).is_some() => vec![TEXT],
                None if super::builtins::find(Intrinsic::NumberPrototype, &name(key)).is_some() => return,
                None if self.names.length != Some(key) => vec![RECORD],
                _ => vec![INDEXED],
            },
            Op::SetProperty { .. } => vec![RECORD, NUMERIC],
            // The length of something like an array, as in `Array.from({ length })`.
            Op::NewObject(ref keys) => {
                keys.iter().map(|&key| if self.names.length == Some(key) { COUNT } else { 0 }).collect()
            }
            Op::Runtime(RuntimeFn::ToElementKey) => vec![0, result],
            Op::Runtime(RuntimeFn::IteratorStep) => vec![of_elements],
            Op::Runtime(RuntimeFn::IteratorOpen) => vec![INDEXED | result],
            Op::Construct(_) if function[operands[0]].op == Op::Runtime(RuntimeFn::GetGlobal) => vec![0, 0, COUNT],
            Op::Call(_) => match function[operands[0]].op {
                Op::LoadVariable(variable) => {
                    let callees = self.each(self.peek(Cell::Variable(variable)));
                    let [Object::Function(callee)] = callees[..] else { return };
                    [vec![0, 0], self.parameter_uses(callee, known)].concat()
                }
                Op::GetProperty(key) => {
                    [vec![0, 0], math_uses(super::math_builtin(&name(key)), count, operands.len())].concat()
                }
                _ => return,
            },
            _ => return,
        };
        operands.iter().zip(each).for_each(|(operand, added)| uses[operand.index()] |= added);
    }
}

/// How a function of `Math` uses its arguments, where `count` says whether its result is a [`COUNT`].
fn math_uses(builtin: Option<super::Builtin>, count: Uses, arguments: usize) -> Vec<Uses> {
    let each = match builtin {
        Some(super::Builtin::Bits(..)) => BITS,
        Some(super::Builtin::Either(..)) => NUMERIC | count,
        Some(_) => NUMERIC,
        None => 0,
    };
    vec![each; arguments]
}
