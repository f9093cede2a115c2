//! The back end: IR to a Wasm module.

mod access;
mod closures;
mod code;
mod data;
mod emitter;
mod entry_points;
mod generic;
mod handover;
mod helpers;
mod inline_wasm;
mod lines;
mod literals;
mod module;
mod numbers;
mod parts;
mod probes;
mod regex;
mod resume;
mod split;
mod structure;
mod symbols;
mod traces;
mod typed;
mod values;

use std::collections::BTreeMap;

use porf_abi::call::{CALL_EXPORT, FUNCTION_EXPORT_PREFIX, RUN_EXPORT};
use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function_info::CONSTRUCTOR;
use rustc_hash::{FxHashMap, FxHashSet};

use self::code::Callee;
#[cfg(feature = "inline-wasm")]
pub use self::code::{BUFFERS, HEAP};
use self::data::Data;
use self::module::{Contents, Definition};
use self::symbols::{Symbols, digest};
use crate::bindings::Bindings;
use crate::ir::{
    BlockId, Function, FunctionId, Input, Op, Point, Program, ShapeId, Shapes, StringId, Typed, Variant, VariantId,
};
use crate::profile::Outlines;
use crate::source::Sources;
use crate::{Lines, Loader, Site};

/// From this many instructions on, C takes long enough to compile that its cache must survive edits.
const LARGE_PROGRAM: usize = 10_000;

/// What the back end works from.
pub struct Unit<'p> {
    program: &'p Program,
    sources: &'p Sources,
    lines: Lines,
    /// Present if the program is built for training.
    training: Option<&'p Outlines>,
    names: Vec<String>,
    bindings: &'p Bindings,
    shapes: &'p Shapes,
    variants: &'p [Variant],
    literal_shapes: FxHashMap<Box<[StringId]>, ShapeId>,
    /// The names of the properties that are called, and so are likely to be inherited.
    method_names: FxHashSet<StringId>,
    /// Per function, the points at which variants hand over to it, in order.
    handovers: FxHashMap<FunctionId, Vec<Point>>,
    /// Of the functions that are too large to compile whole.
    parts: FxHashMap<FunctionId, Vec<split::Part>>,
    /// Per function, the variants that calls from generic code try.
    dispatched: FxHashMap<FunctionId, Vec<VariantId>>,
    /// The variants that are for one loop, by its function and header.
    stretches: BTreeMap<(FunctionId, BlockId), VariantId>,
}

pub struct Output {
    pub wasm: Vec<u8>,
    pub data_end: u32,
    pub runtime_functions: Vec<RuntimeFn>,
    pub used_strings: Vec<StringId>,
    pub sites: Vec<Site>,
}

pub fn export_name(js_name: &str) -> String {
    format!("{FUNCTION_EXPORT_PREFIX}{js_name}")
}

