//! Direct, imported and indirect calls.

use wasmparser::{FuncType, ValType};

use super::Translator;
use super::expr::{Effects, Expr};
use crate::code::{Sign, function_name, result_field};
use crate::hosted;
use crate::module::{Intrinsic, Source};

impl Translator<'_> {
    pub fn call(&mut self, function: u32) {
        let context = self.context;
        let ty = context.module.function_type(function);
        match context.module.functions[function as usize].source {
            Source::Body(_) => self.finish_call(&function_name(function), None, ty),
            Source::Intrinsic(intrinsic) => self.intrinsic(intrinsic),
            Source::Import(_) => {
                // A macro, so that the name shows at the call and costs the C compiler no inlining.
                let name = context.names.import_macro(function);
                let pointer = hosted::import_pointer(context, function, &mut self.uses);
                self.uses.declarations.insert(format!("#define {name} {pointer}\n"));
                self.finish_call(&name, None, ty);
            }
        }
    }

    pub fn call_indirect(&mut self, ty: &FuncType) {
        let index = self.pop().beside(Sign::Unsigned);
        let pointer_type = self.uses.signature(self.context, ty, "(*)");
        let table = hosted::table_name(self.context, &mut self.uses);
        self.finish_call(&format!("(({pointer_type}){table}[{}])", index.text), Some(&index), ty);
    }

    /// `operand` is the expression inside `callee`, if there is one.
    fn finish_call(&mut self, callee: &str, operand: Option<&Expr>, ty: &FuncType) {
        let arguments = self.pop_many(ty.params().len());
        let result = ty.results().first().copied().unwrap_or(ValType::I32);
        let call = Expr::call(callee, self.context.first_parameter().1, &arguments, result);
        let call = operand.into_iter().fold(call, Expr::including);
        match ty.results() {
            [] => self.perform(call.text),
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
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) {
        let value = match intrinsic {
            Intrinsic::Likely => Expr::call(self.uses.helper("LIKELY"), "", &[self.pop()], ValType::I32).signed(),
            Intrinsic::Unlikely => Expr::call(self.uses.helper("UNLIKELY"), "", &[self.pop()], ValType::I32).signed(),
            Intrinsic::StackAddress => Expr::call(self.uses.helper("stack_address"), "", &[], ValType::I64),
        };
        self.push(value);
    }
}
