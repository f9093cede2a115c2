//! The `(value, type)` pair that a JS function gives, and its conversions.

use std::any::type_name;
use std::fmt;

use porf_abi::layout::ElementKind;
use porf_abi::tags;
use porf_runtime::Value as Raw;

use crate::error::{Error, ErrorKind, Result};
use crate::registry;

/// `Number.MAX_SAFE_INTEGER`. Beyond it, several integers round to one number.
pub(crate) const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A JS value, as the C function under each call returns it.
///
/// A number, a boolean, `undefined` and `null` are complete in themselves. For a string or an object, `value` is a
/// ticket. Pass it back to the instance that gave it, or read it on the thread that last called that instance. It
/// expires once the instance has returned or thrown 64 more such values. Using a ticket that has expired, or that was
/// made up, is an error. `Value::try_from` keeps the value for good.
///
/// [`TryFrom`] gives numbers, `bool`, `String` and `()`. It never coerces, rounds or replaces anything.
///
/// ```
/// porf::porf_js! { function half(x) { return x / 2; } }
///
/// let result = half(5)?;
/// assert_eq!((result.kind(), result.value), (porf::Kind::Number, 2.5));
/// assert_eq!(i32::try_from(result).unwrap_err().to_string(), "2.5 cannot be converted to `i32` exactly");
/// assert_eq!(i32::try_from(half(6)?)?, 3);
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ReturnValue {
    /// The number; 0 or 1 for a boolean; 0 for `undefined` and `null`; otherwise a ticket.
    pub value: f64,
    /// One of the [`tags`].
    pub r#type: i32,
}

/// The type of a [`ReturnValue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Undefined,
    Null,
    Boolean,
    Number,
    BigInt,
    String,
    Symbol,
    Function,
    Array,
    TypedArray,
    /// Any other object.
    Object,
    /// The tag is not that of a JS value. No safe call returns this.
    Invalid,
}

impl ReturnValue {
    /// `undefined`.
    pub const UNDEFINED: Self = Self { value: 0.0, r#type: tags::UNDEFINED };
    /// `null`.
    pub const NULL: Self = Self { value: 0.0, r#type: tags::OBJECT };

    /// What [`Self::type`](#structfield.type) says, with `null` apart from objects.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.r#type {
            tags::UNDEFINED => Kind::Undefined,
            tags::NUMBER => Kind::Number,
            tags::BOOLEAN => Kind::Boolean,
            tags::BIGINT => Kind::BigInt,
            tags::SYMBOL => Kind::Symbol,
            tags::FUNCTION => Kind::Function,
            tags::OBJECT if self.value == 0.0 => Kind::Null,
            tags::OBJECT => Kind::Object,
            tags::STRING | tags::BYTE_STRING => Kind::String,
            tags::ARRAY => Kind::Array,
            tag if ElementKind::ALL.iter().any(|&kind| tag == tags::TYPED_ARRAY + kind as i32) => Kind::TypedArray,
            _ => Kind::Invalid,
        }
    }

    /// Has the kind of any value on the heap with this tag, and stands for none.
    #[inline]
    pub(crate) fn on_heap(r#type: i32) -> Self {
        Self { value: 1.0, r#type }
    }

    /// Its value, if that needs no heap.
    #[inline(always)]
    pub(crate) fn immediate(self) -> Option<Raw> {
        match self.r#type {
            tags::NUMBER => Some(self.value.into()),
            tags::BOOLEAN => Some((self.value != 0.0).into()),
            tags::UNDEFINED => Some(Raw::UNDEFINED),
            tags::OBJECT if self.value == 0.0 => Some(Raw::NULL),
            _ => None,
        }
    }

