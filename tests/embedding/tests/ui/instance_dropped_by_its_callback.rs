porf::porf_js! { mod js { function run(action: () => void): void { action(); } } }

fn main() {
    let mut instance = js::Instance::new().unwrap();
    let _ = instance.run(|| Ok(instance = js::Instance::new()?));
}
