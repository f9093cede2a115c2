//! The Wasm for generic instructions: mostly one call of the runtime each, to keep the C small.

use porf_abi::call::{CONSTRUCT, COUNT_MASK, REGISTER_ARGUMENTS};
use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function;
use porf_abi::layout::values::{FRAME_MODE, FRAME_SAVED, ITEMS, SCOPE_VARIABLES};

use porf_abi::{memory, value};
use wasm_encoder::Instruction::*;

use super::code::{Callee, Code};
use super::data::Data;
use super::emitter::Emitter;
use super::helpers::Helper;
use super::values::{EXCEPTION, HOLE, UNDEFINED};
use crate::ir::{
    BinaryOp, Constant, FloatOp, Home, IntOp, Op, Range, Rep, StringId, Typed, UnaryOp, Value, VariableId,
};

use crate::predict::{Builtin, math_builtin};

impl Code {
    /// Pushes one of the inputs of a call that follows [`porf_abi::call`].
    pub fn input(&mut self, input: &Op) -> &mut Self {
        let [info, receiver] = Code::first_parameters();
        match *input {
            Op::Parameter(index) if index < REGISTER_ARGUMENTS => self.get(Code::parameter(2 + index as usize)),
            Op::Parameter(index) => self
                .i32(0)
                .load64(memory::ARGUMENTS + 8 * index)
                .bits(UNDEFINED)
                .argument_count()
                .i32(index)
                .op(I32GtU)
                .op(Select),
            Op::This => self.get(receiver),
            Op::Callee => self.get(info).payload().with_tag(value::OBJECT),
            Op::NewTarget => self.get(receiver).bits(UNDEFINED).constructs().op(Select),
            Op::ClosureScope => self.get(info).payload().scope_of_closure(),
            Op::Arguments(first) => {
                for index in 0..REGISTER_ARGUMENTS {
                    self.i32(0).input(&Op::Parameter(index)).store64(memory::ARGUMENTS + 8 * index);
                }
                self.i32(first).argument_count().runtime(RuntimeFn::CollectArguments)
            }
            _ => unreachable!("{input:?} is not an input"),
        }
    }

    fn argument_count(&mut self) -> &mut Self {
        self.get(Code::parameter(0)).tag().i32(COUNT_MASK).op(I32And)
    }

    /// Pushes something other than 0 if the call is a `new`.
    pub fn constructs(&mut self) -> &mut Self {
        self.get(Code::parameter(0)).tag().i32(CONSTRUCT).op(I32And)
    }

    pub fn scope_of_closure(&mut self) -> &mut Self {
        self.load32(function::SCOPE).with_tag(value::INTERNAL)
    }
}

fn binary_function(op: BinaryOp) -> RuntimeFn {
    macro_rules! same_names {
        ($($name:ident)*) => { match op { $(BinaryOp::$name => RuntimeFn::$name,)* } };
    }
    same_names!(Add Subtract Multiply Divide Remainder Exponentiate BitAnd BitOr BitXor ShiftLeft ShiftRight
        ShiftRightUnsigned LessThan LessOrEqual GreaterThan GreaterOrEqual LooseEquals StrictEquals InstanceOf In)
}

