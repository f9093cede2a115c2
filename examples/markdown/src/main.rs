//! Markdown with maths becomes HTML, through the unmodified npm packages `marked` and `katex`.
//!
//! Run `npm install` in this folder, and then `cargo run --release`.

porf::include_js!(markdown);

fn main() -> porf::Result<()> {
    let html: String = markdown::render(include_str!("page.md"))?.try_into()?;
    print!("{html}");

    if let Err(error) = markdown::render(r"$\frac{1}$") {
        println!("<!-- {error} -->");
    }
    Ok(())
}
