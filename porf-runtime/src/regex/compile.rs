//! Turns the tree of a pattern into instructions, and works out what each of them can start with.

use alloc::vec::Vec;

use super::parse::{Assertion, Node, Parsed, Repeat, UNBOUNDED};
use super::run::Frame;
use super::set::{Probe, Set, Strings};

/// Operands are registers, sets and the numbers of other instructions. Group `n` has registers `2n` and `2n + 1`.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Unit(u16),
    Set(u32),
    /// Steps back over a character, in a lookbehind.
    SetBehind(u32),
    /// As many characters of a set as there are. Unless it `yields`, giving one back could never help.
    Run {
        set: u32,
        min: u32,
        max: u32,
        yields: bool,
    },
    /// As few characters of a set as will do.
    LazyRun {
        set: u32,
        min: u32,
        max: u32,
    },
    /// Tries one way, and then the other.
    Split(u32, u32),
    Jump(u32),
    /// Puts the position in a register.
    Save(u32),
    /// Unsets a range of registers.
    Clear(u32, u32),
    Assert(Assertion),
    Strings {
        class: u32,
        behind: bool,
    },
    Reference {
        group: u32,
        behind: bool,
        ignores_case: bool,
    },
    /// The body follows, and ends in `Accept`.
    Look {
        wanted: bool,
        exit: u32,
    },
    /// Skips the `Split` that follows while the count is below `min`, and leaves the loop once it is `max`.
    /// An unset counter is 0.
    Count {
        counter: u32,
        min: u32,
        max: u32,
        exit: u32,
    },
    /// Ends a round of the loop whose `Count` is `head`. The register after the counter holds where the round began.
    Again {
        counter: u32,
        min: u32,
        head: u32,
    },
    Accept,
}

/// A set of what can come next in the subject: each Latin-1 character, any other, or the end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Next([u32; 9]);

impl Next {
    pub const WIDE: usize = 256;
    pub const END: usize = 257;
    const NOTHING: Self = Self([0; 9]);
    const ANYTHING: Self = Self([u32::MAX; 9]);

    fn of(members: &[usize]) -> Self {
        members.iter().fold(Self::NOTHING, |next, &member| next.with(member, true))
    }

    fn of_set(set: &Set) -> Self {
        let start = Self::NOTHING.with(Self::WIDE, set.may_be_wide());
        set.narrow.iter().enumerate().fold(start, |next, (unit, &member)| next.with(unit, member))
    }

    fn with(mut self, member: usize, present: bool) -> Self {
        self.0[member / 32] |= u32::from(present) << (member % 32);
        self
    }

    fn or(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    fn and(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 32] >> (member % 32) & 1 != 0
    }

    /// Its only Latin-1 character, if it has just one and not the end.
    fn single(self) -> Option<u8> {
        let count: u32 = self.0[..8].iter().map(|word| word.count_ones()).sum();
        (0..=u8::MAX).find(|&unit| self.has(unit.into())).filter(|_| count == 1 && !self.has(Self::END))
    }
}

pub(super) struct Program {
    pub code: Vec<Instruction>,
    /// For each instruction: a match can go on from there only if one of these comes next.
    pub next: Vec<Next>,
    pub sets: Vec<Set>,
    pub strings: Vec<Strings>,
    /// See [`Parsed::fold_alike`].
    pub fold_alike: Option<Probe>,
    pub unicode: bool,
    /// A match can start only at the start of the subject.
    pub anchored: bool,
    /// The character that every match in a narrow subject starts with.
    pub first_unit: Option<u8>,
    /// The set of a run without limit that starts the pattern: if no match starts at a run, none starts within it.
    pub leading_run: Option<u32>,
    /// Kept between matches to save allocating it.
    pub stack: Vec<Frame>,
}

impl Program {
    pub fn size(&self) -> usize {
        self.code.len() * (size_of::<Instruction>() + size_of::<Next>()) + self.sets.len() * size_of::<Set>()
    }
}

