//! The ways in which a generated function passes one of its parameters.

use std::marker::PhantomData;

use super::Encode;
use crate::access::Core;
use crate::argument::{Element, Pass, Slice, lend};
use crate::error::Result;
use crate::{Clamped, ReturnValue};

/// Passes a `T`, as [`Pass`] does.
pub trait Adapter<T> {
    /// See [`Pass::is_on_heap`].
    #[inline]
    fn is_on_heap(_: &T) -> bool {
        true
    }

    /// # Safety
    ///
    /// That of [`Pass::pass`].
    unsafe fn pass(value: T, core: &Core) -> Result<ReturnValue>;
}

/// For the length of the call.
pub struct Lend;

impl<T: Pass> Adapter<T> for Lend {
    #[inline]
    fn is_on_heap(value: &T) -> bool {
        value.is_on_heap()
    }

    #[inline]
    unsafe fn pass(value: T, core: &Core) -> Result<ReturnValue> {
        // SAFETY: the caller's promise.
        unsafe { value.pass(core) }
    }
}

/// As a typed array of `T`, for the length of the call.
pub struct LendSlice<T>(PhantomData<T>);

impl<T: Element, S: Slice<T>> Adapter<S> for LendSlice<T> {
    #[inline]
    unsafe fn pass(slice: S, core: &Core) -> Result<ReturnValue> {
        // SAFETY: the caller's promise.
        unsafe { lend(core, T::KIND, slice) }
    }
}

/// As a `Uint8ClampedArray`, for the length of the call.
pub struct LendClamped<T>(PhantomData<T>);

impl<S: Slice<u8>> Adapter<S> for LendClamped<u8> {
    #[inline]
    unsafe fn pass(bytes: S, core: &Core) -> Result<ReturnValue> {
        // SAFETY: the caller's promise.
        unsafe { Clamped(bytes).pass(core) }
    }
}

/// For JS to keep.
pub struct Keep;

impl<T: Pass> Adapter<T> for Keep {
    #[inline]
    unsafe fn pass(value: T, core: &Core) -> Result<ReturnValue> {
        value.keep(core).and_then(|value| core.register(value))
    }
}

/// By the codec `C`.
pub struct Copied<C>(PhantomData<C>);

impl<C, T: Encode<C>> Adapter<T> for Copied<C> {
    #[inline]
    unsafe fn pass(value: T, core: &Core) -> Result<ReturnValue> {
        value.encode(core).and_then(|value| core.register(value))
    }
}

/// By `A`, or else as `null` or `undefined`.
pub struct Maybe<A, const IS_NULL: bool>(PhantomData<A>);

impl<T, A: Adapter<T>, const IS_NULL: bool> Adapter<Option<T>> for Maybe<A, IS_NULL> {
    #[inline]
    fn is_on_heap(value: &Option<T>) -> bool {
        value.as_ref().is_some_and(A::is_on_heap)
    }

    #[inline]
    unsafe fn pass(value: Option<T>, core: &Core) -> Result<ReturnValue> {
        let none = if IS_NULL { ReturnValue::NULL } else { ReturnValue::UNDEFINED };
        // SAFETY: the caller's promise.
        value.map_or(Ok(none), |value| unsafe { A::pass(value, core) })
    }
}
