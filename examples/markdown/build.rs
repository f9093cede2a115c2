fn main() {
    porf_build::Build::new().file("js/render.js").compile("markdown");
}
