//! Classes: their definition, constructors and fields.

use porf_abi::functions::RuntimeFn;
use porf_abi::intrinsics::Intrinsic;
use porf_abi::layout::function_info as info;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

use super::Lowerer;
use super::calls::Arguments;
use super::functions::Naming;
use super::places::Key;
use crate::ir::{self, Op, Value};
use crate::scope::tree::{self, Callable, Member, MemberKey};
use crate::scope::{BindingKind, Name, ScopeIndex, ScopeKind};

impl<'a> Lowerer<'a> {
    pub(super) fn class(&mut self, class: &'a Class, name: Option<&Ident>, naming: Naming<'_>) -> Value {
        self.reject_extensions(class);
        let naming = name.map_or(naming, |name| Naming::Identifier(&name.sym));
        self.scoped(class.span, ScopeKind::Class, |this| {
            let heritage = match &class.super_class {
                Some(heritage) => this.expression(heritage),
                None => this.hole(),
            };
            this.create_private_names(name);
            let constructor = this.constructor(class, naming);
            this.at(class.span);
            let prototype = this.runtime(RuntimeFn::CreateClass, &[constructor, heritage]);
            this.provide(Name::HomeObject { is_static: false }, |_| prototype);
            this.provide(Name::HomeObject { is_static: true }, |_| constructor);
            tree::members(class).for_each(|member| this.define_member(member, constructor, prototype));
            this.provide(Name::Initializer, |this| this.initializer(class));
            name.into_iter().for_each(|name| this.provide(Name::Identifier(name.sym.clone()), |_| constructor));
            this.initialize_members(class, ScopeKind::StaticFields, constructor);
            constructor
        })
    }

    fn reject_extensions(&mut self, class: &Class) {
        if let Some(decorator) = class.decorators.first() {
            self.unsupported(decorator.span, "a decorator");
        }
        for accessor in class.body.iter().filter_map(ClassMember::as_auto_accessor) {
            self.unsupported(accessor.span, "an `accessor` field");
        }
    }

    fn create_private_names(&mut self, class_name: Option<&Ident>) {
        for &id in &self.analysis[self.scope].bindings {
            let description = match (&self.analysis[id].name, self.analysis[id].kind) {
                (Name::Private(name), BindingKind::PrivateField) => format!("#{name}"),
                (Name::Brand { .. }, _) => {
                    format!("(a method of {})", class_name.map_or("its class", |name| &name.sym))
                }
                _ => continue,
            };
            let description = self.text(&description);
            let key = self.runtime(RuntimeFn::NewPrivateName, &[description]);
            self.store(id, key);
        }
    }