/// Writes the `live` functions and the variants, or gives a function that is too large for Wasm.
pub fn emit(
    program: &Program,
    live: &[FunctionId],
    bindings: &Bindings,
    shapes: &mut Shapes,
    variants: &[Variant],
    sources: &Sources,
    (lines, training, loader): (Lines, Option<&Outlines>, &dyn Loader),
) -> Result<Output, FunctionId> {
    let functions =
        || live.iter().map(|&id| program.function(id)).chain(variants.iter().map(|variant| &variant.function));
    // A variant may keep a flag in a cache of its own.
    let (mut literal_shapes, mut caches) = (FxHashMap::default(), variants.len() as u32);
    let mut literal_bytes = 0;
    // A profile names the shapes of instances by their constructors.
    for &id in live.iter().filter(|&&id| training.is_some() && program.function(id).flags & CONSTRUCTOR != 0) {
        shapes.reserve_instances(id, 0);
    }
    for instruction in functions().flat_map(|function| function.placed().map(|value| &function[value])) {
        literal_bytes += literals::most_bytes(instruction);
        match &instruction.op {
            Op::NewObject(keys) => _ = literal_shapes.insert(keys.clone(), shapes.literal(keys)),
            Op::GetProperty(_) | Op::SetProperty { .. } | Op::DefineField(_) => caches += 1,
            Op::Typed(Typed::Peek(_) | Typed::PeekInherited(_) | Typed::PeekInstances(..)) => caches += 1,
            Op::Typed(Typed::CheckMayAdd(..) | Typed::Original(..) | Typed::Intrinsic(_)) => caches += 1,
            Op::Runtime(RuntimeFn::GetGlobal | RuntimeFn::GetPrivate | RuntimeFn::SetPrivate) => caches += 1,
            _ => {}
        }
    }
    let mut dispatched: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut by_precision: Vec<_> = (0..).map(VariantId).zip(variants).filter(|(_, it)| it.stretch.is_none()).collect();
    by_precision.sort_by_key(|(_, variant)| variant.inputs.iter().map(Input::breadth).sum::<u32>());
    for (id, variant) in by_precision {
        dispatched.entry(variant.of).or_default().push(id);
    }
    let stretched = (0..).map(VariantId).zip(variants);
    let stretches = stretched.filter_map(|(id, it)| Some(((it.of, it.stretch.as_ref()?.header), id))).collect();
    let method_names = live.iter().flat_map(|&id| called_names(program.function(id))).collect();
    let handovers = find_handovers(variants.iter().map(|variant| &variant.function));
    let whole = live.iter().filter(|id| !handovers.contains_key(id));
    let parts = whole.filter_map(|&id| Some((id, split::split(program.function(id))?))).collect();
    let names = symbols::function_names(program, live);
    let unit = Unit {
        program,
        sources,
        lines,
        training,
        names,
        bindings,
        shapes,
        variants,
        literal_shapes,
        method_names,
        handovers,
        parts,
        dispatched,
        stretches,
    };
    unit.emit(Data::new(program, shapes, sources, live.to_vec(), caches, literal_bytes), loader)
}

fn called_names(function: &Function) -> impl Iterator<Item = StringId> {
    let calls = function.placed().map(|value| &function[value]).filter(|call| matches!(call.op, Op::Call(_)));
    calls.filter_map(|call| if let Op::GetProperty(key) = function[call.operands[0]].op { Some(key) } else { None })
}

fn find_handovers<'a>(variants: impl Iterator<Item = &'a Function>) -> FxHashMap<FunctionId, Vec<Point>> {
    let mut handovers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for function in variants {
        for value in function.placed() {
            for state in std::iter::successors(function[value].state, |&state| function[state].caller) {
                handovers.entry(function[state].function).or_default().push(function[state].point);
            }
        }
    }
    for points in handovers.values_mut() {
        points.sort_unstable();
        points.dedup();
    }
    handovers
}

impl<'p> Unit<'p> {
    /// What a function's entry in the table is.
    fn entry_point(&self, function: FunctionId) -> Callee {
        if self.dispatched.contains_key(&function) && !self.program.is_loop(function) {
            Callee::Dispatch(function)
        } else {
            Callee::Generic(function)
        }
    }

