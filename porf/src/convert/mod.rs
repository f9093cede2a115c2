//! Conversions where a type is declared.
//!
//! A *codec* is a Rust type that stands for a declared type. Most are the type that they convert to and from; the
//! others tell apart what Rust does not, such as `number[]` and `Float64Array`.

mod adapters;
mod containers;
mod primitives;
mod source;

use porf_runtime::Value as Raw;

pub use self::adapters::{Adapter, Copied, Keep, Lend, LendClamped, LendSlice, Maybe};
pub use self::containers::{Fields, Nullable, Record, Typed, field, new_struct};
pub(crate) use self::containers::{typed_array, with_capacity};
#[cfg(feature = "serde")]
pub(crate) use self::primitives::{big_integer, new_big_integer};
pub use self::source::Source;
use crate::ReturnValue;
use crate::access::Core;
use crate::error::Result;
pub use crate::promise::Later;

/// A codec, from JS to Rust.
pub trait Decode {
    /// What Rust gets.
    type Output;

    /// An error has the path from `source` on.
    fn decode(source: Source<'_>) -> Result<Self::Output>;

    /// Converts what a C function has just returned.
    #[inline(always)]
    fn from_result(core: &Core, result: ReturnValue) -> Result<Self::Output> {
        Self::decode(core.source(core.vm.returned(result.value, result.r#type))).map_err(|error| error.inside("result"))
    }
}

/// A Rust value that the codec `C` can take to JS.
pub trait Encode<C> {
    /// The thread is inside the instance.
    fn encode(&self, core: &Core) -> Result<Raw>;

    /// Whether a struct leaves out a field with this value.
    #[inline]
    fn is_absent(&self) -> bool {
        false
    }
}

impl<C, T: Encode<C> + ?Sized> Encode<C> for &T {
    #[inline]
    fn encode(&self, core: &Core) -> Result<Raw> {
        T::encode(self, core)
    }
}

/// A type that [`Value::to`](crate::Value::to) gives.
///
/// That is a number, `i128` for a BigInt, `bool`, `String`, `()`, `Value`, a generated struct, enum or class, or an
/// `Option`, `Vec`, `Box` or tuple of these.
#[diagnostic::on_unimplemented(message = "a JS value cannot be converted to `{Self}`", note = "try `deserialize`")]
pub trait FromValue: Decode<Output = Self> {}

#[diagnostic::do_not_recommend]
impl<T: Decode<Output = T>> FromValue for T {}

/// An item of a parameter of the type `string[]`: a `&str` or a `String`.
pub trait Text: Encode<String> {}

impl Text for String {}
impl Text for &String {}
impl Text for &str {}
