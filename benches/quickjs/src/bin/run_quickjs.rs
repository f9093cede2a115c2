//! Runs the script that its argument names, with `console.log` and promise jobs.

use rquickjs::context::EvalOptions;
use rquickjs::convert::Coerced;
use rquickjs::function::Rest;
use rquickjs::{CatchResultExt, Context, Function, Object, Runtime};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let script = std::fs::read(std::env::args_os().nth(1).ok_or("usage: run_quickjs SCRIPT")?)?;
    let runtime = Runtime::new()?;
    runtime.set_max_stack_size(4 << 20);
    let context = Context::full(&runtime)?;
    context.with(|context| -> Result<()> {
        let log = |Rest(words): Rest<Coerced<String>>| {
            println!("{}", words.into_iter().map(|word| word.0).collect::<Vec<_>>().join(" "));
        };
        let console = Object::new(context.clone())?;
        console.set("log", Function::new(context.clone(), log)?)?;
        context.globals().set("console", console)?;
        let mut options = EvalOptions::default();
        options.strict = false;
        Ok(context.eval_with_options::<(), _>(script, options).catch(&context).map_err(|error| error.to_string())?)
    })?;
    context.with(|context| context.drain_jobs().map_err(|error| error.to_string()))?;
    // Node and porf leave their heaps to the system too.
    std::process::exit(0)
}
