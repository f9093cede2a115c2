//! The two ways to bring JS into a crate, and the code that both expand to.

mod functions;
mod program;
mod types;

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
/// `#![interruptible]` before the JS makes code that an [`Interrupter`](crate::Interrupter) or a time limit can stop.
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
            use $crate::__private::root as __porf;
            ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/porf/", ::core::stringify!($name), ".rs"));
        }
    };
}
