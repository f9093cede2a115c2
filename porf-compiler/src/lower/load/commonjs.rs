//! Loads CommonJS files, and joins them to ES modules in both directions.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::{BytePos, Span};
use swc_ecma_ast::*;

use super::assigned::Assigned;
use super::table::Source;
use super::{Contents, Loading, ModuleId, Origin};
use crate::scope::{BindingId, BindingKind, Name, ScopeIndex};

pub struct CommonJs {
    /// The file as the body of a function, as in Node.
    pub wrapper: Function,
    /// That of the wrapper's parameters and top-level declarations.
    pub scope: ScopeIndex,
    pub is_entry: bool,
    /// Each specifier that it may require, and the module if there is one.
    pub requires: Vec<(String, Option<ModuleId>)>,
    /// The variables through which ES modules see it.
    pub imported: Vec<(Imported, BindingId)>,
    pub(super) assigned: Assigned,
}

/// A part of `module.exports`.
#[derive(Clone)]
pub enum Imported {
    Whole,
    Property(Atom),
    /// Its `default` if it has the mark `__esModule`, and else all of it.
    MarkedDefault,
}

impl CommonJs {
    pub(super) fn new(script: Script, start: u32, is_entry: bool) -> Box<Self> {
        // No function of the file can have an empty span.
        let span = Span::new(BytePos(start), BytePos(start));
        let parameter = |name: &str| Param::from(Pat::from(Ident::new_no_ctxt(name.into(), span)));
        let params = ["exports", "require", "module", "__filename", "__dirname"].map(parameter).into();
        let assigned = Assigned::find(&script);
        let wrapper =
            Function { span, params, body: Some(FunctionBody { span, stmts: script.body }), ..Function::default() };
        Box::new(Self { wrapper, scope: ScopeIndex(0), is_entry, requires: Vec::new(), imported: Vec::new(), assigned })
    }
}

impl super::Module {
    pub(super) fn required(&self) -> impl Iterator<Item = ModuleId> {
        let requires = if let Contents::CommonJs(file) = &self.contents { &file.requires[..] } else { &[] };
        requires.iter().filter_map(|(_, target)| *target)
    }
}

impl Loading<'_> {
    /// Loads what a call of `require` at `span` may ask for. It is no fault if there is nothing.
    pub(super) fn add_require(&mut self, origin: &Origin, specifier: String, span: Span) {
        let Some(&importer) = self.units.worlds[origin.world].by_name.get(&(origin.file.clone(), false)) else {
            return;
        };
        let count = self.units.modules.len();
        let name = self.loader.resolve_require(&specifier, &origin.file).ok();
        let target = name.map(|name| self.module_named(origin, &specifier, name, false, span.into()));
        if target == Some(count) {
            self.units.modules[count].importer = Some(importer);
        }
        self.units.requires.insert(span.into(), (importer, target));
        if let Contents::CommonJs(file) = &mut self.units.modules[importer].contents
            && file.requires.iter().all(|(known, _)| *known != specifier)
        {
            file.requires.push((specifier, target));
        }
    }

    /// Where `name` leads when `importer` takes it from `module`. CommonJS has whatever name is asked for.
    pub(super) fn export_of(&mut self, importer: ModuleId, module: ModuleId, name: Atom, span: Span) -> Source {
        let imported = match name.as_str() {
            "default" if self.units.modules[importer].traits.is_module => Imported::Whole,
            "default" => Imported::MarkedDefault,
            _ => Imported::Property(name.clone()),
        };
        self.view(module, imported).map_or(Source::Export { module, name, span }, Source::Local)
    }

    /// The variable that holds a part of a module, if that is a CommonJS one.
    pub(super) fn view(&mut self, id: ModuleId, imported: Imported) -> Option<BindingId> {
        let module = &mut self.units.modules[id];
        let Contents::CommonJs(file) = &mut module.contents else { return None };
        // The file must not find these by name.
        let name = Name::Identifier(match &imported {
            Imported::Whole => "module.exports".into(),
            Imported::MarkedDefault => "module.exports.default".into(),
            Imported::Property(key) => format!("exports.{key}").into(),
        });
        Some(self.analysis.own(module.scope, &name).unwrap_or_else(|| {
            let binding = self.analysis.ensure(module.scope, name, BindingKind::Var);
            self.analysis.export(binding);
            file.imported.push((imported, binding));
            binding
        }))
    }

    /// Gives each CommonJS module that is imported the exports that its text shows, for namespaces and `export *`.
    pub(super) fn list_commonjs_exports(&mut self) {
        let requested = self.units.modules.iter().flat_map(|module| &module.requests);
        let dynamic = self.units.imports.values().flatten().map(|(_, id)| id);
        let mut imported: Vec<_> = requested.chain(dynamic).copied().collect();
        imported.sort_unstable();
        imported.dedup();
        for id in imported {
            let whole = self.view(id, Imported::Whole);
            self.add_export(id, "default".into(), whole.map(Source::Local));
            for name in self.assigned_names(id) {
                let binding = self.view(id, Imported::Property(name.clone()));
                self.add_export(id, name, binding.map(Source::Local));
            }
        }
    }

    fn assigned_names(&self, id: ModuleId) -> Vec<Atom> {
        let (mut names, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![id]);
        while let Some(id) = pending.pop() {
            if let (true, Contents::CommonJs(file)) = (seen.insert(id), &self.units.modules[id].contents) {
                names.extend(file.assigned.names.iter().map(|it| it.name.clone()));
                let passed_on = file.assigned.passed_on.iter();
                pending.extend(passed_on.filter_map(|&call| self.units.requires.get(&call.into())?.1));
            }
        }
        names
    }

    /// Makes the ES and JSON modules that are required, and all that they import, run on demand.
    pub(super) fn mark_lazy_modules(&mut self) {
        for id in self.required_es_modules() {
            let modules = &self.units.modules;
            let (mut graph, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![id]);
            while let Some(id) = pending.pop() {
                if !modules[id].is_lazy && seen.insert(id) {
                    graph.push(id);
                    pending.extend(&modules[id].requests);
                }
            }
            if !graph.iter().any(|&id| self.analysis[modules[id].scope].awaits) {
                for id in graph {
                    self.units.modules[id].is_lazy = true;
                    self.hidden(id, Name::Evaluate);
                }
            }
        }
    }

    fn required_es_modules(&self) -> Vec<ModuleId> {
        let modules = &self.units.modules;
        let required = modules.iter().flat_map(super::Module::required);
        required.filter(|&id| !matches!(modules[id].contents, Contents::CommonJs(_))).collect()
    }

    /// Lists what `require` gives of each ES module: its namespace, with `__esModule` if it has a default export.
    pub(super) fn list_required_members(&mut self, namespaces: &mut Vec<ModuleId>) {
        for id in self.required_es_modules() {
            let mut members = self.members(id, namespaces);
            if matches!(self.units.modules[id].contents, Contents::Items(_)) {
                let has = |wanted: &str| members.iter().any(|(name, _)| name == wanted);
                if has("default") && !has("__esModule") {
                    members.push(("__esModule".into(), self.hidden(id, Name::EsModuleMark)));
                    members.sort_by(|left, right| left.0.encode_utf16().cmp(right.0.encode_utf16()));
                }
                self.hidden(id, Name::Required);
            }
            self.units.modules[id].required_members = members;
        }
    }

    /// A hidden binding of a module, that all others can use.
    pub(super) fn hidden(&mut self, id: ModuleId, name: Name) -> BindingId {
        let binding = self.analysis.ensure(self.units.modules[id].scope, name, BindingKind::Hidden);
        self.analysis.export(binding);
        binding
    }
}
