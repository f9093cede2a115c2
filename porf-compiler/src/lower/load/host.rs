//! Chooses the functions, classes and variables that the host can use.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::*;

use super::assigned::{AssignedName, AssignedValue};
use super::{Contents, EntryUnit, HostExport, Imported, Loading, Root};
use crate::declared::{Reader, own_span};
use crate::diagnostic::Diagnostic;
use crate::scope::tree::{Callable, bare};
use crate::scope::{BindingId, Name, ScopeIndex};
use crate::source::Span;

/// A top-level binding, by what its declaration gives it.
#[derive(Clone)]
pub(super) struct Offer {
    name: String,
    pub binding: BindingId,
    what: What,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
enum What {
    /// With the names of its parameters.
    Function(Vec<String>),
    Class,
    Variable,
}

impl Offer {
    fn is_function(&self) -> bool {
        matches!(self.what, What::Function(_))
    }
}

type Declared = (Name, Span, What);

pub(super) fn callable(value: &Expr) -> Option<Callable<'_>> {
    match bare(value) {
        Expr::Fn(it) => Some(Callable::function(&it.function)),
        Expr::Arrow(arrow) => Some(Callable::arrow(arrow)),
        _ => None,
    }
}

fn function(name: Name, callable: &Callable<'_>) -> Declared {
    (name, callable.span.into(), What::Function(parameter_names(callable)))
}

/// A function or a class, if `value` is one.
fn in_value(name: Name, value: &Expr) -> Option<Declared> {
    match callable(value) {
        Some(callable) => Some(function(name, &callable)),
        None => Some((name, own_span(value)?, What::Class)),
    }
}

fn in_declaration(declaration: &Decl) -> Vec<Declared> {
    let name = |name: &Ident| Name::Identifier(name.sym.clone());
    let variable = |it: &VarDeclarator| {
        let (name, value) = (name(it.name.as_ident()?), it.init.as_ref());
        value.and_then(|value| in_value(name.clone(), value)).or(Some((name, it.span.into(), What::Variable)))
    };
    match declaration {
        Decl::Fn(it) if it.function.body.is_some() => {
            vec![function(name(&it.ident), &Callable::function(&it.function))]
        }
        Decl::Class(it) if !it.declare => vec![(name(&it.ident), it.class.span.into(), What::Class)],
        Decl::Var(it) if !it.declare => it.decls.iter().filter_map(variable).collect(),
        _ => Vec::new(),
    }
}

