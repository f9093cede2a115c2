//! Turns `ns.name` into a plain import where `ns` is a module's namespace.
//!
//! That is quicker, and a namespace that is used in no other way need not exist, nor keep its members alive.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::assigned::constant_key;
use super::{Contents, Loading, Module, ModuleId};
use crate::scope::tree::{Target, bare};
use crate::scope::{Analysis, BindingId, BindingKind, Name, ScopeIndex, ScopeKind};

impl Loading<'_> {
    /// The module of each namespace's binding.
    pub(super) fn namespaces(&self) -> FxHashMap<BindingId, ModuleId> {
        let modules = self.units.modules.iter().enumerate();
        modules.filter_map(|(id, module)| Some((self.analysis.own(module.scope, &Name::Namespace)?, id))).collect()
    }

    pub(super) fn bind_namespace_members(&mut self) {
        let namespaces = self.namespaces();
        if namespaces.is_empty() {
            return;
        }
        let functions = (0..self.units.modules.len()).flat_map(|id| self.module_functions(id));
        let ignores_this = |span: crate::source::Span| {
            let scope = self.analysis.scope_at(span.into(), ScopeKind::Function);
            scope.is_none_or(|scope| self.analysis.own(scope, &Name::This).is_none())
        };
        let mut plain_functions: FxHashSet<_> =
            functions.filter(|it| ignores_this(it.span)).map(|it| it.binding).collect();
        let (mut objects, mut users) = (FxHashMap::default(), FxHashSet::default());
        for found in self.analysis.module_uses() {
            let binding = &self.analysis[found.binding];
            if found.is_write {
                plain_functions.remove(&found.binding);
            } else if let BindingKind::Import(Some(target)) = binding.kind
                && let Some(&module) = namespaces.get(&target)
            {
                objects.insert(found.position, module);
                users.insert(binding.scope);
            }
        }

        let mut renamed = FxHashMap::default();
        for id in 0..self.units.modules.len() {
            let module = &mut self.units.modules[id];
            let scope = module.scope;
            let (true, Contents::Items(items)) = (users.contains(&scope), &mut module.contents) else { continue };
            let mut items = std::mem::take(items);
            items.visit_mut_with(&mut Binder {
                analysis: &mut self.analysis,
                modules: &self.units.modules,
                namespaces: &namespaces,
                plain_functions: &plain_functions,
                scope,
                objects: &mut objects,
                renamed: &mut renamed,
                roles: FxHashMap::default(),
            });
            self.units.modules[id].contents = Contents::Items(items);
        }
        self.analysis.retain_uses(|position, name| {
            renamed.get(&position).into_iter().for_each(|new| name.clone_from(new));
            true
        });
    }
}

/// What is done with a member, besides reading it.
#[derive(Clone, Copy)]
enum Role {
    Called,
    Changed,
}

struct Binder<'a> {
    analysis: &'a mut Analysis,
    modules: &'a [Module],
    namespaces: &'a FxHashMap<BindingId, ModuleId>,
    /// The members that can be called without the namespace as `this`.
    plain_functions: &'a FxHashSet<BindingId>,
    scope: ScopeIndex,
    /// By position, the identifiers that mean a namespace.
    objects: &'a mut FxHashMap<u32, ModuleId>,
    renamed: &'a mut FxHashMap<u32, Atom>,
    roles: FxHashMap<Span, Role>,
}

impl Binder<'_> {
    fn note(&mut self, expression: &Expr, role: Role) {
        self.roles.insert(bare(expression).span(), role);
    }

    fn bind(&mut self, member: &MemberExpr) -> Option<Ident> {
        let (object, key) = (member.obj.as_ident()?, constant_key(&member.prop)?);
        let position = object.span.lo.0;
        let members = &self.modules[*self.objects.get(&position)?].members;
        let target = members[members.binary_search_by(|it| it.0.encode_utf16().cmp(key.encode_utf16())).ok()?].1;
        match self.roles.get(&member.span) {
            Some(Role::Changed) => return None,
            Some(Role::Called) if !self.plain_functions.contains(&target) => return None,
            _ => {}
        }
        let name = Atom::from(format!("{}.{}", object.sym, key.replace('.', "..")));
        self.analysis.ensure(self.scope, Name::Identifier(name.clone()), BindingKind::Import(Some(target)));
        self.objects.remove(&position);
        self.objects.extend(self.namespaces.get(&target).map(|&inner| (position, inner)));
        self.renamed.insert(position, name.clone());
        Some(Ident::new_no_ctxt(name, member.span))
    }
}

impl VisitMut for Binder<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expression: &mut Expr) {
        match &*expression {
            Expr::Call(CallExpr { callee: Callee::Expr(callee), .. })
            | Expr::TaggedTpl(TaggedTpl { tag: callee, .. }) => self.note(callee, Role::Called),
            Expr::OptChain(chain) => {
                chain.base.as_call().into_iter().for_each(|it| self.note(&it.callee, Role::Called))
            }
            Expr::Update(UpdateExpr { arg, .. }) | Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => {
                self.note(arg, Role::Changed)
            }
            _ => {}
        }
        expression.visit_mut_children_with(self);
        if let Some(name) = expression.as_member().and_then(|member| self.bind(member)) {
            *expression = name.into();
        }
    }

    fn visit_mut_simple_assign_target(&mut self, target: &mut SimpleAssignTarget) {
        if let Target::Member(member) = Target::of_assignment(target) {
            self.roles.insert(member.span, Role::Changed);
        }
        target.visit_mut_children_with(self);
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        pattern.as_expr().into_iter().for_each(|target| self.note(target, Role::Changed));
        pattern.visit_mut_children_with(self);
    }
}
