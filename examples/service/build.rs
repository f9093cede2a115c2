fn main() {
    porf_build::Build::new().file("js/rules.ts").interruptible(true).compile("rules");
}
