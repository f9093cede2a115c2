//! Each function is looked up once, and every call is made inside one `Context::with`, which is rquickjs at its best.

#[path = "../../../embedded/src/crossings.rs"]
mod harness;

use rquickjs::function::This;
use rquickjs::{Context, Ctx, Function, Object, Promise, Runtime, TypedArray};

struct Functions<'js> {
    ctx: Ctx<'js>,
    add: Function<'js>,
    exclaim: Function<'js>,
    call_rust: Function<'js>,
    sum: Function<'js>,
    reversed: Function<'js>,
    later: Function<'js>,
}

fn with_instance<T>(work: impl FnOnce(Ctx<'_>) -> T) -> T {
    let runtime = Runtime::new().unwrap();
    Context::full(&runtime).unwrap().with(|ctx| {
        ctx.globals().set("addInRust", Function::new(ctx.clone(), |a: f64, b: f64| a + b)).unwrap();
        ctx.eval::<(), _>(include_str!("../../../embedded/crossings/crossings.js")).unwrap();
        work(ctx)
    })
}

fn function<'js>(ctx: &Ctx<'js>, name: &str) -> Function<'js> {
    ctx.globals().get(name).unwrap()
}

impl harness::Engine for Functions<'_> {
    fn add(&mut self, a: f64, b: f64) -> f64 {
        self.add.call((a, b)).unwrap()
    }

    fn exclaim(&mut self, text: &str) -> String {
        self.exclaim.call((text,)).unwrap()
    }

    fn call_rust(&mut self, count: u32) -> f64 {
        self.call_rust.call((count,)).unwrap()
    }

    fn sum(&mut self, values: &[f64]) -> f64 {
        self.sum.call((TypedArray::<f64>::new_copy(self.ctx.clone(), values),)).unwrap()
    }

    fn reversed(&mut self, values: &[f64]) -> Vec<f64> {
        self.reversed.call((values,)).unwrap()
    }

    fn later(&mut self, value: f64) -> f64 {
        self.later.call::<_, Promise>((value,)).unwrap().finish().unwrap()
    }

    fn counter(&mut self) -> impl FnMut(f64) -> f64 {
        let counter: Object = function(&self.ctx, "makeCounter").call(()).unwrap();
        let advance: Function = counter.get("advance").unwrap();
        move |step| advance.call((This(counter.clone()), step)).unwrap()
    }

    fn add_in_new_instance(&mut self, a: f64, b: f64) -> f64 {
        with_instance(|ctx| function(&ctx, "add").call((a, b)).unwrap())
    }
}

fn main() {
    with_instance(|ctx| {
        let names = ["add", "exclaim", "callRust", "sum", "reversed", "later"];
        let [add, exclaim, call_rust, sum, reversed, later] = names.map(|name| function(&ctx, name));
        harness::run(&mut Functions { ctx, add, exclaim, call_rust, sum, reversed, later });
    });
}
