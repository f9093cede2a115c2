//! Direct, imported and indirect calls.

use wasmparser::{FuncType, ValType};

use super::Translator;
use super::expr::{Effects, Expr};
use super::statements::Statement;
use crate::code::{Sign, function_name, result_field};
use crate::module::{Intrinsic, Source};
use crate::{hosted, instance};

impl Translator<'_> {
    pub fn call(&mut self, function: u32) {
        let context = self.context;
        let ty = context.module.function_type(function);
        match context.module.functions[function as usize].source {
            Source::Body(_) => self.finish_call(&function_name(function), context.first_parameter().1, None, ty),
            Source::Intrinsic(intrinsic) => self.intrinsic(intrinsic),
            Source::Import(_) if !context.hints.hosted => {
                let record = instance::function(context, function, &mut self.uses);
                self.call_record(&format!("{record}."), ty);
            }
            Source::Import(_) => {
                // A macro, so that the name shows at the call and costs the C compiler no inlining.
                let name = context.names.import_macro(function);
                let pointer = hosted::import_pointer(context, function, &mut self.uses);
                self.uses.declarations.insert(format!("#define {name} {pointer}\n"));
                self.finish_call(&name, "_memory", None, ty);
            }
        }
    }

    pub fn call_indirect(&mut self, ty: &FuncType, table: u32) {
        let context = self.context;
        let index = self.pop().beside(Sign::Unsigned);
        if context.hints.hosted {
            let pointer_type = self.uses.signature(context, ty, "(*)");
            let table = hosted::table_name(context, &mut self.uses);
            let callee = format!("(({pointer_type}){table}[{}])", index.text);
            return self.finish_call(&callee, "_memory", Some(&index), ty);
        }
        // The arguments are evaluated before the table is read.
        self.settle_conflicts(Effects::READ.and(Effects::OTHER_TRAP), 0);
        let table = instance::table(context, table, &mut self.uses);
        let callee = if context.hints.trusted {
            format!("({table})->items[{}]", self.settle_before(index, Effects::READ).text)
        } else {
            let type_name = instance::function_type_name(ty);
            format!("{}(_instance, {table}, \"{type_name}\", {})", self.uses.helper("table_callee"), index.text)
        };
        let name = self.temporary("wasm_callee");
        self.line(format!("{name} = {callee}"));
        self.call_record(&format!("{name}->"), ty);
    }

    /// Calls the `wasm_function` whose fields follow `record`.
    fn call_record(&mut self, record: &str, ty: &FuncType) {
        let pointer_type = self.uses.signature(self.context, ty, "(*)");
        self.finish_call(&format!("(({pointer_type}){record}code)"), &format!("{record}instance"), None, ty);
    }

    /// `operand` is the expression inside `callee`, if there is one.
    fn finish_call(&mut self, callee: &str, first_argument: &str, operand: Option<&Expr>, ty: &FuncType) {
        let arguments = self.pop_many(ty.params().len());
        let result = ty.results().first().copied().unwrap_or(ValType::I32);
        let call = Expr::call(callee, first_argument, &arguments, result);
        let call = operand.into_iter().fold(call, Expr::including);
        let needs_resuming = !self.context.hints.trusted || self.context.memory_may_move();
        match ty.results() {
            [] => self.perform(call.text),
            [_] if needs_resuming => self.perform_for_value(call),
            [_] => self.push_effect(call, Effects::WRITE),
            results => {
                let c_type = self.uses.result_type(results, Sign::Unsigned);
                let name = self.temporary(&c_type);
                self.perform(format!("{name} = {}", call.text));
                for (at, ty) in results.iter().enumerate() {
                    self.push(Expr::settled(format!("{name}.{}", result_field(results, at)), *ty).signed());
                }
            }
        }
        if needs_resuming {
            self.resume();
        }
    }

    /// Leaves room for what must follow a call, which depends on whether the whole function uses memory 0.
    pub fn resume(&mut self) {
        self.resumptions.push(self.statements.len());
        self.statements.push(Statement::Nothing);
    }

    /// The statements that start the body of a function that is not hosted. Also fills in the resumptions.
    pub fn prologue(&mut self) -> String {
        let checks_stack = !self.context.hints.trusted && !self.resumptions.is_empty();
        let mut prologue = String::new();
        if self.uses_memory {
            let memory = instance::memory(self.context, 0, &mut self.uses);
            self.uses.declarations.insert(format!("#define MEMORY_0 ({memory})\n"));
            prologue += &format!("  {}();\n", self.uses.helper("USE_MEMORY"));
        }
        if checks_stack {
            prologue += &format!("  {}();\n", self.uses.helper("CHECK_STACK"));
        }
        let helper = match (checks_stack, self.uses_memory && self.context.memory_may_move()) {
            (true, true) => "RESUME",
            (true, false) => "KEEP_FRAME",
            (false, true) => "RELOAD_MEMORY",
            (false, false) => return prologue,
        };
        for at in &self.resumptions {
            self.statements[*at] = Statement::Simple(format!("{}()", self.uses.helper(helper)));
        }
        prologue
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) {
        let value = match intrinsic {
            Intrinsic::Likely => Expr::call(self.uses.helper("LIKELY"), "", &[self.pop()], ValType::I32).signed(),
            Intrinsic::Unlikely => Expr::call(self.uses.helper("UNLIKELY"), "", &[self.pop()], ValType::I32).signed(),
            Intrinsic::MemoryAddress => Expr::call("(u64)(uintptr_t)", "_memory", &[], ValType::I64),
            Intrinsic::VolatileLoad => {
                let load = Expr::call(self.uses.helper("VOLATILE_LOAD"), "_memory", &[self.pop()], ValType::I32);
                return self.push_effect(load, Effects::WRITE);
            }
            Intrinsic::StackAddress => Expr::call(self.uses.helper("stack_address"), "", &[], ValType::I64),
        };
        self.push(value);
    }
}
