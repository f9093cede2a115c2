//! Reads what a module imports and exports.

use porf_abi::intrinsics::Intrinsic;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

use super::{Contents, Loading, ModuleId, Origin};
use crate::diagnostic::Diagnostic;
use crate::scope::tree::declared_names;
use crate::scope::{BindingId, BindingKind, Name};

/// Where an imported or exported name leads.
#[derive(Clone)]
pub(super) enum Source {
    Local(BindingId),
    Export { module: ModuleId, name: Atom, span: Span },
    Namespace(ModuleId),
}

#[derive(Default)]
pub(super) struct Table {
    pub imports: Vec<(BindingId, Source)>,
    pub exports: Vec<(Atom, Source)>,
    /// The index of each name in `exports`.
    pub by_name: FxHashMap<Atom, usize>,
    pub stars: Vec<ModuleId>,
    /// The modules that it imports with no names, as in `import "./setup.js"`.
    pub run_for_effect: Vec<ModuleId>,
    /// In TypeScript: the names that are used as values. Any other import is of a type, and is dropped.
    pub used_names: Option<FxHashSet<Atom>>,
}

impl Table {
    pub fn new(used_names: Option<FxHashSet<Atom>>) -> Self {
        Self { used_names, ..Self::default() }
    }
}

fn name_of(name: &ModuleExportName) -> Atom {
    match name {
        ModuleExportName::Ident(identifier) => identifier.sym.clone(),
        ModuleExportName::Str(text) => text.value.to_atom_lossy().into_owned(),
    }
}

fn local_exports(declaration: &ModuleDecl) -> impl Iterator<Item = &ExportNamedSpecifier> {
    let export = declaration.as_export_named().filter(|export| export.src.is_none() && !export.type_only);
    export
        .into_iter()
        .flat_map(|export| &export.specifiers)
        .filter_map(ExportSpecifier::as_named)
        .filter(|it| !it.is_type_only)
}

