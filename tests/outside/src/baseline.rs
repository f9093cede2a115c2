//! What any library that uses Rust's standard library weighs.

#[no_mangle]
pub extern "C" fn plugin_fib(n: f64) -> f64 {
    std::hint::black_box(vec![n])[n as usize]
}
