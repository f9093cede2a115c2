//! Every test of 2c, in one binary so that it links once. `docs/2c.md` says how to run them.

mod compiler;
mod conformance;
mod embedding;
mod limits;
mod random;
mod refusals;
mod script;
mod snapshots;
mod units;

use porf_2c::{Options, Output};

/// Translates a module in the text format.
fn translate(text: &str, options: &Options) -> Output {
    porf_2c::translate(&wat::parse_str(text).unwrap(), options).unwrap()
}

/// The files with this extension in a folder under `tests/`, in order.
fn files(folder: &str, extension: &str) -> Vec<std::path::PathBuf> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!paths.is_empty(), "{} has no .{extension} file", folder.display());
    paths.sort();
    paths
}
