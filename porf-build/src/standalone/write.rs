//! Encodes the linked module, without the functions that nothing reaches.

use std::fmt::Write;

use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, FunctionSection, GlobalSection, GlobalType, ImportSection, IndirectNameMap, Instruction,
    MemorySection, MemoryType, NameMap, NameSection, RefType, TableSection, TableType, TypeSection, ValType,
};

use super::calls::reachable;
use super::module::{Construct, Function, Module, Op, Target};

pub const START: &str = "_start";

pub struct Written {
    pub wasm: Vec<u8>,
    /// By slot, the functions that C must supply.
    pub imports: Vec<String>,
}

pub fn write(module: &Module, target: Target) -> Written {
    let is_reached = reachable(module);
    let mut order: Vec<_> = (0..module.functions.len()).filter(|&id| is_reached[id]).collect();
    order.sort_by_key(|&id| module.functions[id].imported_from.is_none());
    let mut indices = vec![0; module.functions.len()];
    (0..).zip(&order).for_each(|(index, &id)| indices[id] = index);

    let mut types = TypeSection::new();
    module.signatures.iter().for_each(|it| types.ty().function(it.parameters.iter().copied(), it.result));
    let (mut imports, mut functions, mut code) = (ImportSection::new(), FunctionSection::new(), CodeSection::new());
    let (mut names, mut local_names) = (NameMap::new(), IndirectNameMap::new());
    let (mut hints, mut slots) = (String::from("trusted\nhosted\naddress-space 1\n"), Vec::new());
    for (index, function) in (0..).zip(order.iter().map(|&id| &module.functions[id])) {
        if let Some(from) = function.imported_from {
            imports.import(from, &function.name, EntityType::Function(function.signature as u32));
            if from != "2c" {
                let _ = writeln!(hints, "slot {index} {}", slots.len());
                slots.push(function.name.clone());
            }
            continue;
        }
        functions.function(function.signature as u32);
        code.function(&body(module, function, &indices));
        function.hints.iter().for_each(|hint| _ = writeln!(hints, "{hint} {index}"));
        match (target, function.is_program) {
            // The prefixes keep clear of what the C library's headers declare.
            (Target::C, true) => names.append(index, &format!("js_{}", function.name)),
            (Target::C, false) => names.append(index, &format!("rt_{}", function.name.replace("porf_runtime::", ""))),
            (Target::Wasi, true) => names.append(index, &function.name),
            (Target::Wasi, false) => {}
        }
        if target == Target::C && function.is_program {
            let mut locals = NameMap::new();
            function.local_names.iter().for_each(|&(local, name)| locals.append(local, name));
            local_names.append(index, &locals);
        }
    }

    let (mut tables, mut elements, size) = (TableSection::new(), ElementSection::new(), module.table.len() as u64);
    let (minimum, maximum) = (size, Some(size));
    tables.table(TableType { element_type: RefType::FUNCREF, table64: false, minimum, maximum, shared: false });
    let mut first = 0;
    for run in module.table.split(Option::is_none) {
        let entries: Vec<_> = run.iter().flatten().map(|&id| indices[id]).collect();
        elements.active(None, &ConstExpr::i32_const(first), Elements::Functions(entries.into()));
        first += run.len() as i32 + 1;
    }
    let mut data = DataSection::new();
    for (address, bytes) in module.data.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        data.active(0, &ConstExpr::i32_const(*address as i32), bytes.iter().copied());
    }

    let memory =
        |minimum, memory64| MemoryType { minimum, maximum: None, memory64, shared: false, page_size_log2: None };
    let (mut memories, mut globals, mut exports) = (MemorySection::new(), GlobalSection::new(), ExportSection::new());
    exports.export(START, ExportKind::Func, indices[module.start]);
    if target == Target::C {
        imports.import("porf", "heap", memory(module.pages.into(), false)).import("porf", "buffers", memory(0, true));
    } else {
        memories.memory(memory(module.pages.into(), false));
        let stack_pointer = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
        globals.global(stack_pointer, &ConstExpr::i32_const(module.stack_top as i32));
        exports.export("memory", ExportKind::Memory, 0);
    }
    let mut name_section = NameSection::new();
    name_section.functions(&names);
    name_section.locals(&local_names);

    let mut wasm = wasm_encoder::Module::new();
    wasm.section(&types).section(&imports).section(&functions).section(&tables).section(&memories).section(&globals);
    wasm.section(&exports).section(&elements).section(&code).section(&data).section(&name_section);
    if target == Target::C {
        wasm.section(&CustomSection { name: porf_2c::HINTS_SECTION.into(), data: hints.into_bytes().into() });
    }
    Written { wasm: wasm.finish(), imports: slots }
}

fn body(module: &Module, function: &Function, indices: &[u32]) -> wasm_encoder::Function {
    let parameters = module.signatures[function.signature].parameters.len();
    let mut code = wasm_encoder::Function::new_with_locals_types(function.locals[parameters..].iter().copied());
    for op in &function.body {
        let instruction = match *op {
            Op::Plain { ref bytes, .. } => {
                code.raw(bytes.iter().copied());
                continue;
            }
            Op::Get(local) => Instruction::LocalGet(local),
            Op::Set(local) => Instruction::LocalSet(local),
            Op::Tee(local) => Instruction::LocalTee(local),
            Op::Call(id) => Instruction::Call(indices[id]),
            Op::CallIndirect(signature) => Instruction::CallIndirect { type_index: signature as u32, table_index: 0 },
            Op::Open(construct, result) => {
                let open = match construct {
                    Construct::Block => Instruction::Block,
                    Construct::Loop => Instruction::Loop,
                    Construct::If => Instruction::If,
                };
                open(result.map_or(BlockType::Empty, BlockType::Result))
            }
            Op::Else => Instruction::Else,
            Op::End => Instruction::End,
            Op::Br(depth) => Instruction::Br(depth),
            Op::BrIf(depth) => Instruction::BrIf(depth),
            Op::BrTable(ref depths) => {
                Instruction::BrTable(depths[..depths.len() - 1].into(), depths[depths.len() - 1])
            }
            Op::Return => Instruction::Return,
            Op::Unreachable => Instruction::Unreachable,
        };
        code.instruction(&instruction);
    }
    code.instruction(&Instruction::End);
    code
}