    fn private_naming(&mut self, key: &PrivateName) -> Naming<'static> {
        Naming::Key(Key::Constant(self.program.strings.intern(&format!("#{}", key.name))))
    }

    fn define_member(&mut self, member: Member<'a>, constructor: Value, prototype: Value) {
        match member {
            Member::Method { key: MemberKey::Public(key), function, kind, is_static } => {
                let key = self.property_key(key);
                self.define_method(if is_static { constructor } else { prototype }, key, function, kind, 0, is_static);
            }
            Member::Method { key: MemberKey::Private(key), function, kind, is_static } => {
                let naming = self.private_naming(key);
                let name = if kind == MethodKind::Setter { Name::PrivateSetter } else { Name::Private };
                self.provide(name(key.name.clone()), |this| this.method(function, naming, kind, is_static));
            }
            Member::Field { key: MemberKey::Public(name @ PropName::Computed(_)), .. } => {
                let key = self.property_key(name);
                self.provide(Name::FieldKey(name.span().lo.0), |this| this.key_value(key));
            }
            Member::Field { .. } | Member::StaticBlock(_) => {}
        }
    }

    /// The function that initialises the instance fields of its `this`.
    fn initializer(&mut self, class: &'a Class) -> Value {
        let Some(owner) = self.analysis.scope_at(class.span, ScopeKind::Fields) else { return self.undefined() };
        let header = self.hidden_header(0, class.span);
        let function = self.compile(owner, header, |this| {
            let object = this.code.input(Op::This);
            this.initialize_members(class, ScopeKind::Fields, object);
        });
        self.new_closure(owner, function)
    }

    /// Gives an instance, or the class, its brand and its fields, and runs static blocks.
    fn initialize_members(&mut self, class: &'a Class, kind: ScopeKind, object: Value) {
        let Some(scope) = self.analysis.scope_at(class.span, kind) else { return };
        let Some(home) = self.analysis[scope].home else { return };
        let completion = self.function.completion.take();
        self.entered(scope, |this| {
            this.provide(Name::This, |_| object);
            if let Some(brand) = this.analysis.own(home.scope, &Name::Brand { is_static: home.is_static }) {
                let arguments = [object, this.load(brand), this.undefined()];
                this.runtime(RuntimeFn::DefinePrivate, &arguments);
            }
            for member in tree::members(class).filter(|member| member.initializes(home.is_static)) {
                match member {
                    Member::Field { key, value, .. } => this.field(home.scope, object, key, value),
                    Member::StaticBlock(block) => {
                        this.scoped(block.span, ScopeKind::Body, |this| this.statements(&block.stmts))
                    }
                    Member::Method { .. } => {}
                }
            }
        });
        self.function.completion = completion;
    }

    fn field(&mut self, class: ScopeIndex, object: Value, key: MemberKey<'a>, value: Option<&'a Expr>) {
        let evaluate = |this: &mut Self, naming| match value {
            Some(value) => this.named(value, naming),
            None => this.undefined(),
        };
        match key {
            MemberKey::Private(name) => {
                let naming = self.private_naming(name);
                let value = evaluate(self, naming);
                let (_, key) = self.private_key(name);
                self.runtime(RuntimeFn::DefinePrivate, &[object, key, value]);
            }
            MemberKey::Public(name) => {
                let key = match name {
                    PropName::Computed(name) => Key::Computed(self.load_hidden(class, Name::FieldKey(name.span.lo.0))),
                    _ => self.property_key(name),
                };
                let value = evaluate(self, Naming::Key(key));
                self.define(object, key, value);
            }
        }
    }

    fn constructor(&mut self, class: &'a Class, naming: Naming<'_>) -> Value {
        let (callable, is_derived) = (Callable::constructor(class), class.super_class.is_some());
        let flags = info::CLASS | info::CONSTRUCTOR | if is_derived { info::DERIVED } else { 0 };
        let message = match naming {
            Naming::Identifier(name) => format!("Class constructor {name} cannot be invoked without 'new'"),
            _ => "Class constructors cannot be invoked without 'new'".into(),
        };
        self.named_closure(&callable, naming, (flags, class.span.into()), |this| {
            this.function.class = Some(class);
            let new_target = this.code.input(Op::NewTarget);
            let is_call = this.unary(ir::UnaryOp::IsUndefined, new_target);
            this.when(is_call, |this| this.throw_error(Intrinsic::TypeError, &message));
            this.provide(Name::NewTarget, |_| new_target);
            this.provide(Name::Constructor, |this| this.code.input(Op::Callee));
            if !is_derived {
                let object = this.code.emit(Op::CreateThis, &[new_target]);
                this.provide(Name::This, |_| object);
                this.initialize_members(class, ScopeKind::Fields, object);
            } else if tree::constructor(class).is_none() {
                let (callee, list) = (this.code.input(Op::Callee), this.code.input(Op::Arguments(0)));
                let parent = this.runtime(RuntimeFn::SuperOf, &[callee]);
                let object = this.construct(None, parent, new_target, Arguments::List(list));
                this.initialize_members(class, ScopeKind::Fields, object);
                return this.code.return_value(object);
            }
            let result = this.result_of(|this| this.parameters_and_body(&callable));
            this.return_from_constructor(result, is_derived);
        })
    }

    fn return_from_constructor(&mut self, result: Value, is_derived: bool) {
        let is_object = self.unary(ir::UnaryOp::IsObject, result);
        self.when(is_object, |this| this.code.return_value(result));
        if is_derived {
            let is_undefined = self.unary(ir::UnaryOp::IsUndefined, result);
            let message = "Derived constructors may only return object or undefined";
            self.unless(is_undefined, |this| this.throw_error(Intrinsic::TypeError, message));
        }
        let object = self.this();
        self.code.return_value(object);
    }

    pub(super) fn super_call(&mut self, span: Span, arguments: impl FnOnce(&mut Self) -> Arguments) -> Value {
        let receiver = self.analysis[self.scope].receiver;
        let (Some(home), Some(this)) = (self.analysis[receiver].home, self.analysis.own(receiver, &Name::This)) else {
            return self.unsupported(span, "`super` outside a constructor");
        };
        let (new_target, constructor) = (self.new_target(), self.load_hidden(receiver, Name::Constructor));
        let parent = self.runtime(RuntimeFn::SuperOf, &[constructor]);
        let arguments = arguments(self);
        self.at(span);
        let name = self.program.strings.intern("Super constructor");
        let object = self.construct(Some(name), parent, new_target, arguments);

        let earlier = self.load(this);
        let is_first = self.unary(ir::UnaryOp::IsHole, earlier);
        self.unless(is_first, |this| {
            this.throw_error(Intrinsic::ReferenceError, "Super constructor may only be called once")
        });
        self.store(this, object);
        if let Some(initializer) = self.analysis.own(home.scope, &Name::Initializer) {
            let initializer = self.load(initializer);
            self.invoke(initializer, object, &[]);
        } else if let Some(class) = self.function.class {
            self.initialize_members(class, ScopeKind::Fields, object);
        }
        object
    }
}
