//! Operators, and the dispatch over all kinds of expression.

use porf_abi::functions::RuntimeFn;
use swc_common::Spanned;
use swc_ecma_ast::*;

use super::Lowerer;
use super::functions::Naming;
use super::places::Uses;
use crate::ir::{self, BlockId, Value};
use crate::scope::Name;
use crate::scope::tree::{Callable, Target, bare};

/// The instruction for an operator that evaluates both operands. For `!=` and `!==` it is the opposite.
pub(super) fn arithmetic(op: BinaryOp) -> Option<ir::BinaryOp> {
    use ir::BinaryOp::*;
    Some(match op {
        BinaryOp::EqEq | BinaryOp::NotEq => LooseEquals,
        BinaryOp::EqEqEq | BinaryOp::NotEqEq => StrictEquals,
        BinaryOp::Lt => LessThan,
        BinaryOp::LtEq => LessOrEqual,
        BinaryOp::Gt => GreaterThan,
        BinaryOp::GtEq => GreaterOrEqual,
        BinaryOp::LShift => ShiftLeft,
        BinaryOp::RShift => ShiftRight,
        BinaryOp::ZeroFillRShift => ShiftRightUnsigned,
        BinaryOp::Add => Add,
        BinaryOp::Sub => Subtract,
        BinaryOp::Mul => Multiply,
        BinaryOp::Div => Divide,
        BinaryOp::Mod => Remainder,
        BinaryOp::Exp => Exponentiate,
        BinaryOp::BitOr => BitOr,
        BinaryOp::BitXor => BitXor,
        BinaryOp::BitAnd => BitAnd,
        BinaryOp::In => In,
        BinaryOp::InstanceOf => InstanceOf,
        BinaryOp::LogicalOr | BinaryOp::LogicalAnd | BinaryOp::NullishCoalescing => return None,
    })
}

/// Whether an expression never gives an object.
pub(super) fn is_primitive(expression: &Expr) -> bool {
    match bare(expression) {
        Expr::Lit(literal) => !literal.is_regex(),
        Expr::Bin(binary) => arithmetic(binary.op).is_some(),
        Expr::Unary(_) | Expr::Update(_) | Expr::Tpl(_) => true,
        _ => false,
    }
}

fn is_null(expression: &Expr) -> bool {
    matches!(expression, Expr::Lit(Lit::Null(_)))
}

