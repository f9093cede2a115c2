//! The functions that lowering calls by name. They take and give only boxed values.
//!
//! A flag or code is a boxed integer. A `name` is a constant string. A `list` is a new dense array that nothing else
//! refers to, so the callee may keep it. An `address` is a boxed integer: where a static variable is in memory. A
//! function whose result is not described gives `undefined`.
//!
//! # Suspended functions
//!
//! To *resume* a frame (see [`crate::layout::values`]), read its `FRAME_POINT`, overwrite that with `undefined`, put
//! one of [`resume`] in `FRAME_MODE`, and call its `FRAME_FUNCTION` with [`crate::call::RESUME`]. To throw into it,
//! send the exception marker. When the call gives a value, the function has *suspended* if `FRAME_POINT` is an integer
//! again, and otherwise it has *finished*. When the call throws, it has finished too.
//!
//! - A **generator** binds its parameters, calls `CreateGenerator` and suspends with the result, which its caller gets.
//!   After that it suspends with each value that it yields, and finishes with the value that it returns. `throw` and
//!   `return` on a generator that has not started close it without resuming it.
//! - An **async function** calls `NewPromise`. For an `await` it calls `Await` and suspends with that promise. It ends
//!   with `ResolvePromise` or `RejectPromise`, and never throws but for lack of memory or stack. Whoever resumes it
//!   ignores the result.
//! - An **async generator** starts like a generator. For an `await` it calls `Await` and suspends with a hole. To
//!   suspend with anything else is to yield it. Compiled code does every await of `yield`, `yield*` and `return`,
//!   including that of a value sent with [`resume::RETURN`]. The runtime keeps the queue: after a yield it settles the
//!   first request and resumes the frame at once if there is another, and after the finish it drains the queue.

/// How a frame is resumed.
pub mod resume {
    /// With the value of `next` or of an `await`, or with the exception marker.
    pub const NORMAL: i32 = 0;
    /// With the value given to a generator's `return`.
    pub const RETURN: i32 = 1;
}

/// The flags of `DefineMethod`.
pub mod method {
    pub const ENUMERABLE: i32 = 1;
    pub const GETTER: i32 = 2;
    pub const SETTER: i32 = 4;
    /// The function takes its name from the key, after `get ` or `set ` if it is an accessor.
    pub const NAMED_BY_KEY: i32 = 8;
}

/// What `DeclareGlobals` declares a name as.
pub mod declaration {
    pub const VAR: i32 = 0;
    /// Checked with CanDeclareGlobalFunction, and created with the value `undefined`; `SetGlobal` follows.
    pub const FUNCTION: i32 = 1;
    pub const LET: i32 = 2;
    pub const CONST: i32 = 3;
    /// The `var` of a function in a block (Annex B): where a `var` would be an error, it is left out.
    pub const BLOCK_FUNCTION: i32 = 4;
}

/// What the text given to `OfferCode` was compiled for.
pub mod code {
    /// An indirect `eval`.
    pub const EVAL: i32 = 0;
    /// A script that the host is asked to evaluate, as by test262's `$262.evalScript`.
    pub const SCRIPT: i32 = 1;
    pub const FUNCTION: i32 = 2;
    pub const GENERATOR_FUNCTION: i32 = 3;
    pub const ASYNC_FUNCTION: i32 = 4;
    pub const ASYNC_GENERATOR_FUNCTION: i32 = 5;
}

