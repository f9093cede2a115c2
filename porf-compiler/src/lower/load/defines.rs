//! Replaces names such as `process.env.NODE_ENV` by constants, and empties the branches that then cannot run.
//!
//! This comes before scopes are analysed, so what those branches would import is never loaded.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_mut_type, noop_visit_type};

use super::assigned::constant_key;
use crate::diagnostic::Diagnostic;
use crate::scope::free_identifiers;
use crate::scope::tree::{bare, bound_names, is_identifier};
use crate::source::Sources;
use crate::syntax::{self, Goal};

pub(super) struct Defines(FxHashMap<String, Expr>);

impl Defines {
    /// Of two pairs with one name, the later counts.
    pub fn new(pairs: &[(String, String)]) -> Result<Self, Vec<Diagnostic>> {
        let mut defines = FxHashMap::default();
        defines.insert("process.env.NODE_ENV".into(), Expr::from("production"));
        for (name, value) in pairs {
            let refuse = |cause: &str| vec![Diagnostic::without_location(format!("cannot define `{name}`{cause}"))];
            let path = parse_expression(name).and_then(|name| Some(dotted_name(&name)?.0));
            let path = path.ok_or_else(|| refuse(": a name must look like `DEBUG` or `process.env.MODE`"))?;
            let constant = parse_expression(value).and_then(into_constant).ok_or_else(|| {
                refuse(&format!(" as `{value}`: a value must be a string in quotes, a number, `true`, `false`, `null` or `undefined`"))
            })?;
            defines.insert(path, constant);
        }
        Ok(Self(defines))
    }

    pub fn apply(&self, program: &mut Program, text: &str) {
        if self.0.keys().any(|name| name.split('.').all(|part| text.contains(part))) {
            let free = free_identifiers(program);
            program.visit_mut_with(&mut Folder { defines: self, free, replaced: 0 });
        }
    }
}

fn parse_expression(text: &str) -> Option<Expr> {
    let mut sources = Sources::new();
    let file = sources.add("", text);
    let items = syntax::parse(&sources, file, Goal::Module).ok()?.module()?.body;
    let [item] = <[_; 1]>::try_from(items).ok()?;
    Some(*item.stmt()?.expr()?.expr)
}

fn into_constant(value: Expr) -> Option<Expr> {
    match value {
        Expr::Lit(Lit::Str(text)) => Some(Str { raw: None, ..text }.into()),
        Expr::Lit(Lit::Num(_) | Lit::Bool(_) | Lit::Null(_)) => Some(value),
        Expr::Unary(UnaryExpr { op: UnaryOp::Minus, arg, .. }) => Some((-arg.as_lit()?.as_num()?.value).into()),
        _ => is_identifier(&value, "undefined").then(|| *Expr::undefined(Span::default())),
    }
}

/// The text of `a.b.c`, and the position of `a` unless that is `import.meta`.
fn dotted_name(expression: &Expr) -> Option<(String, Option<u32>)> {
    let member = match bare(expression) {
        Expr::Ident(name) => return Some((name.sym.to_string(), Some(name.span.lo.0))),
        Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta => return Some(("import.meta".into(), None)),
        Expr::OptChain(chain) => chain.base.as_member()?,
        other => other.as_member()?,
    };
    let key = constant_key(&member.prop).filter(|key| !key.contains('.'))?;
    let (object, root) = dotted_name(&member.obj)?;
    Some((object + "." + key, root))
}

#[derive(PartialEq)]
enum Constant<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a [u8]),
}

impl<'a> Constant<'a> {
    fn of(expression: &'a Expr) -> Option<Self> {
        Some(match bare(expression) {
            Expr::Lit(Lit::Null(_)) => Self::Null,
            Expr::Lit(Lit::Bool(it)) => Self::Boolean(it.value),
            Expr::Lit(Lit::Num(it)) => Self::Number(it.value),
            Expr::Lit(Lit::Str(it)) => Self::String(it.value.as_bytes()),
            Expr::Unary(UnaryExpr { op: UnaryOp::Void, arg, .. }) => Self::of(arg).map(|_| Self::Undefined)?,
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) => Self::Boolean(!Self::of(arg)?.is_truthy()),
            Expr::Bin(BinExpr { op, left, right, .. }) => {
                let (right, left) = (Self::of(right)?, Self::of(left)?);
                let is_one_type = std::mem::discriminant(&left) == std::mem::discriminant(&right);
                match op {
                    BinaryOp::EqEq | BinaryOp::NotEq if !is_one_type => return None,
                    BinaryOp::EqEq | BinaryOp::EqEqEq => Self::Boolean(left == right),
                    BinaryOp::NotEq | BinaryOp::NotEqEq => Self::Boolean(left != right),
                    _ if left.skips_right(*op)? => left,
                    _ => right,
                }
            }
            _ => return None,
        })
    }

    fn is_truthy(&self) -> bool {
        !matches!(self, Self::Undefined | Self::Null | Self::Boolean(false) | Self::Number(0.0) | Self::String([]))
    }

    /// For an operator that may short-circuit, whether it does after this value.
    fn skips_right(&self, op: BinaryOp) -> Option<bool> {
        match op {
            BinaryOp::LogicalAnd => Some(!self.is_truthy()),
            BinaryOp::LogicalOr => Some(self.is_truthy()),
            BinaryOp::NullishCoalescing => Some(!matches!(self, Self::Undefined | Self::Null)),
            _ => None,
        }
    }
}

