//! Rust functions that JS calls.
//!
//! Invariant: none of the user's code runs below JS frames or in the collector unless [`guarded`] is around it. So a
//! closure that the collector finds dead waits for the end of the call to be dropped.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use porf_runtime::{Call, Gc, Intrinsic, Payload, Stream, Value as Raw, Vm};

use crate::access::Core;
use crate::argument::{Argument, Pass};
use crate::convert::{Adapter, Decode, Encode};
use crate::error::{Error, Result};
use crate::{ReturnValue, Value, limits};

type Body<'a> = Box<dyn Fn(&Core, &Call) -> Result<Raw> + 'a>;
pub(crate) type Console = std::sync::Arc<dyn Fn(Stream, &str) + Send + Sync>;

/// What a function object captures. It is empty once it has been taken back.
struct Callable(Option<Body<'static>>, Vm);

impl Payload for Callable {}

impl Drop for Callable {
    fn drop(&mut self) {
        let core = Core::of(self.1);
        let (body, mut dead) = (self.0.take(), core.extras().callbacks.dead.borrow_mut());
        // With no memory to keep it until then, it is never dropped.
        if porf_runtime::grow(&mut dead, 1) {
            dead.extend(body)
        } else {
            std::mem::forget(body)
        }
        core.unsettle();
    }
}

/// The callbacks of one instance.
#[derive(Default)]
pub(crate) struct Callbacks {
    /// Those that borrow, each with its position among the arguments.
    lent: RefCell<Vec<(usize, Gc<Callable>)>>,
    dead: RefCell<Vec<Body<'static>>>,
    host: OnceCell<Rc<dyn Any>>,
    console: OnceCell<Console>,
}

struct Leftovers(#[allow(dead_code)] Vec<Body<'static>>);

// SAFETY: it is dropped by the thread that makes it.
unsafe impl Send for Leftovers {}

impl Callbacks {
    /// Takes back what was lent to the call that has ended. Gives what is to be dropped.
    pub fn end(&self, core: &Core, is_outermost: bool) -> Option<Box<dyn Send>> {
        let mut leftovers = if is_outermost { self.dead.take() } else { Vec::new() };
        while let Some((_, callable)) = self.lent.borrow_mut().pop_if(|lent| lent.0 >= core.vm.argument_mark()) {
            leftovers.extend(callable.get_mut(core.vm).0.take());
        }
        (!leftovers.is_empty()).then(|| Box::new(Leftovers(leftovers)) as _)
    }
}

/// Runs Rust for JS. An error becomes an exception. A panic halts the JS, and resumes when that has returned to Rust.
#[inline]
fn guarded(vm: Vm, run: impl FnOnce(&Core) -> Result<Raw>) -> porf_runtime::Result {
    let core = Core::of(vm);
    catch_unwind(AssertUnwindSafe(|| run(core).map_err(|error| error.throw(core)))).unwrap_or_else(|panic| {
        core.extras().panic.set(Some(panic));
        vm.halt_flag().fetch_or(limits::PANICKED, Relaxed);
        // A job makes the call look at the flag, even if a promise has swallowed the exception.
        vm.when_idle(|_| Ok(()));
        Err(vm.stack_overflow())
    })
}

fn dispatch(vm: Vm, call: &Call) -> porf_runtime::Result {
    const REVOKED: &str = "This Rust closure was lent for a call that has returned; tag its parameter with `@keeps`";
    match &Gc::<Callable>::from_value(call.capture(vm, 0)).get(vm).0 {
        Some(body) => {
            // The box may move to the list of the dead, but its contents stay until the outermost call ends.
            let body: &dyn Fn(&Core, &Call) -> Result<Raw> = &**body;
            guarded(vm, |core| body(core, call))
        }
        None => Err(vm.type_error(REVOKED)),
    }
}

impl Core {
    fn new_callable(&self, name: &str, length: u32) -> Result<(Raw, Gc<Callable>)> {
        let vm = self.vm;
        self.extras();
        let callable = self.catch(Gc::new(vm, Callable(None, vm)))?;
        let function = vm.string(name).and_then(|name| vm.new_function(dispatch, name, length, &[callable.into()]));
        Ok((self.catch(function)?.into(), callable))
    }

    /// A function that JS may keep. What `body` holds may go to another thread together with the instance.
    pub(crate) fn new_function(&self, name: &str, length: u32, body: Body<'static>) -> Result<Raw> {
        self.check_allocator(size_of_val(&*body))?;
        let (function, callable) = self.new_callable(name, length)?;
        callable.get_mut(self.vm).0 = Some(body);
        Ok(function)
    }

    /// # Safety
    ///
    /// That of [`Pass::pass`].
    unsafe fn lend_function(&self, length: u32, body: Body<'_>) -> Result<ReturnValue> {
        let (function, callable) = self.new_callable("", length)?;
        let (position, pair) = (self.vm.argument_mark(), self.register(function)?);
        self.extras().callbacks.lent.borrow_mut().push((position, callable));
        self.unsettle();
        // SAFETY: `Callbacks::end` takes it back when the arguments have been released.
        callable.get_mut(self.vm).0 = Some(unsafe { std::mem::transmute::<Body<'_>, Body<'static>>(body) });
        Ok(pair)
    }

    /// Keeps the object that implements the imports.
    pub fn adopt_host<H: Send + 'static>(&self, host: H) -> Rc<H> {
        let host = Rc::new(host);
        self.extras().callbacks.host.get_or_init(|| host.clone());
        host
    }

    /// Lends that object.
    pub fn with_host<H: 'static, T>(&self, read: impl FnOnce(&H) -> T) -> Result<T> {
        self.call(false, |core| match core.extras().callbacks.host.get().and_then(|host| host.downcast_ref()) {
            Some(host) => Ok(read(host)),
            None => Err(Error::new(crate::ErrorKind::Conversion, "the instance's host has another type")),
        })
    }

    /// Makes an import a global.
    pub fn provide(&self, name: &str, length: u32, body: impl Fn(&Core, &Call) -> Result<Raw> + 'static) -> Result<()> {
        let (vm, function) = (self.vm, self.new_function(name, length, Box::new(body))?);
        self.catch(vm.intrinsic(Intrinsic::Global).and_then(|global| vm.define_hidden(global, vm.key(name)?, function)))
    }

    /// Converts an argument that JS has given.
    #[inline(always)]
    pub fn argument<C: Decode>(&self, call: &Call, index: usize) -> Result<C::Output> {
        C::decode(self.source(call.arg(index))).map_err(|error| error.at_index(index).inside("arguments"))
    }

    pub(crate) fn capture_console(&self, console: Console) {
        self.extras().callbacks.console.get_or_init(|| console);
        self.vm.set_console(|vm, stream, line| {
            let write = |core: &Core| {
                core.extras().callbacks.console.get().inspect(|console| console(stream, line));
                Ok(Raw::UNDEFINED)
            };
            guarded(vm, write)
        });
    }
}

