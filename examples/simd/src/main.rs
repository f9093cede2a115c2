//! Inline Wasm by both routes: a SIMD dot product from a file, and a bit count in the macro.

porf::include_js!(kernels);

porf::porf_js! {
    // SAFETY: the block touches no memory.
    unsafe { r#"
        function countOnes(bits) {
            return Porffor.wasm`
                local.get ${bits}
                i32.from_u
                i32.popcnt`;
        }
    "# }
}

fn main() -> porf::Result<()> {
    let left: Vec<f32> = (0..1003).map(|index| (index % 7) as f32).collect();
    let right: Vec<f32> = (0..1003).map(|index| (index % 5) as f32).collect();
    println!("dot product: {}", kernels::dot(&left, &right)?);
    println!("in Rust:     {}", left.iter().zip(&right).map(|(a, b)| a * b).sum::<f32>());
    if let Err(error) = kernels::dot(&left, &right[1..]) {
        println!("refused:     {}", error.message());
    }
    println!("ones in 255: {}", count_ones(255)?);
    Ok(())
}
