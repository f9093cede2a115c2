use porf_build::{Build, cc};

fn main() {
    for name in ["values", "state", "names", "documented", "hungry"] {
        Build::new().file(format!("js/{name}.js")).compile(name);
    }
    Build::new().file("js/shop/index.ts").compile("shop");
    Build::new().file("js/awkward.ts").compile("awkward");
    Build::new().file("js/hosted.ts").compile("hosted");
    Build::new().file("js/endless.ts").interruptible(true).compile("endless");
    Build::new().file("js/system.js").allow_system().debug(true).compile("system");
    Build::new().files(["js/first.js", "js/second.js"]).compile("scripts");

    let mut geometry = Build::new();
    geometry.cc().opt_level(1);
    geometry.file("js/geometry/index.js").symbol_prefix("geometry").compile("geometry");
    println!("cargo::rerun-if-changed=c/caller.c");
    let headers = std::path::Path::new(&std::env::var("OUT_DIR").unwrap()).join("porf");
    cc::Build::new().file("c/caller.c").include(headers).warnings_into_errors(true).compile("caller");
}
