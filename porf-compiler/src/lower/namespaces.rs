//! TypeScript's enums, namespaces and aliases.

use porf_abi::functions::RuntimeFn;
use swc_ecma_ast::*;

use super::Lowerer;
use super::control::disposal;
use super::modules::function_of;
use super::patterns::Binds;
use super::places::Key;
use crate::ir::{self, Op, Value};
use crate::scope::tree::{self, Namespace, NamespaceBody};
use crate::scope::{Name, ScopeKind};

impl<'a> Lowerer<'a> {
    pub(super) fn namespace_declaration(&mut self, namespace: Namespace<'a>) {
        let name = self.resolve(namespace.name);
        let earlier = self.read_name(&name, RuntimeFn::GetGlobal);
        let object = self.short_circuit(BinaryOp::LogicalOr, earlier, |this| {
            let object = this.code.emit(Op::NewObject(Box::default()), &[]);
            this.write_name(&name, object);
            object
        });
        self.scoped(namespace.name.span, ScopeKind::Namespace, |this| {
            this.provide(Name::WithObject, |_| object);
            match namespace.body {
                NamespaceBody::Enum(members) => this.enum_members(object, members),
                NamespaceBody::Items(items) => this.scoped(namespace.name.span, ScopeKind::Body, |this| {
                    this.hoist(items.iter().filter_map(function_of));
                    let disposal = disposal(items.iter().filter_map(ModuleItem::as_stmt));
                    this.disposing(disposal, |this| items.iter().for_each(|item| this.namespace_item(object, item)));
                }),
            }
        });
    }

    fn enum_members(&mut self, object: Value, members: &'a [TsEnumMember]) {
        let mut previous = None;
        for member in members {
            let value = match (&member.init, previous) {
                (Some(value), _) => self.expression(value),
                (None, Some(previous)) => self.unary(ir::UnaryOp::Increment, previous),
                (None, None) => self.number(0),
            };
            previous = Some(value);
            let name = self.intern(&tree::enum_key(member));
            self.set(object, Key::Constant(name), value);
            // Every value but a string maps back to its name.
            let (kind, string) = (self.unary(ir::UnaryOp::TypeOf, value), self.text("string"));
            let is_string = self.binary(ir::BinaryOp::StrictEquals, kind, string);
            self.unless(is_string, |this| {
                let name = this.string(name);
                this.set(object, Key::Computed(value), name);
            });
        }
    }

    fn namespace_item(&mut self, object: Value, item: &'a ModuleItem) {
        let exported = match item {
            ModuleItem::Stmt(statement) => return self.statement(statement),
            ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Var(variables), .. })) => {
                for declarator in variables.decls.iter().filter(|it| it.init.is_some()) {
                    self.bind(&declarator.name, Binds::Assign, |this| this.initial_value(declarator));
                }
                return;
            }
            ModuleItem::ModuleDecl(declaration) => {
                self.module_declaration(declaration);
                match declaration {
                    ModuleDecl::ExportDecl(ExportDecl { decl: Decl::Class(it), .. }) => &it.ident,
                    ModuleDecl::TsImportEquals(alias) if alias.is_export => &alias.id,
                    _ => match function_of(item) {
                        Some(function) => &function.ident,
                        None => return,
                    },
                }
            }
        };
        if let Some(id) = self.analysis.own_identifier(self.scope, &exported.sym) {
            let (key, value) = (Key::Constant(self.intern(&exported.sym)), self.load(id));
            self.set(object, key, value);
        }
    }

    /// `import a = b.c`. Unless it is used as a value or exported, it is taken to be of a type.
    pub(super) fn alias_declaration(&mut self, alias: &'a TsImportEqualsDecl) {
        let (Some((root, keys)), Some(id)) =
            (tree::aliased(alias), self.analysis.own_identifier(self.scope, &alias.id.sym))
        else {
            if !alias.is_type_only {
                self.unsupported(alias.span, "`import = require()` inside a namespace");
            }
            return;
        };
        if self.analysis[id].used || alias.is_export {
            let root = self.resolve(root);
            let mut value = self.read_name(&root, RuntimeFn::GetGlobal);
            for key in keys {
                let key = Key::Constant(self.intern(&key.sym));
                value = self.get(value, key);
            }
            self.store(id, value);
        }
    }
}
