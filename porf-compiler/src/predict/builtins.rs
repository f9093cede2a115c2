//! What the compiler knows of built-in functions: enough to predict their results, and to inline the small ones.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind;

use super::types::{Type, UNDEFINED};
use crate::ir::{FloatOp, IntOp, Range};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Builtin {
    /// A property that is a number for good.
    Constant(f64),
    Float(FloatOp),
    /// A runtime function on this many floats.
    Math(RuntimeFn, usize),
    /// `floor`, `ceil`, `round` or `trunc`.
    Rounding(FloatOp),
    /// `abs`, `min` or `max`.
    Either(IntOp, FloatOp),
    /// `imul` or `clz32`, with its number of arguments.
    Bits(IntOp, usize),
    CharCodeAt,
    CharAt,
    FromCharCode,
    Push,
    Pop,
    IsInteger,
    IsArray,

    /// It keeps and changes none of its arguments, and gives this.
    Gives(Type),
    /// It gives a new array of this.
    GivesArray(Type),
    /// It gives an element of the receiver, or `undefined`.
    Element,
    /// It gives the receiver, or something just like it.
    Same,
    /// The same, and its arguments from this one on become elements.
    Inserts(usize),
    Unshift,
    Fill,
    Concat,
    Sort,
    /// It calls its first argument on each element.
    Visits(Visit),
    Reduce,
    From,
    /// `Function.prototype.call`.
    Call,
    /// It may change the shape of its arguments.
    Reshapes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visit {
    Map,
    Filter,
    Find,
    Gives(Type),
}

impl Builtin {
    /// Whether it is a function of `Math` that [`crate::ir::Op::Math`] can stand for, with this many arguments.
    pub fn takes(self, count: usize) -> bool {
        match self {
            Self::Float(_) | Self::Rounding(_) | Self::Either(IntOp::Abs, _) => count == 1,
            Self::Math(RuntimeFn::MathRandom, _) => false,
            Self::Math(_, wanted) | Self::Bits(_, wanted) => count == wanted,
            Self::Either(..) => count > 0,
            _ => false,
        }
    }

    pub fn is_inlined(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            Constant(_)
                | Float(_)
                | Math(..)
                | Rounding(_)
                | Either(..)
                | Bits(..)
                | CharCodeAt
                | CharAt
                | FromCharCode
                | Push
                | Pop
                | IsInteger
                | IsArray
        )
    }
}

const POSITION: Type = Type::int(Range::new(-1, Range::LENGTH.high));

pub fn typed_array_kind(constructor: Intrinsic) -> Option<ElementKind> {
    ElementKind::ALL.into_iter().find(|&kind| Intrinsic::typed_array(kind) == constructor)
}

pub fn find(owner: Intrinsic, name: &str) -> Option<Builtin> {
    use Builtin::*;
    Some(match (owner, name) {
        (Intrinsic::Math, _) => return math_builtin(name),
        (Intrinsic::StringPrototype, _) => return string(name),
        (Intrinsic::ArrayPrototype, "push") => Push,
        (Intrinsic::ArrayPrototype, "pop") => Pop,
        (Intrinsic::ArrayPrototype, "shift") => Element,
        (Intrinsic::ArrayPrototype, "unshift") => Unshift,
        (Intrinsic::ArrayPrototype, "splice") => Inserts(2),
        (Intrinsic::ArrayPrototype, "concat") => Concat,
        (Intrinsic::TypedArrayPrototype, "set") => Gives(Type::UNDEFINED),
        (Intrinsic::ArrayPrototype | Intrinsic::TypedArrayPrototype, _) => return sequence(name),
        (_, "from") if owner == Intrinsic::Array || typed_array_kind(owner).is_some() => From,
        (Intrinsic::Array, "isArray") => IsArray,
        (Intrinsic::String, "fromCharCode") => FromCharCode,
        (Intrinsic::String, "fromCodePoint") | (Intrinsic::Json, "stringify") => Gives(Type::STRING),
        (Intrinsic::Number, "isInteger") => IsInteger,
        (Intrinsic::Number, "isNaN" | "isFinite" | "isSafeInteger") => Gives(Type::BOOLEAN),
        (Intrinsic::Number, "MAX_SAFE_INTEGER") => Constant(Range::SAFE.high as f64),
        (Intrinsic::Number, "MIN_SAFE_INTEGER") => Constant(Range::SAFE.low as f64),
        (Intrinsic::Number, "MAX_VALUE") => Constant(f64::MAX),
        (Intrinsic::Number, "EPSILON") => Constant(f64::EPSILON),
        (Intrinsic::Number, "POSITIVE_INFINITY") => Constant(f64::INFINITY),
        (Intrinsic::Number, "NEGATIVE_INFINITY") => Constant(f64::NEG_INFINITY),
        (Intrinsic::NumberPrototype, "toString" | "toFixed" | "toPrecision" | "toExponential") => Gives(Type::STRING),
        (Intrinsic::Date | Intrinsic::Performance, "now") => Gives(Type::FLOAT),
        (Intrinsic::Console, _) => Gives(Type::UNDEFINED),
        (Intrinsic::FunctionPrototype, "call") => Call,
        (Intrinsic::Object, "keys") => GivesArray(Type::STRING),
        (Intrinsic::Object, "is" | "hasOwn") => Gives(Type::BOOLEAN),
        (Intrinsic::Object, "values" | "entries" | "getPrototypeOf" | "create") => return None,
        (Intrinsic::Object | Intrinsic::Reflect, _) => Reshapes,
        _ => return None,
    })
}

