//! The stages of compilation, in order.

use crate::bindings::Bindings;
use crate::explain::explain;
use crate::ir::{self, FunctionId, Op, Program, Shapes, Variant};
use crate::predict::Prediction;
use crate::profile::{Outlines, Profile};
use crate::source::Sources;
use crate::specialise::specialise;
use crate::{Compiled, Diagnostic, Entry, Loader, Options, arithmetic, loops, lower, passes, patterns, usage, wasm};

pub fn compile(entries: &[Entry], loader: &mut dyn Loader, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let mut sources = Sources::new();
    let (mut program, mut warnings) = lower::lower(&mut sources, entries, loader, options)?;
    sources.files().for_each(|file| _ = program.strings.intern(sources.name(file)));
    let mut shapes = Shapes::default();
    let live = prepare_live_functions(&mut program, &shapes, options).map_err(bug)?;
    let bindings = Bindings::new(&program, &live);
    let may_print = !options.exports && options.optimise && program.strings.find("console").is_some();
    let is_arithmetic = (options.exports || may_print)
        && !options.open_world
        && !options.train
        && !program.is_interruptible
        && arithmetic::recognise(&mut program, &live, &bindings, may_print);
    let outlines = (options.train || options.profile.is_some()).then(|| Outlines::new(&program, &live, &sources));
    let (training, profile) = match options.train {
        true => (outlines.as_ref(), None),
        false => (None, options.profile.as_ref().zip(outlines.as_ref())),
    };
    warnings.extend(profile.and_then(|(profile, outlines)| profile.staleness(outlines)));
    let specialises = options.optimise && !options.train;
    if specialises {
        add_library_code(&mut program, &live, profile.map(|it| it.0), options)?;
    }
    let prediction = specialises.then(|| Prediction::new(&program, &live, &bindings, profile)).flatten();
    let mut variants =
        prediction.as_ref().map_or_else(Vec::new, |prediction| specialise(prediction, profile, &mut shapes));
    for variant in &mut variants {
        passes::run(passes::SPECIALISED, &mut variant.function, &shapes, &program.strings, options).map_err(bug)?;
    }
    let used_loops = program.loops.values().filter(|&&id| variants.iter().any(|variant| variant.of == id));
    let compiled: Vec<_> = live.iter().chain(used_loops).copied().collect();
    let output =
        wasm::emit(&program, &compiled, &bindings, &mut shapes, &variants, &sources, (options.lines, training, loader));
    let output = output.map_err(|function| too_large(&sources, program.function(function)))?;
    check_data_size(output.data_end)?;
    let explanation = options.explain.then(|| explain(&program, &live, prediction.as_ref(), &variants, &sources));
    Ok(Compiled {
        wasm: output.wasm,
        exports: program.exports.iter().map(|export| export.function.clone()).collect(),
        interface: program.interface.clone(),
        is_interruptible: program.is_interruptible,
        is_training: options.train,
        is_arithmetic,
        runtime_functions: output.runtime_functions,
        usage: usage::find(&program, &live, &variants, &output.used_strings),
        warnings,
        explanation: explanation.unwrap_or_default(),
        sites: output.sites,
        ir: if options.print_ir { print(&program, &live, &variants) } else { String::new() },
    })
}

/// Adds what is compiled with the program so as to be specialised for it: regular expressions, and the loops of arrays.
fn add_library_code(
    program: &mut Program,
    live: &[FunctionId],
    profile: Option<&Profile>,
    options: &Options,
) -> Result<(), Vec<Diagnostic>> {
    program.patterns = match profile {
        Some(profile) => patterns::observed(program, profile),
        None => patterns::guess(program, live),
    };
    loops::add(program)?;
    program.loops.values().try_for_each(|id| {
        let function = &mut program.functions[id.index()];
        passes::run(passes::GENERIC, function, &Shapes::default(), &program.strings, options).map_err(bug)
    })
}

fn too_large(sources: &Sources, function: &ir::Function) -> Vec<Diagnostic> {
    let error = Diagnostic::error(sources, function.span, "this function or file has too much code to compile as one");
    vec![error.with_help("move some of its statements into functions of their own")]
}

fn check_data_size(end: u32) -> Result<(), Vec<Diagnostic>> {
    use porf_abi::memory::{MAX_PROGRAM_END, PROGRAM};
    if end <= MAX_PROGRAM_END {
        return Ok(());
    }
    let [size, most] = [end, MAX_PROGRAM_END].map(|end| (end - PROGRAM) >> 20);
    let message = format!("the program's strings, literals and tables take {size} MB, and the most is {most} MB");
    Err(vec![Diagnostic::without_location(message).with_help("pass large data in when the program runs")])
}

pub fn bug(problem: String) -> Vec<Diagnostic> {
    vec![
        Diagnostic::without_location(format!("porf has a bug: {problem}"))
            .with_help("please report it, with the program"),
    ]
}

/// Runs the generic passes on each function that the entries can make a closure of, and lists those functions.
fn prepare_live_functions(
    program: &mut Program,
    shapes: &Shapes,
    options: &Options,
) -> Result<Vec<FunctionId>, String> {
    let mut is_live = vec![false; program.functions.len()];
    let mut pending = program.entries.clone();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_live[id.index()], true) {
            let function = &mut program.functions[id.index()];
            passes::run(passes::GENERIC, function, shapes, &program.strings, options)?;
            pending.extend(function.placed().filter_map(|value| match function[value].op {
                Op::NewClosure(inner) => Some(inner),
                _ => None,
            }));
        }
    }
    Ok(program.function_ids().filter(|id| is_live[id.index()]).collect())
}

fn print(program: &Program, live: &[FunctionId], variants: &[Variant]) -> String {
    let name = |id: FunctionId| format!("{id:?} {:?}", program.strings.text(program.function(id).name));
    let generic = live.iter().map(|&id| ir::print(&name(id), program.function(id), &program.strings));
    let specialised = variants.iter().enumerate().map(|(index, variant)| {
        ir::print(
            &format!("variant{index} of {} -> {:?}", name(variant.of), variant.result),
            &variant.function,
            &program.strings,
        )
    });
    generic.chain(specialised).collect::<Vec<_>>().join("\n")
}
