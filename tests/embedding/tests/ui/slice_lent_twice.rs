porf::porf_js! { function copy(target, source) { target[0] = source[0]; } }

fn main() {
    let mut items = [1.0];
    let _ = copy(&mut items, &items);
}
