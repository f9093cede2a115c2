//! Joins a program and the runtime into one module, in which each calls the other directly.
//!
//! Memory holds, from address 0: the program's data, the list of its built-ins, the runtime's data, and the stack.
//! When it starts, the runtime puts the heap after those, and its allocator takes what lies beyond.

use porf_abi::builtins::Native;
use porf_abi::functions::Effect;
use porf_abi::memory::STACK_POINTER;
use wasm_encoder::Instruction;
use wasm_encoder::ValType::{self, F64, I32, I64};

use super::body::{self, CHost, Meanings};
use super::module::{Function, FunctionId, Module, Op, Signature, Target};
use super::read::Part;
use super::{Problem, Standalone, unexpected};

const PAGE_SIZE: u32 = 1 << 16;
/// The stack in memory that the runtime may use between two checks of the depth.
const STACK_MARGIN: u32 = 128 << 10;
/// In C the native stack sets the limit, and this is only a second one.
const C_STACK_SIZE: u32 = 16 << 20;

pub const MAIN: &str = "porf_main";
pub const SYSTEM: &str = "porf_system";

/// Where the runtime must be linked to leave room for a program.
#[derive(Hash)]
pub struct Placement {
    pub first_address: u32,
    pub first_slot: u32,
}

impl Placement {
    pub fn after(program: &Part, natives: usize) -> Self {
        let first_address = (program.pages * PAGE_SIZE + 8 * natives as u32).next_multiple_of(PAGE_SIZE);
        Self { first_address, first_slot: program.table.len() as u32 }
    }
}

/// The functions from which the passes find the others that matter to them.
pub struct Landmarks {
    /// The collector calls it before it scans the stack.
    pub collects: FunctionId,
    pub checks_stack: FunctionId,
    /// Those that are known not to collect, whatever they seem to call.
    pub never_collect: Vec<FunctionId>,
}

/// Where a part's functions go among those of the module.
struct Placed<'a> {
    part: Part<'a>,
    first: FunctionId,
}

impl Placed<'_> {
    fn id(&self, index: u32) -> FunctionId {
        self.first + index as usize
    }

    fn export(&self, name: &str) -> Result<FunctionId, Problem> {
        Ok(self.id(*self.part.exports.get(name).ok_or_else(|| format!("nothing defines `{name}`"))?))
    }
}

struct Merger<'a> {
    module: Module<'a>,
    target: Target,
    stack_limit: u32,
}

pub fn merge<'a>(
    module: Module<'a>,
    [program, runtime]: [Part<'a>; 2],
    natives: &[Native],
    job: &Standalone,
    target: Target,
) -> Result<(Module<'a>, Landmarks), Problem> {
    let stack_size = if target == Target::C { C_STACK_SIZE } else { job.stack_size.next_multiple_of(16) };
    let stack_limit = runtime.pages * PAGE_SIZE + STACK_MARGIN;
    let mut merger = Merger { module, target, stack_limit };
    merger.module.stack_top = stack_limit + stack_size;
    merger.module.pages = merger.module.stack_top.div_ceil(PAGE_SIZE);
    let [mut program, mut runtime] = [(program, true), (runtime, false)].map(|(part, it)| merger.place(part, it));

    let collects = merger.define("collects", &[], None, Vec::new());
    let checks_stack = merger.stack_address();
    let host = (target == Target::C).then(|| CHost {
        memory_address: merger.import("2c", "memory_address", &[], Some(I64)),
        memory_grow: merger.import("porf", "memory_grow", &[I32], Some(I32)),
    });
    let resolve = |placed: &Placed<'a>| {
        let call = |id: FunctionId| {
            let function = &merger.module.functions[id];
            Ok(match (function.imported_from, function.name.as_str(), target) {
                (Some("2c"), "unlikely" | "likely", Target::Wasi) => Vec::new(),
                (Some("2c"), "memory_address", _) => vec![Op::i64(0)],
                (Some("2c"), "stack_address", _) => vec![Op::Call(checks_stack)],
                (Some("porf"), name, _) if function.is_program => {
                    vec![Op::Call(runtime.export(&format!("porf_rt_{name}"))?)]
                }
                (Some("program"), name, _) => vec![Op::Call(program.export(name)?)],
                (Some("porf"), "collects", _) => vec![Op::Call(collects)],
                (Some("porf"), "stack_limit", Target::Wasi) => vec![Op::i64(stack_limit.into())],
                (Some("porf"), "commit", Target::Wasi) => {
                    vec![Op::plain(Instruction::Drop, 1, None), Op::plain(Instruction::Drop, 1, None), Op::i32(1)]
                }
                // WASI has no time zones.
                (Some("porf"), "time_zone_offset", Target::Wasi) => {
                    vec![Op::plain(Instruction::Drop, 1, None), Op::zero(F64)]
                }
                (None | Some("wasi_snapshot_preview1"), ..) | (Some("2c" | "porf"), _, Target::C) => vec![Op::Call(id)],
                (Some(from), name, _) => return unexpected(&format!("the import `{from}.{name}`")),
            })
        };
        (placed.first..placed.first + placed.part.functions.len()).map(call).collect::<Result<Vec<_>, Problem>>()
    };
    let calls = [resolve(&program)?, resolve(&runtime)?];
    for (placed, calls) in [&mut program, &mut runtime].into_iter().zip(&calls) {
        merger.fill(placed, calls, host)?;
    }

    let mut list = Vec::new();
    for native in natives {
        list.extend([native.id.into(), merger.module.table.len() as u32].map(u32::to_le_bytes).concat());
        merger.module.table.push(Some(runtime.export(&native.symbol())?));
    }
    let system = match target {
        _ if !job.program.uses_system() => None,
        Target::Wasi => Some(runtime.export(SYSTEM)?),
        Target::C => Some(merger.import("porf", "files", &[I32, I32, I32, I32, F64, F64], Some(F64))),
    };
    let system = system.map_or(0, |function| {
        merger.module.table.push(Some(function));
        merger.module.table.len() as u32 - 1
    });
    let (list_address, top) = (program.part.pages * PAGE_SIZE, merger.module.stack_top);
    merger.module.data.push((list_address, list.into()));
    merger.module.data.extend((target == Target::C).then(|| (STACK_POINTER, top.to_le_bytes().to_vec().into())));
    let arguments =
        [list_address, natives.len() as u32, job.program.entries as u32, job.collect_always.into(), top, system];
    let start = arguments.map(Op::i32).into_iter().chain([Op::Call(runtime.export(MAIN)?)]).collect();
    merger.module.start = merger.define("start", &[], None, start);

    let pure = job.program.compiled.runtime_functions.iter().filter(|it| it.signature().effect == Effect::None);
    let never_collect = pure.map(|&function| runtime.export(&function.symbol())).collect::<Result<_, _>>()?;
    Ok((merger.module, Landmarks { collects, checks_stack, never_collect }))
}

