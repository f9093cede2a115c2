//! The hints that give 2c a `#line` for each piece of code.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Unit;
use super::code::Callee;
use super::module::Definition;
use crate::input::Lines;
use crate::ir::FunctionId;
use crate::output::{SITE_PREFIX, Site};
use crate::source::Span;

/// Stands for the helpers, whose lines would otherwise go on from those of the function before them.
const NOWHERE: &str = "<porf>";

#[derive(Default)]
pub struct LineHints {
    pub text: String,
    pub sites: Vec<Site>,
    files: FxHashMap<String, usize>,
    known_sites: FxHashMap<(FunctionId, FunctionId), usize>,
}

impl LineHints {
    /// `path` gives the path of a file by its name.
    pub fn new<'d>(
        unit: &Unit,
        functions: impl Iterator<Item = (&'d Callee, &'d Option<Definition>)>,
        live: &[FunctionId],
        path: &dyn Fn(&str) -> String,
    ) -> Self {
        let mut hints = Self::default();
        for (index, (callee, definition)) in functions.enumerate().filter(|_| unit.lines != Lines::None) {
            let Some(Definition { code, .. }) = definition else { continue };
            let (owner, has_inlined) = match *callee {
                Callee::Generic(id) | Callee::Part(id, _) => (id, false),
                Callee::Variant(id) | Callee::Pure(id) => (unit.variants[id.index()].of, true),
                _ => {
                    hints.add(index, 0, NOWHERE.into(), 1);
                    continue;
                }
            };
            let mut last = None;
            for &(instruction, span) in [(0, unit.program.function(owner).span)].iter().chain(&code.origins) {
                let Some((file, line)) = unit.sources.line(span).filter(|&it| last.replace(it) != Some(it)) else {
                    continue;
                };
                let name = match unit.lines {
                    Lines::Sites => {
                        hints.site(unit, owner, if has_inlined { innermost(unit, live, span) } else { None })
                    }
                    _ => path(unit.sources.name(file)),
                };
                hints.add(index, instruction, name, line);
            }
        }
        hints
    }

    fn add(&mut self, function: usize, instruction: u32, file: String, line: u32) {
        let count = self.files.len();
        let file = *self.files.entry(file).or_insert_with_key(|name| {
            let _ = writeln!(self.text, "file {}", name.replace(char::is_control, "?"));
            count
        });
        let _ = writeln!(self.text, "line {function} {instruction} {file} {line}");
    }

    fn site(&mut self, unit: &Unit, owner: FunctionId, inner: Option<FunctionId>) -> String {
        let inner = inner.unwrap_or(owner);
        let index = *self.known_sites.entry((owner, inner)).or_insert_with(|| {
            let functions = [owner].into_iter().chain((inner != owner).then_some(inner));
            let file = unit.sources.file_of(unit.program.function(inner).span).map(|file| unit.sources.name(file));
            let functions = functions.map(|id| unit.program.describe(id, unit.sources)).collect();
            self.sites.push(Site { functions, file: file.unwrap_or_default().into() });
            self.sites.len() - 1
        });
        format!("{SITE_PREFIX}{index}")
    }
}

fn innermost(unit: &Unit, live: &[FunctionId], span: Span) -> Option<FunctionId> {
    let around = live.iter().map(|&id| (unit.program.function(id).span, id));
    let around = around.filter(|(it, _)| it.start <= span.start && span.end <= it.end && *it != span);
    around.min_by_key(|(it, _)| it.end - it.start).map(|(_, id)| id)
}
