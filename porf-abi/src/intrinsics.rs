//! The built-in objects that have properties of their own: constructors, prototypes and namespaces.

use crate::layout::ElementKind;

macro_rules! intrinsics {
    ($($variant:ident $(= $global:literal)?,)*) => {
        /// A built-in object. A constructor's prototype comes right after it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Intrinsic { $($variant,)* }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            /// Profiles hold these, so a name must not change.
            pub const NAMES: &[&str] = &[$(stringify!($variant),)*];

            /// The property of the global object that starts out holding it.
            pub const fn global_name(self) -> Option<&'static str> {
                match self {
                    $($(Self::$variant => Some($global),)?)*
                    _ => None,
                }
            }
        }
    };
}

intrinsics! {
    Global = "globalThis",
    Object = "Object", ObjectPrototype,
    Function = "Function", FunctionPrototype,
    Array = "Array", ArrayPrototype,
    String = "String", StringPrototype,
    Number = "Number", NumberPrototype,
    Boolean = "Boolean", BooleanPrototype,
    Symbol = "Symbol", SymbolPrototype,
    BigInt = "BigInt", BigIntPrototype,
    Error = "Error", ErrorPrototype,
    EvalError = "EvalError", EvalErrorPrototype,
    RangeError = "RangeError", RangeErrorPrototype,
    ReferenceError = "ReferenceError", ReferenceErrorPrototype,
    SyntaxError = "SyntaxError", SyntaxErrorPrototype,
    TypeError = "TypeError", TypeErrorPrototype,
    UriError = "URIError", UriErrorPrototype,
    AggregateError = "AggregateError", AggregateErrorPrototype,
    SuppressedError = "SuppressedError", SuppressedErrorPrototype,
    RegExp = "RegExp", RegExpPrototype,
    Date = "Date", DatePrototype,
    Map = "Map", MapPrototype,
    Set = "Set", SetPrototype,
    WeakMap = "WeakMap", WeakMapPrototype,
    WeakSet = "WeakSet", WeakSetPrototype,
    WeakRef = "WeakRef", WeakRefPrototype,
    FinalizationRegistry = "FinalizationRegistry", FinalizationRegistryPrototype,
    Promise = "Promise", PromisePrototype,
    Iterator = "Iterator", IteratorPrototype,
    ArrayBuffer = "ArrayBuffer", ArrayBufferPrototype,
    SharedArrayBuffer = "SharedArrayBuffer", SharedArrayBufferPrototype,
    DataView = "DataView", DataViewPrototype,
    DisposableStack = "DisposableStack", DisposableStackPrototype,
    AsyncDisposableStack = "AsyncDisposableStack", AsyncDisposableStackPrototype,
    TextEncoder = "TextEncoder", TextEncoderPrototype,
    TextDecoder = "TextDecoder", TextDecoderPrototype,
    DomException = "DOMException", DomExceptionPrototype,
    // In the order of `ElementKind`.
    Uint8ClampedArray = "Uint8ClampedArray", Uint8ClampedArrayPrototype,
    Uint8Array = "Uint8Array", Uint8ArrayPrototype,
    Int8Array = "Int8Array", Int8ArrayPrototype,
    Uint16Array = "Uint16Array", Uint16ArrayPrototype,
    Int16Array = "Int16Array", Int16ArrayPrototype,
    Uint32Array = "Uint32Array", Uint32ArrayPrototype,
    Int32Array = "Int32Array", Int32ArrayPrototype,
    BigUint64Array = "BigUint64Array", BigUint64ArrayPrototype,
    BigInt64Array = "BigInt64Array", BigInt64ArrayPrototype,
    Float32Array = "Float32Array", Float32ArrayPrototype,
    Float64Array = "Float64Array", Float64ArrayPrototype,
    Float16Array = "Float16Array", Float16ArrayPrototype,
    Proxy = "Proxy", Math = "Math", Json = "JSON", Reflect = "Reflect", Atomics = "Atomics",
    Console = "console", Performance = "performance", Crypto = "crypto",
    TypedArray, TypedArrayPrototype,
    GeneratorFunction, GeneratorFunctionPrototype,
    AsyncFunction, AsyncFunctionPrototype,
    AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype,
    GeneratorPrototype, AsyncGeneratorPrototype, AsyncIteratorPrototype, AsyncFromSyncIteratorPrototype,
    ArrayIteratorPrototype, StringIteratorPrototype, MapIteratorPrototype, SetIteratorPrototype,
    RegExpStringIteratorPrototype, IteratorHelperPrototype, WrapForValidIteratorPrototype,
}

impl Intrinsic {
    pub fn from_global_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|intrinsic| intrinsic.global_name() == Some(name))
    }

    pub const fn typed_array(kind: ElementKind) -> Self {
        Self::ALL[Self::Uint8ClampedArray as usize + 2 * kind as usize]
    }

    pub const fn typed_array_prototype(kind: ElementKind) -> Self {
        Self::ALL[Self::typed_array(kind) as usize + 1]
    }
}
