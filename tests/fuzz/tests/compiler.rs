//! Whatever the compiler is given, it answers with a valid program or a diagnostic, and soon.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use porf_build::steps::{Entry, EntryKind, Files, InlineWasm, Options, Profile, Program, System, rust_bindings};
use porf_fuzz::{Mutator, samples, seeds};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Says whether the text compiled. An error is a fault in porf.
fn compile(Mutant { path, text, profile }: Mutant, mut options: Options) -> Result<bool, String> {
    match profile.map(|text| Profile::parse("mutant", &text).map_err(|error| error.to_string())).transpose() {
        Ok(profile) => options.profile = profile,
        Err(_) => return Ok(false),
    }
    let mut files = Files::beside(&path);
    files.system = System::Files;
    let entry = Entry { name: path.file_name().unwrap().display().to_string(), text, kind: EntryKind::Detect };
    match Program::compile(&[entry], &mut files, &options).map_err(|error| error.to_string()) {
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

/// A source file, with a new text or with a profile.
struct Mutant {
    path: PathBuf,
    text: String,
    profile: Option<String>,
}

fn mutate_source(mutator: &mut Mutator, samples: &[(PathBuf, String)], words: &str) -> Mutant {
    let ((path, text), (_, donor)) = (mutator.pick(samples).clone(), mutator.pick(samples));
    Mutant { path, text: mutator.mutate(&text, donor, &Vec::from_iter(words.split_whitespace())), profile: None }
}

fn fuzz(name: &str, seeds: Range<u64>, make: impl Fn(&mut Mutator) -> Mutant) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&folder).unwrap();
    let (mut compiled, mut faults) = (0, Vec::new());
    for seed in seeds.clone() {
        let mutant = make(&mut Mutator::new(seed));
        let options = Options {
            exports: seed % 2 == 0,
            interruptible: seed % 7 == 0,
            inline_wasm: InlineWasm::Allowed { packages: Vec::new() },
            verify: true,
            ..Options::default()
        };
        // It stays there if the process dies.
        let kept = folder.join(format!("{name}-{seed}-{}", mutant.path.file_name().unwrap().display()));
        fs::write(&kept, mutant.profile.as_ref().unwrap_or(&mutant.text)).unwrap();
        let (sender, answer) = mpsc::channel();
        thread::spawn(move || sender.send(compile(mutant, options)));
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
    fuzz("sources", seeds(300), |mutator| mutate_source(mutator, &samples, include_str!("../js-words.txt")));
}

#[test]
fn inline_wasm() {
    let mut functions = Vec::new();
    for (path, text) in samples(&["tests/cases", "tests/errors", "examples/simd/js"]) {
        let paragraphs = text.split("\n\n").filter(|paragraph| paragraph.contains("Porffor.wasm"));
        functions.extend(paragraphs.map(|paragraph| (path.clone(), paragraph.to_owned())));
    }
    fuzz("inline-wasm", seeds(400), |mutator| mutate_source(mutator, &functions, include_str!("../wasm-words.txt")));
}

/// Each file in `profiles` was made by `porf train` from the case of its name.
#[test]
fn profiles() {
    let mut trained = Vec::new();
    for (path, text) in samples(&["tests/cases"]) {
        let profile =
            fs::read_to_string(Path::new("profiles").join(path.file_name().unwrap()).with_extension("profile"));
        trained.extend(profile.map(|profile| (path, text, profile)));
    }
    fuzz("profile", seeds(40), |mutator| {
        let ((path, text, profile), (.., donor)) = (mutator.pick(&trained).clone(), mutator.pick(&trained));
        let words = Vec::from_iter(profile.split([' ', ',', ';', '\n']));
        // Some operations get what an earlier one has seen, so that the profile parses and is wrong.
        let (mut earlier, mut wrong) = (Vec::new(), String::new());
        for line in profile.lines() {
            earlier.extend(operation(line).map(|(_, seen)| seen));
            wrong += &match operation(line).filter(|_| *mutator.pick(&[true, false, false])) {
                Some((start, _)) => format!("{start} {}\n", mutator.pick(&earlier)),
                None => format!("{line}\n"),
            };
        }
        Mutant { path, text, profile: Some(mutator.mutate(&wrong, donor, &words)) }
    });
}

/// Splits the line of an operation before what it has seen.
fn operation(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(' ')
        .filter(|_| line.split(' ').count() == 3 && !line.starts_with('#') && !line.starts_with("porf"))
}
