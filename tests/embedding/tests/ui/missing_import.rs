porf::porf_js! {
    import { marked } from "marked";
}

fn main() {}
