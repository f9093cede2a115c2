//! Recognises inline Wasm, and notes what it needs to know of variables.

use swc_ecma_ast::*;

use super::tree::bare;
use super::walk::Walker;
use super::{Access, Name};

/// An annotation that gives a variable its type inside inline Wasm. Any other leaves it an `f64` and a tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Annotation {
    I32,
    I64,
    Number,
    ByteString,
}

/// For `Porffor.wasm.i32.add`: `Porffor`, and `["i32", "add"]`.
pub fn wasm_path(mut expression: &Expr) -> Option<(&Ident, Vec<&str>)> {
    let mut keys = Vec::new();
    while let Expr::Member(member) = bare(expression) {
        keys.push(member.prop.as_ident()?.sym.as_str());
        expression = &member.obj;
    }
    let root = bare(expression).as_ident().filter(|root| root.sym == "Porffor" && keys.pop() == Some("wasm"))?;
    keys.reverse();
    Some((root, keys))
}

/// For `${x}` and `${x+1}`: `x`, and whether its tag is meant.
pub fn interpolated(expression: &Expr) -> Option<(&Ident, bool)> {
    match bare(expression) {
        Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) if right.as_lit()?.as_num()?.value == 1.0 => {
            Some((left.as_ident()?, true))
        }
        other => Some((other.as_ident()?, false)),
    }
}

impl Walker<'_> {
    pub(super) fn note_annotation(&mut self, identifier: &BindingIdent) {
        let annotation = match identifier.type_ann.as_ref().map(|annotation| &*annotation.type_ann) {
            Some(TsType::TsKeywordType(it)) if it.kind == TsKeywordTypeKind::TsNumberKeyword => Annotation::Number,
            Some(TsType::TsTypeRef(TsTypeRef { type_name: TsEntityName::Ident(name), .. })) => match &*name.sym {
                "i32" => Annotation::I32,
                "i64" => Annotation::I64,
                "f64" => Annotation::Number,
                "bytestring" => Annotation::ByteString,
                _ => return,
            },
            _ => return,
        };
        if let Some(id) = self.analysis.lookup(self.scope, &Name::Identifier(identifier.sym.clone())) {
            self.analysis.annotations.insert(id, annotation);
        }
    }

    /// A template of inline Wasm may write any variable that it names.
    pub(super) fn note_inline_wasm(&mut self, template: &TaggedTpl) {
        if wasm_path(&template.tag).is_some() {
            for (name, _) in template.tpl.exprs.iter().filter_map(|it| interpolated(it)) {
                self.refer(name, Access::Write);
            }
        }
    }
}