/// Also gives the number of registers.
pub(super) fn compile(parsed: Parsed, unicode: bool) -> (Program, u32) {
    let Parsed { root, sets, strings, fold_alike, group_count, .. } = parsed;
    let mut compiler = Compiler { code: Vec::new(), sets, registers: 2 * group_count, behind: false };
    compiler.node(&root);
    compiler.code.push(Instruction::Accept);
    let Compiler { mut code, sets, registers, .. } = compiler;
    let starts: Vec<Next> = sets.iter().map(Next::of_set).collect();
    let next = find_next(&code, &starts);
    for at in (0..code.len()).rev() {
        match code[at] {
            Instruction::Run { set, min, max, .. } => {
                let yields = min < max && starts[set as usize].and(next[at + 1]) != Next::NOTHING;
                code[at] = Instruction::Run { set, min, max, yields };
            }
            Instruction::Jump(target) => {
                if let same @ (Instruction::Jump(_) | Instruction::Split(..) | Instruction::Accept) =
                    code[target as usize]
                {
                    code[at] = same;
                }
            }
            _ => {}
        }
    }
    let refers = code.iter().any(|instruction| matches!(instruction, Instruction::Reference { .. }));
    let leading_run = match code.iter().find(|it| !matches!(it, Instruction::Save(_) | Instruction::Clear(..))) {
        Some(&Instruction::Run { set, max: UNBOUNDED, .. }) if !refers => Some(set),
        _ => None,
    };
    let (anchored, first_unit) = (root.is_anchored(), next[0].single());
    (
        Program {
            code,
            next,
            sets,
            strings,
            fold_alike,
            unicode,
            anchored,
            first_unit,
            leading_run,
            stack: Vec::new(),
        },
        registers,
    )
}

/// Grows the sets until they hold, which takes a round for each level of loops.
fn find_next(code: &[Instruction], sets: &[Next]) -> Vec<Next> {
    use Instruction as I;
    let mut next = alloc::vec![Next::NOTHING; code.len() + 1];
    let mut changed = true;
    while core::mem::take(&mut changed) {
        for (at, &instruction) in code.iter().enumerate().rev() {
            let (following, of) = (next[at + 1], |target: u32| next[target as usize]);
            let found = match instruction {
                I::Unit(unit) => Next::of(&[usize::from(unit).min(Next::WIDE)]),
                I::Run { set, min: 0, .. } | I::LazyRun { set, min: 0, .. } => sets[set as usize].or(following),
                I::Set(set) | I::Run { set, .. } | I::LazyRun { set, .. } => sets[set as usize],
                I::Split(first, second) => of(first).or(of(second)),
                I::Jump(target) | I::Again { head: target, .. } | I::Look { wanted: false, exit: target } => of(target),
                I::Look { wanted: true, exit } => following.and(of(exit)),
                I::Assert(Assertion::End) => following.and(Next::of(&[Next::END])),
                I::Assert(Assertion::LineEnd) => following.and(Next::of(&[10, 13, Next::WIDE, Next::END])),
                I::Save(_) | I::Clear(..) | I::Assert(_) | I::Count { .. } => following,
                I::SetBehind(_) | I::Strings { .. } | I::Reference { .. } | I::Accept => Next::ANYTHING,
            };
            changed |= core::mem::replace(&mut next[at], found) != found;
        }
    }
    next
}

impl Node {
    fn may_be_empty(&self) -> bool {
        match self {
            Self::Unit(_) | Self::Set(_) => false,
            Self::Assertion(_) | Self::Strings(_) | Self::Reference { .. } | Self::Look { .. } => true,
            Self::Sequence(terms) => terms.iter().all(Self::may_be_empty),
            Self::Choice(alternatives) => alternatives.iter().any(Self::may_be_empty),
            Self::Group(_, body) => body.may_be_empty(),
            Self::Repeat(repeat) => repeat.min == 0 || repeat.body.may_be_empty(),
        }
    }

    fn is_anchored(&self) -> bool {
        match self {
            Self::Assertion(assertion) => *assertion == Assertion::Start,
            Self::Sequence(terms) => terms.first().is_some_and(Self::is_anchored),
            Self::Choice(alternatives) => alternatives.iter().all(Self::is_anchored),
            Self::Group(_, body) => body.is_anchored(),
            Self::Repeat(repeat) => repeat.min > 0 && repeat.body.is_anchored(),
            _ => false,
        }
    }
}

struct Compiler {
    code: Vec<Instruction>,
    sets: Vec<Set>,
    registers: u32,
    /// In a lookbehind, which matches from right to left.
    behind: bool,
}

impl Compiler {
    fn here(&self) -> u32 {
        self.code.len() as u32
    }

