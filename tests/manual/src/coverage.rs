use std::fs;
use std::path::{Path, PathBuf};

/// Each has code that a test runs.
const FOLDERS: [&str; 7] = [
    "tests/manual",
    "tests/manual/c",
    "tests/manual/js",
    "tests/manual/src",
    "tests/outside",
    "tests/packages",
    "tests/packages/js",
];

fn files(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| fs::read_to_string(&path).ok().map(|text| (path, text)))
}

/// Without comments that have a line of their own, and without what rustfmt may add.
fn essence(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.flat_map(str::chars).filter(|&c| !c.is_whitespace() && c != ',').collect()
}

#[test]
fn every_example_stands_in_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let sources = Vec::from_iter(FOLDERS.iter().flat_map(|it| files(&root.join(it))).map(|(_, text)| essence(&text)));
    let mut missing = String::new();
    for (path, page) in files(&root).chain(files(&root.join("docs"))) {
        let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        for (_, code) in blocks.filter(|(language, _)| ["rust", "js", "ts", "c"].contains(language)) {
            let example = essence(code);
            let has_it = |source: &String| {
                example
                    .split("/*...*/")
                    .try_fold(source.as_str(), |rest, part| Some(rest.split_once(part)?.1))
                    .is_some()
            };
            if !sources.iter().any(has_it) {
                missing += &format!("\n{}:\n{code}", path.file_name().unwrap().display());
            }
        }
    }
    let advice = "run these in tests/manual, or open the block with `LANGUAGE output` if porf writes it";
    assert!(missing.is_empty(), "{advice}:\n{missing}");
}
