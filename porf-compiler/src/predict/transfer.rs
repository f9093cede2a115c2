//! Runs one context's instructions on types.

use porf_abi::functions::RuntimeFn;
use porf_abi::functions::language::method::{GETTER, SETTER};
use porf_abi::intrinsics::Intrinsic;

use super::arithmetic;
use super::calls::Arguments;
use super::types::*;
use super::{Cell, Context, ContextId, Prediction};
use crate::ir::{BinaryOp, BlockId, Constant, Function, FunctionId, Op, Range, StringId, Terminator, UnaryOp, Value};

impl Type {
    pub fn of_constant(constant: Constant) -> Self {
        match constant {
            Constant::Undefined => Self::UNDEFINED,
            Constant::Null => Self::of(NULL),
            Constant::Hole => Self::of(HOLE),
            Constant::Boolean(truth) => Self::of(if truth { TRUE } else { FALSE }),
            Constant::Number(bits) => Self::of_number(f64::from_bits(bits)),
            Constant::String(_) => Self::STRING,
        }
    }
}

impl Context {
    /// The functions that an instruction may call, each with the context that it enters.
    pub fn called_at(&self, site: Value) -> impl Iterator<Item = (FunctionId, ContextId)> {
        let callees = self.callees.range((site, FunctionId(0))..=(site, FunctionId(u32::MAX)));
        callees.map(|(&(_, function), &context)| (function, context))
    }

    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match function[value].op {
            Op::Constant(constant) => Type::of_constant(constant),
            _ => self.types[value.index()],
        }
    }
}

impl<'p> Prediction<'p> {
    fn here(&mut self) -> &mut Context {
        &mut self.contexts[self.current.0 as usize]
    }

