//! Reads the call form as a folded instruction: `Porffor.wasm.i32.load(p, 0, 4)` is `(i32.load 0 4 (local.get p))`.
//!
//! Calls inside one another make one block, so a vector or an `i64` between them never has to be a JS value.

use swc_common::Spanned;
use swc_ecma_ast::{BinExpr, BinaryOp, Expr, UnaryExpr, UnaryOp};
use wasm_encoder::ValType;

use super::block::{Fault, Input, Source, Word, Written};
use super::dialect::{is_access, scalar_type};
use crate::lower::Lowerer;
use crate::scope::Annotation;
use crate::scope::tree::bare;

/// A literal number or BigInt, as the text format writes it.
pub fn number_text(expression: &Expr) -> Option<String> {
    match bare(expression) {
        Expr::Unary(UnaryExpr { op: UnaryOp::Minus, arg, .. }) => Some(format!("-{}", number_text(arg)?)),
        other => match other.as_lit()? {
            swc_ecma_ast::Lit::BigInt(literal) => Some(literal.value.to_string()),
            literal => Some(literal.as_num()?.value.to_string()),
        },
    }
}

/// How many of an instruction's arguments are operands. The others are its immediates.
fn operand_count(name: &str) -> usize {
    match name.split_once('.').map_or("", |(_, operation)| operation) {
        "const" => 0,
        "copy" | "fill" => 3,
        "shuffle" | "replace_lane" => 2,
        operation if operation.starts_with("extract_lane") => 1,
        operation if is_access(name) => 1 + usize::from(operation.starts_with("store") || operation.ends_with("_lane")),
        _ => usize::MAX,
    }
}

/// The type of a scalar operand that is no address, which the instruction's name gives.
fn operand_type(name: &str) -> ValType {
    let (prefix, operation) = name.split_once('.').unwrap_or((name, ""));
    match prefix.split_once('x') {
        _ if prefix == "memory" => ValType::I32,
        Some(_) if operation.starts_with("sh") => ValType::I32,
        Some((lane, _)) => scalar_type(lane).unwrap_or(ValType::I32),
        None => operation.split('_').chain([prefix]).find_map(scalar_type).unwrap_or(ValType::F64),
    }
}

impl<'a> Lowerer<'a> {
    /// The name of the instruction that an expression calls.
    fn called_instruction(&self, expression: &Expr) -> Option<String> {
        Some(self.wasm_keys(bare(expression).as_call()?.callee.as_expr()?)?.join("."))
    }

    pub(super) fn read_call(&self, expression: &'a Expr, written: &mut Written<'a>) -> Result<(), Fault> {
        let (Some(name), Some(call)) = (self.called_instruction(expression), bare(expression).as_call()) else {
            unreachable!("it was recognised as inline Wasm")
        };
        if !name.contains('.') || name.starts_with("local.") {
            return Err(Fault::new(call.callee.span(), "only a numeric, memory or SIMD instruction can be called")
                .with_help("write it as in `Porffor.wasm.i32.add(a, b)`, or use a template"));
        }
        if let Some(spread) = call.args.iter().find_map(|argument| argument.spread) {
            return Err(Fault::new(spread, "the arguments of an instruction cannot be spread"));
        }
        let (operands, immediates) = call.args.split_at(operand_count(&name).min(call.args.len()));
        written.words.extend([Word::new("(", call.span), Word::new(&name, call.callee.span())]);
        // Porffor numbers the memories of `copy` and `fill`; here the types of the addresses choose them.
        for immediate in immediates.iter().filter(|_| !name.starts_with("memory.")).map(|it| &*it.expr) {
            let text = number_text(immediate)
                .or_else(|| Some(immediate.as_lit()?.as_str()?.value.as_str()?.to_owned()).filter(|it| is_shape(it)))
                .ok_or_else(|| Fault::new(immediate.span(), format!("`{name}` needs a literal number here")))?;
            written.words.push(Word::new(text, immediate.span()));
        }
        for (index, operand) in operands.iter().map(|it| &*it.expr).enumerate() {
            if self.called_instruction(operand).is_some() {
                self.read_call(operand, written)?;
                continue;
            }
            let is_address = match &*name {
                "memory.copy" => index < 2,
                _ => index == 0 && (is_access(&name) || name == "memory.fill"),
            };
            let ty = match is_address {
                true if self.is_wide(operand) => ValType::I64,
                true => ValType::I32,
                false => operand_type(&name),
            };
            let annotation = bare(operand).as_ident().and_then(|name| self.annotation(name));
            let input = Some((written.inputs.len(), false));
            let word = |text| Word::new(text, operand.span());
            written.words.extend([word("("), word("local.get"), Word { input, ..word("") }, word(")")]);
            let held = if ty == ValType::F32 { ValType::F64 } else { ty };
            written.words.extend((held != ty).then(|| ["(", "f32.demote_f64", ")"].map(word)).into_iter().flatten());
            let is_address = is_address && ty == ValType::I32;
            written.inputs.push(Input { source: Source::Argument(operand), ty: held, annotation, is_address });
        }
        written.words.push(Word::new(")", call.span));
        Ok(())
    }

    /// Whether an address is a variable that is annotated `i64`, or an offset from one.
    fn is_wide(&self, address: &Expr) -> bool {
        match bare(address) {
            Expr::Ident(name) => self.annotation(name) == Some(Annotation::I64),
            Expr::Bin(BinExpr { op: BinaryOp::Add | BinaryOp::Sub, left, right, .. }) => {
                self.is_wide(left) || self.is_wide(right)
            }
            _ => false,
        }
    }
}

/// Whether it is such as the `i32x4` of `v128.const i32x4 1 2 3 4`.
fn is_shape(text: &str) -> bool {
    text.contains('x') && text.chars().all(|c| c.is_ascii_alphanumeric())
}
