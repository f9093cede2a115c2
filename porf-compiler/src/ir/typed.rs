//! The instructions of specialised functions.
//!
//! One that *checks* something has a frame state, and hands over to the generic code if the check fails. A check that
//! others rely on gives back its first operand, and they use that result, so nothing can move above it.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind;

use super::{
    BlockId, Function, FunctionId, Instruction, Op, Range, ShapeId, Shapes, StringId, Value, VariableId, VariantId,
};

/// How a value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    /// Any JS value, in the 64 bits of [`porf_abi::value`].
    Boxed,
    /// A number in [`Range::SAFE`] other than -0, as an `i64`. Sums and products rarely leave that range, so guessing
    /// that they stay in it needs no profile.
    Int,
    Float,
    Bool,
    /// The address of an object.
    Object,
    /// The address of a string.
    String,
    /// A 64-bit address inside a cell or buffer, which a C compiler can index freely since it never wraps. Nothing
    /// keeps its owner alive, so it is not kept across a collection.
    Pointer,
    /// No result.
    Unit,
}

/// Operations on [`Rep::Int`]. The first three check that the result is safe, and all treat -0 as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards 0. The divisor is not 0.
    Divide,
    /// Checks that the divisor is not 0.
    Remainder,
    Min,
    Max,
    Abs,
    // These work on the low 32 bits, as in JS.
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    RotateRight,
    Multiply32,
    LeadingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    Fround,
    Sign,
    /// The first operand with the sign of the second.
    CopySign,
    /// Replaces any NaN by the canonical one.
    Canonical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// Of numbers, by value; of anything else, bit for bit.
    Equal,
    Less,
    LessOrEqual,
    /// `0 <= left < right`, where `right` is not negative.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KnownShape {
    Array,
    TypedArray(ElementKind),
    Static(ShapeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Typed {
    Int(i64),
    Float(u64),
    Bool(bool),
    String(StringId),
    /// The variant's input at this index.
    Input(u32),

    /// `[value]`. A float is boxed as an integer where it can be, if `prefer_int`.
    Box {
        prefer_int: bool,
    },
    /// `[boxed]`: checks that it fits the instruction's representation, and for an integer this range.
    Unbox(Range),
    /// `[boxed]`: ToNumber, which checks that it is a number, a boolean, `null` or `undefined`.
    ToFloat,
    /// `[int]`
    IntToFloat,
    /// `[bool]`
    BoolToInt,
    /// `[float]`: checks that it is a safe integer; -0 counts as 0 if `any_zero`.
    FloatToInt {
        any_zero: bool,
    },
    /// `[float]`: rounds down, and checks that this gives a safe integer.
    FloorToInt,
    /// `[float]`: ToInt32.
    Truncate,
    /// `[float]`: ToUint8Clamp.
    ClampToByte,

    IntOp(IntOp),
    FloatOp(FloatOp),
    /// `[floats...]`
    Math(RuntimeFn),
    /// `[left, right]`, held alike.
    Compare(Comparison),
    /// `[boxed, int]`: strict equality with an integer that fits an `i32`.
    EqualsInt,
    /// `[bool]`
    Not,
    /// `[value]`
    Truthy,
    /// `[boxed]`: whether its tag is in this range.
    HasTag(u32, u32),
    /// `[boxed]`: whether it is an object whose cell is of this kind.
    HasKind(u8),
    /// `[object]`
    HasShape(KnownShape),
    /// `[object]`: whether it is a closure of this function.
    HasCode(FunctionId),

    /// `[bool]`: checks that it is true.
    Guard,
    /// `[int]`
    CheckRange(Range),
    /// `[index, length]`
    CheckBounds,
    /// `[int, the same as a float]`: checks that the float is not -0.
    CheckZeroSign,
    /// `[boxed]`
    CheckNotHole,
    /// `[object]`
    CheckShape(KnownShape),
    /// `[object]`
    CheckCode(FunctionId),
    /// Checks that the flag byte at this address of the instance is clear.
    CheckFlag(u32),
    /// `[constructor]`: checks what `RuntimeFn::ClaimShape` says of this root.
    CheckOwner(ShapeId),
    /// `[object of this shape]`: checks that assigning to the key just adds it.
    CheckMayAdd(ShapeId, StringId),
    /// `[value]`: stands for a check that a branch has made.
    Pin,

    /// `[scope]` or `[]`: loads a variable that is written once, and checks that it has been.
    LoadConstant(VariableId),
    /// `[closure]`
    ScopeOf,
    /// What a built-in object started with under this key.
    Original(Intrinsic, StringId),
    /// The built-in object itself.
    Intrinsic(Intrinsic),

    /// `[properties...]`
    NewObject(ShapeId),
    /// `[object]`
    LoadField {
        key: StringId,
        slot: u32,
    },
    /// `[object, boxed]`
    StoreField {
        key: StringId,
        slot: u32,
    },
    /// `[object, boxed]`: adds the last property of this shape.
    AddField(ShapeId),
    /// `[object]`: loads a property of any object, and checks that doing so runs no JS.
    Peek(StringId),
    /// `[object]`: the same, where the object's shape is known not to have the property.
    PeekInherited(StringId),
    /// `[constructor that owns the root]`: the same for any object of this shape, so that none need exist.
    PeekInstances(ShapeId, StringId),

    /// `[elements...]`
    NewArray,
    /// `[length]`
    NewArrayOfLength,
    /// `[array]`
    ArrayLength,
    /// `[array]`
    Elements,
    /// `[elements, index]`; may give a hole.
    LoadElement,
    /// `[elements, index, boxed, array]`
    StoreElement,
    /// `[array, index]`: makes the array long enough to have the index, and checks that it stays dense.
    Extend,
    /// `[array, length]`: shortens an array whose dropped elements are holes.
    Shorten,

    /// `[length]`
    NewTypedArray(ElementKind),
    /// `[typed array]`
    TypedLength {
        writable: bool,
    },
    /// `[typed array]`
    TypedData,
    /// `[data, index]`
    LoadTyped(ElementKind),
    /// `[data, index, number]`: an integer is wrapped.
    StoreTyped(ElementKind),

    /// `[string]`
    StringLength,
    /// `[string]`: flattens it, and gives it back.
    Flatten,
    /// `[flat string]`
    StringData,
    /// `[flat string]`: 1 if it has two-byte code units, else 0.
    StringWidth,
    /// `[data, index, width]`
    CodeUnit,
    /// `[code unit]`
    FromCodeUnit,
    /// `[float]`
    NumberToString,
    /// `[string, string]`
    Concatenate,

    /// `[inputs...]`. A variant whose result is not `boxed` cannot throw here: this checks that it returned as
    /// promised, and the state awaits what it gave instead.
    Call {
        variant: VariantId,
        boxed: bool,
    },
}

/// What a variant demands of one input of its generic function.
#[derive(Clone, Debug)]
pub struct Input {
    pub source: Op,
    pub rep: Rep,
    pub range: Range,
    /// A test that tells calls meant for this variant from those meant for another; the variant does not rely on it.
    pub test: Option<Typed>,
}

/// A function specialised for some kinds of arguments.
pub struct Variant {
    pub of: FunctionId,
    /// Present if it is for one loop alone.
    pub stretch: Option<Stretch>,
    pub constructs: bool,
    pub inputs: Vec<Input>,
    /// `Int`, `Float` or `Boxed`.
    pub result: Rep,
    pub function: Function,
}

/// A loop that the generic function leaves to a variant. That takes the boxed values which are `live` at the header,
/// and gives the exception marker, or the boxed number of the point at which the generic function is to go on.
pub struct Stretch {
    pub header: BlockId,
    pub live: Vec<Value>,
}

impl Variant {
    /// Whether it calls itself, and does nothing but compute a number from what it reads.
    pub fn is_pure_recursion(&self, id: VariantId, shapes: &Shapes) -> bool {
        let instructions = || self.function.placed().map(|value| &self.function[value]);
        let recurses =
            |instruction: &Instruction| instruction.typed() == Some(Typed::Call { variant: id, boxed: false });
        let only_reads =
            |instruction: &Instruction| instruction.effects(shapes).writes == [None; 2] && !instruction.op.may_throw();
        let draws = |instruction: &Instruction| instruction.typed() == Some(Typed::Math(RuntimeFn::MathRandom));
        instructions().any(recurses)
            && instructions().all(|instruction| recurses(instruction) || only_reads(instruction) && !draws(instruction))
    }
}

impl Input {
    /// Roughly how much it lets through. The variants that let through least are tried first.
    pub fn breadth(&self) -> u32 {
        match self.rep {
            _ if self.test.is_some() => 0,
            Rep::Boxed => 16,
            Rep::Object => 4,
            Rep::Float => 2,
            Rep::Int if self.range.constant().is_none() => 1,
            _ => 0,
        }
    }
}

impl Comparison {
    /// The outcome for all integers in these ranges, if it is the same.
    pub fn decide(self, left: Range, right: Range) -> Option<bool> {
        let (always, never) = match self {
            Self::Equal => (left.constant().is_some() && left == right, left.intersect(right).is_empty()),
            Self::Less => (left.high < right.low, left.low >= right.high),
            Self::LessOrEqual => (left.high <= right.low, left.low > right.high),
            Self::Below => (left.low >= 0 && left.high < right.low, left.high < 0 || left.low >= right.high),
        };
        (always != never).then_some(always)
    }
}

impl IntOp {
    /// Whether its check can fail for operands in these ranges.
    pub fn may_fail(self, left: Range, right: Range) -> bool {
        if self == Self::Remainder { right.contains(0) } else { !self.range(left, right).within(Range::SAFE) }
    }

    /// The range of the result, before any check.
    pub fn range(self, left: Range, right: Range) -> Range {
        if left.is_empty() || right.is_empty() {
            return Range::EMPTY;
        }
        let (a, b) = (left.to_int32(), right.to_int32());
        let count = match b.constant() {
            Some(count) => Range::exactly(count & 31),
            None if b.within(Range::new(0, 31)) => b,
            None => Range::new(0, 31),
        };
        let fold = |function: fn(i64, i64) -> i64| Some(Range::exactly(function(a.constant()?, b.constant()?)));
        // All the bits that either operand may use, with the sign if it may be set.
        let mask = (a.high.max(b.high).max(!a.low).max(!b.low).max(0) as u64 + 1).next_power_of_two() as i64 - 1;
        let bits = Range::new(if a.low < 0 || b.low < 0 { !mask } else { 0 }, mask);
        match self {
            Self::Add => left.corners(right, i64::saturating_add),
            Self::Subtract => left.corners(right, i64::saturating_sub),
            Self::Multiply => left.corners(right, i64::saturating_mul),
            Self::Divide if right.low > 0 => left.corners(right, |left, right| left / right),
            Self::Divide => Range::new(-left.magnitude(), left.magnitude()),
            Self::Remainder => match (left.constant(), right.constant()) {
                (Some(left), Some(right)) if right != 0 => Range::exactly(left % right),
                _ => {
                    let most = (right.magnitude() - 1).max(0);
                    Range::new(left.low.clamp(-most, 0), left.high.clamp(0, most))
                }
            },
            Self::Min => left.corners(right, i64::min),
            Self::Max => left.corners(right, i64::max),
            Self::Abs => Range::new(left.low.max(-left.high).max(0), left.magnitude()),
            Self::And => fold(|a, b| a & b).unwrap_or(match (a.low >= 0, b.low >= 0) {
                (true, true) => Range::new(0, a.high.min(b.high)),
                (true, false) => Range::new(0, a.high),
                (false, true) => Range::new(0, b.high),
                (false, false) => bits,
            }),
            Self::Or if b == Range::exactly(0) => a,
            Self::Or => fold(|a, b| a | b).unwrap_or(bits),
            Self::Xor => fold(|a, b| a ^ b).unwrap_or(bits),
            Self::ShiftLeft => a.corners(count, |value, count| value << count).to_int32(),
            Self::ShiftRight => a.corners(count, |value, count| value >> count),
            Self::ShiftRightUnsigned => left.to_uint32().corners(count, |value, count| value >> count),
            Self::Multiply32 => a.corners(b, i64::saturating_mul).to_int32(),
            Self::RotateRight => Range::INT32,
            Self::LeadingZeros => Range::new(0, 32),
        }
    }
}

impl Range {
    /// The range of a typed array's elements, if they are integers.
    pub fn of_elements(kind: ElementKind) -> Option<Self> {
        use ElementKind::*;
        let bits = 8 * kind.size();
        match kind {
            Uint8Clamped | Uint8 | Uint16 | Uint32 => Some(Self::new(0, (1 << bits) - 1)),
            Int8 | Int16 | Int32 => Some(Self::new(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            BigUint64 | BigInt64 | Float16 | Float32 | Float64 => None,
        }
    }
}