/// How the result of a Rust function gets to JS.
pub trait Give {
    /// What the function returns.
    type Given;

    /// Makes the value, or gives the error to throw.
    fn give(core: &Core, given: Self::Given) -> Result<Raw>;
}

/// At once, by the codec `C`.
pub struct Now<C>(PhantomData<C>);

impl<C: Decode<Output: Encode<C>>> Give for Now<C> {
    type Given = Result<C::Output>;

    #[inline(always)]
    fn give(core: &Core, given: Self::Given) -> Result<Raw> {
        given?.encode(core).map_err(|error| error.inside("result"))
    }
}

#[cold]
fn reentered() -> Error {
    Error::named("TypeError", "A Rust closure cannot be called while it is running")
}

/// Lends a closure, whose parameters have the codecs in the tuple `P`.
pub struct Closure<P, R>(PhantomData<(P, R)>);

/// Gives a closure away.
pub struct KeptClosure<P, R>(PhantomData<(P, R)>);

macro_rules! closure {
    ($($codec:ident $index:tt)*) => {
        impl<R: Give, $($codec: Decode),*> Closure<($($codec,)*), R> {
            const LENGTH: u32 = <[usize]>::len(&[$($index),*]) as u32;

            #[allow(unused_variables)]
            fn body<'a>(closure: impl FnMut($($codec::Output),*) -> R::Given + 'a) -> Body<'a> {
                let closure = RefCell::new(closure);
                Box::new(move |core, call| {
                    let arguments = ($(core.argument::<$codec>(call, $index)?,)*);
                    let given = closure.try_borrow_mut().map_err(|_| reentered())?($(arguments.$index),*);
                    R::give(core, given)
                })
            }
        }

        impl<Fun, R: Give, $($codec: Decode),*> Adapter<Fun> for Closure<($($codec,)*), R>
        where
            Fun: FnMut($($codec::Output),*) -> R::Given,
        {
            unsafe fn pass(closure: Fun, core: &Core) -> Result<ReturnValue> {
                // SAFETY: the caller's promise.
                unsafe { core.lend_function(Self::LENGTH, Self::body(closure)) }
            }
        }

        impl<Fun, R: Give, $($codec: Decode),*> Adapter<Fun> for KeptClosure<($($codec,)*), R>
        where
            Fun: FnMut($($codec::Output),*) -> R::Given + Send + 'static,
        {
            unsafe fn pass(closure: Fun, core: &Core) -> Result<ReturnValue> {
                let (length, body) = (Closure::<($($codec,)*), R>::LENGTH, Closure::<($($codec,)*), R>::body(closure));
                core.new_function("", length, body).and_then(|function| core.register(function))
            }
        }
    };
}

closure!();
for_each_tuple!(closure);

/// A closure as an [`Argument`], for where no function type is declared. JS may keep it.
///
/// An `Err` is thrown in JS. A panic passes every `catch` and `finally`, and resumes in the Rust that called JS.
///
/// ```
/// porf::porf_js! { function twice(f, x) { return f(f(x)); } }
///
/// let exclaim = porf::Function::new(|arguments| Ok(format!("{}!", arguments[0])));
/// assert_eq!(twice(exclaim, "hi")?.to_string(), "hi!!");
/// # Ok::<(), porf::Error>(())
/// ```
pub struct Function<F>(F);

impl<R: Argument, F: Fn(&[Value]) -> Result<R> + Send + 'static> Function<F> {
    /// `closure` gets the arguments that JS gives, however many.
    pub fn new(closure: F) -> Self {
        Self(closure)
    }
}

impl<R: Argument, F: Fn(&[Value]) -> Result<R> + Send + 'static> Pass for Function<F> {
    fn keep(self, core: &Core) -> Result<Raw> {
        let body = move |core: &Core, call: &Call| {
            core.check_allocator(4 * call.args.len() * size_of::<Value>())?;
            let arguments = (0..call.args.len()).map(|index| core.argument::<Value>(call, index));
            (self.0)(&arguments.collect::<Result<Vec<_>>>()?)?.keep(core)
        };
        core.new_function("", 0, Box::new(body))
    }
}
