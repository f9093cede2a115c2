porf::porf_js! {
    function area(width, height) {
        return width * ;
    }
}

fn main() {}
