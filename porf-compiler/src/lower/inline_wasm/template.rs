//! Splits a template of inline Wasm into words, and finds the variables that it names.

use std::ops::Range;

use swc_common::Spanned;
use swc_ecma_ast::{Expr, Ident, TaggedTpl};
use wasm_encoder::ValType;
use wast::lexer::{Lexer, TokenKind};

use super::block::{Fault, Input, Source, Word, Written};
use super::call::number_text;
use crate::lower::Lowerer;
use crate::scope::{Annotation, interpolated};
use crate::source::Span;

impl<'a> Lowerer<'a> {
    pub(super) fn read_template(&self, template: &'a TaggedTpl, written: &mut Written<'a>) -> Result<(), Fault> {
        if self.wasm_keys(&template.tag).is_some_and(|keys| !keys.is_empty()) {
            return Err(Fault::new(template.tag.span(), "an instruction is called, and cannot tag a template"));
        }
        let (start, quasis) = (template.tpl.span.lo.0 + 1, &template.tpl.quasis);
        let span = |range: Range<usize>| Span { start: start + range.start as u32, end: start + range.end as u32 };
        let mut text = self.sources.text(Span { start, end: template.tpl.span.hi.0 - 1 }).to_owned();
        // Each `${...}` becomes a name of the same length, so that positions stay as they are.
        let mut holes = Vec::new();
        for (around, expression) in quasis.windows(2).zip(&template.tpl.exprs) {
            let hole = (around[0].span.hi.0 - start) as usize..(around[1].span.lo.0 - start) as usize;
            text.replace_range(hole.start + 1..hole.end, &"_".repeat(hole.len() - 1));
            holes.push((hole, &**expression));
        }

        let mut lexer = Lexer::new(&text);
        for token in lexer.allow_confusing_unicode(true).iter(0) {
            let token = token
                .map_err(|error| Fault::new(span(error.span().offset()..error.span().offset()), error.message()))?;
            if matches!(token.kind, TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment) {
                continue;
            }
            let range = token.offset..token.offset + token.len as usize;
            let mut word = Word::new(token.src(&text), span(range.clone()));
            let [first, last] = [range.start, range.end].map(|at| holes.partition_point(|(hole, _)| hole.start < at));
            for (hole, expression) in holes[first..last].iter().rev() {
                match interpolated(expression).filter(|_| *hole == range) {
                    Some((name, is_tag)) => word.input = Some((self.wasm_variable(name, written)?, is_tag)),
                    None => {
                        let number = number_text(expression).ok_or_else(|| not_interpolated(expression))?;
                        word.text.replace_range(hole.start - range.start..hole.end - range.start, &number);
                    }
                }
            }
            written.words.push(word);
        }
        Ok(())
    }

    fn wasm_variable(&self, name: &'a Ident, written: &mut Written<'a>) -> Result<usize, Fault> {
        let is_same = |input: &Input| matches!(input.source, Source::Variable(other) if other.sym == name.sym);
        if let Some(index) = written.inputs.iter().position(is_same) {
            return Ok(index);
        }
        if self.analysis.lookup(self.scope, &crate::scope::Name::Identifier(name.sym.clone())).is_none() {
            return Err(Fault::new(name.span, format!("no variable `{}` is declared", name.sym)));
        }
        let annotation = self.annotation(name);
        let ty = match annotation {
            Some(Annotation::I32 | Annotation::ByteString) => ValType::I32,
            Some(Annotation::I64) => ValType::I64,
            Some(Annotation::Number) | None => ValType::F64,
        };
        written.inputs.push(Input { source: Source::Variable(name), ty, annotation, is_address: false });
        Ok(written.inputs.len() - 1)
    }
}

fn not_interpolated(expression: &Expr) -> Fault {
    Fault::new(expression.span(), "inline Wasm cannot take this expression")
        .with_help("write `${x}` for a variable, `${x+1}` for its type, or a literal number")
}
