porf::porf_js! { function first(items) { return items[0]; } }

fn main() {
    let _ = first(vec![1.0]);
    let _ = first(&["a", "b"]);
}
