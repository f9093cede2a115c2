//! A program apart, since two versions of QuickJS cannot be linked together.

#[path = "../../../embedded/src/crossings.rs"]
mod harness;

use rquickjs_for_serde::{Context, Function, Runtime};

struct Promote<'js>(Function<'js>);

impl harness::SerdeEngine for Promote<'_> {
    fn promote_untyped<T: serde::Serialize + serde::de::DeserializeOwned>(&mut self, people: &T) -> T {
        let people = rquickjs_serde::to_value(self.0.ctx().clone(), people).unwrap();
        rquickjs_serde::from_value(self.0.call((people,)).unwrap()).unwrap()
    }
}

fn main() -> rquickjs_for_serde::Result<()> {
    let runtime = Runtime::new()?;
    Context::full(&runtime)?.with(|ctx| {
        ctx.eval::<(), _>(include_str!("../../../embedded/crossings/crossings.js"))?;
        harness::run_serde(&mut Promote(ctx.globals().get("promoteUntyped")?));
        Ok(())
    })
}
