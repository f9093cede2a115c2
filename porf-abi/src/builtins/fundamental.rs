//! `Object`, `Function`, `Reflect`, `Proxy`, `Symbol`, `Boolean`, the errors and the global functions.

use super::property::*;
use crate::functions::language::code;
use crate::intrinsics::Intrinsic::{self, *};

const fn error(name: &'static str, prototype: Intrinsic) -> Property {
    constructor(name, 1, "error::construct").variant(prototype as u8).leaf()
}

const fn error_prototype(name: &'static str) -> [Property; 2] {
    [text("name", name), text("message", "")]
}

pub const TABLE: Table = &[
    (Global, GLOBAL),
    (Object, OBJECT),
    (ObjectPrototype, OBJECT_PROTOTYPE),
    (Function, &[constructor("Function", 1, "function::dynamic").variant(code::FUNCTION as u8).leaf()]),
    (FunctionPrototype, FUNCTION_PROTOTYPE),
    (Reflect, REFLECT),
    (Proxy, &[constructor("Proxy", 2, "proxy::construct"), method("revocable", 2, "proxy::revocable")]),
    (Symbol, SYMBOL),
    (SymbolPrototype, SYMBOL_PROTOTYPE),
    (Boolean, &[constructor("Boolean", 1, "boolean::construct").leaf()]),
    (BooleanPrototype, &[leaf("toString", 0, "boolean::to_string"), leaf("valueOf", 0, "boolean::value_of")]),
    (Error, &[error("Error", ErrorPrototype), leaf("isError", 1, "error::is_error")]),
    (Error, &[leaf("captureStackTrace", 2, "error::capture_stack_trace")]),
    (ErrorPrototype, &error_prototype("Error")),
    (ErrorPrototype, &[leaf("toString", 0, "error::to_string")]),
    (ErrorPrototype, &[getter("stack", "error::get_stack").leaf(), setter("stack", "error::set_stack").leaf()]),
    (EvalError, &[error("EvalError", EvalErrorPrototype)]),
    (EvalErrorPrototype, &error_prototype("EvalError")),
    (RangeError, &[error("RangeError", RangeErrorPrototype)]),
    (RangeErrorPrototype, &error_prototype("RangeError")),
    (ReferenceError, &[error("ReferenceError", ReferenceErrorPrototype)]),
    (ReferenceErrorPrototype, &error_prototype("ReferenceError")),
    (SyntaxError, &[error("SyntaxError", SyntaxErrorPrototype)]),
    (SyntaxErrorPrototype, &error_prototype("SyntaxError")),
    (TypeError, &[error("TypeError", TypeErrorPrototype)]),
    (TypeErrorPrototype, &error_prototype("TypeError")),
    (UriError, &[error("URIError", UriErrorPrototype)]),
    (UriErrorPrototype, &error_prototype("URIError")),
    (AggregateError, &[AGGREGATE_ERROR.variant(AggregateErrorPrototype as u8)]),
    (AggregateErrorPrototype, &error_prototype("AggregateError")),
    (SuppressedError, &[SUPPRESSED_ERROR.variant(SuppressedErrorPrototype as u8)]),
    (SuppressedErrorPrototype, &error_prototype("SuppressedError")),
];

const AGGREGATE_ERROR: Property = constructor("AggregateError", 2, "error::construct_aggregate");
const SUPPRESSED_ERROR: Property = constructor("SuppressedError", 3, "error::construct_suppressed").leaf();

const GLOBAL: &[Property] = &[
    number("Infinity", f64::INFINITY),
    number("NaN", f64::NAN),
    undefined("undefined"),
    leaf("eval", 1, "eval::indirect").variant(EVAL),
    leaf("isFinite", 1, "global::is_finite"),
    leaf("isNaN", 1, "global::is_nan"),
    leaf("parseFloat", 1, "global::parse_float"),
    leaf("parseInt", 2, "global::parse_int"),
    leaf("decodeURI", 1, "uri::decode").variant(1),
    leaf("decodeURIComponent", 1, "uri::decode"),
    leaf("encodeURI", 1, "uri::encode").variant(1),
    leaf("encodeURIComponent", 1, "uri::encode"),
    leaf("escape", 1, "uri::escape"),
    leaf("unescape", 1, "uri::unescape"),
];

/// A descriptor's fields are looked up, and may be inherited from any object.
const DESCRIPTOR: &[&str] = &["get", "set"];

