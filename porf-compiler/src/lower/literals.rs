//! Literals: primitives, templates, arrays and objects.

use porf_abi::functions::RuntimeFn;
use porf_abi::functions::language::method;
use porf_abi::layout::object::MAX_CAPACITY;
use swc_ecma_ast::*;

use super::Lowerer;
use super::functions::Naming;
use super::places::Key;
use crate::ir::{self, Constant, Op, StringId, Value};
use crate::scope::tree::literal_method;
use crate::scope::{Name, ScopeKind};

/// A longer array that is not constant is made from pieces, so that its elements are not all live at once.
const MAX_WHOLE: usize = 1024;
const PIECE: usize = 32;

/// An object literal. Its first properties wait, so that one instruction can make the object with them all.
#[derive(Default)]
struct Literal {
    keys: Vec<StringId>,
    values: Vec<Value>,
    object: Option<Value>,
}

fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::Unary(unary) => is_constant(&unary.arg),
        Expr::Array(array) => array.elems.iter().flatten().all(|element| is_constant(&element.expr)),
        Expr::Object(object) => object.props.iter().all(|property| {
            property.as_prop().and_then(|it| it.as_key_value()).is_some_and(|it| is_constant(&it.value))
        }),
        _ => matches!(expression, Expr::Lit(Lit::Num(_) | Lit::Str(_) | Lit::Bool(_) | Lit::Null(_))),
    }
}

