//! What goes wrong in a call.

use std::borrow::Cow;
use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

use porf_runtime::{ErrorReport, Intrinsic, Throw, Value as Raw, Vm, atom};

use crate::access::Core;

/// A chain of causes may be a cycle.
const MAX_CAUSES: usize = 16;
/// In bytes. So may a path.
const MAX_PATH: usize = 400;

/// The result of calling JS, or of converting what it gave.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception that JS did not catch, a value that could not cross between Rust and JS, or a limit that was hit.
///
/// ```
/// porf::porf_js! {
///     function load(text) {
///         try { return JSON.parse(text); } catch (cause) { throw new TypeError("bad settings", { cause }); }
///     }
/// }
///
/// let error = load("{").unwrap_err();
/// assert_eq!((error.kind(), error.name(), error.message()), (porf::ErrorKind::Thrown, "TypeError", "bad settings"));
/// assert_eq!(error.cause().map(porf::Error::name), Some("SyntaxError"));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    name: String,
    message: String,
    stack: String,
    path: String,
    source: Option<Arc<dyn StdError + Send + Sync>>,
}

/// Where an [`Error`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// JS threw it, or Rust is to. That includes the `RangeError`s for too deep a recursion and for running out of
    /// memory.
    Thrown,
    /// A value has another type, or would lose something as this one.
    Conversion,
    /// A value stands for something that cannot be reached any more, or not from this instance or thread.
    Stale,
    /// JS cannot run here: there is no memory for an instance, no stack is left, or the thread is exiting.
    Unavailable,
    /// An [`Interrupter`](crate::Interrupter) has stopped the JS.
    Interrupted,
    /// The JS ran past its [time limit](crate::Options::time_limit).
    TimedOut,
}

impl Error {
    /// An error for a Rust function to throw in JS. If `name` is that of a built-in error, JS gets one of those.
    pub fn named(name: impl Into<String>, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Thrown, message);
        error.0.name = name.into();
        error
    }

    /// Wraps a Rust error, to be thrown in JS as an `Error`. If JS lets it pass, the caller finds it as the `source`.
    pub fn other(source: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        let source = source.into();
        let mut error = Self::named("Error", source.to_string());
        error.0.source = Some(source.into());
        error
    }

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

    /// The part of a value that could not be converted, such as `result.items[2].price`. It may be empty.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The `cause` of a JS error. It is the `source` too.
    pub fn cause(&self) -> Option<&Self> {
        self.0.source.as_ref()?.downcast_ref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (name, stack, path) = Default::default();
        Self(Box::new(Details { kind, name, message: message.into(), stack, path, source: None }))
    }

    pub(crate) fn no_memory() -> Self {
        Self::new(ErrorKind::Unavailable, "there is not enough memory for a JS instance")
    }

    pub(crate) fn exiting() -> Self {
        Self::new(ErrorKind::Unavailable, "this thread is exiting, and its JS instance has been dropped")
    }

    pub(crate) fn stale() -> Self {
        Self::new(ErrorKind::Stale, "this JS value has expired, or its instance has been dropped")
    }

    pub(crate) fn foreign() -> Self {
        Self::new(ErrorKind::Stale, "this JS value belongs to another instance")
    }

    /// Says that the value which could not be converted is in a field or parameter.
    #[cold]
    #[doc(hidden)]
    pub fn inside(mut self, name: &str) -> Self {
        let Details { kind, path, .. } = &mut *self.0;
        if matches!(kind, ErrorKind::Conversion | ErrorKind::Stale) && !path.starts_with('…') {
            let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
            *path = [if path.len() + name.len() > MAX_PATH { "…" } else { name }, dot, path].concat();
        }
        self
    }

    #[cold]
    pub(crate) fn at_index(self, index: usize) -> Self {
        self.inside(&format!("[{index}]"))
    }

    #[cold]
    pub(crate) fn thrown(core: &Core, value: Raw) -> Self {
        Self::describe(core, value, MAX_CAUSES)
    }

    fn describe(core: &Core, value: Raw, causes: usize) -> Self {
        let (vm, mut error) = (core.vm, Self::reported(core.vm.describe_error(value)));
        let cause = || {
            let cause = vm.catch(vm.get(value.as_object()?, atom::cause)).ok()?.defined()?;
            Some(Arc::new(Self::describe(core, cause, causes.checked_sub(1)?)) as _)
        };
        error.0.source = core.extension().and_then(|extension| extension.origin(value)?.0.source).or_else(cause);
        error
    }

    pub(crate) fn reported(ErrorReport { name, message, stack }: ErrorReport) -> Self {
        Self(Box::new(Details { kind: ErrorKind::Thrown, name, message, stack, path: String::new(), source: None }))
    }

    /// Throws it in JS.
    #[cold]
    pub(crate) fn throw(self, core: &Core) -> Throw {
        let vm = core.vm;
        let Ok(value) = self.to_js(vm) else { return Throw };
        let Ok(slot) = vm.retain(value) else { return Throw };
        let earlier = core.extras().thrown.replace(Some((value, slot, self)));
        earlier.into_iter().for_each(|(_, slot, _)| vm.release(slot));
        vm.throw(value)
    }

    fn to_js(&self, vm: Vm) -> porf_runtime::Result {
        use Intrinsic::*;
        let (name, message) = match self.kind() {
            ErrorKind::Thrown if !self.name().is_empty() => (self.name(), Cow::from(self.message())),
            ErrorKind::Conversion | ErrorKind::Stale => ("TypeError", self.to_string().into()),
            _ => ("Error", self.to_string().into()),
        };
        let built_in = [Error, TypeError, RangeError, SyntaxError, ReferenceError, EvalError, UriError];
        let constructor = built_in.into_iter().find(|constructor| constructor.global_name() == Some(name));
        let prototype = constructor.and_then(Intrinsic::prototype_property).unwrap_or(ErrorPrototype);
        let error = vm.new_error(prototype, Some(vm.string(&message)?))?;
        if constructor.is_none() {
            vm.define_hidden(error, atom::name, vm.string(name)?)?;
        }
        if let Some(cause) = self.cause() {
            vm.check_stack()?;
            vm.define_hidden(error, atom::cause, cause.to_js(vm)?)?;
        }
        Ok(error.into())
    }
}

/// Sources are not compared.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        let texts = |error| [Self::name, Self::message, Self::stack, Self::path].map(|text| text(error));
        self.kind() == other.kind() && texts(self) == texts(other)
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.path().is_empty() { self.name() } else { self.path() };
        porf_host::headline(subject, self.message()).into_iter().try_for_each(|part| f.write_str(part))
    }
}

/// Short, because this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
