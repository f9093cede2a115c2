//! The functions that lowering calls by name. They take and give only boxed values.

#[doc(hidden)]
#[macro_export]
macro_rules! language_functions {
    ($callback:ident $($earlier:tt)*) => {
        $callback! {
            $($earlier)*

            // Globals. A `name` is a string.
            /// Throws a ReferenceError if there is no such binding.
            GetGlobal = get_global(name: Value) -> Value, Any;
            /// Gives `undefined` if there is no such binding.
            GetGlobalForTypeof = get_global_for_typeof(name: Value) -> Value, Any;
            /// The `this` of a sloppy function.
            CoerceThis = coerce_this(this: Value) -> Value, Allocates;
            /// Throws a TypeError for `undefined` and `null`; else gives the value.
            RequireObjectCoercible = require_object_coercible(value: Value) -> Value, Allocates;

            // Iteration. Its state is three values: `iterator`, `next` and an index that compiled code counts up from 0. An
            // array or typed array that iterates in the usual way needs no iterator object: `iterator` is the array itself, and
            // `method` and `next` are holes.
            /// Gets the `Symbol.iterator` method, or a hole.
            IteratorMethod = iterator_method(iterable: Value) -> Value, Any;
            IteratorOpen = iterator_open(iterable: Value, method: Value) -> Value, Any;
            IteratorNextMethod = iterator_next_method(iterator: Value, method: Value) -> Value, Any;
            /// Gives the next value, or a hole when there is none.
            IteratorStep = iterator_step(iterator: Value, next: Value, index: Value) -> Value, Any;
            /// IteratorClose, for a completion that is not a throw.
            IteratorClose = iterator_close(iterator: Value, next: Value, index: Value) -> Value, Any;

            // Classes.
            /// Checks the heritage (a hole if there is none), links `constructor` to it, and makes and gives its prototype.
            CreateClass = create_class(constructor: Value, heritage: Value) -> Value, Any;
            /// Defines a method. `flags` is a boxed integer: 1 if it is enumerable, plus 2 for a getter or 4 for a setter, plus 8
            /// if the function takes its name from the key.
            DefineMethod = define_method(target: Value, key: Value, function: Value, flags: Value) -> Value, Any;
            /// The prototype of a class constructor or of a method's home object, which is never exotic.
            SuperOf = super_of(object: Value) -> Value, Allocates;
        }
    };
}
