//! Rules for classes and private names.

use rustc_hash::FxHashMap;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::expressions::is_named;
use super::scopes::Binding;
use super::statements::Place;
use super::{Checker, Context};

impl Checker<'_> {
    pub(super) fn class_declaration(&mut self, name: Option<&Ident>, class: &Class) {
        if let Some(name) = name {
            self.declare(name, Binding::Lexical);
        }
        self.class(name, class);
    }

    pub(super) fn class(&mut self, name: Option<&Ident>, class: &Class) {
        self.in_context(Context { strict: true, ..self.context }, |checker| {
            if let Some(name) = name {
                checker.binding_name(name);
            }
            if let Some(parent) = &class.super_class {
                checker.operand(parent);
            }
            checker.declare_private_names(class);
            for member in &class.body {
                checker.class_member(member, class.super_class.is_some());
            }
            checker.private_names.pop();
        });
    }

    fn declare_private_names(&mut self, class: &Class) {
        // For each name, the one accessor that may still join it.
        let mut names = FxHashMap::<_, Option<(MethodKind, bool)>>::default();
        for member in &class.body {
            let (key, kind, is_static) = match member {
                ClassMember::PrivateMethod(method) if method.function.body.is_some() => {
                    (&method.key, method.kind, method.is_static)
                }
                ClassMember::PrivateProp(field) => (&field.key, MethodKind::Method, field.is_static),
                ClassMember::AutoAccessor(AutoAccessor { key: Key::Private(key), .. }) => {
                    (key, MethodKind::Method, false)
                }
                _ => continue,
            };
            let partner = match kind {
                MethodKind::Getter => Some((MethodKind::Setter, is_static)),
                MethodKind::Setter => Some((MethodKind::Getter, is_static)),
                MethodKind::Method => None,
            };
            if key.name == "constructor" {
                self.error(key, "a private name cannot be `#constructor`");
            }
            match names.insert(key.name.clone(), partner) {
                None => {}
                Some(awaited) if awaited == Some((kind, is_static)) => drop(names.insert(key.name.clone(), None)),
                Some(_) => self.error(key, format!("`#{}` is already declared", key.name)),
            }
        }
        self.private_names.push(names.into_keys().collect());
    }

    pub(super) fn private_reference(&mut self, name: &PrivateName) {
        if !self.private_names.iter().rev().any(|names| names.contains(&name.name)) {
            self.error(name, format!("`#{}` is not declared in an enclosing class", name.name));
        }
    }

    fn class_member(&mut self, member: &ClassMember, is_derived: bool) {
        match member {
            ClassMember::Constructor(constructor) => self.constructor(constructor, is_derived),
            ClassMember::Method(method) => {
                if !method.is_static && is_named(&method.key, "constructor") {
                    self.error(&method.key, "a constructor cannot be an accessor, a generator or async");
                }
                self.member_key(&method.key, method.is_static);
                self.method(&method.function, method.kind);
            }
            ClassMember::PrivateMethod(method) => self.method(&method.function, method.kind),
            ClassMember::ClassProp(field) => {
                if is_named(&field.key, "constructor") {
                    self.error(&field.key, "a field cannot be named `constructor`");
                }
                self.member_key(&field.key, field.is_static);
                self.field_value(field.value.as_deref());
            }
            ClassMember::PrivateProp(field) => self.field_value(field.value.as_deref()),
            ClassMember::AutoAccessor(field) => {
                field.key.visit_with(self);
                self.field_value(field.value.as_deref());
            }
            ClassMember::StaticBlock(block) => {
                let context = Context { await_is_reserved: true, forbids_arguments: true, ..self.method_context() };
                self.in_function(context, |checker| {
                    checker.context.allows_return = false;
                    checker.statements(&block.body.stmts, Place::Block);
                });
            }
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => {}
        }
    }

    fn member_key(&mut self, key: &PropName, is_static: bool) {
        if is_static && is_named(key, "prototype") {
            self.error(key, "a static member cannot be named `prototype`");
        }
        key.visit_with(self);
    }

    fn field_value(&mut self, value: Option<&Expr>) {
        if let Some(value) = value {
            let context = Context { forbids_arguments: true, ..self.method_context() };
            self.in_context(context, |checker| value.visit_with(checker));
        }
    }
}
