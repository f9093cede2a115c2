//! Times what it costs to cross between Rust and `crossings.js`. Each engine's program includes this file.

#![allow(dead_code, reason = "not every program times every row")]

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

const CALLS_TO_RUST: u32 = 100_000;

/// The work of one row, checked against what it must give. It prints the row's name and its best nanoseconds. An
/// argument to the program picks the rows whose names contain it.
pub fn time<T: PartialEq + Debug>(name: &str, count: u32, expected: &T, mut work: impl FnMut() -> T) {
    if std::env::args().nth(1).is_some_and(|wanted| !name.contains(&wanted)) {
        return;
    }
    assert!(work() == *expected, "{name} gives another result");
    let mut round = |times: u32| {
        let start = Instant::now();
        (0..times).for_each(|_| drop(black_box(work())));
        start.elapsed()
    };
    let times = (0..30).map(|power| 1 << power).find(|&times| round(times) > Duration::from_millis(10)).unwrap_or(1);
    let best = (0..7).map(|_| round(times)).min().unwrap_or_default();
    println!("{name}\t{}", best.as_secs_f64() * 1e9 / f64::from(times) / f64::from(count));
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Person {
    pub id: u32,
    pub name: String,
    pub email: String,
    pub score: f64,
    pub active: bool,
}

pub fn people(count: u32, score: f64) -> Vec<Person> {
    let person =
        |id| Person { id, name: format!("Person {id}"), email: format!("p{id}@example.org"), score, active: true };
    (0..count).map(person).collect()
}

/// Calls the JS function of the same name.
pub trait Engine {
    fn add(&mut self, a: f64, b: f64) -> f64;
    fn exclaim(&mut self, text: &str) -> String;
    fn call_rust(&mut self, count: u32) -> f64;
    fn sum(&mut self, values: &[f64]) -> f64;
    fn reversed(&mut self, values: &[f64]) -> Vec<f64>;
    fn later(&mut self, value: f64) -> f64;
    /// Gives the means to call `advance` on a new `Counter`.
    fn counter(&mut self) -> impl FnMut(f64) -> f64;
    /// Makes an instance of the whole file, calls `add` in it, and drops it.
    fn add_in_new_instance(&mut self, a: f64, b: f64) -> f64;
}

pub fn run(js: &mut impl Engine) {
    time("numbers in and out", 1, &3.5, || js.add(black_box(1.5), black_box(2.0)));
    for (name, text) in [
        ("20-byte string in and out", "twenty bytes of text".into()),
        ("1 MB of ASCII in and out", "twenty bytes of text".repeat(50_000)),
        ("1 MB of other text in and out", "Grüße 世界 🦀!".repeat(50_000)),
    ] {
        time(name, 1, &format!("{text}!"), || js.exclaim(black_box(&text)));
    }
    time("call from JS to Rust", CALLS_TO_RUST, &CALLS_TO_RUST.into(), || js.call_rust(CALLS_TO_RUST));

    let values: Vec<_> = (0..1_000_000).map(f64::from).collect();
    let sum = values.iter().sum();
    time("sum of a 1,000,000-element slice", 1, &sum, || js.sum(black_box(&values)));
    time("the same as a Rust loop", 1, &sum, || black_box(&values).iter().sum());
    let backwards = values[..100_000].iter().rev().copied().collect();
    time("100,000-number array in and out", 1, &backwards, || js.reversed(&values[..100_000]));

    time("async call", 1, &2.0, || js.later(1.0));
    time("new instance, one call, drop", 1, &3.0, || js.add_in_new_instance(1.0, 2.0));
    let mut advance = js.counter();
    time("method of a class", 1, &0.0, || advance(black_box(0.0)));
}

pub trait SerdeEngine {
    fn promote_untyped<T: serde::Serialize + serde::de::DeserializeOwned>(&mut self, people: &T) -> T;
}

pub fn run_serde(js: &mut impl SerdeEngine) {
    let (before, after) = (people(10_000, 1.5), people(10_000, 2.5));
    time("five fields in and out, serde", 1, &after[0], || js.promote_untyped(&before[0]));
    time("10,000 of those, serde", 1, &after, || js.promote_untyped(&before));
}
