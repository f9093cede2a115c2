//! Instructions on the state of an instance: globals, tables, segments and whole memories.

use wasmparser::Operator::{self, *};
use wasmparser::ValType;

use super::Translator;
use super::expr::{Effects, Expr, Precedence};
use super::numeric::describe;
use crate::code::{Sign, function_name};
use crate::{Error, hosted, instance};

impl Translator<'_> {
    pub fn state(&mut self, operator: &Operator) -> Result<(), Error> {
        let (context, module) = (self.context, self.context.module);
        if let GlobalGet { global_index } = *operator
            && let global = &module.globals[global_index as usize]
            && let (false, Some(value)) = (global.ty.mutable, &global.value)
        {
            if let Some(name) = hosted::linked_global(context, global_index, &mut self.uses) {
                self.push(Expr::settled(name, global.ty.content_type));
                return Ok(());
            }
            return self.instruction(value);
        }
        if context.hints.hosted {
            return self.hosted_state(operator);
        }
        let uses = &mut self.uses;
        match *operator {
            GlobalGet { global_index } => {
                let global = instance::global(context, global_index, uses);
                let ty = module.globals[global_index as usize].ty.content_type;
                self.push_effect(Expr::new(global, ty, Precedence::Atom), Effects::READ);
            }
            GlobalSet { global_index } => {
                let global = instance::global(context, global_index, uses);
                let value = self.pop();
                self.perform(format!("{global} = {}", value.text));
            }
            RefFunc { function_index } => {
                let reference = format!("(funcref)&{}", instance::function(context, function_index, uses));
                self.push(Expr::new(reference, ValType::FUNCREF, Precedence::Cast));
            }
            MemorySize { mem } => {
                let pages = format!("({})->size >> 16", instance::memory(context, mem, uses));
                let pages = Expr::new(pages, ValType::I64, Precedence::Loose);
                let pages = narrow(pages, module.memories[mem as usize].index_type());
                self.push_effect(pages, Effects::READ);
            }
            TableSize { table } => {
                let size = format!("({})->size", instance::table(context, table, uses));
                let size =
                    narrow(Expr::new(size, ValType::I64, Precedence::Atom), module.tables[table as usize].index_type());
                self.push_effect(size, Effects::READ);
            }
            MemoryGrow { mem } => {
                let ty = module.memories[mem as usize];
                let ceiling = if ty.memory64 { "1ull << 48" } else { "1 << 16" };
                let objects = format!("{}, {ceiling}", instance::memory(context, mem, uses));
                let old_size = self.routine(operator, &objects, ValType::I64);
                self.perform_for_value(narrow(old_size, ty.index_type()));
                self.resume();
            }
            TableGrow { table } => {
                let ty = module.tables[table as usize];
                let ceiling = if ty.table64 { "UINT64_MAX" } else { "UINT32_MAX" };
                let objects = format!("{}, {ceiling}", instance::table(context, table, uses));
                let old_size = self.routine(operator, &objects, ValType::I64);
                self.perform_for_value(narrow(old_size, ty.index_type()));
            }
            TableGet { table } => {
                let object = instance::table(context, table, uses);
                let item = self.routine(operator, &object, module.tables[table as usize].element_type.into());
                self.push_effect(item, Effects::READ.and(Effects::OTHER_TRAP));
            }
            DataDrop { data_index } => {
                let segment = instance::data(context, data_index, uses);
                self.perform(format!("{segment}.size = 0"));
            }
            ElemDrop { elem_index } => {
                let segment = instance::element(context, elem_index, uses);
                self.perform(format!("{segment}.size = 0"));
            }
            _ => self.update(operator),
        }
        Ok(())
    }

    /// An instruction that writes to a memory or a table and has no result.
    fn update(&mut self, operator: &Operator) {
        use instance::{data, element, memory, table};
        let (context, uses) = (self.context, &mut self.uses);
        let objects = match *operator {
            MemoryFill { mem } => vec![memory(context, mem, uses)],
            MemoryCopy { dst_mem, src_mem } => vec![memory(context, dst_mem, uses), memory(context, src_mem, uses)],
            MemoryInit { data_index, mem } => {
                vec![memory(context, mem, uses), format!("&{}", data(context, data_index, uses))]
            }
            TableSet { table: index } | TableFill { table: index } => vec![table(context, index, uses)],
            TableCopy { dst_table, src_table } => {
                vec![table(context, dst_table, uses), table(context, src_table, uses)]
            }
            TableInit { elem_index, table: index } => {
                vec![table(context, index, uses), format!("&{}", element(context, elem_index, uses))]
            }
            _ => unreachable!("{operator:?} is not about the state of an instance"),
        };
        let call = self.routine(operator, &objects.join(", "), ValType::I32);
        self.perform(call.text);
    }

    /// Calls the helper named after the instruction. It takes every index as a `u64`, so none may extend a sign.
    fn routine(&mut self, operator: &Operator, objects: &str, result: ValType) -> Expr {
        let (name, operands) = self.pop_operands(operator);
        let operands: Vec<_> = operands.into_iter().map(|operand| operand.beside(Sign::Unsigned)).collect();
        Expr::call(self.uses.helper(name), &format!("_instance, {objects}"), &operands, result)
    }

    fn hosted_state(&mut self, operator: &Operator) -> Result<(), Error> {
        match *operator {
            RefFunc { function_index } => {
                let text = format!("(funcref)(uintptr_t){}", function_name(function_index));
                self.push(Expr::new(text, ValType::FUNCREF, Precedence::Cast));
            }
            MemoryCopy { dst_mem, src_mem } => self.memory_copy(dst_mem, src_mem),
            MemoryFill { mem } => self.memory_fill(mem),
            _ => return Err(Error::hosted(format_args!("use `{}`", describe(operator).0.replace('_', ".")))),
        }
        Ok(())
    }
}

fn narrow(size: Expr, index_type: ValType) -> Expr {
    if index_type == ValType::I32 { size.cast("u32", ValType::I32, Sign::Unsigned) } else { size }
}
