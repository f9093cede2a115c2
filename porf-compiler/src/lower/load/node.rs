//! Gives a file the globals of Node that it uses, by having it import them.

use rustc_hash::FxHashSet;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::jsx::{member, require};
use crate::scope::free_identifiers;
use crate::scope::tree::bare;

/// Each with the module that exports it under the same name, or as a whole.
const GLOBALS: [(&str, &str, bool); 2] = [("process", "node:process", true), ("Buffer", "node:buffer", false)];

struct Finder {
    free: FxHashSet<u32>,
    /// By global, its first use.
    found: [Option<Ident>; GLOBALS.len()],
}

impl Visit for Finder {
    noop_visit_type!();

    fn visit_ident(&mut self, name: &Ident) {
        if let Some(index) = GLOBALS.iter().position(|it| name.sym == it.0 && self.free.contains(&name.span.lo.0)) {
            self.found[index].get_or_insert_with(|| name.clone());
        }
    }

    /// A file that only asks whether there is one does without.
    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        if unary.op != UnaryOp::TypeOf || !bare(&unary.arg).is_ident() {
            unary.arg.visit_with(self);
        }
    }
}

/// Says whether it has added any. A script must then be CommonJS.
pub(super) fn import_globals(program: &mut Program, text: &str) -> bool {
    if !GLOBALS.iter().any(|global| text.contains(global.0)) {
        return false;
    }
    let mut finder = Finder { free: free_identifiers(program), found: Default::default() };
    program.visit_with(&mut finder);
    let has_added = finder.found.iter().any(Option::is_some);
    for (local, (name, module, is_whole)) in finder.found.into_iter().zip(GLOBALS).filter_map(|it| Some((it.0?, it.1)))
    {
        let span = local.span;
        let (specifier, local) = (Str { span, ..module.into() }, Ident { span: span.shrink_to_lo(), ..local });
        match program {
            Program::Module(module) => {
                let specifiers = vec![match is_whole {
                    true => ImportDefaultSpecifier { span, local }.into(),
                    false => ImportNamedSpecifier { span, local, imported: None, is_type_only: false }.into(),
                }];
                let import =
                    ImportDecl { span, specifiers, src: specifier.into(), ..swc_common::util::take::Take::dummy() };
                module.body.insert(0, ModuleDecl::Import(import).into());
            }
            Program::Script(script) => {
                let value =
                    if is_whole { require(specifier) } else { member(require(specifier), name.into(), span).into() };
                let decls = vec![VarDeclarator { span, name: local.into(), init: Some(value.into()), definite: false }];
                let is_directive =
                    |it: &&Stmt| it.as_expr().is_some_and(|it| matches!(*it.expr, Expr::Lit(Lit::Str(_))));
                let declaration = VarDecl { span, kind: VarDeclKind::Var, decls, ..VarDecl::default() };
                script.body.insert(script.body.iter().take_while(is_directive).count(), declaration.into());
            }
        }
    }
    has_added
}
