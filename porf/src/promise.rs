//! JS promises as Rust futures, and the reverse.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use porf_runtime::Value as Raw;

use crate::access::{Core, lock};
use crate::callback::Give;
use crate::convert::{Decode, Encode, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::Handle;
use crate::tasks::{Outcome, Wakeups};

/// What a closure gives where JS expects a promise. Make one with `Box::pin(async move { ... })`.
pub type BoxFuture<T> = Pin<Box<dyn Future<Output = Result<T>> + Send>>;

/// The result of an async JS function: a future that works on any executor and borrows nothing.
///
/// As in JS, the function has started by the time that it returns this. Polling any of an instance's promises runs all
/// of its timers and of the Rust futures that it awaits; while none is polled, they stand still.
///
/// ```
/// porf::porf_js! {
///     async function slowSquare(x: number): Promise<number> {
///         await new Promise((resolve) => setTimeout(resolve, 5));
///         return x * x;
///     }
/// }
///
/// let (a, b) = (slow_square(3), slow_square(4));
/// assert_eq!(a.wait()? + b.wait()?, 25.0); // in async code, `a.await?`
/// # Ok::<(), porf::Error>(())
/// ```
#[must_use = "the JS has started, but nothing drives it or sees its error"]
pub struct Promise<T>(State<T>);

enum State<T> {
    Ready(Option<Result<T>>),
    Pending(Waiter, fn(Source<'_>) -> Result<T>),
}

struct Waiter {
    promise: Handle,
    id: u64,
    wakeups: Arc<Wakeups>,
    is_subscribed: bool,
}

impl<T> Unpin for Promise<T> {}

impl<T> Promise<T> {
    pub(crate) fn ready(result: Result<T>) -> Self {
        Self(State::Ready(Some(result)))
    }

    /// Blocks this thread until the promise has settled. That is an error in a function that the same instance's JS
    /// has called, since no promise can settle before that returns.
    pub fn wait(mut self) -> Result<T> {
        struct Unpark(Thread);
        impl Wake for Unpark {
            fn wake(self: Arc<Self>) {
                self.0.unpark();
            }
        }
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        loop {
            match Pin::new(&mut self).poll(&mut Context::from_waker(&waker)) {
                Poll::Ready(result) => return result,
                Poll::Pending if matches!(&self.0, State::Pending(waiter, _) if waiter.promise.core.is_held()) => {
                    return Err(Error::new(
                        ErrorKind::Unavailable,
                        "cannot wait for a promise while its JS is running",
                    ));
                }
                Poll::Pending => thread::park(),
            }
        }
    }
}

impl<T> Future for Promise<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        let result = match &mut self.0 {
            State::Pending(waiter, decode) => {
                let core = waiter.promise.core.clone();
                let polled = core.call(false, |core| {
                    let settled = waiter.poll(core, context.waker())?;
                    settled.map(|value| decode(core.source(value)).map_err(|error| error.inside("result"))).transpose()
                });
                let Some(result) = polled.transpose() else { return Poll::Pending };
                result
            }
            State::Ready(result) => {
                result.take().unwrap_or_else(|| Err(Error::new(ErrorKind::Stale, "the promise has given its result")))
            }
        };
        self.0 = State::Ready(None);
        Poll::Ready(result)
    }
}

impl Waiter {
    fn poll(&mut self, core: &Core, waker: &Waker) -> Result<Option<Raw>> {
        if let Some(result) = core.vm.promise_result(self.promise.raw) {
            return core.catch(result).map(Some);
        } else if let Some(error) = core.tasks().failure(self.id) {
            return Err(error);
        }
        if !std::mem::replace(&mut self.is_subscribed, true) {
            let (id, wakeups) = (self.id, self.wakeups.clone());
            let wake = move |_: &Core, _: &porf_runtime::Call| {
                let waker = lock(&wakeups.waiting).remove(&id);
                waker.into_iter().for_each(Waker::wake);
                Ok(Raw::UNDEFINED)
            };
            core.catch(core.vm.when_promise_settles(self.promise.raw, core.new_function("", 0, Box::new(wake))?))?;
        }
        let _replaced = lock(&self.wakeups.waiting).insert(self.id, waker.clone());
        core.tasks().advance(core).map(|()| None)
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let _removed = lock(&self.wakeups.waiting).remove(&self.id);
    }
}

/// An error in starting the call is the promise's result.
impl<T> From<Result<Self>> for Promise<T> {
    fn from(started: Result<Self>) -> Self {
        started.unwrap_or_else(|error| Self::ready(Err(error)))
    }
}

impl<T> fmt::Debug for Promise<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Promise")
    }
}

/// The codec of `Promise<T>`.
pub struct Later<C>(PhantomData<C>);

impl<C: Decode> Decode for Later<C> {
    type Output = Promise<C::Output>;

    fn decode(source: Source<'_>) -> Result<Self::Output> {
        let Source::Js(core, value) = source else { return Ok(Promise::ready(C::decode(source))) };
        let (promise, tasks) = (Handle::new(core, core.catch(core.vm.await_for_host(value))?)?, core.tasks());
        let waiter = Waiter { promise, id: tasks.new_id(), wakeups: tasks.wakeups.clone(), is_subscribed: false };
        Ok(Promise(State::Pending(waiter, C::decode)))
    }
}

impl<C: Decode<Output: Encode<C> + 'static> + 'static> Give for Later<C> {
    type Given = BoxFuture<C::Output>;

    fn give(core: &Core, future: Self::Given) -> Result<Raw> {
        let outcome = async move {
            let result = future.await;
            Box::new(move |core: &Core| result?.encode(core).map_err(|error| error.inside("result"))) as Outcome
        };
        core.tasks().spawn(core, Box::pin(outcome))
    }
}
