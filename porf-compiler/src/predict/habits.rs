//! Guesses what a value that the analysis has lost track of is, from what the program does with it.
//!
//! Whatever is shifted or counted with is an integer, and whatever has `charCodeAt` is a string. The same then goes for
//! every property of that name, since a library rarely uses one name for two kinds of thing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::*;
use super::{Cell, Prediction};
use crate::ir::{
    BinaryOp, Cfg, Constant, Function, FunctionId, Op, Program, Range, Rep, StringId, Terminator, UnaryOp, Value,
};

/// How a value is used.
type Habit = u8;
const WHOLE: Habit = 1;
const TEXT: Habit = 2;
/// As the key of an element, which a string can be too.
const KEY: Habit = 4;
/// In a way that fits neither an integer nor a string.
const OTHER: Habit = 8;
/// As an argument, which the callee may well be about to test.
const PASSED: Habit = 16;
/// As what has elements.
const INDEXED: Habit = 32;

#[derive(Default)]
pub struct Habits {
    values: FxHashMap<FunctionId, Vec<Habit>>,
    names: FxHashMap<StringId, Habit>,
}

impl Habits {
    pub fn new<'a>(program: &Program, live: impl Iterator<Item = (FunctionId, &'a Cfg)>, has_bigints: bool) -> Self {
        let find = |names: &[&str]| names.iter().filter_map(|name| program.strings.find(name)).collect();
        let reader = Reader {
            has_bigints,
            by_position: find(&["charCodeAt", "charAt", "codePointAt"]),
            of_primitives: find(&["length", "slice", "substring", "substr", "indexOf", "lastIndexOf", "toString"]),
        };
        let mut habits = Self::default();
        for (id, cfg) in live {
            let (function, uses) = (program.function(id), reader.read(program.function(id), cfg));
            for value in function.placed() {
                if let Op::GetProperty(key) = function[value].op {
                    *habits.names.entry(key).or_default() |= uses[value.index()];
                }
            }
            habits.values.insert(id, uses);
        }
        habits
    }
}

struct Reader {
    has_bigints: bool,
    by_position: FxHashSet<StringId>,
    /// The names of properties whose use shows nothing.
    of_primitives: FxHashSet<StringId>,
}

impl Reader {
    fn read(&self, function: &Function, cfg: &Cfg) -> Vec<Habit> {
        let mut uses = vec![0; function.instructions.len()];
        // The second round carries what a loop's head has shown around the loop.
        for _ in 0..1 + usize::from(!cfg.loops.is_empty()) {
            for &block in cfg.order.iter().rev() {
                if let Terminator::Jump(target, arguments) = &function[block].terminator {
                    for (argument, phi) in arguments.iter().zip(&function[*target].parameters) {
                        uses[argument.index()] |= uses[phi.index()];
                    }
                }
                for &value in function[block].body.iter().rev() {
                    let habits = self.of_operands(function, value, &uses);
                    function[value]
                        .operands
                        .iter()
                        .zip(habits)
                        .for_each(|(operand, habit)| uses[operand.index()] |= habit);
                }
            }
        }
        uses
    }

    fn of_operands(&self, function: &Function, value: Value, uses: &[Habit]) -> [Habit; 3] {
        use BinaryOp::*;
        let (operands, result) = (&function[value].operands, uses[value.index()]);
        let number = |operand: &Value| match function[*operand].op {
            Op::Constant(Constant::Number(bits)) => Some(f64::from_bits(bits)),
            _ => None,
        };
        let is_whole =
            |operand: &Value| number(operand).map_or(uses[operand.index()] & WHOLE != 0, |it| it.fract() == 0.0);
        let has_number = !self.has_bigints || operands.iter().any(is_whole);
        match function[value].op {
            // These are how a program truncates.
            Op::Binary(BitOr | ShiftLeft | ShiftRight | ShiftRightUnsigned) if number(&operands[1]) == Some(0.0) => {
                // A sum is truncated to make it wrap, unless that is to round it.
                let sum = &function[operands[0]];
                let is_fraction = |term| number(term).is_some_and(|it| it.fract() != 0.0);
                [if sum.op == Op::Binary(Add) && !sum.operands.iter().any(is_fraction) { WHOLE } else { 0 }, 0, 0]
            }
            Op::Binary(BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | ShiftRightUnsigned) if has_number => {
                [WHOLE; 3]
            }
            Op::Unary(UnaryOp::Increment | UnaryOp::Decrement) if !self.has_bigints || result & (WHOLE | KEY) != 0 => {
                [WHOLE; 3]
            }
            Op::Binary(Subtract) if result & (WHOLE | KEY) != 0 => [WHOLE; 3],
            Op::Binary(Add) if result & WHOLE != 0 || result & KEY != 0 && operands.iter().any(is_whole) => [WHOLE; 3],
            Op::Unary(UnaryOp::ToNumber | UnaryOp::ToNumeric) => [result & WHOLE, 0, 0],
            Op::Unary(UnaryOp::TypeOf | UnaryOp::IsNullish | UnaryOp::IsUndefined) => [OTHER; 3],
            Op::Runtime(porf_abi::functions::RuntimeFn::ToElementKey) => [0, result, 0],
            Op::GetElement | Op::SetElement { .. } => [INDEXED, KEY, 0],
            Op::GetProperty(key) if self.by_position.contains(&key) => [TEXT; 3],
            Op::GetProperty(key) if self.of_primitives.contains(&key) => [0; 3],
            Op::SetProperty { .. } => [OTHER, 0, 0],
            Op::Call(_) => match function[operands[0]].op {
                Op::GetProperty(key) if self.by_position.contains(&key) => [OTHER, 0, WHOLE],
                _ => [OTHER, 0, PASSED],
            },
            _ => [0; 3],
        }
    }
}

