//! Says of each function whether it was specialised, and if not, why.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{FunctionId, Op, Program, Variant};
use crate::predict::Prediction;
use crate::source::Sources;
use crate::specialise::MAX_FUNCTION_SIZE;

/// One line per function, in the order of the source.
pub fn explain(
    program: &Program,
    live: &[FunctionId],
    prediction: Option<&Prediction>,
    variants: &[Variant],
    sources: &Sources,
) -> String {
    let mut by_function: FxHashMap<_, Vec<_>> = FxHashMap::default();
    variants.iter().for_each(|variant| by_function.entry(variant.of).or_default().push(variant));
    let states = variants.iter().flat_map(|variant| &variant.function.states);
    let inlined: FxHashSet<_> = states.filter(|state| state.caller.is_some()).map(|state| state.function).collect();
    let instructions = variants.iter().flat_map(|variant| &variant.function.instructions);
    let specialised_spans: FxHashSet<_> = instructions.map(|instruction| instruction.span).collect();
    let in_variants = |id: FunctionId| {
        let own = program.function(id);
        let mut spans = own.placed().map(|value| own[value].span).filter(|&span| span != own.span);
        inlined.contains(&id) || spans.any(|span| specialised_spans.contains(&span))
    };
    let mut live = live.to_vec();
    live.sort_by_key(|&id| program.function(id).span);
    let line = |id: FunctionId| {
        let verdict = match (by_function.get(&id), prediction) {
            (Some(variants), _) => specialised(variants, sources),
            (_, None) => "generic, since the optimiser is off or the program was too large for it to follow".into(),
            (_, Some(prediction)) if prediction.is_called(id) && in_variants(id) => {
                "inlined into specialised code".into()
            }
            (_, Some(prediction)) => format!("generic, since {}", reason(prediction, id)),
        };
        format!("{}: {verdict}\n", program.describe(id, sources))
    };
    live.into_iter().map(line).collect()
}

fn specialised(variants: &[&Variant], sources: &Sources) -> String {
    let is_generic = |op: &Op| {
        use Op::*;
        matches!(
            op,
            Binary(_) | GetProperty(_) | SetProperty { .. } | GetElement | SetElement { .. } | Call(_) | Construct(_)
        )
    };
    let instructions = variants.iter().flat_map(|it| it.function.placed().map(|value| &it.function[value]));
    let mut lines: Vec<_> =
        instructions.filter(|it| is_generic(&it.op)).filter_map(|it| sources.line(it.span)).collect();
    lines.sort_unstable();
    lines.dedup();
    let own = sources.file_of(variants[0].function.span);
    let place = |&(file, line): &(_, u32)| {
        if Some(file) == own { line.to_string() } else { format!("{}:{line}", sources.name(file)) }
    };
    let kinds = match variants.len() {
        _ if variants[0].stretch.is_some() => " in its loops".into(),
        1 => String::new(),
        count => format!(" for {count} kinds of arguments"),
    };
    match &lines.iter().map(place).collect::<Vec<_>>()[..] {
        [] => format!("specialised{kinds}"),
        [line] => format!("specialised{kinds}, with generic operations on line {line}"),
        lines => format!("specialised{kinds}, with generic operations on lines {}", lines.join(", ")),
    }
}

fn reason(prediction: &Prediction, id: FunctionId) -> &'static str {
    if !prediction.is_called(id) {
        return "the compiler found no call of it that it could follow";
    }
    let facts = prediction.facts(id);
    match () {
        () if facts.suspends => {
            "it is a generator or an async function, and has no loop that can go round without suspending"
        }
        () if facts.size > MAX_FUNCTION_SIZE => "it is too long; move its loops into functions of their own",
        () if facts.cfg.loops.is_empty() => "it has no loop, and no loop or recursion that was specialised calls it",
        () => "no known caller runs it, or the budget for specialised code went to functions that promise more",
    }
}
