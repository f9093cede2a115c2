//! The Rust values that can be passed to JS where no type is declared.

use porf_abi::layout::ElementKind;
use porf_abi::tags;
use porf_runtime::Value as Raw;

use crate::Value;
use crate::access::Core;
use crate::convert::{Encode, Source, typed_array};
use crate::error::{Error, ErrorKind, Result};
use crate::return_value::{MAX_SAFE_INTEGER, ReturnValue};

/// A value that can be passed to JS where no type is declared.
///
/// | Rust | JS |
/// |---|---|
/// | `f64`, `f32` and the integers up to 64 bits | a number; an integer beyond ±(2^53 − 1) is an error |
/// | `i128` | a BigInt |
/// | `bool` | a boolean |
/// | `&str`, `&String`, `String` | a string |
/// | `&[T]`, `&[T; N]`, `&Vec<T>` | a read-only typed array; see [`Element`] |
/// | `&mut [T]`, `&mut [T; N]`, `&mut Vec<T>` | a typed array |
/// | `()`, `None` | `undefined` |
/// | [`ReturnValue`], [`Value`], `&Value` | what the same instance returned |
/// | a reference to a generated struct, enum or class | what it stands for |
/// | [`Function`](crate::Function) | a function |
/// | `Serde(&data)` | a copy of any serde type |
///
/// A typed array is the slice's own memory, not a copy. If JS keeps it, it is empty once the call has returned.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to JS",
    note = "pass a number, a `bool`, a string, a reference to a slice of numbers, a `Value`, or `porf::Serde(&data)`"
)]
pub trait Argument: Pass {}

#[diagnostic::do_not_recommend]
impl<T: Pass> Argument for T {}

/// How an [`Argument`] enters an instance. Only this crate and its macros implement it, since the runtime trusts it.
pub trait Pass: Sized {
    /// Whether [`Self::pass`] may register something that the call must release.
    #[inline]
    fn is_on_heap(&self) -> bool {
        true
    }

    /// The pair, if it means the same in every instance.
    #[inline]
    fn plain(&self) -> Option<Result<ReturnValue>> {
        None
    }

    /// Makes a value that borrows nothing, for JS to keep.
    fn keep(self, core: &Core) -> Result<Raw>;

    /// Makes the pair for one call.
    ///
    /// # Safety
    ///
    /// The instance has been entered. If [`Self::is_on_heap`], its arguments are released before `self`'s borrow ends.
    #[inline]
    unsafe fn pass(self, core: &Core) -> Result<ReturnValue> {
        self.keep(core).and_then(|value| core.register(value))
    }
}

