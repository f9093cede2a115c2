//! What goes wrong in a call.

use std::fmt;

use porf_runtime::{ErrorReport, Throw, Value, Vm};

use crate::ReturnValue;

/// The result of calling JS, or of converting what it gave.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception that JS did not catch, or a value that could not cross between Rust and JS.
///
/// ```
/// porf::porf_js! { function nameOf(user) { return user.name; } }
///
/// let error = name_of(()).unwrap_err();
/// assert_eq!((error.kind(), error.name()), (porf::ErrorKind::Thrown, "TypeError"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    name: String,
    message: String,
    stack: String,
}

/// Where an [`Error`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// JS threw it. That includes the `RangeError`s for too deep a recursion and for running out of memory.
    Thrown,
    /// A value has another type, or would lose something as this one.
    Conversion,
    /// A [`ReturnValue`] stands for something that cannot be reached any more, or not from this thread.
    Stale,
    /// JS cannot run here: there is no memory for an instance, no stack is left, or the thread is exiting.
    Unavailable,
}

impl Error {
    /// Where the error comes from.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The `name` of a JS error, such as `TypeError`. It is empty if what JS threw was no error, or if JS threw nothing.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The `message` of a JS error, the text of anything else that was thrown, or else what went wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The `stack` of a JS error: its name and message, and then the functions and lines that it has passed through.
    /// It is empty for anything else.
    pub fn stack(&self) -> &str {
        &self.0.stack
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, name: String::new(), message: message.into(), stack: String::new() }))
    }

    pub(crate) fn stale() -> Self {
        Self::new(ErrorKind::Stale, "this JS value has expired, or its instance has been dropped")
    }

    /// Takes the exception of a runtime operation that failed.
    #[inline]
    pub(crate) fn catch<T>(vm: Vm, result: Result<T, Throw>) -> Result<T> {
        result.map_err(|_| Self::thrown(vm, vm.take_exception()))
    }

    pub(crate) fn from_ticket(vm: Vm, ticket: ReturnValue) -> Self {
        vm.redeem(ticket.value, ticket.r#type).map_or_else(Self::stale, |value| Self::thrown(vm, value))
    }

    #[cold]
    fn thrown(vm: Vm, value: Value) -> Self {
        let ErrorReport { name, message, stack } = vm.describe_error(value);
        Self(Box::new(Details { kind: ErrorKind::Thrown, name, message, stack }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        porf_host::headline(self.name(), self.message()).into_iter().try_for_each(|part| f.write_str(part))
    }
}

/// Short, because this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl std::error::Error for Error {}
