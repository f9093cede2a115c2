//! What an instruction does. Operands are listed in brackets.

use porf_abi::functions::{Effect, RuntimeFn};
use porf_abi::intrinsics::Intrinsic;

use super::{FunctionId, LocalId, PartOp, ScopeId, StringId, Typed, VariableId, WasmBlockId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Undefined,
    Null,
    /// The marker of array holes and uninitialised bindings.
    Hole,
    Boolean(bool),
    /// The bits of a double; see [`Constant::number`].
    Number(u64),
    String(StringId),
}

impl Constant {
    pub fn number(value: f64) -> Self {
        Self::Number(if value.is_nan() { porf_abi::value::NAN } else { value.to_bits() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    LessThan,
    LessOrEqual,
    GreaterThan,
    GreaterOrEqual,
    LooseEquals,
    StrictEquals,
    InstanceOf,
    In,
}

impl BinaryOp {
    pub fn gives_boolean(self) -> bool {
        use BinaryOp::*;
        matches!(
            self,
            LessThan | LessOrEqual | GreaterThan | GreaterOrEqual | LooseEquals | StrictEquals | InstanceOf | In
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    BitNot,
    /// ToNumeric, then one more.
    Increment,
    Decrement,
    ToNumber,
    ToNumeric,
    ToString,
    TypeOf,
    Not,
    IsNullish,
    IsUndefined,
    IsHole,
    IsObject,
}

impl UnaryOp {
    /// The range of tags that the operator tests for, if that is all it does.
    pub fn tested_tags(self) -> Option<(u32, u32)> {
        use porf_abi::value::{HOLE, NULL, OBJECT, UNDEFINED};
        match self {
            Self::IsNullish => Some((UNDEFINED, NULL)),
            Self::IsUndefined => Some((UNDEFINED, UNDEFINED)),
            Self::IsHole => Some((HOLE, HOLE)),
            Self::IsObject => Some((OBJECT, OBJECT)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Constant),
    /// A parameter of its block.
    Phi,
    ReadLocal(LocalId),
    /// `[value]`
    WriteLocal(LocalId),

    // The inputs of the call. They stand at the start of the entry block; use `Builder::input`.
    Parameter(u32),
    /// The receiver as passed; meaningless under `new`.
    This,
    /// The function object that was called.
    Callee,
    /// `undefined` unless called by `new`.
    NewTarget,
    /// The scope that the function closes over.
    ClosureScope,
    /// A new array of the arguments from this position on. A function has at most one.
    Arguments(u32),

    /// `[outer scope or undefined]`
    NewScope(ScopeId),
    /// `[scope]`
    OuterScope,
    /// `[scope]`, or `[]` if the variable is static.
    LoadVariable(VariableId),
    /// `[value, scope]`, or `[value]` if the variable is static.
    StoreVariable(VariableId),
    /// The address of a static variable, as a boxed integer, for the runtime to alias it.
    VariableAddress(VariableId),
    /// `[value]`: throws a ReferenceError that gives this name if the value is a hole.
    CheckInitialized(StringId),

    /// `[left, right]`
    Binary(BinaryOp),
    /// `[operand]`
    Unary(UnaryOp),

    /// `[numbers...]`: the function of this name that `Math` starts with.
    Math(StringId),

    /// `[object]`. No key of any instruction is [`super::Strings::may_be_numeric`].
    GetProperty(StringId),
    /// `[object, value]`
    SetProperty {
        key: StringId,
        strict: bool,
    },
    /// `[object, value]`: CreateDataPropertyOrThrow.
    DefineField(StringId),
    /// `[object, key]`
    GetElement,
    /// `[object, key, value]`
    SetElement {
        strict: bool,
    },

    /// `[callee, this, arguments...]`, with how the program names the callee, for the error if it is not one.
    Call(Option<StringId>),
    /// `[callee, new.target, arguments...]`
    Construct(Option<StringId>),
    /// `[new.target]`: the `this` of a base constructor.
    CreateThis,

    /// `[scope or undefined]`
    NewClosure(FunctionId),
    /// `[values...]`: a plain object with these distinct keys, at most `layout::object::MAX_CAPACITY` of them.
    NewObject(Box<[StringId]>),
    /// `[elements...]`, at most `call::MAX_ARGUMENTS` of them; some may be holes.
    NewArray,
    Intrinsic(Intrinsic),

    /// `[arguments...]`, for a function that takes and gives only boxed values.
    Runtime(RuntimeFn),

    /// `[value]`
    Throw,
    /// Takes the exception, at the start of a handler.
    Caught,

    /// `[callee]`: a frame with room for all that the function's suspensions save.
    NewFrame,
    /// `[frame, result]`: returns `result` to whoever called or last resumed the function. When the runtime resumes
    /// the frame, this gives the value that it sends, or throws.
    Suspend,
    /// `[frame]`: what the runtime left in `layout::values::FRAME_MODE`.
    FrameMode,

    /// `[receiver, new.target]`: the `this` of a function that can be both called and constructed.
    BindThis,
    /// `[result, this, new.target]`: what such a function returns.
    ChooseResult,

    /// `[inputs...]`: runs a block of inline Wasm, which `writes` if it changes memory or variables.
    Wasm {
        block: WasmBlockId,
        writes: bool,
    },
    /// `[value]`: inline Wasm may hold its address until here.
    KeepAlive,

    /// Only in the parts of a function that has been split.
    Part(PartOp),
    /// Only in specialised functions.
    Typed(Typed),
}

impl Op {
    pub fn is_input(&self) -> bool {
        use Op::*;
        matches!(self, Parameter(_) | This | Callee | NewTarget | ClosureScope | Arguments(_))
    }

    /// Whether its value is written out wherever it is used, and so is never kept anywhere.
    pub fn is_constant(&self) -> bool {
        matches!(self, Op::Constant(_) | Op::Typed(Typed::Int(_) | Typed::Float(_) | Typed::Bool(_) | Typed::String(_)))
    }

    pub fn gives_boolean(&self) -> bool {
        use UnaryOp::*;
        match self {
            Op::Binary(op) => op.gives_boolean(),
            Op::Constant(Constant::Boolean(_)) | Op::Unary(Not | IsNullish | IsUndefined | IsHole | IsObject) => true,
            _ => false,
        }
    }

    pub fn may_throw(&self) -> bool {
        use Op::*;
        match self {
            Constant(_) | Phi | ReadLocal(_) | WriteLocal(_) | Parameter(_) | This | Callee | NewTarget
            | ClosureScope | OuterScope | LoadVariable(_) | StoreVariable(_) | VariableAddress(_) | Caught
            | FrameMode | Math(_) | ChooseResult | KeepAlive => false,
            Part(op) => matches!(op, PartOp::NewSlots(_) | PartOp::Resumed),
            Typed(typed) => matches!(typed, super::Typed::Call { boxed: true, .. }),
            Unary(op) => {
                use UnaryOp::*;
                !matches!(op, TypeOf | Not | IsNullish | IsUndefined | IsHole | IsObject)
            }
            Runtime(function) => function.signature().effect != Effect::None,
            _ => true,
        }
    }
}
