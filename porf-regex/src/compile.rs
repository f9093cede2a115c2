//! Turns the tree of a pattern into instructions.

use alloc::vec::Vec;
use core::ops::Range;

use crate::next::{find_next, find_skips};
use crate::parse::{Node, Parsed, Repeat, parse};
use crate::{Assertion, Flags, GroupName, Next, Probe, Set, Strings, UNBOUNDED};

/// From this many alternatives on, a table is quicker than asking each.
const MIN_SWITCH: usize = 5;

/// Operands are registers, sets and the numbers of other instructions. Group `n` has registers `2n` and `2n + 1`.
#[derive(Clone, Copy)]
pub enum Instruction {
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
    /// Skips those of the alternatives that follow which cannot start here. It may also do nothing.
    Switch(u32),
    Jump(u32),
    /// Puts the position in a register.
    Save(u32),
    /// A `Save` that failure need not undo, since nothing reads the register and every match sets it.
    Mark(u32),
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

pub struct Program {
    pub code: Vec<Instruction>,
    /// For each instruction: a match can go on from there only if one of these comes next.
    pub next: Vec<Next>,
    /// For each instruction: whether its `Accept` is sure to be reached from there.
    pub accepts: Vec<bool>,
    /// For each `Switch`, and each member of a [`Next`]: how many instructions to skip.
    pub switches: Vec<[u16; Next::COUNT]>,
    pub sets: Vec<Set>,
    pub strings: Vec<Strings>,
    /// If a backreference ignores case under a Unicode flag: it matches two characters that fold alike.
    pub fold_alike: Option<Probe>,
    pub unicode: bool,
    /// A match can start only at the start of the subject.
    pub anchored: bool,
    /// The character that every match in a narrow subject starts with.
    pub first_unit: Option<u8>,
    /// The set of a run without limit that starts the pattern: if no match starts at a run, none starts within it.
    pub leading_run: Option<u32>,
    /// With the whole match.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    /// Those of the groups, and then what loops keep.
    pub register_count: u32,
}

impl Program {
    /// The source must have passed [`crate::Syntax::check`], and the stack must have [`crate::Syntax::stack_needed`].
    pub fn new(source: &[u16], flags: Flags) -> Option<Self> {
        let Parsed { root, sets, strings, fold_alike, group_count, names, refers } = parse(source, flags)?;
        let mut compiler =
            Compiler { code: Vec::new(), sets, registers: 2 * group_count, behind: false, always_passed: !refers };
        compiler.node(&root);
        compiler.code.push(Instruction::Accept);
        let Compiler { mut code, sets, registers: register_count, .. } = compiler;
        let starts: Vec<Next> = sets.iter().map(Next::of_set).collect();
        let next = find_next(&code, &starts);
        let mut accepts = alloc::vec![false; code.len()];
        for at in (0..code.len()).rev() {
            accepts[at] = match code[at] {
                Instruction::Run { set, min, max, .. } => {
                    let overlaps = starts[set as usize].and(next[at + 1]) != Next::NOTHING;
                    code[at] = Instruction::Run { set, min, max, yields: min < max && overlaps && !accepts[at + 1] };
                    min == 0 && accepts[at + 1]
                }
                Instruction::Save(_) | Instruction::Mark(_) => accepts[at + 1],
                Instruction::Jump(target) => accepts[target as usize],
                Instruction::Split(first, second) => accepts[first as usize] || accepts[second as usize],
                instruction => matches!(instruction, Instruction::Accept),
            };
        }
        let mut switches = Vec::new();
        for at in 0..code.len() {
            if let Instruction::Switch(count) = code[at] {
                switches.push(find_skips(&code, &next, at + 1, count));
                code[at] = Instruction::Switch(switches.len() as u32 - 1);
            }
        }
        let leading_run = match code.iter().find(|instruction| instruction.written().is_empty()) {
            Some(&Instruction::Run { set, max: UNBOUNDED, .. }) if !refers => Some(set),
            _ => None,
        };
        Some(Self {
            unicode: flags.is_unicode(),
            anchored: root.is_anchored(),
            first_unit: next[0].single(),
            code,
            next,
            accepts,
            switches,
            sets,
            strings,
            fold_alike,
            leading_run,
            group_count,
            names,
            register_count,
        })
    }

    /// Roughly how many bytes it owns.
    pub fn size(&self) -> usize {
        self.code.len() * (size_of::<Instruction>() + size_of::<Next>())
            + size_of_val(&self.sets[..])
            + size_of_val(&self.switches[..])
    }
}

impl Instruction {
    /// The registers that it sets, if it does nothing else.
    pub fn written(self) -> Range<u32> {
        match self {
            Self::Save(register) | Self::Mark(register) => register..register + 1,
            Self::Clear(start, end) => start..end,
            _ => 0..0,
        }
    }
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
    /// Outside any choice, loop or lookaround, in a pattern without backreferences.
    always_passed: bool,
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
        let always_passed = self.always_passed;
        self.always_passed &= matches!(node, Node::Sequence(_) | Node::Group(..));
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
                let save = if always_passed { Instruction::Mark } else { Instruction::Save };
                self.emit(save(2 * group + u32::from(self.behind)));
                self.node(body);
                self.emit(save(2 * group + u32::from(!self.behind)));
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
        self.always_passed = always_passed;
    }

    fn choice(&mut self, alternatives: &[Node]) {
        let Some((last, others)) = alternatives.split_last() else { return };
        if alternatives.len() >= MIN_SWITCH {
            // Until it has a table, it says how many `Split`s there are.
            self.emit(Instruction::Switch(others.len() as u32));
        }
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
