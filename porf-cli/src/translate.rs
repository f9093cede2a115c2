//! `porf c module.wasm`: any Wasm module as C.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::arguments::Settings;
use crate::output::deliver;

const MARK: &str = "// Translated from WebAssembly by porf.\n";

/// Writes the C, and beside it a header. The symbols start with the name of the module's file.
pub fn module(input: &Path, output: Option<&Path>, settings: &Settings) -> Result<()> {
    let unreadable = |cause| format!("error: cannot read `{}`: {cause}", input.display());
    let (wasm, real) = (fs::read(input).map_err(unreadable)?, input.canonicalize().map_err(unreadable)?);
    let name = input.file_stem().unwrap_or_default().to_string_lossy();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let (memcpy, hints) = (settings.memcpy, settings.trust_hints);
    let translate =
        |prefix| porf_2c::translate(&wasm, &porf_2c::Options { prefix, memcpy, hints, ..Default::default() });
    let c = match translate(name.clone()) {
        Err(porf_2c::Error::Prefix(_)) => translate(format!("module_{name}")),
        result => result,
    }
    .map_err(|cause| format!("error: cannot translate `{}`: {cause}", input.display()))?;

    let switch = if settings.guard_pages { "#define WASM_GUARD_PAGES 1\n" } else { "" };
    let text = |body: &str| [MARK, switch, body].concat().into_bytes();
    let mut companions = Vec::new();
    match output.filter(|output| output.extension().is_some_and(|found| found == "c")) {
        Some(output) => {
            companions.push((output.with_extension("h"), text(&c.header)));
            let handler = (output.with_file_name("guard_pages.c"), text(porf_2c::GUARD_PAGES_SOURCE));
            companions.extend(settings.guard_pages.then_some(handler));
        }
        None if settings.guard_pages => return Err("error: `--guard-pages` needs an output that ends in `.c`".into()),
        None => {}
    }
    // The command line did not name them, so they may be files of the user's.
    let is_foreign =
        |path: &Path| Some(path) == output || fs::read(path).is_ok_and(|old| !old.starts_with(MARK.as_bytes()));
    if let Some((path, _)) = companions.iter().find(|(path, _)| is_foreign(path)) {
        return Err(format!("error: porf would write `{}` too, and it is another file", path.display()).into());
    }
    companions.iter().try_for_each(|(path, text)| deliver(text, Some(path), &[&real]))?;
    deliver(&text(&c.units[0].source), output, &[&real])
}
