//! Rules for operators, calls and object literals.

use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Checker;
use super::names::without_wrappers;
use crate::syntax::text::skip_trivia;

/// Whether a key that is not computed spells `name`.
pub(super) fn is_named(key: &PropName, name: &str) -> bool {
    match key {
        PropName::Ident(key) => key.sym == name,
        PropName::Str(key) => key.value == name,
        _ => false,
    }
}

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) {
        match expression {
            Expr::Fn(function) => return self.function_expression(function.ident.as_ref(), &function.function),
            Expr::Arrow(arrow) => return self.arrow(arrow),
            Expr::Class(class) => return self.class(class.ident.as_ref(), &class.class),
            Expr::Assign(assignment) => return self.assignment(assignment),
            Expr::Update(update) => return self.target(&update.arg, true),
            Expr::Bin(binary) => return self.binary(binary),
            Expr::Unary(unary) => return self.unary(unary),
            Expr::Await(operation) => {
                self.awaits(operation.span);
                return self.operand(&operation.arg);
            }
            Expr::Yield(_) if self.context.in_parameters => self.error(expression, "parameters cannot `yield`"),
            Expr::Yield(_) if !self.context.is_generator => self.error(expression, "only a generator can `yield`"),
            Expr::Tpl(template) => self.untagged_template(template),
            Expr::MetaProp(property) => self.meta_property(property),
            Expr::PrivateName(name) => self.error(name, "a private name can only follow `.` or come before `in`"),
            Expr::Call(call) => self.import_call(call),
            Expr::New(new) => self.constructed(&new.callee),
            Expr::Paren(inner) if self.following(inner.expr.span_hi()).text.starts_with(',') => {
                self.error(inner, "these parentheses cannot end in a comma");
            }
            _ => {}
        }
        expression.visit_children_with(self);
    }

    /// Checks an expression in a place where an arrow function or a `yield` needs parentheses.
    pub(super) fn operand(&mut self, operand: &Expr) {
        if matches!(operand, Expr::Arrow(_) | Expr::Yield(_)) {
            self.error(operand, "this needs parentheses here");
        }
        operand.visit_with(self);
    }

    /// In the first part of a `for`, an `in` needs parentheses.
    pub(super) fn without_bare_in(&mut self, expression: &Expr) {
        let mut open = vec![expression];
        while let Some(expression) = open.pop() {
            match expression {
                Expr::Bin(binary) if binary.op == BinaryOp::In => self.error(binary, "this needs parentheses here"),
                Expr::Bin(binary) => open.extend([&*binary.left, &binary.right]),
                Expr::Cond(choice) => open.extend([&*choice.test, &choice.alt]),
                Expr::Assign(assignment) => open.push(&assignment.right),
                Expr::Yield(operation) => open.extend(operation.arg.as_deref()),
                Expr::Arrow(arrow) => open.extend(arrow.body.as_expr().map(|body| &**body)),
                _ => {}
            }
        }
    }

    fn constructed(&mut self, mut callee: &Expr) {
        while let Expr::Member(MemberExpr { obj: inner, .. }) | Expr::TaggedTpl(TaggedTpl { tag: inner, .. }) = callee {
            callee = inner;
        }
        if matches!(callee, Expr::Call(_) | Expr::OptChain(_)) {
            self.error(callee, "this needs parentheses after `new`");
        }
    }

    pub(super) fn awaits(&mut self, span: Span) {
        if self.context.in_parameters {
            self.error(span, "parameters cannot `await`");
        } else if !self.context.is_async {
            self.findings.suggests_module |= !self.context.allows_return;
            self.error(span, "`await` is only allowed in async functions and at the top of a module");
        }
    }

    fn binary(&mut self, binary: &BinExpr) {
        match &*binary.left {
            Expr::PrivateName(name) if binary.op == BinaryOp::In => self.private_reference(name),
            left => self.operand(left),
        }
        self.operand(&binary.right);
    }

    fn unary(&mut self, unary: &UnaryExpr) {
        if unary.op == UnaryOp::Delete {
            let member = match without_wrappers(&unary.arg) {
                Expr::Ident(_) if self.context.strict => {
                    self.error(unary, "strict code cannot delete a variable");
                    None
                }
                Expr::OptChain(chain) => chain.base.as_member(),
                other => other.as_member(),
            };
            if member.is_some_and(|member| member.prop.is_private_name()) {
                self.error(unary, "a private member cannot be deleted");
            }
        }
        self.operand(&unary.arg);
    }

    fn meta_property(&mut self, property: &MetaPropExpr) {
        match property.kind {
            _ if self.text(property.span).rsplit(['.', '/']).next().is_some_and(|name| name.contains('\\')) => {
                self.error(property, "a keyword cannot be written with escapes");
            }
            MetaPropKind::NewTarget if !self.context.allows_new_target => {
                self.error(property, "`new.target` is only allowed in functions");
            }
            MetaPropKind::ImportMeta if !self.is_module => {
                self.findings.suggests_module = true;
                self.error(property, "`import.meta` is only allowed in a module");
            }
            _ => {}
        }
    }

    fn import_call(&mut self, call: &CallExpr) {
        let Callee::Import(import) = &call.callee else { return };
        self.import_phase(import.phase, import.span);
        if !self.text(import.span).starts_with("import") {
            self.error(import, "a keyword cannot be written with escapes");
        }
        if !matches!(call.args.len(), 1 | 2) || call.args.iter().any(|argument| argument.spread.is_some()) {
            self.error(call, "`import()` takes one or two arguments, with no spread");
        }
    }

    pub(super) fn object_literal(&mut self, object: &ObjectLit) {
        let mut has_prototype = false;
        for property in &object.props {
            let PropOrSpread::Prop(property) = property else {
                property.visit_children_with(self);
                continue;
            };
            let (key, function, kind) = match &**property {
                Prop::Method(method) => (&method.key, &method.function, MethodKind::Method),
                Prop::Getter(getter) => (&getter.key, &getter.function, MethodKind::Getter),
                Prop::Setter(setter) => (&setter.key, &setter.function, MethodKind::Setter),
                Prop::Assign(_) => {
                    self.error(property.span(), "a property takes its value after `:`, not `=`");
                    continue;
                }
                Prop::KeyValue(KeyValueProp { key, .. }) if is_named(key, "__proto__") => {
                    if std::mem::replace(&mut has_prototype, true) {
                        self.error(key, "an object literal can set `__proto__` only once");
                    }
                    property.visit_children_with(self);
                    continue;
                }
                Prop::KeyValue(_) | Prop::Shorthand(_) => {
                    property.visit_children_with(self);
                    continue;
                }
            };
            let after_async = self.text(function.span).strip_prefix("async").map(skip_trivia);
            if function.is_async && after_async.is_some_and(|next| next.on_new_line) {
                self.error(key, "the line cannot end after `async`");
            }
            key.visit_with(self);
            self.method(function, kind);
        }
    }
}
