//! Boxed values, and the handles to the cells that they refer to.

use core::num::NonZeroU32;

use porf_abi::value::{self as abi, boxed};

/// Something is being thrown; [`crate::Vm::take_exception`] gives it.
#[derive(Clone, Copy, Debug)]
pub struct Throw;

pub type Result<T = Value> = core::result::Result<T, Throw>;

/// Any JS value. `==` compares bits, which is identity for objects and symbols but says little of numbers and strings.
///
/// What it refers to stays alive while it is on the native stack, but not in a `Vec` or a `Box`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Value(u64);

/// A value taken apart, for `match`.
#[derive(Clone, Copy)]
pub enum Unboxed {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident, $tag:ident, $is:ident, $as:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[repr(transparent)]
        pub struct $name(NonZeroU32);

        impl $name {
            #[inline(always)]
            pub const fn at(address: u32) -> Self {
                debug_assert!(address != 0);
                // SAFETY: no cell lies at address 0.
                Self(unsafe { NonZeroU32::new_unchecked(address) })
            }

            #[inline(always)]
            pub const fn address(self) -> u32 {
                self.0.get()
            }

            #[inline(always)]
            pub const fn value(self) -> Value {
                Value::new(abi::$tag, self.address())
            }
        }

        impl From<$name> for Value {
            #[inline(always)]
            fn from(handle: $name) -> Self {
                handle.value()
            }
        }

        impl Value {
            #[inline(always)]
            pub const fn $is(self) -> bool {
                self.tag() == abi::$tag
            }

            #[inline(always)]
            pub const fn $as(self) -> Option<$name> {
                if self.$is() { Some($name::at(self.payload())) } else { None }
            }
        }
    )*};
}

handles! {
    /// Any object, arrays and functions included.
    Object, OBJECT, is_object, as_object;
    /// A string. `==` compares addresses; [`crate::Vm::strings_equal`] compares contents.
    JsString, STRING, is_string, as_string;
    /// A symbol or a private name.
    Symbol, SYMBOL, is_symbol, as_symbol;
    /// A BigInt. `==` compares addresses.
    BigInt, BIGINT, is_bigint, as_bigint;
    /// A run of values that is no JS value itself: a scope, a frame or a record.
    Values, INTERNAL, is_internal, as_values;
}

impl Value {
    pub const UNDEFINED: Self = Self::new(abi::UNDEFINED, 0);
    pub const NULL: Self = Self::new(abi::NULL, 0);
    pub const TRUE: Self = Self::new(abi::BOOLEAN, 1);
    pub const FALSE: Self = Self::new(abi::BOOLEAN, 0);
    pub const NAN: Self = Self(abi::NAN);
    pub const HOLE: Self = Self::new(abi::HOLE, 0);
    /// What compiled code takes and gives in place of an `Err`.
    pub const EXCEPTION: Self = Self::new(abi::EXCEPTION, 0);

    #[inline(always)]
    pub const fn new(tag: u32, payload: u32) -> Self {
        Self(boxed(tag, payload))
    }

    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub const fn int(int: i32) -> Self {
        Self::new(abi::INT, int as u32)
    }

    #[inline]
    pub const fn number(number: f64) -> Self {
        Self(abi::number(number))
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub const fn payload(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub const fn is_undefined(self) -> bool {
        self.tag() == abi::UNDEFINED
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.tag() == abi::NULL
    }

    #[inline(always)]
    pub const fn is_nullish(self) -> bool {
        self.is_undefined() || self.is_null()
    }

    #[inline(always)]
    pub const fn is_hole(self) -> bool {
        self.tag() == abi::HOLE
    }

    #[inline(always)]
    pub const fn is_number(self) -> bool {
        self.tag() <= abi::INT
    }

    #[inline(always)]
    pub const fn is_cell(self) -> bool {
        self.tag() >= abi::FIRST_CELL
    }

    /// Only for quick paths: an integer may be boxed as a double too.
    #[inline(always)]
    pub const fn as_int(self) -> Option<i32> {
        if self.tag() == abi::INT { Some(self.payload() as i32) } else { None }
    }

    #[inline(always)]
    pub const fn as_number(self) -> Option<f64> {
        match self.tag() {
            abi::INT => Some(self.payload() as i32 as f64),
            ..abi::INT => Some(f64::from_bits(self.0)),
            _ => None,
        }
    }

    #[inline(always)]
    pub const fn as_boolean(self) -> Option<bool> {
        if self.tag() == abi::BOOLEAN { Some(self.payload() != 0) } else { None }
    }

    /// `None` in place of `undefined`.
    #[inline]
    pub const fn defined(self) -> Option<Self> {
        if self.is_undefined() { None } else { Some(self) }
    }

    /// `None` in place of a hole.
    #[inline]
    pub const fn present(self) -> Option<Self> {
        if self.is_hole() { None } else { Some(self) }
    }

    #[inline]
    pub const fn unbox(self) -> Unboxed {
        match self.tag() {
            ..abi::INT => Unboxed::Number(f64::from_bits(self.0)),
            abi::INT => Unboxed::Number(self.payload() as i32 as f64),
            abi::NULL => Unboxed::Null,
            abi::BOOLEAN => Unboxed::Boolean(self.payload() != 0),
            abi::STRING => Unboxed::String(JsString::at(self.payload())),
            abi::SYMBOL => Unboxed::Symbol(Symbol::at(self.payload())),
            abi::BIGINT => Unboxed::BigInt(BigInt::at(self.payload())),
            abi::OBJECT => Unboxed::Object(Object::at(self.payload())),
            _ => Unboxed::Undefined,
        }
    }

    /// From the form that compiled code uses.
    #[inline(always)]
    pub const fn into_result(self) -> Result {
        if self.tag() == abi::EXCEPTION { Err(Throw) } else { Ok(self) }
    }

    /// To the form that compiled code uses.
    #[inline(always)]
    pub fn from_result(result: Result<impl Into<Self>>) -> Self {
        result.map_or(Self::EXCEPTION, Into::into)
    }
}

impl From<()> for Value {
    #[inline(always)]
    fn from((): ()) -> Self {
        Self::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(boolean: bool) -> Self {
        Self::new(abi::BOOLEAN, boolean as u32)
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self::number(number)
    }
}

macro_rules! from_integers {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(integer: $type) -> Self {
                #[allow(clippy::unnecessary_fallible_conversions)]
                i32::try_from(integer).map_or_else(|_| Self((integer as f64).to_bits()), Self::int)
            }
        }
    )*};
}

from_integers!(u8, u16, i32, u32, i64, u64, usize);
