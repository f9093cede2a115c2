//! The text form of a function.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Cfg, Constant, Function, Op, Range, Rep, StringId, Strings, Terminator, Typed, Value};

/// Prints the reachable blocks in order, then the frame states that they use.
pub fn print(heading: &str, function: &Function, strings: &Strings) -> String {
    let printer = Printer { function, strings };
    let mut text = format!("fn {heading} {{\n");
    let mut states = BTreeSet::new();
    for id in Cfg::new(function).order {
        let block = &function[id];
        let parameters: Vec<_> = block.parameters.iter().map(|&value| printer.definition(value)).collect();
        let _ = writeln!(text, "{id:?}({}):", parameters.join(", "));
        for &value in &block.body {
            let _ = writeln!(text, "  {}", printer.instruction(value));
            states.extend(std::iter::successors(function[value].state, |&state| function[state].caller));
        }
        let _ = writeln!(text, "  {}", printer.terminator(&block.terminator));
    }
    for id in states {
        let state = &function[id];
        let caller = state.caller.map(|caller| format!(" in {caller:?}")).unwrap_or_default();
        let (point, values) = (state.point, printer.list(&state.values));
        let _ = writeln!(text, "{id:?} = {:?} {:?}+{} [{values}]{caller}", state.function, point.block, point.index);
    }
    text + "}\n"
}

struct Printer<'a> {
    function: &'a Function,
    strings: &'a Strings,
}

impl Printer<'_> {
    fn quoted(&self, string: StringId) -> String {
        format!("{:?}", self.strings.text(string))
    }

    fn definition(&self, value: Value) -> String {
        let instruction = &self.function[value];
        match instruction.rep {
            Rep::Boxed => format!("{value:?}"),
            Rep::Int if instruction.range != Range::SAFE => format!("{value:?}: {:?}", instruction.range),
            rep => format!("{value:?}: {rep:?}"),
        }
    }

    fn operand(&self, value: Value) -> String {
        match self.function[value].op {
            Op::Constant(Constant::Number(bits)) => format!("#{}", f64::from_bits(bits)),
            Op::Constant(Constant::String(string)) => format!("#{}", self.quoted(string)),
            Op::Constant(Constant::Boolean(truth)) => format!("#{truth}"),
            Op::Constant(constant) => format!("#{constant:?}").to_lowercase(),
            Op::Typed(Typed::Int(int)) => int.to_string(),
            Op::Typed(Typed::Float(bits)) => format!("{:?}", f64::from_bits(bits)),
            Op::Typed(Typed::Bool(truth)) => truth.to_string(),
            Op::Typed(Typed::String(string)) => self.quoted(string),
            Op::Typed(Typed::Box { .. }) => format!("box {}", self.list(&self.function[value].operands)),
            _ => format!("{value:?}"),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn instruction(&self, value: Value) -> String {
        let instruction = &self.function[value];
        let keyed = |name: &str, key: &StringId| format!("{name}({})", self.quoted(*key));
        let op = match &instruction.op {
            Op::GetProperty(key) => keyed("GetProperty", key),
            Op::SetProperty { key, .. } => keyed("SetProperty", key),
            Op::DefineField(key) => keyed("DefineField", key),
            Op::CheckInitialized(name) => keyed("CheckInitialized", name),
            Op::Typed(Typed::LoadField { key, .. }) => keyed("LoadField", key),
            Op::Typed(Typed::StoreField { key, .. }) => keyed("StoreField", key),
            Op::Typed(Typed::Peek(key)) => keyed("Peek", key),
            Op::Typed(Typed::PeekInherited(key)) => keyed("PeekInherited", key),
            Op::Typed(Typed::Original(_, key)) => keyed("Original", key),
            Op::Call(_) => "Call".into(),
            Op::Construct(_) => "Construct".into(),
            Op::Typed(typed) => format!("{typed:?}"),
            op => format!("{op:?}"),
        };
        let result = if instruction.rep == Rep::Unit { String::new() } else { self.definition(value) + " = " };
        let state = instruction.state.map(|state| format!(" else {state:?}")).unwrap_or_default();
        format!("{result}{op} {}", self.list(&instruction.operands)).trim_end().to_owned() + &state
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let operands = self.list(terminator.operands());
        match terminator {
            Terminator::Jump(target, _) => format!("jump {target:?}({operands})"),
            Terminator::Branch { then, otherwise, .. } => format!("branch {operands} {then:?} {otherwise:?}"),
            Terminator::Switch { cases, default, .. } => format!("switch {operands} {cases:?} {default:?}"),
            Terminator::Catch { normal, handler } => format!("continue {normal:?} catch {handler:?}"),
            Terminator::Return(_) => format!("return {operands}"),
            Terminator::Unreachable => "unreachable".into(),
        }
    }
}
