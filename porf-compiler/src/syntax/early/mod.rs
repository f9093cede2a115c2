//! Finds the early errors of ECMAScript 2026 and its Annex B, and the faults of grammar that swc lets through.
//!
//! This file walks the tree; each of the others holds the rules for one kind of node.

mod classes;
mod expressions;
mod functions;
mod literals;
mod modules;
mod names;
mod scopes;
mod statements;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use self::scopes::{Scope, ScopeKind};
use self::statements::{Jumps, Place};
use super::text::{Following, skip_trivia};
use super::{EvalContext, Fault, Kind, MAX_DEPTH, is_typescript};
use crate::source::{FileId, Sources};

pub(super) struct Findings {
    pub faults: Vec<Fault>,
    /// Whether `await` stands as a name where a module would read it as an operator.
    pub suggests_module: bool,
}

pub(super) fn check(program: &Program, sources: &Sources, file: FileId, kind: Kind<'_>) -> Findings {
    let eval = match kind {
        Kind::Eval(context) => context,
        Kind::Script | Kind::CommonJs | Kind::Module => &EvalContext::default(),
    };
    let is_module = program.is_module();
    let mut checker = Checker {
        source: sources.file_text(file),
        source_start: sources.file_span(file).start,
        is_module,
        is_typescript: is_typescript(sources.name(file)),
        context: Context {
            strict: is_module || eval.strict,
            is_async: is_module,
            await_is_reserved: is_module,
            allows_return: matches!(kind, Kind::CommonJs),
            allows_new_target: eval.in_function,
            allows_super_property: eval.in_method,
            allows_super_call: eval.in_derived_constructor,
            forbids_arguments: eval.in_field_initializer,
            ..Context::default()
        },
        jumps: Jumps::default(),
        scopes: Vec::new(),
        private_names: vec![eval.private_names.iter().cloned().collect()],
        depth: 0,
        findings: Findings { faults: Vec::new(), suggests_module: false },
    };
    match program {
        Program::Module(module) => checker.in_scope(ScopeKind::Module, |checker| checker.module(module)),
        Program::Script(script) => {
            checker.context.strict |= functions::has_use_strict(&script.body);
            checker.in_scope(ScopeKind::Function, |checker| checker.statements(&script.body, Place::Script));
        }
    }
    checker.findings
}

struct Checker<'a> {
    source: &'a str,
    source_start: u32,
    is_module: bool,
    is_typescript: bool,
    context: Context,
    jumps: Jumps,
    scopes: Vec<Scope>,
    /// Those of each enclosing class.
    private_names: Vec<FxHashSet<Atom>>,
    depth: usize,
    findings: Findings,
}

/// What the enclosing function or class allows.
#[derive(Clone, Copy, Default)]
struct Context {
    strict: bool,
    is_generator: bool,
    is_async: bool,
    await_is_reserved: bool,
    in_parameters: bool,
    allows_return: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    forbids_arguments: bool,
}

impl<'a> Checker<'a> {
    fn text(&self, span: Span) -> &'a str {
        &self.source[(span.lo.0 - self.source_start) as usize..(span.hi.0 - self.source_start) as usize]
    }

    fn following(&self, position: BytePos) -> Following<'a> {
        skip_trivia(&self.source[(position.0 - self.source_start) as usize..])
    }

    fn error(&mut self, at: impl Spanned, message: impl Into<Cow<'static, str>>) {
        self.findings.faults.push(Fault { span: at.span().into(), message: message.into() });
    }

    fn in_context(&mut self, context: Context, check: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        check(self);
        self.context = outer;
    }

    fn nested(&mut self, node: &impl Spanned, check: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            return self.findings.faults.push(Fault::too_deep(node.span()));
        }
        self.depth += 1;
        check(self);
        self.depth -= 1;
    }
}

impl Visit for Checker<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expression: &Expr) {
        self.nested(expression, |checker| checker.expression(expression));
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.statement(statement, Place::Body);
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.in_scope(ScopeKind::Block, |checker| checker.statements(&block.stmts, Place::Block));
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.reference(name);
    }

    fn visit_jsx_element_child(&mut self, child: &JSXElementChild) {
        self.nested(child, |checker| child.visit_children_with(checker));
    }

    /// A tag may be a reserved word.
    fn visit_jsx_element_name(&mut self, _: &JSXElementName) {}

    /// A string in JSX has no escapes.
    fn visit_jsx_attr_value(&mut self, value: &JSXAttrValue) {
        if !matches!(value, JSXAttrValue::Str(_)) {
            self.nested(value, |checker| value.visit_children_with(checker));
        }
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        self.private_reference(name);
    }

    fn visit_object_lit(&mut self, object: &ObjectLit) {
        self.object_literal(object);
    }

    fn visit_str(&mut self, string: &Str) {
        self.string(string);
    }

    fn visit_number(&mut self, number: &Number) {
        self.number(number.raw.as_deref(), number.span, false);
    }

    fn visit_big_int(&mut self, number: &BigInt) {
        self.number(number.raw.as_deref(), number.span, true);
    }

    fn visit_regex(&mut self, regex: &Regex) {
        self.regex(regex);
    }

    fn visit_callee(&mut self, callee: &Callee) {
        if callee.is_super_() && !self.context.allows_super_call {
            self.error(callee, "`super()` is only allowed in the constructor of a class that extends another");
        }
        callee.visit_children_with(self);
    }

    fn visit_super_prop_expr(&mut self, member: &SuperPropExpr) {
        if !self.context.allows_super_property {
            self.error(member.obj, "`super` is only allowed in methods and class bodies");
        }
        member.visit_children_with(self);
    }

    fn visit_invalid(&mut self, invalid: &Invalid) {
        self.error(invalid, "this is not valid here");
    }
}
