//! Turns the syntax of a type into a [`Type`].

use porf_abi::layout::ElementKind;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast::*;
use swc_ecma_parser::{Parser, StringInput, Syntax};

use super::comments::{Comment, Tag};
use super::functions::Written;
use super::{Place, Reader};
use crate::interface::{Definition, Field, Form, Literal, Type, Variant};

pub const SIZED_NUMBERS: &[&str] = &["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "isize", "usize", "f32"];
/// Rust's standard traits stop there.
const MAX_TUPLE: usize = 12;
/// In bytes. It bounds how deeply a type in a comment can nest.
const MAX_COMMENT_TYPE: usize = 4096;

impl Reader<'_> {
    /// The type of a variable or property.
    pub(super) fn annotated(&mut self, annotation: Option<&TsTypeAnn>, comment: &Comment, place: &Place) -> Type {
        self.declared(annotation, comment.tag(&["type"]), place)
    }

    /// What an annotation says, or else a tag.
    pub(super) fn declared(&mut self, annotation: Option<&TsTypeAnn>, tag: Option<&Tag>, place: &Place) -> Type {
        match (annotation, tag) {
            (Some(annotation), _) => self.read(&annotation.type_ann, place),
            (None, Some(Tag { r#type: Some(text), is_optional, .. })) => {
                let r#type = parse(text).map_or(Type::Any, |written| self.read(&written, place));
                if *is_optional { r#type.optional() } else { r#type }
            }
            _ => Type::Undeclared,
        }
    }

    pub(super) fn read(&mut self, written: &TsType, place: &Place) -> Type {
        use TsKeywordTypeKind::*;
        match written {
            TsType::TsKeywordType(it) => match it.kind {
                TsNumberKeyword => Type::Number,
                TsBooleanKeyword => Type::Boolean,
                TsBigIntKeyword => Type::BigInt,
                TsStringKeyword => Type::String,
                TsVoidKeyword | TsUndefinedKeyword | TsNeverKeyword => Type::Void,
                _ => Type::Any,
            },
            TsType::TsLitType(it) => match it.lit {
                TsLit::Number(_) => Type::Number,
                TsLit::Bool(_) => Type::Boolean,
                TsLit::BigInt(_) => Type::BigInt,
                TsLit::Str(_) | TsLit::Tpl(_) => Type::String,
            },
            TsType::TsTypePredicate(it) if it.asserts => Type::Void,
            TsType::TsTypePredicate(_) => Type::Boolean,
            TsType::TsParenthesizedType(it) => self.read(&it.type_ann, place),
            TsType::TsTypeOperator(it) if it.op == TsTypeOperatorOp::ReadOnly => self.read(&it.type_ann, place),
            TsType::TsArrayType(it) => Type::Array(self.read(&it.elem_type, &place.inner("item")).into()),
            TsType::TsTupleType(it) => {
                let is_fixed = |it: &TsTupleElement| {
                    !it.ty.is_ts_rest_type()
                        && !it.ty.is_ts_optional_type()
                        && it.label.as_ref().is_none_or(|label| label.as_ident().is_some_and(|it| !it.optional))
                };
                if !(1..=MAX_TUPLE).contains(&it.elem_types.len()) || !it.elem_types.iter().all(is_fixed) {
                    return Type::Any;
                }
                Type::Tuple(it.elem_types.iter().map(|it| self.read(&it.ty, &place.inner("item"))).collect())
            }
            TsType::TsFnOrConstructorType(TsFnOrConstructorType::TsFnType(it)) => {
                Type::Function(self.signature(&Written::function_type(it), &Comment::default(), place).into())
            }
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(it)) => self.union(it, place),
            TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsIntersectionType(it)) => {
                self.object(it.types.clone(), Vec::new(), place)
            }
            TsType::TsTypeLit(it) => self.object(Vec::new(), it.members.clone(), place),
            TsType::TsTypeRef(it) => self.reference(&it.type_name, it.type_params.as_deref(), place),
            TsType::TsImportType(TsImportType { arg, qualifier: Some(TsEntityName::Ident(name)), .. }) => {
                self.import(&place.file, &arg.value.to_string_lossy(), &name.sym).unwrap_or(Type::Any)
            }
            _ => Type::Any,
        }
    }

    fn reference(&mut self, name: &TsEntityName, arguments: Option<&TsTypeParamInstantiation>, place: &Place) -> Type {
        let name = match name {
            TsEntityName::Ident(name) if !place.generics.contains(&name.sym) => &name.sym,
            TsEntityName::TsQualifiedName(it) => return self.qualified(it, place).unwrap_or(Type::Any),
            TsEntityName::Ident(_) => return Type::Any,
        };
        let sized = SIZED_NUMBERS.iter().find(|sized| name == **sized).map(|sized| Type::Sized(sized));
        if let Some(own) = self.named(&place.file, name) {
            return sized.filter(|_| own == Type::Number).unwrap_or(own);
        }
        let arguments = arguments.map_or(&[][..], |it| &it.params);
        match (name.as_str(), arguments) {
            ("f64", []) => Type::Number,
            ("Array" | "ReadonlyArray", [item]) => Type::Array(self.read(item, &place.inner("item")).into()),
            ("Promise" | "PromiseLike", [value]) => Type::Promise(self.read(value, place).into()),
            ("Promise", []) => Type::Promise(Type::Any.into()),
            ("Readonly", [inner]) => self.read(inner, place),
            ("Record" | "Object", [key, value]) if is_keyword(key, TsKeywordTypeKind::TsStringKeyword) => {
                Type::Record(self.read(value, &place.inner("value")).into())
            }
            _ => {
                let mut kinds = ElementKind::ALL.into_iter().filter(|&kind| kind != ElementKind::Float16);
                kinds
                    .find(|kind| *name == *format!("{kind:?}Array"))
                    .map(Type::TypedArray)
                    .or(sized)
                    .unwrap_or(Type::Any)
            }
        }
    }

    fn union(&mut self, union: &TsUnionType, place: &Place) -> Type {
        use TsKeywordTypeKind::*;
        let has = |kind| union.types.iter().any(|it| is_keyword(it, kind));
        let is_absent =
            |it: &TsType| [TsUndefinedKeyword, TsVoidKeyword, TsNullKeyword].iter().any(|&k| is_keyword(it, k));
        let present: Vec<&TsType> = union.types.iter().map(|it| &**it).filter(|it| !is_absent(it)).collect();
        let r#type = match self.string_variants(&present) {
            Some(variants) if variants.len() > 1 => self.define(place, String::new(), Form::Enum(variants)),
            _ => {
                // What the members define is of no use unless they are all the same.
                let is_plain = |it: &&TsType| it.is_ts_lit_type() || it.is_ts_keyword_type();
                let mut types = Vec::new();
                if present.len() == 1 || present.iter().all(is_plain) {
                    types.extend(present.iter().map(|it| self.read(it, place)));
                }
                types.dedup();
                types.pop().filter(|_| types.is_empty()).unwrap_or(Type::Any)
            }
        };
        match r#type {
            Type::Any => r#type,
            _ if has(TsUndefinedKeyword) || has(TsVoidKeyword) => r#type.optional(),
            Type::Optional(_) | Type::Nullable(_) => r#type,
            _ if has(TsNullKeyword) => Type::Nullable(r#type.into()),
            _ => r#type,
        }
    }

    fn string_variants(&self, members: &[&TsType]) -> Option<Vec<Variant>> {
        let mut variants = Vec::<Variant>::new();
        for member in members {
            let name = member.as_ts_lit_type()?.lit.as_str()?.value.as_str()?.to_owned();
            if variants.iter().all(|known| known.name != name) {
                variants.push(Variant { value: Literal::String(name.clone()), name, doc: String::new() });
            }
        }
        Some(variants)
    }

    pub(super) fn define(&mut self, place: &Place, doc: String, form: Form) -> Type {
        self.interface.definitions.push(Definition { name: place.name.clone(), doc, form });
        Type::Named(self.interface.definitions.len() - 1)
    }

    pub(super) fn field(&mut self, property: &TsPropertySignature, place: &Place) -> Option<Field> {
        let name = match &*property.key {
            Expr::Ident(name) => name.sym.to_string(),
            key => key.as_lit()?.as_str()?.value.as_str()?.to_owned(),
        };
        let comment = self.comment(property.span().lo.0);
        let r#type = match self.annotated(property.type_ann.as_deref(), &comment, &place.inner(&name)) {
            Type::Undeclared => Type::Any,
            r#type => r#type,
        };
        Some(Field { name, doc: comment.doc(), r#type: if property.optional { r#type.optional() } else { r#type } })
    }
}

fn is_keyword(written: &TsType, kind: TsKeywordTypeKind) -> bool {
    written.as_ts_keyword_type().is_some_and(|it| it.kind == kind)
}

/// Parses the type in a tag, which is TypeScript but for a few spellings.
pub fn parse(text: &str) -> Option<Box<TsType>> {
    let text = text.trim_start_matches('!').replace(".<", "<");
    let text = match (text.strip_prefix('?'), text.strip_suffix('=')) {
        _ if text.len() > MAX_COMMENT_TYPE => return None,
        (Some(nullable), _) => format!("({nullable}) | null"),
        (_, Some(optional)) => format!("({optional}) | undefined"),
        _ => text,
    };
    // Its positions lie in no file, so that no comment is found before them.
    let (source, start) = (format!("type T = {text};"), u32::MAX - 2 * MAX_COMMENT_TYPE as u32);
    let input = StringInput::new(&source, BytePos(start), BytePos(start + source.len() as u32));
    let script = Parser::new(Syntax::Typescript(Default::default()), input, None).parse_script().ok()?;
    let [statement] = <[Stmt; 1]>::try_from(script.body).ok()?;
    Some(statement.decl()?.ts_type_alias()?.type_ann)
}
