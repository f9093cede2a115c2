//! Rules for functions, and the context that each kind of function gives its code.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::names::Role;
use super::scopes::{Binding, ScopeKind};
use super::statements::Place;
use super::{Checker, Context};

pub(super) fn has_use_strict(body: &[Stmt]) -> bool {
    let mut directives = body.iter().map_while(|statement| statement.as_expr()?.expr.as_lit()?.as_str()?.raw.as_ref());
    directives.any(|raw| matches!(&**raw, "'use strict'" | "\"use strict\""))
}

fn is_strict(function: &Function) -> bool {
    function.body.as_ref().is_some_and(|body| has_use_strict(&body.stmts))
}

impl Checker<'_> {
    /// The context inside anything that has a `this` of its own.
    pub(super) fn method_context(&self) -> Context {
        Context {
            strict: self.context.strict,
            await_is_reserved: self.is_module,
            allows_new_target: true,
            allows_super_property: true,
            ..Context::default()
        }
    }

    fn function_context(&self, function: &Function) -> Context {
        Context {
            strict: self.context.strict || is_strict(function),
            is_generator: function.is_generator,
            is_async: function.is_async,
            await_is_reserved: self.is_module || function.is_async,
            ..self.method_context()
        }
    }

    pub(super) fn function_declaration(&mut self, name: Option<&Ident>, function: &Function) {
        // With no body it is one of TypeScript's overload signatures.
        if let Some(name) = name.filter(|_| function.body.is_some()) {
            let is_plain = !function.is_async && !function.is_generator;
            let binding = match self.scope_kind() {
                ScopeKind::Function => Binding::Var,
                ScopeKind::Block if is_plain && !self.context.strict => Binding::SloppyFunction,
                _ => Binding::Lexical,
            };
            let context = Context { strict: self.context.strict || is_strict(function), ..self.context };
            self.in_context(context, |checker| checker.bind(name, binding));
        }
        self.function_expression(None, function);
    }

    pub(super) fn function_expression(&mut self, name: Option<&Ident>, function: &Function) {
        let context = Context { allows_super_property: false, ..self.function_context(function) };
        if let Some(name) = name {
            self.in_context(context, |checker| checker.binding_name(name));
        }
        self.function(function, context, true);
    }

    pub(super) fn method(&mut self, function: &Function, kind: MethodKind) {
        let parameters = &function.params;
        match kind {
            MethodKind::Getter if !parameters.is_empty() => self.error(&parameters[0], "a getter has no parameters"),
            MethodKind::Setter if parameters.len() != 1 || parameters[0].pat.is_rest() => {
                self.error(function, "a setter has exactly one parameter");
            }
            _ => {}
        }
        self.function(function, self.function_context(function), false);
    }

    fn function(&mut self, function: &Function, context: Context, may_repeat_parameters: bool) {
        let parameters = function.params.iter().map(|parameter| &parameter.pat);
        if let Some(body) = &function.body {
            self.in_function(context, |checker| {
                checker.parameters(parameters, &body.stmts, may_repeat_parameters);
                checker.statements(&body.stmts, Place::Block);
            });
        } else if !self.is_typescript {
            self.error(function, "this function has no body");
        }
    }

    pub(super) fn constructor(&mut self, constructor: &Constructor, is_derived: bool) {
        let Some(body) = &constructor.body else { return };
        self.in_function(Context { allows_super_call: is_derived, ..self.method_context() }, |checker| {
            let parameters = constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat));
            checker.parameters(parameters, &body.stmts, false);
            for property in constructor.params.iter().filter_map(ParamOrTsParamProp::as_ts_param_prop) {
                match &property.param {
                    TsParamPropParam::Ident(name) => checker.bind(name, Binding::Parameter),
                    TsParamPropParam::Assign(assign) => {
                        checker.pattern(&assign.left, Role::Declare(Binding::Parameter));
                        assign.right.visit_with(checker);
                    }
                }
            }
            checker.statements(&body.stmts, Place::Block);
        });
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowExpr) {
        let statements = match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => &body.stmts[..],
            ArrowFunctionBody::Expr(_) => &[],
        };
        // The parameters reserve `yield` and `await` as the code around them does; the body does not.
        let head = Context {
            strict: self.context.strict || has_use_strict(statements),
            await_is_reserved: self.context.await_is_reserved || arrow.is_async,
            ..self.context
        };
        self.in_function(head, |checker| {
            checker.parameters(arrow.params.iter(), statements, false);
            checker.context = Context {
                is_generator: false,
                is_async: arrow.is_async,
                await_is_reserved: checker.is_module || arrow.is_async,
                in_parameters: false,
                ..checker.context
            };
            match &*arrow.body {
                ArrowFunctionBody::FunctionBody(body) => checker.statements(&body.stmts, Place::Block),
                ArrowFunctionBody::Expr(body) => body.visit_with(checker),
            }
        });
    }

    pub(super) fn in_function(&mut self, context: Context, check: impl FnOnce(&mut Self)) {
        let jumps = std::mem::take(&mut self.jumps);
        let context = Context { allows_return: true, ..context };
        self.in_context(context, |checker| checker.in_scope(ScopeKind::Function, check));
        self.jumps = jumps;
    }

    fn parameters<'p>(&mut self, parameters: impl Iterator<Item = &'p Pat> + Clone, body: &[Stmt], may_repeat: bool) {
        let not_plain = parameters.clone().find(|parameter| !parameter.is_ident());
        if let Some(parameter) = not_plain.filter(|_| has_use_strict(body)) {
            self.error(parameter, "a function with \"use strict\" can only have plain names as parameters");
        }
        let may_repeat = may_repeat && not_plain.is_none() && !self.context.strict;
        let role = Role::Declare(if may_repeat { Binding::RepeatableParameter } else { Binding::Parameter });
        self.in_context(Context { in_parameters: true, ..self.context }, |checker| {
            parameters.for_each(|parameter| checker.pattern(parameter, role));
        });
    }
}