struct Folder<'a> {
    defines: &'a Defines,
    free: FxHashSet<u32>,
    /// How many names have been replaced so far.
    replaced: usize,
}

impl Folder<'_> {
    fn value_of(&mut self, expression: &Expr) -> Option<Expr> {
        let (name, root) = dotted_name(expression)?;
        let mut value = self.defines.0.get(&name).filter(|_| root.is_none_or(|it| self.free.contains(&it)))?.clone();
        value.set_span(expression.span());
        self.replaced += 1;
        Some(value)
    }

    /// Walks a test, and gives its value if a define has made it constant.
    fn test<'e>(&mut self, test: &'e mut Expr) -> Option<Constant<'e>> {
        let before = self.replaced;
        test.visit_mut_with(self);
        (self.replaced > before).then(|| Constant::of(test)).flatten()
    }

    fn operand(&mut self, operand: &mut Expr, is_dead: bool) {
        if is_dead { *operand = Null { span: operand.span() }.into() } else { operand.visit_mut_with(self) }
    }

    /// What is assigned or deleted stays as it is.
    fn target(&mut self, target: &mut Expr) {
        if dotted_name(target).is_none() {
            target.visit_mut_with(self);
        }
    }

    fn branch(&mut self, branch: &mut Stmt, is_dead: bool) {
        if !is_dead {
            return branch.visit_mut_with(self);
        }
        let (mut hoisted, span) = (Hoisted::default(), branch.span());
        branch.visit_with(&mut hoisted);
        if hoisted.has_function {
            return branch.visit_mut_with(self);
        }
        let declare = |name: Ident| VarDeclarator { span: name.span, name: name.into(), init: None, definite: false };
        let decls = hoisted.variables.into_iter().map(declare).collect();
        *branch = VarDecl { span, kind: VarDeclKind::Var, decls, ..VarDecl::default() }.into();
    }
}

impl VisitMut for Folder<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expression: &mut Expr) {
        if let Some(value) = self.value_of(expression) {
            return *expression = value;
        }
        match expression {
            Expr::Update(UpdateExpr { arg, .. }) | Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => {
                self.target(arg)
            }
            Expr::Cond(choice) => {
                let truth = self.test(&mut choice.test).map(|it| it.is_truthy());
                self.operand(&mut choice.cons, truth == Some(false));
                self.operand(&mut choice.alt, truth == Some(true));
            }
            Expr::Bin(binary) if binary.op.may_short_circuit() => {
                let skips = self.test(&mut binary.left).and_then(|it| it.skips_right(binary.op));
                self.operand(&mut binary.right, skips == Some(true));
            }
            _ => expression.visit_mut_children_with(self),
        }
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        if let Pat::Expr(target) = pattern { self.target(target) } else { pattern.visit_mut_children_with(self) }
    }

    fn visit_mut_prop(&mut self, property: &mut Prop) {
        if let Prop::Shorthand(name) = property
            && let Some(value) = self.value_of(&name.clone().into())
        {
            return *property = KeyValueProp { key: PropName::Ident(name.clone().into()), value: value.into() }.into();
        }
        property.visit_mut_children_with(self);
    }

    fn visit_mut_if_stmt(&mut self, statement: &mut IfStmt) {
        let truth = self.test(&mut statement.test).map(|it| it.is_truthy());
        self.branch(&mut statement.cons, truth == Some(false));
        statement.alt.iter_mut().for_each(|branch| self.branch(branch, truth == Some(true)));
    }
}

/// What a statement declares outside itself.
#[derive(Default)]
struct Hoisted {
    variables: Vec<Ident>,
    /// Whether a function in a block has a variable too depends on the code around it.
    has_function: bool,
}

impl Visit for Hoisted {
    noop_visit_type!();

    fn visit_expr(&mut self, _: &Expr) {}

    fn visit_class(&mut self, _: &Class) {}

    fn visit_fn_decl(&mut self, _: &FnDecl) {
        self.has_function = true;
    }

    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        for declarator in declaration.decls.iter().filter(|_| declaration.kind == VarDeclKind::Var) {
            bound_names(&declarator.name, &mut |name| self.variables.push(name.clone()));
        }
    }
}
