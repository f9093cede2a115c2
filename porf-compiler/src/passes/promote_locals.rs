//! Replaces mutable locals by SSA values, with block parameters where different writes meet.

use crate::ir::{BlockId, Cfg, Constant, Function, Instruction, LocalId, Op, Terminator, Value};

pub fn run(function: &mut Function) {
    let cfg = Cfg::new(function);
    let merged = place_parameters(function, &cfg);
    let undefined = function.add(Instruction::new(Op::Constant(Constant::Undefined), Vec::new(), function.span));
    let current = vec![undefined; function.locals.len()];
    let mut renamer = Renamer { replacements: function.identity(), function, cfg: &cfg, merged, current };
    renamer.visit(Function::ENTRY);
    let mut replacements = renamer.replacements;
    function.replace_uses(&mut replacements);
    function.locals = Vec::new();
}

/// Gives each block a parameter for every local whose writes meet there, and returns those locals.
fn place_parameters(function: &mut Function, cfg: &Cfg) -> Vec<Vec<LocalId>> {
    let mut frontiers = vec![Vec::new(); function.blocks.len()];
    let mut writers = vec![Vec::new(); function.locals.len()];
    let mut crosses_blocks = vec![false; function.locals.len()];
    for &block in &cfg.order {
        for &predecessor in cfg.predecessors(block) {
            let mut above = predecessor;
            while above != cfg.dominator(block) && frontiers[above.index()].last() != Some(&block) {
                frontiers[above.index()].push(block);
                above = cfg.dominator(above);
            }
        }
        for &value in &function[block].body {
            match function[value].op {
                Op::ReadLocal(local) => crosses_blocks[local.index()] |= writers[local.index()].last() != Some(&block),
                Op::WriteLocal(local) => writers[local.index()].push(block),
                _ => {}
            }
        }
    }
    let mut merged = vec![Vec::new(); function.blocks.len()];
    for (index, mut pending) in writers.into_iter().enumerate().filter(|(index, _)| crosses_blocks[*index]) {
        let local = LocalId(index as u32);
        while let Some(writer) = pending.pop() {
            for &block in &frontiers[writer.index()] {
                if merged[block.index()].last() != Some(&local) {
                    merged[block.index()].push(local);
                    let phi = Instruction {
                        name: function.locals[index],
                        ..Instruction::new(Op::Phi, Vec::new(), function.span)
                    };
                    let phi = function.add(phi);
                    function[block].parameters.push(phi);
                    pending.push(block);
                }
            }
        }
    }
    merged
}

struct Renamer<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    merged: Vec<Vec<LocalId>>,
    current: Vec<Value>,
    replacements: Vec<Value>,
}

impl Renamer<'_> {
    fn visit(&mut self, block: BlockId) {
        let mut overwritten = Vec::new();
        for (&local, &phi) in self.merged[block.index()].iter().zip(&self.function[block].parameters) {
            overwritten.push((local, std::mem::replace(&mut self.current[local.index()], phi)));
        }
        let mut body = std::mem::take(&mut self.function[block].body);
        body.retain(|&value| match self.function[value].op {
            Op::ReadLocal(local) => {
                self.replacements[value.index()] = self.current[local.index()];
                false
            }
            Op::WriteLocal(local) => {
                let written = self.replacements[self.function[value].operands[0].index()];
                self.function[written].name = self.function[written].name.or(self.function.locals[local.index()]);
                overwritten.push((local, std::mem::replace(&mut self.current[local.index()], written)));
                false
            }
            ref op => !op.is_constant(),
        });
        self.function[block].body = body;
        if let Terminator::Jump(target, arguments) = &mut self.function[block].terminator {
            arguments.extend(self.merged[target.index()].iter().map(|local| self.current[local.index()]));
        }
        for &child in self.cfg.children(block) {
            self.visit(child);
        }
        for (local, value) in overwritten.into_iter().rev() {
            self.current[local.index()] = value;
        }
    }
}