    fn emit(&self, mut data: Data<'p>, loader: &dyn Loader) -> Result<Output, FunctionId> {
        let compiled = data.table.iter().map(|&function| self.entry_point(function));
        let mut table: Vec<_> = [Callee::Runtime(RuntimeFn::CallNative)].into_iter().chain(compiled).collect();
        let (mut matchers, first_matcher) = (regex::Matchers::new(self.program), table.len() as u32);
        table.extend((0..matchers.functions.len() as u32).map(Callee::Matcher));
        let mut exports = vec![(CALL_EXPORT.to_owned(), Callee::CallTable), (RUN_EXPORT.to_owned(), Callee::Run)];
        exports.extend(
            (0..)
                .zip(&self.program.exports)
                .map(|(index, export)| (export.function.export.clone(), Callee::Export(index))),
        );

        let (mut functions, mut owned) = (BTreeMap::new(), Vec::new());
        let mut pending: Vec<_> = table.iter().copied().chain(exports.iter().map(|export| export.1)).rev().collect();
        while let Some(callee) = pending.pop() {
            let definition = functions.entry(callee).or_insert_with(|| {
                let (first_cache, first_literal) = (data.next_cache, data.literals.len());
                let definition = match callee {
                    Callee::Matcher(index) => matchers.functions[index as usize].take(),
                    _ => self.define(callee, &mut data),
                };
                if let Some(Definition { name, .. }) = &definition {
                    owned.extend((data.next_cache > first_cache).then(|| (first_cache, format!("c{}", digest(name)))));
                    let literals = data.literals[first_literal..].iter().enumerate();
                    owned
                        .extend(literals.map(|(ordinal, &address)| (address, format!("l{}", digest((name, ordinal))))));
                }
                pending.extend(definition.iter().flat_map(|definition| definition.code.callees()));
                definition
            });
            if let Callee::Generic(function) | Callee::Part(function, _) = callee
                && let Some(Definition { code, .. }) = definition
                && !code.fits()
            {
                return Err(function);
            }
        }
        let runtime_functions = RuntimeFn::ALL
            .iter()
            .copied()
            .filter(|&function| functions.contains_key(&Callee::Runtime(function)))
            .collect();
        let used_strings = data.used_strings().collect();
        matchers.lay_out(&mut data, first_matcher);
        let is_large =
            data.table.iter().map(|&id| self.program.function(id).instructions.len()).sum::<usize>() > LARGE_PROGRAM;
        let lines = lines::LineHints::new(self, functions.iter(), &data.table, &|name| loader.path(name));
        // Lines are given by counting instructions, and an address from a symbol may take several.
        let symbols = Symbols::new(if is_large && self.lines == Lines::None {
            data.symbols(self.shapes, &self.names).chain(owned).collect()
        } else {
            BTreeMap::new()
        });
        let (segments, data_end) = data.finish();
        Ok(Output {
            wasm: module::assemble(Contents {
                functions,
                table,
                exports,
                segments,
                data_end,
                symbols,
                line_hints: lines.text,
            }),
            data_end,
            runtime_functions,
            used_strings,
            sites: lines.sites,
        })
    }

    fn define(&self, callee: Callee, data: &mut Data<'p>) -> Option<Definition> {
        let name = |function: FunctionId| self.names[function.index()].clone();
        let variant_name = |id: VariantId| {
            let function = self.variants[id.index()].of;
            if let Some(stretch) = &self.variants[id.index()].stretch {
                return format!("{}_loop{}", name(function), stretch.header.index());
            }
            match self.dispatched[&function].iter().position(|&other| other == id) {
                Some(position @ 1..) => format!("{}_{}", name(function), position + 1),
                _ => name(function),
            }
        };
        let (name, code) = match callee {
            Callee::Runtime(_)
            | Callee::Matcher(_)
            | Callee::Unlikely
            | Callee::StackAddress
            | Callee::VolatileLoad
            | Callee::MemoryAddress => return None,
            Callee::Variant(id) => (variant_name(id), emitter::variant(self, data, id, false)),
            Callee::Pure(id) => (variant_name(id) + "_pure", emitter::variant(self, data, id, true)),
            Callee::Dispatch(function) => (name(function) + "_dispatch", entry_points::dispatch(self, data, function)),
            Callee::Generic(function) => (name(function) + "_generic", emitter::generic(self, data, function)),
            Callee::Part(id, index) => (format!("{}_part{index}", name(id)), parts::part(self, data, id, index)),
            Callee::RunParts(function) => (name(function) + "_parts", parts::run(self, function)),
            Callee::Export(index) => {
                let export = &self.program.exports[index as usize];
                (export.function.export.clone(), entry_points::export(self, data, export))
            }
            Callee::Wasm { block, .. } => {
                ("inline_wasm".into(), inline_wasm::function(&self.program.wasm_blocks[block.index()], data))
            }
            Callee::Run => (RUN_EXPORT.to_owned(), entry_points::run(self, data)),
            Callee::CallTable => (CALL_EXPORT.to_owned(), entry_points::call_table()),
            Callee::Helper(helper) => (helper.name() + "Shared", helper.code()),
            Callee::InlineHelper(helper) => (helper.name(), helper.code()),
        };
        Some(Definition { name, code })
    }
}
