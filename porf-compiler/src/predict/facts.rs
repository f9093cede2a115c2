//! What can be read off one generic function without knowing any types.

use porf_abi::functions::RuntimeFn;
use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Cfg, Constant, Function, Op, Terminator, UnaryOp, Value};

/// The value is looked at to see if it is there, so it may well not be.
const TESTED: u8 = 1;
const NOT_ONLY_TRUTH: u8 = 2;
const NOT_ONLY_ITERATED: u8 = 4;
const THIS: u8 = 8;
/// The value is an index, or a term of one.
const INDEX: u8 = 16;
/// The value is a quotient that is probably whole.
const WHOLE: u8 = 32;
/// The value is a product that becomes one of its own factors.
const COMPOUNDS: u8 = 64;
/// The value is stored as an element.
const STORED: u8 = 128;

pub struct Facts {
    pub cfg: Cfg,
    pub size: usize,
    pub suspends: bool,
    uses: Vec<u8>,
}

impl Facts {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let mut uses = vec![0; function.instructions.len()];
        let mut this_variables = Vec::new();
        for &block in &cfg.order {
            for &value in &function[block].body {
                let instruction = &function[value];
                let is_this = |operand: &Value| uses[operand.index()] & THIS != 0;
                let this = match instruction.op {
                    Op::BindThis | Op::CreateThis => true,
                    Op::Construct(_) | Op::Runtime(RuntimeFn::ConstructSpread) => {
                        function[instruction.operands[1]].op == Op::NewTarget
                    }
                    Op::Runtime(RuntimeFn::CoerceThis) => is_this(&instruction.operands[0]),
                    Op::LoadVariable(variable) => this_variables.contains(&variable),
                    Op::StoreVariable(variable) if is_this(&instruction.operands[0]) => {
                        this_variables.push(variable);
                        false
                    }
                    _ => false,
                };
                uses[value.index()] |= if this { THIS } else { 0 };
                for operand in &instruction.operands {
                    uses[operand.index()] |= use_by(function, value);
                }
            }
            let terminator = &function[block].terminator;
            let kind = if matches!(terminator, Terminator::Branch { .. }) { TESTED } else { NOT_ONLY_TRUTH };
            terminator.operands().iter().for_each(|operand| uses[operand.index()] |= kind | NOT_ONLY_ITERATED);
        }
        // A test of a merged value, as in `while (node)`, is a test of what is merged.
        for &block in cfg.order.iter().rev() {
            if let Terminator::Jump(target, arguments) = &function[block].terminator {
                for (argument, phi) in arguments.iter().zip(&function[*target].parameters) {
                    uses[argument.index()] |= uses[phi.index()] & (TESTED | INDEX);
                }
            }
            for &value in function[block].body.iter().rev() {
                let operands = &function[value].operands[..];
                let indices = match function[value].op {
                    Op::GetElement | Op::SetElement { .. } | Op::Runtime(RuntimeFn::ToElementKey) => &operands[1..2],
                    Op::Binary(BinaryOp::Add | BinaryOp::Subtract) if uses[value.index()] & INDEX != 0 => operands,
                    _ => &[],
                };
                indices.iter().for_each(|index| uses[index.index()] |= INDEX);
                if let Op::SetElement { .. } = function[value].op {
                    uses[operands[2].index()] |= STORED;
                }
            }
        }
        mark_recurrences(function, &cfg, &mut uses);
        let suspends = function.placed().any(|value| function[value].op == Op::NewFrame);
        Self { cfg, size: function.placed().count(), suspends, uses }
    }

    pub fn is_tested(&self, value: Value) -> bool {
        self.uses[value.index()] & TESTED != 0
    }

    /// Whether nothing but the value's truth matters.
    pub fn only_truth(&self, value: Value) -> bool {
        self.uses[value.index()] & NOT_ONLY_TRUTH == 0
    }

    /// Whether nothing gets hold of the value but the iteration protocol.
    pub fn only_iterated(&self, value: Value) -> bool {
        self.uses[value.index()] & NOT_ONLY_ITERATED == 0
    }

    /// Whether a quotient is used as if it were an integer.
    pub fn is_whole(&self, value: Value) -> bool {
        self.uses[value.index()] & (INDEX | WHOLE) != 0
    }

    pub fn is_stored(&self, value: Value) -> bool {
        self.uses[value.index()] & STORED != 0
    }

    pub fn compounds(&self, value: Value) -> bool {
        self.uses[value.index()] & COMPOUNDS != 0
    }

    /// Whether the value is the object that the function builds under `new`.
    pub fn is_this(&self, value: Value) -> bool {
        self.uses[value.index()] & THIS != 0
    }
}

