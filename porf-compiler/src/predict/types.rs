//! What a value is expected to be.

use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::ElementKind;
use rustc_hash::FxHashMap;

use super::ContextId;
use crate::ir::{FunctionId, Range, Rep, StringId, Value};

/// More objects than this in one place are not told apart.
const MAX_OBJECTS: usize = 16;

/// What an integer with no known bound is expected to stay within. It leaves room to add a few without a check.
pub const UNBOUNDED: Range = Range::new(-(1 << 50), 1 << 50);

/// Stands for all the objects that are made in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    Literal(FunctionId, Value),
    Array(ContextId, Value),
    TypedArray(ElementKind),
    Function(FunctionId),
    /// What a function's `prototype` property starts as.
    Prototype(FunctionId),
    /// What `new` makes for a function.
    Instance(FunctionId),
    Intrinsic(Intrinsic),
    /// A built-in function, by its owner and name.
    Method(Intrinsic, StringId),
    /// What the host makes for the struct with this definition.
    Record(usize),
    /// Any object, of which a profile says no more.
    Other,
}

impl Object {
    /// The plain arrays that a profile has seen.
    pub const ANY_ARRAY: Self = Self::Array(ContextId(0), Value(u32::MAX));
}

/// A set of objects, kept in [`ObjectSets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Objects(u32);

impl Objects {
    pub const NONE: Self = Self(0);
    /// Too many to list. It reads as empty, and comes with [`UNKNOWN`].
    pub const MANY: Self = Self(1);
}

pub const UNDEFINED: u16 = 1;
pub const NULL: u16 = 1 << 1;
pub const HOLE: u16 = 1 << 2;
pub const TRUE: u16 = 1 << 3;
pub const FALSE: u16 = 1 << 4;
/// A safe integer in the type's range.
pub const INT: u16 = 1 << 5;
pub const NEGATIVE_ZERO: u16 = 1 << 6;
/// An integer that is too large to be safe, with the signs of the type's range.
pub const WIDE: u16 = 1 << 7;
/// Any double.
pub const FRACTION: u16 = 1 << 8;
pub const STRING: u16 = 1 << 9;
pub const UNKNOWN: u16 = 1 << 10;
/// Stands in a property for what its getter gives.
pub const GETTER_MARK: u16 = 1 << 11;

pub const BOOLEAN: u16 = TRUE | FALSE;
pub const NUMBER: u16 = INT | NEGATIVE_ZERO | WIDE | FRACTION;
/// What a program does not mean to compute with, so that where it might is taken for a path that never runs.
pub const ABSENT: u16 = UNDEFINED | NULL | HOLE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u16,
    pub range: Range,
    pub objects: Objects,
}

impl Type {
    /// Nothing has been seen to arrive.
    pub const NONE: Self = Self::of(0);
    pub const UNKNOWN: Self = Self::of(UNKNOWN);
    pub const UNDEFINED: Self = Self::of(UNDEFINED);
    pub const BOOLEAN: Self = Self::of(BOOLEAN);
    pub const FLOAT: Self = Self::of(FRACTION);
    pub const STRING: Self = Self::of(STRING);
    /// A number that may well be an integer.
    pub const NUMBER: Self = Self::int(UNBOUNDED).with(FRACTION);

    pub const fn of(bits: u16) -> Self {
        Self { bits, range: Range::EMPTY, objects: Objects::NONE }
    }

    pub const fn int(range: Range) -> Self {
        Self { range, ..Self::of(INT) }
    }

    pub fn of_number(number: f64) -> Self {
        match exact_int(number) {
            Some(int) if UNBOUNDED.contains(int) => Self::int(Range::exactly(int)),
            Some(int) => Self::int(Range::exactly(int.clamp(UNBOUNDED.low, UNBOUNDED.high))).with(WIDE),
            None => Self::FLOAT,
        }
    }

    pub fn of_elements(kind: ElementKind) -> Self {
        match (Range::of_elements(kind), kind) {
            (Some(range), _) => Self::int(range),
            (None, ElementKind::BigInt64 | ElementKind::BigUint64) => Self::UNKNOWN,
            (None, _) => Self::FLOAT,
        }
    }

    pub const fn with(self, bits: u16) -> Self {
        Self { bits: self.bits | bits, ..self }
    }

    pub const fn without(self, bits: u16) -> Self {
        Self { bits: self.bits & !bits, ..self }
    }

    pub fn has(self, bits: u16) -> bool {
        self.bits & bits != 0
    }

    pub fn is_none(self) -> bool {
        self.bits == 0 && self.objects == Objects::NONE
    }

    /// Whether it is something, and nothing outside `bits`.
    pub fn is(self, bits: u16) -> bool {
        self.bits != 0 && self.bits & !bits == 0 && self.objects == Objects::NONE
    }

    /// Whether it is a known object whenever it is not absent.
    pub fn is_object(self) -> bool {
        self.objects != Objects::NONE && self.bits & !ABSENT == 0
    }

    /// The way to hold it that suits every value.
    pub fn rep(self) -> Rep {
        match self {
            _ if self.is(INT) => Rep::Int,
            _ if self.is(NUMBER) => Rep::Float,
            _ if self.is(BOOLEAN) => Rep::Bool,
            _ if self.is(STRING) => Rep::String,
            _ if self.is_object() && self.bits == 0 => Rep::Object,
            _ => Rep::Boxed,
        }
    }
}

/// The number as a safe integer, if it is one and is not -0.
pub fn exact_int(number: f64) -> Option<i64> {
    let int = number as i64;
    ((int as f64).to_bits() == number.to_bits() && Range::SAFE.contains(int)).then_some(int)
}

pub struct ObjectSets {
    sets: Vec<Vec<Object>>,
    ids: FxHashMap<Vec<Object>, Objects>,
    unions: FxHashMap<(Objects, Objects), Objects>,
}

impl ObjectSets {
    pub fn new() -> Self {
        Self { sets: vec![Vec::new(); 2], ids: FxHashMap::default(), unions: FxHashMap::default() }
    }

    pub fn get(&self, objects: Objects) -> &[Object] {
        &self.sets[objects.0 as usize]
    }

    fn intern(&mut self, set: Vec<Object>) -> Objects {
        *self.ids.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            Objects(self.sets.len() as u32 - 1)
        })
    }

    pub fn only(&mut self, object: Object) -> Type {
        Type { objects: self.intern(vec![object]), ..Type::NONE }
    }

    pub fn union(&mut self, a: Objects, b: Objects) -> Objects {
        match (a, b) {
            (only, Objects::NONE) | (Objects::NONE, only) => return only,
            (Objects::MANY, _) | (_, Objects::MANY) => return Objects::MANY,
            _ if a == b => return a,
            _ => {}
        }
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let mut set = [self.get(a), self.get(b)].concat();
        set.sort_unstable();
        set.dedup();
        let union = if set.len() > MAX_OBJECTS { Objects::MANY } else { self.intern(set) };
        self.unions.insert((a, b), union);
        union
    }
}
