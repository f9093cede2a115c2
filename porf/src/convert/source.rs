//! A JS value on its way to Rust.

use std::borrow::Cow;

use porf_abi::tags;
use porf_runtime::{Class, Object, Value as Raw, View};

use crate::access::Core;
use crate::error::{Error, ErrorKind, Result};
use crate::instance::Module;
use crate::return_value::wrong_kind;
use crate::{Kind, ReturnValue, Value};

/// An array with holes takes no memory for them in JS, but would in Rust.
const MAX_SPARSE_LENGTH: u64 = 1 << 24;
/// How many bytes a conversion copies between two looks at the limit.
const COPY_STEP: usize = 1 << 20;

/// A value that is being converted.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Any value, in an instance that this thread is inside.
    Js(&'a Core, Raw),
    /// One that needs no heap.
    Plain(Raw),
    /// A string that is in no instance.
    Text(&'a str),
}

impl Core {
    /// Starts a conversion.
    #[inline]
    pub(crate) fn source(&self, value: Raw) -> Source<'_> {
        self.copied.set(0);
        Source::Js(self, value)
    }

    /// JS can hold one object in many places, where Rust gets a copy for each. So a copy has the instance's limit too.
    #[inline]
    pub(crate) fn count_copy(&self, bytes: usize) -> Result<()> {
        self.check_allocator(bytes)?;
        let total = self.copied.get().saturating_add(bytes);
        if self.copied.replace(total) / COPY_STEP == total / COPY_STEP {
            return Ok(());
        }
        self.catch(self.vm.check_limit(total.saturating_sub(self.vm.memory_used())))
    }

    /// Call it before an allocation that cannot fail, if JS chooses its size or how many there are.
    #[inline(always)]
    pub(crate) fn check_allocator(&self, bytes: usize) -> Result<()> {
        self.catch(self.vm.check_allocator(bytes))
    }
}

impl<'a> Source<'a> {
    /// Its tag, and the contents of what needs no heap.
    #[inline(always)]
    pub(crate) fn shallow(self) -> ReturnValue {
        match self {
            Self::Js(_, raw) | Self::Plain(raw) if raw.is_number() => {
                ReturnValue { value: raw.as_number().unwrap_or_default(), r#type: tags::NUMBER }
            }
            _ => self.shallow_other(),
        }
    }

    #[inline]
    fn shallow_other(self) -> ReturnValue {
        match self {
            Self::Js(core, raw) if raw.is_cell() => ReturnValue::on_heap(core.vm.host_tag(raw)),
            Self::Js(_, raw) | Self::Plain(raw) => match raw.as_boolean() {
                Some(truth) => ReturnValue { value: truth.into(), r#type: tags::BOOLEAN },
                _ if raw.is_null() => ReturnValue::NULL,
                _ => ReturnValue::UNDEFINED,
            },
            Self::Text(_) => ReturnValue::on_heap(tags::STRING),
        }
    }

    pub(crate) fn kind(self) -> Kind {
        self.shallow().kind()
    }

    #[inline]
    pub(crate) fn is_nullish(self) -> bool {
        matches!(self, Self::Js(_, raw) | Self::Plain(raw) if raw.is_nullish())
    }

    #[cold]
    pub(crate) fn is_no(self, target: &str) -> Error {
        wrong_kind(self.kind(), target)
    }

    /// The error for a value that is none of an enum's.
    #[cold]
    pub fn is_no_variant(self, target: &str) -> Error {
        let shown = match (self.kind(), self.display()) {
            (Kind::String, Ok(text)) => format!("{:?}", text.chars().take(80).collect::<String>()),
            (Kind::Number, Ok(text)) => text,
            _ => return self.is_no(target),
        };
        Error::new(ErrorKind::Conversion, format!("{shown} is not a `{target}`"))
    }

    /// See [`Core::check_allocator`].
    #[inline(always)]
    pub(crate) fn check_allocator(self, bytes: usize) -> Result<()> {
        if let Self::Js(core, _) = self { core.check_allocator(bytes) } else { Ok(()) }
    }

    /// The quick way to [`Self::text`], for most strings.
    #[inline]
    pub(crate) fn short_ascii(self) -> Option<&'a str> {
        let Self::Js(core, raw) = self else { return None };
        raw.as_string()?.short_ascii(core.vm)
    }

    /// The text of a string. What is borrowed lasts as long as the string does.
    pub(crate) fn text(self) -> Result<Cow<'a, str>> {
        let (core, string) = match self {
            Self::Text(text) => return Ok(text.into()),
            Self::Js(core, raw) => (core, raw.as_string().ok_or_else(|| self.is_no("String"))?),
            Self::Plain(_) => return Err(self.is_no("String")),
        };
        let view = core.catch(core.vm.view(string))?;
        core.count_copy(view.len())?;
        match view {
            // SAFETY: ASCII is UTF-8.
            View::Narrow(units) if units.is_ascii() => Ok(unsafe { str::from_utf8_unchecked(units) }.into()),
            _ => core.catch(core.vm.check_utf8_room(view)).map(|()| view.to_utf8())?.map(Cow::Owned).ok_or_else(|| {
                Error::new(ErrorKind::Conversion, "a JS string with a lone surrogate cannot be converted to `String`")
            }),
        }
    }