/// Finds the products and quotients that a loop feeds back into themselves. Such a quotient is taken to be whole if
/// the function looks at a remainder by the same divisor, as in `while (n % p === 0) n /= p`.
fn mark_recurrences(function: &Function, cfg: &Cfg, uses: &mut [u8]) {
    let mut sources: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for &block in cfg.order.iter().filter(|&&block| cfg.innermost_loop(block).is_some()) {
        if let Terminator::Jump(target, arguments) = &function[block].terminator {
            function[*target]
                .parameters
                .iter()
                .zip(arguments)
                .for_each(|(&phi, &argument)| sources.entry(phi).or_default().push(argument));
        }
    }
    let sources_of = |phi: &Value| sources.get(phi).into_iter().flatten();
    let feeds = |value: Value, phi: Value| {
        sources_of(&phi).any(|source| *source == value || sources_of(source).any(|&inner| inner == value))
    };
    let same = |a: Value, b: Value| a == b || function[a].op.is_constant() && function[a].op == function[b].op;
    let is = |value: Value, number: f64| function[value].op == Op::Constant(Constant::number(number));
    let takes_remainder = |divisor: Value| {
        function.placed().any(|value| match function[value].op {
            Op::Binary(BinaryOp::Remainder) => same(function[value].operands[1], divisor),
            Op::Binary(BinaryOp::BitAnd) => is(function[value].operands[1], 1.0) && is(divisor, 2.0),
            _ => false,
        })
    };
    for value in function.placed() {
        let operands = &function[value].operands;
        uses[value.index()] |= match function[value].op {
            Op::Binary(BinaryOp::Multiply) if operands.iter().any(|&factor| feeds(value, factor)) => COMPOUNDS,
            Op::Binary(BinaryOp::Divide) if feeds(value, operands[0]) && takes_remainder(operands[1]) => WHOLE,
            _ => 0,
        };
    }
}

/// How an instruction uses its operands.
fn use_by(function: &Function, user: Value) -> u8 {
    let instruction = &function[user];
    let is_undefined = |&operand: &Value| matches!(function[operand].op, Op::Constant(Constant::Undefined));
    let is_null = |&operand: &Value| matches!(function[operand].op, Op::Constant(Constant::Null));
    let other = NOT_ONLY_TRUTH | NOT_ONLY_ITERATED;
    match instruction.op {
        Op::Unary(UnaryOp::Not) => TESTED | NOT_ONLY_ITERATED,
        Op::Unary(UnaryOp::IsNullish | UnaryOp::IsUndefined | UnaryOp::IsHole | UnaryOp::TypeOf) => TESTED | other,
        Op::Binary(BinaryOp::StrictEquals | BinaryOp::LooseEquals) if instruction.operands.iter().any(is_undefined) => {
            TESTED | other
        }
        Op::Binary(BinaryOp::LooseEquals) if instruction.operands.iter().any(is_null) => TESTED | other,
        Op::Runtime(RuntimeFn::IteratorMethod | RuntimeFn::IteratorOpen) => NOT_ONLY_TRUTH,
        _ => other,
    }
}
