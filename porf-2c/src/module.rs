//! Validates a module and gathers its sections by index space.

use std::collections::{BTreeSet, HashMap};

use wasmparser::{
    ConstExpr, Data, ElementItems, ElementKind, Export, ExternalKind, FuncType, FunctionBody, GlobalType, Import,
    KnownCustom, MemoryType, Name, NameMap, NameSectionReader, Operator, Parser, Payload, TableType, TypeRef, ValType,
    Validator, WasmFeatures,
};

use crate::Error;
use crate::hints::Hints;

const FEATURES: WasmFeatures = WasmFeatures::WASM2.union(WasmFeatures::MULTI_MEMORY).union(WasmFeatures::MEMORY64);

#[derive(Default)]
pub struct Module<'a> {
    pub types: Vec<FuncType>,
    /// Every import but the intrinsics, with its index in the space of its kind.
    pub imports: Vec<(Import<'a>, u32)>,
    pub functions: Vec<Function<'a>>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<Global<'a>>,
    pub exports: Vec<Export<'a>>,
    pub start: Option<u32>,
    pub elements: Vec<Element<'a>>,
    pub data: Vec<Data<'a>>,
    pub imported_tables: usize,
    pub imported_memories: usize,
    /// The functions that are imported, exported or named in a constant, in order: all that can be referred to.
    pub referable: Vec<u32>,
    pub function_names: HashMap<u32, &'a str>,
    pub global_names: HashMap<u32, &'a str>,
    pub local_names: HashMap<u32, NameMap<'a>>,
    pub hints: Hints,
}

pub struct Function<'a> {
    pub ty: u32,
    pub source: Source<'a>,
}

pub enum Source<'a> {
    Import(&'a str),
    Intrinsic(Intrinsic),
    Body(FunctionBody<'a>),
}

/// An import from the module `2c`.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    Likely,
    Unlikely,
    StackAddress,
    MemoryAddress,
    VolatileLoad,
}

pub struct Global<'a> {
    pub ty: GlobalType,
    /// `None` for an import.
    pub value: Option<Operator<'a>>,
}

pub struct Element<'a> {
    pub kind: ElementKind<'a>,
    pub items: Vec<Operator<'a>>,
}