const OBJECT: &[Property] = &[
    constructor("Object", 1, "object::construct").leaf(),
    leaf("assign", 2, "object::assign"),
    leaf("create", 2, "object::create").looks_up(DESCRIPTOR),
    leaf("defineProperties", 2, "object::define_properties").looks_up(DESCRIPTOR),
    leaf("defineProperty", 3, "object::define_property").looks_up(DESCRIPTOR),
    method("entries", 1, "object::list").variant(2).reflects(),
    leaf("freeze", 1, "object::set_integrity").variant(1),
    method("fromEntries", 1, "object::from_entries"),
    method("getOwnPropertyDescriptor", 2, "object::get_own_property_descriptor").reflects(),
    method("getOwnPropertyDescriptors", 1, "object::get_own_property_descriptors").reflects(),
    leaf("getOwnPropertyNames", 1, "object::get_own_property_names"),
    method("getOwnPropertySymbols", 1, "object::get_own_property_symbols"),
    leaf("getPrototypeOf", 1, "object::get_prototype_of"),
    method("groupBy", 2, "object::group_by"),
    leaf("hasOwn", 2, "object::has_own"),
    leaf("is", 2, "object::is"),
    leaf("isExtensible", 1, "object::is_extensible"),
    leaf("isFrozen", 1, "object::has_integrity").variant(1),
    leaf("isSealed", 1, "object::has_integrity"),
    leaf("keys", 1, "object::list"),
    leaf("preventExtensions", 1, "object::prevent_extensions"),
    leaf("seal", 1, "object::set_integrity"),
    leaf("setPrototypeOf", 2, "object::set_prototype_of"),
    method("values", 1, "object::list").variant(1).reflects(),
];

const OBJECT_PROTOTYPE: &[Property] = &[
    leaf("hasOwnProperty", 1, "object_prototype::has_own_property"),
    leaf("isPrototypeOf", 1, "object_prototype::is_prototype_of"),
    leaf("propertyIsEnumerable", 1, "object_prototype::property_is_enumerable"),
    leaf("toLocaleString", 0, "object_prototype::to_locale_string"),
    leaf("toString", 0, "object_prototype::to_string"),
    leaf("valueOf", 0, "object_prototype::value_of"),
    getter("__proto__", "object_prototype::get_proto").leaf(),
    setter("__proto__", "object_prototype::set_proto").leaf(),
    leaf("__defineGetter__", 2, "object_prototype::define_accessor"),
    leaf("__defineSetter__", 2, "object_prototype::define_accessor").variant(1),
    method("__lookupGetter__", 1, "object_prototype::look_up_accessor").reflects(),
    method("__lookupSetter__", 1, "object_prototype::look_up_accessor").variant(1).reflects(),
];

const FUNCTION_PROTOTYPE: &[Property] = &[
    number("length", 0.0).attributes(CONFIGURABLE),
    text("name", "").attributes(CONFIGURABLE),
    restricted("arguments"),
    restricted("caller"),
    leaf("apply", 2, "function::apply"),
    leaf("bind", 1, "function::bind"),
    leaf("call", 1, "function::call"),
    leaf("toString", 0, "function::to_string"),
    leaf("@@hasInstance", 1, "function::has_instance").variant(HAS_INSTANCE).attributes(0),
];

const REFLECT: &[Property] = &[
    leaf("apply", 3, "reflect::apply"),
    leaf("construct", 2, "reflect::construct"),
    leaf("defineProperty", 3, "reflect::define_property").looks_up(DESCRIPTOR),
    leaf("deleteProperty", 2, "reflect::delete_property"),
    method("get", 2, "reflect::get").reflects(),
    method("getOwnPropertyDescriptor", 2, "reflect::get_own_property_descriptor").reflects(),
    leaf("getPrototypeOf", 1, "reflect::get_prototype_of"),
    leaf("has", 2, "reflect::has"),
    leaf("isExtensible", 1, "reflect::is_extensible"),
    method("ownKeys", 1, "reflect::own_keys"),
    leaf("preventExtensions", 1, "reflect::prevent_extensions"),
    method("set", 3, "reflect::set").reflects(),
    leaf("setPrototypeOf", 2, "reflect::set_prototype_of"),
    tag("Reflect"),
];

const SYMBOL: &[Property] = &[
    constructor("Symbol", 0, "symbol::construct").leaf(),
    leaf("for", 1, "symbol::for_key"),
    leaf("keyFor", 1, "symbol::key_for"),
    symbol("asyncDispose"),
    symbol("asyncIterator"),
    symbol("dispose"),
    symbol("hasInstance"),
    symbol("isConcatSpreadable"),
    symbol("iterator"),
    symbol("match"),
    symbol("matchAll"),
    symbol("replace"),
    symbol("search"),
    symbol("species"),
    symbol("split"),
    symbol("toPrimitive"),
    symbol("toStringTag"),
    symbol("unscopables"),
];

const SYMBOL_PROTOTYPE: &[Property] = &[
    getter("description", "symbol::description").leaf(),
    leaf("toString", 0, "symbol::to_string"),
    leaf("valueOf", 0, "symbol::value_of"),
    leaf("@@toPrimitive", 1, "symbol::value_of").attributes(CONFIGURABLE),
    tag("Symbol"),
];