    /// Gives its number.
    fn emit(&mut self, instruction: Instruction) -> u32 {
        self.code.push(instruction);
        self.here() - 1
    }

    /// Leaves room for an instruction whose target is not yet known.
    fn reserve(&mut self) -> u32 {
        self.emit(Instruction::Accept)
    }

    fn fill(&mut self, at: u32, instruction: Instruction) {
        self.code[at as usize] = instruction;
    }

    fn node(&mut self, node: &Node) {
        match *node {
            Node::Unit(unit) if self.behind => {
                self.sets.push(Set::literal(unit.into()));
                self.emit(Instruction::SetBehind(self.sets.len() as u32 - 1));
            }
            Node::Unit(unit) => _ = self.emit(Instruction::Unit(unit)),
            Node::Set(set) => {
                _ = self.emit(if self.behind { Instruction::SetBehind(set) } else { Instruction::Set(set) })
            }
            Node::Assertion(assertion) => _ = self.emit(Instruction::Assert(assertion)),
            Node::Strings(class) => _ = self.emit(Instruction::Strings { class, behind: self.behind }),
            Node::Reference { group, ignores_case } => {
                self.emit(Instruction::Reference { group, behind: self.behind, ignores_case });
            }
            Node::Sequence(ref terms) if self.behind => terms.iter().rev().for_each(|term| self.node(term)),
            Node::Sequence(ref terms) => terms.iter().for_each(|term| self.node(term)),
            Node::Choice(ref alternatives) => self.choice(alternatives),
            Node::Group(group, ref body) => {
                self.emit(Instruction::Save(2 * group + u32::from(self.behind)));
                self.node(body);
                self.emit(Instruction::Save(2 * group + u32::from(!self.behind)));
            }
            Node::Look { behind, wanted, ref body } => {
                let (start, outer) = (self.reserve(), core::mem::replace(&mut self.behind, behind));
                self.node(body);
                self.behind = outer;
                let exit = self.emit(Instruction::Accept) + 1;
                self.fill(start, Instruction::Look { wanted, exit });
            }
            Node::Repeat(ref repeat) => self.repeat(repeat),
        }
    }

    fn choice(&mut self, alternatives: &[Node]) {
        let Some((last, others)) = alternatives.split_last() else { return };
        let mut ends = Vec::new();
        for alternative in others {
            let split = self.reserve();
            self.node(alternative);
            ends.push(self.reserve());
            self.fill(split, Instruction::Split(split + 1, self.here()));
        }
        self.node(last);
        ends.into_iter().for_each(|end| self.fill(end, Instruction::Jump(self.here())));
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let Repeat { min, max, greedy, .. } = *repeat;
        let split = |body, exit| if greedy { Instruction::Split(body, exit) } else { Instruction::Split(exit, body) };
        let advances = !repeat.body.may_be_empty();
        match (&repeat.body, min, max) {
            (&Node::Set(set), ..) if !self.behind => {
                let (run, lazy_run) =
                    (Instruction::Run { set, min, max, yields: true }, Instruction::LazyRun { set, min, max });
                self.emit(if greedy { run } else { lazy_run });
            }
            (_, 0, 1 | UNBOUNDED) if advances => {
                let head = self.reserve();
                if max == 1 {
                    self.node(&repeat.body);
                } else {
                    self.round(repeat);
                    self.emit(Instruction::Jump(head));
                }
                self.fill(head, split(head + 1, self.here()));
            }
            (_, 1, UNBOUNDED) if advances => {
                let body = self.here();
                self.round(repeat);
                self.emit(split(body, self.here() + 1));
            }
            _ => {
                let counter = self.registers;
                self.registers += 2;
                self.emit(Instruction::Clear(counter, counter + 1));
                let (head, choice) = (self.reserve(), self.reserve());
                self.emit(Instruction::Save(counter + 1));
                self.round(repeat);
                let exit = self.emit(Instruction::Again { counter, min, head }) + 1;
                self.fill(head, Instruction::Count { counter, min, max, exit });
                self.fill(choice, split(choice + 1, exit));
            }
        }
    }

    /// Each round of a loop starts with its groups unset.
    fn round(&mut self, repeat: &Repeat) {
        if !repeat.groups.is_empty() {
            self.emit(Instruction::Clear(2 * repeat.groups.start, 2 * repeat.groups.end));
        }
        self.node(&repeat.body);
    }
}