impl Emitter<'_, '_> {
    pub fn generic(&mut self, value: Value) {
        let instruction = &self.function[value];
        let operands = &instruction.operands[..];
        match instruction.op {
            ref input if input.is_input() => _ = self.c.input(input),
            Op::NewScope(scope) => self.new_scope(scope, operands[0]),
            Op::OuterScope => _ = self.push(operands[0]).payload().load64(ITEMS),
            Op::LoadVariable(variable) => self.load_variable(variable, operands),
            Op::StoreVariable(variable) => {
                let offset = self.variable_base(variable, operands.get(1));
                self.push(operands[0]).store64(offset);
                if let Some(&scope) = operands.get(1) {
                    self.barrier(scope, operands[0]);
                }
                return;
            }
            Op::VariableAddress(variable) => _ = self.c.boxed_address(value::INT, self.data.variable(variable)),
            Op::CheckInitialized(name) => {
                let (name, result) = (self.data.string(name), self.local(value));
                self.c.bits(UNDEFINED).set(result);
                self.push(operands[0])
                    .is(HOLE)
                    .when_rarely()
                    .address(name)
                    .runtime(RuntimeFn::ThrowUninitialized)
                    .set(result)
                    .end();
                return;
            }
            Op::Binary(op) => self.binary(op, operands),
            Op::Unary(op) => self.unary(op, operands[0]),
            Op::Math(key) => self.math(key, operands),
            Op::GetProperty(key) if self.unit.program.strings.find("length") == Some(key) => {
                self.property(RuntimeFn::GetLength, key, operands)
            }
            Op::GetProperty(key) => self.property(RuntimeFn::GetProperty, key, operands),
            Op::SetProperty { key, strict: false } => self.property(RuntimeFn::SetProperty, key, operands),
            Op::SetProperty { key, strict: true } => self.property(RuntimeFn::SetPropertyStrict, key, operands),
            Op::DefineField(key) => self.property(RuntimeFn::DefineField, key, operands),
            Op::GetElement => self.apply(RuntimeFn::GetElement, operands),
            Op::SetElement { strict: false } => self.apply(RuntimeFn::SetElement, operands),
            Op::SetElement { strict: true } => self.apply(RuntimeFn::SetElementStrict, operands),
            Op::Call(description) => self.call(Helper::Call, description, operands),
            Op::Construct(description) => self.call(Helper::Construct, description, operands),
            Op::CreateThis => self.apply(RuntimeFn::CreateThis, operands),
            Op::BindThis => _ = self.push_all(operands).inline(Helper::BindThis),
            Op::ChooseResult => _ = self.push_all(operands).inline(Helper::ChooseResult),
            Op::NewClosure(function) => self.new_closure(function, operands[0]),
            Op::NewObject(ref keys) => {
                self.store_all(operands, None, memory::ARGUMENTS);
                let shape = Data::shape(self.unit.literal_shapes[keys]);
                self.c.address(shape).i32(operands.len() as u32).runtime(RuntimeFn::NewObject);
            }
            Op::NewArray => {
                self.store_all(operands, None, memory::ARGUMENTS);
                self.c.i32(0).i32(operands.len() as u32).runtime(RuntimeFn::CollectArguments);
            }
            Op::Intrinsic(intrinsic) => _ = self.c.i32(intrinsic as u32).runtime(RuntimeFn::LoadIntrinsic),
            Op::Runtime(RuntimeFn::GetGlobal) => self.apply_with_cache(RuntimeFn::LoadGlobal, operands),
            Op::Runtime(RuntimeFn::GetPrivate) => self.apply_with_cache(RuntimeFn::LoadPrivate, operands),
            Op::Runtime(RuntimeFn::SetPrivate) => self.apply_with_cache(RuntimeFn::StorePrivate, operands),
            Op::Runtime(function) => self.apply(function, operands),
            Op::Wasm { block, .. } => {
                let has_loop = self.unit.program.wasm_blocks[block.index()].has_loop;
                self.push_all(operands).call(Callee::Wasm { block, has_loop });
            }
            Op::KeepAlive => {
                let boxed = self.held(operands[0]);
                super::inline_wasm::keep_alive(&mut self.c, boxed);
            }
            Op::Throw => {
                self.store_all(operands, None, memory::EXCEPTION);
                self.c.bits(EXCEPTION);
            }
            Op::Caught => _ = self.c.i32(0).load64(memory::EXCEPTION).i32(0).bits(UNDEFINED).store64(memory::EXCEPTION),
            Op::NewFrame => {
                let saved = self.resumes.landings.values().map(|landing| landing.values.len()).max().unwrap_or(0);
                self.c.i32(FRAME_SAVED + saved as u32);
                self.apply(RuntimeFn::NewValues, operands);
            }
            Op::FrameMode => _ = self.push(operands[0]).payload().load64(ITEMS + 8 * FRAME_MODE),
            ref op => unreachable!("{op:?} is left in a block"),
        }
        self.define(value);
    }

