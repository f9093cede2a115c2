//! Adds to a program the loops of `map`, `filter` and the like as functions, so that a callback can be inlined in one.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::function_info::{HIDDEN, STRICT};

use crate::ir::{Constant, Function, FunctionId, Op, Program, StringId, Strings};
use crate::source::{Sources, Span};
use crate::{Diagnostic, Entry, EntryKind, Loader, Options, lower};

struct NoImports;

impl Loader for NoImports {
    fn resolve(&mut self, _: &str, _: &str) -> Result<String, String> {
        unreachable!("the loops import nothing")
    }

    fn load(&mut self, _: &str) -> Result<String, String> {
        unreachable!("the loops import nothing")
    }
}

/// Fills [`Program::loops`] with those whose names the program has.
pub fn add(program: &mut Program) -> Result<(), Vec<Diagnostic>> {
    let entry = Entry { name: "arrays.js".into(), text: include_str!("arrays.js").into(), kind: EntryKind::Script };
    let (loops, _) = lower::lower(&mut Sources::new(), &[entry], &mut NoImports, &Options::default())?;
    for id in loops.function_ids().filter(|id| !loops.entries.contains(id)) {
        if let Some(name) = program.strings.find_units(loops.strings.units(loops.function(id).name)) {
            let function = adopt(loops.function(id).clone(), name, &loops.strings, &mut program.strings);
            program.loops.insert(name, FunctionId(program.functions.len() as u32));
            program.functions.push(function);
        }
    }
    Ok(())
}

/// Gives a function the program's strings, and no place in any file.
fn adopt(mut function: Function, name: StringId, from: &Strings, into: &mut Strings) -> Function {
    (function.name, function.flags, function.span) = (name, STRICT | HIDDEN, Span::default());
    let mut moved = |string: StringId| into.intern_units(from.units(string));
    function.locals.iter_mut().flatten().for_each(|local| *local = moved(*local));
    for instruction in &mut function.instructions {
        (instruction.span, instruction.name) = (Span::default(), instruction.name.map(&mut moved));
        match &mut instruction.op {
            Op::GetProperty(string) | Op::CheckInitialized(string) | Op::Constant(Constant::String(string)) => {
                *string = moved(*string)
            }
            Op::Call(description) | Op::Construct(description) => *description = None,
            op @ Op::SetElement { .. } => *op = Op::Runtime(RuntimeFn::DefineElement),
            op @ Op::Runtime(RuntimeFn::GetGlobal) => {
                *op = Op::Intrinsic(Intrinsic::Array);
                instruction.operands.clear();
            }
            _ => {}
        }
    }
    function
}
