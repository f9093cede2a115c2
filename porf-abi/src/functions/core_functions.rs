//! The functions that the compiler's back end calls for the operations that have an IR instruction of their own.

#[doc(hidden)]
#[macro_export]
macro_rules! core_functions {
    ($callback:ident) => {
        $crate::language_functions! {
            $callback
            // Operators.
            Add = add(left: Value, right: Value) -> Value, Any;
            Subtract = subtract(left: Value, right: Value) -> Value, Any;
            Multiply = multiply(left: Value, right: Value) -> Value, Any;
            Divide = divide(left: Value, right: Value) -> Value, Any;
            Remainder = remainder(left: Value, right: Value) -> Value, Any;
            Exponentiate = exponentiate(left: Value, right: Value) -> Value, Any;
            BitAnd = bit_and(left: Value, right: Value) -> Value, Any;
            BitOr = bit_or(left: Value, right: Value) -> Value, Any;
            BitXor = bit_xor(left: Value, right: Value) -> Value, Any;
            ShiftLeft = shift_left(left: Value, right: Value) -> Value, Any;
            ShiftRight = shift_right(left: Value, right: Value) -> Value, Any;
            ShiftRightUnsigned = shift_right_unsigned(left: Value, right: Value) -> Value, Any;
            LessThan = less_than(left: Value, right: Value) -> Value, Any;
            LessOrEqual = less_or_equal(left: Value, right: Value) -> Value, Any;
            GreaterThan = greater_than(left: Value, right: Value) -> Value, Any;
            GreaterOrEqual = greater_or_equal(left: Value, right: Value) -> Value, Any;
            LooseEquals = loose_equals(left: Value, right: Value) -> Value, Any;
            InstanceOf = instance_of(left: Value, right: Value) -> Value, Any;
            In = has_in(left: Value, right: Value) -> Value, Any;
            Negate = negate(operand: Value) -> Value, Any;
            BitNot = bit_not(operand: Value) -> Value, Any;
            Increment = increment(operand: Value) -> Value, Any;
            Decrement = decrement(operand: Value) -> Value, Any;
            ToNumber = to_number(operand: Value) -> Value, Any;
            ToNumeric = to_numeric(operand: Value) -> Value, Any;
            ToString = to_string(operand: Value) -> Value, Any;
            /// It can throw only because comparing ropes may flatten them.
            StrictEquals = strict_equals(left: Value, right: Value) -> Value, Allocates;
            TypeOf = type_of(operand: Value) -> Value, None;
            Truthy = truthy(operand: Value) -> U32, None;

            // Properties. A `key` is an interned string that is no array index, and `cache` is an inline cache.
            GetProperty = get_property(object: Value, key: U32, cache: U32) -> Value, Any;
            /// `GetProperty` for the key `length`.
            GetLength = get_length(object: Value, key: U32, cache: U32) -> Value, Any;
            SetProperty = set_property(object: Value, key: U32, value: Value, cache: U32) -> Value, Any;
            SetPropertyStrict = set_property_strict(object: Value, key: U32, value: Value, cache: U32) -> Value, Any;
            /// CreateDataPropertyOrThrow.
            DefineField = define_field(object: Value, key: U32, value: Value, cache: U32) -> Value, Any;
            /// `GetGlobal`, with an inline cache.
            LoadGlobal = load_global(name: Value, cache: U32) -> Value, Any;
            /// `GetPrivate` and `SetPrivate`, with inline caches.
            LoadPrivate = load_private(object: Value, private: Value, cache: U32) -> Value, Allocates;
            StorePrivate = store_private(object: Value, private: Value, value: Value, cache: U32) -> Value, Any;
            GetElement = get_element(object: Value, key: Value) -> Value, Any;
            SetElement = set_element(object: Value, key: Value, value: Value) -> Value, Any;
            SetElementStrict = set_element_strict(object: Value, key: Value, value: Value) -> Value, Any;

            // Calls.
            /// Table entry `call::NATIVE_CODE`.
            CallNative = call_native(info: U64, this: Value, a0: Value, a1: Value, a2: Value) -> Value, Any;
            /// `description` is an interned string that says how the program named the callee, or 0.
            ThrowNotCallable = throw_not_callable(callee: Value, description: U32) -> Value, Allocates;
            ThrowNotConstructor = throw_not_constructor(callee: Value, description: U32) -> Value, Allocates;
            ThrowStackOverflow = throw_stack_overflow() -> Value, Allocates;
            /// The ReferenceError for a binding that is read or written before it is initialised.
            ThrowUninitialized = throw_uninitialized(name: U32) -> Value, Allocates;
            /// Tells the pending exception that it has reached a function, on the line at this position in its table.
            AddFrame = add_frame(info: U32, line: U32) -> Unit, Allocates;
            /// Makes an array of the arguments from `first` on. The callee has put all `count` of them in `memory::ARGUMENTS`.
            CollectArguments = collect_arguments(first: U32, count: U32) -> Value, Allocates;
            /// Makes the `this` of a base constructor: from the `INSTANCE_SHAPE` of `new_target`, if that has or can take its
            /// prototype.
            CreateThis = create_this(new_target: Value) -> Value, Any;
            /// Gives 1, and sets the root's `OWNER`, if objects made for the compiled function `new_target` have the shape `root`,
            /// and assigning any key of the root's static tree to one just adds it: no setter, read-only property or proxy is
            /// inherited.
            ClaimShape = claim_shape(new_target: U32, root: U32) -> U32, Allocates;

            // Allocation. An address of 0 means that memory ran out, and that the error has been thrown.
            /// Gives a zeroed cell of `size` bytes, a multiple of the granule and of any size, when the bump allocator cannot.
            Allocate = allocate(size: U32) -> U32, Allocates;
            /// The slow half of the write barrier.
            Remember = remember(cell: U32) -> Unit, None;
            /// An `INTERNAL` values cell whose first item is `first` and whose others are holes: a scope or a frame.
            NewValues = new_values(count: U32, first: Value) -> Value, Allocates;
            /// `scope` is an `INTERNAL` values cell or `undefined`.
            NewClosure = new_closure(info: U32, scope: Value) -> Value, Allocates;
            /// An object with a static literal shape, whose `count` properties are in `memory::ARGUMENTS`. They are roots.
            NewObject = new_object(shape: U32, count: U32) -> Value, Allocates;
            /// Makes what the `layout::literal` at this address describes.
            NewLiteral = new_literal(address: U32) -> Value, Allocates;
            /// Makes room for `count` elements in an array that has the shape `ARRAY` and keeps it. Gives 0, and does
            /// not throw, if there is no room or the array should become sparse.
            GrowArray = grow_array(array: U32, count: U32) -> U32, Allocates;

            // Helpers of specialised code.
            /// The built-in object with this `Intrinsic` discriminant.
            LoadIntrinsic = load_intrinsic(intrinsic: U32) -> Value, Allocates;
            /// The function that a built-in object started with under `key`, whatever has happened to the property since.
            LoadOriginal = load_original(intrinsic: U32, key: U32) -> Value, Allocates;
            /// Fills `cache` and gives the value of a data property that `object` has or inherits, or `undefined` if there is no
            /// such property. Gives a hole if it would have to run JS or throw.
            PeekProperty = peek_property(object: U32, key: U32, cache: U32) -> Value, Allocates;
            /// Gives 1, and fills `cache`, if assigning to `key` just adds it to `object`, whose shape is static.
            MayAddProperty = may_add_property(object: U32, key: U32, cache: U32) -> U32, Allocates;
            /// Flattens a rope in place and gives its `DATA`, or 0 if memory ran out.
            Flatten = flatten(string: U32) -> U32, Allocates;
            Concatenate = concatenate(left: U32, right: U32) -> Value, Allocates;
            NumberToString = number_to_string(number: F64) -> Value, Allocates;
            StringFromCodeUnit = string_from_code_unit(unit: U32) -> Value, Allocates;
            /// `new Array(length)`, for a length that is valid.
            NewArrayOfLength = new_array_of_length(length: U32) -> Value, Allocates;
            /// A zeroed typed array of this `ElementKind`.
            NewTypedArray = new_typed_array(kind: U32, length: U32) -> Value, Allocates;
            /// ToInt32 of any double.
            WrapToInt32 = wrap_to_int32(number: F64) -> U32, None;
            /// The `%` operator.
            FloatRemainder = float_remainder(left: F64, right: F64) -> F64, None;
            /// The `**` operator.
            MathPow = math_pow(base: F64, exponent: F64) -> F64, None;
            MathAtan2 = math_atan2(y: F64, x: F64) -> F64, None;
            MathHypot = math_hypot(x: F64, y: F64) -> F64, None;
            MathRandom = math_random() -> F64, None;
            MathSin = math_sin(x: F64) -> F64, None;
            MathCos = math_cos(x: F64) -> F64, None;
            MathTan = math_tan(x: F64) -> F64, None;
            MathAsin = math_asin(x: F64) -> F64, None;
            MathAcos = math_acos(x: F64) -> F64, None;
            MathAtan = math_atan(x: F64) -> F64, None;
            MathSinh = math_sinh(x: F64) -> F64, None;
            MathCosh = math_cosh(x: F64) -> F64, None;
            MathTanh = math_tanh(x: F64) -> F64, None;
            MathAsinh = math_asinh(x: F64) -> F64, None;
            MathAcosh = math_acosh(x: F64) -> F64, None;
            MathAtanh = math_atanh(x: F64) -> F64, None;
            MathExp = math_exp(x: F64) -> F64, None;
            MathExpm1 = math_expm1(x: F64) -> F64, None;
            MathLog = math_log(x: F64) -> F64, None;
            MathLog1p = math_log1p(x: F64) -> F64, None;
            MathLog2 = math_log2(x: F64) -> F64, None;
            MathLog10 = math_log10(x: F64) -> F64, None;
            MathCbrt = math_cbrt(x: F64) -> F64, None;

            /// `console.log` in an arithmetic program: of immediates and constant strings, with holes after the last.
            Print = print(a0: Value, a1: Value, a2: Value, a3: Value) -> Value, Any;

            // Training. Probes are numbered in the order of the code, and `label` is a `profile::Label`.
            /// A compiled function starts or resumes.
            ObserveCall = observe_call(probe: U32, label: U64, info: U32) -> Unit, Allocates;
            /// `key` is the property or element that is about to be accessed on `value`; or `true` if `value` is a new
            /// instance; or else a hole.
            Observe = observe(probe: U32, label: U64, value: Value, key: Value) -> Unit, Allocates;
            /// Counts a use of `value`, if it is a regular expression.
            ObservePattern = observe_pattern(value: Value) -> Unit, Allocates;

            // Exports. Numbers cross without these.
            /// Boxes a pair from the host; throws a TypeError for a ticket that is stale, foreign or forged.
            FromHost = from_host(value: F64, tag: U32) -> Value, Allocates;
            /// The tag for a result or the exception marker.
            HostTag = host_tag(result: Value) -> U32, None;
            /// The `value` for a result or the exception marker; for the marker it takes the exception.
            HostValue = host_value(result: Value) -> F64, Allocates;
        }
    };
}
