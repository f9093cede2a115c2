//! Drops the declarations that nothing uses, and the modules that nothing needs.
//!
//! A module is split into *parts*: its statements, and each variable of a declaration. A part is live if a live part
//! uses what it declares, or if it may have an effect and its module is *needed*. A module is needed once it is
//! imported, unless its package says that it has no effects: then it is needed only when one of its bindings is live.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::effects::Effects;
use super::{Contents, Loading, ModuleId, Root};
use crate::scope::tree::{bound_names, declared_names};
use crate::scope::{BindingId, BindingKind, Name};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// By its start.
    Part(u32),
    Binding(BindingId),
    Imported(ModuleId),
    Needed(ModuleId),
    /// All that is in no part: scripts, and the texts of `eval`.
    Outside,
}

#[derive(Default)]
struct Graph {
    /// In order.
    parts: Vec<Span>,
    /// What each node keeps alive.
    edges: FxHashMap<Node, Vec<Node>>,
}

impl Graph {
    fn add(&mut self, from: Node, to: impl IntoIterator<Item = Node>) {
        self.edges.entry(from).or_default().extend(to);
    }

    fn node_at(&self, position: u32) -> Node {
        let before = &self.parts[..self.parts.partition_point(|part| part.start <= position)];
        before.last().filter(|part| position < part.end).map_or(Node::Outside, |part| Node::Part(part.start))
    }

    fn live(&mut self) -> FxHashSet<Node> {
        let (mut live, mut pending) = (FxHashSet::default(), vec![Node::Outside]);
        while let Some(node) = pending.pop() {
            if live.insert(node) {
                pending.extend(self.edges.remove(&node).unwrap_or_default());
            }
        }
        live
    }
}

struct Part {
    span: Span,
    declares: Vec<Name>,
    is_inert: bool,
}

fn declaration_of(item: &ModuleItem) -> Option<&Decl> {
    item.as_stmt().and_then(Stmt::as_decl).or_else(|| Some(&item.as_module_decl()?.as_export_decl()?.decl))
}

fn variables_of(item: &mut ModuleItem) -> Option<&mut VarDecl> {
    match item {
        ModuleItem::Stmt(Stmt::Decl(Decl::Var(it)))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(it), .. })) => Some(it),
        _ => None,
    }
}

fn parts_of(item: &ModuleItem, effects: &Effects<'_>) -> Vec<Part> {
    let (name, mut declares) = (|name: &Ident| Name::Identifier(name.sym.clone()), Vec::new());
    let is_inert = match (declaration_of(item), item) {
        (Some(Decl::Var(variables)), _) => {
            let part = |it: &VarDeclarator| {
                let mut declares = Vec::new();
                bound_names(&it.name, &mut |found| declares.push(name(found)));
                let is_inert = it.name.is_ident() && it.init.as_deref().is_none_or(|value| effects.is_inert(value));
                Part { span: it.span.into(), declares, is_inert }
            };
            return variables.decls.iter().map(part).collect();
        }
        (Some(declaration), _) => {
            declared_names(declaration, &mut |found| declares.push(name(found)));
            declaration.is_fn_decl() || declaration.as_class().is_some_and(|it| effects.is_inert_class(&it.class))
        }
        (None, ModuleItem::Stmt(statement)) => statement.as_expr().is_some_and(|it| effects.is_inert(&it.expr)),
        (None, ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export))) => {
            declares.push(Name::DefaultExport);
            effects.is_inert(&export.expr)
        }
        (None, ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export))) => {
            let (function, class) = (export.decl.as_fn_expr(), export.decl.as_class());
            let own_name = function.and_then(|it| it.ident.as_ref()).or(class.and_then(|it| it.ident.as_ref()));
            declares.push(own_name.map_or(Name::DefaultExport, name));
            class.is_none_or(|it| effects.is_inert_class(&it.class))
        }
        (None, ModuleItem::ModuleDecl(it)) if it.is_import() || it.is_export_named() || it.is_export_all() => {
            return Vec::new();
        }
        _ => false,
    };
    vec![Part { span: item.span().into(), declares, is_inert }]
}

