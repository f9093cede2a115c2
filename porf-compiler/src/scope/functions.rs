//! The scopes of whole texts and of functions.

use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::tree::{self, Body, Callable};
use super::walk::{Binds, Walker};
use super::{Analysis, BindingKind, Home, Name, Runs, ScopeIndex, ScopeKind, Site};
use crate::syntax::EvalContext;

impl Analysis {
    /// Adds a script. `once` says that it is an entry, and not one that the program asks its host to run.
    pub fn add_script(&mut self, global: ScopeIndex, statements: &[Stmt], once: bool) -> ScopeIndex {
        let scope = self.add_scope(ScopeKind::Script, Some(global), 0);
        self[scope].once = once;
        self[scope].strict = tree::is_strict(statements);
        // Until here, nothing can call the script's functions through the global object.
        self[scope].start = statements.iter().find(|it| !is_inert(it)).map_or(u32::MAX, |it| it.span().lo.0);
        self.walk(scope, |walker| statements.visit_with(walker))
    }

    pub fn add_module(&mut self, global: ScopeIndex, items: &[ModuleItem]) -> ScopeIndex {
        let scope = self.add_scope(ScopeKind::Module, Some(global), 0);
        self[scope].runs = Runs::From(0);
        self.walk(scope, |walker| items.visit_with(walker))
    }

    /// Adds the function that wraps a CommonJS file. It is called once, so its variables are static.
    pub fn add_commonjs(&mut self, global: ScopeIndex, wrapper: &Function) -> ScopeIndex {
        let scope = self.add_scope(ScopeKind::Module, Some(global), 0);
        (self[scope].runs, self[scope].strict) = (Runs::From(0), false);
        let shape = Shape { once: true, ..Shape::default() };
        self.walk(scope, |walker| walker.function(&Callable::function(wrapper), shape))
    }

    pub fn add_direct_eval(&mut self, site: &Site, statements: &[Stmt]) -> ScopeIndex {
        let scope = self.add_scope(ScopeKind::DirectEval, Some(site.scope), 0);
        self[scope].once &= !site.in_loop;
        self[scope].runs = Runs::From(site.span.lo.0);
        self.walk_eval(scope, statements)
    }

    pub fn add_indirect_eval(&mut self, global: ScopeIndex, statements: &[Stmt]) -> ScopeIndex {
        let scope = self.add_thunk(global);
        self.walk_eval(scope, statements)
    }

    /// Adds a function that is made out of text, and gives the scope of the code that makes it.
    pub fn add_dynamic_function(&mut self, global: ScopeIndex, function: &Function) -> ScopeIndex {
        let scope = self.add_thunk(global);
        self.walk(scope, |walker| walker.function(&Callable::function(function), Shape::default()))
    }

    fn add_thunk(&mut self, global: ScopeIndex) -> ScopeIndex {
        let scope = self.add_scope(ScopeKind::IndirectEval, Some(global), 0);
        self[scope].runs = Runs::From(0);
        scope
    }

    fn walk_eval(&mut self, scope: ScopeIndex, statements: &[Stmt]) -> ScopeIndex {
        self[scope].strict |= tree::is_strict(statements);
        if self[scope].strict {
            self[scope].var_scope = scope;
        }
        self.walk(scope, |walker| statements.visit_with(walker))
    }

