//! The scopes of TypeScript's enums and namespaces, in which a member's name stands for a property of an object.

use swc_atoms::Atom;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::tree::{self, Namespace, NamespaceBody};
use super::walk::{Binds, Walker};
use super::{Access, BindingId, BindingKind, Name, ScopeIndex, ScopeKind};

/// What identifies the declarations that merge: the outermost one's binding, and the names from there on.
pub(super) type Path = (BindingId, Vec<Atom>);

impl Walker<'_> {
    pub(super) fn namespace(&mut self, namespace: Namespace<'_>, is_member: bool) {
        let name = namespace.name;
        // It merges with a function, class or namespace of the same name.
        let own = self.analysis.own_identifier(self.analysis.declaration_scope(self.scope, false), &name.sym);
        let outer = self.namespaces.iter().rfind(|(_, scope)| Some(*scope) == self.analysis[self.scope].parent);
        let path = match (outer.filter(|_| is_member), own) {
            (Some(((root, names), _)), _) => (*root, [&names[..], std::slice::from_ref(&name.sym)].concat()),
            (None, Some(own)) => (own, Vec::new()),
            (None, None) => (self.declare_variable(name), Vec::new()),
        };
        self.refer(name, Access::Write);
        self.scoped(ScopeKind::Namespace, name.span, |this| {
            this.namespaces.push((path, this.scope));
            this.use_hidden(this.scope, Name::WithObject, BindingKind::Hidden);
            match namespace.body {
                NamespaceBody::Enum(members) => {
                    for member in members {
                        this.declare_member(this.scope, tree::enum_key(member));
                        member.init.visit_with(this);
                    }
                }
                NamespaceBody::Items(items) => {
                    let members = this.scope;
                    this.scoped(ScopeKind::Body, name.span, |this| {
                        items.iter().for_each(|item| this.item(item, members))
                    });
                }
            }
        });
    }

    /// Declares a binding of the current scope that starts as `undefined`.
    fn declare_variable(&mut self, name: &Ident) -> BindingId {
        if self.analysis[self.scope].kind == ScopeKind::Script {
            self.declare_var(&name.sym, porf_abi::functions::language::declaration::VAR)
        } else {
            self.declare(&name.sym, BindingKind::Var, 0)
        }
    }

    fn declare_member(&mut self, scope: ScopeIndex, name: Atom) {
        let object = self.analysis.ensure(scope, Name::WithObject, BindingKind::Hidden);
        self.analysis.ensure(scope, Name::Identifier(name), BindingKind::Member(object));
    }

    fn item(&mut self, item: &ModuleItem, members: ScopeIndex) {
        let declaration = match item {
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => &export.decl,
            ModuleItem::ModuleDecl(ModuleDecl::TsImportEquals(alias)) if alias.is_export => {
                self.declare_member(members, alias.id.sym.clone());
                return self.alias(alias);
            }
            _ => return item.visit_with(self),
        };
        tree::declared_names(declaration, &mut |name| self.declare_member(members, name.sym.clone()));
        match (declaration, tree::namespace(declaration)) {
            (_, Some(namespace)) => self.namespace(namespace, true),
            (Decl::Var(variables), _) => {
                for declarator in &variables.decls {
                    self.pattern(&declarator.name, Binds::Assign);
                    declarator.init.visit_with(self);
                }
            }
            _ => declaration.visit_with(self),
        }
    }

    /// `import a = b.c`.
    pub(super) fn alias(&mut self, alias: &TsImportEqualsDecl) {
        if let Some((root, _)) = tree::aliased(alias) {
            self.declare_variable(&alias.id);
            self.refer(root, Access::Read);
        }
    }

    /// Lets each declaration of a namespace or enum see the members of the others.
    pub(super) fn merge_namespaces(&mut self) {
        let mut namespaces = std::mem::take(&mut self.namespaces);
        namespaces.sort_by(|(left, _), (right, _)| (left.0.0, &left.1).cmp(&(right.0.0, &right.1)));
        for merged in namespaces.chunk_by(|left, right| left.0 == right.0).filter(|merged| merged.len() > 1) {
            let bindings = merged.iter().flat_map(|(_, scope)| &self.analysis[*scope].bindings);
            let names: Vec<_> = bindings.map(|&id| self.analysis[id].name.clone()).collect();
            for name in names {
                if let Name::Identifier(name) = name {
                    merged.iter().for_each(|(_, scope)| self.declare_member(*scope, name.clone()));
                }
            }
        }
    }
}
