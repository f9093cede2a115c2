//! The baseline: a Rust function that is not inlined.

#[path = "../timing.rs"]
mod timing;

fn main() {
    timing::report(std::hint::black_box::<fn(f64, f64) -> f64>(|a, b| a + b));
}
