//! JS in the middle of a Rust file. It is compiled with the crate, so there is no engine in the program.

porf::porf_js! {
    function add(a, b) { return a + b; }

    function mean(values) {
        if (values.length === 0) throw new RangeError("the mean of nothing");
        let sum = 0;
        for (const value of values) sum += value;
        return sum / values.length;
    }
}

// Rust cannot read a template literal as tokens, so this one stands in a raw string.
porf::porf_js! { r#"
    function formatPrice(cents, currency) {
        return `${(cents / 100).toFixed(2)} ${currency}`;
    }
"# }

fn main() -> porf::Result<()> {
    println!("add(1, 2) = {:?}", add(1, 2)?);
    println!("add(\"1\", 2) = {:?}", add("1", 2)?);

    let average: f64 = mean(&[2.0, 3.0, 7.0])?.try_into()?;
    println!("mean([2, 3, 7]) = {average}");
    if let Err(error) = mean(&[0.0; 0]) {
        println!("mean([]) throws {error}");
    }

    let price: String = format_price(1999, "€")?.try_into()?;
    println!("formatPrice(1999, \"€\") = {price}");
    Ok(())
}
