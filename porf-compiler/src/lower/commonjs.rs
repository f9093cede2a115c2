//! CommonJS modules, and the ES modules that they `require`.
//!
//! These run when they are first asked for, so each has a closure that runs it at most once.

use porf_abi::intrinsics::Intrinsic;
use swc_ecma_ast::{CallExpr, Expr, Lit};

use super::Lowerer;
use super::functions::Naming;
use super::load::{CommonJs, Contents, Failure, Imported, Module, ModuleId};
use super::places::Key;
use crate::ir::{BinaryOp, Op, UnaryOp, Value};
use crate::scope::tree::Callable;
use crate::scope::{BindingId, Name};

/// What later calls do once running a module has thrown.
enum OnThrow {
    TryAgain,
    KeepError,
}

impl<'a> Lowerer<'a> {
    /// Makes the closures that run the module of the current scope on demand.
    pub(super) fn provide_loaders(&mut self, module: &'a Module) {
        if let Contents::CommonJs(file) = &module.contents {
            self.provide(Name::Load, |this| {
                this.run_once(module, OnThrow::TryAgain, |this| this.run_wrapper(module, file))
            });
        }
        self.provide(Name::Evaluate, |this| {
            this.run_once(module, OnThrow::KeepError, |this| {
                module
                    .requests
                    .iter()
                    .for_each(|&request| this.call_hidden(&this.units.modules[request], Name::Evaluate));
                this.module_body(module);
            })
        });
        self.provide(Name::EsModuleMark, |this| this.boolean(true));
        self.provide(Name::Required, |this| this.namespace(&module.required_members));
    }

    pub(super) fn call_hidden(&mut self, module: &Module, name: Name) {
        let (closure, undefined) = (self.load_hidden(module.scope, name), self.undefined());
        self.invoke(closure, undefined, &[]);
    }

    /// A closure that runs `body` in its first call.
    fn run_once(&mut self, module: &'a Module, on_throw: OnThrow, body: impl FnOnce(&mut Self)) -> Value {
        let header = self.hidden_header(0, module.span);
        let [started, thrown] = [(); 2].map(|()| self.program.add_variable(header.name, None));
        let function = self.compile(module.scope, header, |this| {
            let state = this.code.emit(Op::LoadVariable(started), &[]);
            let is_first = this.unary(UnaryOp::IsHole, state);
            this.when(is_first, |this| {
                let yes = this.boolean(true);
                this.code.emit(Op::StoreVariable(started), &[yes]);
                this.catching(body, |this, error| match on_throw {
                    OnThrow::KeepError => _ = this.code.emit(Op::StoreVariable(thrown), &[error]),
                    OnThrow::TryAgain => {
                        let hole = this.hole();
                        this.code.emit(Op::StoreVariable(started), &[hole]);
                        this.code.throw(error);
                    }
                });
            });
            let error = this.code.emit(Op::LoadVariable(thrown), &[]);
            let is_well = this.unary(UnaryOp::IsHole, error);
            this.unless(is_well, |this| this.code.throw(error));
        });
        self.new_closure(module.scope, function)
    }

    fn run_wrapper(&mut self, module: &'a Module, file: &'a CommonJs) {
        let exports = self.code.emit(Op::NewObject([].into()), &[]);
        let path = format!("/{}", module.name);
        let folder = path.rsplit_once('/').map_or("", |parts| parts.0);
        let (path, folder) = (self.text(&path), self.text(if folder.is_empty() { "/" } else { folder }));
        let keys = ["exports", "id", "filename"].map(|key| self.program.strings.intern(key));
        let object = self.code.emit(Op::NewObject(keys.into()), &[exports, path, path]);
        self.provide(Name::ModuleObject, |_| object);

        let require = self.require_function(module, file);
        if file.is_entry {
            self.set_named(require, "main", object);
        } else {
            // A file with no parent takes itself for the main program.
            let parent = self.code.emit(Op::NewObject([].into()), &[]);
            self.set_named(object, "parent", parent);
        }
        let wrapper = self.closure(&Callable::function(&file.wrapper), Naming::None, false);
        self.invoke(wrapper, exports, &[exports, require, object, path, folder]);
    }

    fn set_named(&mut self, object: Value, key: &str, value: Value) {
        let key = Key::Constant(self.program.strings.intern(key));
        self.define(object, key, value);
    }

