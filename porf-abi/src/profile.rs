//! The words of a profile, which the runtime writes and the compiler reads. `docs/profiles.md` gives the format.

/// The first line, before the version.
pub const HEADER: &str = "porf profile";
pub const VERSION: u32 = 1;

pub const FUNCTION: &str = "function";
pub const PATTERN: &str = "pattern";
/// Starts the escape of one code unit, as four hexadecimal digits. Alone, it is the empty text.
pub const ESCAPE: char = '%';

/// What a probe can see. A set of them has bit `n` for `WORDS[n]`.
pub mod seen {
    pub const WORDS: [&str; 13] = [
        "undefined",
        "null",
        "hole",
        "boolean",
        "-0",
        "float",
        "string",
        "other",
        "object",
        "array",
        "many",
        "accessor",
        "missing",
    ];
    pub const UNDEFINED: u16 = 1;
    pub const NULL: u16 = 1 << 1;
    pub const HOLE: u16 = 1 << 2;
    pub const BOOLEAN: u16 = 1 << 3;
    pub const NEGATIVE_ZERO: u16 = 1 << 4;
    /// A number that is no safe integer.
    pub const FLOAT: u16 = 1 << 5;
    pub const STRING: u16 = 1 << 6;
    /// A symbol or a BigInt.
    pub const OTHER: u16 = 1 << 7;
    /// An object of which no more is said.
    pub const OBJECT: u16 = 1 << 8;
    pub const ARRAY: u16 = 1 << 9;
    /// More kinds of object than a probe keeps.
    pub const MANY: u16 = 1 << 10;
    /// Looking the property up would have run JS.
    pub const ACCESSOR: u16 = 1 << 11;
    /// The index was past the end of the array.
    pub const MISSING: u16 = 1 << 12;
}

/// How the words that have an argument start.
pub mod prefix {
    /// With the most bits that the magnitude of an integer had.
    pub const NATURAL: &str = "u";
    pub const INTEGER: &str = "i";
    /// With a function's id.
    pub const CLOSURE: &str = "function:";
    /// With the name of a built-in object.
    pub const TYPED_ARRAY: &str = "typed:";
    pub const INTRINSIC: &str = "builtin:";
    /// With the name of a built-in object, a dot, and the name of one of its functions.
    pub const METHOD: &str = "method:";
    /// With the number of a shape.
    pub const SHAPE: &str = "#";
    /// The roots of shapes: with the number of inline slots, or the id of the constructor.
    pub const LITERAL: &str = "literal:";
    pub const INSTANCE: &str = "new:";
}

/// What `RuntimeFn::Observe` is told of its probe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    /// The letter of the operation, or 0 for the start of a function.
    pub letter: u8,
    /// Which of the operation's values it sees.
    pub field: u8,
    /// The operation's place in its function, or the function's id.
    pub place: u32,
}

impl Label {
    pub const fn bits(self) -> u64 {
        (self.letter as u64) << 40 | (self.field as u64) << 32 | self.place as u64
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self { letter: (bits >> 40) as u8, field: (bits >> 32) as u8, place: bits as u32 }
    }
}
