//! Decides whether code at the top of a module can be left out when nothing uses its result.

use porf_abi::intrinsics::Intrinsic;
use rustc_hash::FxHashSet;
use swc_common::Span;
use swc_ecma_ast::*;

use crate::scope::tree::bare;
use crate::scope::{Analysis, BindingId, BindingKind, Name, ScopeIndex};
use crate::source::Sources;

pub(super) struct Effects<'a> {
    pub sources: &'a Sources,
    pub analysis: &'a Analysis,
    pub scope: ScopeIndex,
    /// The bindings that always hold the class that declares them.
    pub classes: &'a FxHashSet<BindingId>,
}

impl Effects<'_> {
    /// Whether evaluating it surely neither throws nor changes anything.
    pub fn is_inert(&self, expression: &Expr) -> bool {
        let all = |list: &[ExprOrSpread]| list.iter().all(|it| self.is_inert_item(it));
        match bare(expression) {
            Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
            Expr::Tpl(template) => template.exprs.iter().all(|part| is_plain_primitive(part)),
            Expr::Ident(name) => self.can_read(name),
            Expr::Class(it) => self.is_inert_class(&it.class),
            Expr::Array(array) => array.elems.iter().flatten().all(|it| self.is_inert_item(it)),
            Expr::Object(object) => {
                object.props.iter().all(|it| it.as_prop().is_some_and(|it| self.is_inert_property(it)))
            }
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang | UnaryOp::Void | UnaryOp::TypeOf, arg, .. }) => {
                self.is_inert(arg)
            }
            Expr::Bin(it) if it.op.may_short_circuit() || matches!(it.op, BinaryOp::EqEqEq | BinaryOp::NotEqEq) => {
                self.is_inert(&it.right) && self.is_inert(&it.left)
            }
            Expr::Cond(it) => [&it.test, &it.cons, &it.alt].iter().all(|part| self.is_inert(part)),
            Expr::Call(call) => self.is_marked_pure(call.span) && all(&call.args),
            Expr::New(new) => self.is_marked_pure(new.span) && new.args.as_deref().is_none_or(all),
            other => is_plain_primitive(other),
        }
    }

    fn is_inert_item(&self, item: &ExprOrSpread) -> bool {
        item.spread.is_none() && self.is_inert(&item.expr)
    }

    fn is_inert_property(&self, property: &Prop) -> bool {
        match property {
            Prop::Shorthand(name) => self.can_read(name),
            Prop::KeyValue(it) => is_inert_key(&it.key) && self.is_inert(&it.value),
            Prop::Method(MethodProp { key, .. })
            | Prop::Getter(GetterProp { key, .. })
            | Prop::Setter(SetterProp { key, .. }) => is_inert_key(key),
            Prop::Assign(_) => false,
        }
    }

    pub fn is_inert_class(&self, class: &Class) -> bool {
        let is_inert_field = |is_static: bool, value: &Option<Box<Expr>>| {
            !is_static || value.as_deref().is_none_or(|value| self.is_inert(value))
        };
        let is_inert_member = |member: &ClassMember| match member {
            ClassMember::Method(it) => !it.key.is_computed(),
            ClassMember::ClassProp(it) => !it.key.is_computed() && is_inert_field(it.is_static, &it.value),
            ClassMember::PrivateProp(it) => is_inert_field(it.is_static, &it.value),
            ClassMember::StaticBlock(_) | ClassMember::AutoAccessor(_) => false,
            _ => true,
        };
        let is_class = |name: &Ident| self.can_read(name) && self.binding(name).is_some_and(|id| self.is_class(id));
        class.decorators.is_empty()
            && class.super_class.as_ref().is_none_or(|heritage| heritage.as_ident().is_some_and(is_class))
            && class.body.iter().all(is_inert_member)
    }

    fn is_class(&self, id: BindingId) -> bool {
        self.classes.contains(&if let BindingKind::Import(Some(target)) = self.analysis[id].kind { target } else { id })
    }

    fn binding(&self, name: &Ident) -> Option<BindingId> {
        self.analysis.own(self.scope, &Name::Identifier(name.sym.clone()))
    }

    fn can_read(&self, name: &Ident) -> bool {
        match self.binding(name) {
            Some(id) => self.analysis.is_readable(id, name.span.lo.0),
            None => {
                matches!(name.sym.as_str(), "undefined" | "NaN" | "Infinity")
                    || Intrinsic::from_global_name(&name.sym).is_some()
            }
        }
    }

    /// Whether a call has `/* @__PURE__ */` before it, by which its author says that only its result matters.
    fn is_marked_pure(&self, call: Span) -> bool {
        let Some((file, range)) = self.sources.range(call.into()) else { return false };
        let comment = self.sources.file_text(file)[..range.start].trim_end().strip_suffix("*/").unwrap_or_default();
        ["@__PURE__", "#__PURE__"].iter().any(|mark| comment.trim_end().ends_with(mark))
    }
}

fn is_inert_key(key: &PropName) -> bool {
    key.as_computed().is_none_or(|key| is_plain_primitive(&key.expr))
}

/// Whether it is arithmetic on literals. A BigInt is left out, since it throws when it meets a number.
fn is_plain_primitive(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Lit(literal) => matches!(literal, Lit::Num(_) | Lit::Str(_) | Lit::Bool(_) | Lit::Null(_)),
        Expr::Unary(it) => is_plain_primitive(&it.arg),
        Expr::Bin(it) if !matches!(it.op, BinaryOp::In | BinaryOp::InstanceOf) => {
            is_plain_primitive(&it.right) && is_plain_primitive(&it.left)
        }
        _ => false,
    }
}
