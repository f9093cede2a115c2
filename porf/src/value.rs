//! An owned JS value of any type.

use std::fmt;
use std::future::IntoFuture;
use std::sync::Arc;

use porf_runtime::{List, Value as Raw};

use crate::access::Core;
use crate::argument::{Argument, Arguments, Pass};
use crate::convert::{Decode, FromValue, Later, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::Handle;
use crate::{Kind, Promise, ReturnValue, registry};

/// A JS value, which stays alive for as long as this or a clone of it does.
///
/// A string or an object belongs to one instance. It can be used from any thread, where it waits for any other call
/// of that instance to end. Passing it to another instance is an error, and so is using it once its own is dropped.
///
/// ```
/// porf::porf_js! {
///     function basket(): object {
///         return { items: ["tea"], add(item) { return this.items.push(item); } };
///     }
/// }
///
/// let basket = basket()?;
/// basket.set("owner", "Ada")?;
/// assert_eq!(basket.invoke("add", ("milk",))?.to::<u32>()?, 2);
/// assert_eq!(basket.get("items")?.get(1)?.to::<String>()?, "milk");
/// assert_eq!(basket.keys()?, ["items", "add", "owner"]);
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone)]
pub struct Value(Repr);

#[derive(Clone)]
enum Repr {
    /// What needs no heap.
    Plain(Raw),
    /// A string that Rust has made, which any instance copies.
    Text(Arc<str>),
    Held(Arc<Handle>),
}

impl Value {
    /// `undefined`.
    pub const UNDEFINED: Self = Self(Repr::Plain(Raw::UNDEFINED));
    /// `null`.
    pub const NULL: Self = Self(Repr::Plain(Raw::NULL));

    pub(crate) fn new(source: Source<'_>) -> Result<Self> {
        Ok(Self(match source {
            Source::Js(core, raw) if raw.is_cell() => Repr::Held(Arc::new(Handle::new(core, raw)?)),
            Source::Js(_, raw) | Source::Plain(raw) => Repr::Plain(raw),
            Source::Text(text) => Repr::Text(text.into()),
        }))
    }

    /// Its type.
    pub fn kind(&self) -> Kind {
        match &self.0 {
            Repr::Plain(raw) => Source::Plain(*raw).kind(),
            Repr::Text(_) => Kind::String,
            Repr::Held(handle) => ReturnValue::on_heap(handle.tag).kind(),
        }
    }

    /// Converts it to a Rust type, with an error if it has another type or anything would be lost.
    pub fn to<T: FromValue>(&self) -> Result<T> {
        self.read(T::decode)
    }

    /// `value[key]`, where the key is a name, an index or a symbol.
    pub fn get(&self, key: impl Argument) -> Result<Self> {
        self.operate(|core, raw| core.catch(core.vm.get(raw, core.catch(core.vm.to_key(key.keep(core)?))?)))
    }

    /// `value[key] = item`, with an error where strict code has one. A slice is copied.
    pub fn set(&self, key: impl Argument, item: impl Argument) -> Result<()> {
        self.enter(|core, raw| {
            let key = core.catch(core.vm.to_key(key.keep(core)?))?;
            core.catch(core.vm.put(raw, key, item.keep(core)?, true))
        })
    }

    /// The `length` of an array, a typed array, a string or anything else that has one.
    pub fn length(&self) -> Result<usize> {
        self.get("length")?.to::<usize>().map_err(|error| error.inside("length"))
    }

    /// `Object.keys(value)`.
    pub fn keys(&self) -> Result<Vec<String>> {
        self.enter(|core, raw| {
            let keys = core.catch(core.vm.to_object(raw).and_then(|object| core.vm.enumerable_keys(object)))?;
            let mut names = crate::convert::with_capacity(core, keys.len())?;
            for &key in keys.iter() {
                names.push(String::decode(core.source(core.catch(core.vm.key_value(key))?))?);
            }
            Ok(names)
        })
    }

    /// `value(...arguments)`, with the arguments as a tuple.
    pub fn call(&self, arguments: impl Arguments) -> Result<Self> {
        self.operate(|core, raw| core.catch(core.vm.call(raw, Raw::UNDEFINED, &lend_all(core, arguments)?)))
    }

