porf::porf_js! {
    import { marked } from "./marked.js";
}

fn main() {}
