//! C expressions: their text, their exact C type, and what evaluating them does.

use wasmparser::{Operator, ValType};

use crate::code::{Sign, Uses};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Conditional,
    /// Comparisons, shifts, bitwise operators and `!`, which compilers want in parentheses when they meet.
    Loose,
    Sum,
    Product,
    Cast,
    Atom,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Other,
    /// Its value never changes: a temporary or a literal.
    Settled,
    /// Its C type may be narrower than its Wasm type, until [`Expr::with_sign`] is applied.
    Integer(i64),
    /// The operator at this byte can be replaced by its opposite.
    Comparison(usize),
    /// `!operand`, with the operand in parentheses if it is true.
    Not(bool),
}

/// What evaluating an expression may do, other than read locals.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Self = Self(0);
    /// Reads a memory, table or global.
    pub const READ: Self = Self(1);
    /// Anything at all.
    pub const WRITE: Self = Self(2);
    /// May trap with an access out of bounds, and with nothing else.
    pub const BOUNDS_TRAP: Self = Self(4);
    pub const OTHER_TRAP: Self = Self(8);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_observable(self) -> bool {
        self.0 & !Self::READ.0 != 0
    }

    /// Whether the order of the two can be seen.
    pub fn conflicts_with(self, other: Self) -> bool {
        let one_way = |a: Self, b: Self| {
            (a.0 & Self::WRITE.0 != 0 && b != Self::NONE) || (a.0 & Self::OTHER_TRAP.0 != 0 && b.is_observable())
        };
        self != Self::NONE && other != Self::NONE && (one_way(self, other) || one_way(other, self))
    }
}

#[derive(Clone)]
pub struct Expr {
    pub text: String,
    pub ty: ValType,
    pub sign: Sign,
    pub precedence: Precedence,
    pub form: Form,
    pub effects: Effects,
    /// Has bit `index % 64` set for each local that it reads.
    pub locals: u64,
}

impl Expr {
    pub fn new(text: String, ty: ValType, precedence: Precedence) -> Self {
        Expr { text, ty, sign: Sign::Unsigned, precedence, form: Form::Other, effects: Effects::NONE, locals: 0 }
    }

    pub fn settled(text: String, ty: ValType) -> Self {
        Expr { form: Form::Settled, ..Expr::new(text, ty, Precedence::Atom) }
    }

    pub fn integer(value: i64, ty: ValType) -> Self {
        let (text, sign) = match ty {
            _ if value.unsigned_abs() <= i32::MAX as u64 => (value.to_string(), Sign::Signed),
            ValType::I32 => (format!("{:#x}u", value as u32), Sign::Unsigned),
            _ => (format!("{value:#x}ull"), Sign::Unsigned),
        };
        Expr { sign, form: Form::Integer(value), ..Expr::new(text, ty, Precedence::Cast) }
    }

