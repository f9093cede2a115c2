//! Finds the longest Collatz sequence that starts below a million.
//!
//! Each of rayon's threads gets its own JS instance at its first call, so the threads share nothing and take no locks.

use rayon::prelude::*;

porf::include_js!(collatz);

const CHUNK: usize = 10_000;

fn main() -> porf::Result<()> {
    let mut steps = vec![0u16; 999_999];
    steps
        .par_chunks_mut(CHUNK)
        .enumerate()
        .try_for_each(|(index, chunk)| collatz::fill_steps(chunk, 1 + index * CHUNK).map(drop))?;

    if let Some((most, start)) = steps.iter().zip(1..).max() {
        println!("{start} takes {most} steps to reach 1.");
    }
    Ok(())
}
