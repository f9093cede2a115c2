//! Walks statements and expressions, noting what they declare and which names they use.

use porf_abi::functions::language::declaration;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::functions::Shape;
use super::tree::{self, Callable, Target};
use super::{Access, Analysis, BindingKind, Name, Reference, Runs, ScopeIndex, ScopeKind};

pub(super) struct Walker<'a> {
    pub analysis: &'a mut Analysis,
    /// The outermost scope of the text.
    pub unit: ScopeIndex,
    pub scope: ScopeIndex,
    pub in_loop: bool,
    /// The functions in blocks that may need a `var`.
    pub block_functions: Vec<(ScopeIndex, Ident)>,
    pub namespaces: Vec<(super::namespaces::Path, ScopeIndex)>,
}

/// What a pattern does with its names.
#[derive(Clone, Copy)]
pub(super) enum Binds {
    Assign,
    Var,
    /// With the position from which on they are initialised.
    Declare(BindingKind, u32),
}

impl Binds {
    fn of(kind: VarDeclKind, ready: u32) -> Self {
        match kind {
            VarDeclKind::Var => Self::Var,
            VarDeclKind::Let => Self::Declare(BindingKind::Let, ready),
            VarDeclKind::Const => Self::Declare(BindingKind::Const, ready),
        }
    }
}

fn declares_in_block(statement: &Stmt) -> bool {
    match statement {
        Stmt::Decl(Decl::Var(declaration)) => declaration.kind != VarDeclKind::Var,
        Stmt::Decl(_) => true,
        _ => tree::declared_function(statement).is_some(),
    }
}

impl Walker<'_> {
    pub(super) fn refer(&mut self, identifier: &Ident, access: Access) {
        let (name, position) = (identifier.sym.clone(), identifier.span.lo.0);
        self.analysis.references.push(Reference { scope: self.scope, name, position, access });
    }

    fn bind(&mut self, identifier: &Ident, binds: Binds) {
        match binds {
            Binds::Assign => self.refer(identifier, Access::Write),
            Binds::Var => {
                self.declare_var(&identifier.sym, declaration::VAR);
                self.refer(identifier, Access::Write);
            }
            Binds::Declare(kind, ready) => {
                self.declare(&identifier.sym, kind, ready);
            }
        }
    }

    pub(super) fn pattern(&mut self, pattern: &Pat, binds: Binds) {
        match pattern {
            Pat::Ident(identifier) => {
                self.bind(identifier, binds);
                self.note_annotation(identifier);
            }
            Pat::Array(array) => self.array_pattern(array, binds),
            Pat::Object(object) => self.object_pattern(object, binds),
            Pat::Rest(rest) => self.pattern(&rest.arg, binds),
            Pat::Assign(assign) => {
                self.pattern(&assign.left, binds);
                assign.right.visit_with(self);
            }
            Pat::Expr(expression) => self.target(Target::of(expression), Access::Write),
            Pat::Invalid(_) => {}
        }
    }

    fn array_pattern(&mut self, array: &ArrayPat, binds: Binds) {
        array.elems.iter().flatten().for_each(|element| self.pattern(element, binds));
    }

    fn object_pattern(&mut self, object: &ObjectPat, binds: Binds) {
        for property in &object.props {
            match property {
                ObjectPatProp::KeyValue(property) => {
                    property.key.visit_with(self);
                    self.pattern(&property.value, binds);
                }
                ObjectPatProp::Assign(property) => {
                    self.bind(&property.key, binds);
                    property.value.visit_with(self);
                }
                ObjectPatProp::Rest(rest) => self.pattern(&rest.arg, binds),
            }
        }
    }

    /// Walks something that is assigned, deleted or called, so that more than its value counts.
    fn target(&mut self, target: Target<'_>, access: Access) {
        match target {
            Target::Identifier(identifier) => self.refer(identifier, access),
            Target::Member(member) => member.visit_children_with(self),
            Target::Super(member) => member.visit_with(self),
            Target::Value(value) => value.visit_with(self),
            Target::Invalid => {}
        }
    }

    fn declarator(&mut self, declarator: &VarDeclarator, binds: Binds, is_using: bool) {
        self.pattern(&declarator.name, binds);
        let Some(value) = &declarator.init else { return };
        let mut runs = Runs::InPlace;
        if let Pat::Ident(name) = &declarator.name {
            self.note_assignment(name, value, false);
            if matches!(binds, Binds::Declare(..)) && !is_using {
                let scope = self.analysis.declaration_scope(self.scope, false);
                runs = self.analysis.own_identifier(scope, &name.sym).map_or(runs, Runs::HeldBy);
            }
        }
        self.initializer(value, runs);
    }

    fn looping(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.in_loop, true);
        inside(self);
        self.in_loop = outer;
    }

    fn block(&mut self, declares: bool, kind: ScopeKind, span: Span, inside: impl FnOnce(&mut Self)) {
        if declares { self.scoped(kind, span, inside) } else { inside(self) }
    }

    fn awaits(&mut self) {
        let owner = self.analysis[self.scope].owner;
        self.analysis[owner].awaits = true;
    }

    fn for_each(&mut self, span: Span, head: &ForHead, right: &Expr, body: &Stmt, over_values: bool) {
        let ready = right.span().hi.0;
        let (declarators, binds) = match head {
            ForHead::VarDecl(declaration) => (&declaration.decls[..], Binds::of(declaration.kind, ready)),
            ForHead::UsingDecl(declaration) => (&declaration.decls[..], Binds::Declare(BindingKind::Const, ready)),
            ForHead::Pat(_) => (&[][..], Binds::Assign),
        };
        self.looping(|this| {
            this.block(matches!(binds, Binds::Declare(..)), ScopeKind::Block, span, |this| {
                declarators.iter().for_each(|declarator| this.declarator(declarator, binds, false));
                if let Some(Pat::Ident(name)) = declarators.first().filter(|_| over_values).map(|it| &it.name) {
                    this.note_assignment(name, right, false);
                }
                match head {
                    ForHead::Pat(pattern) => this.pattern(pattern, binds),
                    ForHead::UsingDecl(declaration) if declaration.is_await => this.awaits(),
                    _ => {}
                }
                right.visit_with(this);
                body.visit_with(this);
            })
        });
    }

    fn call(&mut self, span: Span, callee: &Expr, arguments: &[ExprOrSpread], may_be_direct: bool) {
        self.note_call(span, callee, arguments, may_be_direct);
        self.target(Target::of(callee), Access::Read);
        arguments.visit_with(self);
    }
}

