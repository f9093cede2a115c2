fn main() {
    let mut build = porf_build::Build::new();
    // SAFETY: `dot` checks the types and lengths of its arguments before it reads through them.
    unsafe { build.allow_inline_wasm() };
    build.file("js/dot.ts").compile("kernels");
}
