porf::include_js!(kernels);

porf::porf_js! {
    import { SECOND } from "../js/constants.js";
    export function add(a, b) { return a + b * SECOND; }
}

fn main() -> porf::Result<()> {
    println!("{} {}", kernels::fib(30)?.value, add(1, 2)?.value);
    Ok(())
}
