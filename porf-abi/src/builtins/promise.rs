//! `Promise`, generators, async functions and disposable stacks.

use super::property::*;
use crate::functions::language::code;
use crate::intrinsics::Intrinsic::{self, *};

/// What resolving a promise looks up. Whatever reaches `Promise` links its constructor, and so these.
const RESOLUTION: &[&str] = &["then", "@@species"];

/// A function that makes or resolves promises.
const fn promising(name: &'static str, length: u8, path: &'static str) -> Property {
    method(name, length, path).leaf().looks_up(RESOLUTION).makes(&[Promise])
}

const fn combinator(name: &'static str, variant: u8) -> Property {
    promising(name, 1, "promise::combinators::combine")
        .variant(variant)
        .looks_up(&["resolve", "then", "@@iterator", "next", "return"])
        .makes(&[Promise, ArrayIteratorPrototype])
}

const fn dynamic(name: &'static str, code: i32) -> Property {
    constructor(name, 1, "function::dynamic").variant(code as u8)
}

const fn link(name: &'static str, target: Intrinsic) -> Property {
    object(name, target).attributes(CONFIGURABLE)
}

/// `next`, `return` or `throw`.
const fn request(name: &'static str, path: &'static str, variant: u8) -> Property {
    method(name, 1, path).variant(variant).leaf()
}

const fn async_request(name: &'static str, path: &'static str, variant: u8) -> Property {
    promising(name, 1, path).variant(variant)
}

pub const TABLE: Table = &[
    (
        Promise,
        &[
            constructor("Promise", 1, "promise::methods::construct").leaf().looks_up(RESOLUTION),
            combinator("all", 0),
            combinator("allSettled", 1),
            combinator("any", 2),
            combinator("race", 3),
            promising("resolve", 1, "promise::methods::resolve"),
            promising("reject", 1, "promise::methods::reject"),
            promising("try", 1, "promise::methods::attempt"),
            promising("withResolvers", 0, "promise::methods::with_resolvers"),
            species(),
        ],
    ),
    (
        PromisePrototype,
        &[
            promising("then", 2, "promise::methods::then"),
            promising("catch", 1, "promise::methods::catch"),
            promising("finally", 1, "promise::methods::finally"),
            tag("Promise"),
        ],
    ),
    (GeneratorFunction, &[dynamic("GeneratorFunction", code::GENERATOR_FUNCTION)]),
    (
        GeneratorFunctionPrototype,
        &[link("prototype", GeneratorPrototype), link("constructor", GeneratorFunction), tag("GeneratorFunction")],
    ),
    (
        GeneratorPrototype,
        &[
            link("constructor", GeneratorFunctionPrototype),
            request("next", "generator::request", next_variant(GeneratorPrototype)),
            request("return", "generator::request", 1),
            request("throw", "generator::request", 2),
            tag("Generator"),
        ],
    ),
    (AsyncFunction, &[dynamic("AsyncFunction", code::ASYNC_FUNCTION)]),
    (AsyncFunctionPrototype, &[link("constructor", AsyncFunction), tag("AsyncFunction")]),
    (AsyncGeneratorFunction, &[dynamic("AsyncGeneratorFunction", code::ASYNC_GENERATOR_FUNCTION)]),
    (
        AsyncGeneratorFunctionPrototype,
        &[
            link("prototype", AsyncGeneratorPrototype),
            link("constructor", AsyncGeneratorFunction),
            tag("AsyncGeneratorFunction"),
        ],
    ),
    (
        AsyncGeneratorPrototype,
        &[
            link("constructor", AsyncGeneratorFunctionPrototype),
            async_request("next", "async_generator::request", 0),
            async_request("return", "async_generator::request", 1),
            async_request("throw", "async_generator::request", 2),
            tag("AsyncGenerator"),
        ],
    ),
    (
        AsyncIteratorPrototype,
        &[
            method("@@asyncIterator", 0, "function::return_this").leaf(),
            promising("@@asyncDispose", 0, "async_generator::dispose").looks_up(&["return", "then"]),
        ],
    ),
    (
        AsyncFromSyncIteratorPrototype,
        &[
            async_request("next", "async_from_sync::request", 0),
            async_request("return", "async_from_sync::request", 1),
            async_request("throw", "async_from_sync::request", 2),
        ],
    ),
    (DisposableStack, &[constructor("DisposableStack", 0, "disposable::construct")]),
    (
        DisposableStackPrototype,
        &[
            method("use", 1, "disposable::use_resource"),
            method("dispose", 0, "disposable::dispose"),
            getter("disposed", "disposable::disposed"),
            method("adopt", 2, "disposable::adopt"),
            method("defer", 1, "disposable::defer"),
            method("move", 0, "disposable::move_resources"),
            tag("DisposableStack"),
            alias("@@dispose", DisposableStackPrototype, "dispose"),
        ],
    ),
    (AsyncDisposableStack, &[constructor("AsyncDisposableStack", 0, "disposable::construct").variant(1)]),
    (
        AsyncDisposableStackPrototype,
        &[
            method("use", 1, "disposable::use_resource").variant(1),
            promising("disposeAsync", 0, "disposable::dispose_async").variant(1),
            getter("disposed", "disposable::disposed").variant(1),
            method("adopt", 2, "disposable::adopt").variant(1),
            method("defer", 1, "disposable::defer").variant(1),
            method("move", 0, "disposable::move_resources").variant(1),
            tag("AsyncDisposableStack"),
            alias("@@asyncDispose", AsyncDisposableStackPrototype, "disposeAsync"),
        ],
    ),
];
