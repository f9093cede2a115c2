//! Rewrites the TypeScript that is more than erasure into fewer forms.
//!
//! Afterwards no constructor has a parameter property, no namespace has a dotted name, and a namespace or enum that
//! does not exist at run time is marked `declare`. `import a = require("b")` and `export = c` are plain JS.

use swc_common::util::take::Take;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use super::jsx::{member, require};

pub(super) fn simplify(program: &mut Program) {
    program.visit_mut_with(&mut Simplify);
    let Program::Module(module) = program else { return };
    let is_commonjs = |it: &ModuleDecl| it.is_ts_export_assignment() || required(it).is_some();
    let mut declarations = module.body.iter().filter(|item| !is_type(item)).filter_map(ModuleItem::as_module_decl);
    let is_erased = |it: &ModuleDecl| it.as_import().is_some_and(|import| import.type_only);
    let has_commonjs = module.body.iter().filter_map(ModuleItem::as_module_decl).any(is_commonjs);
    if has_commonjs && declarations.all(|it| is_commonjs(it) || is_erased(it)) {
        let body = module.body.drain(..).filter_map(commonjs_statement).collect();
        *program = Script { span: module.span, body, shebang: None }.into();
        return;
    }
    for item in &mut module.body {
        if let Some((name, specifier)) = item.as_module_decl().and_then(required) {
            let specifiers = vec![ImportDefaultSpecifier { span: name.span, local: name.clone() }.into()];
            let import =
                ImportDecl { span: name.span, specifiers, src: specifier.clone().into(), ..ImportDecl::dummy() };
            *item = ModuleDecl::Import(import).into();
        }
    }
}

/// The two parts of `import a = require("b")`.
fn required(declaration: &ModuleDecl) -> Option<(&Ident, &Str)> {
    let alias = declaration.as_ts_import_equals().filter(|it| !it.is_type_only && !it.is_export)?;
    Some((&alias.id, &alias.module_ref.as_ts_external_module_ref()?.expr))
}

fn commonjs_statement(item: ModuleItem) -> Option<Stmt> {
    match item {
        ModuleItem::Stmt(statement) => Some(statement),
        ModuleItem::ModuleDecl(ModuleDecl::TsExportAssignment(TsExportAssignment { span, expr })) => {
            let target = member(Ident::new_no_ctxt("module".into(), span).into(), "exports".into(), span);
            let assignment = AssignExpr { span, op: AssignOp::Assign, left: target.into(), right: expr };
            Some(ExprStmt { span, expr: assignment.into() }.into())
        }
        ModuleItem::ModuleDecl(declaration) => {
            let (name, specifier) = required(&declaration)?;
            let (span, init) = (declaration.span(), Some(require(specifier.clone()).into()));
            let decls = vec![VarDeclarator { span, name: name.clone().into(), init, definite: false }];
            Some(VarDecl { span, kind: VarDeclKind::Const, decls, ..VarDecl::default() }.into())
        }
    }
}

struct Simplify;

fn declaration_of(item: &ModuleItem) -> Option<&Decl> {
    match item {
        ModuleItem::Stmt(statement) => statement.as_decl(),
        ModuleItem::ModuleDecl(declaration) => Some(&declaration.as_export_decl()?.decl),
    }
}

fn is_type(item: &ModuleItem) -> bool {
    match declaration_of(item) {
        Some(Decl::TsInterface(_) | Decl::TsTypeAlias(_)) => true,
        Some(Decl::TsModule(namespace)) => namespace.declare,
        _ => matches!(item, ModuleItem::ModuleDecl(ModuleDecl::TsImportEquals(alias)) if !alias.is_export),
    }
}

/// TypeScript inlines the members of a `const enum`, so they can be used before it. To the same end it is moved up,
/// unless it might read a variable.
fn moves_up(declaration: Option<&Decl>) -> bool {
    fn is_closed(value: &Expr, members: &[TsEnumMember]) -> bool {
        match value {
            Expr::Lit(_) => true,
            Expr::Tpl(template) => template.exprs.iter().all(|part| is_closed(part, members)),
            Expr::Ident(name) => members.iter().any(|it| it.id.as_ident().is_some_and(|id| id.sym == name.sym)),
            Expr::Unary(UnaryExpr { arg: inner, .. }) | Expr::Paren(ParenExpr { expr: inner, .. }) => {
                is_closed(inner, members)
            }
            Expr::Bin(binary) => is_closed(&binary.left, members) && is_closed(&binary.right, members),
            _ => false,
        }
    }
    matches!(declaration, Some(Decl::TsEnum(it))
        if it.is_const && it.members.iter().flat_map(|member| &member.init).all(|value| is_closed(value, &it.members)))
}

