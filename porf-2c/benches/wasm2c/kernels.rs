//! Ordinary Rust library code, to be built for `wasm32-unknown-unknown` by `compare.sh`.

use std::collections::BTreeMap;
use std::hint::black_box;

#[unsafe(no_mangle)]
pub extern "C" fn run(kernel: u32) -> u64 {
    let mut state = 88_172_645_463_325_252_u64;
    let noise = std::iter::repeat_with(|| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    });
    match kernel {
        0 => sort(noise),
        1 => tree(noise),
        2 => format_and_parse(noise),
        _ => multiply_matrices(black_box(160)),
    }
}

fn sort(noise: impl Iterator<Item = u64>) -> u64 {
    let mut numbers: Vec<u32> = noise.take(200_000).map(|number| number as u32).collect();
    numbers.sort();
    numbers[777].into()
}

fn tree(noise: impl Iterator<Item = u64>) -> u64 {
    let mut counts = BTreeMap::new();
    noise.take(100_000).for_each(|number| *counts.entry(number % 30_000).or_insert(0_u64) += 1);
    counts.len() as u64
}

fn format_and_parse(noise: impl Iterator<Item = u64>) -> u64 {
    let texts = noise.take(20_000).map(|number| ((number % 1_000_000) as f64 / 7.0).to_string());
    texts.map(|text| text.parse::<f64>().unwrap()).sum::<f64>() as u64
}

fn multiply_matrices(n: usize) -> u64 {
    let a: Vec<f64> = (0..n * n).map(|at| at as f64).collect();
    let cell = |at: usize| (0..n).map(|k| a[at / n * n + k] * a[k * n + at % n]).sum::<f64>();
    (0..n * n).map(cell).sum::<f64>() as u64
}
