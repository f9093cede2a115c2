//! The code for one function: the call itself, and a wrapper in each place that offers it.

#[doc(hidden)]
#[macro_export]
macro_rules! __function {
    ($symbol:ident $parameters:tt -> $result:ty => $codec:ty, #[$doc:meta] $($place:tt)*) => {
        $crate::__place! { [call] $symbol $parameters -> $codec, #[$doc] }
        $($crate::__place! { $place $symbol $parameters -> $result, #[$doc] })*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ([call] $symbol:ident($($name:ident $label:literal: $type:ty => $adapter:ty),*) -> $codec:ty, #[$doc:meta]) => {
        #[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
        impl __PorfCalls {
            #[inline(always)]
            fn $symbol(
                core: &$crate::__private::Core,
                $($name: $type),*
            ) -> $crate::Result<<$codec as $crate::__private::Decode>::Output> {
                let has_heap_arguments = false $(|| <$adapter as $crate::__private::Adapter<_>>::is_on_heap(&$name))*;
                core.call(has_heap_arguments, move |core| {
                    // SAFETY: the instance has been entered and belongs to this program. What the arguments borrow
                    // outlives `call`, which takes it back from JS.
                    let result = unsafe {
                        $(
                            let $name = <$adapter as $crate::__private::Adapter<_>>::pass($name, core)
                                .map_err(|error| error.inside($label))?;
                        )*
                        ffi::symbols::$symbol(core.memory(), $($name.value, $name.r#type,)*)
                    };
                    <$codec as $crate::__private::Decode>::from_result(core, core.checked(result)?)
                })
            }
        }
    };
    ([bare $function:ident] $symbol:ident($($name:ident $label:literal: $type:ty => $adapter:ty),*) -> $result:ty, #[$doc:meta]) => {
        #[$doc]
        #[inline]
        #[allow(dead_code, non_snake_case, irrefutable_let_patterns, rustdoc::all, clippy::all, clippy::pedantic)]
        pub fn $function($($name: $type),*) -> $result {
            use $crate::__private::{Bare, Immediate, Local, Pass};
            if let ($(::core::option::Option::Some($name),)*) = ($(Pass::plain(&$name),)*) {
                return Immediate::from_pair(Bare::call(&__PORF_BARE, &__PORF_BARE_MODULE, move |memory| {
                    $(let $name = $name.map_err(|error| error.inside($label))?;)*
                    // SAFETY: the memory has been entered and belongs to this program, and no argument is on a heap.
                    ::core::result::Result::Ok(unsafe { ffi::symbols::$symbol(memory, $($name.value, $name.r#type,)*) })
                })?);
            }
            Local::with(&__PORF_LOCAL, &__PORF_MODULE, move |core| __PorfCalls::$symbol(core, $($name),*))
        }
    };
    ([free $function:ident] $symbol:ident($($name:ident $label:literal: $type:ty => $adapter:ty),*) -> $result:ty, #[$doc:meta]) => {
        #[$doc]
        #[inline]
        #[allow(dead_code, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        pub fn $function($($name: $type),*) -> $result {
            ::core::convert::From::from($crate::__private::Local::with(&__PORF_LOCAL, &__PORF_MODULE, move |core| {
                __PorfCalls::$symbol(core, $($name),*)
            }))
        }
    };
    ([associated $class:ident $function:ident] $($rest:tt)*) => {
        impl $class {
            $crate::__place! { [free $function] $($rest)* }
        }
    };
    ([instance $function:ident] $symbol:ident($($name:ident $label:literal: $type:ty => $adapter:ty),*) -> $result:ty, #[$doc:meta]) => {
        #[allow(dead_code, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        impl Instance {
            #[$doc]
            #[inline]
            pub fn $function(&mut self, $($name: $type),*) -> $result {
                ::core::convert::From::from(__PorfCalls::$symbol(self.0.core(), $($name),*))
            }
        }
    };
    ([context $function:ident] $symbol:ident($($name:ident $label:literal: $type:ty => $adapter:ty),*) -> $result:ty, #[$doc:meta]) => {
        #[allow(dead_code, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        impl Context<'_> {
            #[$doc]
            #[inline]
            pub fn $function(self, $($name: $type),*) -> $result {
                ::core::convert::From::from(__PorfCalls::$symbol(self.0, $($name),*))
            }
        }
    };
    (
        [method $class:ident $function:ident]
        $symbol:ident($this:ident $this_label:literal: $this_type:ty => $this_adapter:ty $(, $name:ident $label:literal: $type:ty => $adapter:ty)*)
        -> $result:ty, #[$doc:meta]
    ) => {
        #[allow(dead_code, non_snake_case, rustdoc::all, clippy::all, clippy::pedantic)]
        impl $class {
            #[$doc]
            #[inline]
            pub fn $function(&self, $($name: $type),*) -> $result {
                ::core::convert::From::from(self.value.__core().and_then(|core| __PorfCalls::$symbol(core, self, $($name),*)))
            }
        }
    };
}
