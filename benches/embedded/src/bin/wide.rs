//! Times a family of `benches/wide` with one call from Rust for each run, and prints what the family's program does.

use std::time::{Duration, Instant};

porf::include_js!(wide);

const BATCH: Duration = Duration::from_millis(2);
const BATCHES: usize = 3;

fn main() -> porf::Result<()> {
    let family = std::env::args().nth(1).expect("the name of a family");
    let mut js = wide::Instance::new()?;
    for name in js.names(&family)? {
        for size in js.sizes()? {
            let is_async = js.prepare(&family, &name, size)?;
            let result = js.result().wait()?;
            let mut batch = |count: u32| {
                let start = Instant::now();
                (0..count).try_for_each(|_| if is_async { js.run_async().wait() } else { js.run() })?;
                porf::Result::Ok(start.elapsed())
            };
            let mut count = 1;
            while batch(count)? < BATCH {
                count *= 2;
            }
            let best = (0..BATCHES).try_fold(Duration::MAX, |best, _| batch(count).map(|time| time.min(best)))?;
            println!("{name}\t{size}\t{result}\t{}", best.as_secs_f64() * 1e9 / f64::from(count));
        }
    }
    Ok(())
}
