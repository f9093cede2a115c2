//! Takes the types that the interface declares for guesses.

use super::types::*;
use super::{Cell, ContextId, Prediction};
use crate::interface::{self, Form, Literal, Type as Declared};
use crate::ir::{Function, Op, Range, Value};

impl Prediction<'_> {
    /// What the host passes for a declared type.
    pub(super) fn expect(&mut self, declared: &Declared) -> Type {
        match declared {
            Declared::Void => Type::UNDEFINED,
            Declared::Boolean => Type::BOOLEAN,
            Declared::Number => Type::NUMBER,
            Declared::Sized("f32") => Type::FLOAT,
            Declared::Sized("i8" | "i16" | "i32") => Type::int(Range::INT32),
            Declared::Sized("u8" | "u16" | "u32") => Type::int(Range::UINT32),
            Declared::Sized(_) => Type::int(UNBOUNDED),
            Declared::String => Type::STRING,
            Declared::TypedArray(kind) => self.sets.only(Object::TypedArray(*kind)),
            Declared::Optional(inner) => self.expect(inner).with(UNDEFINED),
            Declared::Nullable(inner) => self.expect(inner).with(NULL),
            Declared::Array(item) => self.expect_array(declared, std::slice::from_ref(item)),
            Declared::Tuple(items) => self.expect_array(declared, items),
            Declared::Named(index) => self.expect_named(*index),
            _ => Type::UNKNOWN,
        }
    }

    /// Arrays of one declared type count as made in one place, which is no instruction of any function.
    fn expect_array(&mut self, declared: &Declared, items: &[Declared]) -> Type {
        let known = self.declared_arrays.iter().position(|known| known == declared);
        let array = Object::Array(ContextId(0), Value(u32::MAX - known.unwrap_or(self.declared_arrays.len()) as u32));
        if known.is_none() {
            self.declared_arrays.push(declared.clone());
            for item in items {
                let item = self.expect(item);
                self.store(array, None, item);
            }
        }
        self.sets.only(array)
    }

    fn expect_named(&mut self, index: usize) -> Type {
        let program = self.program;
        match (&program.interface.definitions[index].form, program.records.get(&index)) {
            (Form::Struct(fields), Some(keys)) => {
                let record = Object::Record(index);
                if self.raise(Cell::Declared(index)) {
                    for (field, &key) in fields.iter().zip(keys) {
                        let held = self.expect(&field.r#type);
                        self.store(record, Some(key), held);
                    }
                }
                self.sets.only(record)
            }
            (Form::Struct(_), None) => Type::UNKNOWN,
            (Form::Enum(variants), _) => variants.iter().fold(Type::NONE, |all, variant| match variant.value {
                Literal::Number(number) => self.join(all, Type::of_number(number)),
                _ => all.with(STRING),
            }),
            (Form::Class, _) => {
                let class = program.classes.get(&index).map(|&variable| self.peek(Cell::Variable(variable)));
                let instances = class.filter(|class| class.is_object()).map(|class| self.instances(class));
                instances.filter(|instances| !instances.is_none()).unwrap_or(Type::UNKNOWN)
            }
        }
    }

    pub(super) fn is_class(&self, declared: &Declared) -> bool {
        matches!(declared, Declared::Named(index) if self.program.classes.contains_key(index))
    }

    /// The declared result of the host's function that a call goes to, if it goes to one.
    pub(super) fn import_result(&self, function: &Function, call: Value) -> Option<interface::Type> {
        let Op::LoadVariable(variable) = function[function[call].operands[0]].op else { return None };
        let index = self.program.imports.iter().position(|&import| import == variable)?;
        Some(self.program.interface.imports[index].signature.result.clone())
    }
}
