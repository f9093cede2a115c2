//! The order, dominators and loops of a function's reachable blocks. The graph must be reducible.

use super::{BlockId, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// Reverse postorder.
    pub order: Vec<BlockId>,
    /// Outer loops come before the loops inside them.
    pub loops: Vec<Loop>,
    nodes: Vec<Node>,
}

pub struct Loop {
    pub header: BlockId,
    pub parent: Option<usize>,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// In reverse postorder, with those of inner loops.
    pub blocks: Vec<BlockId>,
}

#[derive(Clone)]
struct Node {
    position: u32,
    predecessors: Vec<BlockId>,
    dominator: BlockId,
    children: Vec<BlockId>,
    /// The block's number in a preorder walk of the dominator tree, and how many blocks it dominates.
    preorder: u32,
    size: u32,
    innermost_loop: Option<usize>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let node = Node {
            position: UNREACHED,
            predecessors: Vec::new(),
            dominator: Function::ENTRY,
            children: Vec::new(),
            preorder: 0,
            size: 1,
            innermost_loop: None,
        };
        let mut cfg =
            Self { order: reverse_postorder(function), loops: Vec::new(), nodes: vec![node; function.blocks.len()] };
        for (position, &block) in cfg.order.iter().enumerate() {
            cfg.nodes[block.index()].position = position as u32;
            for successor in function[block].terminator.successors() {
                cfg.nodes[successor.index()].predecessors.push(block);
            }
        }
        cfg.find_dominators();
        cfg.find_loops();
        cfg
    }

    fn find_dominators(&mut self) {
        // In a reducible graph back edges change no dominator, so one sweep is enough. Taking the latest predecessor
        // first keeps a handler that a long chain of blocks jumps to linear.
        for &block in &self.order[1..] {
            let forward =
                self.predecessors(block).iter().rev().filter(|&&from| self.position(from) < self.position(block));
            let dominator = forward.copied().reduce(|mut a, mut b| {
                while a != b {
                    if self.position(a) > self.position(b) { a = self.dominator(a) } else { b = self.dominator(b) }
                }
                a
            });
            let dominator = dominator.unwrap_or(Function::ENTRY);
            self.nodes[block.index()].dominator = dominator;
            self.nodes[dominator.index()].children.push(block);
        }
        for &block in self.order[1..].iter().rev() {
            let Node { dominator, size, .. } = self.nodes[block.index()];
            self.nodes[dominator.index()].size += size;
        }
        for &block in &self.order {
            let mut next = self.nodes[block.index()].preorder + 1;
            for index in 0..self.nodes[block.index()].children.len() {
                let child = self.nodes[block.index()].children[index];
                self.nodes[child.index()].preorder = next;
                next += self.nodes[child.index()].size;
            }
        }
    }

    fn find_loops(&mut self) {
        for &header in &self.order {
            let back = self.predecessors(header).iter().filter(|&&from| self.position(from) >= self.position(header));
            let latches: Vec<_> = back.copied().collect();
            if latches.is_empty() {
                continue;
            }
            let id = Some(self.loops.len());
            let parent = std::mem::replace(&mut self.nodes[header.index()].innermost_loop, id);
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut self.nodes[block.index()].innermost_loop, id) != id {
                    blocks.push(block);
                    pending.extend(&self.nodes[block.index()].predecessors);
                }
            }
            blocks.sort_by_key(|&block| self.position(block));
            self.loops.push(Loop { header, parent, latches, blocks });
        }
    }

    pub fn position(&self, block: BlockId) -> u32 {
        self.nodes[block.index()].position
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.position(block) != UNREACHED
    }

    /// In reverse postorder.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.nodes[block.index()].predecessors
    }

    /// The immediate dominator.
    pub fn dominator(&self, block: BlockId) -> BlockId {
        self.nodes[block.index()].dominator
    }

    /// The blocks that this one immediately dominates, in reverse postorder.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        &self.nodes[block.index()].children
    }

    pub fn dominated_count(&self, block: BlockId) -> u32 {
        self.nodes[block.index()].size
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (above, below) = (&self.nodes[above.index()], &self.nodes[below.index()]);
        below.preorder.wrapping_sub(above.preorder) < above.size
    }

    /// The loops around a block, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[block.index()].innermost_loop, |&id| self.loops[id].parent)
    }

    pub fn innermost_loop(&self, block: BlockId) -> Option<usize> {
        self.nodes[block.index()].innermost_loop
    }

    pub fn in_loop(&self, block: BlockId, id: usize) -> bool {
        self.loops_around(block).any(|around| around == id)
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.innermost_loop(block).is_some_and(|id| self.loops[id].header == block)
    }

    /// The one block that enters a loop, if there is just one.
    pub fn preheader(&self, id: usize) -> Option<BlockId> {
        let entries = self.predecessors(self.loops[id].header);
        (entries.len() == self.loops[id].latches.len() + 1).then(|| entries[0])
    }
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![(Function::ENTRY, function[Function::ENTRY].terminator.successors())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut seen[next.index()], true) => {
                path.push((next, function[next].terminator.successors()));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
