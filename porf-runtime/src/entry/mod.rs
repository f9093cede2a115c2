//! The functions that compiled code imports, as [`porf_abi::functions`] lists them.

mod allocation;
mod calls;
mod eval;
mod language;
mod math;
mod operators;
mod properties;
mod text;

pub use self::allocation::*;
pub use self::calls::*;
pub use self::eval::*;
pub use self::language::*;
pub use self::math::*;
pub use self::operators::*;
pub use self::properties::*;
pub use self::text::*;
