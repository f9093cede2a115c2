//! Byte offsets within the cells that compiled code reads or makes. Fields are `u32` unless they say otherwise.
//!
//! Bytes that are not named here belong to the runtime, and are zero in a cell that compiled code has made.

/// The first word of every cell.
pub mod cell {
    /// `u8`; 0 in free memory.
    pub const KIND: u32 = 0;
    /// `u8`; 0 in a new cell.
    pub const GC_STATE: u32 = 1;
    /// `u16`, whose meaning depends on the kind.
    pub const FLAGS: u32 = 2;

    /// After storing a reference into a cell whose state is this, call `Remember` on it. An object stands for its
    /// overflow slots and elements too.
    pub const NEEDS_BARRIER: u8 = 1;

    pub const KIND_STRING: u8 = 1;
    pub const KIND_VALUES: u8 = 2;
    pub const KIND_SHAPE: u8 = 3;
    /// An ordinary object with nothing but inline slots after its header. Higher kinds are objects too.
    pub const KIND_OBJECT: u8 = 16;
    pub const KIND_ARRAY: u8 = 17;
    /// Everything callable, proxies included.
    pub const KIND_FUNCTION: u8 = 18;
    pub const KIND_TYPED_ARRAY: u8 = 19;
}

/// A run of boxed values: elements, overflow slots, a scope or a frame. Zero bytes are the number 0.
pub mod values {
    pub const COUNT: u32 = 4;
    pub const ITEMS: u32 = 8;

    /// A scope's first item is the scope around it; its variables follow.
    pub const SCOPE_VARIABLES: u32 = 1;

    /// The items of a suspended function's frame: the function, its resume point and how it is resumed (both boxed
    /// integers), and then the values that it saved.
    pub const FRAME_FUNCTION: u32 = 0;
    pub const FRAME_POINT: u32 = 1;
    pub const FRAME_MODE: u32 = 2;
    pub const FRAME_SAVED: u32 = 3;
}

pub mod string {
    /// In UTF-16 code units.
    pub const LENGTH: u32 = 4;
    /// The address of the first code unit, or 0 in a rope.
    pub const DATA: u32 = 8;
    /// The runtime's, which makes it with a random seed when it is first needed.
    pub const HASH: u32 = 12;
    /// Where a flat string keeps its code units.
    pub const INLINE: u32 = 16;

    /// Code units are 16 bits wide, not 8. An interned string is wide only if it must be.
    pub const TWO_BYTE: u16 = 1;
    /// No other interned string has the same contents.
    pub const INTERNED: u16 = 2;

    pub const MAX_LENGTH: u32 = (1 << 29) - 24;
}

pub mod object {
    pub const SHAPE: u32 = 4;
    /// The values cell that holds the properties beyond the inline slots, or 0.
    pub const OVERFLOW: u32 = 8;
    /// The address of element 0, somewhere inside a values cell, or 0.
    pub const ELEMENTS: u32 = 12;
    /// In a `KIND_OBJECT`, property `n` is boxed at `SLOTS + 8 * n` if `n` is below the shape's capacity.
    pub const SLOTS: u32 = 16;
    pub const MAX_CAPACITY: u32 = 100;
}

/// While an array has the shape [`shape::ARRAY`], it is extensible, has the usual prototype and no named property,
/// `LENGTH <= CAPACITY`, every element is a plain writable value or a hole, and those past the length are holes.
pub mod array {
    pub const LENGTH: u32 = 16;
    /// How many elements there is room for from `object::ELEMENTS` on.
    pub const CAPACITY: u32 = 20;
    pub const SIZE: u32 = 32;
}

/// While a typed array has the shape [`shape::typed_array`], it has the usual prototype and no named property, and
/// these fields are current: detaching or resizing a buffer updates its views.
pub mod typed_array {
    /// `u64`: the address of element 0 in the buffer memory, which natively is a plain pointer.
    pub const DATA: u32 = 16;
    /// In elements; below 2^31.
    pub const LENGTH: u32 = 24;
    /// The length, or 0 if the buffer is read-only.
    pub const WRITABLE_LENGTH: u32 = 28;
}

pub mod function {
    /// The index in the function table; see [`crate::call`].
    pub const CODE: u32 = 16;
    /// The values cell of the scope that a compiled function closes over, or 0.
    pub const SCOPE: u32 = 20;
    /// The address of a compiled function's [`super::function_info`].
    pub const INFO: u32 = 24;
    /// That of a closure.
    pub const SIZE: u32 = 32;

    /// In `cell::FLAGS`: `new` may be used on it.
    pub const CONSTRUCTOR: u16 = 1;
}

/// What all closures of one compiled function share. It lies in the program's data and is not a cell.
pub mod function_info {
    pub const CODE: u32 = 0;
    /// An interned string.
    pub const NAME: u32 = 4;
    /// The value of the `length` property.
    pub const LENGTH: u32 = 8;
    pub const FLAGS: u32 = 12;
    /// The static root shape for objects whose `new.target` is this function, or 0.
    pub const INSTANCE_SHAPE: u32 = 16;
    /// The address and byte length of the function's source text in UTF-8; both 0 if the program cannot ask for it.
    pub const SOURCE: u32 = 20;
    pub const SOURCE_LENGTH: u32 = 24;
    /// The interned name of the function's file, or 0, and the address of a table of its lines, each a `u32`.
    pub const FILE: u32 = 28;
    pub const LINES: u32 = 32;
    pub const SIZE: u32 = 36;