impl Core {
    /// A pair that is good until the call's arguments are released.
    #[inline]
    pub(crate) fn register(&self, value: Raw) -> Result<ReturnValue> {
        self.catch(self.vm.argument(value)).map(|(value, r#type)| ReturnValue { value, r#type })
    }
}

/// Implements [`Pass`] for a type that needs no heap.
macro_rules! immediate {
    ($($type:ty),* => |$value:pat_param| $result:expr) => {
        immediate!($($type),*; true => |$value| $result);
    };
    ($($type:ty),*; $is_plain:literal => |$value:pat_param| $result:expr) => {$(
        impl Pass for $type {
            #[inline]
            fn plain(&self) -> Option<Result<ReturnValue>> {
                let $value = *self;
                $is_plain.then(|| $result)
            }

            #[inline]
            fn is_on_heap(&self) -> bool {
                false
            }

            #[inline]
            fn keep(self, core: &Core) -> Result<Raw> {
                // SAFETY: it borrows nothing.
                let pair = unsafe { self.pass(core)? };
                pair.immediate().map_or_else(|| core.redeem(pair), Ok)
            }

            #[inline]
            unsafe fn pass(self, _: &Core) -> Result<ReturnValue> {
                let $value = self;
                $result
            }
        }
    )*};
}

immediate!(() => |()| Ok(ReturnValue::UNDEFINED));
immediate!(bool => |value| Ok(ReturnValue { value: value.into(), r#type: tags::BOOLEAN }));
// It may be a ticket.
immediate!(ReturnValue; false => |value| Ok(value));
immediate!(f64, f32, i8, i16, i32, u8, u16, u32 => |value| Ok(number(value)));
immediate!(i64, u64, isize, usize => |value| {
    if (value as f64).abs() <= MAX_SAFE_INTEGER { Ok(number(value as f64)) } else { Err(too_large(&value)) }
});

#[inline]
fn number(value: impl Into<f64>) -> ReturnValue {
    ReturnValue { value: value.into(), r#type: tags::NUMBER }
}

#[cold]
fn too_large(integer: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::Conversion, format!("{integer} is beyond the integers that a JS number holds exactly"))
}

/// What a parameter of the type `number` takes: a float, or an integer of up to 64 bits.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a JS number")]
pub trait Number: Argument {}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Number for $type {}
    )*};
}

numbers!(f64 f32 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl<T: Pass> Pass for Option<T> {
    #[inline]
    fn is_on_heap(&self) -> bool {
        self.as_ref().is_some_and(T::is_on_heap)
    }

    fn keep(self, core: &Core) -> Result<Raw> {
        self.map_or(Ok(Raw::UNDEFINED), |value| value.keep(core))
    }

    #[inline]
    unsafe fn pass(self, core: &Core) -> Result<ReturnValue> {
        // SAFETY: the caller's promise covers the inner value.
        self.map_or(Ok(ReturnValue::UNDEFINED), |value| unsafe { value.pass(core) })
    }
}

/// Implements [`Pass`] for a type that is encoded as it is where its type is declared.
macro_rules! encoded {
    ($($type:ty),* => $codec:ty) => {$(
        impl Pass for $type {
            #[inline]
            fn keep(self, core: &Core) -> Result<Raw> {
                Encode::<$codec>::encode(&self, core)
            }
        }
    )*};
}

encoded!(&str, &String, String => String);
encoded!(Value, &Value => Value);
encoded!(i128 => i128);

/// The arguments of [`Value::call`]: a tuple of up to twelve [`Argument`]s, or a slice of [`Value`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of arguments",
    note = "write `()`, `(a,)` or `(a, b)`"
)]
pub trait Arguments: PassEach {}

#[diagnostic::do_not_recommend]
impl<T: PassEach> Arguments for T {}

pub trait PassEach {
    /// # Safety
    ///
    /// That of [`Pass::pass`].
    unsafe fn pass_each(self, core: &Core, add: &mut dyn FnMut(ReturnValue) -> Result<()>) -> Result<()>;
}

impl PassEach for &[Value] {
    unsafe fn pass_each(self, core: &Core, add: &mut dyn FnMut(ReturnValue) -> Result<()>) -> Result<()> {
        // SAFETY: the caller's promise.
        self.iter().try_for_each(|value| add(unsafe { value.pass(core)? }))
    }
}

macro_rules! pass_each {
    ($($item:ident $index:tt)*) => {
        impl<$($item: Pass),*> PassEach for ($($item,)*) {
            #[allow(unused_variables)]
            unsafe fn pass_each(self, core: &Core, add: &mut dyn FnMut(ReturnValue) -> Result<()>) -> Result<()> {
                // SAFETY: the caller's promise.
                $(add(unsafe { self.$index.pass(core)? })?;)*
                Ok(())
            }
        }
    };
}

pass_each!();
for_each_tuple!(pass_each);

/// A number type whose slices are typed arrays: `u8` gives a `Uint8Array`, `f64` a `Float64Array`, `i64` a
/// `BigInt64Array`, and so on.
pub trait Element: Sealed + Copy {
    #[doc(hidden)]
    const KIND: ElementKind;
}

pub trait Sealed {}

macro_rules! elements {
    ($($type:ty => $kind:ident),*) => {$(
        impl Sealed for $type {}
        impl Element for $type {
            const KIND: ElementKind = ElementKind::$kind;
        }
    )*};
}

elements!(u8 => Uint8, i8 => Int8, u16 => Uint16, i16 => Int16, u32 => Uint32, i32 => Int32);
elements!(u64 => BigUint64, i64 => BigInt64, f32 => Float32, f64 => Float64);

/// What a parameter whose type is a typed array takes: a `&` or `&mut` of a slice, an array or a `Vec` of `T`.
///
/// JS works on the slice's own memory. If it writes to a `&`, that is a `TypeError`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a reference to a slice of `{T}`")]
pub trait Slice<T>: Items<T> {}

#[diagnostic::do_not_recommend]
impl<T, S: Items<T>> Slice<T> for S {}

pub trait Items<T> {
    const IS_WRITABLE: bool;
    fn items(self) -> *const [T];
}

/// Passes bytes as a `Uint8ClampedArray`, which rounds and saturates what is stored in it, as image code expects.
///
/// ```
/// porf::porf_js! { function brighten(pixels) { for (let i = 0; i < pixels.length; i++) pixels[i] *= 1.5; } }
///
/// let mut pixels = [100, 200];
/// brighten(porf::Clamped(&mut pixels))?;
/// assert_eq!(pixels, [150, 255]);
/// # Ok::<(), porf::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Clamped<T>(pub T);

impl<S: Slice<u8>> Pass for Clamped<S> {
    fn keep(self, core: &Core) -> Result<Raw> {
        copy(core, ElementKind::Uint8Clamped, self.0)
    }

