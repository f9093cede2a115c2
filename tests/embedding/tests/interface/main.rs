//! Declared types, handles, callbacks, futures and limits.

#![forbid(unsafe_code)]

mod awkward_names;
mod callbacks;
mod classes;
mod declared;
mod futures;
mod handles;
mod limits;
mod misuse;
mod serde_types;

use porf_embedding_tests::shop;

/// One that finds any value which a conversion hides from the collector.
fn stressed() -> porf::Result<shop::Instance> {
    shop::Instance::with_options(porf::Options::new().collect_always())
}

#[track_caller]
fn failure<T>(result: porf::Result<T>) -> String {
    result.err().expect("an error").to_string()
}
