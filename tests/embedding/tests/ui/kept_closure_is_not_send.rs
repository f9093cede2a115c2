porf::porf_js! { async function later(step: () => number) {} }

fn main() {
    let shared = std::rc::Rc::new(1.0);
    let _ = later(move || Ok(*shared));
}
