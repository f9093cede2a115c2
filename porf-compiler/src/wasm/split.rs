//! Cuts a huge generic function into parts, since C compilers take more than linear time over one function.
//!
//! A part is a run of blocks in reverse postorder. It is entered at a *door*, and returns the next door. A value that
//! is needed beyond a door is kept in a *slot* on the heap. A loop that does not lie within one part, or that suspends,
//! goes round through a door at its header, so no door leads into the middle of a loop.

use porf_abi::layout::values::FRAME_SAVED;
use rustc_hash::{FxHashMap, FxHashSet};

use super::literals::{self, Literal};
use super::parts::PARKED_VALUES;
use super::resume::split as split_block;
use crate::ir::{BlockId, Cfg, Constant, Door, Function, Instruction, Op, PartOp, Rep, Terminator, Value};

/// A function with more instructions than this is split.
const MAX_WHOLE: usize = 3_000;
/// In instructions. A part may be twice as long to keep a loop whole.
const PART_SIZE: usize = 200;
const MAX_BLOCK_SIZE: usize = 50;

/// Part 0 stands for the function: it takes the call's inputs, and runs the others.
#[derive(Clone)]
pub struct Part {
    pub function: Function,
    pub literals: FxHashMap<Value, Literal>,
}

/// Gives nothing for a function that is better whole.
pub fn split(whole: &Function) -> Option<Vec<Part>> {
    let is_huge = |function: &Function| function.placed().count() + function.blocks.len() > MAX_WHOLE;
    let mut function = Some(whole).filter(|whole| is_huge(whole))?.clone();
    let literals = literals::pack(&mut function, &FxHashSet::default());
    literals.keys().for_each(|&value| function[value].operands.clear());
    is_huge(&function).then_some(())?;

    shorten_blocks(&mut function);
    let cfg = Cfg::new(&function);
    let mut plan = Plan::new(&function, &cfg);
    plan.find_doors();
    plan.find_slots();
    let runs = cfg.order.chunk_by(|&one, &next| plan.part[one.index()] == plan.part[next.index()]);
    Some(runs.map(|blocks| Builder::build(&plan, &literals, blocks)).collect())
}

/// Leaves the inputs, and each suspension, in a block of their own, and no block long.
fn shorten_blocks(function: &mut Function) {
    split_block(function, Function::ENTRY, function.inputs().len() as u32);
    for block in (1..function.blocks.len() as u32).map(BlockId) {
        for index in (0..function[block].body.len()).rev() {
            let suspends = |index: usize| function[function[block].body[index]].op == Op::Suspend;
            if suspends(index) || index > 0 && (suspends(index - 1) || index % MAX_BLOCK_SIZE == 0) {
                split_block(function, block, index as u32);
            }
        }
    }
}

struct Plan<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// Per block.
    part: Vec<usize>,
    /// The blocks that are entered again from further on, or after a suspension.
    reentered: FxHashSet<BlockId>,
    doors: FxHashMap<BlockId, Door>,
    slots: FxHashMap<Value, u32>,
    /// Per block: locals last within a stretch, which a new part or a reentered block ends.
    stretch: Vec<usize>,
    /// Per value, the stretch that defines it.
    home: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn new(function: &'a Function, cfg: &'a Cfg) -> Self {
        let (mut part, mut number, mut size) = (vec![0; function.blocks.len()], 1, 0);
        for &block in &cfg.order[1..] {
            let cuts_loop = cfg.loops_around(block).any(|id| cfg.loops[id].header != block);
            if size >= PART_SIZE << u32::from(cuts_loop) {
                (number, size) = (number + 1, 0);
            }
            part[block.index()] = number;
            size += 1 + function[block].body.len() + function[block].terminator.operands().len();
        }
        let (stretch, home) = (part.clone(), vec![0; function.instructions.len()]);
        let (reentered, doors, slots) = Default::default();
        Self { function, cfg, part, reentered, doors, slots, stretch, home }
    }

    fn suspension(&self, block: BlockId) -> Option<Value> {
        self.function[block].body.first().copied().filter(|&value| self.function[value].op == Op::Suspend)
    }

    fn goes_through_door(&self, from: BlockId, to: BlockId) -> bool {
        self.part[from.index()] != self.part[to.index()] || self.reentered.contains(&to)
    }

    fn find_doors(&mut self) {
        let cfg = self.cfg;
        self.reentered = cfg.order.iter().copied().filter(|&block| self.suspension(block).is_some()).collect();
        for found in &cfg.loops {
            let part = self.part[found.header.index()];
            if found.blocks.iter().any(|&block| self.part[block.index()] != part || self.suspension(block).is_some()) {
                self.reentered.insert(found.header);
            }
        }
        let (mut part, mut count, mut stretch) = (0, 0, 0);
        for &block in &cfg.order {
            let is_new = std::mem::replace(&mut part, self.part[block.index()]) != part;
            count = if is_new { 0 } else { count };
            stretch += usize::from(is_new || self.reentered.contains(&block));
            self.stretch[block.index()] = stretch;
            if cfg.predecessors(block).iter().any(|&from| self.goes_through_door(from, block)) {
                self.doors.insert(block, Door::new(part, count));
                count += 1;
            }
        }
    }

    fn find_slots(&mut self) {
        let function = self.function;
        for &block in &self.cfg.order {
            let (contents, stretch) = (&function[block], self.stretch[block.index()]);
            contents.parameters.iter().chain(&contents.body).for_each(|value| self.home[value.index()] = stretch);
            let operands = contents.body.iter().flat_map(|&value| &function[value].operands);
            let far = operands.chain(contents.terminator.operands()).filter(|it| self.home[it.index()] != stretch);
            let arriving = contents.parameters.iter().filter(|_| self.doors.contains_key(&block));
            for &value in far.chain(arriving).filter(|&&value| !function[value].op.is_constant()) {
                let next = self.slots.len() as u32;
                self.slots.entry(value).or_insert(next);
            }
        }
    }
}