#[doc(hidden)]
#[macro_export]
macro_rules! language_functions {
    ($callback:ident $($earlier:tt)*) => {
        $callback! {
            $($earlier)*

            // Globals: first the lexical bindings that `DeclareGlobals` has made, then the global object.
            /// Throws a ReferenceError if there is no such binding, or if it is not initialised.
            GetGlobal = get_global(name: Value) -> Value, Any;
            /// Gives `undefined` if there is no such binding.
            GetGlobalForTypeof = get_global_for_typeof(name: Value) -> Value, Any;
            /// Gives a boolean.
            HasGlobal = has_global(name: Value) -> Value, Any;
            /// PutValue. If there is no such binding, strict code throws a ReferenceError and other code makes a property.
            SetGlobal = set_global(name: Value, value: Value, strict: Value) -> Value, Any;
            /// The `delete` of a free name. Gives a boolean.
            DeleteGlobal = delete_global(name: Value) -> Value, Any;
            /// GlobalDeclarationInstantiation, or that of an `eval` if `deletable` is 1. The list alternates distinct names
            /// and their `declaration` codes. Every check comes first (SyntaxError for a clash with a lexical binding or of
            /// one with a non-configurable property, then TypeError); then the bindings are made, in order.
            DeclareGlobals = declare_globals(list: Value, deletable: Value) -> Value, Any;
            /// Gives a `LET` or `CONST` global its first value.
            InitializeGlobal = initialize_global(name: Value, value: Value) -> Value, Any;
            /// A sloppy `SetGlobal` that does nothing if the name is that of a lexical binding.
            SetBlockFunction = set_block_function(name: Value, value: Value) -> Value, Any;
            /// The list alternates names and addresses. Each becomes a writable, enumerable, non-configurable data property
            /// of the global object, in place of any that is there, whose value lives in that variable.
            AliasGlobals = alias_globals(list: Value) -> Value, Any;

            // `with`.
            /// HasBinding of an object environment: HasProperty, then `Symbol.unscopables`. Gives a boolean.
            WithHas = with_has(object: Value, name: Value) -> Value, Any;
            /// GetBindingValue: if HasProperty now fails, gives `undefined`, or in strict code throws a ReferenceError.
            WithGet = with_get(object: Value, name: Value, strict: Value) -> Value, Any;
            /// SetMutableBinding: HasProperty, a ReferenceError in strict code if that fails, then Set.
            WithSet = with_set(object: Value, name: Value, value: Value, strict: Value) -> Value, Any;

            // Conversions and errors.
            /// The `this` of a sloppy function.
            CoerceThis = coerce_this(this: Value) -> Value, Allocates;
            /// Throws a TypeError for `undefined` and `null`; else gives the value.
            RequireObjectCoercible = require_object_coercible(value: Value) -> Value, Allocates;
            ToObject = to_object(value: Value) -> Value, Allocates;
            /// Gives a primitive unchanged, and ToPropertyKey of an object. Every `key` below may be any value.
            ToKey = to_key(key: Value) -> Value, Any;
            /// `ToKey`, for `object[key]` that is read and then written. It converts nothing if `object` is nullish.
            ToElementKey = to_element_key(object: Value, key: Value) -> Value, Any;
            /// Throws a new error. `constructor` is the discriminant of an `Intrinsic`.
            ThrowError = throw_error(constructor: Value, message: Value) -> Value, Allocates;

            // Literals.
            /// `digits` is a constant string in decimal, with no sign.
            NewBigInt = new_big_int(digits: Value) -> Value, Allocates;
            /// Both are constant strings, and valid, so the compiled pattern may be kept by their addresses.
            NewRegExp = new_reg_exp(pattern: Value, flags: Value) -> Value, Allocates;
            /// Makes the frozen object of a tagged template out of two lists.
            NewTemplate = new_template(cooked: Value, raw: Value) -> Value, Allocates;
            /// Adds an element, which may be a hole, to the end of a list.
            AppendElement = append_element(list: Value, value: Value) -> Value, Any;
            /// Adds the elements and holes of one list to the end of another.
            AppendAll = append_all(list: Value, more: Value) -> Value, Any;
            /// Adds all that an iterable gives to the end of a list.
            AppendSpread = append_spread(list: Value, iterable: Value) -> Value, Any;
            /// CreateDataPropertyOrThrow.
            DefineElement = define_element(object: Value, key: Value, value: Value) -> Value, Any;
            /// `excluded` is a list of primitive keys, or `undefined`. A nullish `source` has no properties.
            CopyDataProperties = copy_data_properties(target: Value, source: Value, excluded: Value) -> Value, Any;
            /// `__proto__: value` in a literal: does nothing unless the value is an object or `null`.
            SetLiteralPrototype = set_literal_prototype(object: Value, value: Value) -> Value, Any;
            /// SetFunctionName, on a closure that was just made. The key is a primitive.
            SetFunctionName = set_function_name(function: Value, key: Value) -> Value, Any;
            /// The `delete` operator: ToObject, ToPropertyKey, and in strict code a TypeError on failure. Gives a boolean.
            DeleteProperty = delete_property(object: Value, key: Value, strict: Value) -> Value, Any;

            // Calls.
            /// Throws a TypeError if `callee` cannot be called.
            CallSpread = call_spread(callee: Value, this: Value, list: Value) -> Value, Any;
            /// Throws a TypeError if `callee` is no constructor.
            ConstructSpread = construct_spread(callee: Value, new_target: Value, list: Value) -> Value, Any;
            /// A new array of the list's elements from `first` on, if any. It leaves the list as it is.
            CopyRest = copy_rest(list: Value, first: Value) -> Value, Allocates;
            /// An `arguments` object. If `callee` is `undefined` it is unmapped, with the `callee` accessor that throws.
            /// Otherwise each element below `mapped` aliases the variable of `scope` with the same index, which already
            /// holds its value; `scope` is `undefined` if `mapped` is 0.
            NewArguments = new_arguments(list: Value, callee: Value, scope: Value, mapped: Value) -> Value, Allocates;

            // Iteration. Its state is three values: `iterator`, `next` and an index that compiled code counts up from 0. An
            // array or typed array that iterates in the usual way needs no iterator object: `iterator` is the array itself, and
            // `method` and `next` are holes.
            /// Gets the `Symbol.iterator` method, or a hole.
            IteratorMethod = iterator_method(iterable: Value) -> Value, Any;
            IteratorOpen = iterator_open(iterable: Value, method: Value) -> Value, Any;
            IteratorNextMethod = iterator_next_method(iterator: Value, method: Value) -> Value, Any;
            /// Gives the next value, or a hole when there is none.
            IteratorStep = iterator_step(iterator: Value, next: Value, index: Value) -> Value, Any;
            /// `IteratorStep` for an elision: it does not read the result's `value`, and gives `undefined` in its place.
            IteratorSkip = iterator_skip(iterator: Value, next: Value, index: Value) -> Value, Any;
            /// Gives a new array of all the values that are left.
            IteratorRest = iterator_rest(iterator: Value, next: Value, index: Value) -> Value, Any;
            /// IteratorClose, for a completion that is not a throw.
            IteratorClose = iterator_close(iterator: Value, next: Value, index: Value) -> Value, Any;
            /// IteratorClose, for a throw: it ignores what goes wrong, and then throws `error`.
            IteratorAbort = iterator_abort(iterator: Value, next: Value, index: Value, error: Value) -> Value, Any;
            /// GetIterator, up to but not including the read of `next`: always a real object.
            GetIterator = get_iterator(iterable: Value) -> Value, Any;
            /// The same, of the async kind. With no `Symbol.asyncIterator` method, it is CreateAsyncFromSyncIterator of the
            /// whole synchronous record.
            GetAsyncIterator = get_async_iterator(iterable: Value) -> Value, Any;
            /// Throws a TypeError unless what an iterator gave is an object; else gives it.
            RequireIteratorResult = require_iterator_result(result: Value) -> Value, Allocates;
            /// Gives the state of a `for`-`in` loop over any value; a nullish one has no keys.
            ForInStart = for_in_start(value: Value) -> Value, Any;
            /// Gives the next key that has not been deleted, as a string, or a hole.
            ForInNext = for_in_next(state: Value) -> Value, Any;

            // Classes.
            /// Checks the heritage (a hole if there is none), links `constructor` to it, and makes and gives its prototype.
            CreateClass = create_class(constructor: Value, heritage: Value) -> Value, Any;
            /// Defines a method, or throws a TypeError if it cannot. `flags` are those of `method`; the key is a primitive.
            DefineMethod = define_method(target: Value, key: Value, function: Value, flags: Value) -> Value, Any;
            /// The prototype of a class constructor or of a method's home object, which is never exotic.
            SuperOf = super_of(object: Value) -> Value, Allocates;
            /// `base.[[Get]](key, this)`. A `base` of `null` is a TypeError, before the key is converted.
            GetSuper = get_super(base: Value, key: Value, this: Value) -> Value, Any;
            /// `base.[[Set]](key, value, this)`, likewise, and in strict code a TypeError on failure.
            SetSuper = set_super(base: Value, key: Value, value: Value, this: Value, strict: Value) -> Value, Any;
            /// A key that no program can see, which any object can have, even a proxy or a frozen one, and none inherits.
            /// `description`, such as `#x`, is for messages. A class's private methods share one, as their brand.
            NewPrivateName = new_private_name(description: Value) -> Value, Allocates;
            /// Throws a TypeError if the object has it already.
            DefinePrivate = define_private(object: Value, private: Value, value: Value) -> Value, Any;
            /// Throws a TypeError unless `object` is an object that has it.
            GetPrivate = get_private(object: Value, private: Value) -> Value, Allocates;
            /// Throws a TypeError unless `object` is an object that has it.
            SetPrivate = set_private(object: Value, private: Value, value: Value) -> Value, Any;
            /// Throws a TypeError unless `object` is an object. Gives a boolean.
            HasPrivate = has_private(object: Value, private: Value) -> Value, Allocates;

            // Suspended functions.
            /// Makes the generator, from the `prototype` of the frame's function.
            CreateGenerator = create_generator(frame: Value) -> Value, Any;
            CreateAsyncGenerator = create_async_generator(frame: Value) -> Value, Any;
            /// For `yield*` in a generator that is not async: what it next suspends with is the result object itself.
            ForwardResult = forward_result(generator: Value) -> Value, Any;
            NewPromise = new_promise() -> Value, Allocates;
            /// Does what the promise's resolve function would, and gives the promise.
            ResolvePromise = resolve_promise(promise: Value, value: Value) -> Value, Any;
            /// Gives the promise.
            RejectPromise = reject_promise(promise: Value, reason: Value) -> Value, Any;
            /// PromiseResolve, which may throw, and PerformPromiseThen with reactions that resume the frame. `generator` is
            /// the async generator that the frame belongs to, or `undefined` in an async function.
            Await = await_value(frame: Value, value: Value, generator: Value) -> Value, Any;

            // `using`.
            /// Gives the state of one block: no resources, and no error.
            NewResources = new_resources() -> Value, Allocates;
            /// AddDisposableResource.
            AddResource = add_resource(resources: Value, value: Value, is_async: Value) -> Value, Any;
            /// Records that the block, or the await of a disposal, threw. If there was an error already, the new one is a
            /// SuppressedError of the two.
            RecordError = record_error(resources: Value, error: Value) -> Value, Any;
            /// Goes on with DisposeResources until it must await, and gives the value to await; compiled code then calls it
            /// again. At the end it throws the recorded error, or gives a hole.
            DisposeResources = dispose_resources(resources: Value) -> Value, Any;

            // Modules. They are linked at compile time, and have records only if the program awaits or imports at run time.
            /// A namespace object. The list alternates names, already sorted, and addresses. To read a hole is a
            /// ReferenceError.
            NewNamespace = new_namespace(list: Value) -> Value, Allocates;
            /// The object of `import.meta`, whose prototype is `null`, for the module with this name.
            NewImportMeta = new_import_meta(name: Value) -> Value, Allocates;
            /// `JSON.parse` of a constant string.
            ParseJson = parse_json(text: Value) -> Value, Allocates;
            /// A linked Cyclic Module Record. `body` is a function of no arguments; if it is async, the module has a
            /// top-level `await`. `namespace` is `undefined` if the module is never imported at run time.
            NewModule = new_module(body: Value, namespace: Value) -> Value, Allocates;
            /// Sets the records that a module requests, in order.
            SetModuleRequests = set_module_requests(module: Value, list: Value) -> Value, Any;
            /// Evaluate: gives a promise.
            EvaluateModule = evaluate_module(module: Value) -> Value, Any;
            /// EvaluateImportCall: gives a promise, which any error in converting the specifier or reading the options
            /// rejects. The list alternates specifiers and what they lead to: a record, or an error object to reject with.
            /// Another specifier is a TypeError that says it was not known at compile time. The module is evaluated in a job.
            ImportModule = import_module(specifier: Value, options: Value, list: Value) -> Value, Any;

            // Code in strings.
            /// Tells the runtime that a text was compiled ahead of time; `kind` is one of `code`. From then on, when `eval`,
            /// `Function` or one of its relatives is given equal text, it calls `thunk` with no arguments, for the completion
            /// value or for a new function (whose prototype it then sets from `new.target`). Any other text is an EvalError
            /// that says why. `parameters` is all arguments but the last, joined by commas; it is empty for `EVAL` and `SCRIPT`.
            OfferCode = offer_code(kind: Value, parameters: Value, text: Value, thunk: Value) -> Value, Any;
            /// Whether the value is the built-in `eval`. Gives a boolean.
            IsEval = is_eval(callee: Value) -> Value, Allocates;
            /// A direct `eval` of something that was not compiled: throws the EvalError for a string, and gives anything else.
            EvalUnknown = eval_unknown(value: Value) -> Value, Allocates;

            /// Calls the program's [`crate::system`] function. `data` is a typed array, a second path or `undefined`.
            System = system(operation: Value, path: Value, data: Value, first: Value, second: Value) -> Value, Any;
        }
    };
}
