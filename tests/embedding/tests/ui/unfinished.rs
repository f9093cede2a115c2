porf::porf_js! {
    const total = 1 +
}

fn main() {}