    fn function(&self) -> &'p Function {
        self.program.function(self.context(self.current).function)
    }

    fn type_of(&self, value: Value) -> Type {
        self.context(self.current).type_of(self.function(), value)
    }

    fn operand_of(&self, user: Value, operand: Value) -> Type {
        let expected = self.informed(self.current, user, operand, self.type_of(operand));
        if self.objects(expected).last() == Some(&Object::Other) { expected.with(UNKNOWN) } else { expected }
    }

    pub(super) fn analyse(&mut self) {
        let (function, id) = (self.function(), self.context(self.current).function);
        let order = self.facts(id).cfg.order.clone();
        self.here().reached[Function::ENTRY.index()] = true;
        let mut again = true;
        while std::mem::take(&mut again) {
            for &block in &order {
                if !self.here().reached[block.index()] {
                    continue;
                }
                self.steps += 1 + function[block].body.len();
                for (index, &value) in function[block].body.iter().enumerate() {
                    let guess = self.transfer(value, index);
                    let guess = self.unmix(value, guess);
                    let result = self.informed(self.current, value, value, guess);
                    let result =
                        if result.has(UNKNOWN) && result == guess { self.refine(value, result) } else { result };
                    let old = self.here().types[value.index()];
                    self.here().types[value.index()] = self.join(old, result);
                }
                again |= self.leave(block);
            }
        }
    }

    /// Follows a block's terminator, and says whether a loop must be run again.
    fn leave(&mut self, block: BlockId) -> bool {
        let function = self.function();
        let mut successors = function[block].terminator.successors();
        let mut again = false;
        match function[block].terminator {
            Terminator::Jump(target, ref arguments) => {
                let cfg = &self.facts(self.context(self.current).function).cfg;
                let backwards = cfg.position(target) <= cfg.position(block);
                for (index, (&argument, &phi)) in arguments.iter().zip(&function[target].parameters).enumerate() {
                    if self.is_shortfall(argument, target, index) {
                        continue;
                    }
                    let (old, arriving) = (self.type_of(phi), self.type_of(argument));
                    let new = if backwards { self.widen(old, arriving) } else { self.join(old, arriving) };
                    self.here().types[phi.index()] = new;
                    again |= backwards && new != old;
                }
            }
            Terminator::Branch { condition, then, otherwise } if matches!(function[condition].op, Op::Unary(_)) => {
                let truth = self.type_of(condition);
                successors.retain(|&next| {
                    !(next == then && truth.is(FALSE) || next == otherwise && truth.is(TRUE) || truth.is_none())
                });
            }
            Terminator::Return(value) => {
                let id = self.context(self.current).function;
                let result = if self.facts(id).suspends { Type::UNKNOWN } else { self.type_of(value) };
                if result.has(UNKNOWN) || self.is_raised(Cell::Escaped(Object::Function(id))) {
                    self.escape(self.type_of(value));
                }
                self.write(Cell::Result(self.current), result);
            }
            _ => {}
        }
        successors.into_iter().for_each(|next| self.here().reached[next.index()] = true);
        again
    }

    /// The result of the instruction at `index` in its block.
    fn transfer(&mut self, value: Value, index: usize) -> Type {
        let function = self.function();
        let instruction = &function[value];
        let types: Vec<Type> = instruction.operands.iter().map(|&operand| self.operand_of(value, operand)).collect();
        let (first, facts) =
            (types.first().copied().unwrap_or(Type::NONE), self.facts(self.context(self.current).function));
        match instruction.op {
            Op::Arguments(_) => {
                let elements = self.read(Cell::Input(self.current, index));
                self.new_array(value, elements, true)
            }
            ref input if input.is_input() => self.read(Cell::Input(self.current, index)),
            Op::LoadVariable(variable) => {
                let held = self.read(Cell::Variable(variable)).without(HOLE);
                if self.settled && held.is_none() { Type::UNKNOWN } else { held }
            }
            Op::StoreVariable(variable) => {
                self.write(Cell::Variable(variable), first);
                Type::NONE
            }
            // An accumulator that multiplies itself by a variable soon overflows.
            Op::Binary(BinaryOp::Multiply)
                if facts.compounds(value)
                    && types.iter().all(|factor| factor.has(INT) && factor.range.constant().is_none()) =>
            {
                Type::NUMBER
            }
            // So does a table whose entries are sums of its entries.
            Op::Binary(BinaryOp::Add)
                if facts.is_stored(value)
                    && types.iter().all(|term| term.is(INT) && term.range.high >= UNBOUNDED.high) =>
            {
                arithmetic::binary(BinaryOp::Add, first, types[1], false).with(WIDE)
            }
            Op::Binary(BinaryOp::Divide)
                if facts.is_whole(value) && types.iter().all(|operand| operand.without(ABSENT).is(INT)) =>
            {
                Type::int(first.range.union(Range::exactly(0)))
            }
            Op::Binary(op) => arithmetic::binary(op, first, types[1], self.has_bigints),
            Op::Unary(UnaryOp::IsUndefined)
                if function[instruction.operands[0]].op.is_input() && !first.has(UNKNOWN) =>
            {
                Type::of(
                    if first.has(UNDEFINED) { TRUE } else { 0 }
                        | if first.without(UNDEFINED).is_none() { 0 } else { FALSE },
                )
            }
            Op::Unary(op) => arithmetic::unary(op, first, self.has_bigints),
            Op::GetProperty(key) => self.get_property(value, first, key),
            Op::SetProperty { key, .. } | Op::DefineField(key) => {
                self.set_property(first, key, types[1]);
                Type::NONE
            }
            Op::GetElement => {
                let element = self.get_element(first, types[1]);
                self.or_missing(value, element)
            }
            Op::SetElement { .. } => {
                self.set_element(first, types[1], types[2]);
                Type::NONE
            }
            Op::Call(_) => {
                let result = self.call(value, first, &Arguments { this: types[1], ..Arguments::plain(&types[2..]) });
                self.import_result(function, value).map_or(result, |declared| self.expect(&declared))
            }
            Op::Construct(_) => {
                self.call(value, first, &Arguments { new_target: Some(types[1]), ..Arguments::plain(&types[2..]) })
            }
            Op::CreateThis => self.instances(first),
            Op::Math(_) if types.iter().any(|number| number.is_none()) => Type::NONE,
            Op::Math(key) => {
                self.method(Intrinsic::Math, key);
                self.call_method(value, Intrinsic::Math, key, &Arguments::plain(&types))
            }
            Op::BindThis if self.here().constructs => self.instances(types[1]),
            Op::ChooseResult if self.here().constructs => {
                let given = Type { objects: first.objects, ..Type::of(first.bits & UNKNOWN) };
                if first.is_object() && first.bits == 0 { first } else { self.join(given, types[1]) }
            }
            Op::BindThis | Op::ChooseResult => first,
            Op::Intrinsic(Intrinsic::Array) => self.sets.only(Object::Intrinsic(Intrinsic::Array)),
            Op::NewClosure(closure) => self.sets.only(Object::Function(closure)),
            Op::NewObject(ref keys) => {
                let object = Object::Literal(self.context(self.current).function, value);
                keys.iter().zip(types).for_each(|(&key, property)| self.store(object, Some(key), property));
                self.sets.only(object)
            }
            Op::NewArray => {
                let elements = types.into_iter().fold(Type::NONE, |all, element| self.join(all, element));
                self.new_array(value, elements, false)
            }
            Op::Runtime(called) => self.runtime(value, called, &types),
            Op::Wasm { block, .. } => self.wasm_block(block),
            Op::CheckInitialized(_) | Op::KeepAlive => Type::NONE,
            Op::Suspend => {
                self.write(Cell::Result(self.current), Type::UNKNOWN);
                self.call_unknown(&Arguments::plain(&types))
            }
            Op::Throw => self.call_unknown(&Arguments::plain(&types)),
            _ => Type::UNKNOWN,
        }
    }

    /// Whether an argument is the `undefined` of destructuring that has run out, where nothing looks for that.
    fn is_shortfall(&self, argument: Value, target: BlockId, index: usize) -> bool {
        let (function, facts) = (self.function(), self.facts(self.context(self.current).function));
        let is_step = |&from: &BlockId| {
            function[function[from].terminator.operands()[index]].op == Op::Runtime(RuntimeFn::IteratorStep)
        };
        function[argument].op == Op::Constant(Constant::Undefined)
            && !facts.is_tested(function[target].parameters[index])
            && facts.cfg.predecessors(target).iter().any(is_step)
    }

    pub(super) fn instances(&mut self, new_target: Type) -> Type {
        self.each(new_target).into_iter().fold(Type::of(new_target.bits & UNKNOWN), |all, object| {
            let Object::Function(function) = object else { return all.with(UNKNOWN) };
            self.layout(function);
            self.note_instances(function);
            let instance = self.sets.only(Object::Instance(function));
            self.join(all, instance)
        })
    }

    fn constant_string(&self, value: Value) -> Option<StringId> {
        match self.function()[value].op {
            Op::Constant(Constant::String(string)) => Some(string),
            _ => None,
        }
    }

    fn global(&self, name: Value) -> Option<Intrinsic> {
        Intrinsic::from_global_name(&self.program.strings.text(self.constant_string(name)?))
            .filter(|&found| found != Intrinsic::Global)
    }

    fn runtime(&mut self, site: Value, called: RuntimeFn, types: &[Type]) -> Type {
        use RuntimeFn::*;
        let (function, first) = (self.function(), types.first().copied().unwrap_or(Type::NONE));
        let operands = &function[site].operands;
        match called {
            GetGlobal => match self.global(operands[0]) {
                Some(intrinsic) if !self.program.open_world && self.is_pristine(Intrinsic::Global) => {
                    self.sets.only(Object::Intrinsic(intrinsic))
                }
                _ => Type::UNKNOWN,
            },
            SetGlobal if self.global(operands[0]).is_some() => {
                self.raise(Cell::Irregular(Object::Intrinsic(Intrinsic::Global)));
                self.call_unknown(&Arguments::plain(types))
            }
            CoerceThis if first.is_none() || first.rep() == crate::ir::Rep::Object => first,
            CoerceThis => Type { objects: first.objects, ..Type::UNKNOWN },
            RequireObjectCoercible => first.without(ABSENT),
            ToKey => first,
            ToElementKey => types[1],
            IteratorMethod | IteratorNextMethod | IteratorClose | SetFunctionName | ThrowError => Type::UNKNOWN,
            IteratorAbort => self.call_unknown(&Arguments::plain(&types[3..])),
            IteratorOpen if first.is_none() => Type::NONE,
            // What stands for the iterator of an array is the array.
            IteratorOpen
                if first.is_object()
                    && self
                        .objects(first)
                        .iter()
                        .all(|object| matches!(object, Object::Array(..) | Object::TypedArray(_))) =>
            {
                first.without(ABSENT)
            }
            IteratorStep | IteratorRest if function[operands[0]].op == Op::Runtime(IteratorOpen) => {
                let element =
                    self.get_element(self.type_of(function[operands[0]].operands[0]), Type::int(Range::LENGTH));
                if called == IteratorStep { element } else { self.new_array(site, element, true) }
            }
            AppendElement | AppendSpread | AppendAll => {
                let element = if called != AppendElement {
                    self.get_element(types[1], Type::int(Range::LENGTH))
                } else {
                    types[1]
                };
                self.insert(first, &[element]);
                Type::NONE
            }
            CopyRest => first,
            CallSpread | ConstructSpread => {
                let arguments = Arguments { further: self.elements(types[2]).with(UNDEFINED), ..Arguments::plain(&[]) };
                let (this, new_target) =
                    if called == CallSpread { (types[1], None) } else { (Type::UNDEFINED, Some(types[1])) };
                self.call(site, first, &Arguments { this, new_target, ..arguments })
            }
            ForInNext => Type::STRING,
            CreateClass => self.create_class(first, types[1]),
            DefineMethod => {
                let accessor = types[3].range.constant().is_none_or(|flags| flags as i32 & (GETTER | SETTER) != 0);
                match self.constant_string(operands[1]) {
                    Some(key) if !accessor => self.set_property(first, key, types[2]),
                    Some(key) if types[3].range.constant().is_some_and(|flags| flags as i32 & GETTER != 0) => {
                        self.raise(Cell::Accessor(key));
                        self.set_property(first, key, Type::of(GETTER_MARK));
                        self.write(Cell::Getters(key), types[2]);
                    }
                    key => {
                        key.map(|key| self.raise(Cell::Accessor(key)));
                        self.each(first).into_iter().for_each(|object| _ = self.raise(Cell::Irregular(object)));
                        self.escape(types[2]);
                    }
                }
                Type::NONE
            }
            SuperOf => self.each(first).into_iter().fold(Type::of(first.bits & UNKNOWN), |all, object| {
                let parent = self.read(Cell::Parent(object));
                self.join(all, if parent.is_none() && self.settled { Type::UNKNOWN } else { parent })
            }),
            GetSuper if self.constant_string(operands[1]).is_some() => {
                self.constant_string(operands[1]).map_or(Type::UNKNOWN, |key| self.get_property(site, first, key))
            }
            DefinePrivate | SetPrivate | GetPrivate if matches!(function[operands[1]].op, Op::LoadVariable(_)) => {
                let Op::LoadVariable(name) = function[operands[1]].op else { return Type::UNKNOWN };
                if called == DefinePrivate {
                    self.each(first).into_iter().for_each(|object| _ = self.raise(Cell::Irregular(object)));
                }
                types.get(2).map(|&stored| self.write(Cell::Private(name), stored));
                let held = self.read(Cell::Private(name));
                if held.is_none() && self.settled { Type::UNKNOWN } else { held }
            }
            DefineElement if self.program.is_loop(self.context(self.current).function) => {
                self.set_element(first, types[1], types[2]);
                Type::NONE
            }
            DeleteProperty | DefineElement | CopyDataProperties | SetLiteralPrototype | DefinePrivate => {
                self.reshape(first);
                self.call_unknown(&Arguments::plain(types))
            }
            _ => self.call_unknown(&Arguments::plain(types)),
        }
    }

    fn create_class(&mut self, constructor: Type, heritage: Type) -> Type {
        let Some(class) = self.only_function(constructor) else { return Type::UNKNOWN };
        let heritage = heritage.without(ABSENT);
        self.write(Cell::Parent(Object::Function(class)), heritage);
        if !heritage.is_none() {
            let inherited = match self.only_function(heritage) {
                Some(parent) => self.sets.only(Object::Prototype(parent)),
                None => Type::UNKNOWN,
            };
            self.write(Cell::Parent(Object::Prototype(class)), inherited);
        }
        self.sets.only(Object::Prototype(class))
    }
}
