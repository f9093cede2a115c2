//! Assembles finished functions and data into a Wasm module, with names and the hints that 2c reads.

use std::collections::BTreeMap;
use std::fmt::Write;

use porf_abi::functions::{RuntimeFn, Type};
use rustc_hash::FxHashMap;
use wasm_encoder::{
    CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, FunctionSection, ImportSection, IndirectNameMap, MemoryType, Module, NameMap, NameSection, RefType,
    TableSection, TableType, TypeSection, ValType,
};

use super::code::{BUFFERS, Callee, Code, HEAP, JS_FUNCTION_TYPE, Reference};
use super::symbols::Symbols;

const PAGE_SIZE: u32 = 1 << 16;

pub struct Definition {
    pub name: String,
    pub code: Code,
}

pub struct Contents {
    /// Every function that is called or listed below. Imports have no definition.
    pub functions: BTreeMap<Callee, Option<Definition>>,
    pub table: Vec<Callee>,
    pub exports: Vec<(String, Callee)>,
    pub segments: [(u32, Vec<u8>); 3],
    pub data_end: u32,
    pub symbols: Symbols,
    pub line_hints: String,
}

type FunctionType = (Vec<ValType>, Vec<ValType>);

pub fn runtime_type(function: RuntimeFn) -> FunctionType {
    let convert = |ty: &Type| match ty {
        Type::Value | Type::U64 => Some(ValType::I64),
        Type::U32 => Some(ValType::I32),
        Type::F64 => Some(ValType::F64),
        Type::Unit => None,
    };
    let signature = function.signature();
    (signature.parameters.iter().filter_map(convert).collect(), convert(&signature.result).into_iter().collect())
}

#[derive(Default)]
struct Types {
    section: TypeSection,
    indices: FxHashMap<FunctionType, u32>,
}

impl Types {
    fn index(&mut self, ty: FunctionType) -> u32 {
        *self.indices.entry(ty).or_insert_with_key(|(parameters, results)| {
            self.section.ty().function(parameters.iter().copied(), results.iter().copied());
            self.section.len() - 1
        })
    }

    fn of(&mut self, code: &Code) -> u32 {
        self.index((code.parameters.clone(), code.results.clone()))
    }
}

fn import(callee: Callee) -> (&'static str, &'static str, FunctionType) {
    match callee {
        Callee::Runtime(function) => ("porf", function.signature().name, runtime_type(function)),
        Callee::Unlikely => ("2c", "unlikely", (vec![ValType::I32], vec![ValType::I32])),
        Callee::MemoryAddress => ("2c", "memory_address", (Vec::new(), vec![ValType::I64])),
        Callee::VolatileLoad => ("2c", "volatile_load", (vec![ValType::I32], vec![ValType::I32])),
        Callee::StackAddress => ("2c", "stack_address", (Vec::new(), vec![ValType::I64])),
        _ => unreachable!("{callee:?} has no definition"),
    }
}

fn hints(contents: &Contents) -> String {
    let mut hints = format!("trusted\nhosted\naddress-space {BUFFERS}\n");
    if !contents.symbols.globals.is_empty() {
        hints += "linked-globals\n";
    }
    for (index, callee) in contents.functions.keys().enumerate() {
        let _ = match callee {
            Callee::Runtime(function) => writeln!(hints, "slot {index} {}", *function as u16),
            Callee::Generic(_) | Callee::Matcher(_) | Callee::Run => writeln!(hints, "cold {index}"),
            Callee::Helper(_) | Callee::Part(..) | Callee::RunParts(_) => {
                writeln!(hints, "cold {index}\nnoinline {index}")
            }
            Callee::InlineHelper(_) | Callee::Wasm { has_loop: false, .. } => writeln!(hints, "inline {index}"),
            _ => Ok(()),
        };
    }
    hints + &contents.line_hints
}

pub fn assemble(mut contents: Contents) -> Vec<u8> {
    let indices: FxHashMap<Callee, u32> = contents.functions.keys().copied().zip(0..).collect();
    let mut types = Types::default();
    assert_eq!(types.of(&Code::js_function()), JS_FUNCTION_TYPE);

    let mut imports = ImportSection::new();
    let memory =
        |minimum, memory64| MemoryType { minimum, maximum: None, memory64, shared: false, page_size_log2: None };
    imports.import("porf", "heap", memory(contents.data_end.div_ceil(PAGE_SIZE).into(), false));
    imports.import("porf", "buffers", memory(0, true));
    let (mut functions, mut bodies) = (FunctionSection::new(), CodeSection::new());
    let (mut function_names, mut local_names) = (NameMap::new(), IndirectNameMap::new());
    for (index, (&callee, definition)) in (0..).zip(&contents.functions) {
        let Some(Definition { name, code }) = definition else {
            let (module, name, ty) = import(callee);
            imports.import(module, name, EntityType::Function(types.index(ty)));
            continue;
        };
        functions.function(types.of(code));
        bodies.function(&code.finish(|reference, function| match reference {
            Reference::Call(callee) => _ = function.instructions().call(indices[&callee]),
            _ => contents.symbols.encode(reference, function),
        }));
        function_names.append(index, name);
        let mut names = NameMap::new();
        let sorted: BTreeMap<_, _> = code.local_names.iter().map(|(local, name)| (*local, name)).collect();
        sorted.into_iter().for_each(|(local, name)| names.append(local, name));
        local_names.append(index, &names);
    }

    let (mut tables, mut elements) = (TableSection::new(), ElementSection::new());
    let size = contents.table.len() as u64;
    tables.table(TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: size,
        maximum: Some(size),
        shared: false,
    });
    let entries: Vec<u32> = contents.table.iter().map(|callee| indices[callee]).collect();
    elements.active(None, &ConstExpr::i32_const(0), Elements::Functions(entries.into()));
    let mut exports = ExportSection::new();
    for (name, callee) in &contents.exports {
        exports.export(name, ExportKind::Func, indices[callee]);
    }
    let mut data = DataSection::new();
    for (address, bytes) in contents.segments.iter().filter(|(_, bytes)| !bytes.is_empty()) {
        data.active(HEAP, &ConstExpr::i32_const(*address as i32), bytes.iter().copied());
    }
    let mut names = NameSection::new();
    names.functions(&function_names);
    names.locals(&local_names);
    names.globals(&contents.symbols.names);

    let mut module = Module::new();
    module
        .section(&types.section)
        .section(&imports)
        .section(&functions)
        .section(&tables)
        .section(&contents.symbols.globals);
    module.section(&exports).section(&elements).section(&bodies).section(&data).section(&names);
    module.section(&CustomSection { name: "2c.hints".into(), data: hints(&contents).into_bytes().into() });
    module.finish()
}