    /// Whether it is the same as a literal of an enum.
    #[inline]
    pub fn is(self, literal: impl Literal) -> bool {
        literal.matches(self)
    }

    /// `String(value)`, for a value on the heap or a number.
    pub(crate) fn display(self) -> Result<String> {
        match self {
            Self::Js(core, raw) if raw.is_cell() => {
                let text = if raw.is_symbol() { core.vm.describe(raw) } else { core.vm.to_string(raw) };
                core.catch(text.and_then(|text| core.vm.utf8(text)))
            }
            Self::Text(text) => Ok(text.into()),
            _ => Ok(self.shallow().to_string()),
        }
    }

    /// Anything that recurs through the heap comes here, so that a cycle is an error.
    #[inline]
    pub(crate) fn object(self, target: &str) -> Result<(&'a Core, Object)> {
        match self {
            Self::Js(core, raw) if raw.is_object() => match core.vm.check_stack() {
                Ok(()) => Ok((core, Object::at(raw.payload()))),
                Err(_) => Err(too_deep(core)),
            },
            _ => Err(self.is_no(target)),
        }
    }

    /// An object whose properties are all that there is to it.
    pub(crate) fn record(self, target: &str) -> Result<(&'a Core, Object)> {
        let (core, object) = self.object(target)?;
        match object.class(core.vm) {
            Class::Object | Class::Proxy | Class::Namespace | Class::Error => Ok((core, object)),
            Class::Array | Class::Function | Class::TypedArray => Err(self.is_no(target)),
            _ => Err(Error::new(ErrorKind::Conversion, format!("only a plain object can be converted to `{target}`"))),
        }
    }

    /// An array or a typed array, and its length.
    pub(crate) fn array(self, target: &str) -> Result<(&'a Core, Object, usize)> {
        let (core, object) = self.object(target)?;
        let length = match (core.vm.as_dense(object), object.value().as_typed_array(core.vm)) {
            (Some(array), _) => array.len(core.vm),
            (_, Some(array)) => array.len(core.vm),
            _ if !core.catch(core.vm.is_array(object.into()))? => return Err(self.is_no(target)),
            _ => match core.catch(core.vm.length_of(object))? {
                length @ ..=MAX_SPARSE_LENGTH => length as usize,
                length => {
                    return Err(Error::new(ErrorKind::Conversion, format!("a sparse array of {length} is too long")));
                }
            },
        };
        Ok((core, object, length))
    }

    /// Keeps an instance of one of `module`'s classes. `test` calls its `instanceof`.
    pub fn instance(self, module: &Module, class: &str, test: fn(&Core, &Value) -> Result<bool>) -> Result<Value> {
        let (core, _) = self.object(class)?;
        let value = Value::new(self)?;
        if std::ptr::eq(core.module, module) && test(core, &value)? {
            return Ok(value);
        }
        Err(Error::new(ErrorKind::Conversion, format!("the object is not an instance of `{class}`")))
    }
}

#[cold]
fn too_deep(core: &Core) -> Error {
    core.vm.take_exception();
    Error::new(ErrorKind::Conversion, "the value contains itself, or is nested too deeply")
}

/// The value of a variant of an enum.
pub trait Literal: crate::argument::Pass {
    fn matches(self, source: Source<'_>) -> bool;
}

impl Literal for f64 {
    #[inline]
    fn matches(self, source: Source<'_>) -> bool {
        matches!(source, Source::Js(_, raw) | Source::Plain(raw) if raw.as_number() == Some(self))
    }
}

impl Literal for &str {
    #[inline]
    fn matches(self, source: Source<'_>) -> bool {
        source.short_ascii().map_or_else(|| source.text().is_ok_and(|text| text == self), |text| text == self)
    }
}
