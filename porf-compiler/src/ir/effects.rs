//! What each instruction reads and writes.

use porf_abi::functions::{Effect, RuntimeFn};

use super::{BinaryOp, FloatOp, Instruction, KnownShape, Op, Shapes, StringId, Typed, VariableId};

/// A part of memory that no other part overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Heap {
    Variable(VariableId),
    /// Every object's property of this name.
    Field(StringId),
    /// The shapes of ordinary objects.
    Shapes,
    /// The lengths of arrays and where their elements are.
    ArrayLayout,
    Elements,
    /// The contents of all buffers, since views can overlap.
    Buffers,
    /// Stands for the validity of addresses into cells and buffers, which a collection ends.
    Addresses,
    /// What only unknown code can change.
    Rest,
}

#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads: [Option<Heap>; 2],
    pub writes: [Option<Heap>; 2],
    /// It may read and write anything.
    pub unknown: bool,
    /// Two of it are not the same as one, and it stays where it is.
    pub unique: bool,
    /// It must run even if nothing uses its result.
    pub needed: bool,
    /// It takes too long to run on the chance that it is needed.
    pub costly: bool,
}

impl Effects {
    const PURE: Self =
        Self { reads: [None; 2], writes: [None; 2], unknown: false, unique: false, needed: false, costly: false };
    const COLLECTS: Self = Self { writes: [Some(Heap::Addresses), None], ..Self::PURE };
    const ALLOCATES: Self = Self { unique: true, ..Self::COLLECTS };
    const THROWS: Self = Self { needed: true, ..Self::ALLOCATES };
    const UNKNOWN: Self = Self { unknown: true, ..Self::THROWS };

    fn reading(heap: Heap) -> Self {
        Self { reads: [Some(heap), None], ..Self::PURE }
    }

    fn writing(heap: Heap, also: Option<Heap>) -> Self {
        Self { writes: [Some(heap), also], unique: true, needed: true, ..Self::PURE }
    }

    /// Whether running it again could be told from running it once.
    pub fn is_visible(self) -> bool {
        self.unknown || self.writes.iter().flatten().any(|&heap| heap != Heap::Addresses)
    }
}

impl Instruction {
    pub fn effects(&self, shapes: &Shapes) -> Effects {
        use Typed::*;
        let effects = self.op.effects(shapes);
        // A check outlives its result, since code may have been folded on the strength of it. These only allocate.
        let only_for_result = matches!(
            self.op,
            Op::Typed(NewObject(_) | NewArray | Original(..) | Intrinsic(_) | FromCodeUnit | Flatten)
        );
        Effects { needed: effects.needed || self.state.is_some() && !only_for_result, ..effects }
    }
}

impl Op {
    pub fn effects(&self, shapes: &Shapes) -> Effects {
        match self {
            Op::Typed(typed) => typed_effects(*typed, shapes),
            Op::LoadVariable(variable) => Effects::reading(Heap::Variable(*variable)),
            Op::StoreVariable(variable) => Effects::writing(Heap::Variable(*variable), None),
            Op::NewScope(_) | Op::NewClosure(_) | Op::NewObject(_) | Op::NewArray | Op::Arguments(_) => {
                Effects::ALLOCATES
            }
            Op::NewFrame | Op::Intrinsic(_) => Effects::ALLOCATES,
            Op::CheckInitialized(_) | Op::Throw | Op::Binary(BinaryOp::StrictEquals) => Effects::THROWS,
            Op::Wasm { writes: false, .. } => Effects::THROWS,
            Op::Caught | Op::WriteLocal(_) | Op::KeepAlive => Effects { unique: true, needed: true, ..Effects::PURE },
            Op::Phi | Op::ReadLocal(_) | Op::FrameMode => Effects { unique: true, ..Effects::PURE },
            Op::Runtime(function) => match function.signature().effect {
                Effect::None => Effects { unique: true, needed: true, ..Effects::PURE },
                Effect::Allocates => Effects::THROWS,
                Effect::Any => Effects::UNKNOWN,
            },
            op if op.may_throw() => Effects::UNKNOWN,
            _ => Effects::PURE,
        }
    }
}

fn typed_effects(typed: Typed, shapes: &Shapes) -> Effects {
    use Heap::*;
    let address = |heap| Effects { reads: [Some(heap), Some(Addresses)], ..Effects::PURE };
    match typed {
        Typed::Math(RuntimeFn::MathRandom) | Typed::Pin => Effects { unique: true, ..Effects::PURE },
        Typed::HasShape(KnownShape::Static(_)) | Typed::CheckShape(KnownShape::Static(_)) => Effects::reading(Shapes),
        Typed::HasShape(_) | Typed::CheckShape(_) | Typed::CheckFlag(_) | Typed::TypedLength { .. } => {
            Effects::reading(Rest)
        }
        Typed::CheckOwner(_) | Typed::CheckMayAdd(..) => Effects { reads: [Some(Rest), None], ..Effects::COLLECTS },
        Typed::Peek(key) | Typed::PeekInherited(key) | Typed::PeekInstances(_, key) => {
            // An array's length is a property too, but is never peeked at.
            Effects { reads: [Some(Field(key)), None], ..Effects::COLLECTS }
        }
        Typed::Original(..)
        | Typed::Intrinsic(_)
        | Typed::Flatten
        | Typed::FromCodeUnit
        | Typed::NumberToString
        | Typed::Concatenate => Effects::COLLECTS,
        Typed::NewObject(_) | Typed::NewArray | Typed::NewArrayOfLength | Typed::NewTypedArray(_) => Effects::ALLOCATES,
        Typed::LoadField { key, .. } => Effects::reading(Field(key)),
        Typed::StoreField { key, .. } => Effects::writing(Field(key), None),
        Typed::AddField(shape) => Effects::writing(Shapes, shapes.get(shape).parent.map(|(_, key)| Field(key))),
        Typed::ArrayLength => Effects::reading(ArrayLayout),
        Typed::Elements => address(ArrayLayout),
        Typed::LoadElement => Effects::reading(Elements),
        Typed::StoreElement => Effects::writing(Elements, None),
        Typed::Extend => Effects::writing(ArrayLayout, Some(Addresses)),
        Typed::Shorten => Effects::writing(ArrayLayout, None),
        Typed::TypedData | Typed::StringData => address(Rest),
        Typed::StringWidth => Effects::reading(Rest),
        Typed::LoadTyped(_) => Effects::reading(Buffers),
        Typed::StoreTyped(_) => Effects::writing(Buffers, None),
        Typed::Call { .. } => Effects::UNKNOWN,
        Typed::Math(_) | Typed::FloatOp(FloatOp::Remainder) => Effects { costly: true, ..Effects::PURE },
        _ => Effects::PURE,
    }
}
