//! The functions that compiled code imports, as [`porf_abi::functions`] lists them.

mod allocation;
mod calls;
mod math;
mod operators;
mod properties;

pub use self::allocation::*;
pub use self::calls::*;
pub use self::math::*;
pub use self::operators::*;
pub use self::properties::*;