    /// The value of a `const` or `ref.null` instruction.
    pub fn constant(operator: &Operator, uses: &mut Uses) -> Option<Self> {
        // Decimal text cannot say NaN or infinity, and tcc reads `-0.0` as zero.
        let is_decimal = |value: f64| value.is_finite() && value.to_bits() != (-0.0f64).to_bits();
        let (text, ty) = match *operator {
            Operator::I32Const { value } => return Some(Expr::integer(value.into(), ValType::I32)),
            Operator::I64Const { value } => return Some(Expr::integer(value, ValType::I64)),
            Operator::F32Const { value } => match f32::from(value) {
                number if is_decimal(number.into()) => (format!("{number:?}f"), ValType::F32),
                _ => (format!("{}({:#x}u)", uses.helper("f32_reinterpret_i32"), value.bits()), ValType::F32),
            },
            Operator::F64Const { value } => match f64::from(value) {
                number if is_decimal(number) => (format!("{number:?}"), ValType::F64),
                _ => (format!("{}({:#x}ull)", uses.helper("f64_reinterpret_i64"), value.bits()), ValType::F64),
            },
            Operator::V128Const { value } => {
                let (low, high) = (value.i128() as u64, (value.i128() >> 64) as u64);
                (format!("{}({low:#x}ull, {high:#x}ull)", uses.helper("v128_const")), ValType::V128)
            }
            Operator::RefNull { hty } => {
                let ty = if hty == wasmparser::HeapType::FUNC { ValType::FUNCREF } else { ValType::EXTERNREF };
                (format!("({})0", uses.value_type(ty, Sign::Unsigned)), ty)
            }
            _ => return None,
        };
        Some(Expr { precedence: Precedence::Cast, ..Expr::settled(text, ty) })
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.form, Form::Settled | Form::Integer(_))
    }

    /// Takes on what evaluating `operand` does.
    pub fn including(mut self, operand: &Expr) -> Self {
        self.effects = self.effects.and(operand.effects);
        self.locals |= operand.locals;
        self
    }

    pub fn signed(self) -> Self {
        Expr { sign: Sign::Signed, ..self }
    }

    /// Adds parentheses unless it binds at least this tightly.
    pub fn at_least(mut self, precedence: Precedence) -> Self {
        if self.precedence < precedence {
            self.text.insert(0, '(');
            self.text.push(')');
            (self.precedence, self.form) = (Precedence::Atom, Form::Other);
        }
        self
    }

    pub fn cast(self, c_type: &str, ty: ValType, sign: Sign) -> Self {
        let operand = self.at_least(Precedence::Cast);
        let text = format!("({c_type}){}", operand.text);
        Expr { text, ty, sign, precedence: Precedence::Cast, form: Form::Other, ..operand }
    }

    /// The same bits, in a C type of exactly its Wasm type's width and this sign.
    pub fn with_sign(mut self, sign: Sign) -> Self {
        let ty = self.ty;
        let (c_type, suffix) = match (ty, sign) {
            (ValType::I32, Sign::Unsigned) => ("u32", "u"),
            (ValType::I32, Sign::Signed) => ("i32", ""),
            (ValType::I64, Sign::Unsigned) => ("u64", "ull"),
            (ValType::I64, Sign::Signed) => ("i64", "ll"),
            _ => return self,
        };
        if let (Form::Integer(_), Sign::Signed) = (self.form, self.sign) {
            self.text.push_str(suffix);
            return Expr { sign, form: Form::Settled, ..self };
        }
        if self.sign == sign { self } else { self.cast(c_type, ty, sign) }
    }

    /// Like [`Expr::with_sign`], beside an operand that has been through it, where a small literal needs no suffix.
    pub fn beside(self, sign: Sign) -> Self {
        match self.form {
            Form::Integer(value) if self.sign == Sign::Signed && (value >= 0 || sign == Sign::Signed) => self,
            _ => self.with_sign(sign),
        }
    }

    /// `self operator right`, of the type of `self`.
    pub fn infix(self, operator: &str, right: Expr) -> Self {
        use Precedence::{Cast, Loose, Product, Sum};
        let (precedence, left_needs, right_needs) = match operator.as_bytes() {
            [b'*' | b'/' | b'%'] => (Product, Product, Cast),
            [b'+' | b'-'] => (Sum, Sum, Product),
            [b'&' | b'|' | b'^'] | [b'<', b'<'] | [b'>', b'>'] => (Loose, Cast, Cast),
            _ => (Loose, Sum, Sum),
        };
        let (mut left, right) = (self.at_least(left_needs), right.at_least(right_needs));
        left.text.push(' ');
        left.text.push_str(operator);
        left.text.push(' ');
        left.text.push_str(&right.text);
        Expr { precedence, form: Form::Other, ..left }.including(&right)
    }

    pub fn compare(self, operator: &str, right: Expr) -> Self {
        // With a NaN, `a < b` and `a >= b` are both false.
        let has_opposite = matches!(self.ty, ValType::I32 | ValType::I64) || matches!(operator, "==" | "!=");
        let left = self.at_least(Precedence::Sum);
        let form = if has_opposite { Form::Comparison(left.text.len() + 1) } else { Form::Other };
        Expr { ty: ValType::I32, sign: Sign::Signed, form, ..left.infix(operator, right) }
    }

    /// 1 if it is zero, else 0.
    pub fn logical_not(mut self) -> Self {
        if let Form::Comparison(at) = self.form {
            let (length, opposite) = match &self.text[at..at + 2] {
                "==" => (2, "!="),
                "!=" => (2, "=="),
                "<=" => (2, ">"),
                ">=" => (2, "<"),
                "< " => (1, ">="),
                _ => (1, "<="),
            };
            self.text.replace_range(at..at + length, opposite);
            return self;
        }
        let form = Form::Not(self.precedence < Precedence::Cast);
        let mut operand = self.at_least(Precedence::Cast);
        operand.text.insert(0, '!');
        Expr { ty: ValType::I32, sign: Sign::Signed, precedence: Precedence::Loose, form, ..operand }
    }

    /// The text of the opposite condition.
    pub fn negated(self) -> String {
        match self.form {
            Form::Not(true) => self.text[2..self.text.len() - 1].to_owned(),
            Form::Not(false) => self.text[1..].to_owned(),
            _ => self.logical_not().text,
        }
    }

    /// `function(leading, arguments...)`, where `leading` is fixed text or empty.
    pub fn call(function: &str, leading: &str, arguments: &[Expr], ty: ValType) -> Self {
        let mut call = Expr::new(format!("{function}({leading}"), ty, Precedence::Atom);
        for (at, argument) in arguments.iter().enumerate() {
            if at > 0 || !leading.is_empty() {
                call.text.push_str(", ");
            }
            call.text.push_str(&argument.text);
            call = call.including(argument);
        }
        call.text.push(')');
        call
    }
}
