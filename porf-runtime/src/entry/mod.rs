//! The functions that compiled code imports, as [`porf_abi::functions`] lists them.

mod allocation;
pub(crate) mod arithmetic;
mod calls;
mod eval;
mod language;

mod names;
mod operators;
mod properties;
mod system;
mod text;
mod training;

pub use self::allocation::*;
pub use self::arithmetic::*;
pub use self::calls::*;
pub use self::eval::*;
pub use self::language::*;

pub use self::names::*;
pub use self::operators::*;
pub use self::properties::*;
pub use self::system::*;
pub use self::text::*;
pub use self::training::*;
