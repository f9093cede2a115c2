porf::porf_js! { mod js { function spin() { for (;;) {} } } }

fn main() {
    let _ = js::Instance::new().unwrap().interrupter();
}
