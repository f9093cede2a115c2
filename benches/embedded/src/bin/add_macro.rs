#[path = "../timing.rs"]
mod timing;

porf::porf_js! {
    function add(a, b) { return a + b; }
}

fn main() {
    timing::report(|a, b| add(a, b).and_then(f64::try_from).expect("a sum"));
}
