//! The scopes of classes, and the hidden bindings behind `this`, `super` and private names.

use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::functions::Shape;
use super::tree::{self, Callable, Member, MemberKey};
use super::walk::Walker;
use super::{BindingId, BindingKind, Home, Name, Runs, ScopeIndex, ScopeKind};

impl Walker<'_> {
    /// `holder` is the binding that a class declaration initialises.
    pub(super) fn class(&mut self, class: &Class, name: Option<&Ident>, holder: Option<BindingId>) {
        let runs_own_code = tree::members(class).any(|member| match member {
            Member::Field { value, is_static, .. } => is_static && value.is_some_and(|value| !value.is_lit()),
            Member::StaticBlock(_) => true,
            Member::Method { .. } => false,
        });
        let runs = holder.filter(|_| !runs_own_code).map_or(Runs::InPlace, Runs::HeldBy);
        self.scoped(ScopeKind::Class, class.span, |this| {
            let body_start = class.super_class.as_ref().map_or(class.span.lo, |heritage| heritage.span().hi).0;
            let ready =
                tree::members(class).fold(body_start, |end, member| this.key(member, body_start).unwrap_or(end));
            if let Some(name) = name {
                this.declare(&name.sym, BindingKind::Const, ready);
            }
            class.super_class.visit_with(this);
            for member in tree::members(class) {
                if let Member::Method { key: MemberKey::Public(key), .. }
                | Member::Field { key: MemberKey::Public(key), .. } = member
                {
                    key.visit_with(this);
                }
                if let Member::Method { function, is_static, .. } = member {
                    let home = Some(Home { scope: this.scope, is_static });
                    this.function(&Callable::function(function), Shape { home, runs, ..Shape::default() });
                }
            }
            this.constructor(class, runs);
            if tree::members(class).any(|member| member.initializes(true)) {
                this.scoped(ScopeKind::StaticFields, class.span, |this| this.fields(class, true));
            }
        });
    }

    /// Declares what the key of a member needs. If it is computed, gives where it ends.
    fn key(&mut self, member: Member<'_>, body_start: u32) -> Option<u32> {
        let scope = self.scope;
        match member {
            Member::Field { key: MemberKey::Public(PropName::Computed(key)), .. } => {
                self.analysis.ensure(scope, Name::FieldKey(key.span.lo.0), BindingKind::Hidden);
                return Some(key.span.hi.0);
            }
            Member::Method { key: MemberKey::Public(PropName::Computed(key)), .. } => return Some(key.span.hi.0),
            Member::Field { key: MemberKey::Private(key), .. } => {
                self.analysis.add_binding(
                    scope,
                    Name::Private(key.name.clone()),
                    BindingKind::PrivateField,
                    body_start,
                );
            }
            Member::Method { key: MemberKey::Private(key), kind, is_static, .. } => {
                self.analysis.ensure(scope, Name::Brand { is_static }, BindingKind::Hidden);
                let accessor = |has_getter| BindingKind::PrivateAccessor { is_static, has_getter };
                let id = self.analysis.ensure(scope, Name::Private(key.name.clone()), accessor(false));
                self.analysis[id].ready = body_start;
                match kind {
                    MethodKind::Method => self.analysis[id].kind = BindingKind::PrivateMethod { is_static },
                    MethodKind::Getter => self.analysis[id].kind = accessor(true),
                    MethodKind::Setter => {
                        self.analysis.ensure(scope, Name::PrivateSetter(key.name.clone()), BindingKind::Hidden);
                    }
                }
            }
            _ => {}
        }
        None
    }

    fn constructor(&mut self, class: &Class, runs: Runs) {
        let (scope, derived) = (self.scope, class.super_class.is_some());
        let root = ScopeIndex(self.analysis.scopes.len());
        let home = Some(Home { scope, is_static: false });
        self.function(&Callable::constructor(class), Shape { own_name: None, home, derived, runs, once: false });
        self.within(root, Self::use_this);
        if !tree::members(class).any(|member| member.initializes(false)) {
            return;
        }

        // The constructor initialises the fields itself if there is just one place in it to do so.
        let calls = std::mem::take(&mut self.analysis[root].super_calls);
        let inline = match calls[..] {
            [] if !derived || tree::constructor(class).is_none() => true,
            [call] => self.analysis[call].owner == root && !self.analysis[root].has_eval,
            _ => false,
        };
        if !inline {
            let initializer = self.analysis.ensure(scope, Name::Initializer, BindingKind::Hidden);
            calls.into_iter().for_each(|call| self.analysis.mark_used(call, initializer));
        }
        self.scoped(ScopeKind::Fields, class.span, |this| {
            let fields = this.scope;
            this.analysis[fields].owner = if inline { root } else { fields };
            this.analysis[fields].runs = runs;
            this.fields(class, false);
        });
    }

    fn fields(&mut self, class: &Class, is_static: bool) {
        let Some(scope) = self.analysis[self.scope].parent else { return };
        self.analysis[self.scope].home = Some(Home { scope, is_static });
        self.use_existing(scope, &Name::Brand { is_static });
        for member in tree::members(class).filter(|member| member.initializes(is_static)) {
            match member {
                Member::Field { key, value, .. } => {
                    match key {
                        MemberKey::Private(key) => self.use_private(key),
                        MemberKey::Public(key) => self.use_existing(scope, &Name::FieldKey(key.span().lo.0)),
                    }
                    value.into_iter().for_each(|value| value.visit_with(self));
                }
                Member::StaticBlock(block) => {
                    self.scoped(ScopeKind::Body, block.span, |this| block.stmts.visit_with(this))
                }
                Member::Method { .. } => {}
            }
        }
    }

    pub(super) fn object_literal(&mut self, object: &ObjectLit) {
        let properties = |this: &mut Self| {
            for property in &object.props {
                if let Some((key, function, _)) = property.as_prop().and_then(|it| tree::literal_method(it)) {
                    key.visit_with(this);
                    let home = Some(Home { scope: this.scope, is_static: false });
                    this.function(&Callable::function(function), Shape { home, ..Shape::default() });
                } else {
                    property.visit_with(this);
                }
            }
        };
        if object.props.iter().any(|it| it.as_prop().is_some_and(|it| tree::literal_method(it).is_some())) {
            self.scoped(ScopeKind::ObjectLiteral, object.span, properties);
        } else {
            properties(self);
        }
    }

    pub(super) fn use_hidden(&mut self, scope: ScopeIndex, name: Name, kind: BindingKind) {
        let id = self.analysis.ensure(scope, name, kind);
        self.analysis.mark_used(self.scope, id);
    }

    fn use_existing(&mut self, scope: ScopeIndex, name: &Name) {
        if let Some(id) = self.analysis.own(scope, name) {
            self.analysis.mark_used(self.scope, id);
        }
    }

    pub(super) fn use_this(&mut self) {
        let receiver = self.analysis[self.scope].receiver;
        let scope = &self.analysis[receiver];
        let kind = if scope.derived { BindingKind::Late } else { BindingKind::Hidden };
        match scope.kind {
            ScopeKind::Module => {}
            ScopeKind::Script | ScopeKind::IndirectEval => self.analysis.exposes_global = true,
            _ => {
                self.analysis.exposes_global |= !scope.strict;
                self.use_hidden(receiver, Name::This, kind);
            }
        }
    }

    pub(super) fn use_new_target(&mut self) {
        let receiver = self.analysis[self.scope].receiver;
        if self.analysis[receiver].kind == ScopeKind::Function {
            self.use_hidden(receiver, Name::NewTarget, BindingKind::Hidden);
        }
    }

    pub(super) fn use_super_property(&mut self) {
        self.use_this();
        if let Some(Home { scope, is_static }) = self.analysis[self.analysis[self.scope].receiver].home {
            self.use_hidden(scope, Name::HomeObject { is_static }, BindingKind::Hidden);
        }
    }

    pub(super) fn use_super_call(&mut self) {
        let receiver = self.analysis[self.scope].receiver;
        self.use_this();
        self.use_new_target();
        self.use_hidden(receiver, Name::Constructor, BindingKind::Hidden);
        self.analysis[receiver].super_calls.push(self.scope);
        if let Some(home) = self.analysis[receiver].home {
            self.use_existing(home.scope, &Name::Initializer);
        }
    }

    pub(super) fn use_private(&mut self, name: &PrivateName) {
        let Some(id) = self.analysis.private(self.scope, &name.name, name.span.lo.0) else { return };
        self.analysis.mark_used(self.scope, id);
        let binding = &self.analysis[id];
        if let BindingKind::PrivateMethod { is_static } | BindingKind::PrivateAccessor { is_static, .. } = binding.kind
        {
            let class = binding.scope;
            self.use_existing(class, &Name::Brand { is_static });
            self.use_existing(class, &Name::PrivateSetter(name.name.clone()));
        }
    }
}