    #[inline(always)]
    fn require<T>(self, kind: Kind) -> Result<Self> {
        let is_right = if kind == Kind::Number { self.r#type == tags::NUMBER } else { self.kind() == kind };
        if is_right { Ok(self) } else { Err(self.is_no(type_name::<T>())) }
    }

    #[cold]
    fn is_no(self, target: &str) -> Error {
        wrong_kind(self.kind(), target)
    }

    /// `String(value)`.
    fn text(self) -> Result<String> {
        Ok(match self.kind() {
            Kind::Undefined => "undefined".into(),
            Kind::Null => "null".into(),
            Kind::Boolean => (self.value != 0.0).to_string(),
            Kind::Number => ryu_js::Buffer::new().format(self.value).into(),
            _ => registry::text(self, false)?,
        })
    }
}

#[cold]
pub(crate) fn wrong_kind(found: Kind, target: &str) -> Error {
    let target = target.rsplit("::").next().unwrap_or(target);
    Error::new(ErrorKind::Conversion, format!("a JS value of kind {found:?} cannot be converted to `{target}`"))
}

#[cold]
fn inexact(number: f64, target: &str) -> Error {
    let message = format!("{} cannot be converted to `{target}` exactly", ryu_js::Buffer::new().format(number));
    Error::new(ErrorKind::Conversion, message)
}

/// What `String(value)` gives in JS, with U+FFFD for a lone surrogate. If that fails, it is the error in `<>`. A
/// number with a precision, as in `{:.2}`, is formatted as Rust's are.
impl fmt::Display for ReturnValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Ok(_) if self.kind() == Kind::Number && f.precision().is_some() => self.value.fmt(f),
            Ok(text) => f.pad(&text),
            Err(error) => write!(f, "<{error}>"),
        }
    }
}

/// The kind, and the contents of a primitive. It runs no JS.
impl fmt::Debug for ReturnValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.r#type == tags::NUMBER { write!(f, "Number({:?})", self.value) } else { self.kind().debug(self, f) }
    }
}

impl Kind {
    /// Writes the `Debug` form of a value of this kind, which is no number.
    pub(crate) fn debug(self, value: &dyn fmt::Display, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String => write!(f, "String({:?})", value.to_string()),
            Self::Boolean | Self::BigInt => write!(f, "{self:?}({value})"),
            _ => write!(f, "{self:?}"),
        }
    }
}

impl TryFrom<ReturnValue> for () {
    type Error = Error;

    #[inline]
    fn try_from(result: ReturnValue) -> Result<Self> {
        result.require::<Self>(Kind::Undefined).map(drop)
    }
}

impl TryFrom<ReturnValue> for bool {
    type Error = Error;

    #[inline]
    fn try_from(result: ReturnValue) -> Result<Self> {
        Ok(result.require::<Self>(Kind::Boolean)?.value != 0.0)
    }
}

impl TryFrom<ReturnValue> for f64 {
    type Error = Error;

    #[inline]
    fn try_from(result: ReturnValue) -> Result<Self> {
        Ok(result.require::<Self>(Kind::Number)?.value)
    }
}

impl TryFrom<ReturnValue> for f32 {
    type Error = Error;

    #[inline]
    fn try_from(result: ReturnValue) -> Result<Self> {
        let number = result.require::<Self>(Kind::Number)?.value;
        let narrow = number as f32;
        if f64::from(narrow) == number || number.is_nan() { Ok(narrow) } else { Err(inexact(number, "f32")) }
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        /// Only for a safe integer, since a larger number may already have been rounded.
        impl TryFrom<ReturnValue> for $integer {
            type Error = Error;

            #[inline]
            fn try_from(result: ReturnValue) -> Result<Self> {
                let number = result.require::<Self>(Kind::Number)?.value;
                let integer = number as Self;
                let is_exact = integer as f64 == number && number.abs() <= MAX_SAFE_INTEGER;
                if is_exact { Ok(integer) } else { Err(inexact(number, stringify!($integer))) }
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl TryFrom<ReturnValue> for String {
    type Error = Error;

    fn try_from(result: ReturnValue) -> Result<Self> {
        registry::text(result.require::<Self>(Kind::String)?, true)
    }
}