    pub(super) fn walk(&mut self, unit: ScopeIndex, visit: impl FnOnce(&mut Walker<'_>)) -> ScopeIndex {
        let mut walker = Walker {
            analysis: self,
            unit,
            scope: unit,
            in_loop: false,
            block_functions: Vec::new(),
            namespaces: Vec::new(),
        };
        visit(&mut walker);
        walker.hoist_block_functions();
        walker.merge_namespaces();
        unit
    }

    /// What the text of a direct `eval` in this scope may use.
    pub fn eval_context(&self, scope: ScopeIndex) -> EvalContext {
        let receiver = &self[self[scope].receiver];
        let in_field_initializer = matches!(receiver.kind, ScopeKind::Fields | ScopeKind::StaticFields);
        let names = self.chain(scope).flat_map(|scope| &self[scope].bindings).map(|&id| &self[id].name);
        let private = |name: &Name| if let Name::Private(name) = name { Some(name.clone()) } else { None };
        EvalContext {
            strict: self[scope].strict,
            in_function: in_field_initializer || receiver.kind == ScopeKind::Function,
            in_method: receiver.home.is_some(),
            in_derived_constructor: receiver.derived,
            in_field_initializer,
            private_names: names.filter_map(private).collect(),
        }
    }
}

/// Whether a statement surely runs no function.
fn is_inert(statement: &Stmt) -> bool {
    let is_plain = |value: &Expr| value.is_lit() || tree::is_function(value);
    match statement {
        Stmt::Empty(_) | Stmt::Decl(Decl::Fn(_)) => true,
        Stmt::Expr(statement) => is_plain(&statement.expr),
        Stmt::Decl(Decl::Var(declaration)) => {
            declaration.decls.iter().all(|it| it.name.is_ident() && it.init.as_deref().is_none_or(is_plain))
        }
        _ => false,
    }
}

/// What a function's surroundings say about it.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub own_name: Option<&'a Ident>,
    pub home: Option<Home>,
    pub derived: bool,
    pub runs: Runs,
    /// Whether it is called at most once.
    pub once: bool,
}

impl Default for Shape<'_> {
    fn default() -> Self {
        Self { own_name: None, home: None, derived: false, runs: Runs::InPlace, once: false }
    }
}

impl Walker<'_> {
    pub(super) fn function(&mut self, function: &Callable<'_>, shape: Shape<'_>) {
        let kind = if function.is_arrow { ScopeKind::Arrow } else { ScopeKind::Function };
        self.scoped(kind, function.span, |this| {
            let scope = &mut this.analysis[this.scope];
            (scope.home, scope.derived, scope.runs) = (shape.home, shape.derived, shape.runs);
            scope.once = shape.once;
            scope.strict |= matches!(function.body, Body::Statements(statements) if tree::is_strict(statements));
            if let Some(name) = shape.own_name {
                this.declare(&name.sym, BindingKind::FunctionName, 0);
            }
            this.scoped(ScopeKind::Parameters, function.span, |this| this.parameters_and_body(function));
        });
    }

    fn parameters_and_body(&mut self, function: &Callable<'_>) {
        let scope = self.scope;
        let has_expressions = function.parameters.iter().any(|parameter| tree::contains_expression(parameter));
        for parameter in &function.parameters {
            let ready = if has_expressions { parameter.span().hi.0 } else { 0 };
            self.pattern(parameter, Binds::Declare(BindingKind::Parameter, ready));
        }
        if !function.is_arrow {
            self.analysis[scope].maps_arguments =
                !self.analysis[scope].strict && !self.analysis[scope].once && function.has_simple_parameters();
            self.analysis.ensure(scope, Name::Identifier(Atom::from("arguments")), BindingKind::Arguments);
        }
        let body = |this: &mut Self| match function.body {
            Body::Statements(statements) => statements.visit_with(this),
            Body::Expression(expression) => expression.visit_with(this),
        };
        if has_expressions {
            self.body_after_parameters(function.span, body);
        } else {
            self.analysis[scope].var_scope = scope;
            body(self);
        }
    }

    fn body_after_parameters(&mut self, span: Span, body: impl FnOnce(&mut Self)) {
        let parameters = self.scope;
        self.scoped(ScopeKind::Body, span, |this| {
            body(this);
            // A `var` starts with the value of the parameter of the same name.
            let name = Atom::from("arguments");
            if this.analysis.own_identifier(this.scope, &name).is_some()
                && let Some(arguments) = this.analysis.own_identifier(parameters, &name)
            {
                this.analysis[arguments].used = true;
            }
        });
    }

    /// Walks an expression that initialises a binding; if it is a function, only that binding leads to it.
    pub(super) fn initializer(&mut self, value: &Expr, runs: Runs) {
        let shape = Shape { runs, ..Shape::default() };
        match tree::bare(value) {
            Expr::Fn(it) => {
                self.function(&Callable::function(&it.function), Shape { own_name: it.ident.as_ref(), ..shape })
            }
            Expr::Arrow(arrow) => self.function(&Callable::arrow(arrow), shape),
            _ => value.visit_with(self),
        }
    }
}
