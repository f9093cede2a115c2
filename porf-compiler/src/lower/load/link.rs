//! Binds each import to the variable that it stands for, and lists the members of namespaces.

use porf_abi::intrinsics::Intrinsic;
use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use super::table::Source;
use super::{Loading, ModuleId};
use crate::diagnostic::Diagnostic;
use crate::scope::{BindingId, BindingKind, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Resolved {
    Binding(BindingId),
    Namespace(ModuleId),
    Missing,
    Ambiguous,
}

impl Loading<'_> {
    pub(super) fn link(&mut self) {
        self.list_commonjs_exports();
        self.mark_lazy_modules();
        self.mark_cycles();
        let mut namespaces = Vec::new();
        for id in 0..self.units.modules.len() {
            let table = &self.units.modules[id].table;
            let imports = table.imports.iter().map(|(binding, source)| (Some(*binding), source.clone()));
            let exports = table.exports.iter().map(|(_, source)| (None, source.clone()));
            for (import, source) in imports.chain(exports).collect::<Vec<_>>() {
                let resolved = self.follow(&source, &mut FxHashSet::default());
                match (self.binding_of(resolved, &mut namespaces), import) {
                    (Some(target), Some(import)) => self.analysis[import].kind = BindingKind::Import(Some(target)),
                    (Some(_), None) => {}
                    (None, _) => self.report_unresolved(id, &source, resolved, import.is_none()),
                }
            }
        }
        let mut imported: Vec<_> = self.units.imports.values().flatten().map(|&(_, module)| module).collect();
        imported.sort_unstable();
        for module in imported {
            self.binding_of(Resolved::Namespace(module), &mut namespaces);
        }
        self.list_required_members(&mut namespaces);
        while let Some(id) = namespaces.pop() {
            self.units.modules[id].members = self.members(id, &mut namespaces);
        }
        self.report_failures();
    }

    fn report_unresolved(&mut self, id: ModuleId, source: &Source, resolved: Resolved, is_export: bool) {
        let Source::Export { module, name, span } = source else { return };
        let (exporter, is_typescript) =
            (&self.units.modules[*module], self.units.modules[id].table.used_names.is_some());
        // TypeScript can pass a type on, under the syntax of a value.
        if exporter.failure.is_some() || is_typescript && (is_export || !self.is_used_as_value(id, *span)) {
            return;
        }
        let message = match resolved {
            Resolved::Ambiguous => format!("`{}` gets `{name}` from more than one `export *`", exporter.name),
            _ => format!("`{}` does not export `{name}`", exporter.name),
        };
        let error = Diagnostic::error(self.sources, *span, message);
        if !self.units.modules[id].errors.contains(&error) {
            self.fail(id, Intrinsic::SyntaxError, error);
        }
    }

    /// Whether the import at `span` is more than exported again.
    fn is_used_as_value(&self, id: ModuleId, import: swc_common::Span) -> bool {
        let is_import = |(_, source): &(Atom, Source)| matches!(source, Source::Export { span, .. } if *span == import);
        !self.units.modules[id].table.exports.iter().any(is_import)
    }

    /// The static binding of a resolution. The first time that a namespace is needed, it is added to `namespaces`.
    fn binding_of(&mut self, resolved: Resolved, namespaces: &mut Vec<ModuleId>) -> Option<BindingId> {
        let binding = match resolved {
            Resolved::Binding(binding) => binding,
            Resolved::Namespace(module) => {
                let scope = self.units.modules[module].scope;
                namespaces.extend(self.analysis.own(scope, &Name::Namespace).is_none().then_some(module));
                self.analysis.ensure(scope, Name::Namespace, BindingKind::Hidden)
            }
            Resolved::Missing | Resolved::Ambiguous => return None,
        };
        self.analysis.export(binding);
        Some(binding)
    }

    fn follow<'s>(&'s self, source: &'s Source, seen: &mut FxHashSet<(ModuleId, &'s Atom)>) -> Resolved {
        match source {
            Source::Local(binding) => Resolved::Binding(*binding),
            Source::Namespace(module) => Resolved::Namespace(*module),
            Source::Export { module, name, .. } => self.resolve_export(*module, name, seen),
        }
    }

    /// ResolveExport.
    fn resolve_export<'s>(
        &'s self,
        id: ModuleId,
        name: &'s Atom,
        seen: &mut FxHashSet<(ModuleId, &'s Atom)>,
    ) -> Resolved {
        let table = &self.units.modules[id].table;
        if !seen.insert((id, name)) {
            return Resolved::Missing;
        }
        if let Some(&index) = table.by_name.get(name) {
            return self.follow(&table.exports[index].1, seen);
        }
        let stars = table.stars.iter().filter(|_| name != "default");
        stars.fold(Resolved::Missing, |found, &star| match (found, self.resolve_export(star, name, seen)) {
            (Resolved::Missing, other) | (other, Resolved::Missing) => other,
            (found, other) if found == other => found,
            _ => Resolved::Ambiguous,
        })
    }

    /// All that a module exports, in the order of a namespace.
    pub(super) fn members(&mut self, id: ModuleId, namespaces: &mut Vec<ModuleId>) -> Vec<(Atom, BindingId)> {
        let (mut names, mut seen, mut modules) = (Vec::new(), FxHashSet::default(), vec![id]);
        while let Some(module) = modules.pop() {
            if seen.insert(module) {
                let table = &self.units.modules[module].table;
                names.extend(table.exports.iter().map(|(name, _)| name.clone()));
                modules.extend(&table.stars);
            }
        }
        names.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
        names.dedup();
        let member = |name: Atom| {
            let resolved = self.resolve_export(id, &name, &mut FxHashSet::default());
            Some((name, self.binding_of(resolved, namespaces)?))
        };
        names.into_iter().filter_map(member).collect()
    }
}