/// Copies blocks into a part.
struct Builder<'a> {
    plan: &'a Plan<'a>,
    literals: &'a FxHashMap<Value, Literal>,
    part: Part,
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<BlockId, BlockId>,
    /// Where instructions are added, and the slots that they use.
    at: BlockId,
    slots: Value,
}

impl<'a> Builder<'a> {
    fn build(plan: &'a Plan<'a>, literals: &'a FxHashMap<Value, Literal>, blocks: &[BlockId]) -> Part {
        let whole = plan.function;
        let mut function = Function::new(whole.name, whole.length, whole.flags, whole.span);
        let (at, values) = (function.add_block(), FxHashMap::default());
        let part = Part { function, literals: FxHashMap::default() };
        let mut builder = Self { plan, literals, part, values, blocks: FxHashMap::default(), at, slots: Value(0) };
        if blocks == [Function::ENTRY] {
            builder.start()
        } else {
            builder.copy_all(blocks)
        }
        builder.part
    }

    fn start(&mut self) {
        let (plan, inputs) = (self.plan, self.plan.function.inputs());
        // Some inputs lie in memory that anything else may overwrite.
        inputs.iter().for_each(|&input| self.copy(Function::ENTRY, input));
        let nothing = Instruction::new(Op::Constant(Constant::Undefined), Vec::new(), plan.function.span);
        let nothing = self.part.function.add(nothing);
        self.slots = self.add(PartOp::NewSlots(plan.slots.len() as u32), &[nothing]);
        inputs.iter().for_each(|&input| self.keep(input));
        let result = self.add(PartOp::Run(plan.doors[&plan.cfg.order[1]]), &[self.slots]);
        self.end(Terminator::Return(result));
    }

    fn copy_all(&mut self, blocks: &[BlockId]) {
        self.slots = self.add(PartOp::Slots, &[]);
        let value = self.add(PartOp::Entered, &[]);
        self.part.function[value].rep = Rep::Int;
        for &block in blocks {
            let copy = self.part.function.add_block();
            self.blocks.insert(block, copy);
            for &parameter in &self.plan.function[block].parameters {
                let phi = self.part.function.add(self.plan.function[parameter].clone());
                self.part.function[copy].parameters.push(phi);
                self.values.insert(parameter, phi);
            }
        }
        let mut cases = Vec::new();
        for (block, door) in blocks.iter().filter_map(|block| self.plan.doors.get_key_value(block)) {
            self.at = self.part.function.add_block();
            cases.push(((door.0 % (1 << Door::INDEX_BITS)) as i32, self.at));
            let arguments = self.plan.function[*block].parameters.iter().map(|&phi| self.load(phi)).collect();
            self.end(Terminator::Jump(self.blocks[block], arguments));
        }
        let (_, default) = cases.pop().expect("every part is entered");
        self.part.function[Function::ENTRY].terminator = Terminator::Switch { value, cases, default };
        blocks.iter().for_each(|&block| self.copy_block(block));
    }

