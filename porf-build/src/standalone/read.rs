//! Reads the sections of one of the two modules that are linked.

use std::collections::HashMap;

use wasm_encoder::{Instruction, ValType};
use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, FuncToValidate, FunctionBody, KnownCustom, Name, Operator, Parser,
    Payload, TypeRef, ValidPayload, Validator, ValidatorResources,
};

use super::module::{Function, Module, Op, Signature};
use super::{Problem, unexpected};

pub type Body<'a> = (FuncToValidate<ValidatorResources>, FunctionBody<'a>);

/// Functions are numbered as in the module itself.
#[derive(Default)]
pub struct Part<'a> {
    /// By type, its index among the signatures of the linked module.
    pub signatures: Vec<usize>,
    /// Imports come first. No body is filled in.
    pub functions: Vec<Function<'a>>,
    pub bodies: Vec<Body<'a>>,
    pub exports: HashMap<&'a str, u32>,
    /// The value of each constant. The only mutable global is the runtime's stack pointer.
    pub globals: Vec<Option<Op<'a>>>,
    pub table: Vec<(u32, u32)>,
    pub data: Vec<(u32, &'a [u8])>,
    pub pages: u32,
}

pub fn value_type(ty: wasmparser::ValType) -> Result<ValType, Problem> {
    Ok(match ty {
        wasmparser::ValType::I32 => ValType::I32,
        wasmparser::ValType::I64 => ValType::I64,
        wasmparser::ValType::F32 => ValType::F32,
        wasmparser::ValType::F64 => ValType::F64,
        wasmparser::ValType::V128 => ValType::V128,
        wasmparser::ValType::Ref(_) => return unexpected("a reference"),
    })
}

fn offset(expression: &ConstExpr) -> Result<u32, Problem> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value as u32),
        _ => unexpected("an offset that is no constant"),
    }
}

impl<'a> Part<'a> {
    pub fn read(wasm: &'a [u8], module: &mut Module) -> Result<Self, Problem> {
        let (mut part, mut validator) = (Self::default(), Validator::new());
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            match validator.payload(&payload)? {
                ValidPayload::Func(function, body) => part.bodies.push((function, body)),
                _ => part.add(payload, module)?,
            }
        }
        Ok(part)
    }

    fn add(&mut self, payload: Payload<'a>, module: &mut Module) -> Result<(), Problem> {
        match payload {
            Payload::TypeSection(types) => {
                for ty in types.into_iter_err_on_gc_types() {
                    let ty = ty?;
                    let parameters = ty.params().iter().copied().map(value_type).collect::<Result<_, _>>()?;
                    let ([] | [_]) = ty.results() else { return unexpected("several results") };
                    let result = ty.results().first().copied().map(value_type).transpose()?;
                    self.signatures.push(module.intern(Signature { parameters, result }));
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    match import.ty {
                        TypeRef::Func(ty) => self.functions.push(Function {
                            name: import.name.into(),
                            signature: self.signatures[ty as usize],
                            imported_from: Some(import.module),
                            ..Function::default()
                        }),
                        TypeRef::Memory(memory) => self.pages = self.pages.max(memory.initial as u32),
                        _ => return unexpected("an import that is no function or memory"),
                    }
                }
            }
            Payload::FunctionSection(types) => {
                for ty in types {
                    self.functions.push(Function { signature: self.signatures[ty? as usize], ..Function::default() });
                }
            }
            Payload::MemorySection(memories) => {
                for memory in memories {
                    self.pages = memory?.initial as u32;
                }
            }
            Payload::GlobalSection(globals) => {
                for global in globals {
                    let global = global?;
                    self.globals.push(match global.init_expr.get_operators_reader().read()? {
                        _ if global.ty.mutable => None,
                        Operator::I64Const { value } => {
                            Some(Op::plain(Instruction::I64Const(value), 0, Some(ValType::I64)))
                        }
                        _ => Some(Op::i32(offset(&global.init_expr)?)),
                    });
                }
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    self.exports.extend([export.map(|export| (export.name, export.index))?]);
                }
            }
            Payload::ElementSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(functions)) =
                        (segment.kind, segment.items)
                    else {
                        return unexpected("elements that are not active functions");
                    };
                    for (slot, function) in (offset(&offset_expr)?..).zip(functions) {
                        self.table.push((slot, function?));
                    }
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    let DataKind::Active { offset_expr, .. } = segment.kind else { return unexpected("passive data") };
                    self.data.push((offset(&offset_expr)?, segment.data));
                }
            }
            Payload::CustomSection(section) if section.name() == porf_2c::HINTS_SECTION => {
                self.add_hints(str::from_utf8(section.data())?);
            }
            Payload::CustomSection(section) => {
                if let KnownCustom::Name(names) = section.as_known() {
                    names.into_iter().try_for_each(|names| self.add_names(names?))?;
                }
            }
            Payload::StartSection { .. } => return unexpected("a start function"),
            _ => {}
        }
        Ok(())
    }

    fn add_hints(&mut self, hints: &'a str) {
        for (word, index) in hints.lines().filter_map(|hint| hint.split_once(' ')) {
            if let ("cold" | "inline" | "noinline", Ok(index)) = (word, index.parse::<usize>()) {
                self.functions[index].hints.push(word);
            }
        }
    }

    fn add_names(&mut self, names: Name<'a>) -> wasmparser::Result<()> {
        match names {
            Name::Function(names) => {
                for naming in names {
                    let naming = naming?;
                    let function = &mut self.functions[naming.index as usize];
                    if function.imported_from.is_none() {
                        function.name = naming.name.into();
                    }
                }
            }
            Name::Local(functions) => {
                for function in functions {
                    let function = function?;
                    let names = function.names.map(|naming| naming.map(|it| (it.index, it.name)));
                    self.functions[function.index as usize].local_names = names.collect::<Result<_, _>>()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