pub fn math_builtin(name: &str) -> Option<Builtin> {
    use std::f64::consts;

    use Builtin::*;
    use RuntimeFn::*;
    let unary = [
        MathSin, MathCos, MathTan, MathAsin, MathAcos, MathAtan, MathSinh, MathCosh, MathTanh, MathAsinh, MathAcosh,
        MathAtanh, MathExp, MathExpm1, MathLog, MathLog1p, MathLog2, MathLog10, MathCbrt,
    ];
    Some(match name {
        "PI" => Constant(consts::PI),
        "E" => Constant(consts::E),
        "LN2" => Constant(consts::LN_2),
        "LN10" => Constant(consts::LN_10),
        "LOG2E" => Constant(consts::LOG2_E),
        "LOG10E" => Constant(consts::LOG10_E),
        "SQRT2" => Constant(consts::SQRT_2),
        "SQRT1_2" => Constant(consts::FRAC_1_SQRT_2),
        "sqrt" => Float(FloatOp::Sqrt),
        "fround" => Float(FloatOp::Fround),
        "floor" => Rounding(FloatOp::Floor),
        "ceil" => Rounding(FloatOp::Ceil),
        "round" => Rounding(FloatOp::Round),
        "trunc" => Rounding(FloatOp::Trunc),
        "abs" => Either(IntOp::Abs, FloatOp::Abs),
        "min" => Either(IntOp::Min, FloatOp::Min),
        "max" => Either(IntOp::Max, FloatOp::Max),
        "imul" => Bits(IntOp::Multiply32, 2),
        "clz32" => Bits(IntOp::LeadingZeros, 1),
        "sign" => Float(FloatOp::Sign),
        "random" => Math(MathRandom, 0),
        "pow" => Math(MathPow, 2),
        "atan2" => Math(MathAtan2, 2),
        "hypot" => Math(MathHypot, 2),
        _ => Math(unary.into_iter().find(|function| function.signature().name.strip_prefix("math_") == Some(name))?, 1),
    })
}

fn string(name: &str) -> Option<Builtin> {
    use Builtin::*;
    Some(match name {
        "charCodeAt" => CharCodeAt,
        "charAt" => CharAt,
        "codePointAt" => Gives(Type::int(Range::new(0, char::MAX as i64)).with(UNDEFINED)),
        "indexOf" | "lastIndexOf" | "search" | "localeCompare" => Gives(POSITION),
        "includes" | "startsWith" | "endsWith" => Gives(Type::BOOLEAN),
        "slice" | "substring" | "substr" | "concat" | "repeat" | "padStart" | "padEnd" | "trim" | "trimStart"
        | "trimEnd" | "toLowerCase" | "toUpperCase" | "toString" | "normalize" | "replace" | "replaceAll" => {
            Gives(Type::STRING)
        }
        "split" => GivesArray(Type::STRING),
        _ => return None,
    })
}

/// The methods that arrays and typed arrays share.
fn sequence(name: &str) -> Option<Builtin> {
    use Builtin::*;
    Some(match name {
        "at" => Element,
        "slice" | "subarray" | "reverse" | "toReversed" | "copyWithin" => Same,
        "fill" => Fill,
        "sort" | "toSorted" => Sort,
        "indexOf" | "lastIndexOf" => Gives(POSITION),
        "includes" => Gives(Type::BOOLEAN),
        "join" | "toString" => Gives(Type::STRING),
        "map" => Visits(Visit::Map),
        "filter" => Visits(Visit::Filter),
        "find" | "findLast" => Visits(Visit::Find),
        "findIndex" | "findLastIndex" => Visits(Visit::Gives(POSITION)),
        "some" | "every" => Visits(Visit::Gives(Type::BOOLEAN)),
        "forEach" => Visits(Visit::Gives(Type::UNDEFINED)),
        "reduce" | "reduceRight" => Reduce,
        _ => return None,
    })
}
