porf::porf_js! { r#"
    function one() { return Porffor.wasm`i32.const 1`; }
"# }

fn main() {}
