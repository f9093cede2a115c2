//! Replaces the stand-ins that `tokens` got past the parser.

use swc_common::Spanned;
use swc_common::util::take::Take;
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::MAX_DEPTH;
use super::text::skip_trivia;
use crate::source::Sources;

pub(super) fn repair(program: &mut Program, sources: &Sources) {
    program.visit_mut_with(&mut Repair { sources, depth: 0 });
}

struct Repair<'a> {
    sources: &'a Sources,
    depth: usize,
}

impl Repair<'_> {
    /// Takes the `using` declaration out of the head of a loop. Labels stay on the loop, for `continue`.
    fn take_using(&self, mut statement: &mut Stmt) -> Option<UsingDecl> {
        while let Stmt::Labeled(labeled) = statement {
            statement = &mut labeled.body;
        }
        let init = &mut statement.as_mut_for_stmt()?.init;
        let Some(VarDeclOrExpr::VarDecl(declaration)) = init else { return None };
        let text = self.sources.text(declaration.span.into());
        if declaration.kind != VarDeclKind::Const || text.starts_with("const") {
            return None;
        }
        let using =
            UsingDecl { span: declaration.span, is_await: text.starts_with("await"), decls: declaration.decls.take() };
        *init = None;
        Some(using)
    }

    /// Takes the parts of `for (var x = 0 in a)`, which was parsed as `for (var x = 0;; a)`.
    fn take_for_in(&self, statement: &mut ForStmt) -> Option<ForInStmt> {
        let Some(VarDeclOrExpr::VarDecl(variables)) = &mut statement.init else { return None };
        let rest = self.sources.text(variables.span.between(statement.span.shrink_to_hi()).into());
        if !skip_trivia(rest).text.starts_with("in") {
            return None;
        }
        let right = statement.update.take().unwrap_or_else(|| Invalid { span: statement.span }.into());
        let left = ForHead::VarDecl(variables.take());
        Some(ForInStmt { span: statement.span, left, right, body: statement.body.take() })
    }
}

impl VisitMut for Repair<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expression: &mut Expr) {
        // The early pass refuses what lies deeper.
        if self.depth <= MAX_DEPTH {
            self.depth += 1;
            expression.visit_mut_children_with(self);
            self.depth -= 1;
        }
    }

    fn visit_mut_stmt(&mut self, statement: &mut Stmt) {
        if let Some(for_in) = statement.as_mut_for_stmt().and_then(|statement| self.take_for_in(statement)) {
            *statement = Stmt::ForIn(for_in);
        } else if let Some(using) = self.take_using(statement) {
            let span = statement.span();
            let stmts = vec![Stmt::Decl(Decl::Using(Box::new(using))), statement.take()];
            *statement = Stmt::Block(BlockStmt { span, stmts, ..BlockStmt::default() });
        }
        statement.visit_mut_children_with(self);
    }

    fn visit_mut_simple_assign_target(&mut self, target: &mut SimpleAssignTarget) {
        if let SimpleAssignTarget::Member(member) = target
            && member.prop.is_ident_with("")
        {
            *target = SimpleAssignTarget::Paren(ParenExpr { span: member.span, expr: member.obj.take() });
        }
        target.visit_mut_children_with(self);
    }
}
