//! Rules for statements: where declarations may stand, labels and jumps, and the heads of loops.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Checker;
use super::names::Role;
use super::scopes::{Binding, ScopeKind};
use crate::syntax::text::skip_trivia;

/// Where a statement stands, which decides what it may declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// In a block, function or module: anything.
    Block,
    /// At the top of a script, or directly in a `case`: anything but `using`.
    Script,
    /// After a label in one of those, or as a branch of `if`: in sloppy code, a plain function (B.3.1, B.3.3).
    Labelled,
    Branch,
    /// As the body of another statement: only `var`.
    Body,
}

/// Where `break` and `continue` can go.
#[derive(Default)]
pub(super) struct Jumps {
    /// Whether each label names a loop.
    labels: FxHashMap<Atom, bool>,
    in_loop: bool,
    in_switch: bool,
}

impl Checker<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt], place: Place) {
        for statement in statements {
            self.statement(statement, place);
        }
    }

    pub(super) fn statement(&mut self, statement: &Stmt, place: Place) {
        self.nested(statement, |checker| checker.statement_at_depth(statement, place));
    }

    fn statement_at_depth(&mut self, statement: &Stmt, place: Place) {
        match statement {
            Stmt::Decl(declaration) if place == Place::Branch && declaration.is_fn_decl() => {
                self.in_scope(ScopeKind::Block, |checker| checker.declaration(declaration, place));
            }
            Stmt::Decl(declaration) => self.declaration(declaration, place),
            Stmt::Expr(statement) => self.expression_statement(statement),
            Stmt::If(statement) => {
                statement.test.visit_with(self);
                for branch in std::iter::once(&statement.cons).chain(&statement.alt) {
                    self.statement(branch, Place::Branch);
                }
            }
            Stmt::Labeled(labeled) => self.labeled(labeled, place),
            Stmt::Break(jump) => self.jump(jump.span, jump.label.as_ref(), false),
            Stmt::Continue(jump) => self.jump(jump.span, jump.label.as_ref(), true),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::While(_) | Stmt::DoWhile(_) => self.in_loop(|checker| statement.visit_children_with(checker)),
            Stmt::For(statement) => self.in_loop(|checker| checker.for_loop(statement)),
            Stmt::ForIn(each) => self.in_loop(|checker| checker.for_each(&each.left, &each.right, &each.body, true)),
            Stmt::ForOf(each) => {
                if each.is_await {
                    self.awaits(each.span);
                }
                self.in_loop(|checker| checker.for_each(&each.left, &each.right, &each.body, false));
            }
            Stmt::With(_) if self.context.strict => self.error(statement, "strict code cannot use `with`"),
            Stmt::Return(_) if !self.context.allows_return => self.error(statement, "only a function can `return`"),
            _ => statement.visit_children_with(self),
        }
    }

    /// Checks that a statement ends in a semicolon, or where one is implied.
    pub(super) fn terminated(&mut self, span: Span) {
        let next = self.following(span.hi);
        let is_implied = next.on_new_line || next.text.is_empty() || next.text.starts_with('}');
        if !(is_implied || self.text(span).ends_with(';') || next.text.starts_with(';')) {
            self.error(span.shrink_to_hi(), "expected `;` or a new line");
        }
    }

    fn expression_statement(&mut self, statement: &ExprStmt) {
        self.terminated(statement.span);
        let text = self.text(statement.span);
        if text.strip_prefix("let").is_some_and(|rest| skip_trivia(rest).text.starts_with('[')) {
            self.error(statement, NEEDS_BLOCK);
        }
        statement.expr.visit_with(self);
    }

    pub(super) fn declaration(&mut self, declaration: &Decl, place: Place) {
        let is_allowed = match (declaration, place) {
            (Decl::Var(variables), _) if variables.kind == VarDeclKind::Var => true,
            (Decl::Using(_), _) => place == Place::Block,
            (Decl::Fn(FnDecl { function, .. }), Place::Labelled | Place::Branch) => {
                !(self.context.strict || function.is_async || function.is_generator)
            }
            _ => matches!(place, Place::Block | Place::Script),
        };
        if !is_allowed {
            self.error(declaration, NEEDS_BLOCK);
        }
        match declaration {
            Decl::Fn(function) => self.function_declaration(Some(&function.ident), &function.function),
            Decl::Class(class) if !class.declare => self.class_declaration(Some(&class.ident), &class.class),
            Decl::Var(variables) if !variables.declare => self.variables(variables),
            Decl::Using(using) => self.using(using),
            Decl::TsEnum(declaration) => declaration.members.iter().for_each(|member| member.init.visit_with(self)),
            Decl::TsModule(namespace) if !namespace.declare => {
                let mut body = namespace.body.as_ref();
                while let Some(TsNamespaceBody::TsNamespaceDecl(inner)) = body {
                    body = Some(&inner.body);
                }
                if let Some(TsNamespaceBody::TsModuleBlock(block)) = body {
                    self.in_scope(ScopeKind::Function, |checker| checker.namespace(&block.body));
                }
            }
            _ => {}
        }
    }

    fn variables(&mut self, variables: &VarDecl) {
        let binding = if variables.kind == VarDeclKind::Var { Binding::Var } else { Binding::Lexical };
        self.declarators(&variables.decls, binding);
    }

    fn using(&mut self, using: &UsingDecl) {
        if using.is_await {
            self.awaits(using.span);
        }
        let mut rest = self.text(using.span);
        for keyword in ["await", "using"] {
            let Some(next) = rest.strip_prefix(keyword).map(skip_trivia) else { continue };
            if next.on_new_line {
                self.error(using, format!("the line cannot end after this `{keyword}`"));
            }
            rest = next.text;
        }
        if let Some(declarator) = using.decls.iter().find(|declarator| !declarator.name.is_ident()) {
            self.error(&declarator.name, "`using` declares plain names, not patterns");
        }
        self.declarators(&using.decls, Binding::Lexical);
    }

    fn declarators(&mut self, declarators: &[VarDeclarator], binding: Binding) {
        let let_was_declared = self.is_declared_here(&"let".into());
        for declarator in declarators {
            self.pattern(&declarator.name, Role::Declare(binding));
            if binding == Binding::Lexical && !let_was_declared && self.is_declared_here(&"let".into()) {
                self.error(&declarator.name, "only `var` can declare the name `let`");
            }
            declarator.init.visit_with(self);
        }
    }

    fn labeled(&mut self, first: &LabeledStmt, place: Place) {
        let chain = std::iter::successors(Some(first), |labeled| labeled.body.as_labeled());
        let labels: Vec<_> = chain.collect();
        let body = &*labels[labels.len() - 1].body;
        let is_loop =
            matches!(body, Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_));
        for LabeledStmt { label, .. } in &labels {
            self.identifier(label);
            if self.jumps.labels.insert(label.sym.clone(), is_loop).is_some() {
                self.error(label, format!("the label `{}` is already in use", label.sym));
            }
        }
        let outer_depth = self.depth;
        self.depth = (self.depth + labels.len() - 1).min(super::MAX_DEPTH);
        self.statement(body, if matches!(place, Place::Block | Place::Script) { Place::Labelled } else { Place::Body });
        self.depth = outer_depth;
        for LabeledStmt { label, .. } in labels {
            self.jumps.labels.remove(&label.sym);
        }
    }

    fn jump(&mut self, span: Span, label: Option<&Ident>, is_continue: bool) {
        let Jumps { labels, in_loop, in_switch } = &self.jumps;
        match label.map(|label| (&label.sym, labels.get(&label.sym))) {
            Some((name, None)) => self.error(span, format!("no enclosing statement has the label `{name}`")),
            Some((name, Some(false))) if is_continue => self.error(span, format!("`{name}` does not label a loop")),
            None if is_continue && !in_loop => self.error(span, "`continue` is only allowed in a loop"),
            None if !in_loop && !in_switch => self.error(span, "`break` is only allowed in a loop or a `switch`"),
            _ => {}
        }
    }

    fn switch(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        let outer = std::mem::replace(&mut self.jumps.in_switch, true);
        self.in_scope(ScopeKind::Block, |checker| {
            for case in &switch.cases {
                case.test.visit_with(checker);
                checker.statements(&case.cons, Place::Script);
            }
        });
        self.jumps.in_switch = outer;
    }

    fn try_statement(&mut self, statement: &TryStmt) {
        statement.block.visit_with(self);
        if let Some(handler) = &statement.handler {
            self.in_scope(ScopeKind::Block, |checker| {
                if let Some(parameter) = &handler.param {
                    let binding = if parameter.is_ident() { Binding::PlainCatch } else { Binding::Lexical };
                    checker.pattern(parameter, Role::Declare(binding));
                }
                checker.statements(&handler.body.stmts, Place::Block);
            });
        }
        statement.finalizer.visit_with(self);
    }

    fn in_loop(&mut self, check: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.jumps.in_loop, true);
        self.in_scope(ScopeKind::Block, check);
        self.jumps.in_loop = outer;
    }

    fn for_loop(&mut self, statement: &ForStmt) {
        match &statement.init {
            Some(VarDeclOrExpr::VarDecl(variables)) => {
                for value in variables.decls.iter().filter_map(|variable| variable.init.as_deref()) {
                    self.without_bare_in(value);
                }
                self.variables(variables);
            }
            init => init.visit_with(self),
        }
        if let Some(test) = &statement.test {
            if !self.following(test.span_hi()).text.starts_with(';') {
                self.error(test.span().shrink_to_hi(), "expected `;`");
            }
            test.visit_with(self);
        }
        statement.update.visit_with(self);
        statement.body.visit_with(self);
    }

    fn for_each(&mut self, head: &ForHead, source: &Expr, body: &Stmt, is_for_in: bool) {
        match head {
            ForHead::VarDecl(variables) => {
                // Sloppy code may write `for (var x = 0 in object)` (B.3.5).
                let is_lenient = is_for_in && variables.kind == VarDeclKind::Var && !self.context.strict;
                for variable in &variables.decls {
                    if variable.init.is_some() && !(is_lenient && variable.name.is_ident()) {
                        self.error(variable, "the variable of this loop cannot have an initial value");
                    }
                }
                self.variables(variables);
            }
            ForHead::UsingDecl(using) => self.using(using),
            ForHead::Pat(pattern) => {
                let after_let = self.text(pattern.span()).strip_prefix("let").map(skip_trivia);
                if !is_for_in && after_let.is_some_and(|next| next.text.is_empty() || next.text.starts_with(['.', '(']))
                {
                    self.error(pattern, "the target of `for ... of` cannot start with `let`");
                }
                match &**pattern {
                    Pat::Expr(target) => self.target(target, true),
                    _ => self.pattern(pattern, Role::Assign),
                }
            }
        }
        source.visit_with(self);
        body.visit_with(self);
    }
}

const NEEDS_BLOCK: &str = "this declaration needs a block around it";