    /// The module's `require`, which knows each specifier that a call of that name in the file may be given.
    fn require_function(&mut self, module: &'a Module, file: &'a CommonJs) -> Value {
        let mut header = self.hidden_header(0, module.span);
        (header.name, header.length) = (self.program.strings.intern("require"), 1);
        let function = self.compile(module.scope, header, |this| {
            let specifier = this.code.input(Op::Parameter(0));
            for (known, target) in &file.requires {
                let known = this.text(known);
                let matches = this.binary(BinaryOp::StrictEquals, specifier, known);
                this.when(matches, |this| {
                    let exports = this.required_exports(*target, specifier);
                    this.code.return_value(exports);
                });
            }
            this.throw_not_found(specifier);
        });
        self.new_closure(module.scope, function)
    }

    /// Lowers `require("a")` in place, so that its result is not confused with that of the file's other calls.
    pub(super) fn direct_require(&mut self, call: &'a CallExpr) -> Option<Value> {
        let (callee, [argument]) = (call.callee.as_expr()?.as_ident()?, &call.args[..]) else { return None };
        let &(importer, target) = self.units.requires.get(&call.span.into())?;
        let Contents::CommonJs(file) = &self.units.modules[importer].contents else { return None };
        let meanings = self.analysis.resolve(self.scope, &callee.sym);
        let is_own = |id: BindingId| self.analysis[id].scope == file.scope && self.analysis.keeps_argument(id);
        let is_constant = matches!(*argument.expr, Expr::Lit(Lit::Str(_)));
        (is_constant && meanings.dynamic.is_empty() && meanings.binding.is_some_and(is_own)).then(|| {
            let specifier = self.expression(&argument.expr);
            self.at(call.span);
            self.required_exports(target, specifier)
        })
    }

    fn required_exports(&mut self, target: Option<ModuleId>, specifier: Value) -> Value {
        let Some(module) = target.map(|id| &self.units.modules[id]) else { return self.throw_not_found(specifier) };
        if let Some(Failure { constructor, message }) = &module.failure {
            return self.throw_error(*constructor, message);
        }
        if let Contents::CommonJs(_) = module.contents {
            return self.loaded_exports(module);
        }
        if !module.is_lazy {
            let message = format!("`{}` needs a top-level `await`, so it cannot be required", module.name);
            return self.throw_error(Intrinsic::Error, &message);
        }
        self.call_hidden(module, Name::Evaluate);
        if let Some(&(_, binding)) = module.required_members.iter().find(|(name, _)| name == "module.exports") {
            return self.load_checked(binding);
        }
        let is_json = matches!(module.contents, Contents::Json(_));
        self.load_hidden(module.scope, if is_json { Name::DefaultExport } else { Name::Required })
    }

    fn loaded_exports(&mut self, module: &Module) -> Value {
        self.call_hidden(module, Name::Load);
        let object = self.load_hidden(module.scope, Name::ModuleObject);
        self.get_named(object, "exports")
    }

    fn throw_not_found(&mut self, specifier: Value) -> Value {
        let (start, end) = (self.text("Cannot find module '"), self.text("'"));
        let message = self.binary(BinaryOp::Add, start, specifier);
        let message = self.binary(BinaryOp::Add, message, end);
        let constructor = self.code.emit(Op::Intrinsic(Intrinsic::Error), &[]);
        let error = self.code.emit(Op::Construct(None), &[constructor, constructor, message]);
        let code = self.text("MODULE_NOT_FOUND");
        self.set_named(error, "code", code);
        self.code.throw(error);
        self.undefined()
    }

    /// Runs a CommonJS module, and gives what ES modules import of it the values that it has then.
    pub(super) fn import_commonjs(&mut self, module: &Module, file: &CommonJs) {
        let exports = self.loaded_exports(module);
        let property = |this: &mut Self, key: &str| {
            let is_object = this.unary(UnaryOp::IsObject, exports);
            this.choose(is_object, |this| this.get_named(exports, key), Self::undefined)
        };
        for (imported, binding) in &file.imported {
            let value = match imported {
                Imported::Whole => exports,
                Imported::Property(key) => property(self, key),
                Imported::MarkedDefault => {
                    let (mark, yes) = (property(self, "__esModule"), self.boolean(true));
                    let is_marked = self.binary(BinaryOp::StrictEquals, mark, yes);
                    self.choose(is_marked, |this| this.get_named(exports, "default"), |_| exports)
                }
            };
            self.store(*binding, value);
        }
    }
}