impl Visit for Walker<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expression: &Expr) {
        self.note_value(expression);
        match expression {
            Expr::Ident(identifier) => self.refer(identifier, Access::Read),
            Expr::This(_) => self.use_this(),
            Expr::Fn(_) | Expr::Arrow(_) => self.initializer(expression, Runs::InPlace),
            Expr::Class(class) => self.class(&class.class, class.ident.as_ref(), None),
            Expr::Object(object) => self.object_literal(object),
            Expr::Update(update) => self.target(Target::of(&update.arg), Access::Write),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => self.target(Target::of(arg), Access::Read),
            Expr::Member(MemberExpr { obj, prop, .. }) if prop.is_computed() || prop.is_ident_with("length") => {
                match &**obj {
                    Expr::Ident(identifier) => self.refer(identifier, Access::Peek),
                    object => object.visit_with(self),
                }
                prop.visit_with(self);
            }
            Expr::Await(operand) => {
                self.awaits();
                operand.arg.visit_with(self);
            }
            _ => expression.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        match &assignment.left {
            AssignTarget::Simple(target) => {
                if let SimpleAssignTarget::Ident(name) = target {
                    self.note_assignment(name, &assignment.right, assignment.op == AssignOp::AddAssign);
                }
                self.target(Target::of_assignment(target), Access::Write);
            }
            AssignTarget::Pat(AssignTargetPat::Array(array)) => self.array_pattern(array, Binds::Assign),
            AssignTarget::Pat(AssignTargetPat::Object(object)) => self.object_pattern(object, Binds::Assign),
            AssignTarget::Pat(AssignTargetPat::Invalid(_)) => {}
        }
        assignment.right.visit_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        match &call.callee {
            Callee::Expr(callee) => return self.call(call.span, callee, &call.args, true),
            Callee::Super(_) => self.use_super_call(),
            Callee::Import(_) => self.note_import(call),
        }
        call.args.visit_with(self);
    }

    fn visit_opt_call(&mut self, call: &OptCall) {
        self.call(call.span, &call.callee, &call.args, false);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.call(new.span, &new.callee, new.args.as_deref().unwrap_or_default(), false);
    }

    fn visit_tagged_tpl(&mut self, template: &TaggedTpl) {
        self.use_hidden(self.unit, Name::Template(template.tpl.span.lo.0), BindingKind::Late);
        self.target(Target::of(&template.tag), Access::Read);
        self.note_inline_wasm(template);
        template.tpl.visit_with(self);
    }

    fn visit_super_prop_expr(&mut self, member: &SuperPropExpr) {
        self.use_super_property();
        member.prop.visit_with(self);
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        self.use_private(name);
    }

    fn visit_meta_prop_expr(&mut self, meta: &MetaPropExpr) {
        match meta.kind {
            MetaPropKind::NewTarget => self.use_new_target(),
            MetaPropKind::ImportMeta => self.use_hidden(self.unit, Name::ImportMeta, BindingKind::Late),
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(identifier) => self.visit_expr(&identifier.clone().into()),
            Prop::KeyValue(it) => {
                self.note_property(it);
                it.visit_children_with(self);
            }
            _ => property.visit_children_with(self),
        }
    }

