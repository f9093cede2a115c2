fn main() {
    porf_build::Build::new().file("js/scene.js").compile("scene");
}