    /// `value[method](...arguments)`. A built-in method is there only if the program links it.
    pub fn invoke(&self, method: impl Argument, arguments: impl Arguments) -> Result<Self> {
        self.operate(|core, raw| {
            let key = core.catch(core.vm.to_key(method.keep(core)?))?;
            core.catch(core.vm.invoke(raw, key, &lend_all(core, arguments)?))
        })
    }

    /// `new value(...arguments)`.
    pub fn construct(&self, arguments: impl Arguments) -> Result<Self> {
        self.operate(|core, raw| core.catch(core.vm.construct(raw, &lend_all(core, arguments)?)).map(Raw::from))
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(Source<'_>) -> Result<T>) -> Result<T> {
        match &self.0 {
            Repr::Plain(raw) => read(Source::Plain(*raw)),
            Repr::Text(text) => read(Source::Text(text)),
            Repr::Held(handle) => handle.core.call(false, |core| read(core.source(handle.raw))),
        }
    }

    pub(crate) fn enter<T>(&self, call: impl FnOnce(&Core, Raw) -> Result<T>) -> Result<T> {
        let handle = self.handle()?;
        handle.core.call(true, |core| call(core, handle.raw))
    }

    fn operate(&self, operation: impl FnOnce(&Core, Raw) -> Result<Raw>) -> Result<Self> {
        self.enter(|core, raw| Self::new(Source::Js(core, operation(core, raw)?)))
    }

    #[inline]
    fn handle(&self) -> Result<&Handle> {
        match &self.0 {
            Repr::Held(handle) => Ok(handle),
            _ => Err(Error::new(ErrorKind::Conversion, format!("{self:?} is not an object"))),
        }
    }

    /// Its instance.
    #[doc(hidden)]
    #[inline]
    pub fn __core(&self) -> Result<&Core> {
        self.handle().map(|handle| &*handle.core)
    }

    /// What it is inside an instance.
    #[inline]
    pub(crate) fn raw(&self, core: &Core) -> Result<Raw> {
        match &self.0 {
            Repr::Plain(raw) => Ok(*raw),
            Repr::Text(text) => text.as_ref().keep(core),
            Repr::Held(handle) if std::ptr::eq(&*handle.core, core) => Ok(handle.raw),
            Repr::Held(_) => Err(Error::foreign()),
        }
    }
}

/// Only for [`Value::enter`], which releases them before their borrows end.
fn lend_all(core: &Core, arguments: impl Arguments) -> Result<List> {
    let mut list = List::new();
    // SAFETY: as above.
    unsafe { arguments.pass_each(core, &mut |pair| core.catch(list.push(core.vm, core.redeem(pair)?)))? };
    Ok(list)
}

/// `undefined`.
impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

macro_rules! from_plain {
    ($($type:ty)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self(Repr::Plain(value.into()))
            }
        }
    )*};
}

from_plain!(() bool f64 i32 u32);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self(Repr::Text(text.into()))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self(Repr::Text(text.into()))
    }
}

/// Keeps what a ticket stands for.
impl TryFrom<ReturnValue> for Value {
    type Error = Error;

    fn try_from(result: ReturnValue) -> Result<Self> {
        registry::read(result, Self::new)
    }
}

/// `await value`.
impl IntoFuture for Value {
    type Output = Result<Self>;
    type IntoFuture = Promise<Self>;

    fn into_future(self) -> Promise<Self> {
        match self.0 {
            Repr::Held(_) => self.read(Later::<Self>::decode).into(),
            _ => Promise::ready(Ok(self)),
        }
    }
}

/// What `String(value)` gives in JS, with U+FFFD for a lone surrogate. If that fails, it is the error in `<>`. A
/// number with a precision, as in `{:.2}`, is formatted as Rust's are.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Plain(raw) => Source::Plain(*raw).shallow().fmt(f),
            _ => f.pad(&self.read(|source| source.display()).unwrap_or_else(|error| format!("<{error}>"))),
        }
    }
}

/// The kind, and the contents of a primitive. It runs no JS.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Plain(raw) => fmt::Debug::fmt(&Source::Plain(*raw).shallow(), f),
            _ => self.kind().debug(self, f),
        }
    }
}
