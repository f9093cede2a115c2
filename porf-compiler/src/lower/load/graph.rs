//! Loads modules, and settles what follows from the shape of their graph: cycles and failures.

use porf_abi::intrinsics::Intrinsic;

use super::table::Table;
use super::{Contents, Failure, Loading, Module, ModuleId, Origin, Root, json};
use crate::diagnostic::Diagnostic;
use crate::input::Traits;
use crate::scope::{Name, ScopeKind};
use crate::source::{BYTE_ORDER_MARK, Span};
use crate::syntax::{self, Goal};

impl Loading<'_> {
    pub(super) fn add_module(
        &mut self,
        origin: &Origin,
        span: Span,
        mut contents: Contents,
        traits: Traits,
    ) -> ModuleId {
        let (id, world) = (self.units.modules.len(), &mut self.units.worlds[origin.world]);
        let is_commonjs = matches!(contents, Contents::CommonJs(_));
        let scope = match &mut contents {
            Contents::Items(items) => self.analysis.add_module(world.global, items),
            Contents::Json(_) => self.analysis.add_module(world.global, &[]),
            Contents::CommonJs(file) => {
                let scope = self.analysis.add_commonjs(world.global, &file.wrapper);
                file.scope = self.analysis.scope_at(file.wrapper.span, ScopeKind::Parameters).unwrap_or(scope);
                scope
            }
        };
        world.modules.push(id);
        world.by_name.insert((origin.file.clone(), matches!(contents, Contents::Json(_))), id);
        world.needs_records |= self.analysis[scope].awaits;
        let used_names = syntax::is_typescript(&origin.file).then(|| self.analysis.names_used_since(scope));
        self.units.modules.push(Module {
            name: origin.file.clone(),
            traits,
            world: origin.world,
            span,
            scope,
            contents,
            requests: Vec::new(),
            members: Vec::new(),
            required_members: Vec::new(),
            is_lazy: false,
            failure: None,
            errors: Vec::new(),
            importer: None,
            table: Table::new(used_names),
        });
        if is_commonjs {
            self.hidden(id, Name::Load);
            self.hidden(id, Name::ModuleObject);
        } else {
            self.unread.push_back(id);
        }
        self.queue_sites(origin);
        id
    }

    /// The module that a specifier, written at `span`, means. If there is none, it is an empty one that has failed.
    pub(super) fn request(&mut self, from: &Origin, specifier: &str, is_json: bool, span: Span) -> ModuleId {
        match self.loader.resolve(specifier, &from.file) {
            Ok(name) => self.module_named(from, specifier, name, is_json, span),
            Err(cause) => self.missing(from, specifier, span, &cause),
        }
    }

    pub(super) fn module_named(
        &mut self,
        from: &Origin,
        specifier: &str,
        name: String,
        is_json: bool,
        span: Span,
    ) -> ModuleId {
        let is_json = is_json || name.ends_with(".json");
        if let Some(&known) = self.units.worlds[from.world].by_name.get(&(name.clone(), is_json)) {
            return known;
        }
        let file = match self.loader.load(&name) {
            Ok(text) => self.sources.add(name.as_str(), text),
            Err(cause) => {
                let id = self.missing(from, specifier, span, &cause);
                if self.loader.is_forbidden(&name, &from.file) {
                    self.errors.append(&mut self.units.modules[id].errors);
                }
                return id;
            }
        };
        let (origin, span) = (Origin { world: from.world, file: name, depth: 0 }, self.sources.file_span(file));
        let traits = self.loader.traits(&origin.file);
        let (contents, errors) = if is_json {
            let whole = self.sources.file_text(file);
            let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
            let error = json::check(text).err().map(|rest| {
                let start = span.end - rest as u32;
                Diagnostic::error(self.sources, Span { start, end: start }, "this is not valid JSON")
            });
            (Contents::Json(text.to_owned()), Vec::from_iter(error))
        } else {
            match self.parse_file(file, if traits.is_module { Goal::Module } else { Goal::ModuleOrCommonJs }) {
                Ok((program, _)) => (Contents::of(program, span, false), Vec::new()),
                Err(errors) => (Contents::Items(Vec::new()), errors),
            }
        };
        let id = self.add_module(&origin, span, contents, traits);
        errors.into_iter().for_each(|error| self.fail(id, Intrinsic::SyntaxError, error));
        id
    }

    fn missing(&mut self, from: &Origin, specifier: &str, span: Span, cause: &str) -> ModuleId {
        let origin = Origin { world: from.world, file: String::new(), depth: 0 };
        let traits = Traits { is_module: true, has_effects: true };
        let id = self.add_module(&origin, span, Contents::Items(Vec::new()), traits);
        let error = Diagnostic::error(self.sources, span, format!("cannot import `{specifier}`: {cause}"));
        self.fail(id, Intrinsic::TypeError, error);
        id
    }

    pub(super) fn fail(&mut self, id: ModuleId, constructor: Intrinsic, error: Diagnostic) {
        let module = &mut self.units.modules[id];
        module.failure.get_or_insert_with(|| Failure { constructor, message: error.message.clone() });
        module.errors.push(error);
    }

    /// For each module, those that import it, and with `counts_requires` those that require it.
    fn importers(&self, counts_requires: bool) -> Vec<Vec<ModuleId>> {
        let mut importers = vec![Vec::new(); self.units.modules.len()];
        for (id, module) in self.units.modules.iter().enumerate() {
            let required = module.required().filter(|_| counts_requires);
            module.requests.iter().copied().chain(required).for_each(|request| importers[request].push(id));
        }
        importers
    }

    /// Marks the modules that are in a cycle or lead to one.
    pub(super) fn mark_cycles(&mut self) {
        let modules = &self.units.modules;
        // A cycle of `require` matters only if an ES module can be in it.
        let importers =
            self.importers(modules.iter().any(|it| it.is_lazy && matches!(it.contents, Contents::Items(_))));
        let mut waiting = vec![0; modules.len()];
        importers.iter().flatten().for_each(|&importer| waiting[importer] += 1);
        let mut acyclic: Vec<_> = (0..modules.len()).filter(|&id| waiting[id] == 0).collect();
        while let Some(id) = acyclic.pop() {
            for &importer in &importers[id] {
                waiting[importer] -= 1;
                acyclic.extend((waiting[importer] == 0).then_some(importer));
            }
        }
        for (module, waiting) in modules.iter().zip(waiting) {
            self.analysis[module.scope].cyclic = waiting > 0;
        }
    }

    /// A fault is an error if an entry needs the module, and otherwise a warning: it shows only if it is asked for.
    pub(super) fn report_failures(&mut self) {
        let (importers, modules) = (self.importers(false), &mut self.units.modules);
        let mut failed: Vec<_> = (0..modules.len()).filter(|&id| modules[id].failure.is_some()).collect();
        while let Some(id) = failed.pop() {
            for &importer in &importers[id] {
                if modules[importer].failure.is_none() {
                    modules[importer].failure = modules[id].failure.clone();
                    failed.push(importer);
                }
            }
        }
        let mut is_needed = vec![false; modules.len()];
        let root = |entry: &super::EntryUnit| if let Root::Module(id) = entry.root { Some(id) } else { None };
        let mut needed: Vec<_> = self.units.entries.iter().filter_map(root).collect();
        while let Some(id) = needed.pop() {
            if !std::mem::replace(&mut is_needed[id], true) {
                needed.extend(&modules[id].requests);
            }
        }
        for id in 0..modules.len() {
            for mut error in std::mem::take(&mut modules[id].errors) {
                let chain = std::iter::successors(modules[id].importer, |&id| modules[id].importer);
                let chain: Vec<_> = chain.map(|id| modules[id].name.as_str()).collect();
                if chain.len() > usize::from(modules[id].name.is_empty()) && error.help.is_none() {
                    error = error.with_help(format!("imported by {}", chain.join(", imported by ")));
                }
                if is_needed[id] {
                    self.errors.push(error);
                } else {
                    error.severity = crate::diagnostic::Severity::Warning;
                    self.warnings.push(error);
                }
            }
        }
    }
}
