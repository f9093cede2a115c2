//! Gives the cache of compiled batches a new key whenever the translation from Wasm to C may have changed.

use std::time::{SystemTime, UNIX_EPOCH};

fn main() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("the clock is set");
    println!("cargo::rerun-if-changed=../../porf-2c/src");
    println!("cargo::rustc-env=TRANSLATOR_STAMP={}", now.as_nanos());
}
