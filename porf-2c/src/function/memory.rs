//! Loads and stores, and the bulk memory instructions of a hosted module.

use wasmparser::Operator::{self, *};
use wasmparser::ValType::{self, F32, F64, I32, I64, V128};
use wasmparser::{MemArg, MemArgTarget};

use super::Translator;
use super::expr::{Effects, Expr, Form, Precedence};
use crate::code::Sign;
use crate::instance;

/// How a value lies in memory: its C type, and the helpers that read and write it.
#[derive(Clone, Copy)]
struct Cell {
    c_type: &'static str,
    size: u8,
    /// For a module that may trap, and for a trusted one.
    load: [&'static str; 2],
    store: [&'static str; 2],
}

#[allow(non_camel_case_types, reason = "lets `cell!` take the size of each C type by its name")]
type v128 = u128;

macro_rules! cell {
    ($c_type:ident) => {
        Cell {
            c_type: stringify!($c_type),
            size: size_of::<$c_type>() as u8,
            load: [concat!("read_", stringify!($c_type)), concat!("load_", stringify!($c_type))],
            store: [concat!("write_", stringify!($c_type)), concat!("store_", stringify!($c_type))],
        }
    };
}

impl Translator<'_> {
    /// Translates the instruction if it is a load or store.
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
            V128Load { memarg } => self.load(memarg, cell!(v128), V128),
            V128Store { memarg } => self.store(memarg, cell!(v128)),
            V128Load8x8S { memarg } => self.load_low_half(memarg, cell!(u64), &[I16x8ExtendLowI8x16S]),
            V128Load8x8U { memarg } => self.load_low_half(memarg, cell!(u64), &[I16x8ExtendLowI8x16U]),
            V128Load16x4S { memarg } => self.load_low_half(memarg, cell!(u64), &[I32x4ExtendLowI16x8S]),
            V128Load16x4U { memarg } => self.load_low_half(memarg, cell!(u64), &[I32x4ExtendLowI16x8U]),
            V128Load32x2S { memarg } => self.load_low_half(memarg, cell!(u64), &[I64x2ExtendLowI32x4S]),
            V128Load32x2U { memarg } => self.load_low_half(memarg, cell!(u64), &[I64x2ExtendLowI32x4U]),
            V128Load32Zero { memarg } => self.load_low_half(memarg, cell!(u32), &[]),
            V128Load64Zero { memarg } => self.load_low_half(memarg, cell!(u64), &[]),
            V128Load8Splat { memarg } => self.load_then(memarg, cell!(u8), I32, I8x16Splat),
            V128Load8Lane { memarg, lane } => self.load_lane(memarg, cell!(u8), I32, I8x16ReplaceLane { lane }),
            V128Store8Lane { memarg, lane } => self.store_lane(memarg, cell!(u8), I8x16ExtractLaneU { lane }),
            V128Load16Splat { memarg } => self.load_then(memarg, cell!(u16), I32, I16x8Splat),
            V128Load16Lane { memarg, lane } => self.load_lane(memarg, cell!(u16), I32, I16x8ReplaceLane { lane }),
            V128Store16Lane { memarg, lane } => self.store_lane(memarg, cell!(u16), I16x8ExtractLaneU { lane }),
            V128Load32Splat { memarg } => self.load_then(memarg, cell!(u32), I32, I32x4Splat),
            V128Load32Lane { memarg, lane } => self.load_lane(memarg, cell!(u32), I32, I32x4ReplaceLane { lane }),
            V128Store32Lane { memarg, lane } => self.store_lane(memarg, cell!(u32), I32x4ExtractLane { lane }),
            V128Load64Splat { memarg } => self.load_then(memarg, cell!(u64), I64, I64x2Splat),
            V128Load64Lane { memarg, lane } => self.load_lane(memarg, cell!(u64), I64, I64x2ReplaceLane { lane }),
            V128Store64Lane { memarg, lane } => self.store_lane(memarg, cell!(u64), I64x2ExtractLane { lane }),
            _ => return false,
        }
        true
    }

    fn load(&mut self, memarg: MemArg, cell: Cell, ty: ValType) {
        let address = self.pop();
        let pointer = self.pointer(memarg, cell, address);
        let value =
            Expr::call(self.uses.helper(cell.load[usize::from(self.context.hints.trusted)]), "", &[pointer], ty);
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
        let pointer = self.pointer(memarg, cell, address);
        let call = Expr::call(
            self.uses.helper(cell.store[usize::from(self.context.hints.trusted)]),
            "",
            &[pointer, value],
            I32,
        );
        self.perform(call.text);
    }

    fn access_effects(&self) -> Effects {
        if self.context.hints.trusted { Effects::READ } else { Effects::READ.and(Effects::BOUNDS_TRAP) }
    }

    /// Loads a scalar and makes a vector of it with `then`.
    fn load_then(&mut self, memarg: MemArg, cell: Cell, ty: ValType, then: Operator) {
        self.load(memarg, cell, ty);
        self.numeric(&then);
    }

    fn load_low_half(&mut self, memarg: MemArg, cell: Cell, then: &[Operator]) {
        self.load(memarg, cell, I64);
        let halves = [self.pop(), Expr::integer(0, I64)];
        let vector = Expr::call(self.uses.helper("v128_const"), "", &halves, V128);
        self.push(vector);
        then.iter().for_each(|operator| self.numeric(operator));
    }

    fn load_lane(&mut self, memarg: MemArg, cell: Cell, ty: ValType, replace: Operator) {
        let vector = self.pop();
        let vector = self.settle_before(vector, self.access_effects());
        self.load(memarg, cell, ty);
        let lane = self.pop();
        self.stack.extend([vector, lane]);
        self.numeric(&replace);
    }

    fn store_lane(&mut self, memarg: MemArg, cell: Cell, extract: Operator) {
        self.numeric(&extract);
        self.store(memarg, cell);
    }

    fn pointer(&mut self, memarg: MemArg, cell: Cell, address: Expr) -> Expr {
        let MemArgTarget::Memory(memory) = memarg.target else { unreachable!("validation refuses later proposals") };
        if self.context.hints.hosted {
            return self.unchecked_pointer(memory, address, memarg.offset);
        }
        // The address must be known before the base and size of the memory are read.
        let address = self.settle_before(address, self.access_effects());
        let ty = self.context.module.memories[memory as usize];
        let is_within_initial_size = matches!(address.form, Form::Integer(at @ 0..)
            if at as u128 + u128::from(memarg.offset) + u128::from(cell.size) <= u128::from(ty.initial) << 16);
        self.uses_memory |= memory == 0;
        if self.context.hints.trusted || is_within_initial_size {
            return self.unchecked_pointer(memory, address, memarg.offset);
        }
        let (helper, leading) = match (memory, ty.memory64) {
            (0, false) => ("AT", String::new()),
            (0, true) => ("AT_64", String::new()),
            _ => ("AT_IN", instance::memory(self.context, memory, &mut self.uses)),
        };
        let arguments = [address, Expr::integer(memarg.offset as i64, I64), Expr::integer(cell.size.into(), I64)];
        Expr::call(self.uses.helper(helper), &leading, &arguments.map(|argument| argument.beside(Sign::Unsigned)), I64)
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
        let base = match memory {
            0 => "_memory".to_owned(),
            _ => format!("({})->data", instance::memory(self.context, memory, &mut self.uses)),
        };
        let base = Expr::new(base, I64, Precedence::Atom);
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
