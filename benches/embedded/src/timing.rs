//! Times `add(a, b)`. Every engine's program includes this file, so that their sizes differ by the engine alone.

use std::hint::black_box;
use std::time::Instant;

/// Prints the nanoseconds per call of the best of several rounds.
pub fn report(mut add: impl FnMut(f64, f64) -> f64) {
    const CALLS: u32 = 1_000_000;
    let mut round = || {
        let start = Instant::now();
        let mut total = 0;
        for i in 0..CALLS {
            total += add(black_box(f64::from(i)), black_box(2.0)) as i64;
        }
        let elapsed = start.elapsed();
        assert_eq!(total, (0..i64::from(CALLS)).map(|i| i + 2).sum());
        elapsed
    };
    let best = (0..10).map(|_| round()).min().unwrap_or_default();
    println!("{}", best.as_secs_f64() * 1e9 / f64::from(CALLS));
}
