porf::porf_js! {
    declare function tick(): void;
    function run(): void { tick(); }
}

struct Clock;

impl Host for Clock {
    fn tick(&self, js: Context<'_>) -> porf::Result<()> {
        std::thread::scope(|scope| scope.spawn(move || js.run()).join().unwrap())
    }
}

fn main() {}
