//! Prints the C for a module, given as binary or text: `cargo run -p porf-2c --example translate -- module.wat`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("expected the path of a .wasm or .wat file")?;
    let output = porf_2c::translate(&wat::parse_file(path)?, &porf_2c::Options::default())?;
    print!("{}", output.units[0].source);
    Ok(())
}
