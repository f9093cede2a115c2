use std::path::Path;
use std::{env, fs};

fn compile(file: &str, name: &str) {
    let mut build = porf_build::Build::new();
    // `porf native` tests the same code with the C compiler's optimiser, which takes most of the time.
    build.cc().opt_level(0);
    build.file(file).compile(name);
}

fn main() {
    println!("cargo::rerun-if-changed=package-lock.json");
    if env::var_os("CARGO_FEATURE_INSTALLED").is_none() {
        return;
    }
    compile("../../examples/markdown/js/render.js", "markdown");
    porf_build::Build::new().file("js/letters.js").compile("letters");

    let files = fs::read_dir(".").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut drivers: Vec<_> = files.filter(|file| file.ends_with(".mjs")).collect();
    drivers.sort();
    let mut list = String::new();
    for file in drivers {
        let name = file.trim_end_matches(".mjs").replace('-', "_");
        compile(&file, &name);
        list += &format!("{file:?} => {name},");
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("drivers.rs"), format!("drivers!({list});")).unwrap();
}
