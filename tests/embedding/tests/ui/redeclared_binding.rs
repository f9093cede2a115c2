porf::porf_js! {
    let größe = 0; let größe = 1;
}

fn main() {}
