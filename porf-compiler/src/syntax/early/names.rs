//! Rules for identifiers, and for the patterns and targets that bind or assign them.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::Checker;
use super::scopes::Binding;

/// What a pattern does with the names in it.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Declare(Binding),
    Assign,
}

impl Checker<'_> {
    /// The rules for every use of a name: as a reference, a binding or a label.
    pub(super) fn identifier(&mut self, name: &Ident) {
        let place = match &*name.sym {
            "await" if self.is_module => " in a module",
            "await" if self.context.await_is_reserved => " in an async function or a static block",
            "yield" if self.context.is_generator => " in a generator",
            "yield" | "let" | "static" | "implements" | "interface" | "package" | "private" | "protected"
            | "public"
                if self.context.strict =>
            {
                " in strict code"
            }
            // These reach the tree as names only when they are written with escapes.
            "break" | "case" | "catch" | "class" | "const" | "continue" | "debugger" | "default" | "delete" | "do"
            | "else" | "enum" | "export" | "extends" | "false" | "finally" | "for" | "function" | "if" | "import"
            | "in" | "instanceof" | "new" | "null" | "return" | "super" | "switch" | "this" | "throw" | "true"
            | "try" | "typeof" | "var" | "void" | "while" | "with" => "",
            _ => return,
        };
        self.error(name, format!("`{}` is a reserved word{place}", name.sym));
    }

    pub(super) fn reference(&mut self, name: &Ident) {
        self.identifier(name);
        if self.context.forbids_arguments && name.sym == "arguments" {
            self.error(name, "`arguments` is not allowed in a class field or a static block");
        }
        self.findings.suggests_module |= !self.context.allows_return && name.sym == "await";
    }

    pub(super) fn binding_name(&mut self, name: &Ident) {
        self.identifier(name);
        self.changeable(name);
    }

    pub(super) fn bind(&mut self, name: &Ident, binding: Binding) {
        self.binding_name(name);
        self.declare(name, binding);
    }

    fn changeable(&mut self, name: &Ident) {
        if self.context.strict && matches!(&*name.sym, "eval" | "arguments") {
            self.error(name, format!("strict code cannot declare or assign `{}`", name.sym));
        }
    }

    pub(super) fn pattern(&mut self, pattern: &Pat, role: Role) {
        self.nested(pattern, |checker| match pattern {
            Pat::Ident(name) => checker.pattern_name(name, role),
            Pat::Array(array) => checker.array_pattern(array, role),
            Pat::Object(object) => checker.object_pattern(object, role),
            Pat::Rest(rest) => checker.pattern(&rest.arg, role),
            Pat::Assign(assign) => {
                checker.pattern(&assign.left, role);
                assign.right.visit_with(checker);
            }
            Pat::Expr(target) if matches!(role, Role::Assign) => checker.target(target, false),
            Pat::Expr(_) => checker.error(pattern, "only names can be declared"),
            Pat::Invalid(_) => checker.error(pattern, NOT_A_TARGET),
        });
    }

    fn pattern_name(&mut self, name: &Ident, role: Role) {
        match role {
            Role::Declare(binding) => self.bind(name, binding),
            Role::Assign => {
                self.reference(name);
                self.changeable(name);
            }
        }
    }

    fn array_pattern(&mut self, array: &ArrayPat, role: Role) {
        for element in array.elems.iter().flatten() {
            self.pattern(element, role);
        }
    }

    fn object_pattern(&mut self, object: &ObjectPat, role: Role) {
        for property in &object.props {
            match property {
                ObjectPatProp::KeyValue(property) => {
                    property.key.visit_with(self);
                    self.pattern(&property.value, role);
                }
                ObjectPatProp::Assign(property) => {
                    self.pattern_name(&property.key, role);
                    property.value.visit_with(self);
                }
                ObjectPatProp::Rest(rest) => {
                    if matches!(*rest.arg, Pat::Array(_) | Pat::Object(_)) {
                        self.error(&rest.arg, "the rest of an object cannot be a pattern");
                    }
                    self.pattern(&rest.arg, role);
                }
            }
        }
    }

    pub(super) fn assignment(&mut self, assignment: &AssignExpr) {
        let allows_call = !assignment.op.may_short_circuit();
        match &assignment.left {
            AssignTarget::Pat(AssignTargetPat::Array(array)) => self.array_pattern(array, Role::Assign),
            AssignTarget::Pat(AssignTargetPat::Object(object)) => self.object_pattern(object, Role::Assign),
            AssignTarget::Pat(AssignTargetPat::Invalid(invalid)) => self.error(invalid, NOT_A_TARGET),
            AssignTarget::Simple(target) => match target {
                SimpleAssignTarget::Ident(name) => self.pattern_name(name, Role::Assign),
                SimpleAssignTarget::Member(_) | SimpleAssignTarget::SuperProp(_) => target.visit_children_with(self),
                SimpleAssignTarget::Paren(ParenExpr { expr, .. })
                | SimpleAssignTarget::TsAs(TsAsExpr { expr, .. })
                | SimpleAssignTarget::TsSatisfies(TsSatisfiesExpr { expr, .. })
                | SimpleAssignTarget::TsNonNull(TsNonNullExpr { expr, .. })
                | SimpleAssignTarget::TsTypeAssertion(TsTypeAssertion { expr, .. }) => self.target(expr, allows_call),
                _ => self.error(target, NOT_A_TARGET),
            },
        }
        assignment.right.visit_with(self);
    }

    /// Checks an expression that is assigned to. Where `allows_call`, sloppy code may have a call, which throws when
    /// it runs (B.3.9).
    pub(super) fn target(&mut self, target: &Expr, allows_call: bool) {
        match without_wrappers(target) {
            Expr::Ident(name) => self.changeable(name),
            Expr::Member(_) | Expr::SuperProp(_) => {}
            Expr::Call(call) if allows_call && !self.context.strict && call.callee.is_expr() => {}
            _ => self.error(target, NOT_A_TARGET),
        }
        target.visit_with(self);
    }
}

const NOT_A_TARGET: &str = "this cannot be assigned to";

/// Looks through parentheses and TypeScript's assertions.
pub(super) fn without_wrappers(mut expression: &Expr) -> &Expr {
    while let Expr::Paren(ParenExpr { expr, .. })
    | Expr::TsAs(TsAsExpr { expr, .. })
    | Expr::TsSatisfies(TsSatisfiesExpr { expr, .. })
    | Expr::TsNonNull(TsNonNullExpr { expr, .. })
    | Expr::TsTypeAssertion(TsTypeAssertion { expr, .. }) = expression
    {
        expression = expr;
    }
    expression
}