impl Loading<'_> {
    pub(super) fn read_imports(&mut self, id: ModuleId) {
        let module = &mut self.units.modules[id];
        let Contents::Items(items) = &mut module.contents else {
            let binding = self.analysis.ensure(module.scope, Name::DefaultExport, BindingKind::Const);
            return self.add_export(id, "default".into(), Some(Source::Local(binding)));
        };
        let items = std::mem::take(items);
        let declarations = items.iter().filter_map(ModuleItem::as_module_decl);
        if let Some(used) = &mut module.table.used_names {
            used.extend(declarations.clone().flat_map(local_exports).map(|export| name_of(&export.orig)));
        }
        declarations.clone().for_each(|declaration| self.read_declaration(id, declaration));

        for (binding, source) in self.units.modules[id].table.imports.clone() {
            if let (Source::Namespace(module), Name::Identifier(name)) = (source, &self.analysis[binding].name)
                && let Contents::CommonJs(file) = &mut self.units.modules[module].contents
            {
                file.assigned.add_keys_read(name, &items);
            }
        }

        // What is imported and then exported leads straight to its source.
        let imports: FxHashMap<_, _> = self.units.modules[id].table.imports.iter().cloned().collect();
        for export in declarations.flat_map(local_exports) {
            let binding = self.analysis.own_identifier(self.units.modules[id].scope, &name_of(&export.orig));
            let source = binding.map(|binding| imports.get(&binding).cloned().unwrap_or(Source::Local(binding)));
            self.add_export(id, name_of(export.exported.as_ref().unwrap_or(&export.orig)), source);
        }
        let module = &mut self.units.modules[id];
        let mut seen = FxHashSet::default();
        module.requests.retain(|&request| seen.insert(request));
        module.contents = Contents::Items(items);
    }

    /// A name with no source is that of a TypeScript type.
    pub(super) fn add_export(&mut self, id: ModuleId, name: Atom, source: Option<Source>) {
        let table = &mut self.units.modules[id].table;
        if let Some(source) = source
            && !table.by_name.contains_key(&name)
        {
            table.by_name.insert(name.clone(), table.exports.len());
            table.exports.push((name, source));
        }
    }

    fn export_own(&mut self, id: ModuleId, exported: Atom, name: Name) {
        let binding = self.analysis.own(self.units.modules[id].scope, &name);
        self.add_export(id, exported, binding.map(Source::Local));
    }

    fn read_declaration(&mut self, id: ModuleId, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::Import(import) if !import.type_only => self.read_import(id, import),
            ModuleDecl::ExportAll(export) if !export.type_only => {
                let module = self.depend(id, &export.src, export.with.as_deref());
                self.units.modules[id].table.stars.push(module);
            }
            ModuleDecl::ExportNamed(NamedExport {
                src: Some(specifier), specifiers, with, type_only: false, ..
            }) => {
                let module = self.depend(id, specifier, with.as_deref());
                for export in specifiers {
                    match export {
                        ExportSpecifier::Namespace(it) => {
                            self.add_export(id, name_of(&it.name), Some(Source::Namespace(module)))
                        }
                        ExportSpecifier::Named(it) if !it.is_type_only => {
                            let source = self.export_of(id, module, name_of(&it.orig), it.span);
                            self.add_export(id, name_of(it.exported.as_ref().unwrap_or(&it.orig)), Some(source));
                        }
                        _ => {}
                    }
                }
            }
            ModuleDecl::ExportDecl(export) => declared_names(&export.decl, &mut |name| {
                self.export_own(id, name.sym.clone(), Name::Identifier(name.sym.clone()))
            }),
            ModuleDecl::TsImportEquals(alias) if alias.is_export => {
                self.export_own(id, alias.id.sym.clone(), Name::Identifier(alias.id.sym.clone()))
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
                decl:
                    DefaultDecl::Class(ClassExpr { ident: Some(name), .. })
                    | DefaultDecl::Fn(FnExpr { ident: Some(name), .. }),
                ..
            }) => self.export_own(id, "default".into(), Name::Identifier(name.sym.clone())),
            ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                self.export_own(id, "default".into(), Name::DefaultExport);
            }
            _ => {}
        }
    }

    fn read_import(&mut self, id: ModuleId, import: &ImportDecl) {
        let used = &self.units.modules[id].table.used_names;
        let is_value = |it: &&ImportSpecifier| {
            !it.is_type_only() && used.as_ref().is_none_or(|used| used.contains(&it.local().sym))
        };
        let values: Vec<_> = import.specifiers.iter().filter(is_value).collect();
        if values.is_empty() && !import.specifiers.is_empty() {
            return;
        }
        let module = self.depend(id, &import.src, import.with.as_deref());
        self.units.modules[id].table.run_for_effect.extend(values.is_empty().then_some(module));
        for specifier in values {
            let mut export = |name| self.export_of(id, module, name, specifier.span());
            let source = match specifier {
                ImportSpecifier::Namespace(_) => Source::Namespace(module),
                ImportSpecifier::Default(_) => export("default".into()),
                ImportSpecifier::Named(it) => export(it.imported.as_ref().map_or(it.local.sym.clone(), name_of)),
            };
            let importer = &mut self.units.modules[id];
            let binding = self.analysis.own_identifier(importer.scope, &specifier.local().sym);
            importer.table.imports.extend(binding.map(|binding| (binding, source)));
        }
    }

    /// Loads a module that `id` names.
    fn depend(&mut self, id: ModuleId, specifier: &Str, attributes: Option<&ObjectLit>) -> ModuleId {
        let mut is_json = false;
        for attribute in attributes.iter().flat_map(|it| &it.props).filter_map(|it| it.as_prop()?.as_key_value()) {
            let is_type = match &attribute.key {
                PropName::Ident(key) => key.sym == "type",
                key => key.as_str().is_some_and(|key| key.value == "type"),
            };
            if is_type && matches!(&*attribute.value, Expr::Lit(Lit::Str(text)) if text.value == "json") {
                is_json = true;
            } else {
                let error =
                    Diagnostic::error(self.sources, attribute.span(), "the only import attribute is `type: \"json\"`");
                self.fail(id, Intrinsic::SyntaxError, error);
            }
        }
        let (importer, count) = (&self.units.modules[id], self.units.modules.len());
        let origin = Origin { world: importer.world, file: importer.name.clone(), depth: 0 };
        let module = self.request(&origin, &specifier.value.to_string_lossy(), is_json, specifier.span.into());
        if module == count {
            self.units.modules[module].importer = Some(id);
        }
        self.units.modules[id].requests.push(module);
        module
    }
}
