//! Names for functions and data that stay the same when another part of the program is edited.
//!
//! C is cached by content, but an edit moves most addresses. So in a large program, code gets each address from an
//! immutable global that is named after what lies there, and which 2c leaves to the linker.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use wasm_encoder::{ConstExpr, GlobalSection, GlobalType, Instruction, NameMap, ValType};

use super::code::Reference;
use crate::ir::{FunctionId, Op, Program};

/// A short word for any value.
pub fn digest(value: impl Hash) -> String {
    format!("{:08x}", FxBuildHasher.hash_one(value) as u32)
}

/// Per function, its JS name, with a digest of where it is nested if other functions have that name too.
pub fn function_names(program: &Program, live: &[FunctionId]) -> Vec<String> {
    let plain = |id: FunctionId| {
        Some(program.strings.text(program.function(id).name))
            .filter(|name| !name.is_empty())
            .unwrap_or("anonymous".into())
    };
    let mut counts: FxHashMap<String, u32> = FxHashMap::default();
    live.iter().for_each(|&id| *counts.entry(plain(id)).or_default() += 1);
    let mut names = vec![String::new(); program.functions.len()];
    let mut pending: Vec<_> =
        program.entries.iter().enumerate().map(|(index, &entry)| (entry, digest(index))).collect();
    pending.extend(program.loops.values().filter(|id| live.contains(id)).map(|&id| (id, "loop".into())));
    while let Some((id, place)) = pending.pop() {
        if !names[id.index()].is_empty() {
            continue;
        }
        let (function, name) = (program.function(id), plain(id));
        names[id.index()] = if counts[&name] == 1 { name } else { format!("{name}_{place}") };
        let mut siblings: FxHashMap<_, u32> = FxHashMap::default();
        for value in function.placed() {
            if let Op::NewClosure(inner) = function[value].op {
                let ordinal = siblings.entry(program.function(inner).name).or_default();
                *ordinal += 1;
                pending.push((inner, digest((&place, plain(inner), *ordinal))));
            }
        }
    }
    names
}

#[derive(Default)]
pub struct Symbols {
    /// What starts at each address. It is empty if addresses are written as constants.
    pub starts: BTreeMap<u32, String>,
    pub globals: GlobalSection,
    pub names: NameMap,
    indices: FxHashMap<(u64, ValType), u32>,
}

impl Symbols {
    pub fn new(starts: BTreeMap<u32, String>) -> Self {
        Self { starts, ..Self::default() }
    }

    fn global(&mut self, bits: u64, val_type: ValType, name: impl FnOnce(&Self) -> String) -> Instruction<'static> {
        if !self.indices.contains_key(&(bits, val_type)) {
            let (index, name) = (self.globals.len(), name(self));
            let value = if val_type == ValType::I32 {
                ConstExpr::i32_const(bits as i32)
            } else {
                ConstExpr::i64_const(bits as i64)
            };
            self.globals.global(GlobalType { val_type, mutable: false, shared: false }, &value);
            self.names.append(index, &name);
            self.indices.insert((bits, val_type), index);
        }
        Instruction::GlobalGet(self.indices[&(bits, val_type)])
    }

    pub fn encode(&mut self, reference: Reference, function: &mut wasm_encoder::Function) {
        match reference {
            Reference::Address(address) => match self.starts.range(..=address).next_back() {
                Some((&start, _)) => {
                    function.instruction(
                        &self.global(start.into(), ValType::I32, |symbols| symbols.starts[&start].clone()),
                    );
                    if address > start {
                        function.instructions().i32_const((address - start) as i32).i32_add();
                    }
                }
                None => _ = function.instructions().i32_const(address as i32),
            },
            Reference::Packed { address, shift, rest } => {
                let bits = u64::from(address) << shift | u64::from(rest) << (32 - shift);
                let name = |symbols: &Self| format!("{}_{:x}", symbols.starts[&address], rest & 0xff | shift << 3);
                let named = self.starts.contains_key(&address);
                function.instruction(&if named {
                    self.global(bits, ValType::I64, name)
                } else {
                    Instruction::I64Const(bits as i64)
                });
            }
            Reference::Call(_) => unreachable!("a call is no address"),
        }
    }
}
