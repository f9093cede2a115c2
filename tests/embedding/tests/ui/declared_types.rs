porf::porf_js! {
    interface Point { x: number }
    function scale(values: Float64Array, factor: number, origin: Point): boolean { return true; }
}

fn main() {
    let _ = scale(&[1u8], 2, &Point { x: 0.0 });
    let _ = scale(&[1.0], "2", &Point { x: 0.0 });
    let _ = scale(&[1.0], 2, &Point {});
}
