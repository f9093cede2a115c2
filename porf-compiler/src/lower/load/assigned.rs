//! Reads from the text of a script whether it is CommonJS, and which names it exports.

use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::Span;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::host::{callable, parameter_names};
use crate::scope::free_identifiers;
use crate::scope::tree::{Callable, bare, is_identifier};

/// What a file seems to put in `exports`. It finds the forms that Node does.
#[derive(Default)]
pub(super) struct Assigned {
    pub names: Vec<AssignedName>,
    /// The calls of `require` whose results it exports as its own.
    pub passed_on: Vec<Span>,
    /// The variables that start as the result of a call.
    results: FxHashMap<Atom, Span>,
}

pub(super) struct AssignedName {
    pub name: Atom,
    pub value: AssignedValue,
}

pub(super) enum AssignedValue {
    Function { parameters: Vec<String>, span: Span },
    Variable(Atom),
    Other,
}

impl AssignedValue {
    fn of(value: &Expr) -> Self {
        match bare(value) {
            Expr::Ident(name) => Self::Variable(name.sym.clone()),
            other => callable(other).map_or(Self::Other, |it| Self::function(&it)),
        }
    }

    fn function(callable: &Callable<'_>) -> Self {
        Self::Function { parameters: parameter_names(callable), span: callable.span }
    }
}

pub(super) fn constant_key(key: &MemberProp) -> Option<&Atom> {
    match key {
        MemberProp::Ident(key) => Some(&key.sym),
        MemberProp::Computed(key) => key.expr.as_lit()?.as_str()?.value.as_atom(),
        MemberProp::PrivateName(_) => None,
    }
}

fn is_member(member: &MemberExpr, object: &str, key: &str) -> bool {
    is_identifier(&member.obj, object) && constant_key(&member.prop).is_some_and(|found| found == key)
}

fn is_exports(value: &Expr) -> bool {
    is_identifier(value, "exports") || bare(value).as_member().is_some_and(|it| is_member(it, "module", "exports"))
}

/// The `a` of `Object.keys(a).forEach(b)`.
fn keys_visited_by(call: &CallExpr) -> Option<&Atom> {
    let keys = call.callee.as_expr()?.as_member()?.obj.as_call()?;
    let object = keys.args.first()?.expr.as_ident()?;
    is_member(keys.callee.as_expr()?.as_member()?, "Object", "keys").then_some(&object.sym)
}

impl Assigned {
    /// Takes each `namespace.key` in an importer as a sign of an export, which a minified file gives no other of.
    pub fn add_keys_read(&mut self, namespace: &Atom, items: &[ModuleItem]) {
        struct Reads<'a>(&'a mut Assigned, &'a Atom);

        impl Visit for Reads<'_> {
            noop_visit_type!();

            fn visit_member_expr(&mut self, member: &MemberExpr) {
                self.0.add(
                    constant_key(&member.prop).filter(|_| is_identifier(&member.obj, self.1)),
                    AssignedValue::Other,
                );
                member.visit_children_with(self);
            }
        }

        items.visit_with(&mut Reads(self, namespace));
    }

    pub fn find(script: &Script) -> Self {
        let mut assigned = Self::default();
        script.visit_with(&mut assigned);
        assigned
    }

    fn add(&mut self, name: Option<&Atom>, value: AssignedValue) {
        self.names.extend(name.map(|name| AssignedName { name: name.clone(), value }));
    }

    fn add_all_of(&mut self, value: &Expr) {
        fn key(key: &PropName) -> Option<&Atom> {
            key.as_ident().map(|key| &key.sym).or_else(|| key.as_str()?.value.as_atom())
        }
        match bare(value) {
            Expr::Call(call) => self.passed_on.push(call.span),
            Expr::Assign(inner) => self.add_all_of(&inner.right),
            Expr::Object(object) => {
                for property in &object.props {
                    match property {
                        PropOrSpread::Spread(spread) => self.add_all_of(&spread.expr),
                        PropOrSpread::Prop(property) => match &**property {
                            Prop::Shorthand(it) => self.add(Some(&it.sym), AssignedValue::Variable(it.sym.clone())),
                            Prop::KeyValue(it) => self.add(key(&it.key), AssignedValue::of(&it.value)),
                            Prop::Method(it) => {
                                self.add(key(&it.key), AssignedValue::function(&Callable::function(&it.function)))
                            }
                            _ => {}
                        },
                    }
                }
            }
            _ => {}
        }
    }
}

impl Visit for Assigned {
    noop_visit_type!();

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if let AssignTarget::Simple(SimpleAssignTarget::Member(target)) = &assignment.left {
            if is_exports(&target.obj) {
                self.add(constant_key(&target.prop), AssignedValue::of(&assignment.right));
            } else if is_member(target, "module", "exports") {
                self.add_all_of(&assignment.right);
            }
        }
        assignment.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        if let (Pat::Ident(name), Some(Expr::Call(call))) = (&declarator.name, declarator.init.as_deref()) {
            self.results.insert(name.sym.clone(), call.span);
        }
        declarator.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let callee = call.callee.as_expr().map(|callee| match bare(callee) {
            Expr::Ident(name) => Some(&name.sym),
            other => constant_key(&other.as_member()?.prop),
        });
        match (callee.flatten().map(Atom::as_str), &call.args[..]) {
            (Some("defineProperty"), [object, key, _]) if is_exports(&object.expr) => {
                self.add(key.expr.as_lit().and_then(|key| key.as_str()?.value.as_atom()), AssignedValue::Other);
            }
            // What Babel and TypeScript make of `export *`.
            (Some("forEach"), [_]) => self.passed_on.extend(keys_visited_by(call).and_then(|it| self.results.get(it))),
            (Some("__exportStar" | "__export"), [source, ..]) => self.add_all_of(&source.expr),
            _ => {}
        }
        call.visit_children_with(self);
    }
}

const WRAPPER_NAMES: [&str; 3] = ["require", "module", "exports"];

/// Whether a script counts on being CommonJS. One that asks first, as UMD does, works as a classic script too.
pub(super) fn needs_wrapper(program: &Program, text: &str) -> bool {
    struct Finder {
        free: FxHashSet<u32>,
        uses: bool,
        asks: bool,
    }

    impl Visit for Finder {
        noop_visit_type!();

        fn visit_expr(&mut self, expression: &Expr) {
            let is_wrapper_name = |value: &Expr| {
                let name = bare(value).as_ident();
                name.is_some_and(|it| WRAPPER_NAMES.contains(&it.sym.as_str()) && self.free.contains(&it.span.lo.0))
            };
            self.uses |= is_wrapper_name(expression);
            self.asks |= expression.as_unary().is_some_and(|it| it.op == UnaryOp::TypeOf && is_wrapper_name(&it.arg));
            expression.visit_children_with(self);
        }
    }

    // JSX and TypeScript's `export =` are rewritten to use these names, so the text need not have them.
    if !["require", "module", "export", "/>", "</"].iter().any(|word| text.contains(word)) {
        return false;
    }
    let mut finder = Finder { free: free_identifiers(program), uses: false, asks: false };
    program.visit_with(&mut finder);
    finder.uses && !finder.asks
}
