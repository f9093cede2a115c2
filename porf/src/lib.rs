//! JavaScript, compiled ahead of time into your Rust program.
//!
//! Write it in place with [`porf_js!`], or compile files with `porf-build` and take them in with [`include_js!`].
//! Either way each JS function becomes native code under a safe Rust function with a snake_case name, which takes any
//! [`Argument`]s and gives a [`ReturnValue`] or an [`Error`].
//!
//! ```
//! porf::porf_js! {
//!     function scaleAll(values, factor) {
//!         if (factor < 0) throw new RangeError("negative factor");
//!         for (let i = 0; i < values.length; i++) values[i] *= factor;
//!         return values.length;
//!     }
//! }
//!
//! let mut values = [1.0, 2.0, 3.0];
//! let count: usize = scale_all(&mut values, 10)?.try_into()?;
//! assert_eq!((count, values), (3, [10.0, 20.0, 30.0]));
//!
//! let error = scale_all(&mut values, -1).unwrap_err();
//! assert_eq!(error.to_string(), "RangeError: negative factor");
//! # Ok::<(), porf::Error>(())
//! ```
//!
//! # Instances
//!
//! A module's variables and objects live in an instance. The free functions use one for each thread, whose top-level
//! code runs at that thread's first call. Each module also has an `Instance` type, with the same functions as methods.
//!
//! ```
//! porf::porf_js! {
//!     mod tickets {
//!         let last = 0;
//!         function next() { return ++last; }
//!     }
//! }
//!
//! let mut desk = tickets::Instance::new()?;
//! desk.next()?;
//! assert_eq!(desk.next()?.value, 2.0);
//! assert_eq!(tickets::next()?.value, 1.0);
//! # Ok::<(), porf::Error>(())
//! ```

#![warn(missing_docs)]

mod argument;
mod error;
mod instance;
mod macros;
mod registry;
mod return_value;
mod thread;

pub use argument::{Argument, Clamped, Element};
pub use error::{Error, ErrorKind, Result};
pub use instance::Options;
pub use porf_abi::tags;
pub use return_value::{Kind, ReturnValue};

/// What generated code uses. It changes without notice.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "macros")]
    pub use porf_macros::porf_js;
    pub use porf_runtime as runtime;

    pub use crate::argument::Pass;
    pub use crate::instance::{HOST, Instance, Local, Module};
}
