//! The Rust values that can be passed to JS.

use porf_abi::layout::ElementKind;
use porf_abi::tags;
use porf_runtime::{Throw, Value, Vm};

use crate::error::{Error, ErrorKind, Result};
use crate::return_value::{MAX_SAFE_INTEGER, ReturnValue};

/// A value that can be passed to a JS function.
///
/// | Rust | JS |
/// |---|---|
/// | `f64`, `f32` and the integers up to 64 bits | a number; an integer beyond ±(2^53 − 1) is an error |
/// | `bool` | a boolean |
/// | `&str`, `&String`, `String` | a string |
/// | `&[T]`, `&[T; N]`, `&Vec<T>` | a read-only typed array; see [`Element`] |
/// | `&mut [T]`, `&mut [T; N]`, `&mut Vec<T>` | a typed array |
/// | `()`, `None` | `undefined` |
/// | [`ReturnValue`] | what the same instance returned |
///
/// A typed array is the slice's own memory, not a copy. If JS keeps it, it is empty once the call has returned.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to JS",
    note = "pass a number, a `bool`, a string, or a reference to a slice of numbers"
)]
pub trait Argument: Pass {}

#[diagnostic::do_not_recommend]
impl<T: Pass> Argument for T {}

/// How an [`Argument`] becomes a pair.
pub trait Pass: Sealed {
    /// Whether [`Self::pass`] may register something that the call must release.
    fn is_on_heap(&self) -> bool {
        false
    }

    /// # Safety
    ///
    /// `vm` has been entered. If [`Self::is_on_heap`], its arguments are released before `self`'s borrow ends.
    unsafe fn pass(self, vm: Vm) -> Result<ReturnValue>;
}

/// Keeps other crates from implementing the traits here, which the runtime trusts.
pub trait Sealed {}

/// Implements [`Pass`] for a type that needs no heap.
macro_rules! immediate {
    ($($type:ty),* => |$value:pat_param| $result:expr) => {$(
        impl Sealed for $type {}
        impl Pass for $type {
            #[inline]
            unsafe fn pass(self, _: Vm) -> Result<ReturnValue> {
                let $value = self;
                $result
            }
        }
    )*};
}

immediate!(() => |()| Ok(ReturnValue::UNDEFINED));
immediate!(bool => |value| Ok(ReturnValue { value: value.into(), r#type: tags::BOOLEAN }));
immediate!(ReturnValue => |value| Ok(value));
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

impl<T: Pass> Sealed for Option<T> {}
impl<T: Pass> Pass for Option<T> {
    #[inline]
    fn is_on_heap(&self) -> bool {
        self.as_ref().is_some_and(T::is_on_heap)
    }

    #[inline]
    unsafe fn pass(self, vm: Vm) -> Result<ReturnValue> {
        // SAFETY: the caller's promise covers the inner value.
        self.map_or(Ok(ReturnValue::UNDEFINED), |value| unsafe { value.pass(vm) })
    }
}

/// Implements [`Pass`] for a type that becomes a heap value.
macro_rules! on_heap {
    ([$($generics:tt)*] $type:ty => |$value:pat_param, $vm:ident| $result:expr) => {
        impl<$($generics)*> Sealed for $type {}
        impl<$($generics)*> Pass for $type {
            #[inline]
            fn is_on_heap(&self) -> bool {
                true
            }

            #[inline]
            unsafe fn pass(self, $vm: Vm) -> Result<ReturnValue> {
                let $value = self;
                #[allow(unused_unsafe)]
                // SAFETY: the caller's promise is the one that `lend` asks for.
                unsafe {
                    $result
                }
            }
        }
    };
}

on_heap!([] &str => |text, vm| string(vm, text));
on_heap!([] &String => |text, vm| string(vm, text));
on_heap!([] String => |text, vm| string(vm, &text));

fn string(vm: Vm, text: &str) -> Result<ReturnValue> {
    register(vm, vm.string(text).map(Value::from))
}

fn register(vm: Vm, value: Result<Value, Throw>) -> Result<ReturnValue> {
    let (value, r#type) = vm.argument(Error::catch(vm, value)?);
    Ok(ReturnValue { value, r#type })
}

/// A number type whose slices are typed arrays: `u8` gives a `Uint8Array`, `f64` a `Float64Array`, `i64` a
/// `BigInt64Array`, and so on.
pub trait Element: Sealed {
    #[doc(hidden)]
    const KIND: ElementKind;
}

macro_rules! elements {
    ($($type:ty => $kind:ident),*) => {$(
        impl Element for $type {
            const KIND: ElementKind = ElementKind::$kind;
        }
    )*};
}

elements!(u8 => Uint8, i8 => Int8, u16 => Uint16, i16 => Int16, u32 => Uint32, i32 => Int32);
elements!(u64 => BigUint64, i64 => BigInt64, f32 => Float32, f64 => Float64);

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

/// Implements [`Pass`] for both kinds of reference to a container of `T`, and to one of clamped bytes.
macro_rules! slices {
    ([$($length:tt)*] $container:ty, $bytes:ty) => {
        on_heap!([T: Element, $($length)*] &$container => |items, vm| lend(vm, T::KIND, &raw const items[..], false));
        on_heap!([T: Element, $($length)*] &mut $container => |items, vm| lend(vm, T::KIND, &raw mut items[..], true));
        on_heap!([$($length)*] Clamped<&$bytes> => |items, vm| lend(vm, CLAMPED, &raw const items.0[..], false));
        on_heap!([$($length)*] Clamped<&mut $bytes> => |items, vm| lend(vm, CLAMPED, &raw mut items.0[..], true));
    };
}

const CLAMPED: ElementKind = ElementKind::Uint8Clamped;

slices!([][T], [u8]);
slices!([const N: usize] [T; N], [u8; N]);
slices!([] Vec<T>, Vec<u8>);

/// # Safety
///
/// That of [`Pass::pass`], for a slice whose elements are of `kind`, and which may be written if `writable`.
#[inline]
unsafe fn lend<T: Element>(vm: Vm, kind: ElementKind, items: *const [T], writable: bool) -> Result<ReturnValue> {
    if const { matches!(T::KIND, ElementKind::BigInt64 | ElementKind::BigUint64) } {
        porf_runtime::builtins::bigint::install(vm);
    }
    // SAFETY: the caller's promise.
    register(vm, unsafe { vm.borrow_slice(kind, items.cast_mut().cast(), items.len(), writable) })
}