fn is_prototype_key(key: &PropName) -> bool {
    match key {
        PropName::Ident(name) => name.sym == "__proto__",
        PropName::Str(text) => text.value == "__proto__",
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn literal(&mut self, literal: &Lit) -> Value {
        match literal {
            Lit::Str(text) => {
                let id = self.intern_literal(&text.value);
                self.string(id)
            }
            Lit::Bool(boolean) => self.boolean(boolean.value),
            Lit::Null(_) => self.code.constant(Constant::Null),
            Lit::Num(number) => self.number(number.value),
            Lit::BigInt(number) => {
                let digits = self.text(&number.value.to_string());
                self.runtime(RuntimeFn::NewBigInt, &[digits])
            }
            Lit::Regex(regex) => {
                let arguments = [self.text(&regex.exp), self.atom(&regex.flags)];
                self.runtime(RuntimeFn::NewRegExp, &arguments)
            }
            Lit::JSXText(text) => self.unsupported(text.span, "JSX"),
        }
    }

    fn cooked(&mut self, piece: &TplElement) -> Value {
        // The parser cooks `\8` and `\9`, which have no value in a template.
        let mut escapes = piece.raw.split("\\\\").flat_map(|part| part.split('\\').skip(1));
        let is_valid = !escapes.any(|escape| escape.starts_with(['8', '9']));
        let id = piece.cooked.as_ref().filter(|_| is_valid).map(|text| self.intern_literal(text));
        self.code.constant(id.map_or(Constant::Undefined, Constant::String))
    }

    pub(super) fn template(&mut self, template: &'a Tpl) -> Value {
        let mut result = None;
        let mut append = |this: &mut Self, part| {
            result = Some(result.map_or(part, |start| this.binary(ir::BinaryOp::Add, start, part)));
        };
        let mut values = template.exprs.iter();
        for piece in &template.quasis {
            if !piece.raw.is_empty() {
                let text = self.cooked(piece);
                append(self, text);
            }
            if let Some(value) = values.next() {
                let value = self.expression(value);
                let text = self.unary(ir::UnaryOp::ToString, value);
                append(self, text);
            }
        }
        result.unwrap_or_else(|| self.text(""))
    }

    pub(super) fn template_object(&mut self, template: &Tpl) -> Value {
        self.cached(Name::Template(template.span.lo.0), |this| {
            let cooked: Vec<_> = template.quasis.iter().map(|piece| this.cooked(piece)).collect();
            let raw = template.quasis.iter().map(|piece| piece.raw.replace("\r\n", "\n").replace('\r', "\n"));
            let raw: Vec<_> = raw.map(|text| this.text(&text)).collect();
            let arguments = [this.list(&cooked), this.list(&raw)];
            this.runtime(RuntimeFn::NewTemplate, &arguments)
        })
    }

    /// An array of elements, spreads and holes.
    pub(super) fn array(&mut self, elements: impl Iterator<Item = Option<&'a ExprOrSpread>>) -> Value {
        let is_spread = |element: &Option<&ExprOrSpread>| element.is_some_and(|element| element.spread.is_some());
        let evaluate = |this: &mut Self, element: Option<&'a ExprOrSpread>| match element {
            Some(element) => this.expression(&element.expr),
            None => this.hole(),
        };
        let elements: Vec<_> = elements.collect();
        let (plain, rest) = elements.split_at(elements.iter().position(is_spread).unwrap_or(elements.len()));
        let is_whole = plain.len() <= MAX_WHOLE || plain.iter().flatten().all(|element| is_constant(&element.expr));
        let mut pieces = plain.chunks(if is_whole { usize::MAX } else { PIECE });
        let list = |this: &mut Self, piece: &[_]| {
            let values: Vec<_> = piece.iter().map(|&element| evaluate(this, element)).collect();
            this.list(&values)
        };
        let array = list(self, pieces.next().unwrap_or_default());
        for piece in pieces {
            let more = list(self, piece);
            self.runtime(RuntimeFn::AppendAll, &[array, more]);
        }
        for &element in rest {
            let value = evaluate(self, element);
            self.runtime(
                if is_spread(&element) { RuntimeFn::AppendSpread } else { RuntimeFn::AppendElement },
                &[array, value],
            );
        }
        array
    }

    pub(super) fn object(&mut self, object: &'a ObjectLit) -> Value {
        let has_scope = self.analysis.scope_at(object.span, ScopeKind::ObjectLiteral).is_some();
        self.scoped(object.span, ScopeKind::ObjectLiteral, |this| {
            let mut literal = Literal::default();
            for property in &object.props {
                match property {
                    PropOrSpread::Prop(property) => this.property(&mut literal, property),
                    PropOrSpread::Spread(spread) => {
                        let arguments = [this.made(&mut literal), this.expression(&spread.expr), this.undefined()];
                        this.runtime(RuntimeFn::CopyDataProperties, &arguments);
                    }
                }
            }
            let object = this.made(&mut literal);
            if has_scope {
                this.provide(Name::HomeObject { is_static: false }, |_| object);
            }
            object
        })
    }

    fn made(&mut self, literal: &mut Literal) -> Value {
        *literal
            .object
            .get_or_insert_with(|| self.code.emit(Op::NewObject(literal.keys.as_slice().into()), &literal.values))
    }

    fn property(&mut self, literal: &mut Literal, property: &'a Prop) {
        let (key, value) = match (property, literal_method(property)) {
            (_, Some((key, function, MethodKind::Method))) => {
                let key = self.property_key(key);
                (key, self.method(function, Naming::Key(key), MethodKind::Method, false))
            }
            (_, Some((key, function, kind))) => {
                let (object, key) = (self.made(literal), self.property_key(key));
                return self.define_method(object, key, function, kind, method::ENUMERABLE, false);
            }
            (Prop::KeyValue(property), _) if is_prototype_key(&property.key) => {
                let arguments = [self.made(literal), self.expression(&property.value)];
                self.runtime(RuntimeFn::SetLiteralPrototype, &arguments);
                return;
            }
            (Prop::KeyValue(property), _) => {
                let key = self.property_key(&property.key);
                (key, self.named(&property.value, Naming::Key(key)))
            }
            (Prop::Shorthand(identifier), _) => {
                let name = self.resolve(identifier);
                (Key::Constant(self.intern(&identifier.sym)), self.read_name(&name, RuntimeFn::GetGlobal))
            }
            _ => {
                self.unsupported(swc_common::Spanned::span(property), "this kind of property");
                return;
            }
        };
        let has_room = literal.object.is_none() && literal.keys.len() < MAX_CAPACITY as usize;
        if let Some(name) = self.named_key(key).filter(|name| has_room && !literal.keys.contains(name)) {
            literal.keys.push(name);
            literal.values.push(value);
        } else {
            let object = self.made(literal);
            self.define(object, key, value);
        }
    }
}
