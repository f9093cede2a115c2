//! Loads, stores and the bulk memory instructions.

use wasmparser::Operator::{self, *};
use wasmparser::ValType::{self, F32, F64, I32, I64};
use wasmparser::{MemArg, MemArgTarget};

use super::Translator;
use super::expr::{Effects, Expr, Form, Precedence};
use crate::code::Sign;

/// How a value lies in memory: its C type, and the helpers that read and write it.
#[derive(Clone, Copy)]
pub struct Cell {
    c_type: &'static str,
    load: &'static str,
    store: &'static str,
}

macro_rules! cell {
    ($c_type:ident) => {
        Cell {
            c_type: stringify!($c_type),
            load: concat!("load_", stringify!($c_type)),
            store: concat!("store_", stringify!($c_type)),
        }
    };
}

impl Translator<'_> {
    /// Translates the instruction if it is a scalar load or store.
    pub fn access(&mut self, operator: &Operator) -> bool {
        match *operator {
            I32Load { memarg } => self.load(memarg, cell!(u32), I32),
            I64Load { memarg } => self.load(memarg, cell!(u64), I64),
            F32Load { memarg } => self.load(memarg, cell!(f32), F32),
            F64Load { memarg } => self.load(memarg, cell!(f64), F64),
            I32Load8S { memarg } => self.load(memarg, cell!(i8), I32),
            I32Load8U { memarg } => self.load(memarg, cell!(u8), I32),
            I32Load16S { memarg } => self.load(memarg, cell!(i16), I32),
            I32Load16U { memarg } => self.load(memarg, cell!(u16), I32),
            I64Load8S { memarg } => self.load(memarg, cell!(i8), I64),
            I64Load8U { memarg } => self.load(memarg, cell!(u8), I64),
            I64Load16S { memarg } => self.load(memarg, cell!(i16), I64),
            I64Load16U { memarg } => self.load(memarg, cell!(u16), I64),
            I64Load32S { memarg } => self.load(memarg, cell!(i32), I64),
            I64Load32U { memarg } => self.load(memarg, cell!(u32), I64),
            I32Store8 { memarg } | I64Store8 { memarg } => self.store(memarg, cell!(u8)),
            I32Store16 { memarg } | I64Store16 { memarg } => self.store(memarg, cell!(u16)),
            I32Store { memarg } | I64Store32 { memarg } => self.store(memarg, cell!(u32)),
            I64Store { memarg } => self.store(memarg, cell!(u64)),
            F32Store { memarg } => self.store(memarg, cell!(f32)),
            F64Store { memarg } => self.store(memarg, cell!(f64)),
            _ => return false,
        }
        true
    }

    fn load(&mut self, memarg: MemArg, cell: Cell, ty: ValType) {
        let address = self.pop();
        let pointer = self.pointer(memarg, address);
        let value = Expr::call(self.uses.helper(cell.load), "", &[pointer], ty);
        let value = match (ty, cell.c_type) {
            (I32, "i8" | "u8" | "i16" | "u16") => value.signed(),
            (I64, "i8" | "i16" | "i32") => value.cast("i64", I64, Sign::Signed),
            (I64, "u8" | "u16" | "u32") => value.cast("u64", I64, Sign::Unsigned),
            _ => value,
        };
        self.push_effect(value, self.access_effects());
    }

    fn store(&mut self, memarg: MemArg, cell: Cell) {
        let value = self.pop();
        let value = if self.context.hints.hosted { value } else { self.settle_before(value, self.access_effects()) };
        let address = self.pop();
        let pointer = self.pointer(memarg, address);
        let call = Expr::call(self.uses.helper(cell.store), "", &[pointer, value], I32);
        self.perform(call.text);
    }

    fn access_effects(&self) -> Effects {
        if self.context.hints.trusted { Effects::READ } else { Effects::READ.and(Effects::BOUNDS_TRAP) }
    }

    fn pointer(&mut self, memarg: MemArg, address: Expr) -> Expr {
        let MemArgTarget::Memory(memory) = memarg.target else { unreachable!("validation refuses later proposals") };
        self.unchecked_pointer(memory, address, memarg.offset)
    }

    /// Adds in pointer arithmetic, which does not wrap at 32 bits, so the offset can join the machine's address mode.
    fn unchecked_pointer(&mut self, memory: u32, address: Expr, offset: u64) -> Expr {
        let is_zero = address.form == Form::Integer(0);
        let address = address.beside(Sign::Unsigned);
        let offset = (offset != 0).then(|| Expr::integer(offset as i64, I64).beside(Sign::Unsigned));
        if self.context.hints.address_space[memory as usize] {
            let address = offset.into_iter().fold(address.with_sign(Sign::Unsigned), |sum, term| sum.infix("+", term));
            return Expr::call(self.uses.helper("POINTER"), "", &[address], I64);
        }
        let base = Expr::new("_memory".to_owned(), I64, Precedence::Atom);
        (!is_zero).then_some(address).into_iter().chain(offset).fold(base, |sum, term| sum.infix("+", term))
    }

    pub fn memory_copy(&mut self, to: u32, from: u32) {
        let (length, source, target) = (self.pop().beside(Sign::Unsigned), self.pop(), self.pop());
        let arguments = [self.unchecked_pointer(to, target, 0), self.unchecked_pointer(from, source, 0), length];
        let call = Expr::call(self.uses.helper("move_bytes"), "", &arguments, I32);
        self.perform(call.text);
    }

    pub fn memory_fill(&mut self, memory: u32) {
        let (length, byte, target) = (self.pop().beside(Sign::Unsigned), self.pop(), self.pop());
        let arguments = [self.unchecked_pointer(memory, target, 0), byte, length];
        let call = Expr::call(self.uses.helper("fill_bytes"), "", &arguments, I32);
        self.perform(call.text);
    }
}
