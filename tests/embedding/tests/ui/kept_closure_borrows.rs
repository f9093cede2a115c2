porf::porf_js! {
    /** @keeps listener */
    function listen(listener: () => number): void {}
}

fn main() {
    let local = 1.0;
    let _ = listen(|| Ok(local));
}
