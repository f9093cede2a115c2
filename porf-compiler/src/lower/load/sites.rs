//! Compiles the texts that calls of `eval` and `Function` may be given, and loads what `import()` may ask for.

use porf_abi::functions::language::code;
use rustc_hash::FxHashSet;
use swc_ecma_ast::Program;

use super::{Code, Loading, Origin, Parsed};
use crate::diagnostic::Diagnostic;
use crate::scope::{Site, SiteKind};
use crate::source::Span;
use crate::syntax::{self, DynamicFunction, EvalContext, Goal};

/// Text can evaluate itself, so both the depth and the amount of text inside text are limited.
const MAX_NESTING: usize = 8;
pub(super) const NESTED_BUDGET: usize = 1 << 18;

/// The installed packages that give `Function` unknown text, and the calls by which packages ask whether they may.
#[derive(Default)]
pub(super) struct Generators {
    packages: FxHashSet<String>,
    /// Each is a `new Function("")`.
    probes: Vec<(String, Span)>,
}

fn package_of(file: &str) -> Option<String> {
    let inside = file.rsplit_once("node_modules/")?.1;
    Some(inside.split_inclusive('/').take(if inside.starts_with('@') { 2 } else { 1 }).collect())
}

/// The relative paths of modules that stand in quotes in a text, as in a table that `import()` is given entries of.
fn quoted_paths(text: &str) -> impl Iterator<Item = &str> {
    let extensions = [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json"];
    let pieces = text.split(['"', '\'', '`']).filter(|piece| piece.starts_with("./") || piece.starts_with("../"));
    pieces.filter(move |path| extensions.iter().any(|extension| path.ends_with(extension)))
}

impl Loading<'_> {
    pub(super) fn expand(&mut self, site: &Site, origin: &Origin) {
        let (mut lists, mut is_complete) = self.analysis.arguments_of(site);
        if origin.depth > 0 {
            let size = lists.iter().flatten().map(|text| text.len() + 1).sum();
            match self.nested_budget.checked_sub(size).filter(|_| origin.depth < MAX_NESTING) {
                Some(rest) => self.nested_budget = rest,
                None => (lists, is_complete) = (Vec::new(), false),
            }
        }
        if !is_complete && site.kind != SiteKind::Require {
            self.warn_of_unknown(site);
        }
        if !is_complete && matches!(site.kind, SiteKind::Import { .. }) {
            let text = self.sources.file_of(site.span.into()).map_or("", |file| self.sources.file_text(file));
            for path in quoted_paths(text) {
                if lists.iter().all(|list| list != &[path]) && self.loader.resolve(path, &origin.file).is_ok() {
                    lists.push(vec![path.into()]);
                }
            }
        }
        if let (SiteKind::Offer(code::FUNCTION), Some(package)) = (site.kind, package_of(&origin.file)) {
            if !is_complete {
                self.generators.packages.insert(package);
            } else if lists == [[""]] {
                self.generators.probes.push((package, site.span.into()));
            }
        }
        for mut arguments in lists {
            let text = arguments.pop().unwrap_or_default();
            let kind = match site.kind {
                SiteKind::DirectEval => code::EVAL,
                SiteKind::Offer(kind) => kind,
                SiteKind::Require => {
                    self.add_require(origin, text, site.span);
                    continue;
                }
                SiteKind::Import { is_json } => {
                    let module = self.request(origin, &text, is_json, site.span.into());
                    self.units.imports.entry(site.span.into()).or_default().push((text, module));
                    self.units.worlds[origin.world].needs_records = true;
                    continue;
                }
            };
            let parameters = arguments.join(",");
            let parsed = self.parse_code(site, origin, kind, &parameters, &text).unwrap_or_else(|errors| {
                Parsed::Invalid(errors.into_iter().next().map(|error| error.message).unwrap_or_default())
            });
            self.queue_sites(&Origin { depth: origin.depth + 1, ..origin.clone() });
            self.units.code.entry(site.span.into()).or_default().push(Code { kind, parameters, text, parsed });
        }
    }

    /// Makes the probes of packages that generate code fail, since one that succeeds would lead to code that cannot.
    pub(super) fn refuse_probes(&mut self) {
        let Generators { packages, probes } = &self.generators;
        for (_, span) in probes.iter().filter(|(package, _)| packages.contains(package)) {
            self.units.code.remove(span);
        }
    }

    fn warn_of_unknown(&mut self, site: &Site) {
        let (message, help) = match site.kind {
            SiteKind::Import { .. } => (
                "`import()` needs a specifier that is known at compile time",
                "it can load the relative paths that stand in this file; with any other, its promise is rejected",
            ),
            SiteKind::Offer(kind) if kind >= code::FUNCTION => (
                "`Function` needs source text that is known at compile time",
                "with any other text it throws an EvalError; to choose behaviour, pass a function",
            ),
            _ => (
                "`eval` needs source text that is known at compile time",
                "with any other text it throws an EvalError; to read data, use `JSON.parse`",
            ),
        };
        let warning = Diagnostic::warning(self.sources, site.span, message);
        self.site_warnings
            .push((site.span.into(), warning.with_label("only known once the program runs").with_help(help)));
    }

    fn parse_code(
        &mut self,
        site: &Site,
        origin: &Origin,
        kind: i32,
        parameters: &str,
        text: &str,
    ) -> Result<Parsed, Vec<Diagnostic>> {
        let (name, global) = (origin.file.clone() + super::EVALUATED, self.units.worlds[origin.world].global);
        if kind >= code::FUNCTION {
            let is_async = matches!(kind, code::ASYNC_FUNCTION | code::ASYNC_GENERATOR_FUNCTION);
            let is_generator = matches!(kind, code::GENERATOR_FUNCTION | code::ASYNC_GENERATOR_FUNCTION);
            let parts = DynamicFunction { is_async, is_generator, parameters, body: text };
            let function = syntax::parse_function(self.sources, &name, parts)?;
            return Ok(Parsed::Function(self.analysis.add_dynamic_function(global, &function), function));
        }
        let goal = match site.kind {
            SiteKind::DirectEval => Goal::Eval(self.analysis.eval_context(site.scope)),
            SiteKind::Offer(code::SCRIPT) => Goal::Script,
            _ => Goal::Eval(EvalContext::default()),
        };
        let file = self.sources.add(name, text);
        let Program::Script(script) = syntax::parse(self.sources, file, goal)? else { return Err(Vec::new()) };
        let scope = match site.kind {
            SiteKind::DirectEval => self.analysis.add_direct_eval(site, &script.body),
            SiteKind::Offer(code::SCRIPT) => self.analysis.add_script(global, &script.body, false),
            _ => self.analysis.add_indirect_eval(global, &script.body),
        };
        Ok(Parsed::Statements(scope, script.body))
    }
}
