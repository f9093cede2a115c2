//! Each file in `tests/ui` must fail to compile, with the messages in the `.stderr` file beside it. And whatever
//! `porf_js!` is given, it answers with valid Rust or a message.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use porf_fuzz::Mutator;

fn main() {
    let paths = fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let trials = cases.map(|path| Trial::test(path.file_stem().unwrap().display().to_string(), move || check(&path)));
    libtest_mimic::run(&Arguments::from_args(), trials.chain([Trial::test("mutants", mutants)]).collect()).exit();
}

/// Calls rustc itself, because a cargo project of its own would build the whole compiler again.
fn rustc(path: &Path) -> Result<Output, Failed> {
    let libraries = env::current_exe()?.with_file_name("");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--emit=metadata", "--error-format=short", "--out-dir", env!("CARGO_TARGET_TMPDIR")]);
    rustc.arg(format!("-Ldependency={}", libraries.display()));
    rustc.arg(format!("--extern=porf={}", newest_porf(&libraries)?.display()));
    Ok(rustc.arg(path.file_name().unwrap()).current_dir(path.parent().unwrap()).output()?)
}

fn check(path: &Path) -> Result<(), Failed> {
    let output = rustc(path)?;
    if output.status.success() {
        return Err("it compiled".into());
    }

    let (found, expected) = (String::from_utf8(output.stderr)?, path.with_extension("stderr"));
    if env::var_os("BLESS").is_some() {
        fs::write(&expected, &found)?;
    }
    let expected = fs::read_to_string(expected)?;
    if found == expected { Ok(()) } else { Err(format!("{found}--- expected ---\n{expected}").into()) }
}

/// Uses of the macro in each of its forms, as far as Rust can split them into tokens.
fn mutant(seed: u64, samples: &[String]) -> Option<String> {
    let words = include_str!("../../fuzz/js-words.txt").split_whitespace();
    let words =
        Vec::from_iter(words.chain(["/** é */", "/// a\n", "//! b\n", "#[doc]", "r#a", "'a", "b\"c\"", "unsafe"]));
    let mut mutator = Mutator::new(seed);
    let (text, donor) = (mutator.pick(samples), mutator.pick(samples));
    let js = mutator.mutate(text, donor, &words);
    let forms = ["JS", "JS", "pub mod inner { JS }", "#![interruptible] JS", "unsafe { JS }", "r###\"JS\"###"];
    let input = mutator.pick(&forms).replace("JS", &(js + "\n"));
    input.parse::<proc_macro2::TokenStream>().ok()?;
    Some(format!("pub mod seed_{seed} {{ porf::porf_js! {{\n{input}}} }}\n"))
}

fn mutants() -> Result<(), Failed> {
    let files = porf_fuzz::samples(&["tests/embedding/js", "tests/embedding/js/shop", "porf-compiler/tests/variants"]);
    let samples = Vec::from_iter(files.iter().flat_map(|(_, text)| text.split("\n\n").map(String::from)));
    let (mut tried, mut faults) = (0, Vec::new());
    for seeds in Vec::from_iter(porf_fuzz::seeds(100)).chunks(100) {
        let uses = Vec::from_iter(seeds.iter().filter_map(|&seed| mutant(seed, &samples)));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutants_{}.rs", seeds[0]));
        fs::write(&path, uses.concat() + "compile_error!(\"the end\");\nfn main() {}\n")?;
        let messages = String::from_utf8(rustc(&path)?.stderr)?;
        // Only rustc's own errors have codes.
        let is_fault = |line: &&str| ["panicked", "has a bug", "error[E0"].iter().any(|sign| line.contains(sign));
        let found = Vec::from_iter(messages.lines().filter(is_fault).map(String::from));
        if found.is_empty() {
            fs::remove_file(path)?;
        }
        faults.extend(found);
        tried += if messages.contains("error: the end") { uses.len() } else { 0 };
    }
    println!("the macro was given {tried} mutants");
    if tried > 0 && faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// Cargo has just brought this test's `porf` up to date, so the newest is built from today's sources.
fn newest_porf(libraries: &Path) -> Result<PathBuf, Failed> {
    let is_porf = |name: &str| name.starts_with("libporf-") && name.ends_with(".rlib");
    let entries = fs::read_dir(libraries)?.flatten().filter(|entry| is_porf(&entry.file_name().to_string_lossy()));
    let newest = entries.max_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
    Ok(newest.ok_or("the porf crate has not been built")?.path())
}