impl Prediction<'_> {
    /// Drops from the type of a property what has come from other objects that the analysis has mixed up with its owner.
    pub(super) fn unmix(&mut self, value: Value, found: Type) -> Type {
        let id = self.context(self.current).function;
        let Op::GetProperty(key) = self.program.function(id)[value].op else { return found };
        let own = self.habits.values[&id][value.index()];
        let (named, arrays) = (self.read(Cell::Named(key)), self.read(Cell::TypedArrays(key)));
        let is_precise = found.is_object() && self.objects(found).iter().all(|it| matches!(it, Object::TypedArray(_)));
        if own & INDEXED != 0 && arrays.rep() == Rep::Object && !is_precise && !found.is_none() {
            return arrays.with(named.bits & (UNDEFINED | NULL));
        }
        let is_counted_with = self.habits.names[&key] & !(KEY | PASSED) == WHOLE && !self.facts(id).is_tested(value);
        if is_counted_with && !named.has(UNDEFINED) && found.is(INT | UNDEFINED) {
            found.without(UNDEFINED)
        } else {
            found
        }
    }

    /// Replaces what is unknown of a value's type by a guess, where its uses allow one.
    pub(super) fn refine(&mut self, value: Value, found: Type) -> Type {
        let id = self.context(self.current).function;
        let (instruction, own) = (&self.program.function(id)[value], self.habits.values[&id][value.index()]);
        let (habit, seen) = match instruction.op {
            Op::This => return self.usual_receiver(id, found),
            Op::GetProperty(key) if self.names.length == Some(key) && !self.facts(id).is_tested(value) => {
                return if own & OTHER == 0 && own != PASSED { Type::int(Range::LENGTH) } else { found };
            }
            Op::GetProperty(key) => (self.habits.names[&key], found.bits | self.read(Cell::Named(key)).bits),
            _ => (own, found.bits),
        };
        let may_be_absent = seen & (UNDEFINED | NULL) != 0 && (found.has(UNDEFINED) || self.facts(id).is_tested(value));
        match (habit & !(KEY | PASSED | INDEXED), seen & !(UNKNOWN | ABSENT)) {
            _ if found.objects != Objects::NONE || may_be_absent => found,
            (WHOLE, 0 | INT) if !self.facts(id).is_tested(value) || seen & INT != 0 => Type::int(UNBOUNDED),
            (TEXT, 0 | STRING) if !self.facts(id).is_tested(value) || seen & STRING != 0 => Type::STRING,
            _ => found,
        }
    }

    /// A method that unknown code calls is called on an object that inherits it.
    fn usual_receiver(&mut self, method: FunctionId, found: Type) -> Type {
        let homes = self.read(Cell::Homes(method));
        let mut heirs = Type::NONE;
        for home in self.each(homes) {
            let more = self.read(Cell::Heirs(home));
            heirs = self.join(heirs, more);
        }
        if homes.is_none() || homes.has(UNKNOWN) || heirs.is_none() && self.settled {
            return found;
        }
        self.escape(heirs);
        self.join(Type { objects: found.objects, ..Type::NONE }, heirs)
    }
}
