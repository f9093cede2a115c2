//! Chooses the functions that the host can call.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::*;

use super::assigned::{AssignedName, AssignedValue};
use super::{Contents, HostExport, Imported, Loading, Root};
use crate::diagnostic::Diagnostic;
use crate::scope::tree::{Callable, bare};
use crate::scope::{Name, ScopeIndex};

/// A top-level binding whose declaration gives it a function.
type Declared<'a> = (Name, Callable<'a>);

pub(super) fn callable(value: &Expr) -> Option<Callable<'_>> {
    match bare(value) {
        Expr::Fn(it) => Some(Callable::function(&it.function)),
        Expr::Arrow(arrow) => Some(Callable::arrow(arrow)),
        _ => None,
    }
}

fn in_declaration(declaration: &Decl) -> Vec<Declared<'_>> {
    let name = |name: &Ident| Name::Identifier(name.sym.clone());
    match declaration {
        Decl::Fn(it) if it.function.body.is_some() => vec![(name(&it.ident), Callable::function(&it.function))],
        Decl::Var(it) => {
            it.decls.iter().filter_map(|it| Some((name(it.name.as_ident()?), callable(it.init.as_ref()?)?))).collect()
        }
        _ => Vec::new(),
    }
}

fn in_item(item: &ModuleItem) -> Vec<Declared<'_>> {
    match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => in_declaration(decl),
        ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => {
            Vec::from_iter(callable(&export.expr).map(|callable| (Name::DefaultExport, callable)))
        }
        ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
            decl: DefaultDecl::Fn(it), ..
        })) => {
            let name = it.ident.as_ref().map_or(Name::DefaultExport, |name| Name::Identifier(name.sym.clone()));
            vec![(name, Callable::function(&it.function))]
        }
        _ => Vec::new(),
    }
}

/// A pattern is named by its position, and a rest parameter is left out.
pub(super) fn parameter_names(callable: &Callable<'_>) -> Vec<String> {
    let name = |(index, parameter): (usize, &&Pat)| {
        let pattern = parameter.as_assign().map_or(*parameter, |assign| &assign.left);
        pattern.as_ident().map_or_else(|| format!("argument{index}"), |name| name.sym.to_string())
    };
    callable.parameters.iter().filter(|parameter| !parameter.is_rest()).enumerate().map(name).collect()
}

impl Loading<'_> {
    /// The functions that are declared in a scope, each under its own name. Of two with one name, the last counts.
    fn functions_of<'t>(&self, scope: ScopeIndex, declared: impl Iterator<Item = Declared<'t>>) -> Vec<HostExport> {
        let export = |(name, callable): Declared<'_>| {
            let binding = self.analysis.own(scope, &name)?;
            let name = if let Name::Identifier(name) = name { name.to_string() } else { "default".into() };
            Some(HostExport { name, binding, parameters: parameter_names(&callable), span: callable.span.into() })
        };
        let (mut functions, mut seen) = (declared.filter_map(export).collect::<Vec<_>>(), FxHashSet::default());
        functions.reverse();
        functions.retain(|function| seen.insert(function.binding));
        functions.reverse();
        functions
    }

    pub(super) fn module_functions(&self, id: usize) -> Vec<HostExport> {
        let module = &self.units.modules[id];
        let Contents::Items(items) = &module.contents else { return Vec::new() };
        self.functions_of(module.scope, items.iter().flat_map(in_item))
    }

    /// The functions that a CommonJS file is seen to export. If there are none, its top-level functions.
    fn commonjs_functions(&mut self, id: usize) -> Vec<HostExport> {
        let Contents::CommonJs(file) = &self.units.modules[id].contents else { return Vec::new() };
        let statements = file.wrapper.body.iter().flat_map(|body| &body.stmts);
        let declared = self.functions_of(file.scope, statements.filter_map(Stmt::as_decl).flat_map(in_declaration));
        let by_name: FxHashMap<_, _> = declared.iter().map(|function| (function.name.as_str(), function)).collect();
        let mut seen = FxHashSet::default();
        let function = |AssignedName { name, value }: &AssignedName| {
            let (parameters, span) = match value {
                AssignedValue::Function { parameters, span } => (parameters, (*span).into()),
                AssignedValue::Variable(name) => by_name.get(name.as_str()).map(|it| (&it.parameters, it.span))?,
                AssignedValue::Other => return None,
            };
            seen.insert(name.clone()).then(|| (name.clone(), parameters.clone(), span))
        };
        let exported: Vec<_> = file.assigned.names.iter().filter_map(function).collect();
        if exported.is_empty() {
            return declared;
        }
        let export = |(name, parameters, span): (swc_atoms::Atom, _, _)| {
            let binding = self.view(id, Imported::Property(name.clone()))?;
            Some(HostExport { name: name.to_string(), binding, parameters, span })
        };
        exported.into_iter().filter_map(export).collect()
    }

    pub(super) fn find_host_exports(&mut self) {
        let mut all = Vec::new();
        for id in 0..self.units.modules.len() {
            all.extend(self.module_functions(id));
            all.extend(self.commonjs_functions(id));
        }
        let by_binding: FxHashMap<_, _> = all.into_iter().map(|function| (function.binding, function)).collect();
        let mut offered = FxHashSet::default();
        for index in 0..self.units.entries.len() {
            let exports = match self.units.entries[index].root {
                Root::Script { scope, ref statements } => {
                    let declared = statements.iter().filter_map(Stmt::as_decl).flat_map(in_declaration);
                    self.functions_of(self.analysis[scope].var_scope, declared)
                }
                Root::Module(id) if matches!(self.units.modules[id].contents, Contents::CommonJs(_)) => {
                    self.commonjs_functions(id)
                }
                Root::Module(id) => match self.members(id, &mut Vec::new()) {
                    members if members.is_empty() => self.module_functions(id),
                    members => {
                        let export = |(name, binding): (swc_atoms::Atom, _)| {
                            Some(HostExport { name: name.to_string(), ..by_binding.get(&binding)?.clone() })
                        };
                        let mut exports: Vec<_> = members.into_iter().filter_map(export).collect();
                        exports.sort_by_key(|export| export.span);
                        exports
                    }
                },
            };
            for export in &exports {
                self.analysis.export(export.binding);
                if !offered.insert(export.name.clone()) {
                    let error = Diagnostic::error(
                        self.sources,
                        export.span,
                        format!("two files offer a function `{}`", export.name),
                    );
                    self.errors.push(error.with_help("rename one, or compile the files as separate modules"));
                }
            }
            self.units.entries[index].exports = exports;
        }
    }
}
