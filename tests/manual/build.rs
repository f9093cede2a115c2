use std::error::Error;
use std::path::Path;
use std::{env, fs};

use porf_build::{Build, cc};

mod building {
    pub fn main() {
        porf_build::Build::new().file("js/kernels.js").compile("kernels");
        porf_build::Build::new().files(["js/rules.js", "js/messages.js"]).compile("validation");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    building::main();
    for name in ["shop", "pages", "closures", "typed"] {
        Build::new().file(format!("js/{name}.ts")).compile(name);
    }
    Build::new().files(["js/calling.js", "js/walk.js"]).memcpy(true).opt_level(1).compile("calling");
    Build::new().file("js/endless.js").interruptible(true).optimise(false).compile("rules");
    Build::new().file("js/upper.js").allow_system().compile("upper");
    Build::new().file("js/geometry.js").symbol_prefix("geometry").compile("geometry");
    porf_build::Build::new()
        .define("process.env.NODE_ENV", "'development'")
        .define("DEBUG", "false")
        .file("js/defines.js")
        .compile("defines");
    Build::new()
        .file("js/words.js")
        .profile("js/words.profile")
        .train(env::var_os("CARGO_FEATURE_TRAIN").is_some())
        .compile("words");
    Build::new().file("js/words.js").profile("js/absent.profile").train(true).compile("training");
    let mut bits = Build::new();
    // SAFETY: the blocks touch only eight floats, and the one test that calls them passes as many.
    unsafe { bits.allow_inline_wasm() }.file("js/bits.ts").compile("bits");

    let refusal = |build: &mut Build| build.secure(true).try_compile("refused").unwrap_err().to_string();
    assert!(refusal(Build::new().file("js/upper.js").allow_system()).contains("a secure build"));
    assert!(refusal(&mut bits).contains("a secure build"));

    let (sources, out_dir) = (env::current_dir()?.join("c"), env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=c");
    env::set_current_dir(&out_dir)?;
    let wasm = wat::parse_file(sources.join("module.wat"))?;
    translate(wasm.clone())?;
    let module = porf_2c::translate(&wasm, &Default::default())?;
    fs::write("module.h", module.header)?;
    fs::write("module.c", &module.units[0].source)?;
    let mut cc = cc::Build::new();
    cc.include(&out_dir).include(Path::new(&out_dir).join("porf")).define("main", "instance_example");
    cc.files([sources.join("diagonal.c"), sources.join("instance.c"), "module.c".into(), "codec.c".into()]);
    Ok(cc.try_compile("examples")?)
}

fn translate(wasm: Vec<u8>) -> Result<(), Box<dyn Error>> {
    let options = porf_2c::Options { prefix: "codec".into(), ..Default::default() };
    let output = porf_2c::translate(&wasm, &options)?; // validates first
    std::fs::write("codec.h", &output.header)?;
    for unit in &output.units {
        std::fs::write(format!("{}.c", unit.name), &unit.source)?;
    }
    Ok(())
}
