//! The code for the structs, enums and classes that a program declares.

/// Tells a macro whether to derive serde's traits.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_features {
    ($macro:ident $($input:tt)*) => { $crate::$macro! { true $($input)* } };
}

/// Tells a macro whether to derive serde's traits.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_features {
    ($macro:ident $($input:tt)*) => { $crate::$macro! { false $($input)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __struct {
    (
        $has_serde:tt #[$doc:meta] $name:ident = $label:literal, is_comparable: $is_comparable:tt, is_data: $is_data:tt,
        $(#[$field_doc:meta] $field:ident $key:literal: $type:ty => $codec:ty, is_optional: $is_optional:tt,)*
    ) => {
        #[$doc]
        #[derive(Clone, Debug)]
        #[cfg_attr($is_comparable, derive(PartialEq))]
        #[cfg_attr(all($has_serde, $is_data), derive($crate::__private::serde::Serialize, $crate::__private::serde::Deserialize))]
        #[cfg_attr(all($has_serde, $is_data), serde(crate = "__porf::__private::serde"))]
        #[allow(dead_code, non_camel_case_types, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        pub struct $name {
            $(
                #[$field_doc]
                #[cfg_attr(all($has_serde, $is_data), serde(rename = $key))]
                #[cfg_attr(all($has_serde, $is_data, $is_optional), serde(skip_serializing_if = "::core::option::Option::is_none"))]
                pub $field: $type,
            )*
        }

        impl $crate::__private::Decode for $name {
            type Output = Self;

            fn decode(source: $crate::__private::Source<'_>) -> $crate::Result<Self> {
                let fields = $crate::__private::Fields::new(source, $label, ::core::mem::size_of::<Self>())?;
                ::core::result::Result::Ok(Self { $($field: fields.get::<$codec>($key)?),* })
            }
        }

        impl $crate::__private::Encode<$name> for $name {
            fn encode(&self, core: &$crate::__private::Core) -> $crate::Result<$crate::__private::runtime::Value> {
                $crate::__private::new_struct(core, &[$($key),*], || {
                    ::core::result::Result::Ok([$($crate::__private::field::<$codec, _>(core, $key, &self.$field)?),*])
                })
            }
        }

        $crate::__argument! { $name }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __enum {
    (
        $has_serde:tt #[$doc:meta] $name:ident = $label:literal, is_data: $is_data:tt,
        $(#[$variant_doc:meta] $variant:ident $key:literal = $value:expr,)*
    ) => {
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(all($has_serde, $is_data), derive($crate::__private::serde::Serialize, $crate::__private::serde::Deserialize))]
        #[cfg_attr(all($has_serde, $is_data), serde(crate = "__porf::__private::serde"))]
        #[allow(dead_code, non_camel_case_types, rustdoc::all, clippy::all, clippy::pedantic)]
        pub enum $name {
            $(
                #[$variant_doc]
                #[cfg_attr(all($has_serde, $is_data), serde(rename = $key))]
                $variant,
            )*
        }

        #[allow(clippy::all, clippy::pedantic)]
        impl $crate::__private::Decode for $name {
            type Output = Self;

            fn decode(source: $crate::__private::Source<'_>) -> $crate::Result<Self> {
                $(
                    if source.is($value) {
                        return ::core::result::Result::Ok(Self::$variant);
                    }
                )*
                ::core::result::Result::Err(source.is_no_variant($label))
            }
        }

        #[allow(clippy::all, clippy::pedantic)]
        impl $crate::__private::Encode<$name> for $name {
            fn encode(&self, core: &$crate::__private::Core) -> $crate::Result<$crate::__private::runtime::Value> {
                match self {
                    $(Self::$variant => $crate::__private::Pass::keep($value, core),)*
                }
            }
        }

        $crate::__argument! { $name }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __class {
    (#[$doc:meta] $name:ident = $label:literal, test: $test:ident) => {
        #[$doc]
        ///
        /// It is a handle: a clone stands for the same JS object.
        #[derive(Clone, Debug)]
        #[allow(dead_code, non_camel_case_types, rustdoc::all, clippy::all, clippy::pedantic)]
        pub struct $name {
            /// Always in an instance of this module.
            value: $crate::Value,
        }

        impl $crate::__private::Decode for $name {
            type Output = Self;

            fn decode(source: $crate::__private::Source<'_>) -> $crate::Result<Self> {
                let value = source.instance(&__PORF_MODULE, $label, |core, value| __PorfCalls::$test(core, value));
                value.map(|value| Self { value })
            }
        }

        impl $crate::__private::Encode<$name> for $name {
            #[inline]
            fn encode(&self, core: &$crate::__private::Core) -> $crate::Result<$crate::__private::runtime::Value> {
                $crate::__private::Pass::keep(&self.value, core)
            }
        }

        impl ::core::convert::AsRef<$crate::Value> for $name {
            fn as_ref(&self) -> &$crate::Value {
                &self.value
            }
        }

        impl ::core::convert::From<$name> for $crate::Value {
            fn from(handle: $name) -> Self {
                handle.value
            }
        }

        $crate::__argument! { $name }
    };
}

/// Lets a generated type be passed where no type is declared.
#[doc(hidden)]
#[macro_export]
macro_rules! __argument {
    ($name:ident) => {
        impl $crate::__private::Pass for &$name {
            fn keep(self, core: &$crate::__private::Core) -> $crate::Result<$crate::__private::runtime::Value> {
                $crate::__private::Encode::<$name>::encode(self, core)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __constant {
    (#[$doc:meta] $name:ident: $type:ty = $value:expr) => {
        #[$doc]
        #[allow(dead_code, non_upper_case_globals, rustdoc::all, clippy::all, clippy::pedantic)]
        pub const $name: $type = $value;
    };
}
