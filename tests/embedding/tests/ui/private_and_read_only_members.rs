porf::porf_js! {
    class Safe {
        private code = 1;
        constructor(readonly owner: string) {}
    }
}

fn main() {
    let safe = Safe::new("Ada").unwrap();
    let _ = (safe.code(), safe.set_owner("Eve"));
}