    fn operation(&self, function: RuntimeFn) -> Callee {
        if self.hot && Helper::is_quick(function) {
            Callee::InlineHelper(Helper::Quick(function))
        } else {
            Callee::Runtime(function)
        }
    }

    fn apply(&mut self, function: RuntimeFn, operands: &[Value]) {
        let callee = self.operation(function);
        self.push_all(operands).call(callee);
    }

    fn apply_with_cache(&mut self, function: RuntimeFn, operands: &[Value]) {
        let (callee, cache) = (self.operation(function), self.data.new_cache());
        self.push_all(operands).address(cache).call(callee);
    }

    /// Pushes the base address of a variable, and gives the offset from it.
    fn variable_base(&mut self, variable: VariableId, scope: Option<&Value>) -> u32 {
        match (self.unit.program.variables[variable.index()].home, scope) {
            (Home::Scope(_, index), Some(&scope)) => {
                self.push(scope).payload();
                ITEMS + 8 * (SCOPE_VARIABLES + index)
            }
            _ => {
                self.c.address(self.data.variable(variable));
                0
            }
        }
    }

    pub fn load_variable(&mut self, variable: VariableId, operands: &[Value]) {
        let offset = self.variable_base(variable, operands.first());
        self.c.load64(offset);
    }

    /// Tells the collector about a store into `target`, unless what was stored is known to need no tracing.
    pub fn barrier(&mut self, target: Value, stored: Value) {
        let instruction = &self.function[stored];
        let number = matches!(instruction.op, Op::Typed(Typed::Box { .. }))
            && matches!(self.function[instruction.operands[0]].rep, Rep::Int | Rep::Float | Rep::Bool);
        if !number && !instruction.op.is_constant() && !instruction.op.gives_boolean() {
            let (helper, boxed) = (self.helper(Helper::Barrier), self.function[target].rep == Rep::Boxed);
            let c = self.push(target);
            if boxed { c.payload() } else { c }.call(helper);
        }
    }

