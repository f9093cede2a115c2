porf::include_js!(kernels);

#[no_mangle]
pub extern "C" fn plugin_fib(n: f64) -> f64 {
    kernels::fib(n).map_or(f64::NAN, |result| result.value)
}
