//! The two ways to bring JS into a crate, and the code that both expand to.

#[cfg(feature = "macros")]
include!(concat!(env!("OUT_DIR"), "/with_workshop.rs"));

/// Compiles JS that stands in a Rust file, and declares a public Rust function for each of its functions.
///
/// ```
/// porf::porf_js! {
///     function hypotenuse(a, b) { return Math.sqrt(a * a + b * b); }
/// }
///
/// assert_eq!(hypotenuse(3, 4)?.value, 5.0);
/// # Ok::<(), porf::Error>(())
/// ```
///
/// Rust reads the tokens first, and it refuses `'text'`, template literals and most regular expressions. Put such
/// code in one raw string:
///
/// ```
/// porf::porf_js! { r#"
///     function greet(name) { return `Hello, ${name}!`; }
/// "# }
///
/// assert_eq!(String::try_from(greet("Ada")?)?, "Hello, Ada!");
/// # Ok::<(), porf::Error>(())
/// ```
///
/// `mod name { ... }` around either form declares a module instead, which also has an `Instance` type and an `ffi`
/// module. Imports are relative to the Rust file. Always call this macro with braces: between parentheses rustfmt
/// joins lines, which changes what JS means.
///
/// `unsafe { ... }` directly around the JS allows inline Wasm in it, if this crate has its `inline-wasm` feature.
#[cfg(feature = "macros")]
#[macro_export]
macro_rules! porf_js {
    ($($input:tt)*) => {
        $crate::__with_workshop! { $($input)* }
    };
}

/// Declares the module that `porf_build::Build::compile` has built under this name.
///
/// Write `include_js!(kernels)`, or `include_js!(pub kernels)` for a module that other crates can use.
#[macro_export]
macro_rules! include_js {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        /// Functions compiled from JavaScript.
        $(#[$attribute])*
        $visibility mod $name {
            use $crate as __porf;
            ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/porf/", ::core::stringify!($name), ".rs"));
        }
    };
}

/// Makes a module's contents from porf-build's description of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __bindings {
    (
        library: [$($library:literal,)?],
        entry_symbols: [$initialize:literal, $call:literal, $run:literal],
        entries: $entries:literal,
        runtime: [$($slot:literal => $runtime:ident,)*],
        natives: [$($id:literal => $($native:ident)::+,)*],
        functions: [$(#[$doc:meta] $name:ident($($parameter:ident),*) = $symbol:ident,)*],
    ) => {
        /// The C functions under this module. Each takes an instance's memory, which [`Instance::call_raw`] lends,
        /// and then a value and a type for each argument.
        #[allow(dead_code, non_snake_case, unused_imports)]
        pub mod ffi {
            pub use self::symbols::{$($symbol as $name),*};

            // Names in an `extern` block must be ASCII.
            mod symbols {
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
        static __PORF_MODULE: $crate::__private::Module = {
            use $crate::__private::runtime::{self, Link, Program, Vm};

            $(#[link(name = $library, kind = "static")])?
            unsafe extern "C" {
                #[link_name = $initialize]
                fn initialize(vm: Vm);
                #[link_name = $call]
                fn call(vm: Vm, info: u64, this: u64, a0: u64, a1: u64, a2: u64) -> u64;
                #[link_name = $run]
                fn run(vm: Vm, entry: u32) -> u64;
            }
            static FUNCTIONS: &[Link] = &[$(Link::new($slot, runtime::entry::$runtime as *const ()),)*];
            static NATIVES: &[Link] = &[$(Link::new($id, runtime::builtins::$($native)::+ as *const ()),)*];
            // SAFETY: porf-build took all of these from one program.
            let program = unsafe { Program::new(initialize, call, run, FUNCTIONS, NATIVES) };
            $crate::__private::Module { program, entries: $entries }
        };

        ::std::thread_local! {
            #[allow(dead_code)]
            static __PORF_LOCAL: $crate::__private::Local = const { $crate::__private::Local::new() };
        }

        /// This module's variables and objects, apart from those of every other instance. It can move between threads.
        #[derive(Debug)]
        #[allow(dead_code)]
        pub struct Instance($crate::__private::Instance);

        #[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
        impl Instance {
            /// Makes an instance and runs the module's top-level code in it.
            pub fn new() -> $crate::Result<Self> {
                Self::with_options($crate::Options::new())
            }

            /// The same as [`Self::new`], with limits.
            pub fn with_options(options: $crate::Options) -> $crate::Result<Self> {
                $crate::__private::Instance::new(&__PORF_MODULE, options).map(Self)
            }

            /// Lends the memory that the functions of [`ffi`] and of the C header take. It is good on this thread and
            /// stack until `call` returns. A result of the type `THROW` becomes an error.
            pub fn call_raw(
                &mut self,
                call: impl ::core::ops::FnOnce(*mut ::core::primitive::u8) -> $crate::ReturnValue,
            ) -> $crate::Result<$crate::ReturnValue> {
                self.0.call(false, |vm| ::core::result::Result::Ok(call(vm.pointer(0))))
            }

            $(
                #[$doc]
                #[inline]
                pub fn $name(&mut self, $($parameter: impl $crate::Argument),*) -> $crate::Result<$crate::ReturnValue> {
                    $crate::__call!(self.0, ffi::$name, $($parameter)*)
                }
            )*
        }

        $(
            #[$doc]
            #[inline]
            #[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
            pub fn $name($($parameter: impl $crate::Argument),*) -> $crate::Result<$crate::ReturnValue> {
                $crate::__private::Local::with(&__PORF_LOCAL, &__PORF_MODULE, move |instance| {
                    $crate::__call!(instance, ffi::$name, $($parameter)*)
                })
            }
        )*
    };
}

/// Calls one of the C functions of an instance's program.
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($instance:expr, $function:path, $($argument:ident)*) => {
        $instance.call(false $(|| $crate::__private::Pass::is_on_heap(&$argument))*, move |vm| {
            // SAFETY: the instance has been entered and belongs to this program. What the arguments borrow outlives
            // `call`, which takes it back from JS.
            unsafe {
                $(let $argument = $crate::__private::Pass::pass($argument, vm)?;)*
                ::core::result::Result::Ok($function(vm.pointer(0), $($argument.value, $argument.r#type,)*))
            }
        })
    };
}
