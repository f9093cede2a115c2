#[path = "../timing.rs"]
mod timing;

porf::include_js!(add);

fn main() {
    timing::report(|a, b| add::add(a, b).and_then(f64::try_from).expect("a sum"));
}