impl Loading<'_> {
    pub(super) fn drop_unused(&mut self) {
        if self.units.modules.is_empty() {
            return;
        }
        let mut graph = self.graph();
        let live = graph.live();
        let is_live = |position: u32| live.contains(&graph.node_at(position));
        self.analysis.retain_uses(|position, _| is_live(position));
        self.site_warnings.retain(|(span, _)| is_live(span.start));
        for (id, module) in self.units.modules.iter_mut().enumerate() {
            let namespace = self.analysis.own(module.scope, &Name::Namespace);
            if namespace.is_some_and(|binding| !live.contains(&Node::Binding(binding))) {
                module.members.clear();
            }
            match &mut module.contents {
                _ if !live.contains(&Node::Needed(id)) => module.contents = Contents::Items(Vec::new()),
                Contents::Items(items) => items.retain_mut(|item| match variables_of(item) {
                    Some(variables) => {
                        variables.decls.retain(|it| is_live(it.span.lo.0));
                        !variables.decls.is_empty()
                    }
                    None => live.contains(&Node::Part(item.span().lo.0)),
                }),
                Contents::CommonJs(file) => file.imported.retain(|(_, it)| live.contains(&Node::Binding(*it))),
                Contents::Json(_) => {}
            }
        }
    }

    fn graph(&self) -> Graph {
        let uses: Vec<_> = self.analysis.module_uses().collect();
        let mut classes = self.declared_classes();
        uses.iter().filter(|found| found.is_write).for_each(|found| _ = classes.remove(&found.binding));

        let mut graph = Graph::default();
        (0..self.units.modules.len()).for_each(|id| self.add_module_to(&mut graph, id, &classes));
        graph.parts.sort_unstable();
        for found in uses {
            graph.add(graph.node_at(found.position), [Node::Binding(found.binding)]);
        }
        for (span, targets) in &self.units.imports {
            for &(_, id) in targets {
                let namespace = self.analysis.own(self.units.modules[id].scope, &Name::Namespace);
                graph.add(graph.node_at(span.start), namespace.map(Node::Binding));
            }
        }
        for entry in &self.units.entries {
            graph.add(Node::Outside, entry.exports.iter().map(|export| Node::Binding(export.binding)));
            if let Root::Module(id) = entry.root {
                graph.add(Node::Outside, [Node::Needed(id)]);
            }
        }
        graph
    }

    fn declared_classes(&self) -> FxHashSet<BindingId> {
        let mut classes = FxHashSet::default();
        for module in &self.units.modules {
            let Contents::Items(items) = &module.contents else { continue };
            let declared = items.iter().filter_map(|item| declaration_of(item)?.as_class());
            classes.extend(declared.filter_map(|it| self.analysis.own_identifier(module.scope, &it.ident.sym)));
        }
        classes
    }

    fn add_module_to(&self, graph: &mut Graph, id: ModuleId, classes: &FxHashSet<BindingId>) {
        let (modules, analysis, needed) = (&self.units.modules, &self.analysis, Node::Needed(id));
        let module = &modules[id];
        graph.add(Node::Imported(id), module.requests.iter().map(|&request| Node::Imported(request)));
        graph.add(Node::Imported(id), (module.traits.has_effects || analysis[module.scope].awaits).then_some(needed));
        graph.add(needed, [Node::Imported(id)]);
        graph.add(needed, module.table.run_for_effect.iter().map(|&request| Node::Needed(request)));
        for &binding in &analysis[module.scope].bindings {
            let kept = if let BindingKind::Import(Some(target)) = analysis[binding].kind {
                Node::Binding(target)
            } else {
                needed
            };
            graph.add(Node::Binding(binding), [kept]);
        }
        if let Some(namespace) = analysis.own(module.scope, &Name::Namespace) {
            graph.add(Node::Binding(namespace), module.members.iter().map(|member| Node::Binding(member.1)));
        }
        for target in module.required() {
            graph.add(needed, [Node::Needed(target)]);
            graph.add(needed, modules[target].required_members.iter().map(|member| Node::Binding(member.1)));
        }

        let effects = Effects { sources: self.sources, analysis, scope: module.scope, classes };
        let parts = match &module.contents {
            Contents::Items(items) => items.iter().flat_map(|item| parts_of(item, &effects)).collect(),
            Contents::CommonJs(_) => vec![Part { span: module.span, declares: Vec::new(), is_inert: false }],
            Contents::Json(_) => Vec::new(),
        };
        for Part { span, declares, is_inert } in parts {
            let part = Node::Part(span.start);
            graph.parts.push(span);
            graph.add(needed, (!is_inert).then_some(part));
            for binding in declares.iter().filter_map(|name| analysis.own(module.scope, name)) {
                graph.add(Node::Binding(binding), [part]);
            }
        }
    }
}