    fn visit_decl(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Fn(it) if it.function.body.is_some() => {
                self.note_declaration(&it.ident, &it.function);
                let runs = self.declare_function(&it.ident, Self::may_hoist(it));
                self.function(&Callable::function(&it.function), Shape { runs, ..Shape::default() });
            }
            Decl::Class(it) if !it.declare => {
                let holder = self.declare(&it.ident.sym, BindingKind::Let, it.class.span.hi.0);
                self.note_class(&it.ident, &it.class);
                self.class(&it.class, Some(&it.ident), Some(holder));
            }
            Decl::Var(it) => it.visit_with(self),
            Decl::Using(it) => {
                if it.is_await {
                    self.awaits();
                }
                for declarator in &it.decls {
                    self.declarator(declarator, Binds::Declare(BindingKind::Const, declarator.span.hi.0), true);
                }
            }
            _ => tree::namespace(declaration).into_iter().for_each(|namespace| self.namespace(namespace, false)),
        }
    }

    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        for declarator in declaration.decls.iter().filter(|_| !declaration.declare) {
            self.declarator(declarator, Binds::of(declaration.kind, declarator.span.hi.0), false);
        }
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        let declares = block.stmts.iter().any(declares_in_block);
        self.block(declares, ScopeKind::Block, block.span, |this| block.stmts.visit_with(this));
    }

    fn visit_if_stmt(&mut self, statement: &IfStmt) {
        statement.test.visit_with(self);
        for branch in std::iter::once(&statement.cons).chain(&statement.alt) {
            self.block(declares_in_block(branch), ScopeKind::Block, branch.span(), |this| branch.visit_with(this));
        }
    }

    fn visit_switch_stmt(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        let declares = switch.cases.iter().flat_map(|case| &case.cons).any(declares_in_block);
        self.block(declares, ScopeKind::Switch, switch.span, |this| switch.cases.visit_with(this));
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        let Some(parameter) = &clause.param else { return clause.body.visit_with(self) };
        self.scoped(ScopeKind::Catch, clause.span, |this| {
            let kind = if parameter.is_ident() { BindingKind::CatchParameter } else { BindingKind::Let };
            this.pattern(parameter, Binds::Declare(kind, parameter.span().hi.0));
            clause.body.visit_with(this);
        });
    }

    fn visit_with_stmt(&mut self, with: &WithStmt) {
        with.obj.visit_with(self);
        self.scoped(ScopeKind::With, with.span, |this| {
            this.use_hidden(this.scope, Name::WithObject, BindingKind::Hidden);
            with.body.visit_with(this);
        });
    }

    fn visit_while_stmt(&mut self, statement: &WhileStmt) {
        self.looping(|this| statement.visit_children_with(this));
    }

    fn visit_do_while_stmt(&mut self, statement: &DoWhileStmt) {
        self.looping(|this| statement.visit_children_with(this));
    }

    fn visit_for_stmt(&mut self, statement: &ForStmt) {
        let declares = matches!(&statement.init, Some(VarDeclOrExpr::VarDecl(it)) if it.kind != VarDeclKind::Var);
        self.looping(|this| {
            this.block(declares, ScopeKind::Block, statement.span, |this| statement.visit_children_with(this))
        });
    }

    fn visit_for_in_stmt(&mut self, statement: &ForInStmt) {
        self.for_each(statement.span, &statement.left, &statement.right, &statement.body, false);
    }

    fn visit_for_of_stmt(&mut self, statement: &ForOfStmt) {
        if statement.is_await {
            self.awaits();
        }
        self.for_each(statement.span, &statement.left, &statement.right, &statement.body, true);
    }

    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        let default = |this: &mut Self, kind, end: Span| {
            this.analysis.add_binding(this.unit, Name::DefaultExport, kind, end.hi.0)
        };
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in import.specifiers.iter().filter(|it| !import.type_only && !it.is_type_only()) {
                    self.declare(&specifier.local().sym, BindingKind::Import(None), 0);
                }
            }
            ModuleDecl::ExportDecl(export) => export.decl.visit_with(self),
            ModuleDecl::TsImportEquals(alias) => self.alias(alias),
            ModuleDecl::ExportDefaultExpr(export) => {
                default(self, BindingKind::Const, export.span);
                export.expr.visit_with(self);
            }
            ModuleDecl::ExportDefaultDecl(export) => match &export.decl {
                DefaultDecl::Class(ClassExpr { ident, class }) => {
                    let holder = match ident {
                        Some(name) => self.declare(&name.sym, BindingKind::Let, class.span.hi.0),
                        None => default(self, BindingKind::Const, export.span),
                    };
                    self.class(class, ident.as_ref(), Some(holder));
                }
                DefaultDecl::Fn(FnExpr { ident, function }) if function.body.is_some() => {
                    let runs = match ident {
                        Some(name) => self.declare_function(name, false),
                        None => Runs::HeldBy(default(self, BindingKind::Function, export.span)),
                    };
                    self.function(&Callable::function(function), Shape { runs, ..Shape::default() });
                }
                _ => {}
            },
            _ => {}
        }
    }
}
