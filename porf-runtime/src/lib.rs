//! The heap, collector, objects and built-ins that porf programs link.
//!
//! This is the inside of the `porf` crate, and no stable interface. Its handles are unchecked offsets; see [`Vm`].

#![no_std]

extern crate alloc;

mod array;
pub mod bare;
mod bigint;
mod buffer;
pub mod builtins;
mod call;
mod compare;
mod convert;
mod embed;
pub mod entry;
mod error;
pub mod float16;
mod frames;
mod function;
mod heap;
mod iterate;
mod jobs;
mod key;
mod language;
mod list;
mod native_iterator;
pub mod number;
mod object;
mod regex;
mod string;
mod table;
mod training;
mod typed_array;
mod value;
mod vm;

pub use porf_abi::intrinsics::Intrinsic;
pub use porf_abi::layout::ElementKind;
#[doc(hidden)]
pub use porf_regex::SOURCE_FOLDER as REGEX_SOURCE_FOLDER;

pub use self::array::DenseArray;
pub use self::bigint::{BigIntHooks, MAX_BIGINT_DIGITS, Operator};
pub use self::buffer::{Buffer, MAX_BYTE_LENGTH};
pub use self::call::Call;
pub use self::convert::{Hint, MAX_SAFE_INTEGER};
pub use self::embed::*;
pub(crate) use self::function::Mark;
pub use self::function::NativeFn;
pub use self::heap::system::grow;
pub use self::heap::{Gc, Payload, Tracer};
pub use self::iterate::IteratorRecord;
pub use self::jobs::{EventSource, IdleFn, JobFn};
pub use self::key::{Key, MAX_INDEX, atom, symbol};
pub use self::list::{Boxed, List};
pub use self::native_iterator::{ArrayIteration, NativeIterator, StepFn};
pub use self::object::{Class, Descriptor, Exotic, Integrity, Prototype, attribute};
pub use self::string::{StringBuilder, View, is_whitespace};
pub use self::typed_array::{MAX_TYPED_LENGTH, TypedArray, write_element};
pub use self::value::{BigInt, JsString, Object, Result, Symbol, Throw, Unboxed, Value, Values};
pub use self::vm::{Root, Stack, Vm};

/// Where this package lies, for `porf-cli`, which builds the runtime a second time.
#[doc(hidden)]
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
