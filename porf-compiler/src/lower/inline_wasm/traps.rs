//! Tests for what would trap. The rest of a program never traps, so its C leaves these cases undefined.

use wasm_encoder::Instruction::{self, *};
use wasm_encoder::{BlockType, ValType};
use wasmparser::Operator;

use super::check::Checker;
use crate::ir::Trap;

/// Emits the tests that must come before an instruction. They leave its operands on the stack.
pub fn guard(checker: &mut Checker, operator: &Operator) {
    const I32_END: f64 = (1_u64 << 31) as f64;
    const I64_END: f64 = (1_u64 << 63) as f64;
    use Operator as O;
    let is_single = matches!(operator, O::I32TruncF32S | O::I32TruncF32U | O::I64TruncF32S | O::I64TruncF32U);
    match operator {
        O::Unreachable => trap_if(checker, &[I32Const(1)], Trap::Unreachable),
        O::I32DivU | O::I32RemU | O::I32RemS => _ = divisor(checker, ValType::I32, I32Eqz),
        O::I64DivU | O::I64RemU | O::I64RemS => _ = divisor(checker, ValType::I64, I64Eqz),
        O::I32DivS => signed_division(checker, ValType::I32, [I32Eqz, I32Eq, I32Const(i32::MIN), I32Const(-1)]),
        O::I64DivS => signed_division(checker, ValType::I64, [I64Eqz, I64Eq, I64Const(i64::MIN), I64Const(-1)]),
        O::I32TruncF32S | O::I32TruncF64S => truncation(checker, is_single, -I32_END - 1.0, I32_END),
        O::I32TruncF32U | O::I32TruncF64U => truncation(checker, is_single, -1.0, 2.0 * I32_END),
        O::I64TruncF32S | O::I64TruncF64S => truncation(checker, is_single, (-I64_END).next_down(), I64_END),
        O::I64TruncF32U | O::I64TruncF64U => truncation(checker, is_single, -1.0, 2.0 * I64_END),
        _ => {}
    }
}

fn trap_if(checker: &mut Checker, condition: &[Instruction], trap: Trap) {
    checker.block.traps.push(trap);
    checker.emit(condition);
    checker.emit(&[If(BlockType::Empty)]);
    checker.leave(trap.status(), 1);
    checker.emit(&[End]);
}

fn divisor(checker: &mut Checker, ty: ValType, is_zero: Instruction) -> u32 {
    let divisor = checker.local("divisor", ty);
    trap_if(checker, &[LocalTee(divisor), LocalGet(divisor), is_zero], Trap::DivisionByZero);
    divisor
}

fn signed_division(checker: &mut Checker, ty: ValType, [is_zero, equals, lowest, minus_one]: [Instruction; 4]) {
    let (divisor, dividend) = (divisor(checker, ty, is_zero), checker.local("dividend", ty));
    checker.emit(&[Drop, LocalTee(dividend), LocalGet(divisor)]);
    let overflows = [LocalGet(dividend), lowest, equals.clone(), LocalGet(divisor), minus_one, equals, I32And];
    trap_if(checker, &overflows, Trap::Overflow);
}

/// Both bounds are exclusive.
fn truncation(checker: &mut Checker, is_single: bool, low: f64, high: f64) {
    let float = checker.local("truncated", if is_single { ValType::F32 } else { ValType::F64 });
    let widen = if is_single { F64PromoteF32 } else { Nop };
    checker.emit(&[LocalTee(float), LocalGet(float), widen.clone(), F64Const(low.into()), F64Gt]);
    trap_if(checker, &[LocalGet(float), widen, F64Const(high.into()), F64Lt, I32And, I32Eqz], Trap::Overflow);
}
