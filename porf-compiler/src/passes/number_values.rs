//! Removes instructions that repeat an earlier one, and loads of what has just been stored or allocated.
//!
//! Each part of the heap has a version, which every write changes. Two loads are the same if their versions are.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg, Effects, FloatOp, Function, Heap, IntOp, KnownShape, Op, Rep, Shapes, Typed, Value};

#[derive(Clone, Default)]
struct Versions {
    /// The version of every part that is not listed.
    epoch: u32,
    parts: Vec<(Heap, u32)>,
}

impl Versions {
    fn of(&self, heap: Heap) -> u32 {
        self.parts.iter().find(|part| part.0 == heap).map_or(self.epoch, |part| part.1)
    }

    fn set(&mut self, heap: Heap, version: u32) {
        self.parts.retain(|part| part.0 != heap);
        self.parts.push((heap, version));
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key(Op, Rep, Vec<Value>, [u32; 2]);

struct Numbering<'a> {
    function: &'a mut Function,
    shapes: &'a Shapes,
    cfg: &'a Cfg,
    replacements: Vec<Value>,
    /// The values known under a key, each with the block from which on it is.
    known: FxHashMap<Key, Vec<(BlockId, Value)>>,
    block: BlockId,
    versions: Versions,
    last_version: u32,
}

pub fn run(function: &mut Function, shapes: &Shapes) {
    let cfg = Cfg::new(function);
    let mut constants = FxHashMap::default();
    let mut replacements = function.identity();
    for (value, instruction) in
        replacements.iter_mut().zip(&function.instructions).filter(|(_, instruction)| instruction.op.is_constant())
    {
        *value = *constants.entry(instruction.op.clone()).or_insert(*value);
    }
    let mut at_end = vec![Versions::default(); function.blocks.len()];
    let (known, versions) = Default::default();
    let mut numbering = Numbering {
        function,
        shapes,
        cfg: &cfg,
        replacements,
        known,
        block: Function::ENTRY,
        versions,
        last_version: 0,
    };
    for &block in &cfg.order {
        numbering.enter(block, &at_end);
        let mut body = std::mem::take(&mut numbering.function[block].body);
        body.retain(|&value| numbering.keep(value));
        numbering.function[block].body = body;
        at_end[block.index()] = numbering.versions.clone();
    }
    let mut replacements = numbering.replacements;
    function.replace_uses(&mut replacements);
}

impl Numbering<'_> {
    fn fresh(&mut self) -> u32 {
        self.last_version += 1;
        self.last_version
    }

    fn apply(&mut self, effects: Effects) {
        if effects.unknown {
            self.versions = Versions { epoch: self.fresh(), parts: Vec::new() };
        }
        for heap in effects.writes.into_iter().flatten() {
            let version = self.fresh();
            self.versions.set(heap, version);
        }
    }

    fn enter(&mut self, block: BlockId, at_end: &[Versions]) {
        let cfg = self.cfg;
        let earlier = cfg.predecessors(block).iter().filter(|&&from| cfg.position(from) < cfg.position(block));
        let mut earlier = earlier.map(|from| &at_end[from.index()]);
        (self.block, self.versions) = (block, earlier.next().cloned().unwrap_or_default());
        for other in earlier {
            let parts = self.versions.parts.iter().chain(&other.parts).map(|part| part.0);
            for heap in parts.filter(|&heap| self.versions.of(heap) != other.of(heap)).collect::<Vec<_>>() {
                self.apply(Effects { writes: [Some(heap), None], ..Effects::default() });
            }
            self.apply(Effects { unknown: self.versions.epoch != other.epoch, ..Effects::default() });
        }
        if let Some(id) = cfg.innermost_loop(block).filter(|_| cfg.is_header(block)) {
            let body: Vec<_> =
                cfg.loops[id].blocks.iter().flat_map(|&inner| &self.function[inner].body).copied().collect();
            body.into_iter().for_each(|value| self.apply(self.function[value].effects(self.shapes)));
        }
    }

    fn key(&self, op: Op, rep: Rep, operands: &[Value]) -> Key {
        let reads = op.effects(self.shapes).reads.map(|heap| heap.map_or(0, |heap| self.versions.of(heap)));
        Key(op, rep, operands.to_vec(), reads)
    }

    fn learn(&mut self, typed: Typed, rep: Rep, operands: &[Value], value: Value) {
        self.learn_op(Op::Typed(typed), rep, operands, value);
    }

    fn learn_op(&mut self, op: Op, rep: Rep, operands: &[Value], value: Value) {
        self.known.entry(self.key(op, rep, operands)).or_default().push((self.block, value));
    }

    fn keep(&mut self, value: Value) -> bool {
        for operand in &mut self.function[value].operands {
            *operand = Function::resolve(&mut self.replacements, *operand);
        }
        let (op, rep, operands) =
            (self.function[value].op.clone(), self.function[value].rep, self.function[value].operands.clone());
        let effects = op.effects(self.shapes);
        let earlier = self.known.get(&self.key(op.clone(), rep, &operands)).into_iter().flatten().rev();
        let same = earlier.into_iter().find(|(from, _)| self.cfg.dominates(*from, self.block)).map(|known| known.1);
        if let Some(same) = same.or_else(|| self.simplify(value)) {
            self.replacements[value.index()] = same;
            return false;
        }
        self.apply(effects);
        if !effects.unique {
            self.learn_op(op.clone(), rep, &operands, value);
        }
        self.learn_contents(op, &operands, value);
        true
    }

