//! Beside each `tests/variants/NAME.js` is `NAME.ir`: the variants that it compiles to, so that a change in the
//! optimiser shows as a diff. Run with `BLESS=1` to rewrite them.

use std::fs;
use std::path::Path;

use porf_compiler::{Entry, EntryKind, Loader, Options, compile};

struct NoImports;

impl Loader for NoImports {
    fn resolve(&mut self, specifier: &str, _: &str) -> Result<String, String> {
        Err(format!("there is no `{specifier}`"))
    }

    fn load(&mut self, name: &str) -> Result<String, String> {
        Err(format!("there is no `{name}`"))
    }
}

fn variants(text: String) -> String {
    let entry = Entry { name: "test.js".into(), kind: EntryKind::Detect, text };
    let options =
        Options { exports: entry.text.contains("export "), verify: true, print_ir: true, ..Options::default() };
    let ir = compile(&[entry], &mut NoImports, &options).unwrap_or_else(|errors| panic!("{}", errors[0])).ir;
    ir[ir.find("fn variant").expect("nothing was specialised")..].to_owned()
}

#[test]
fn snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/variants");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut stale = Vec::new();
    for source in paths.filter(|path| path.extension().is_some_and(|extension| extension == "js")) {
        let (snapshot, actual) = (source.with_extension("ir"), variants(fs::read_to_string(&source).unwrap()));
        if std::env::var_os("BLESS").is_some() {
            fs::write(snapshot, actual).unwrap();
        } else if fs::read_to_string(&snapshot).unwrap_or_default().replace("\r\n", "\n") != actual {
            stale.push(format!("{} should read:\n{actual}", snapshot.display()));
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
}
