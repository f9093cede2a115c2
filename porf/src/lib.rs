//! JavaScript, compiled ahead of time into your Rust program.
//!
//! Write it in place with [`porf_js!`], or compile files with `porf-build` and take them in with [`include_js!`].
//! Either way each JS function becomes native code under a safe Rust function with a snake_case name.
//!
//! # Declared types
//!
//! TypeScript annotations and JSDoc become Rust types: interfaces are structs, unions of strings are enums, classes are
//! handles, typed arrays are slices, functions are closures, and promises are [futures](Promise).
//!
//! ```
//! porf::porf_js! {
//!     interface Item { name: string; unitPrice: number }
//!
//!     class Basket {
//!         #items: Item[] = [];
//!         add(item: Item): void { this.#items.push(item); }
//!         total(tax: (item: Item) => number): number {
//!             return this.#items.reduce((sum, item) => sum + item.unitPrice + tax(item), 0);
//!         }
//!     }
//! }
//!
//! let basket = Basket::new()?;
//! basket.add(&Item { name: "tea".into(), unit_price: 4.0 })?;
//! assert_eq!(basket.total(|item| Ok(item.unit_price / 4.0))?, 5.0);
//! # Ok::<(), porf::Error>(())
//! ```
//!
//! # Other functions
//!
//! Where no types are declared, a function takes any [`Argument`]s and gives a [`ReturnValue`] or an [`Error`].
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
//!
//! # Imports
//!
//! Each `declare function` is a method of the module's `Host` trait. Every instance then needs a host.
//!
//! ```
//! porf::porf_js! {
//!     mod dice {
//!         declare function roll(sides: u8): u8;
//!         function rollTwo(): u8 { return roll(6) + roll(6); }
//!     }
//! }
//!
//! struct Loaded;
//!
//! impl dice::Host for Loaded {
//!     fn roll(&self, _: dice::Context<'_>, sides: u8) -> porf::Result<u8> {
//!         Ok(sides)
//!     }
//! }
//!
//! assert_eq!(dice::Instance::new(Loaded)?.roll_two()?, 12);
//! # Ok::<(), porf::Error>(())
//! ```

#![warn(missing_docs)]

/// Calls a macro with a type parameter and an index for each item, for tuples of one to twelve.
macro_rules! for_each_tuple {
    ($macro:ident) => {
        for_each_tuple!($macro [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($macro:ident [$($done:tt)*] $item:ident $index:tt $($rest:tt)*) => {
        $macro!($($done)* $item $index);
        for_each_tuple!($macro [$($done)* $item $index] $($rest)*);
    };
    ($macro:ident $done:tt) => {};
}

mod access;
mod alarm;
mod argument;
mod bare;
mod callback;
mod convert;
mod error;
mod extras;
mod handle;
mod instance;
mod limits;
mod macros;
mod promise;
mod registry;
mod return_value;
#[cfg(feature = "serde")]
mod serde;
mod tasks;
mod thread;
mod value;

pub use porf_abi::tags;
pub use porf_runtime::Stream;

pub use self::argument::{Argument, Arguments, Clamped, Element, Number, Slice};
pub use self::callback::Function;
pub use self::convert::{FromValue, Text};
pub use self::error::{Error, ErrorKind, Result};
pub use self::instance::Options;
pub use self::limits::Interrupter;
pub use self::promise::{BoxFuture, Promise};
pub use self::return_value::{Kind, ReturnValue};
#[cfg(feature = "serde")]
pub use self::serde::Serde;
pub use self::value::Value;

/// What generated code uses. It changes without notice, and is not safe for anything else.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "serde")]
    pub use ::serde;
    #[cfg(feature = "macros")]
    pub use porf_macros::porf_js;
    pub use porf_runtime as runtime;

    // Rust 1.94 cannot import `$crate` itself.
    pub use crate as root;
    pub use crate::access::Core;
    pub use crate::argument::Pass;
    pub use crate::bare::{Bare, Immediate};
    pub use crate::callback::{Closure, Give, KeptClosure, Now};
    pub use crate::convert::*;
    pub use crate::instance::{HOST, Instance, Local, Module};
}
