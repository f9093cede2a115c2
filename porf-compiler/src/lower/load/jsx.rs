//! Rewrites JSX into calls: of React's automatic runtime, unless a comment in the file says otherwise.

use std::collections::BTreeSet;

use swc_atoms::wtf8::Wtf8Buf;
use swc_atoms::{Atom, Wtf8Atom};
use swc_common::util::take::Take;
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith, noop_visit_mut_type};

use crate::syntax::skip_trivia;

pub(super) fn rewrite(program: &mut Program, text: &str) {
    let pragma = |name| pragma(text, name);
    let is_classic = pragma("@jsxRuntime").map_or(pragma("@jsx").is_some(), |runtime| runtime == "classic");
    let runtime = if is_classic {
        let fragment = pragma("@jsxFrag").unwrap_or("React.Fragment");
        Runtime::Classic { factory: pragma("@jsx").unwrap_or("React.createElement"), fragment }
    } else {
        Runtime::Automatic { package: pragma("@jsxImportSource").unwrap_or("react"), is_module: program.is_module() }
    };
    let mut rewriter = Rewriter { runtime, needed: BTreeSet::new(), first: None };
    program.visit_mut_with(&mut rewriter);
    if let (Program::Module(module), Runtime::Automatic { package, .. }) = (program, runtime) {
        let span = rewriter.first.unwrap_or_default();
        module.body.splice(0..0, rewriter.needed.into_iter().map(|name| import(package, name, span)));
    }
}

/// The word after `name` in the comments at the top of a file, or in any comment that has lines to itself.
fn pragma<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let head = &text[..text.len() - skip_trivia(text).text.len()];
    let comment_lines =
        text.lines().filter(|line| ["//", "/*", "*"].iter().any(|it| line.trim_start().starts_with(it)));
    let mut rests = std::iter::once(head).chain(comment_lines).flat_map(|comment| comment.split(name).skip(1));
    let rest = rests.find(|rest| rest.starts_with([' ', '\t']))?;
    rest.split_whitespace().next()?.split("*/").next()
}

#[derive(Clone, Copy)]
enum Runtime<'a> {
    Classic { factory: &'a str, fragment: &'a str },
    Automatic { package: &'a str, is_module: bool },
}

fn specifier(package: &str, name: &str, span: Span) -> Str {
    let path = if name == "createElement" { package.to_owned() } else { format!("{package}/jsx-runtime") };
    Str { span, value: path.as_str().into(), raw: None }
}

/// A name that the program cannot have declared.
fn local(name: &str, span: Span) -> Ident {
    Ident::new_no_ctxt(format!("JSX's {name}").into(), span)
}

fn import(package: &str, name: &str, span: Span) -> ModuleItem {
    let imported = Some(Ident::new_no_ctxt(name.into(), span).into());
    let specifiers =
        vec![ImportNamedSpecifier { span, local: local(name, span), imported, is_type_only: false }.into()];
    let src = specifier(package, name, span).into();
    ModuleDecl::Import(ImportDecl { span, specifiers, src, ..ImportDecl::dummy() }).into()
}

pub(super) fn call(span: Span, callee: Expr, args: Vec<ExprOrSpread>) -> Expr {
    CallExpr { span, callee: Callee::Expr(callee.into()), args, ..CallExpr::default() }.into()
}

pub(super) fn require(specifier: Str) -> Expr {
    let span = specifier.span;
    call(span, Ident::new_no_ctxt("require".into(), span).into(), vec![Expr::from(specifier).into()])
}

pub(super) fn member(object: Expr, key: Atom, span: Span) -> MemberExpr {
    MemberExpr { span, obj: object.into(), prop: IdentName::new(key, span).into() }
}

fn dotted(path: &str, span: Span) -> Expr {
    let mut parts = path.split('.');
    let root = variable(Ident::new_no_ctxt(parts.next().unwrap_or_default().into(), span));
    parts.fold(root, |object, key| member(object, key.into(), span).into())
}

fn variable(name: Ident) -> Expr {
    if name.sym == "this" { ThisExpr { span: name.span }.into() } else { name.into() }
}

fn string(value: impl Into<Wtf8Atom>, span: Span) -> Str {
    Str { span, value: value.into(), raw: None }
}

fn qualified(name: &JSXNamespacedName) -> Str {
    string(format!("{}:{}", name.ns.sym, name.name.sym).as_str(), name.span)
}

fn tag(name: JSXElementName) -> Expr {
    fn path(name: JSXMemberExpr) -> Expr {
        let object = match name.obj {
            JSXObject::Ident(object) => variable(object),
            JSXObject::JSXMemberExpr(object) => path(*object),
        };
        member(object, name.prop.sym, name.span).into()
    }
    match name {
        JSXElementName::Ident(name) if name.sym == "this" => variable(name),
        JSXElementName::Ident(name) if name.sym.starts_with(char::is_lowercase) || name.sym.contains('-') => {
            string(name.sym, name.span).into()
        }
        JSXElementName::Ident(name) => name.into(),
        JSXElementName::JSXMemberExpr(name) => path(name),
        JSXElementName::JSXNamespacedName(name) => qualified(&name).into(),
    }
}

/// Joins the lines of a text by single spaces, without their indentation and without those that are blank.
fn join_lines(text: &Wtf8Atom) -> Wtf8Atom {
    let units: Vec<u16> = text.to_ill_formed_utf16().collect();
    let is_one_of = |unit: u16, set: &[u8]| set.iter().any(|&byte| unit == u16::from(byte));
    let lines: Vec<_> = units.split(|&unit| is_one_of(unit, b"\r\n")).collect();
    let trimmed = lines.iter().enumerate().map(|(index, &(mut line))| {
        while let (true, [first, rest @ ..]) = (index > 0, line)
            && is_one_of(*first, b" \t")
        {
            line = rest;
        }
        while let (true, [rest @ .., last]) = (index + 1 < lines.len(), line)
            && is_one_of(*last, b" \t")
        {
            line = rest;
        }
        line
    });
    let joined = trimmed.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&u16::from(b' '));
    Wtf8Buf::from_ill_formed_utf16(&joined).into()
}

