//! JS draws straight into a Rust buffer, which Rust saves as `spheres.png`.

use std::fs::File;
use std::time::Instant;

porf::include_js!(scene);

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut pixels = vec![0; (WIDTH * HEIGHT * 3) as usize];
    let start = Instant::now();
    let rays: u64 = scene::render(porf::Clamped(&mut pixels), WIDTH, HEIGHT)?.try_into()?;
    eprintln!("Rendered in {:.0?}.", start.elapsed());

    let mut encoder = png::Encoder::new(File::create("spheres.png")?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    println!("Traced {rays} rays in JavaScript and wrote spheres.png.");
    Ok(())
}
