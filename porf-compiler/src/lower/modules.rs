//! Modules: making their functions and namespaces, and evaluating them.
//!
//! Every binding that two modules share is static. Unless the program awaits at the top level or imports at run time,
//! the order of evaluation is known, and the runtime hears nothing of modules.

use porf_abi::functions::RuntimeFn;
use porf_abi::layout::function_info as info;
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

use super::Lowerer;
use super::control::disposal;
use super::functions::Naming;
use super::load::{Contents, Module, ModuleId, World};
use crate::ir::{Op, Value};
use crate::scope::tree::{Callable, declared_function};
use crate::scope::{BindingId, Name};

pub(super) fn function_of(item: &ModuleItem) -> Option<&FnDecl> {
    match item {
        ModuleItem::Stmt(statement) => declared_function(statement),
        ModuleItem::ModuleDecl(declaration) => {
            declaration.as_export_decl()?.decl.as_fn_decl().filter(|it| it.function.body.is_some())
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Makes all that exists before any module is evaluated.
    pub(super) fn instantiate_modules(&mut self, world: &'a World) {
        let units = self.units;
        let modules = world.modules.iter().copied().filter(|&id| units.modules[id].failure.is_none());
        let outer = self.scope;
        for id in modules.clone() {
            let module = &units.modules[id];
            self.scope = module.scope;
            self.create_module_bindings(true);
            self.hoist_module_functions(module);
            self.provide(Name::Namespace, |this| this.namespace(&module.members));
            self.provide_loaders(module);
            if let Some(record) = self.storage.records[id] {
                let arguments = [self.module_closure(module), self.load_hidden(module.scope, Name::Namespace)];
                let value = self.runtime(RuntimeFn::NewModule, &arguments);
                self.code.emit(Op::StoreVariable(record), &[value]);
            }
        }
        self.scope = outer;
        for id in modules.filter(|&id| world.needs_records && !units.modules[id].eager_requests().is_empty()) {
            let requests: Vec<_> = units.modules[id].requests.iter().map(|&request| self.record(request)).collect();
            let arguments = [self.record(id), self.list(&requests)];
            self.runtime(RuntimeFn::SetModuleRequests, &arguments);
        }
    }

    fn create_module_bindings(&mut self, captured: bool) {
        for &id in &self.analysis[self.scope].bindings {
            if self.analysis[id].captured == captured {
                self.create(id);
            }
        }
    }

    fn hoist_module_functions(&mut self, module: &'a Module) {
        let Contents::Items(items) = &module.contents else { return };
        self.hoist(items.iter().filter_map(function_of));
        let defaults =
            items.iter().filter_map(|item| item.as_module_decl()?.as_export_default_decl()?.decl.as_fn_expr());
        for FnExpr { ident, function } in defaults.filter(|it| it.function.body.is_some()) {
            let name = ident.as_ref().map_or(Atom::from("default"), |name| name.sym.clone());
            let closure = self.closure(&Callable::function(function), Naming::Identifier(&name), true);
            self.initialize_default(ident.as_ref(), closure);
        }
    }

    fn initialize_default(&mut self, name: Option<&Ident>, value: Value) {
        match name {
            Some(name) => self.initialize(name, value),
            None => self.provide(Name::DefaultExport, |_| value),
        }
    }

    pub(super) fn namespace(&mut self, members: &[(Atom, BindingId)]) -> Value {
        let members = members.iter().flat_map(|(name, binding)| [self.atom(name), self.address(*binding)]);
        let members: Vec<_> = members.collect();
        let list = self.list(&members);
        self.runtime(RuntimeFn::NewNamespace, &[list])
    }

    fn record(&mut self, id: ModuleId) -> Value {
        match self.storage.records[id] {
            Some(record) => self.code.emit(Op::LoadVariable(record), &[]),
            None => self.undefined(),
        }
    }

    /// Evaluates a module after those that it needs. Gives a promise if the runtime does so.
    pub(super) fn evaluate_graph(&mut self, root: ModuleId, evaluated: &mut [bool]) -> Option<Value> {
        if self.storage.records[root].is_some() {
            let record = self.record(root);
            return Some(self.runtime(RuntimeFn::EvaluateModule, &[record]));
        }
        let modules = &self.units.modules;
        let mut start = |id: ModuleId| {
            (!std::mem::replace(&mut evaluated[id], true)).then(|| (id, modules[id].eager_requests().iter()))
        };
        let mut path = Vec::from_iter(start(root));
        while let Some((id, requests)) = path.last_mut() {
            if let Some(&request) = requests.next() {
                path.extend(start(request));
                continue;
            }
            if *id == root {
                self.run_module(&modules[root]);
            } else if !modules[*id].does_nothing() {
                let (body, undefined) = (self.module_closure(&modules[*id]), self.undefined());
                self.invoke(body, undefined, &[]);
            }
            path.pop();
        }
        None
    }

    fn module_closure(&mut self, module: &'a Module) -> Value {
        let awaits = self.analysis[module.scope].awaits;
        let header = self.hidden_header(if awaits { info::ASYNC } else { 0 }, module.span);
        let function = self.compile(module.scope, header, |this| {
            if awaits { this.async_body(|this| this.module_body(module)) } else { this.run_module(module) }
        });
        self.new_closure(module.scope, function)
    }

    fn run_module(&mut self, module: &'a Module) {
        if module.is_lazy { self.call_hidden(module, Name::Evaluate) } else { self.module_body(module) }
    }

    pub(super) fn module_body(&mut self, module: &'a Module) {
        self.create_module_bindings(false);
        match &module.contents {
            Contents::CommonJs(file) => self.import_commonjs(module, file),
            Contents::Json(text) => {
                let text = self.text(text);
                let value = self.runtime(RuntimeFn::ParseJson, &[text]);
                self.initialize_default(None, value);
            }
            Contents::Items(items) => self.disposing(disposal(items.iter().filter_map(ModuleItem::as_stmt)), |this| {
                for item in items {
                    match item {
                        ModuleItem::Stmt(statement) => this.statement(statement),
                        ModuleItem::ModuleDecl(declaration) => this.module_declaration(declaration),
                    }
                }
            }),
        }
    }

    pub(super) fn module_declaration(&mut self, declaration: &'a ModuleDecl) {
        self.at(declaration.span());
        let default = Atom::from("default");
        match declaration {
            ModuleDecl::ExportDecl(export) => self.declaration(&export.decl),
            ModuleDecl::ExportDefaultExpr(export) => {
                let value = self.named(&export.expr, Naming::Identifier(&default));
                self.initialize_default(None, value);
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Class(it), .. }) => {
                let class = self.class(&it.class, it.ident.as_ref(), Naming::Identifier(&default));
                self.initialize_default(it.ident.as_ref(), class);
            }
            ModuleDecl::TsImportEquals(alias) => self.alias_declaration(alias),
            ModuleDecl::TsExportAssignment(it) => {
                _ = self.unsupported(it.span, "`export =` beside `import` or `export`")
            }
            _ => {}
        }
    }

    pub(super) fn import_meta(&mut self, span: Span) -> Value {
        self.cached(Name::ImportMeta, |this| {
            let sources = this.sources;
            let name = this.text(sources.file_of(span.into()).map_or("", |file| sources.name(file)));
            this.runtime(RuntimeFn::NewImportMeta, &[name])
        })
    }

    pub(super) fn import_call(&mut self, call: &'a CallExpr) -> Value {
        let [specifier, options] = [0, 1].map(|index| match call.args.get(index) {
            Some(argument) => self.expression(&argument.expr),
            None => self.undefined(),
        });
        self.at(call.span);
        let mut targets = Vec::new();
        for (name, id) in self.units.imports.get(&call.span.into()).into_iter().flatten() {
            targets.push(self.text(name));
            targets.push(match &self.units.modules[*id].failure {
                None => self.record(*id),
                Some(failure) => {
                    let constructor = self.code.emit(Op::Intrinsic(failure.constructor), &[]);
                    let message = self.text(&failure.message);
                    self.code.emit(Op::Construct(None), &[constructor, constructor, message])
                }
            });
        }
        let targets = self.list(&targets);
        self.runtime(RuntimeFn::ImportModule, &[specifier, options, targets])
    }
}
