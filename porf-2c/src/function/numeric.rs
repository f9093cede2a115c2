//! Instructions that compute a value from their operands: as C operators where C agrees with Wasm, else as calls to
//! the helper of the same name.

use wasmparser::Operator::{self, *};
use wasmparser::ValType::{self, F32, F64, I32, I64};

use super::Translator;
use super::expr::{Effects, Expr, Form, Precedence};
use crate::code::Sign::{self, Signed, Unsigned};

/// An instruction's name, such as `i32_add`, and what wasmparser says of it, such as `arity 2 -> 1`.
pub fn describe(operator: &Operator) -> (&'static str, &'static str) {
    macro_rules! describe {
        ($(@$proposal:ident $op:ident $({ $($payload:tt)* })? => $visit:ident ($($note:tt)*))*) => {
            match operator {
                $(Operator::$op { .. } => (stringify!($visit), stringify!($($note)*)),)*
                _ => unreachable!("the macro lists every operator"),
            }
        };
    }
    let (visit, note) = wasmparser::for_each_operator!(describe);
    (&visit["visit_".len()..], note)
}

impl Translator<'_> {
    pub fn numeric(&mut self, operator: &Operator) {
        let value = match operator {
            I32Eqz | I64Eqz | RefIsNull => self.pop_condition().logical_not(),
            I32Eq | I64Eq | F32Eq | F64Eq => self.equality("=="),
            I32Ne | I64Ne | F32Ne | F64Ne => self.equality("!="),
            I32LtS | I64LtS | F32Lt | F64Lt => self.comparison("<", Signed),
            I32GtS | I64GtS | F32Gt | F64Gt => self.comparison(">", Signed),
            I32LeS | I64LeS | F32Le | F64Le => self.comparison("<=", Signed),
            I32GeS | I64GeS | F32Ge | F64Ge => self.comparison(">=", Signed),
            I32LtU | I64LtU => self.comparison("<", Unsigned),
            I32GtU | I64GtU => self.comparison(">", Unsigned),
            I32LeU | I64LeU => self.comparison("<=", Unsigned),
            I32GeU | I64GeU => self.comparison(">=", Unsigned),

            I32Add | I64Add => self.wrapping("+"),
            I32Sub | I64Sub => self.wrapping("-"),
            I32Mul | I64Mul => self.wrapping("*"),
            I32And | I64And => self.wrapping("&"),
            I32Or | I64Or => self.wrapping("|"),
            I32Xor | I64Xor => self.wrapping("^"),
            I32Shl | I64Shl => self.shift("<<", Unsigned),
            I32ShrU | I64ShrU => self.shift(">>", Unsigned),
            I32ShrS | I64ShrS => self.shift(">>", Signed),
            I32DivS | I64DivS => return self.division(operator, "/", Signed),
            I32DivU | I64DivU => return self.division(operator, "/", Unsigned),
            I32RemS | I64RemS => return self.division(operator, "%", Signed),
            I32RemU | I64RemU => return self.division(operator, "%", Unsigned),

            F32Add | F64Add => self.float("+"),
            F32Sub | F64Sub => self.float("-"),
            F32Mul | F64Mul => self.float("*"),
            F32Div | F64Div => self.float("/"),
            F32Ceil | F32Floor | F32Trunc | F32Nearest | F64Ceil | F64Floor | F64Trunc | F64Nearest => {
                let rounded = self.helper_call(operator, "");
                self.quiet(rounded)
            }

            I32WrapI64 => self.pop().cast("u32", I32, Unsigned),
            I64ExtendI32S => self.pop().with_sign(Signed).cast("i64", I64, Signed),
            I64ExtendI32U => self.pop().beside(Unsigned).cast("u64", I64, Unsigned),
            I32Extend8S => self.pop().cast("i8", I32, Signed),
            I32Extend16S => self.pop().cast("i16", I32, Signed),
            I64Extend8S => self.pop().cast("i8", I32, Signed).cast("i64", I64, Signed),
            I64Extend16S => self.pop().cast("i16", I32, Signed).cast("i64", I64, Signed),
            I64Extend32S => self.pop().cast("i32", I32, Signed).cast("i64", I64, Signed),
            F32ConvertI32S | F32ConvertI64S => self.pop().beside(Signed).cast("f32", F32, Unsigned),
            F32ConvertI32U | F32ConvertI64U => self.pop().beside(Unsigned).cast("f32", F32, Unsigned),
            F64ConvertI32S | F64ConvertI64S => self.pop().beside(Signed).cast("f64", F64, Unsigned),
            F64ConvertI32U | F64ConvertI64U => self.pop().beside(Unsigned).cast("f64", F64, Unsigned),
            F32DemoteF64 => self.pop().cast("f32", F32, Unsigned),
            F64PromoteF32 => {
                let promoted = self.pop().cast("f64", F64, Unsigned);
                self.quiet(promoted)
            }
            I32TruncF32S | I32TruncF64S => return self.truncation(operator, I32, Signed),
            I32TruncF32U | I32TruncF64U => return self.truncation(operator, I32, Unsigned),
            I64TruncF32S | I64TruncF64S => return self.truncation(operator, I64, Signed),
            I64TruncF32U | I64TruncF64U => return self.truncation(operator, I64, Unsigned),

            I8x16ExtractLaneS { lane }
            | I8x16ExtractLaneU { lane }
            | I16x8ExtractLaneS { lane }
            | I16x8ExtractLaneU { lane }
            | I32x4ExtractLane { lane }
            | I64x2ExtractLane { lane }
            | F32x4ExtractLane { lane }
            | F64x2ExtractLane { lane }
            | I8x16ReplaceLane { lane }
            | I16x8ReplaceLane { lane }
            | I32x4ReplaceLane { lane }
            | I64x2ReplaceLane { lane }
            | F32x4ReplaceLane { lane }
            | F64x2ReplaceLane { lane } => self.helper_call(operator, &lane.to_string()),
            I8x16Shuffle { lanes } => {
                self.helper_call(operator, &format!("({})", lanes.map(|lane| lane.to_string()).join(", ")))
            }

            Select | TypedSelect { .. } => self.select(),
            _ => match Expr::constant(operator, &mut self.uses) {
                Some(constant) => constant,
                None => self.helper_call(operator, ""),
            },
        };
        self.push(value);
    }

    /// Calls the helper named after the instruction, with `leading` before its operands.
    pub fn helper_call(&mut self, operator: &Operator, leading: &str) -> Expr {
        let (name, operands) = self.pop_operands(operator);
        Expr::call(self.uses.helper(name), leading, &operands, result_type(name))
    }

    /// Also gives the instruction's name.
    pub fn pop_operands(&mut self, operator: &Operator) -> (&'static str, Vec<Expr>) {
        let (name, note) = describe(operator);
        (name, self.pop_many(usize::from(note.as_bytes()["arity ".len()] - b'0')))
    }

    fn pop_two(&mut self) -> (Expr, Expr) {
        let right = self.pop();
        (self.pop(), right)
    }

    fn equality(&mut self, operator: &str) -> Expr {
        let sign = self.stack[self.stack.len() - 2].sign;
        self.comparison(operator, sign)
    }

    fn comparison(&mut self, operator: &str, sign: Sign) -> Expr {
        let (left, right) = self.pop_two();
        left.with_sign(sign).compare(operator, right.beside(sign))
    }

    /// C converts the other operand when one is unsigned, and then the result wraps.
    fn wrapping(&mut self, operator: &str) -> Expr {
        let (left, right) = self.pop_two();
        match (operator, right.form, right.sign) {
            ("+", Form::Integer(value @ ..0), Signed) => {
                left.with_sign(Unsigned).infix("-", Expr::integer(-value, right.ty))
            }
            (_, _, Unsigned) => Expr { sign: Unsigned, ..left.infix(operator, right) },
            ("&" | "|" | "^", ..) if left.ty == I32 => left.infix(operator, right),
            _ => left.with_sign(Unsigned).infix(operator, right),
        }
    }

    fn shift(&mut self, operator: &str, sign: Sign) -> Expr {
        let (value, count) = self.pop_two();
        let mask = if value.ty == I32 { 31 } else { 63 };
        let count = match count.form {
            Form::Integer(count) => Expr::integer(count & mask, I32),
            _ => count.infix("&", Expr::integer(mask, I32)),
        };
        value.with_sign(sign).infix(operator, count)
    }

    fn division(&mut self, instruction: &Operator, operator: &str, sign: Sign) {
        let trusted = self.context.hints.trusted;
        let is_plain = match self.stack[self.stack.len() - 1].form {
            Form::Integer(0) if trusted => return self.trap_unreachable(),
            Form::Integer(divisor) if divisor != 0 && (divisor != -1 || sign == Unsigned) => true,
            // The lowest integer has a remainder by -1 in Wasm, but not in C.
            _ => trusted && (operator, sign) != ("%", Signed),
        };
        if !is_plain && !trusted {
            return self.checked(instruction);
        }
        let (left, right) = self.pop_two();
        let value = match left.ty {
            _ if is_plain => left.with_sign(sign).infix(operator, right.beside(sign)),
            I32 => Expr::call(self.uses.helper("i32_remainder"), "", &[left, right], I32),
            _ => Expr::call(self.uses.helper("i64_remainder"), "", &[left, right], I64),
        };
        self.push(value);
    }

    fn truncation(&mut self, instruction: &Operator, ty: ValType, sign: Sign) {
        if !self.context.hints.trusted {
            return self.checked(instruction);
        }
        let value = self.pop().cast(self.uses.value_type(ty, sign), ty, sign);
        self.push(value);
    }

    fn checked(&mut self, instruction: &Operator) {
        let call = self.helper_call(instruction, "_instance");
        self.push_effect(call, Effects::OTHER_TRAP);
    }

    fn float(&mut self, operator: &str) -> Expr {
        let (left, right) = self.pop_two();
        // C compilers fold `x * 1.0` and the like to `x`, which would let a signalling NaN through.
        let is_identity = |operand: &Expr| {
            let number = operand.text.trim_start_matches('-').trim_end_matches('f');
            operand.is_settled() && (matches!(number, "0.0" | "1.0") || number.contains("reinterpret"))
        };
        let may_fold = !self.context.hints.trusted && (is_identity(&left) || is_identity(&right));
        let value = left.infix(operator, right);
        if may_fold { self.quiet(value) } else { value }
    }

    /// Sets the quiet bit of a NaN, where C might not. A trusted module does not depend on that bit.
    fn quiet(&mut self, value: Expr) -> Expr {
        if self.context.hints.trusted {
            return value;
        }
        let ty = value.ty;
        Expr::call(self.uses.helper(if ty == F32 { "f32_quiet" } else { "f64_quiet" }), "", &[value], ty)
    }

    fn select(&mut self) -> Expr {
        let condition = self.pop_condition().at_least(Precedence::Loose);
        let (chosen, other) = self.pop_two();
        // `?:` evaluates only one side, and a load there would cost a branch.
        let chosen = self.settle_before(chosen, Effects::WRITE).with_sign(Unsigned).at_least(Precedence::Sum);
        let other = self.settle_before(other, Effects::WRITE).with_sign(Unsigned).at_least(Precedence::Sum);
        let condition = match condition.form {
            Form::Comparison(_) | Form::Not(_) => condition,
            _ => condition.at_least(Precedence::Cast),
        };
        let text = format!("{} ? {} : {}", condition.text, chosen.text, other.text);
        Expr::new(text, chosen.ty, Precedence::Conditional).including(&condition).including(&chosen).including(&other)
    }
}

/// The type that an instruction gives, which its name tells.
fn result_type(name: &str) -> ValType {
    let is_vector = name.as_bytes()[3] != b'_';
    match &name[..3] {
        _ if is_vector && (name.ends_with("_true") || name.ends_with("_bitmask")) => I32,
        _ if is_vector && !name.contains("extract_lane") => ValType::V128,
        "i64" => I64,
        "f32" => F32,
        "f64" => F64,
        _ => I32,
    }
}