impl<'a> Merger<'a> {
    fn place(&mut self, part: Part<'a>, is_program: bool) -> Placed<'a> {
        let first = self.module.functions.len();
        self.module.functions.extend(part.functions.iter().map(|function| Function { is_program, ..function.clone() }));
        self.module.data.extend(part.data.iter().map(|&(address, bytes)| (address, bytes.into())));
        Placed { part, first }
    }

    fn fill(&mut self, placed: &mut Placed<'a>, calls: &[Vec<Op<'a>>], host: Option<CHost>) -> Result<(), Problem> {
        let bodies = std::mem::take(&mut placed.part.bodies);
        let (signatures, globals) = (&placed.part.signatures, &placed.part.globals);
        let meanings = Meanings { target: self.target, calls, signatures, globals, host };
        for body in bodies {
            let function = &mut self.module.functions[placed.id(body.0.index)];
            body::read(body, &meanings, function)?;
        }
        for &(slot, function) in &placed.part.table {
            let [Op::Call(id)] = calls[function as usize][..] else { return unexpected("an intrinsic in the table") };
            self.module.table.resize(self.module.table.len().max(slot as usize + 1), None);
            self.module.table[slot as usize] = Some(id);
        }
        Ok(())
    }

    fn define(&mut self, name: &str, parameters: &[ValType], result: Option<ValType>, body: Vec<Op<'a>>) -> FunctionId {
        let signature = self.module.intern(Signature { parameters: parameters.into(), result });
        let locals = parameters.into();
        self.module.functions.push(Function { name: name.into(), signature, locals, body, ..Function::default() });
        self.module.functions.len() - 1
    }

    fn import(&mut self, from: &'a str, name: &str, parameters: &[ValType], result: Option<ValType>) -> FunctionId {
        let id = self.define(name, parameters, result, Vec::new());
        self.module.functions[id].imported_from = Some(from);
        id
    }

    /// What code compares with the stack's limit. In C it is the native stack pointer, or 0 once the other stack is full.
    fn stack_address(&mut self) -> FunctionId {
        let pointer = self.target.get_stack_pointer();
        let body = match self.target {
            Target::Wasi => [pointer, vec![Op::plain(Instruction::I64ExtendI32U, 1, Some(I64))]].concat(),
            Target::C => {
                let native = vec![Op::Call(self.import("2c", "stack_address", &[], Some(I64))), Op::i64(0)];
                let has_room = vec![Op::i32(self.stack_limit), Op::plain(Instruction::I32GtU, 2, Some(I32))];
                [native, pointer, has_room, vec![Op::plain(Instruction::Select, 3, Some(I64))]].concat()
            }
        };
        let id = self.define("stack_depth", &[], Some(I64), body);
        self.module.functions[id].hints.push("inline");
        id
    }
}
