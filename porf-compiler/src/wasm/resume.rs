//! Lets a generic function start again in the middle: after a suspension, or when specialised code hands over.
//!
//! Wasm cannot jump into a loop, so the way to a point goes through the header of each loop around it, which switches
//! on the point's number. The result is no longer SSA; it is right because each value has a Wasm local of its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg, Function, Instruction, Liveness, Op, Point, Rep, Terminator, Typed, Value};

/// A block that restores the live values and continues from a point.
pub struct Landing {
    pub values: Vec<Value>,
    /// The instruction whose result arrives with the call.
    pub awaited: Option<Value>,
}

#[derive(Default)]
pub struct Resumes {
    /// Holds the number of the point that is being sought, and otherwise 0.
    pub sought: Option<Value>,
    pub landings: FxHashMap<BlockId, Landing>,
    /// For each `Suspend`, the number of its point and its landing.
    pub suspensions: FxHashMap<Value, (u32, BlockId)>,
}

/// Rewrites `function` so that it can be resumed at its suspensions and at `handovers`, numbered from 1 in order.
pub fn add(function: &mut Function, handovers: &[Point]) -> Resumes {
    let mut points = handovers.to_vec();
    for (block, contents) in (0..).map(BlockId).zip(&function.blocks) {
        let suspensions = (1..).zip(&contents.body).filter(|(_, value)| function[**value].op == Op::Suspend);
        points.extend(suspensions.map(|(index, _)| Point { block, index, awaits_result: true }));
    }
    if points.is_empty() {
        return Resumes::default();
    }
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg);
    let landings = (1..).zip(points).map(|(number, point)| {
        let awaited = point.awaits_result.then(|| function[point.block].body[point.index as usize - 1]);
        (point, number, Landing { values: liveness.at(function, point), awaited })
    });
    let mut landings: Vec<_> = landings.collect();
    // Later points first, so that splitting a block moves none that is still to come.
    landings.sort_by_key(|(point, ..)| std::cmp::Reverse((point.block, point.index, !point.awaits_result)));

    let sought = function
        .add(Instruction { rep: Rep::Int, ..Instruction::new(Op::Typed(Typed::Input(0)), Vec::new(), function.span) });
    let mut resumes = Resumes { sought: Some(sought), ..Resumes::default() };
    let mut switches: BTreeMap<BlockId, Vec<(i32, BlockId)>> = BTreeMap::new();
    for (point, number, landing) in landings {
        let block = function.add_block();
        let at_end = point.index as usize == function[point.block].body.len();
        function[block].terminator = match function[point.block].terminator {
            ref catch @ Terminator::Catch { .. } if at_end => catch.clone(),
            _ => Terminator::Jump(split(function, point.block, point.index), Vec::new()),
        };
        if let Some(suspend) = landing.awaited.filter(|&awaited| function[awaited].op == Op::Suspend) {
            function[point.block].terminator = Terminator::Unreachable;
            resumes.suspensions.insert(suspend, (number, block));
        }
        resumes.landings.insert(block, landing);
        let mut next = block;
        for gate in cfg.loops_around(point.block).map(|id| cfg.loops[id].header).chain([Function::ENTRY]) {
            switches.entry(gate).or_default().push((number as i32, next));
            next = gate;
        }
    }
    for (gate, cases) in switches {
        let default = split(function, gate, 0);
        function[gate].terminator = Terminator::Switch { value: sought, cases, default };
    }
    resumes
}

/// Moves the rest of a block into a new one, which the first half jumps to.
pub fn split(function: &mut Function, block: BlockId, index: u32) -> BlockId {
    let rest = function.add_block();
    function[rest].body = function[block].body.split_off(index as usize);
    function[rest].terminator = std::mem::replace(&mut function[block].terminator, Terminator::Jump(rest, Vec::new()));
    rest
}
