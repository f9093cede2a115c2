porf::porf_js! {
    mod js {
        declare function tick(): void;
        function run(): void { tick(); }
    }
}

impl js::Host for () {}

fn main() {
    let _ = js::run();
}