fn in_item(item: &ModuleItem) -> Vec<Declared> {
    let name = |name: &Option<Ident>| name.as_ref().map_or(Name::DefaultExport, |it| Name::Identifier(it.sym.clone()));
    match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => in_declaration(decl),
        ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => {
            Vec::from_iter(in_value(Name::DefaultExport, &export.expr))
        }
        ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => match &export.decl {
            DefaultDecl::Fn(it) => vec![function(name(&it.ident), &Callable::function(&it.function))],
            DefaultDecl::Class(it) => vec![(name(&it.ident), it.class.span.into(), What::Class)],
            DefaultDecl::TsInterfaceDecl(_) => Vec::new(),
        },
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
    /// What is declared in a scope, each under its own name. Of two with one name, the last counts.
    fn offers_of(&self, scopes: &[ScopeIndex], declared: impl Iterator<Item = Declared>) -> Vec<Offer> {
        let offer = |(name, span, what): Declared| {
            let binding = scopes.iter().find_map(|&scope| self.analysis.own(scope, &name))?;
            let name = if let Name::Identifier(name) = name { name.to_string() } else { "default".into() };
            Some(Offer { name, binding, what, span })
        };
        let (mut offers, mut seen) = (declared.filter_map(offer).collect::<Vec<_>>(), FxHashSet::default());
        offers.reverse();
        offers.retain(|offer| seen.insert(offer.binding));
        offers.reverse();
        offers
    }

    fn module_offers(&self, id: usize) -> Vec<Offer> {
        let module = &self.units.modules[id];
        let Contents::Items(items) = &module.contents else { return Vec::new() };
        self.offers_of(&[module.scope], items.iter().flat_map(in_item))
    }

    pub(super) fn module_functions(&self, id: usize) -> Vec<Offer> {
        self.module_offers(id).into_iter().filter(Offer::is_function).collect()
    }

    /// The functions that a CommonJS file is seen to export. If there are none, its top-level functions.
    fn commonjs_functions(&mut self, id: usize) -> Vec<Offer> {
        let Contents::CommonJs(file) = &self.units.modules[id].contents else { return Vec::new() };
        let statements = file.wrapper.body.iter().flat_map(|body| &body.stmts);
        let mut declared = self.offers_of(&[file.scope], statements.filter_map(Stmt::as_decl).flat_map(in_declaration));
        declared.retain(Offer::is_function);
        let by_name: FxHashMap<_, _> = declared.iter().map(|function| (function.name.as_str(), function)).collect();
        let mut seen = FxHashSet::default();
        let function = |AssignedName { name, value }: &AssignedName| {
            let (what, span) = match value {
                AssignedValue::Function { parameters, span } => (What::Function(parameters.clone()), (*span).into()),
                AssignedValue::Variable(name) => by_name.get(name.as_str()).map(|it| (it.what.clone(), it.span))?,
                AssignedValue::Other => return None,
            };
            seen.insert(name.clone()).then(|| (name.clone(), what, span))
        };
        let exported: Vec<_> = file.assigned.names.iter().filter_map(function).collect();
        if exported.is_empty() {
            return declared;
        }
        let offer = |(name, what, span): (swc_atoms::Atom, _, _)| {
            let binding = self.view(id, Imported::Property(name.clone()))?;
            Some(Offer { name: name.to_string(), binding, what, span })
        };
        exported.into_iter().filter_map(offer).collect()
    }

    /// What an entry offers. `all` gains what it declares, if it is a script.
    fn entry_offers(&mut self, index: usize, all: &mut FxHashMap<BindingId, Offer>) -> Vec<Offer> {
        let declared = match self.units.entries[index].root {
            Root::Script { scope, ref statements } => {
                let declared = statements.iter().filter_map(Stmt::as_decl).flat_map(in_declaration);
                self.offers_of(&[self.analysis[scope].var_scope, scope], declared)
            }
            Root::Module(id) if matches!(self.units.modules[id].contents, Contents::CommonJs(_)) => {
                return self.commonjs_functions(id);
            }
            Root::Module(id) => match self.members(id, &mut Vec::new()) {
                members if members.is_empty() => self.module_offers(id),
                members => {
                    let offer = |(name, binding): (swc_atoms::Atom, _)| {
                        Some(Offer { name: name.to_string(), ..all.get(&binding)?.clone() })
                    };
                    let mut offers: Vec<_> = members.into_iter().filter_map(offer).collect();
                    offers.sort_by_key(|offer| offer.span);
                    return offers;
                }
            },
        };
        all.extend(declared.iter().map(|offer| (offer.binding, offer.clone())));
        // Beside functions, a class may be a mere helper, whose types the host's unknown arguments would blur.
        let has_functions = declared.iter().any(Offer::is_function);
        declared
            .into_iter()
            .filter(|it| if has_functions { it.is_function() } else { it.what == What::Class })
            .collect()
    }

    pub(super) fn find_host_exports(&mut self) {
        let mut all = FxHashMap::default();
        for id in 0..self.units.modules.len() {
            let offers = self.module_offers(id).into_iter().chain(self.commonjs_functions(id));
            all.extend(offers.map(|offer| (offer.binding, offer)));
        }
        let offers: Vec<_> = (0..self.units.entries.len()).map(|index| self.entry_offers(index, &mut all)).collect();
        let mut offered = FxHashSet::default();
        for offer in offers.iter().flatten().filter(|offer| offer.what != What::Class) {
            if !offered.insert(&offer.name) {
                let what = if offer.is_function() { "function" } else { "variable" };
                let message = format!("two files offer a {what} `{}`", offer.name);
                let error = Diagnostic::error(self.sources, offer.span, message);
                self.errors.push(error.with_help("rename one, or compile the files as separate modules"));
            }
        }
        self.describe(&offers, all.into_values().filter(|it| it.what == What::Class).map(|it| (it.span, it)).collect());
    }

    /// Gives the entries their exports. Any class that these mention is offered too, by the last entry.
    fn describe(&mut self, offers: &[Vec<Offer>], classes: FxHashMap<Span, Offer>) {
        let files = self.sources.files();
        let mut reader = Reader::new(self.sources, self.loader, classes.keys().copied().collect());
        let mut add = |entry: &mut EntryUnit, offer: &Offer, function| {
            self.analysis.export(offer.binding);
            entry.exports.push(HostExport {
                name: offer.name.clone(),
                binding: offer.binding,
                function,
                span: offer.span,
            });
        };
        for (entry, offers) in self.units.entries.iter_mut().zip(offers) {
            for offer in offers {
                let function = match &offer.what {
                    What::Function(parameters) => Some(reader.function(&offer.name, offer.span, parameters)),
                    What::Variable => reader.variable(&offer.name, offer.span),
                    What::Class => {
                        let class = reader.class(offer.span).filter(|_| offer.name != "default");
                        class.into_iter().for_each(|it| reader.interface.definitions[it].name = offer.name.clone());
                        None
                    }
                };
                function.into_iter().for_each(|function| add(entry, offer, function));
            }
        }
        reader.read_imports(files);
        for next in 0.. {
            reader.finish_structs();
            let Some((&class, last)) = reader.classes.get(next).zip(self.units.entries.last_mut()) else { break };
            reader.members(class).into_iter().for_each(|member| add(last, &classes[&class.0], member));
        }
        self.units.interface = reader.interface;
    }
}