impl<'a> Lowerer<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Value {
        self.named(expression, Naming::None)
    }

    /// Evaluates an expression, which takes a name if it is an anonymous function or class.
    pub(super) fn named(&mut self, expression: &'a Expr, naming: Naming<'_>) -> Value {
        if let Some(result) = self.inline_wasm(bare(expression)) {
            return result;
        }
        match bare(expression) {
            reference @ (Expr::Ident(_) | Expr::Member(_) | Expr::SuperProp(_)) => self.reference(reference),
            Expr::This(_) => self.this(),
            Expr::Lit(literal) => self.literal(literal),
            Expr::Tpl(template) => self.template(template),
            Expr::Array(array) => self.array(array.elems.iter().map(Option::as_ref)),
            Expr::Object(object) => self.object(object),
            Expr::Fn(function) => self.function_expression(function, naming),
            Expr::Arrow(arrow) => self.arrow(arrow, naming),
            Expr::Class(class) => self.class(&class.class, class.ident.as_ref(), naming),
            Expr::Unary(unary) => self.unary_expression(unary),
            Expr::Update(update) => self.update(update, true),
            Expr::Bin(binary) => self.binary_expression(binary),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Cond(choice) => self.conditional(choice),
            Expr::Seq(sequence) => self.sequence(sequence),
            Expr::Call(call) => self.call_expression(call),
            Expr::New(new) => self.new_expression(new),
            Expr::TaggedTpl(template) => self.tagged_template(template),
            Expr::OptChain(chain) => self.optional_chain(chain).value,
            Expr::Yield(expression) => self.yield_expression(expression),
            Expr::Await(expression) => {
                let value = self.expression(&expression.arg);
                self.await_value(value)
            }
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::NewTarget, .. }) => self.new_target(),
            Expr::MetaProp(meta) => self.import_meta(meta.span),
            other => self.unsupported(other.span(), "this kind of expression"),
        }
    }

    fn reference(&mut self, expression: &'a Expr) -> Value {
        let place = self.place(Target::of(expression), Uses::Once);
        self.read(&place)
    }

    fn arrow(&mut self, arrow: &'a ArrowExpr, naming: Naming<'_>) -> Value {
        self.closure(&Callable::arrow(arrow), naming, false)
    }

    pub(super) fn new_target(&mut self) -> Value {
        self.load_hidden(self.analysis[self.scope].receiver, Name::NewTarget)
    }

    /// Evaluates an expression whose value is not used.
    pub(super) fn effect(&mut self, expression: &'a Expr) {
        match bare(expression) {
            Expr::Update(update) => _ = self.update(update, false),
            Expr::Seq(sequence) => sequence.exprs.iter().for_each(|part| self.effect(part)),
            other => _ = self.expression(other),
        }
    }

    /// Goes on if the truth of an expression is `wanted`, and otherwise jumps to `other`.
    pub(super) fn require(&mut self, expression: &'a Expr, wanted: bool, other: BlockId) {
        match bare(expression) {
            Expr::Unary(UnaryExpr { op: UnaryOp::Bang, arg, .. }) => self.require(arg, !wanted, other),
            Expr::Bin(BinExpr { op: op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right, .. }) => {
                if (*op == BinaryOp::LogicalAnd) == wanted {
                    self.require(left, wanted, other);
                    self.require(right, wanted, other);
                } else {
                    let decided = self.code.new_block();
                    self.require(left, !wanted, decided);
                    self.require(right, wanted, other);
                    self.fall_into(decided);
                }
            }
            expression => {
                let value = self.expression(expression);
                if wanted { self.jump_unless(value, other) } else { self.jump_if(value, other) }
            }
        }
    }

    fn conditional(&mut self, choice: &'a CondExpr) -> Value {
        let other = self.code.new_block();
        self.require(&choice.test, true, other);
        let value = self.expression(&choice.cons);
        self.merge(value, other, |this| this.expression(&choice.alt))
    }

    fn sequence(&mut self, sequence: &'a SeqExpr) -> Value {
        let Some((last, first)) = sequence.exprs.split_last() else { return self.undefined() };
        first.iter().for_each(|part| self.effect(part));
        self.expression(last)
    }

    fn unary_expression(&mut self, unary: &'a UnaryExpr) -> Value {
        let op = match (unary.op, bare(&unary.arg)) {
            (UnaryOp::Delete, operand) => return self.delete(operand),
            (UnaryOp::Void, operand) => {
                self.effect(operand);
                return self.undefined();
            }
            (UnaryOp::TypeOf, Expr::Ident(identifier)) => {
                let name = self.resolve(identifier);
                let value = self.read_name(&name, RuntimeFn::GetGlobalForTypeof);
                return self.unary(ir::UnaryOp::TypeOf, value);
            }
            (UnaryOp::Minus, Expr::Lit(Lit::Num(number))) => return self.number(-number.value),
            (UnaryOp::TypeOf, _) => ir::UnaryOp::TypeOf,
            (UnaryOp::Minus, _) => ir::UnaryOp::Negate,
            (UnaryOp::Plus, _) => ir::UnaryOp::ToNumber,
            (UnaryOp::Bang, _) => ir::UnaryOp::Not,
            (UnaryOp::Tilde, _) => ir::UnaryOp::BitNot,
        };
        let operand = self.expression(&unary.arg);
        self.at(unary.span);
        self.unary(op, operand)
    }

    fn binary_expression(&mut self, binary: &'a BinExpr) -> Value {
        if let Expr::PrivateName(name) = &*binary.left {
            let object = self.expression(&binary.right);
            let (_, key) = self.private_key(name);
            return self.runtime(RuntimeFn::HasPrivate, &[object, key]);
        }
        let left = self.expression(&binary.left);
        let Some(op) = arithmetic(binary.op) else {
            return self.short_circuit(binary.op, left, |this| this.expression(&binary.right));
        };
        let right = self.expression(&binary.right);
        self.at(binary.span);
        let value = match op {
            ir::BinaryOp::LooseEquals if is_null(&binary.right) => self.unary(ir::UnaryOp::IsNullish, left),
            ir::BinaryOp::LooseEquals if is_null(&binary.left) => self.unary(ir::UnaryOp::IsNullish, right),
            _ => self.binary(op, left, right),
        };
        if matches!(binary.op, BinaryOp::NotEq | BinaryOp::NotEqEq) {
            self.unary(ir::UnaryOp::Not, value)
        } else {
            value
        }
    }

    /// `&&`, `||` or `??`.
    pub(super) fn short_circuit(&mut self, op: BinaryOp, left: Value, right: impl FnOnce(&mut Self) -> Value) -> Value {
        match op {
            BinaryOp::LogicalAnd => self.choose(left, right, |_| left),
            BinaryOp::LogicalOr => self.choose(left, |_| left, right),
            _ => {
                let is_nullish = self.unary(ir::UnaryOp::IsNullish, left);
                self.choose(is_nullish, right, |_| left)
            }
        }
    }
}
