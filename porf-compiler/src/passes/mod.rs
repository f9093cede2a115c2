//! The named passes, and the order in which they run.

mod carry_stores;
mod drop_checks;
mod fold_generic;
mod growth;
mod hoist;
mod merge_bounds;
mod number_values;
mod predicate_loops;
mod prepare;
mod promote_locals;
mod ranges;
mod remove_dead;
mod rotate_loops;
mod simplify_flow;
mod trust_nans;

pub use simplify_flow::truth;

use crate::Options;
use crate::ir::{self, Cfg, Function, Instruction, Shapes, Strings, Terminator};

pub struct Pass {
    name: &'static str,
    run: fn(&mut Function, &Shapes),
    /// Whether the program is right without it.
    optional: bool,
}

const fn required(name: &'static str, run: fn(&mut Function, &Shapes)) -> Pass {
    Pass { name, run, optional: false }
}

const fn optional(name: &'static str, run: fn(&mut Function, &Shapes)) -> Pass {
    Pass { name, run, optional: true }
}

const SIMPLIFY_FLOW: Pass = required("simplify-flow", |function, _| simplify_flow::run(function));
const REMOVE_DEAD: Pass = required("remove-dead", |function, shapes| remove_dead::run(function, shapes, false));

/// From lowering to the generic form that is compiled, and that specialised code falls back on.
pub const GENERIC: &[Pass] = &[
    required("prepare", |function, _| prepare::run(function)),
    optional("rotate-loops", |function, _| rotate_loops::run(function)),
    required("promote-locals", |function, _| promote_locals::run(function)),
    REMOVE_DEAD,
    optional("fold-generic", |function, _| fold_generic::run(function)),
    SIMPLIFY_FLOW,
];

const NUMBER_VALUES: Pass = optional("number-values", number_values::run);

/// From a variant as it is built to the form that is compiled.
pub const SPECIALISED: &[Pass] = &[
    SIMPLIFY_FLOW,
    NUMBER_VALUES,
    SIMPLIFY_FLOW,
    REMOVE_DEAD,
    optional("hoist", hoist::run),
    NUMBER_VALUES,
    optional("carry-stores", carry_stores::run),
    optional("ranges", |function, _| ranges::run(function)),
    optional("predicate-loops", |function, _| predicate_loops::run(function)),
    optional("merge-bounds", |function, _| merge_bounds::run(function)),
    required("drop-checks", |function, _| drop_checks::run(function)),
    optional("trust-nans", |function, _| trust_nans::run(function)),
    SIMPLIFY_FLOW,
    required("sink", |function, shapes| remove_dead::run(function, shapes, true)),
];

/// Runs the passes. An error is a bug in the compiler, found because `options` asked for verification.
pub fn run(
    passes: &[Pass],
    function: &mut Function,
    shapes: &Shapes,
    strings: &Strings,
    options: &Options,
) -> Result<(), String> {
    let check = |function: &Function, when: &str, name: &str| match options.verify.then(|| ir::verify(function)) {
        Some(Err(problem)) => {
            Err(format!("{when} `{name}`, {problem}\n{}", ir::print(&strings.text(function.name), function, strings)))
        }
        _ => Ok(()),
    };
    check(function, "before", passes[0].name)?;
    for pass in passes {
        if !pass.optional || options.optimise && !options.skip_passes.iter().any(|name| name == pass.name) {
            (pass.run)(function, shapes);
            check(function, "after", pass.name)?;
        }
    }
    Ok(())
}

/// Spreads marks from arguments to block parameters, and from operands to the instructions that `pass_on` accepts.
pub fn spread(
    function: &Function,
    cfg: &Cfg,
    mut marks: Vec<bool>,
    pass_on: impl Fn(&Instruction) -> bool,
) -> Vec<bool> {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            for &value in function[block].body.iter().filter(|&&value| pass_on(&function[value])) {
                marks[value.index()] |= function[value].operands.iter().any(|operand| marks[operand.index()]);
            }
            if let Terminator::Jump(target, arguments) = &function[block].terminator {
                for (argument, phi) in arguments.iter().zip(&function[*target].parameters) {
                    if marks[argument.index()] && !std::mem::replace(&mut marks[phi.index()], true) {
                        changed |= cfg.position(*target) <= cfg.position(block);
                    }
                }
            }
        }
    }
    marks
}
