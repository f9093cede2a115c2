fn main() {
    porf_build::Build::new().file("js/kernels.js").compile("kernels");
}
