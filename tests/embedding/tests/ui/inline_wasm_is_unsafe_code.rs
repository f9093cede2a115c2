#![forbid(unsafe_code)]

porf::porf_js! {
    unsafe { function one() { return Porffor.wasm.i32.const(1); } }
}

fn main() {}
