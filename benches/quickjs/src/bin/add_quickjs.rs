#[path = "../../../embedded/src/timing.rs"]
mod timing;

use rquickjs::{Context, Function, Runtime};

fn main() -> rquickjs::Result<()> {
    let runtime = Runtime::new()?;
    Context::full(&runtime)?.with(|context| {
        context.eval::<(), _>(include_str!("../../../embedded/js/add.js"))?;
        let add: Function = context.globals().get("add")?;
        timing::report(|a, b| add.call((a, b)).expect("a sum"));
        Ok(())
    })
}
