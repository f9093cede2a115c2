fn main() {
    porf_build::Build::new().file("js/collatz.js").compile("collatz");
}