fn child(child: JSXElementChild) -> Option<ExprOrSpread> {
    let value: Expr = match child {
        JSXElementChild::JSXText(text) => {
            string(Some(join_lines(&text.value)).filter(|it| !it.is_empty())?, text.span).into()
        }
        JSXElementChild::JSXExprContainer(container) => contents(container)?,
        JSXElementChild::JSXSpreadChild(it) => return Some(ExprOrSpread { spread: Some(it.span), expr: it.expr }),
        JSXElementChild::JSXElement(element) => element.into(),
        JSXElementChild::JSXFragment(fragment) => fragment.into(),
    };
    Some(value.into())
}

fn contents(container: JSXExprContainer) -> Option<Expr> {
    if let JSXExpr::Expr(value) = container.expr { Some(*value) } else { None }
}

fn property(key: Str, value: Expr) -> PropOrSpread {
    Prop::KeyValue(KeyValueProp { key: key.into(), value: value.into() }).into()
}

fn attribute(attribute: JSXAttrOrSpread) -> PropOrSpread {
    let JSXAttr { span, name, value } = match attribute {
        JSXAttrOrSpread::JSXAttr(attribute) => attribute,
        JSXAttrOrSpread::SpreadElement(spread) => return spread.into(),
    };
    let key = match name {
        JSXAttrName::Ident(name) => string(name.sym, name.span),
        JSXAttrName::JSXNamespacedName(name) => qualified(&name),
    };
    let value = value.and_then(|value| match value {
        JSXAttrValue::Str(text) => Some(string(join_lines(&text.value), text.span).into()),
        JSXAttrValue::JSXExprContainer(container) => contents(container),
        JSXAttrValue::JSXElement(element) => Some(element.into()),
        JSXAttrValue::JSXFragment(fragment) => Some(fragment.into()),
    });
    property(key, value.unwrap_or(Bool { span, value: true }.into()))
}

fn is_key(property: &PropOrSpread) -> bool {
    property.as_prop().and_then(|it| it.as_key_value()?.key.as_str()).is_some_and(|key| key.value == "key")
}

struct Rewriter<'a> {
    runtime: Runtime<'a>,
    /// What a module must import of the automatic runtime.
    needed: BTreeSet<&'static str>,
    /// The start of the first element, which is where a missing runtime is reported.
    first: Option<Span>,
}

impl Rewriter<'_> {
    fn runtime_part(&mut self, name: &'static str, span: Span) -> Expr {
        self.first.get_or_insert(span);
        match self.runtime {
            Runtime::Classic { factory, fragment } => dotted(if name == "Fragment" { fragment } else { factory }, span),
            Runtime::Automatic { is_module: true, .. } => {
                self.needed.insert(name);
                local(name, span).into()
            }
            Runtime::Automatic { package, .. } => {
                member(require(specifier(package, name, span)), name.into(), span).into()
            }
        }
    }

    fn element(&mut self, span: Span, tag: Expr, mut props: Vec<PropOrSpread>, children: Vec<JSXElementChild>) -> Expr {
        let (mut children, start): (Vec<_>, _) = (children.into_iter().filter_map(child).collect(), byte_at(span, 0));
        let object = |props| Expr::from(ObjectLit { span, props });
        let key = props.iter().position(is_key);
        // A key after a spread must be evaluated after it and win over it, which only the classic call can do.
        let is_key_late = key.is_some_and(|at| props[..at].iter().any(PropOrSpread::is_spread));
        if is_key_late || matches!(self.runtime, Runtime::Classic { .. }) {
            let props = if props.is_empty() { Null { span }.into() } else { object(props) };
            children.splice(0..0, [tag.into(), props.into()]);
            return call(span, self.runtime_part("createElement", start), children);
        }
        let key = key.and_then(|at| props.remove(at).prop()?.key_value()).map(|key| *key.value);
        let is_list = children.len() > 1 || children.iter().any(|child| child.spread.is_some());
        let children = match is_list {
            true => Some(ArrayLit { span, elems: children.into_iter().map(Some).collect() }.into()),
            false => children.pop().map(|only| *only.expr),
        };
        props.extend(children.map(|children| property(string("children", span), children)));
        let arguments = [tag, object(props)].into_iter().chain(key).map(Into::into).collect();
        call(span, self.runtime_part(if is_list { "jsxs" } else { "jsx" }, start), arguments)
    }
}

/// Names are told apart by their positions, so each that is made up gets a byte of the tag's own.
fn byte_at(span: Span, offset: u32) -> Span {
    Span::new(span.lo + BytePos(offset), span.lo + BytePos(offset + 1))
}

impl VisitMut for Rewriter<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expression: &mut Expr) {
        if expression.is_jsx_element() || expression.is_jsx_fragment() {
            let span = expression.span();
            *expression = match expression.take() {
                Expr::JSXElement(element) => {
                    let props = element.opening.attrs.into_iter().map(attribute).collect();
                    self.element(span, tag(element.opening.name), props, element.children)
                }
                Expr::JSXFragment(fragment) => {
                    let tag = self.runtime_part("Fragment", byte_at(span, 1));
                    self.element(span, tag, Vec::new(), fragment.children)
                }
                other => other,
            };
        }
        expression.visit_mut_children_with(self);
    }
}