    /// Added to the position that `AddFrame` is given, when the exception is about to be caught there.
    pub const CAUGHT_HERE: u32 = 1 << 30;

    pub const STRICT: u32 = 1;
    /// A plain `function` or a class.
    pub const CONSTRUCTOR: u32 = 2;
    pub const CLASS: u32 = 4;
    pub const DERIVED: u32 = 8;
    pub const GENERATOR: u32 = 16;
    pub const ASYNC: u32 = 32;
    pub const ARROW: u32 = 64;
    /// It stands for a built-in, so no stack shows it.
    pub const HIDDEN: u32 = 128;
}

/// A shape says what kind of object has it, its prototype, and the order and attributes of its named properties.
///
/// The compiler lays out the shapes that literals and constructors imply, so that a guard compares with a constant.
/// It fills in the fields below and the runtime does the rest. Such a static shape is for a `KIND_OBJECT` that is
/// extensible and whose named properties are all plain (writable, enumerable, configurable) and in inline slots.
/// Adding a plain property to an object must lead to the static child with that key, if there is one.
pub mod shape {
    use super::ElementKind;
    use crate::memory::BUILTIN_SHAPES;

    /// The shape without the last property; 0 in a root.
    pub const PARENT: u32 = 4;
    /// The last property's interned name, which is never an array index; 0 in a root.
    pub const KEY: u32 = 8;
    /// How many inline slots an object has. It is even, and the same throughout a tree.
    pub const CAPACITY: u32 = 12;
    /// In a root: [`LITERAL`] or [`INSTANCE`].
    pub const ORIGIN: u32 = 16;
    /// In an instance root: the constructor for which `ClaimShape` last succeeded, as long as its findings hold;
    /// the runtime clears it when they may not.
    pub const OWNER: u32 = 20;
    pub const SIZE: u32 = 64;

    /// The prototype is `Object.prototype`.
    pub const LITERAL: u32 = 1;
    /// The prototype is, for good, that of the first object made with this root.
    pub const INSTANCE: u32 = 2;

    pub const ARRAY: u32 = BUILTIN_SHAPES;
    /// That of a plain function whose own properties nothing has asked for.
    pub const FUNCTION: u32 = BUILTIN_SHAPES + SIZE * (1 + ElementKind::ALL.len() as u32);

    pub const fn typed_array(kind: ElementKind) -> u32 {
        BUILTIN_SHAPES + SIZE * (1 + kind as u32)
    }
}

/// An array or object literal that is made of constants, as 64-bit words in the program's data.
///
/// The first has the tag `START` and the literal's shape. The halves of the second are how many items follow, which are
/// its elements or inline properties, and how many pairs of a key and an item follow those. An item is a boxed constant
/// or another literal.
pub mod literal {
    pub const START: u32 = crate::value::EXCEPTION;
    /// How deep literals nest.
    pub const MAX_DEPTH: u32 = 16;
}

/// An inline cache for one property access in the program.
pub mod cache {
    /// An object with this shape has the property as its own data (writable, if this is a store) ...
    pub const SHAPE: u32 = 0;
    /// ... boxed at this offset from the start of the object.
    pub const OFFSET: u32 = 4;
    /// An object with this shape inherits the property as data ...
    pub const INHERITING_SHAPE: u32 = 8;
    /// ... with this boxed value. The runtime clears the shape when that may no longer hold.
    pub const INHERITED_VALUE: u32 = 16;
    /// For a private field, the boxed name that `SHAPE` and `OFFSET` hold for.
    pub const PRIVATE_NAME: u32 = INHERITED_VALUE;
    pub const SIZE: u32 = 48;
}

/// The element type of a typed array, in the order of [`crate::tags::TYPED_ARRAY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum ElementKind {
    Uint8Clamped,
    Uint8,
    Int8,
    Uint16,
    Int16,
    Uint32,
    Int32,
    BigUint64,
    BigInt64,
    Float32,
    Float64,
    Float16,
}

impl ElementKind {
    pub const ALL: [Self; 12] = [
        Self::Uint8Clamped,
        Self::Uint8,
        Self::Int8,
        Self::Uint16,
        Self::Int16,
        Self::Uint32,
        Self::Int32,
        Self::BigUint64,
        Self::BigInt64,
        Self::Float32,
        Self::Float64,
        Self::Float16,
    ];

    /// Bytes per element.
    pub const fn size(self) -> u32 {
        match self {
            Self::Uint8Clamped | Self::Uint8 | Self::Int8 => 1,
            Self::Uint16 | Self::Int16 | Self::Float16 => 2,
            Self::Uint32 | Self::Int32 | Self::Float32 => 4,
            Self::BigUint64 | Self::BigInt64 | Self::Float64 => 8,
        }
    }
}
