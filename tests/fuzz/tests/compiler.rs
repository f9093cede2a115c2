//! Whatever the compiler is given, it answers with a valid program or a diagnostic, and soon.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use porf_build::steps::{Entry, EntryKind, Files, InlineWasm, Options, Program, System, rust_bindings};
use porf_fuzz::{Mutator, samples, seeds};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Says whether the text compiled. An error is a fault in porf.
fn compile(path: &Path, text: String, options: &Options) -> Result<bool, String> {
    let mut files = Files::beside(path);
    files.system = System::Files;
    let entry = Entry { name: path.file_name().unwrap().display().to_string(), text, kind: EntryKind::Detect };
    match Program::compile(&[entry], &mut files, options).map_err(|error| error.to_string()) {
        Err(message) if message.contains("porf has a bug") => Err(message),
        Err(_) => Ok(false),
        Ok(program) => {
            program.compiled.warnings.iter().for_each(|warning| _ = warning.to_string());
            // The translator validates the Wasm.
            program.to_c("mutant").map_err(|error| error.to_string())?;
            let code = rust_bindings(&program, "mutant", None).code;
            code.parse::<proc_macro2::TokenStream>().map(|_| true).map_err(|_| format!("this is not Rust:\n{code}"))
        }
    }
}

fn fuzz(name: &str, seeds: Range<u64>, samples: &[(PathBuf, String)], words: &str) {
    let words = Vec::from_iter(words.split_whitespace());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&folder).unwrap();
    let (mut compiled, mut faults) = (0, Vec::new());
    for seed in seeds.clone() {
        let mut mutator = Mutator::new(seed);
        let ((path, text), (_, donor)) = (mutator.pick(samples).clone(), mutator.pick(samples));
        let text = mutator.mutate(&text, donor, &words);
        let options = Options {
            exports: seed % 2 == 0,
            interruptible: seed % 7 == 0,
            inline_wasm: InlineWasm::Allowed { packages: Vec::new() },
            verify: true,
            ..Options::default()
        };
        // It stays there if the process dies.
        let kept = folder.join(format!("{name}-{seed}-{}", path.file_name().unwrap().display()));
        fs::write(&kept, &text).unwrap();
        let (sender, answer) = mpsc::channel();
        thread::spawn(move || sender.send(compile(&path, text, &options)));
        match answer.recv_timeout(TIME_LIMIT).map_err(|cause| (cause, kept.display())) {
            Ok(Ok(is_program)) => {
                compiled += usize::from(is_program);
                fs::remove_file(kept).unwrap();
            }
            Ok(Err(message)) => faults.push(format!("{}: {message}", kept.display())),
            Err((RecvTimeoutError::Disconnected, kept)) => faults.push(format!("{kept}: a panic")),
            Err((RecvTimeoutError::Timeout, kept)) => panic!("{kept} hangs\n{}", faults.join("\n")),
        }
    }
    println!("{name}: {compiled} of the mutants {seeds:?} compiled");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compiled >= seeds.count() / 20, "too few mutants get past the parser");
}

#[test]
fn sources() {
    let folders = ["tests/cases", "tests/errors", "tests/embedding/js", "porf-compiler/tests/variants"];
    let mut samples = samples(&folders);
    // Each of these files has many programs.
    for (path, text) in porf_fuzz::samples(&["porf-compiler/tests/syntax"]) {
        samples.extend(text.split("////").step_by(3).map(|program| (path.clone(), format!("//{program}"))));
    }
    fuzz("sources", seeds(300), &samples, include_str!("../js-words.txt"));
}

#[test]
fn inline_wasm() {
    let mut functions = Vec::new();
    for (path, text) in samples(&["tests/cases", "tests/errors", "examples/simd/js"]) {
        let paragraphs = text.split("\n\n").filter(|paragraph| paragraph.contains("Porffor.wasm"));
        functions.extend(paragraphs.map(|paragraph| (path.clone(), paragraph.to_owned())));
    }
    fuzz("inline-wasm", seeds(400), &functions, include_str!("../wasm-words.txt"));
}