impl<'a> Module<'a> {
    pub fn read(wasm: &'a [u8], has_hints: bool) -> Result<Self, Error> {
        Validator::new_with_features(FEATURES).validate_all(wasm)?;
        let mut module = Module::default();
        let mut defined_types = Vec::new().into_iter();
        let mut hints = Vec::new();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(types) => {
                    module.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?;
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        module.import(import?)?;
                    }
                }
                Payload::FunctionSection(types) => {
                    defined_types = types.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter();
                }
                Payload::TableSection(tables) => {
                    for table in tables {
                        module.tables.push(table?.ty);
                    }
                }
                Payload::MemorySection(memories) => {
                    for memory in memories {
                        module.memories.push(memory?);
                    }
                }
                Payload::GlobalSection(globals) => {
                    for global in globals {
                        let global = global?;
                        module.globals.push(Global { ty: global.ty, value: Some(constant(&global.init_expr)?) });
                    }
                }
                Payload::ExportSection(exports) => module.exports = exports.into_iter().collect::<Result<_, _>>()?,
                Payload::StartSection { func, .. } => module.start = Some(func),
                Payload::ElementSection(elements) => {
                    for element in elements {
                        let element = element?;
                        module.elements.push(Element { kind: element.kind, items: element_items(element.items)? });
                    }
                }
                Payload::DataSection(data) => module.data = data.into_iter().collect::<Result<_, _>>()?,
                Payload::CodeSectionEntry(body) => {
                    let ty = defined_types.next().expect("validation matches bodies with types");
                    module.functions.push(Function { ty, source: Source::Body(body) });
                }
                Payload::CustomSection(section) if section.name() == crate::HINTS_SECTION => hints.push(section.data()),
                Payload::CustomSection(section) => {
                    if let KnownCustom::Name(names) = section.as_known() {
                        module.read_names(names);
                    }
                }
                _ => {}
            }
        }
        module.referable = module.find_referable();
        module.hints = Hints::read(if has_hints { &hints } else { &[] }, &module)?;
        Ok(module)
    }

    pub fn function_type(&self, function: u32) -> &FuncType {
        &self.types[self.functions[function as usize].ty as usize]
    }

    fn find_referable(&self) -> Vec<u32> {
        let imported = self.imports.iter().filter(|(import, _)| matches!(import.ty, TypeRef::Func(_)));
        let exported = self.exports.iter().filter(|export| export.kind == ExternalKind::Func);
        let in_globals = self.globals.iter().filter_map(|global| global.value.as_ref());
        let constants = self.elements.iter().flat_map(|element| &element.items).chain(in_globals);
        let named = constants.filter_map(|constant| match constant {
            Operator::RefFunc { function_index } => Some(*function_index),
            _ => None,
        });
        let all = imported.map(|(_, index)| *index).chain(exported.map(|export| export.index)).chain(named);
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn import(&mut self, import: Import<'a>) -> Result<(), Error> {
        fn add<T>(space: &mut Vec<T>, item: T) -> u32 {
            space.push(item);
            space.len() as u32 - 1
        }
        let index = match import.ty {
            TypeRef::Func(ty) if import.module == "2c" => {
                let source = Source::Intrinsic(intrinsic(import.name, &self.types[ty as usize])?);
                self.functions.push(Function { ty, source });
                return Ok(());
            }
            TypeRef::Func(ty) => add(&mut self.functions, Function { ty, source: Source::Import(import.name) }),
            TypeRef::Table(ty) => add(&mut self.tables, ty),
            TypeRef::Memory(ty) => add(&mut self.memories, ty),
            TypeRef::Global(ty) => add(&mut self.globals, Global { ty, value: None }),
            TypeRef::Tag(_) | TypeRef::FuncExact(_) => unreachable!("validation refuses later proposals"),
        };
        self.imports.push((import, index));
        (self.imported_tables, self.imported_memories) = (self.tables.len(), self.memories.len());
        Ok(())
    }

    /// The specification says that errors in a name section leave the module valid, so they only cost names.
    fn read_names(&mut self, section: NameSectionReader<'a>) {
        for names in section.into_iter().map_while(Result::ok) {
            match names {
                Name::Function(names) => {
                    self.function_names.extend(names.map_while(Result::ok).map(|entry| (entry.index, entry.name)));
                }
                Name::Global(names) => {
                    self.global_names.extend(names.map_while(Result::ok).map(|entry| (entry.index, entry.name)));
                }
                Name::Local(names) => {
                    self.local_names.extend(names.map_while(Result::ok).map(|entry| (entry.index, entry.names)));
                }
                _ => {}
            }
        }
    }
}

/// The one instruction that a constant expression has in Wasm 2.0.
pub fn constant<'a>(expression: &ConstExpr<'a>) -> Result<Operator<'a>, Error> {
    Ok(expression.get_operators_reader().read()?)
}

fn element_items(items: ElementItems<'_>) -> Result<Vec<Operator<'_>>, Error> {
    match items {
        ElementItems::Functions(functions) => {
            functions.into_iter().map(|function| Ok(Operator::RefFunc { function_index: function? })).collect()
        }
        ElementItems::Expressions(_, expressions) => expressions.into_iter().map(|item| constant(&item?)).collect(),
    }
}

fn intrinsic(name: &str, ty: &FuncType) -> Result<Intrinsic, Error> {
    match (name, ty.params(), ty.results()) {
        ("likely", [ValType::I32], [ValType::I32]) => Ok(Intrinsic::Likely),
        ("unlikely", [ValType::I32], [ValType::I32]) => Ok(Intrinsic::Unlikely),
        ("stack_address", [], [ValType::I64]) => Ok(Intrinsic::StackAddress),
        ("volatile_load", [ValType::I32], [ValType::I32]) => Ok(Intrinsic::VolatileLoad),
        ("memory_address", [], [ValType::I64]) => Ok(Intrinsic::MemoryAddress),
        _ => Err(Error::Hints(format!("the module `2c` has no intrinsic {name:?} of type {ty}"))),
    }
}