    fn binary(&mut self, op: BinaryOp, operands: &[Value]) {
        let has_one_form = |&operand: &Value| {
            matches!(
                self.function[operand].op,
                Op::Constant(Constant::Undefined | Constant::Null | Constant::Boolean(_))
            )
        };
        let is_interned = |&operand: &Value| {
            matches!(self.function[operand].op, Op::Unary(UnaryOp::TypeOf) | Op::Constant(Constant::String(_)))
        };
        let is_int = |operand: Value| {
            let is_boxed_as_int = |bits| (value::number(f64::from_bits(bits)) >> 32) as u32 == value::INT;
            matches!(self.function[operand].op, Op::Constant(Constant::Number(bits)) if is_boxed_as_int(bits))
        };
        let is_nullish =
            |operand: Value| matches!(self.function[operand].op, Op::Constant(Constant::Undefined | Constant::Null));
        match op {
            BinaryOp::LooseEquals if is_nullish(operands[1]) => {
                _ = self.push(operands[0]).has_tag_in(value::UNDEFINED, value::NULL).with_tag(value::BOOLEAN)
            }
            BinaryOp::StrictEquals | BinaryOp::LooseEquals if operands.iter().all(is_interned) => {
                _ = self.push_all(operands).op(I64Eq).with_tag(value::BOOLEAN)
            }
            BinaryOp::StrictEquals if operands.iter().any(has_one_form) => {
                _ = self.push_all(operands).op(I64Eq).with_tag(value::BOOLEAN)
            }
            BinaryOp::StrictEquals if is_int(operands[1]) => {
                let (boxed, int) = (self.held(operands[0]), self.held(operands[1]));
                self.c.equals_int(boxed, int).with_tag(value::BOOLEAN);
            }
            BinaryOp::StrictEquals if self.hot => _ = self.push_all(operands).inline(Helper::StrictEquals),
            _ => self.apply(binary_function(op), operands),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: Value) {
        let function = match op {
            UnaryOp::Negate => RuntimeFn::Negate,
            UnaryOp::BitNot => RuntimeFn::BitNot,
            UnaryOp::Increment => RuntimeFn::Increment,
            UnaryOp::Decrement => RuntimeFn::Decrement,
            UnaryOp::ToNumber => RuntimeFn::ToNumber,
            UnaryOp::ToNumeric => RuntimeFn::ToNumeric,
            UnaryOp::ToString => RuntimeFn::ToString,
            UnaryOp::TypeOf => RuntimeFn::TypeOf,
            UnaryOp::Not => {
                self.push_truth(operand);
                self.c.op(I32Eqz).with_tag(value::BOOLEAN);
                return;
            }
            UnaryOp::IsNullish | UnaryOp::IsUndefined | UnaryOp::IsHole | UnaryOp::IsObject => {
                let (low, high) = op.tested_tags().expect("a test of the tag");
                self.push(operand).has_tag_in(low, high).with_tag(value::BOOLEAN);
                return;
            }
        };
        self.apply(function, &[operand]);
    }

    fn math(&mut self, key: StringId, numbers: &[Value]) {
        let builtin = math_builtin(&self.unit.program.strings.text(key));
        for (index, &number) in numbers.iter().enumerate() {
            let (boxed, float) = (self.held(number), self.c.local(wasm_encoder::ValType::F64));
            self.c.unbox(boxed, float, Rep::Float, Range::SAFE, self.throw);
            self.c.get(float);
            match builtin {
                Some(Builtin::Bits(..)) => _ = self.c.inline(Helper::Truncate),
                Some(Builtin::Either(_, op)) if index > 0 || op == FloatOp::Abs => self.c.float_op(op),
                _ => {}
            }
        }
        match builtin {
            Some(Builtin::Float(op) | Builtin::Rounding(op)) => self.c.float_op(op),
            Some(Builtin::Math(function, _)) => _ = self.c.runtime(function),
            Some(Builtin::Bits(op, _)) => {
                _ = self.c.op(if op == IntOp::Multiply32 { I32Mul } else { I32Clz }).op(F64ConvertI32S)
            }
            _ => {}
        }
        self.c.float_op(FloatOp::Canonical);
        self.c.inline(Helper::BoxNumber);
    }

    fn property(&mut self, function: RuntimeFn, key: StringId, operands: &[Value]) {
        let is_field = self.hot && function == RuntimeFn::GetProperty && !self.unit.method_names.contains(&key);
        let callee = if is_field { Callee::InlineHelper(Helper::GetField) } else { self.operation(function) };
        let (key, cache) = (self.data.string(key), self.data.new_cache());
        self.push(operands[0]).address(key);
        self.push_all(&operands[1..]).address(cache).call(callee);
    }

    fn call(&mut self, helper: Helper, description: Option<StringId>, operands: &[Value]) {
        let (in_registers, in_memory) = operands.split_at(operands.len().min(2 + REGISTER_ARGUMENTS as usize));
        self.store_all(in_memory, None, memory::ARGUMENTS + 8 * REGISTER_ARGUMENTS);
        let count = operands.len() as u32 - 2;
        // A binding is checked for a hole before it is called.
        let callee = &self.function[operands[0]];
        let known = match callee.op {
            _ if helper != Helper::Call => None,
            Op::LoadVariable(variable) => self.unit.bindings.function(variable).map(|it| self.unit.entry_point(it)),
            Op::Typed(Typed::Box { .. }) => {
                matches!(self.function[callee.operands[0]].typed(), Some(Typed::Original(..)))
                    .then_some(Callee::Runtime(RuntimeFn::CallNative))
            }
            _ => None,
        };
        self.push(operands[0]);
        if known.is_some() {
            self.c.payload().op(I64ExtendI32U).bits(u64::from(count) << 32).op(I64Or);
        }
        self.push_all(&in_registers[1..]);
        for _ in count..REGISTER_ARGUMENTS {
            self.c.bits(UNDEFINED);
        }
        if let Some(callee) = known {
            self.c.call(callee);
            return;
        }
        let description = description.map_or(0, |text| self.data.string(text));
        let helper = self.helper(helper);
        self.c.two_words(count, description).call(helper);
    }
}
