//! The runtime functions that compiled code imports.
//!
//! The one called `name` is `porf_runtime::entry::name`, an `extern "C"` function that takes the instance and then
//! the parameters listed here. A program links only those that it imports.

mod core_functions;
pub mod language;

use alloc::string::String;

/// The most functions that a program can have and still run with no heap.
pub const MAX_BARE_FUNCTIONS: u32 = 1000;

/// The type of a parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A boxed value. As a result it may be the exception marker, unless the effect is `None`.
    Value,
    /// An address, count or flag.
    U32,
    U64,
    F64,
    /// No result.
    Unit,
}

/// The most that a function can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It neither throws nor collects, and changes nothing that a program can see.
    None,
    /// It may collect and throw, but runs no JS and changes no object or variable that a program has seen.
    Allocates,
    /// Anything.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [Type],
    pub result: Type,
    pub effect: Effect,
}

macro_rules! define {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($parameter:ident: $type:ident),*) -> $result:ident, $effect:ident;)*) => {
        /// A runtime function. Its discriminant is its slot below the instance's memory.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u16)]
        pub enum RuntimeFn {
            $($(#[$doc])* #[doc = concat!("\n\nParameters:", $(" `", stringify!($parameter), "`"),*)] $variant,)*
        }

        impl RuntimeFn {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn signature(self) -> Signature {
                match self {
                    $(Self::$variant => Signature {
                        name: stringify!($name),
                        parameters: &[$(Type::$type),*],
                        result: Type::$result,
                        effect: Effect::$effect,
                    },)*
                }
            }
        }
    };
}

/// Calls a macro with every function's declaration, in the form
/// `#[doc] Variant = name(parameter: Type, ...) -> Type, Effect;`.
#[macro_export]
macro_rules! for_each_runtime_function {
    ($callback:ident) => {
        $crate::core_functions! { $callback }
    };
}

for_each_runtime_function!(define);

impl RuntimeFn {
    /// Its C symbol under the runtime's `c-exports` feature.
    pub fn symbol(self) -> String {
        ["porf_rt_", self.signature().name].concat()
    }

    /// The symbol of what stands for it in an arithmetic program that has no heap, if anything can.
    pub fn bare_symbol(self) -> Option<String> {
        use RuntimeFn::*;
        let name = match self {
            Truthy | Print => return Some(self.symbol()),
            _ if (WrapToInt32..=MathCbrt).contains(&self) => return Some(self.symbol()),
            CallNative | CreateThis | ThrowNotCallable => "never",
            StrictEquals | NewClosure | ThrowStackOverflow | ThrowUninitialized | AddFrame => self.signature().name,
            _ if (Add..=LooseEquals).contains(&self) || (Negate..=ToNumeric).contains(&self) => self.signature().name,
            _ => return None,
        };
        Some(["porf_bare_", name].concat())
    }
}