    /// Notes what loads will find after a store or an allocation.
    fn learn_contents(&mut self, op: Op, operands: &[Value], value: Value) {
        match op {
            Op::StoreVariable(variable) => {
                self.learn_op(Op::LoadVariable(variable), Rep::Boxed, &operands[1..], operands[0])
            }
            Op::Typed(Typed::StoreField { key, slot }) => {
                self.learn(Typed::LoadField { key, slot }, Rep::Boxed, &operands[..1], operands[1])
            }
            Op::Typed(Typed::StoreElement) => self.learn(Typed::LoadElement, Rep::Boxed, &operands[..2], operands[2]),
            Op::Typed(Typed::AddField(shape)) => {
                self.learn(Typed::CheckShape(KnownShape::Static(shape)), Rep::Object, &operands[..1], operands[0])
            }
            Op::Typed(Typed::CheckShape(shape)) => self.learn(Typed::CheckShape(shape), Rep::Object, &[value], value),
            Op::Typed(Typed::NewObject(shape)) => {
                self.learn(Typed::CheckShape(KnownShape::Static(shape)), Rep::Object, &[value], value);
                for (key, slot) in self.shapes.properties(shape) {
                    self.learn(Typed::LoadField { key, slot }, Rep::Boxed, &[value], operands[slot as usize]);
                }
            }
            Op::Typed(Typed::NewArray) => {
                let length = self.function.int(operands.len() as i64);
                self.learn(Typed::CheckShape(KnownShape::Array), Rep::Object, &[value], value);
                self.learn(Typed::ArrayLength, Rep::Int, &[value], length);
            }
            Op::Typed(Typed::NewTypedArray(kind)) => {
                self.learn(Typed::CheckShape(KnownShape::TypedArray(kind)), Rep::Object, &[value], value);
                for writable in [false, true] {
                    self.learn(Typed::TypedLength { writable }, Rep::Int, &[value], operands[0]);
                }
            }
            _ => {}
        }
    }

    /// The integer and the count, if these are `x >>> n` and `x << (32 - n)`. C compilers miss that among 64-bit values.
    fn rotation(&self, right: Value, left: Value) -> Option<Vec<Value>> {
        let shift = |value: Value, op| {
            let instruction = Some(&self.function[value]).filter(|it| it.typed() == Some(Typed::IntOp(op)))?;
            let Typed::Int(count @ 1..32) = self.function[instruction.operands[1]].typed()? else { return None };
            Some((instruction.operands[0], count))
        };
        let ((shifted, down), (same, up)) = (shift(right, IntOp::ShiftRightUnsigned)?, shift(left, IntOp::ShiftLeft)?);
        (shifted == same && down + up == 32).then(|| self.function[right].operands.clone())
    }

    /// A value that the instruction is sure to give. It may also rewrite the instruction to a simpler one.
    fn simplify(&mut self, value: Value) -> Option<Value> {
        let instruction = &self.function[value];
        let operand = *instruction.operands.first()?;
        let (source, inner) = (self.function[operand].typed(), self.function[operand].operands.first().copied());
        match (instruction.typed()?, source?) {
            (Typed::CheckNotHole, Typed::Box { .. } | Typed::LoadConstant(_) | Typed::CheckNotHole) => Some(operand),
            (Typed::Guard, Typed::Bool(true)) | (Typed::Flatten, Typed::String(_) | Typed::Flatten) => Some(operand),
            (Typed::FloatOp(FloatOp::Canonical), Typed::FloatOp(FloatOp::Canonical)) => Some(operand),
            (Typed::FloatToInt { .. } | Typed::FloorToInt, Typed::IntToFloat) => inner,
            (Typed::IntOp(IntOp::Or | IntOp::Xor), _) => {
                let [first, second] = [0, 1].map(|index| instruction.operands[index]);
                let operands = self.rotation(first, second).or_else(|| self.rotation(second, first))?;
                (self.function[value].op, self.function[value].operands) =
                    (Op::Typed(Typed::IntOp(IntOp::RotateRight)), operands);
                None
            }
            (Typed::Truncate, Typed::IntToFloat) => {
                let operands = vec![inner?, self.function.int(0)];
                (self.function[value].op, self.function[value].operands) =
                    (Op::Typed(Typed::IntOp(IntOp::Or)), operands);
                None
            }
            (Typed::ToFloat, Typed::Box { .. }) if self.function[inner?].rep == Rep::Float => inner,
            (Typed::Unbox(range), Typed::Box { .. }) => {
                let rewritten = match (self.function[inner?].rep, instruction.rep) {
                    (Rep::Int, Rep::Int) if !self.function[inner?].range.within(range) => Typed::CheckRange(range),
                    (Rep::Int, Rep::Float) => Typed::IntToFloat,
                    (from, to) => return inner.filter(|_| from == to),
                };
                let instruction = &mut self.function[value];
                instruction.state = instruction.state.filter(|_| rewritten != Typed::IntToFloat);
                (instruction.op, instruction.operands) = (Op::Typed(rewritten), vec![inner?]);
                None
            }
            _ => None,
        }
    }
}