/// Where a statement goes among the others: directives stay first.
fn rank(statement: Option<&Stmt>, declaration: Option<&Decl>, in_prologue: &mut bool) -> u8 {
    *in_prologue &= matches!(statement, Some(Stmt::Expr(it)) if matches!(*it.expr, Expr::Lit(Lit::Str(_))));
    if *in_prologue { 0 } else { 2 - u8::from(moves_up(declaration)) }
}

fn assign_to_this(name: &Ident, span: Span) -> Stmt {
    let target = MemberExpr { span, obj: ThisExpr { span }.into(), prop: MemberProp::Ident(name.clone().into()) };
    let assignment = AssignExpr { span, op: AssignOp::Assign, left: target.into(), right: name.clone().into() };
    Stmt::Expr(ExprStmt { span, expr: assignment.into() })
}

/// Makes parameter properties plain parameters that are assigned to `this`, and gives their names.
fn take_properties(constructor: &mut Constructor) -> Vec<Ident> {
    let mut names = Vec::new();
    for parameter in &mut constructor.params {
        let ParamOrTsParamProp::TsParamProp(property) = parameter else { continue };
        let (name, pat) = match property.param.clone() {
            TsParamPropParam::Ident(name) => (Some(name.id.clone()), Pat::Ident(name)),
            TsParamPropParam::Assign(it) => (it.left.as_ident().map(|name| name.id.clone()), Pat::Assign(it)),
        };
        names.extend(name);
        *parameter =
            ParamOrTsParamProp::Param(Param { span: property.span, decorators: property.decorators.take(), pat });
    }
    if let Some(body) = &mut constructor.body {
        let calls_super =
            |it: &Stmt| it.as_expr().and_then(|it| it.expr.as_call()).is_some_and(|it| it.callee.is_super_());
        let at = body.stmts.iter().position(calls_super).map_or(0, |index| index + 1);
        body.stmts.splice(at..at, names.iter().map(|name| assign_to_this(name, body.span.shrink_to_lo())));
    }
    names
}

impl VisitMut for Simplify {
    noop_visit_mut_type!();

    fn visit_mut_class(&mut self, class: &mut Class) {
        class.visit_mut_children_with(self);
        let names: Vec<_> =
            class.body.iter_mut().filter_map(ClassMember::as_mut_constructor).flat_map(take_properties).collect();
        let field =
            |name: Ident| ClassProp { span: name.span, key: PropName::Ident(name.into()), ..ClassProp::default() };
        class.body.splice(0..0, names.into_iter().map(field).map(ClassMember::ClassProp));
    }

    fn visit_mut_stmts(&mut self, statements: &mut Vec<Stmt>) {
        statements.visit_mut_children_with(self);
        let mut in_prologue = true;
        statements.sort_by_cached_key(|it| rank(Some(it), it.as_decl(), &mut in_prologue));
    }

    fn visit_mut_module_items(&mut self, items: &mut Vec<ModuleItem>) {
        items.visit_mut_children_with(self);
        let mut in_prologue = true;
        items.sort_by_cached_key(|it| rank(it.as_stmt(), declaration_of(it), &mut in_prologue));
    }

    fn visit_mut_decl(&mut self, declaration: &mut Decl) {
        match declaration {
            Decl::TsEnum(it) => it.declare &= !it.is_const,
            Decl::TsModule(namespace) if !namespace.declare => {
                let items = match namespace.body.take() {
                    Some(TsNamespaceBody::TsModuleBlock(block)) => block.body,
                    Some(TsNamespaceBody::TsNamespaceDecl(inner)) => {
                        let (span, id, body) = (inner.span, TsModuleName::Ident(inner.id), Some(*inner.body));
                        let inner = TsModuleDecl { span, id, body, ..(**namespace).clone() };
                        vec![ModuleDecl::ExportDecl(ExportDecl { span, decl: inner.into() }).into()]
                    }
                    None => Vec::new(),
                };
                let mut block = TsModuleBlock { span: namespace.span, body: items };
                self.visit_mut_module_items(&mut block.body);
                namespace.declare = block.body.iter().all(is_type);
                namespace.body = Some(TsNamespaceBody::TsModuleBlock(block));
            }
            _ => declaration.visit_mut_children_with(self),
        }
    }
}
