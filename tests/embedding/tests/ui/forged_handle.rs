porf::porf_js! { class Safe {} }

fn main() {
    let _ = Safe { value: porf::Value::NULL };
}
