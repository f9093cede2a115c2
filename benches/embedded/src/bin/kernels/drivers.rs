// Included once for each route. The compiler sees none of these arguments.

use std::hint::black_box;

use porf::{Clamped, Result};

/// The generator that the JS programs use, which gives numbers below `MODULUS`.
fn lehmer(mut seed: u64) -> impl FnMut() -> u64 {
    move || {
        seed = seed * 48271 % MODULUS;
        seed
    }
}

const MODULUS: u64 = 2147483647;

pub fn blur() -> Result<()> {
    let (width, height): (u32, u32) = black_box((800, 600));
    let mut image = vec![0; (width * height * 4) as usize];
    let mut next = image.clone();
    blur::test_card(Clamped(&mut image), width, height)?;
    for _ in 0..9 {
        blur::blur(Clamped(&image), Clamped(&mut next), width, height)?;
        std::mem::swap(&mut image, &mut next);
    }
    println!("checksum {}", blur::checksum(Clamped(&image))?);
    Ok(())
}

pub fn crc32() -> Result<()> {
    let mut seed = 7u32;
    let mut data = black_box(vec![0u8; 1 << 20]);
    data.fill_with(|| {
        seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
        (seed >> 24) as u8
    });
    let (mut crc, mut hash) = black_box((0u32, 1u32));
    for _ in 0..200 {
        crc = crc32::crc32(&data, crc)?.try_into()?;
        hash = crc32::hash32(&data, hash)?.try_into()?;
        data[crc as usize % (1 << 20)] ^= hash as u8;
    }
    println!("crc {crc:08x}\nhash {hash:08x}");
    Ok(())
}

pub fn fib() -> Result<()> {
    println!("{}", fib::fib(black_box(40))?);
    Ok(())
}

pub fn levenshtein() -> Result<()> {
    let mut random = lehmer(black_box(1357));
    let mut text = || (0..40 + random() % 80).map(|_| char::from(b"etaoinsh"[random() as usize % 8])).collect();
    let texts: Vec<String> = (0..170).map(|_| text()).collect();
    let (mut total, mut closest) = (0, u32::MAX);
    for (i, a) in texts.iter().enumerate() {
        for b in &texts[i + 1..] {
            let distance: u32 = levenshtein::distance(a, b)?.try_into()?;
            total += distance;
            closest = closest.min(distance);
        }
    }
    println!("total {total}\nclosest {closest}");
    Ok(())
}

pub fn mandelbrot() -> Result<()> {
    println!("{}", mandelbrot::survey(black_box(1600), black_box(1200), black_box(600))?);
    Ok(())
}

pub fn matmul() -> Result<()> {
    let n: usize = black_box(360);
    let mut random = lehmer(20011);
    let scale = (12.0 / n as f64).sqrt();
    let mut matrix = || (0..n * n).map(|_| (random() as f64 / MODULUS as f64 - 0.5) * scale).collect::<Vec<_>>();
    let mut product = matrix();
    for _ in 0..7 {
        let mut next = vec![0.0; n * n];
        matmul::multiply(&product, &matrix(), &mut next, n)?;
        product = next;
    }
    println!("trace {:.8}", product.iter().step_by(n + 1).sum::<f64>());
    println!("norm {:.8}", product.iter().map(|value| value * value).sum::<f64>().sqrt());
    Ok(())
}

pub fn nbody() -> Result<()> {
    println!("{}", nbody::simulate(black_box(24), black_box(280_000), black_box(0.0001))?);
    Ok(())
}

pub fn sieve() -> Result<()> {
    println!("{}", sieve::survey(black_box(75), black_box(1_000_000), black_box(10_000))?);
    Ok(())
}
