//! Turns literals that are made of constants into data, which costs the C compiler nothing.
//!
//! See [`porf_abi::layout::literal`] for the form.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::literal::MAX_DEPTH;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Constant, Function, Instruction, Op, StringId, Terminator, Value};

/// A literal with fewer items than this is quicker as code, and about as small.
const MIN_ITEMS: usize = 12;

#[derive(Clone)]
pub enum Item {
    Constant(Constant),
    Literal(Literal),
}

#[derive(Clone, Default)]
pub struct Literal {
    /// The keys of its shape, unless it is an array.
    pub keys: Option<Box<[StringId]>>,
    /// Its elements, or the values for those keys.
    pub items: Vec<Item>,
    /// The keys and values of further properties.
    pub defined: Vec<(Constant, Item)>,
    /// The instructions that it stands for, apart from the one that makes the outermost object.
    parts: Vec<Value>,
    size: usize,
    depth: u32,
}

/// The most bytes of data that an instruction can become.
pub fn most_bytes(instruction: &Instruction) -> u32 {
    match instruction.op {
        Op::NewArray | Op::NewObject(_) => 16 + 8 * instruction.operands.len() as u32,
        Op::DefineField(_) | Op::Runtime(RuntimeFn::DefineElement | RuntimeFn::AppendElement) => 16,
        _ => 0,
    }
}

/// Leaves one instruction for each large literal, and says what that is to make. `saved` are the values that a
/// handover or a suspension needs, and so must find in the state that the program has brought them to.
pub fn pack(function: &mut Function, saved: &FxHashSet<Value>) -> FxHashMap<Value, Literal> {
    let mut uses = vec![0u32; function.instructions.len()];
    let ends = function.blocks.iter().flat_map(|block| block.terminator.operands());
    for operand in function.instructions.iter().flat_map(|instruction| &instruction.operands).chain(ends) {
        uses[operand.index()] += 1;
    }
    let mut packer = Packer { function, saved, uses, open: FxHashMap::default(), packed: FxHashMap::default() };
    (0..function.blocks.len() as u32).for_each(|block| packer.block(BlockId(block)));
    let packed = packer.packed;
    let parts: FxHashSet<Value> = packed.values().flat_map(|literal| &literal.parts).copied().collect();
    function.blocks.iter_mut().for_each(|block| block.body.retain(|value| !parts.contains(value)));
    packed
}

struct Packer<'a> {
    function: &'a Function,
    saved: &'a FxHashSet<Value>,
    /// Per value, the uses that have not become data.
    uses: Vec<u32>,
    /// The literals of this block that nothing else has used yet, so that more can be added to them.
    open: FxHashMap<Value, Literal>,
    packed: FxHashMap<Value, Literal>,
}

impl Packer<'_> {
    fn block(&mut self, id: BlockId) {
        let block = &self.function[id];
        let caught = usize::from(matches!(block.terminator, Terminator::Catch { .. }));
        for &value in &block.body[..block.body.len().saturating_sub(caught)] {
            if self.absorb(value).is_none() {
                self.function[value].operands.iter().for_each(|&operand| self.close(operand));
            }
        }
        self.open.keys().copied().collect::<Vec<_>>().into_iter().for_each(|value| self.close(value));
    }

    fn close(&mut self, value: Value) {
        self.packed.extend(self.open.remove_entry(&value).filter(|(_, literal)| literal.size >= MIN_ITEMS));
    }

    fn constant(&self, value: Value) -> Option<Constant> {
        if let Op::Constant(constant) = self.function[value].op { Some(constant) } else { None }
    }

    fn is_item(&self, value: Value) -> bool {
        self.constant(value).is_some()
            || self.open.get(&value).is_some_and(|literal| literal.depth < MAX_DEPTH)
                && self.uses[value.index()] == 1
                && !self.saved.contains(&value)
    }

    fn take_item(&mut self, value: Value, owner: &mut Literal) -> Item {
        owner.size += 1;
        let Some(mut literal) = self.open.remove(&value) else {
            return Item::Constant(self.constant(value).expect("an item is a constant or a literal"));
        };
        owner.size += literal.size;
        owner.depth = owner.depth.max(literal.depth + 1);
        owner.parts.append(&mut literal.parts);
        owner.parts.push(value);
        Item::Literal(literal)
    }

    /// Makes the instruction part of an open literal, if it can be one.
    fn absorb(&mut self, value: Value) -> Option<()> {
        let instruction = &self.function[value];
        let key = match instruction.op {
            Op::NewArray => return self.start(value, None),
            Op::NewObject(ref keys) => return self.start(value, Some(keys)),
            Op::DefineField(key) => Some(Constant::String(key)),
            Op::Runtime(RuntimeFn::DefineElement) => Some(self.constant(instruction.operands[1])?),
            Op::Runtime(RuntimeFn::AppendElement) => None,
            _ => return None,
        };
        let (target, item) = (instruction.operands[0], *instruction.operands.last()?);
        let is_hidden = !self.saved.contains(&target) && !self.saved.contains(&value) && self.uses[value.index()] == 0;
        (is_hidden && self.is_item(item)).then_some(())?;
        let mut literal = self.open.remove(&target)?;
        let item = self.take_item(item, &mut literal);
        match key {
            Some(key) => literal.defined.push((key, item)),
            None => literal.items.push(item),
        }
        literal.parts.push(value);
        self.uses[target.index()] -= 1;
        self.open.insert(target, literal);
        Some(())
    }

    fn start(&mut self, value: Value, keys: Option<&[StringId]>) -> Option<()> {
        let operands = &self.function[value].operands;
        operands.iter().all(|&operand| self.is_item(operand)).then_some(())?;
        let mut literal = Literal { keys: keys.map(Box::from), ..Literal::default() };
        literal.items = operands.iter().map(|&operand| self.take_item(operand, &mut literal)).collect();
        self.open.insert(value, literal);
        Some(())
    }
}
