//! Every entry and native, as C symbols and as lists.

#[cfg(feature = "everything")]
use crate::Link;

#[cfg(feature = "c-exports")]
macro_rules! rust_type {
    (Value) => {
        crate::Value
    };
    (U32) => {
        u32
    };
    (U64) => {
        u64
    };
    (F64) => {
        f64
    };
    (Unit) => {
        ()
    };
}

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident = $name:ident($($parameter:ident: $type:ident),*) -> $result:ident, $effect:ident;)*) => {
        #[cfg(feature = "everything")]
        pub static ALL_FUNCTIONS: &[Link] =
            &[$(Link::new(porf_abi::functions::RuntimeFn::$variant as usize, crate::entry::$name as *const ()),)*];

        $(
            #[cfg(all(feature = "c-exports", target_arch = "wasm32"))]
            #[unsafe(export_name = concat!("porf_rt_", stringify!($name)))]
            extern "C" fn $name($($parameter: rust_type!($type)),*) -> rust_type!($result) {
                crate::entry::$name(crate::Vm(core::ptr::null_mut()), $($parameter),*)
            }

            #[cfg(all(feature = "c-exports", not(target_arch = "wasm32")))]
            #[unsafe(export_name = concat!("porf_rt_", stringify!($name)))]
            extern "C" fn $name(vm: crate::Vm, $($parameter: rust_type!($type)),*) -> rust_type!($result) {
                crate::entry::$name(vm, $($parameter),*)
            }
        )*
    };
}

porf_abi::for_each_runtime_function!(functions);

macro_rules! natives {
    ($($id:literal $symbol:literal [$($path:tt)*])*) => {
        #[cfg(feature = "everything")]
        pub static ALL_NATIVES: &[Link] = &[$(Link::new($id, crate::builtins::$($path)* as crate::NativeFn as *const ()),)*];

        $(
            #[cfg(feature = "c-exports")]
            const _: () = {
                #[unsafe(export_name = $symbol)]
                fn export(vm: crate::Vm, call: &crate::Call) -> crate::Result {
                    crate::builtins::$($path)*(vm, call)
                }
            };
        )*
    };
}

include!(concat!(env!("OUT_DIR"), "/natives.rs"));