    #[inline]
    unsafe fn pass(self, core: &Core) -> Result<ReturnValue> {
        // SAFETY: the caller's promise.
        unsafe { lend(core, ElementKind::Uint8Clamped, self.0) }
    }
}

macro_rules! slices {
    ([$($length:tt)*] $container:ty) => {
        slices!([$($length)*] &$container, const, false);
        slices!([$($length)*] &mut $container, mut, true);
    };
    ([$($length:tt)*] $reference:ty, $pointer:tt, $is_writable:literal) => {
        impl<T, $($length)*> Items<T> for $reference {
            const IS_WRITABLE: bool = $is_writable;

            #[inline]
            fn items(self) -> *const [T] {
                &raw $pointer self[..]
            }
        }

        impl<T: Element, $($length)*> Pass for $reference {
            fn keep(self, core: &Core) -> Result<Raw> {
                copy(core, T::KIND, self)
            }

            #[inline]
            unsafe fn pass(self, core: &Core) -> Result<ReturnValue> {
                // SAFETY: the caller's promise.
                unsafe { lend(core, T::KIND, self) }
            }
        }
    };
}

slices!([][T]);
slices!([const N: usize] [T; N]);
slices!([] Vec<T>);

fn copy<T: Element, S: Items<T>>(core: &Core, kind: ElementKind, slice: S) -> Result<Raw> {
    if S::IS_WRITABLE {
        let message = "JS may keep this slice, so it would write only to a copy; pass `&` in place of `&mut`";
        return Err(Error::new(ErrorKind::Conversion, message));
    }
    // SAFETY: the pointer is that of a reference which outlives this call.
    typed_array(core, kind, unsafe { &*slice.items() })
}

/// # Safety
///
/// That of [`Pass::pass`]. The elements are of `kind`.
#[inline]
pub(crate) unsafe fn lend<T: Element, S: Items<T>>(core: &Core, kind: ElementKind, slice: S) -> Result<ReturnValue> {
    link_bigints::<T>(core);
    let items = slice.items();
    // SAFETY: the caller's promise.
    let array = unsafe { core.vm.borrow_slice(kind, items.cast_mut().cast(), items.len(), S::IS_WRITABLE) };
    core.catch(array).and_then(|array| core.register(array))
}

#[inline]
pub(crate) fn link_bigints<T: Element>(core: &Core) {
    if const { matches!(T::KIND, ElementKind::BigInt64 | ElementKind::BigUint64) } {
        porf_runtime::builtins::bigint::install(core.vm);
    }
}

impl Core {
    /// Makes a [`Value`] in this instance.
    pub fn to_value(&self, value: impl Argument) -> Result<Value> {
        self.call(false, |core| Value::new(Source::Js(core, value.keep(core)?)))
    }
}
