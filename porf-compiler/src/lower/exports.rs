//! What the host can call, and the functions that it provides.
//!
//! A variable or a member of a class is offered as a small function of its own, such as `(object, a) => object.add(a)`,
//! so that it is predicted, specialised and called like any other export.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::object::MAX_CAPACITY;

use super::Lowerer;
use super::load::HostExport;
use crate::interface::{Member, Role, Type};
use crate::ir::{BinaryOp, Export, Op, Value, VariableId};

impl Lowerer<'_> {
    /// The host has made each import a global. Calls find it more quickly in a variable.
    pub(super) fn take_from_host(&mut self) {
        self.program.interface = self.units.interface.clone();
        for import in &self.units.interface.imports {
            let variable = self.copy_global(&import.name);
            self.program.imports.push(variable);
        }
        for index in 0..self.units.interface.definitions.len() {
            let fields = self.units.interface.fields(index);
            let is_fixed = |field: &crate::interface::Field| {
                !matches!(field.r#type, Type::Optional(_)) && !field.name.starts_with(|c: char| c.is_ascii_digit())
            };
            if (1..=MAX_CAPACITY as usize).contains(&fields.len()) && fields.iter().all(is_fixed) {
                let keys = fields.iter().map(|field| self.program.strings.intern(&field.name)).collect();
                self.program.records.insert(index, keys);
            }
        }
    }

    /// The value of a free name, if it is an import.
    pub(super) fn imported(&mut self, name: &str) -> Option<Value> {
        let index = self.units.interface.imports.iter().position(|import| import.name == name)?;
        Some(self.code.emit(Op::LoadVariable(self.program.imports[index]), &[]))
    }

    fn copy_global(&mut self, name: &str) -> VariableId {
        let key = self.text(name);
        let value = self.runtime(RuntimeFn::GetGlobalForTypeof, &[key]);
        self.keep(name, value)
    }

    fn keep(&mut self, name: &str, value: Value) -> VariableId {
        let name = self.program.strings.intern(name);
        let variable = self.program.add_variable(name, None);
        self.code.emit(Op::StoreVariable(variable), &[value]);
        variable
    }

    pub(super) fn offer_to_host(&mut self, export: &HostExport) {
        // What the runtime keeps, the host gets a copy of.
        let subject = self.storage.variable(export.binding).unwrap_or_else(|| self.copy_global(&export.name));
        let mut variable = subject;
        if export.function.role != Role::Function {
            let header = self.hidden_header(0, export.span);
            let function = self.compile(self.scope, header, |this| {
                let result = this.use_for_host(export, subject);
                this.finish_with(Some(result));
            });
            let scope = self.undefined();
            let closure = self.code.emit(Op::NewClosure(function), &[scope]);
            variable = self.keep(&export.function.name, closure);
        }
        if let Role::Member(class, _) = export.function.role {
            self.program.classes.insert(class, subject);
        }
        self.program.exports.push(Export { function: export.function.clone(), variable, span: export.span });
    }

    /// `subject` holds the variable or the class.
    fn use_for_host(&mut self, export: &HostExport, subject: VariableId) -> Value {
        let (function, name) = (&export.function, self.program.strings.intern(&export.function.name));
        let positions = 0..function.signature.parameters.len() as u32;
        let given: Vec<_> = positions.map(|position| self.code.input(Op::Parameter(position))).collect();
        self.at(export.span.into());
        let load = |this: &mut Self| {
            let (value, name) =
                (this.code.emit(Op::LoadVariable(subject), &[]), this.program.strings.intern(&export.name));
            this.code.emit(Op::CheckInitialized(name), &[value]);
            value
        };
        let call = |this: &mut Self, object, arguments| {
            let method = this.code.emit(Op::GetProperty(name), &[object]);
            this.invoke(method, object, arguments)
        };
        let Role::Member(_, member) = function.role else { return load(self) };
        match member {
            Member::Constructor => {
                let class = load(self);
                self.code.emit(Op::Construct(None), &[&[class, class], &given[..]].concat())
            }
            Member::StaticMethod => {
                let class = load(self);
                call(self, class, &given)
            }
            Member::Method => call(self, given[0], &given[1..]),
            Member::Getter => self.code.emit(Op::GetProperty(name), &given),
            Member::Setter => {
                self.code.emit(Op::SetProperty { key: name, strict: true }, &given);
                self.undefined()
            }
            Member::Test => {
                let class = load(self);
                self.binary(BinaryOp::InstanceOf, given[0], class)
            }
        }
    }
}
