//! The code for a program as a whole: its C symbols, its `Instance`, and the trait of its imports.

#[doc(hidden)]
#[macro_export]
macro_rules! __program {
    (
        library: [$($library:literal,)?],
        entry_symbols: [$initialize:literal, $call:literal, $run:literal],
        system: [$($system:literal,)?],
        entries: $entries:literal,
        interruptible: [$($watch:ident,)?],
        runtime: [$($slot:literal => $runtime:ident,)*],
        bare: [$($bare_slot:literal => $bare:ident,)*],
        natives: [$($id:literal => $($native:ident)::+,)*],
        symbols: [$(#[$doc:meta] $symbol:ident($($parameter:ident),*) $(as $name:ident)?,)*],
    ) => {
        /// The C functions under this module. Each takes an instance's memory, which [`Instance::call_raw`] lends,
        /// and then a value and a type for each argument.
        #[allow(dead_code, non_snake_case, unused_imports)]
        pub mod ffi {
            $($(pub use self::symbols::$symbol as $name;)?)*

            // Names in an `extern` block must be ASCII.
            pub(super) mod symbols {
                unsafe extern "C" {
                    $(
                        #[$doc]
                        pub fn $symbol(
                            _: *mut ::core::primitive::u8,
                            $($parameter: ::core::primitive::f64, _: ::core::primitive::i32,)*
                        ) -> $crate::ReturnValue;
                    )*
                }
            }
        }

        #[allow(dead_code)]
        const __PORF_MODULES: [$crate::__private::Module; 2] = {
            use $crate::__private::runtime::{self, Link, Program, Vm};

            $(#[link(name = $library, kind = "static")])?
            unsafe extern "C" {
                #[link_name = $initialize]
                fn initialize(vm: Vm);
                #[link_name = $call]
                fn call(vm: Vm, info: u64, this: u64, a0: u64, a1: u64, a2: u64) -> u64;
                #[link_name = $run]
                fn run(vm: Vm, entry: u32) -> u64;
                $(
                    #[link_name = $system]
                    fn system(operation: u32, path: *const u8, bytes: *mut u8, size: usize, a: f64, b: f64) -> f64;
                )?
            }
            static FUNCTIONS: &[Link] = &[$(Link::new($slot, runtime::entry::$runtime as *const ()),)*];
            static NATIVES: &[Link] = &[$(Link::new($id, runtime::builtins::$($native)::+ as *const ()),)*];
            static BARE: &[Link] = &[$(Link::new($bare_slot, runtime::bare::$bare as *const ()),)*];
            // SAFETY: porf-build took all of these from one program. It runs the second only if that is arithmetic.
            let [program, bare] = unsafe {
                let program = Program::new(initialize, call, run, FUNCTIONS, NATIVES);
                $(let (_, program) = ($system, program.with_system(Some(system)));)?
                [program, Program::new(initialize, call, run, BARE, &[])]
            };
            use $crate::__private::Module;
            let module = Module { program, entries: $entries, watch: &[$($crate::__private::Core::$watch)?] };
            [module, Module { program: bare, ..module }]
        };
        // Two statics, so that the linker can drop either.
        #[allow(dead_code)]
        static __PORF_MODULE: $crate::__private::Module = __PORF_MODULES[0];
        #[allow(dead_code)]
        static __PORF_BARE_MODULE: $crate::__private::Module = __PORF_MODULES[1];

        /// Has each function once, by its symbol, for all the places that it appears in.
        #[allow(dead_code)]
        struct __PorfCalls {}

        /// This module's variables and objects, apart from those of every other instance. It can move between threads.
        #[derive(Debug)]
        #[allow(dead_code)]
        pub struct Instance($crate::__private::Instance);

        #[allow(dead_code, clippy::all, clippy::pedantic)]
        impl Instance {
            /// Lends the memory that the functions of [`ffi`] and of the C header take. It is good on this thread and
            /// stack until `call` returns. A result of the type `THROW` becomes an error.
            pub fn call_raw(
                &mut self,
                call: impl ::core::ops::FnOnce(*mut ::core::primitive::u8) -> $crate::ReturnValue,
            ) -> $crate::Result<$crate::ReturnValue> {
                self.0.core().call(false, |core| core.checked(call(core.memory())))
            }

            /// Copies a Rust value into this instance.
            pub fn to_value(&mut self, value: impl $crate::Argument) -> $crate::Result<$crate::Value> {
                self.0.core().to_value(value)
            }

            /// The profile of all that this instance has run. The module must have been built with `Build::train`.
            #[inline]
            pub fn training_profile(&mut self) -> $crate::Result<::std::string::String> {
                self.0.training_profile()
            }

            $(
                /// Gives the means to stop this instance's JS from another thread.
                pub fn interrupter(&mut self) -> $crate::Interrupter {
                    let _ = $crate::__private::Core::$watch;
                    self.0.interrupter()
                }
            )?
        }
    };
}

/// For a program with no imports: any thread can make an instance of it.
#[doc(hidden)]
#[macro_export]
macro_rules! __without_host {
    () => {
        ::std::thread_local! {
            #[allow(dead_code)]
            static __PORF_LOCAL: $crate::__private::Local = const { $crate::__private::Local::new() };
            #[allow(dead_code)]
            static __PORF_BARE: $crate::__private::Bare = const { $crate::__private::Bare::new() };
        }

        #[allow(dead_code, clippy::all, clippy::pedantic)]
        impl Instance {
            /// Makes an instance and runs the module's top-level code in it.
            pub fn new() -> $crate::Result<Self> {
                Self::with_options($crate::Options::new())
            }

            /// The same as [`Self::new`], with options.
            pub fn with_options(options: $crate::Options) -> $crate::Result<Self> {
                $crate::__private::Instance::new(&__PORF_MODULE, options, |_| ::core::result::Result::Ok(())).map(Self)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __with_host {
    ($(
        #[$doc:meta]
        $name:ident = $js_name:literal($($parameter:ident: $type:ty => $codec:ty = $index:literal),*)
        -> $result:ty => $give:ty, $wrap:path;
    )*) => {
        /// The functions that the JS declares with `declare function`, and the state that they share.
        ///
        /// They take `&self` because `js` lets them call the JS, which may call them again.
        #[allow(dead_code, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        pub trait Host: ::core::marker::Send + 'static {
            $(
                #[$doc]
                fn $name(&self, js: Context<'_>, $($parameter: $type),*) -> $result;
            )*
        }

        /// The instance that is calling a function of [`Host`], with the same functions as [`Instance`].
        #[derive(Clone, Copy)]
        #[allow(dead_code)]
        pub struct Context<'a>(&'a $crate::__private::Core, ::core::marker::PhantomData<*const ()>);

        #[allow(dead_code, clippy::all, clippy::pedantic)]
        impl Context<'_> {
            /// Copies a Rust value into this instance.
            pub fn to_value(self, value: impl $crate::Argument) -> $crate::Result<$crate::Value> {
                self.0.to_value(value)
            }
        }

        #[allow(dead_code, non_snake_case, unused_variables, clippy::all, clippy::pedantic)]
        impl Instance {
            /// Makes an instance whose imports `host` implements, and runs the module's top-level code in it.
            pub fn new(host: impl Host) -> $crate::Result<Self> {
                Self::with_options(host, $crate::Options::new())
            }

            /// The same as [`Self::new`], with options.
            pub fn with_options(host: impl Host, options: $crate::Options) -> $crate::Result<Self> {
                let prepare = |core: &$crate::__private::Core| {
                    let shared = core.adopt_host(host);
                    $(
                        let (host, indices): (_, &[usize]) = (::std::rc::Rc::clone(&shared), &[$($index),*]);
                        core.provide($js_name, indices.len() as u32, move |core, call| {
                            $(let $parameter = core.argument::<$codec>(call, $index)?;)*
                            let given = Host::$name(&*host, Context(core, ::core::marker::PhantomData), $($parameter),*);
                            <$give as $crate::__private::Give>::give(core, $wrap(given))
                        })?;
                    )*
                    ::core::result::Result::Ok(())
                };
                $crate::__private::Instance::new(&__PORF_MODULE, options, prepare).map(Self)
            }

            /// Lends the host that the instance was made with. It is an error if that is no `H`.
            pub fn with_host<H: Host, T>(&mut self, read: impl ::core::ops::FnOnce(&H) -> T) -> $crate::Result<T> {
                self.0.core().with_host(read)
            }
        }
    };
}