    fn copy_block(&mut self, block: BlockId) {
        let contents = &self.plan.function[block];
        self.at = self.blocks[&block];
        contents.parameters.iter().for_each(|&phi| self.keep(phi));
        let caught = contents.body.last().filter(|_| matches!(contents.terminator, Terminator::Catch { .. }));
        for value in &contents.body {
            self.copy(block, *value);
            if Some(value) != caught {
                self.keep(*value);
            }
        }
        let operands: Vec<_> = contents.terminator.operands().iter().map(|&value| self.operand(block, value)).collect();
        let terminator = match contents.terminator {
            Terminator::Jump(to, _) => return self.jump(block, to, operands),
            Terminator::Branch { then, otherwise, .. } => Terminator::Branch {
                condition: operands[0],
                then: self.edge(block, then, None),
                otherwise: self.edge(block, otherwise, None),
            },
            Terminator::Switch { ref cases, default, .. } => Terminator::Switch {
                value: operands[0],
                cases: cases.iter().map(|&(case, to)| (case, self.edge(block, to, None))).collect(),
                default: self.edge(block, default, None),
            },
            Terminator::Catch { normal, handler } => {
                let normal = self.edge(block, normal, caught.copied());
                Terminator::Catch { normal, handler: self.edge(block, handler, None) }
            }
            Terminator::Return(_) => Terminator::Return(operands[0]),
            Terminator::Unreachable => Terminator::Unreachable,
        };
        self.end(terminator);
    }

    fn copy(&mut self, block: BlockId, value: Value) {
        let mut instruction = self.plan.function[value].clone();
        match instruction.op {
            Op::Suspend => (instruction.op, instruction.operands) = (Op::Part(PartOp::Resumed), Vec::new()),
            Op::NewFrame => instruction.op = Op::Part(PartOp::NewSlots(FRAME_SAVED + PARKED_VALUES)),
            _ => {}
        }
        instruction.operands.iter_mut().for_each(|operand| *operand = self.operand(block, *operand));
        let copy = self.part.function.append(self.at, instruction);
        self.values.insert(value, copy);
        self.part.literals.extend(self.literals.get(&value).map(|literal| (copy, literal.clone())));
    }

    /// A block that stores the `result` which has been found to be no exception, and goes on to `to`.
    fn edge(&mut self, from: BlockId, to: BlockId, result: Option<Value>) -> BlockId {
        let edge = self.part.function.add_block();
        let before = std::mem::replace(&mut self.at, edge);
        result.inspect(|&result| self.keep(result));
        self.jump(from, to, Vec::new());
        self.at = before;
        edge
    }

    fn jump(&mut self, from: BlockId, to: BlockId, arguments: Vec<Value>) {
        let plan = self.plan;
        if !plan.goes_through_door(from, to) {
            return self.end(Terminator::Jump(self.blocks[&to], arguments));
        }
        for (phi, argument) in plan.function[to].parameters.iter().zip(arguments) {
            self.add(PartOp::Store(plan.slots[phi]), &[self.slots, argument]);
        }
        let result = match plan.suspension(to) {
            Some(suspension) => {
                let [frame, result] = [0, 1].map(|index| self.operand(from, plan.function[suspension].operands[index]));
                self.add(PartOp::Park(plan.doors[&to]), &[frame, self.slots]);
                result
            }
            None => self.add(PartOp::Leave(plan.doors[&to]), &[]),
        };
        self.end(Terminator::Return(result));
    }

    fn operand(&mut self, block: BlockId, value: Value) -> Value {
        let instruction = &self.plan.function[value];
        if instruction.op.is_constant() {
            *self.values.entry(value).or_insert_with(|| self.part.function.add(instruction.clone()))
        } else if self.plan.home[value.index()] == self.plan.stretch[block.index()] {
            self.values[&value]
        } else {
            self.load(value)
        }
    }

    fn load(&mut self, value: Value) -> Value {
        self.add(PartOp::Load(self.plan.slots[&value]), &[self.slots])
    }

    /// Stores a value that has just been defined, if it has a slot.
    fn keep(&mut self, value: Value) {
        if let Some(&slot) = self.plan.slots.get(&value) {
            self.add(PartOp::Store(slot), &[self.slots, self.values[&value]]);
        }
    }

    fn add(&mut self, op: PartOp, operands: &[Value]) -> Value {
        let last = self.part.function[self.at].body.last().map(|&last| self.part.function[last].span);
        let instruction = Instruction::new(Op::Part(op), operands.into(), last.unwrap_or(self.plan.function.span));
        self.part.function.append(self.at, instruction)
    }

    fn end(&mut self, terminator: Terminator) {
        self.part.function[self.at].terminator = terminator;
    }
}
