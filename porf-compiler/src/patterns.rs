//! Lists the regular expressions that a program is likely to match, for the back end to compile.
//!
//! The runtime finds a matcher by its source and flags, so a wrong guess costs only size.

use porf_abi::functions::RuntimeFn;
use porf_regex::Flags;
use rustc_hash::FxHashMap;

use crate::Profile;
use crate::ir::{BinaryOp, Constant, Function, FunctionId, Op, Program, StringId, UnaryOp, Value, VariableId};

/// Where there are many literals, most are cold, and wide subjects are rare.
const GUESSED_BUDGETS: [usize; 2] = [3000, 1500];
const OBSERVED_BUDGETS: [usize; 2] = [10_000; 2];
/// How many values are visited in search of one source.
const MAX_STEPS: u32 = 500;
/// In code units. A longer pattern is unlikely to fit a budget.
const MAX_SOURCE: usize = 10_000;
/// A pattern with less than this share of a profile's matches is left to the runtime.
const NEGLIGIBLE: f64 = 0.001;

/// What the back end is to compile, in order.
#[derive(Default)]
pub struct Patterns {
    pub list: Vec<Pattern>,
    /// For narrow and then for wide subjects: how many instructions may have been compiled in all. A thousand take
    /// about 30 KB of machine code.
    pub budgets: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub source: StringId,
    /// See [`Flags::of_pattern`].
    pub flags: Flags,
}

impl Pattern {
    pub fn new(program: &mut Program, source: &[u16], flags: impl IntoIterator<Item = u16>) -> Option<Self> {
        let flags = Flags::parse(flags).filter(|_| source.len() <= MAX_SOURCE)?.of_pattern();
        Some(Self { source: program.strings.intern_units(source), flags })
    }
}

/// The literals, and what `RegExp` is given that is pieced together from constants. The shortest come first.
pub fn guess(program: &mut Program, live: &[FunctionId]) -> Patterns {
    let mut guesser = Guesser { program, stores: FxHashMap::default(), steps: 0 };
    let mut sites = Vec::new();
    for function in live.iter().map(|&id| program.function(id)) {
        for instruction in function.placed().map(|value| &function[value]) {
            match (&instruction.op, &instruction.operands[..]) {
                (&Op::StoreVariable(variable), &[value, ..]) if !is_nothing(&function[value].op) => {
                    guesser.stores.entry(variable).or_insert((function, value));
                }
                (Op::Runtime(RuntimeFn::NewRegExp), arguments) => sites.push((function, arguments)),
                (&Op::Call(Some(name)) | &Op::Construct(Some(name)), [_, _, arguments @ ..])
                    if program.strings.find("RegExp") == Some(name) =>
                {
                    sites.push((function, arguments));
                }
                _ => {}
            }
        }
    }
    let texts = sites.into_iter().filter_map(|(function, arguments)| {
        guesser.steps = 0;
        let flags = arguments.get(1).map_or(Some(Vec::new()), |&flags| guesser.text(function, flags))?;
        Some((guesser.text(function, *arguments.first()?)?, flags))
    });
    let mut texts: Vec<_> = texts.collect();
    texts.sort_by_key(|(source, _)| source.len());
    let list = texts.into_iter().filter_map(|(source, flags)| Pattern::new(program, &source, flags)).collect();
    Patterns { list, budgets: GUESSED_BUDGETS }
}

/// Those that a training run has used, the most used first.
pub fn observed(program: &mut Program, profile: &Profile) -> Patterns {
    let used = profile.patterns().into_iter().filter(|&(.., share)| share >= NEGLIGIBLE);
    let list = used.filter_map(|(source, flags, _)| Pattern::new(program, source, flags.encode_utf16())).collect();
    Patterns { list, budgets: OBSERVED_BUDGETS }
}

fn is_nothing(op: &Op) -> bool {
    matches!(op, Op::Constant(Constant::Undefined | Constant::Hole))
}

struct Guesser<'a> {
    program: &'a Program,
    /// The first value that each variable is given.
    stores: FxHashMap<VariableId, (&'a Function, Value)>,
    steps: u32,
}

impl Guesser<'_> {
    /// A string, or the source of a regular expression.
    fn text(&mut self, function: &Function, value: Value) -> Option<Vec<u16>> {
        self.steps = Some(self.steps + 1).filter(|&steps| steps < MAX_STEPS)?;
        let operands = &function[value].operands;
        match function[value].op {
            Op::Constant(Constant::String(text)) => Some(self.program.strings.units(text).to_vec()),
            Op::Binary(BinaryOp::Add) => {
                let whole = [self.text(function, operands[0])?, self.text(function, operands[1])?].concat();
                (whole.len() <= MAX_SOURCE).then_some(whole)
            }
            Op::LoadVariable(variable) => self.stores.get(&variable).copied().and_then(|(at, it)| self.text(at, it)),
            Op::GetProperty(key) if self.program.strings.find("source") != Some(key) => None,
            Op::GetProperty(_)
            | Op::CheckInitialized(_)
            | Op::Unary(UnaryOp::ToString)
            | Op::Runtime(RuntimeFn::NewRegExp) => self.text(function, operands[0]),
            _ => None,
        }
    }
}
